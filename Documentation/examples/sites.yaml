# SPDX-License-Identifier: GPL-2.0-only
# For 'ocsctl plan'. The prices and round trips are made up.
format: 1

sites:
  - name: ashburn
    pod: ironwood               # a preset, or a file from 'ocsctl pod export'
    busy: c0-c99
    link: 10 Gb/s
    egress: 0.09 USD/GB
    private-egress: 0.02 USD/GB
    private-link: 1500 USD/month
    round-trips: {boston: 12 ms, london: 76 ms}
  - name: dublin
    pod: tpu-v4
    link: 50 Gb/s
    egress: 0.11 USD/GB
    round-trips: {boston: 68 ms, london: 11 ms}
  - name: oslo
    pod: tpu-v5p
    link: 25 Gb/s
    round-trips: {london: 24 ms}

workloads:
  - name: train
    shape: 8x16x16
    twisted: true
    data: 300 TB
  - name: chat
    shape: 4x4x8
    data: 80 TB
    latency: 70 ms
    pin: dublin
