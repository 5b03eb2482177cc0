# SPDX-License-Identifier: (GPL-2.0-only OR BSD-3-Clause)
%YAML 1.2
---
$id: http://devicetree.org/schemas/ocs/ocs,mems-switch.yaml#
$schema: http://devicetree.org/meta-schemas/core.yaml#

title: Optical circuit switch made of MEMS mirrors

maintainers:
  - The ocs project <ocs@example.org>

description: |
  Two arrays of two-axis mirrors face each other, and a circuit is one mirror of
  each pointing at the other. DACs drive the electrodes through amplifiers.

  A position is the swing of an axis: its plus electrode is that far above the
  bias, and its minus electrode that far below. It may be negative. Ports fill
  a side row by row. A larger x points at a later column, a larger y at a later
  row.

properties:
  compatible:
    const: ocs,mems-switch

  label:
    description: The name of the switch.
    pattern: '^[A-Za-z0-9][A-Za-z0-9._-]{0,62}$'

  firmware-name:
    description: Its calibration file.
    maxItems: 1

  enable-gpios:
    description:
      Switches the high voltage on. Its level must be readable, and it must serve
      this switch alone.
    maxItems: 1

  ocs,columns:
    $ref: /schemas/types.yaml#/definitions/uint32
    description: The mirrors in one row of either side.
    minimum: 1
    maximum: 2048

  ocs,pitch-microvolt:
    description:
      By design, the change of position from one column or row to the next. At
      least 16 beam widths.

  ocs,beam-width-microvolt:
    description: The error in the position of one axis that costs 1 dB.

  ocs,amplifier-gain-milli:
    $ref: /schemas/types.yaml#/definitions/uint32
    description: From a DAC to its electrode, in thousandths.
    minimum: 1
    maximum: 1000000

  ocs,settle-time-us:
    description: From a write until both the mirror and its monitor are at rest.
    minimum: 1
    maximum: 1000000

  ocs,monitor-0dbm-microvolt:
    description: What a power monitor gives at 0 dBm. Monitors are logarithmic.

  ocs,monitor-per-db-microvolt:
    description: How much more it gives for each dB.

  ocs,loss-budget-millidb:
    $ref: /schemas/types.yaml#/definitions/uint32
    description: The most loss of a usable circuit, in thousandths of a dB.
    minimum: 1
    maximum: 100000

patternProperties:
  '^side-[ab]$':
    type: object
    additionalProperties: false

    properties:
      '#address-cells':
        const: 1

      '#size-cells':
        const: 0

    patternProperties:
      '^mirror@[0-9a-f]+$':
        type: object
        additionalProperties: false

        properties:
          reg:
            description: Its port. The ports of a side count from 1, with no gap.
            minimum: 1
            maximum: 2048

          io-channels:
            minItems: 2
            maxItems: 5

          io-channel-names:
            description:
              x-plus and y-plus are required. An axis with no minus electrode is
              single-ended. The monitor, power, sees what goes into an A port or
              comes out of a B port.
            minItems: 2
            maxItems: 5
            items:
              enum: [x-plus, x-minus, y-plus, y-minus, power]

          ocs,max-microvolt:
            description: No electrode is ever driven above this, or below 0.

          ocs,bias-microvolt:
            description: The voltage of every electrode at position 0.

          ocs,park-microvolt:
            description: The position in x and y of a free mirror; outside the grid.
            items:
              - description: x
              - description: y

          ocs,centre-microvolt:
            description:
              By design, the position in x and y that points at the middle of the
              other side. 0 and 0 if left out.
            items:
              - description: x
              - description: y

          ocs,test-port:
            type: boolean
            description:
              This B port has a monitor and no fibre. While it is free the driver
              may light it, to tell which mirror of a dark path has failed.

        required:
          - reg
          - io-channels
          - io-channel-names
          - ocs,max-microvolt
          - ocs,bias-microvolt
          - ocs,park-microvolt

    required:
      - '#address-cells'
      - '#size-cells'

dependencies:
  ocs,monitor-0dbm-microvolt: ['ocs,monitor-per-db-microvolt']
  ocs,monitor-per-db-microvolt: ['ocs,monitor-0dbm-microvolt']

required:
  - compatible
  - label
  - firmware-name
  - ocs,columns
  - ocs,pitch-microvolt
  - ocs,beam-width-microvolt
  - ocs,amplifier-gain-milli
  - ocs,settle-time-us
  - side-a
  - side-b

additionalProperties: false

examples:
  - |
    // One single-ended mirror a side, and no monitor
    mems-switch {
        compatible = "ocs,mems-switch";
        label = "shutter";
        firmware-name = "ocs/shutter.cal";
        ocs,columns = <1>;
        ocs,pitch-microvolt = <20000000>;
        ocs,beam-width-microvolt = <500000>;
        ocs,amplifier-gain-milli = <20000>;
        ocs,settle-time-us = <5000>;

        side-a {
            #address-cells = <1>;
            #size-cells = <0>;

            mirror@1 {
                reg = <1>;
                io-channels = <&dac 0>, <&dac 1>;
                io-channel-names = "x-plus", "y-plus";
                ocs,max-microvolt = <60000000>;
                ocs,bias-microvolt = <30000000>;
                ocs,park-microvolt = <(-25000000) 0>;
            };
        };

        side-b {
            #address-cells = <1>;
            #size-cells = <0>;

            mirror@1 {
                reg = <1>;
                io-channels = <&dac 2>, <&dac 3>;
                io-channel-names = "x-plus", "y-plus";
                ocs,max-microvolt = <60000000>;
                ocs,bias-microvolt = <30000000>;
                ocs,park-microvolt = <(-25000000) 0>;
            };
        };
    };
