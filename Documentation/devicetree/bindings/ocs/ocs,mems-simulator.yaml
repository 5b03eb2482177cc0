# SPDX-License-Identifier: (GPL-2.0-only OR BSD-3-Clause)
%YAML 1.2
---
$id: http://devicetree.org/schemas/ocs/ocs,mems-simulator.yaml#
$schema: http://devicetree.org/meta-schemas/core.yaml#

title: Simulated board of MEMS mirrors

maintainers:
  - The ocs project <ocs@example.org>

description: |
  The DACs, ADCs and enable line of an ocs,mems-switch, in front of a model of
  its optics. Mirror m counts from 0 through side A and then side B. Channels 5m
  to 5m + 4 are its x-plus, x-minus, y-plus, y-minus and power. GPIO 0 switches
  the high voltage.

  The grid has the fewest columns that make it no taller than wide. Its pitch is
  120 V over that number, and 24 beam widths. dts/simulated-board.dtsi has the
  figures that do not depend on the size.

properties:
  compatible:
    const: ocs,mems-simulator

  ocs,ports:
    $ref: /schemas/types.yaml#/definitions/uint32
    description: The mirrors on each side.
    minimum: 1
    maximum: 512

  '#io-channel-cells':
    const: 1

  gpio-controller: true

  '#gpio-cells':
    const: 2

required:
  - compatible
  - ocs,ports
  - '#io-channel-cells'
  - gpio-controller
  - '#gpio-cells'

additionalProperties: false

examples:
  - |
    mems-board {
        compatible = "ocs,mems-simulator";
        ocs,ports = <17>;
        #io-channel-cells = <1>;
        gpio-controller;
        #gpio-cells = <2>;
    };
