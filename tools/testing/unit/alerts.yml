# SPDX-License-Identifier: GPL-2.0-only
#
# For 'promtool test rules'. In each test the fault starts in minute 10 and ends in minute 40, beside
# series that must stay quiet.
rule_files: [../../ocsd/alerts.yml]
evaluation_interval: 1m
tests:
  - interval: 1m
    input_series:
      - series: up{job="ocsd", instance="a"}
        values: 1x9 0x29 1x30
      - series: up{job="other"}
        values: 0x70
    alert_rule_test:
      - {alertname: OcsControllerDown, eval_time: 11m}
      - alertname: OcsControllerDown
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: critical, job: ocsd, instance: a}
            exp_annotations:
              summary: ocsd cannot be scraped. If it is down, the light stays on and changes are
                refused.
              runbook: runbook.html#a-lost-controller
      - {alertname: OcsControllerDown, eval_time: 41m}

  - interval: 1m
    input_series:
      - series: up{job="ocsd"}
        values: 1x9 stale _x29 1x30
    alert_rule_test:
      - {alertname: OcsControllerDown, eval_time: 11m}
      - alertname: OcsControllerDown
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: critical, job: ocsd}
            exp_annotations:
              summary: ocsd cannot be scraped. If it is down, the light stays on and changes are
                refused.
              runbook: runbook.html#a-lost-controller
      - {alertname: OcsControllerDown, eval_time: 41m}

  - interval: 1m
    input_series:
      - series: ocs_kernel_up{instance="a"}
        values: 1x9 0x29 1x30
    alert_rule_test:
      - {alertname: OcsKernelDown, eval_time: 11m}
      - alertname: OcsKernelDown
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: critical, instance: a}
            exp_annotations:
              summary: The ocs module on a does not answer.
              runbook: runbook.html#a-lost-controller
      - {alertname: OcsKernelDown, eval_time: 41m}

  - interval: 1m
    input_series:
      - series: ocs_ready{instance="a"}
        values: 1x9 0x29 1x30
      - series: ocs_kernel_up{instance="a"}
        values: 1x70
      - series: ocs_ready{instance="b"}
        values: 0x70
      - series: ocs_kernel_up{instance="b"}
        values: 0x70
    alert_rule_test:
      - {alertname: OcsNotReady, eval_time: 11m}
      - alertname: OcsNotReady
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: critical, instance: a}
            exp_annotations:
              summary: ocsd on a has not restored its state; changes are refused.
              runbook: runbook.html#a-lost-controller
      - {alertname: OcsNotReady, eval_time: 41m}

  - interval: 1m
    input_series:
      - series: ocs_state_read{instance="a"}
        values: 1x9 0x29 1x30
      - series: ocs_kernel_up{instance="a"}
        values: 1x70
      - series: ocs_state_read{instance="b"}
        values: 0x70
      - series: ocs_kernel_up{instance="b"}
        values: 0x70
    alert_rule_test:
      - {alertname: OcsStateUnread, eval_time: 14m}
      - alertname: OcsStateUnread
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations:
              summary: ocsd on a cannot read the pods, so faults raise no alert.
              runbook: runbook.html#a-lost-controller
      - {alertname: OcsStateUnread, eval_time: 41m}

  - interval: 1m
    input_series:
      - series: ocs_slice_lost_circuits{pod="p", slice="s", state="failed"}
        values: _x10 0x29 stale
      - series: ocs_slice_lost_circuits{pod="p", slice="t", state="degraded"}
        values: 3x70
    alert_rule_test:
      - {alertname: OcsSliceFailed, eval_time: 11m}
      - alertname: OcsSliceFailed
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: critical, pod: p, slice: s, state: failed}
            exp_annotations:
              summary: Slice s in p has failed.
              runbook: runbook.html#a-failed-chip
      - {alertname: OcsSliceFailed, eval_time: 41m}

  - interval: 1m
    input_series:
      - series: ocs_marked_chips{pod="p", health="failed"}
        values: 0x9 4x29 0x30
      - series: ocs_marked_chips{pod="p", health="drained"}
        values: 64x70
    alert_rule_test:
      - {alertname: OcsChipsFailed, eval_time: 24m}
      - alertname: OcsChipsFailed
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: warning, pod: p, health: failed}
            exp_annotations:
              summary: "Failed chips in p: 4."
              runbook: runbook.html#a-failed-chip
      - {alertname: OcsChipsFailed, eval_time: 41m}

  - interval: 1m
    input_series:
      - series: ocs_cubes{pod="p", state="free"}
        values: 0x70
      - series: ocs_slices{pod="p", state="failed"}
        values: 0x9 1x29 0x30
      - series: ocs_cubes{pod="q", state="free"}
        values: 1x70
      - series: ocs_slices{pod="q", state="failed"}
        values: 1x70
    alert_rule_test:
      - {alertname: OcsNoSpareCube, eval_time: 11m}
      - alertname: OcsNoSpareCube
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: critical, pod: p, state: free}
            exp_annotations:
              summary: A slice in p has failed, and no whole cube is free for a swap.
              runbook: runbook.html#a-failed-chip
      - {alertname: OcsNoSpareCube, eval_time: 41m}

  - interval: 1m
    input_series:
      - series: ocs_switch_state{switch="s", state="up"}
        values: 1x9 0x29 1x30
      - series: ocs_switch_state{switch="t", state="up"}
        values: 1x70
      - series: ocs_switch_state{switch="t", state="failed"}
        values: 0x70
    alert_rule_test:
      - {alertname: OcsSwitchDown, eval_time: 11m}
      - alertname: OcsSwitchDown
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: critical, switch: s, state: up}
            exp_annotations:
              summary: Switch s is dark or does not answer.
              runbook: runbook.html#a-dead-switch
      - {alertname: OcsSwitchDown, eval_time: 41m}

  - interval: 1m
    input_series:
      - series: ocs_change_duration_seconds_count{instance="a", change="slice-swap", outcome="failed"}
        values: 0x9 1x60
      - series: ocs_change_duration_seconds_count{instance="b", change="slice-create", outcome="done"}
        values: 0+9x70
      - series: ocs_change_duration_seconds_count{instance="b", change="slice-create", outcome="undone"}
        values: 0x9 2x60
    alert_rule_test:
      - {alertname: OcsChangesFailing, eval_time: 9m}
      - alertname: OcsChangesFailing
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations:
              summary: A change on a could not be undone, or many were undone.
              runbook: runbook.html#a-dead-switch
      - {alertname: OcsChangesFailing, eval_time: 41m}

  - interval: 1m
    input_series:
      - series: ocs_change_duration_seconds_count{instance="a", change="slice-swap", outcome="undone"}
        values: 0x9 1+1x29 30x30
      - series: ocs_change_duration_seconds_count{instance="b", change="switch-read", outcome="undone"}
        values: 0+9x70
    alert_rule_test:
      - {alertname: OcsChangesFailing, eval_time: 12m}
      - alertname: OcsChangesFailing
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations:
              summary: A change on a could not be undone, or many were undone.
              runbook: runbook.html#a-dead-switch
      - {alertname: OcsChangesFailing, eval_time: 60m}

  - interval: 1m
    input_series:
      - series: ocs_change_duration_seconds_bucket{instance="a", change="slice-create", le="10"}
        values: 0+1x9 9x29 10+1x30
      - series: ocs_change_duration_seconds_bucket{instance="a", change="slice-create", le="30"}
        values: 0+1x70
      - series: ocs_change_duration_seconds_bucket{instance="a", change="slice-create", le="+Inf"}
        values: 0+1x70
      - series: ocs_change_duration_seconds_bucket{instance="b", change="switch-calibrate", le="10"}
        values: 0x70
      - series: ocs_change_duration_seconds_bucket{instance="b", change="switch-calibrate", le="30"}
        values: 0+1x70
      - series: ocs_change_duration_seconds_bucket{instance="b", change="switch-calibrate", le="+Inf"}
        values: 0+1x70
    alert_rule_test:
      - {alertname: OcsChangesSlow, eval_time: 14m}
      - alertname: OcsChangesSlow
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations:
              summary: One in ten changes to slices on a takes over 10 seconds.
              runbook: runbook.html#a-dead-switch
      - {alertname: OcsChangesSlow, eval_time: 60m}

  - interval: 1m
    input_series:
      - series: ocs_switch_lost_circuits{switch="s", cause="miswired"}
        values: 0x9 2x29 0x30
      - series: ocs_switch_lost_circuits{switch="s", cause="dark"}
        values: 1x70
    alert_rule_test:
      - {alertname: OcsFibresCrossed, eval_time: 10m}
      - alertname: OcsFibresCrossed
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: critical, switch: s, cause: miswired}
            exp_annotations:
              summary: "Miswired circuits on s: 2."
              runbook: runbook.html#crossed-fibres
      - {alertname: OcsFibresCrossed, eval_time: 41m}

  - interval: 1m
    input_series:
      - series: ocs_switch_lost_circuits{switch="s", cause="dark"}
        values: 0x9 1x29 0x30
      - series: ocs_switch_lost_circuits{switch="s", cause="miswired"}
        values: 2x70
      - series: ocs_switch_lost_circuits{switch="s", cause="switch-failed"}
        values: 96x70
      - series: ocs_switch_lost_circuits{switch="s", cause="unreachable"}
        values: 1x70
    alert_rule_test:
      - {alertname: OcsLinksLost, eval_time: 14m}
      - alertname: OcsLinksLost
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, switch: s, cause: dark}
            exp_annotations:
              summary: "Lost circuits on s: 1 (dark)."
              runbook: runbook.html#other-lost-links
      - {alertname: OcsLinksLost, eval_time: 41m}

  - interval: 1m
    input_series:
      - series: ocs_switch_loss_rise_max_decibels{switch="s"}
        values: 0.9x9 1.5x29 0.9x30
    alert_rule_test:
      - {alertname: OcsLossRising, eval_time: 24m}
      - alertname: OcsLossRising
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: warning, switch: s}
            exp_annotations:
              summary: The loss of a circuit on s has risen by 1.5 dB.
              runbook: runbook.html#other-lost-links
      - {alertname: OcsLossRising, eval_time: 41m}
