# SPDX-License-Identifier: GPL-2.0-only
#
# Prometheus alert rules for ocsd, which they expect to be scraped as the job "ocsd". Each names the
# section of the manual's runbook that says what to do.
groups:
  - name: ocs
    rules:
      - alert: OcsControllerDown
        expr: up{job="ocsd"} == 0 or absent(up{job="ocsd"})
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: ocsd cannot be scraped. If it is down, the light stays on and changes are refused.
          runbook: runbook.html#a-lost-controller

      - alert: OcsKernelDown
        expr: ocs_kernel_up == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: The ocs module on {{ $labels.instance }} does not answer.
          runbook: runbook.html#a-lost-controller

      - alert: OcsNotReady
        expr: ocs_ready == 0 and ocs_kernel_up == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: ocsd on {{ $labels.instance }} has not restored its state; changes are refused.
          runbook: runbook.html#a-lost-controller

      - alert: OcsStateUnread
        expr: ocs_state_read == 0 and ocs_kernel_up == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: ocsd on {{ $labels.instance }} cannot read the pods, so faults raise no alert.
          runbook: runbook.html#a-lost-controller

      - alert: OcsSliceFailed
        expr: ocs_slice_lost_circuits{state="failed"}
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: Slice {{ $labels.slice }} in {{ $labels.pod }} has failed.
          runbook: runbook.html#a-failed-chip

      - alert: OcsChipsFailed
        expr: ocs_marked_chips{health="failed"} > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Failed chips in {{ $labels.pod }}: {{ $value }}."
          runbook: runbook.html#a-failed-chip

      - alert: OcsNoSpareCube
        expr: >
          ocs_cubes{state="free"} == 0
          and ignoring (state) ocs_slices{state="failed"} > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: A slice in {{ $labels.pod }} has failed, and no whole cube is free for a swap.
          runbook: runbook.html#a-failed-chip

      # A switch that goes from unreachable to failed stays one alert.
      - alert: OcsSwitchDown
        expr: ocs_switch_state{state="up"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: Switch {{ $labels.switch }} is dark or does not answer.
          runbook: runbook.html#a-dead-switch

      - alert: OcsChangesFailing
        expr: >
          sum without (change, outcome)
          (increase(ocs_change_duration_seconds_count{outcome="failed"}[15m])) > 0
          or
          sum without (change, outcome)
          (increase(ocs_change_duration_seconds_count{outcome="undone", change!="switch-read"}[15m]))
          > 5
        labels: {severity: warning}
        annotations:
          summary: A change on {{ $labels.instance }} could not be undone, or many were undone.
          runbook: runbook.html#a-dead-switch

      - alert: OcsChangesSlow
        expr: >
          histogram_quantile(0.9, sum without (change, outcome)
          (rate(ocs_change_duration_seconds_bucket{change=~"slice-.*"}[15m]))) > 10
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: One in ten changes to slices on {{ $labels.instance }} takes over 10 seconds.
          runbook: runbook.html#a-dead-switch

      - alert: OcsFibresCrossed
        expr: ocs_switch_lost_circuits{cause="miswired"} > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "Miswired circuits on {{ $labels.switch }}: {{ $value }}."
          runbook: runbook.html#crossed-fibres

      - alert: OcsLinksLost
        expr: ocs_switch_lost_circuits{cause!~"miswired|switch-failed|unreachable"} > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Lost circuits on {{ $labels.switch }}: {{ $value }} ({{ $labels.cause }})."
          runbook: runbook.html#other-lost-links

      # The same rise is a fault to 'ocsctl slice verify'.
      - alert: OcsLossRising
        expr: ocs_switch_loss_rise_max_decibels >= 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The loss of a circuit on {{ $labels.switch }} has risen by {{ $value }} dB.
          runbook: runbook.html#other-lost-links
