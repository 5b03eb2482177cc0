# SPDX-License-Identifier: (GPL-2.0-only OR BSD-3-Clause)
%YAML 1.2
---
$id: http://devicetree.org/schemas/ocs/ocs,pod.yaml#
$schema: http://devicetree.org/meta-schemas/core.yaml#

title: Cubes of accelerators, cabled to optical circuit switches

maintainers:
  - The ocs project <ocs@example.org>

description:
  The pod appears once all of its switches have. Its cabling replaces that of a
  pod with the same name.

properties:
  compatible:
    const: ocs,pod

  label:
    description: The name of the pod.
    pattern: '^[A-Za-z0-9][A-Za-z0-9._-]{0,62}$'

  ocs,cube-size:
    $ref: /schemas/types.yaml#/definitions/uint32-array
    description: In chips along x, y and z. A cube has at most 64.
    minItems: 3
    maxItems: 3
    items:
      minimum: 1
      maximum: 64

  ocs,host-size:
    $ref: /schemas/types.yaml#/definitions/uint32-array
    description: Likewise; it must divide the cube. One chip if left out.
    minItems: 3
    maxItems: 3
    items:
      minimum: 1
      maximum: 64

  '#address-cells':
    const: 1

  '#size-cells':
    const: 0

patternProperties:
  '^cube@[0-9a-f]+$':
    type: object
    additionalProperties: false

    properties:
      reg:
        description: Cubes count from 0, with no gap.
        minimum: 0
        maximum: 2047

      ocs,cables:
        $ref: /schemas/types.yaml#/definitions/phandle-array
        description: One entry for each link end that has a cable.
        minItems: 1
        maxItems: 258
        items:
          items:
            - description: A node whose label is the name of the switch
            - description: The chip in its cube, counted with x fastest
              minimum: 0
              maximum: 63
            - description: The direction, from dt-bindings/ocs.h
              minimum: 0
              maximum: 5
            - description: The A port, or 0 for none
              minimum: 0
              maximum: 2048
            - description: The B port, or 0 for none
              minimum: 0
              maximum: 2048

    required:
      - reg

required:
  - compatible
  - label
  - ocs,cube-size
  - '#address-cells'
  - '#size-cells'

additionalProperties: false

examples:
  - |
    #include <dt-bindings/ocs.h>

    // Two servers, each with one port of duplex fibre
    pod {
        compatible = "ocs,pod";
        label = "bench";
        ocs,cube-size = <1 1 1>;
        #address-cells = <1>;
        #size-cells = <0>;

        cube@0 {
            reg = <0>;
            ocs,cables = <&lab0 0 OCS_X_PLUS 1 1>;
        };

        cube@1 {
            reg = <1>;
            ocs,cables = <&lab0 0 OCS_X_MINUS 2 2>;
        };
    };
