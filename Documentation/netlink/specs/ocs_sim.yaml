# SPDX-License-Identifier: ((GPL-2.0 WITH Linux-syscall-note) OR BSD-3-Clause)

name: ocs_sim
protocol: genetlink-legacy
kernel-policy: per-op

doc: |
  Simulated optical circuit switches and their fibres. A fibre is named for the
  port that it belongs in, wherever it is plugged.

definitions:
  - {type: const, name: max-settle-ms, value: 30000}
  -
    type: enum
    name: fault
    entries:
      - {name: stuck, doc: The mirror of a port no longer moves.}
      - {name: cut, doc: The fibre in a port carries no light.}
      - {name: dirty, doc: The connector in a port adds loss.}
      - {name: cross, doc: The fibres in two ports change places.}
      - {name: idle, doc: The transceiver on the fibre in a port is switched off.}
      - {name: offline, doc: A switch loses its power and its light.}
      - {name: hang, doc: A switch keeps its light and stops answering.}
      - {name: half, doc: A switch applies half of a batch and reports an error.}
      - {name: late, doc: A switch applies a batch after its deadline.}
      - {name: reboot, doc: A switch restarts with every mirror parked.}

attribute-sets:
  -
    name: ocs-sim
    name-prefix: ocs-sim-a-
    attributes:
      - {name: dry-run, type: flag}
      - {name: switch, type: string, checks: {max-len: 63}}
      - {name: side, type: u8, doc: 0 for A and 1 for B., checks: {max: 1}}
      - {name: port, type: u32, checks: {min: 1, max: 2048}}
      - {name: peer-switch, type: string, checks: {max-len: 63}}
      - {name: peer-side, type: u8, checks: {max: 1}}
      - {name: peer-port, type: u32, checks: {min: 1, max: 2048}}
      - {name: a-ports, type: u32, checks: {min: 1, max: 2048}}
      - {name: b-ports, type: u32, checks: {min: 1, max: 2048}}
      - {name: settle-ms, type: u32, checks: {max: 30000}}
      - name: duplex
        type: flag
        doc: A fibres only send and B fibres only receive. Otherwise each does both.
      - {name: seed, type: u32, doc: Fixes the loss of every path.}
      - {name: fault, type: u8, enum: fault}
      - {name: loss, type: u32, doc: In hundredths of a dB., checks: {min: 1, max: 6000}}
      - name: skip
        type: u32
        doc: For half and late; the batches that move mirrors to let pass first.
        checks: {max: 32767}
      - name: count
        type: u32
        doc: For half and late; the batches to spoil. 1 if left out.
        checks: {min: 1, max: 32767}
      - {name: path, type: nest, nested-attributes: path, multi-attr: true}
  -
    name: path
    attributes:
      - {name: side, type: u8}
      - {name: port, type: u32}
      - {name: idle, type: flag, doc: Its transceiver is off; it hears nobody.}
      - {name: peer-switch, type: string, doc: Left out if it is the same.}
      - {name: peer-side, type: u8}
      - {name: peer-port, type: u32}

operations:
  list:
    -
      name: switch-new
      doc: Make a switch. Making the same one again does nothing.
      attribute-set: ocs-sim
      flags: [admin-perm]
      do:
        request:
          attributes: [dry-run, switch, a-ports, b-ports, settle-ms, duplex, seed]
    -
      name: switch-del
      doc: Cut the power of a switch and remove it.
      attribute-set: ocs-sim
      flags: [admin-perm]
      do:
        request:
          attributes: [dry-run, switch]
    -
      name: fault-new
      doc: Plant a fault.
      attribute-set: ocs-sim
      flags: [admin-perm]
      do:
        request:
          attributes: [dry-run, switch, side, port, peer-switch, peer-side, peer-port, fault,
                       loss, skip, count]
    -
      name: fault-del
      doc: Repair a port, a switch with its ports, or everything.
      attribute-set: ocs-sim
      flags: [admin-perm]
      do:
        request:
          attributes: [dry-run, switch, side, port]
    -
      name: path-get
      doc: |
        Get whom the transceiver on a fibre hears, or dump that for all. A
        transceiver that is on and hears nobody has no path.
      attribute-set: ocs-sim
      do:
        request:
          attributes: [switch, side, port]
        reply: &path
          attributes: [switch, path]
      dump:
        reply: *path
