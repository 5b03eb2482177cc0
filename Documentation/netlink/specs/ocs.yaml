# SPDX-License-Identifier: ((GPL-2.0 WITH Linux-syscall-note) OR BSD-3-Clause)

name: ocs
protocol: genetlink-legacy
kernel-policy: per-op

doc: |
  Optical circuit switches, the pods cabled to them and the slices cut from
  those pods. A change is answered at once with a transaction, whose outcome
  comes as transaction-ntf and from transaction-get. A get and its dump share
  one policy, as Linux 6.1 requires; a dump takes only the filters noted on it.

definitions:
  - {type: const, name: max-switches, value: 256}
  - {type: const, name: max-ports, value: 2048}
  - {type: const, name: max-cubes, value: 2048}
  - {type: const, name: max-cube-chips, value: 64}
  - {type: const, name: max-name, value: 63}
  - {type: const, name: max-text, value: 127}
  - {type: const, name: max-faults, value: 8}
  -
    type: enum
    name: switch-state
    entries:
      - {name: up, doc: The switch answers.}
      - {name: unreachable, doc: No answer; its light is presumed on.}
      - {name: failed, doc: Known to be dark.}
  -
    type: enum
    name: side
    entries: [a, b]
  -
    type: enum
    name: status
    entries: [blocked, tuning, tuned, failed]
  -
    type: enum
    name: override
    entries: [normal, force-blocked]
  -
    type: enum
    name: origin
    entries:
      - {name: slice, doc: Part of a slice.}
      - {name: operator, doc: Made by circuit-new.}
      - {name: foreign, doc: Found in the hardware; removed only by circuit-del.}
      - {name: leftover, doc: Unwanted; its removal is not yet confirmed.}
  -
    type: enum
    name: dir
    entries: [x-plus, x-minus, y-plus, y-minus, z-plus, z-minus]
  -
    type: enum
    name: health
    entries:
      - {name: healthy, doc: No mark.}
      - {name: drained, doc: Takes no new work.}
      - {name: failed, doc: Takes no new work and fails the slice that has it.}
  -
    type: flags
    name: hold
    entries:
      - {name: circuit, doc: A foreign or operator's circuit ends on the cube.}
      - {name: port, doc: One of its ports is blocked or failed.}
      - {name: leftover, doc: A leftover circuit ends on it.}
      - {name: tied, doc: That circuit bars it to all slices but slice-id.}
  -
    type: enum
    name: topology
    entries: [torus, twisted, mesh, graph]
  -
    type: enum
    name: slice-state
    entries:
      - {name: activating, doc: Being created or swapped.}
      - {name: active, doc: Every circuit is in place.}
      - {name: degraded, doc: Some circuits are lost.}
      - {name: deactivating, doc: Being deleted.}
      - {name: failed, doc: Has a failed chip or a change that was not undone.}
  -
    type: enum
    name: change
    entries: [slice-create, slice-swap, slice-delete, circuit-add, circuit-delete,
              port-block, port-unblock, port-replace, switch-read, switch-sync,
              slice-set, slice-renew, pod-set, pod-delete, mark-set, switch-fence,
              switch-delete, switch-calibrate]
  -
    type: enum
    name: outcome
    entries:
      - {name: running, doc: Not over yet.}
      - {name: done, doc: Made whole; or with the faults that the request allowed.}
      - {name: undone, doc: Failed; all is as it was.}
      - {name: failed, doc: Failed; and so did the undo on the ports in left.}
  -
    type: enum
    name: cause
    entries:
      - {name: none, doc: Nothing is wrong.}
      - {name: unreachable, doc: The switch does not answer.}
      - {name: switch-failed, doc: The switch is dark.}
      - {name: mirror, doc: A mirror does not tune.}
      - {name: refused, doc: The driver reported an error.}
      - {name: occupied, doc: Another circuit holds one of the ports.}
      - {name: missing, doc: The switch does not have the circuit.}
      - {name: blocked, doc: One of the ports is blocked.}
      - {name: dark, doc: Light goes in and none comes out.}
      - {name: loss, doc: The loss is over the budget of the switch.}
      - {name: miswired, doc: Verification found that its ends do not hear each other.}
  -
    type: enum
    name: recorder-state
    entries:
      - {name: none, doc: Nothing is saved; changes need no recorder.}
      - {name: away, doc: Changes are refused until one registers.}
      - {name: restoring, doc: Only the recorder makes changes; no mirror moves.}
      - {name: ready, doc: It saves every change.}
  -
    type: enum
    name: stage
    entries:
      - {name: intent, doc: No mirror has moved yet.}
      - {name: outcome, doc: The change is ready to commit.}
  -
    type: enum
    name: piece
    entries:
      - {name: slice, doc: The attributes of slice-get.}
      - {name: member, doc: Those of member-get.}
      - {name: mark, doc: Those of mark-get.}
      - {name: circuits, doc: The pairs that a slice or the operators want on a switch.}
      - {name: doubts, doc: The pairs that nobody wants and that the core may have made.}
      - {name: blocks, doc: The ports that operators have blocked; the other port of a pair is 0.}
  -
    type: enum
    name: op-type
    name-prefix: ocs-op-
    entries:
      - {name: steer, doc: Take an A port from one B port or none to another or none.}
      - {name: block, doc: Stop the light at a port and keep its circuit.}
      - {name: unblock, doc: Let it through again.}
      - {name: measure, doc: Calibrate two free ports; only for drivers in the kernel.}

attribute-sets:
  -
    name: ocs
    name-prefix: ocs-a-
    attributes:
      - {name: pad, type: pad}
      - name: dry-run
        type: flag
        doc: Check the request and answer, but change nothing.
      - name: force
        type: flag
        doc: |
          On a port or circuit, act even if a slice owns it. On a slice, commit
          whichever circuits came about and never undo.
      - name: allow-degraded
        type: flag
        doc: Do without the switches that are not up.
      - name: pod
        type: string
        doc: May be left out of a request where there is only one pod.
        checks: {max-len: 63}
      - {name: slice, type: string, checks: {max-len: 63}}
      - name: slice-id
        type: u32
        doc: Never reused. In a request, the slice must have this id.
      - name: owner
        type: string
        doc: A label in UTF-8. In a request, the slice must have this owner.
        checks: {max-len: 63}
      - {name: switch, type: string, checks: {max-len: 63}}
      - {name: switch-id, type: u32}
      - name: side
        type: u8
        enum: side
        doc: On a circuit; the port to blame for its cause, if one is.
      - {name: port, type: u32, doc: Counts from 1., checks: {min: 1, max: 2048}}
      - {name: a, type: u32, doc: An A port., checks: {min: 1, max: 2048}}
      - {name: b, type: u32, doc: A B port., checks: {min: 1, max: 2048}}
      - {name: spare, type: u32, checks: {min: 1, max: 2048}}
      - {name: cube, type: u32, checks: {max: 2047}}
      - name: chip
        type: u8
        doc: The number of a chip in its cube, counted with x fastest.
        checks: {max: 63}
      - {name: chips, type: u64, doc: One bit for each chip number.}
      - {name: dir, type: u8, enum: dir}
      - {name: index, type: u32}
      - {name: generation, type: u64, doc: Grows with every change.}
      - {name: load-id, type: u64, doc: Random for each load of the module.}
      - {name: time, type: u64, doc: Milliseconds since 1970.}
      - {name: age, type: u64, doc: Milliseconds since the switch was last read back.}
      - {name: driver, type: string, checks: {max-len: 63}}
      - {name: switch-state, type: u8, enum: switch-state}
      - {name: a-ports, type: u32, checks: {min: 1, max: 2048}}
      - {name: b-ports, type: u32, checks: {min: 1, max: 2048}}
      - {name: circuits, type: u32}
      - {name: loss-budget, type: s32, doc: In thousandths of a dB.}
      - {name: status, type: u8, enum: status}
      - {name: override, type: u8, enum: override}
      - {name: peer, type: u32, doc: The port on the other side of the circuit.}
      - {name: reserved, type: flag, doc: A change to the port is unconfirmed.}
      - name: power
        type: s32
        doc: |
          In thousandths of a dBm: the light sent into an A port or coming out
          of a B port. Absent when unknown.
      - {name: loss, type: s32, doc: In thousandths of a dB. Absent when unknown.}
      - {name: baseline, type: s32, doc: The loss when the circuit was first lit.}
      - {name: no-source, type: flag, doc: No light is sent into the circuit.}
      - {name: origin, type: u8, enum: origin}
      - {name: cause, type: u8, enum: cause}
      - {name: cube-size, type: nest, nested-attributes: xyz}
      - {name: host-size, type: nest, nested-attributes: xyz}
      - {name: cubes, type: u32, checks: {min: 1, max: 2048}}
      - name: cabled
        type: u8
        doc: A bit for each axis on which every link end of a cube has a cable.
      - {name: cable, type: nest, nested-attributes: cable, multi-attr: true}
      - {name: host, type: nest, nested-attributes: host, multi-attr: true}
      - {name: label, type: nest, nested-attributes: label, multi-attr: true}
      - name: prune
        type: flag
        doc: Retire the cubes, cables, host names and labels that the request leaves out.
      - {name: used, type: u64, doc: The chips that slices hold.}
      - {name: failed, type: u64, doc: The chips marked failed.}
      - {name: drained, type: u64, doc: The chips marked drained.}
      - {name: hold, type: u32, enum: hold}
      - {name: health, type: u8, enum: health}
      - name: reason
        type: string
        doc: In UTF-8. On a transaction, why it could not be saved.
        checks: {max-len: 127}
      - {name: topology, type: u8, enum: topology}
      - {name: shape, type: nest, nested-attributes: xyz}
      - name: axes
        type: nest
        nested-attributes: xyz
        doc: The axis of the cube (0 to 2) that each axis of the slice runs along.
      - {name: slice-state, type: u8, enum: slice-state}
      - {name: chip-count, type: u32}
      - {name: lost, type: u32, doc: How many circuits of the slice are not as wanted.}
      - {name: unbuilt, type: flag, doc: Its creation failed and could not be undone.}
      - {name: member, type: nest, nested-attributes: member, multi-attr: true}
      - {name: link, type: nest, nested-attributes: link, multi-attr: true}
      - {name: swap, type: nest, nested-attributes: swap, multi-attr: true}
      - name: digest
        type: u64
        doc: |
          Stands in for the members and links when a repeated slice-new is
          compared with the first. A client that chooses members itself sends a
          hash of its constraints, or 0 for none.
      - name: transient
        type: flag
        doc: A test slice. It may have marked chips, and ends when this socket closes.
      - {name: transaction-id, type: u32}
      - {name: change, type: u8, enum: change}
      - {name: outcome, type: u8, enum: outcome}
      - {name: repeated, type: flag, doc: An earlier request did this or is doing it.}
      - {name: added, type: u32, doc: Circuits to make.}
      - {name: removed, type: u32, doc: Circuits to break.}
      - {name: fault-count, type: u32}
      - name: fault
        type: nest
        nested-attributes: fault
        multi-attr: true
        doc: The first max-faults steps that failed.
      - {name: left-count, type: u32}
      - name: left
        type: nest
        nested-attributes: fault
        multi-attr: true
        doc: The first max-faults steps whose undo failed.
      - {name: suspect, type: nest, nested-attributes: suspect, multi-attr: true}
      - name: adopt
        type: flag
        doc: Take over foreign circuits, which must all be in place. No mirror moves.
      - {name: heal, type: flag, doc: The recorder swaps out members that fail.}
      - {name: ttl, type: u32, doc: The length of a lease in seconds., checks: {min: 1}}
      - name: expires
        type: u64
        doc: When the lease ends; like time. In slice-del, the lease must still end then.
      - name: conflict
        type: flag
        doc: The slice was restored, and foreign circuits end on its chips.
      - {name: firmware, type: flag, doc: The firmware describes the pod.}
      - {name: recorder-state, type: u8, enum: recorder-state}
      - {name: path, type: string, doc: Where the recorder saves., checks: {max-len: 1023}}
      - {name: stage, type: u8, enum: stage}
      - {name: piece, type: u8, enum: piece}
      - name: pairs
        type: binary
        doc: An A port and a B port, each a big-endian u16, any number of times.
      - {name: uid, type: u32, doc: The login user of the client; or else its real user.}
      - {name: pid, type: u32}
      - {name: program, type: string}
      - {name: timeout, type: u32, doc: For one batch; in milliseconds., checks: {min: 1}}
      - {name: batch, type: u32, doc: Counts the batches of a switch.}
      - {name: read-all, type: flag, doc: The answer must have a reading of every port.}
      - {name: op-count, type: u32}
      - {name: op, type: nest, nested-attributes: op, multi-attr: true}
      - {name: failed-op, type: u32, multi-attr: true, doc: Its index in the batch.}
      - name: unknown
        type: flag
        doc: |
          What the hardware did is not known. On a port, its driver cannot tell
          where it points, and its peer is the last one known.
      - {name: reading, type: nest, nested-attributes: reading, multi-attr: true}
      - {name: position-x, type: s32, doc: The drive of a mirror in microvolts from rest.}
      - {name: position-y, type: s32, doc: Absent when unknown; like position-x.}
      -
        name: duration
        type: u32
        doc: Microseconds from the start of a transaction to its end; absent until then.
  -
    name: xyz
    attributes:
      - {name: x, type: u32}
      - {name: y, type: u32}
      - {name: z, type: u32}
  -
    name: cable
    attributes:
      - {name: cube, type: u32, checks: {max: 2047}}
      - {name: chip, type: u8, checks: {max: 63}}
      - {name: dir, type: u8, enum: dir}
      - {name: switch-id, type: u32, checks: {max: 255}}
      - {name: a, type: u32, checks: {min: 1, max: 2048}}
      - {name: b, type: u32, checks: {min: 1, max: 2048}}
  -
    name: host
    attributes:
      - {name: cube, type: u32, checks: {max: 2047}}
      - {name: index, type: u8, checks: {max: 63}}
      - {name: name, type: string, checks: {max-len: 63}}
  -
    name: label
    attributes:
      - {name: cube, type: u32, checks: {max: 2047}}
      - {name: chip, type: u8, checks: {max: 63}}
      - {name: dir, type: u8, enum: dir}
      - {name: interface, type: string, doc: Unique on its host., checks: {max-len: 63}}
      - {name: mac, type: binary, doc: Unique in its pod., checks: {exact-len: 6}}
  -
    name: member
    attributes:
      - {name: cube, type: u32, checks: {max: 2047}}
      - {name: chips, type: u64, doc: The whole cube if left out.}
  -
    name: link
    attributes:
      - {name: cube, type: u32, checks: {max: 2047}}
      - {name: chip, type: u8, checks: {max: 63}}
      - {name: dir, type: u8, enum: dir}
      - {name: peer-cube, type: u32, checks: {max: 2047}}
      - {name: peer-chip, type: u8, checks: {max: 63}}
      - {name: peer-dir, type: u8, enum: dir}
      - {name: pad, type: pad}
      - name: time
        type: u64
        doc: In a neighbour report, when it was taken; now if left out.
      - {name: idle, type: flag, doc: In a neighbour report; the transceiver is off.}
      - {name: lit, type: flag, doc: In a neighbour report; light comes from an unknown peer.}
  -
    name: swap
    attributes:
      - {name: cube, type: u32, doc: The member to replace., checks: {max: 2047}}
      - name: to-cube
        type: u32
        doc: The lowest free healthy cube if left out. A mesh needs it.
        checks: {max: 2047}
      - {name: to-chips, type: u64, doc: The same chips if left out.}
      - name: retire
        type: u64
        doc: |
          The chips to mark drained. If left out, all of the member's, unless
          one of them has a mark already.
  -
    name: suspect
    attributes:
      - {name: switch, type: string, checks: {max-len: 63}}
      - {name: side, type: u8, enum: side}
      - {name: port, type: u32, checks: {min: 1, max: 2048}}
  -
    name: fault
    attributes:
      - {name: switch, type: string}
      - {name: a, type: u32}
      - {name: b, type: u32}
      - {name: a-cube, type: u32}
      - {name: b-cube, type: u32}
      - {name: cause, type: u8, enum: cause}
      - {name: side, type: u8, enum: side, doc: Present if one port is to blame.}
  -
    name: op
    attributes:
      - {name: type, type: u8, enum: op-type}
      - {name: side, type: u8, enum: side}
      - {name: port, type: u32}
      - {name: from, type: u32, doc: The B port to leave; if any.}
      - {name: to, type: u32, doc: The B port to join; if any.}
  -
    name: reading
    attributes:
      - {name: side, type: u8, enum: side}
      - {name: port, type: u32, checks: {min: 1, max: 2048}}
      - {name: peer, type: u32, doc: On an A port that is joined., checks: {min: 1, max: 2048}}
      - {name: blocked, type: flag}
      - {name: failed, type: flag, doc: The mirror does not tune.}
      - {name: late, type: flag, doc: A batch that had failed made this circuit after all.}
      - {name: power, type: s32}
      - {name: loss, type: s32}

operations:
  list:
    -
      name: switch-get
      doc: Get one switch, or dump all.
      attribute-set: ocs
      do:
        request:
          attributes: [switch]
        reply: &switch
          attributes: [generation, load-id, switch, switch-id, driver, switch-state, a-ports,
                       b-ports, circuits, loss-budget, age]
      dump:
        reply: *switch
    -
      name: switch-del
      doc: Forget a switch that has no driver and no cable. No mirror moves.
      attribute-set: ocs
      flags: [admin-perm]
      do:
        request:
          attributes: [dry-run, switch]
        reply: &transaction
          attributes: [generation, load-id, transaction-id, change, outcome, pod, slice, slice-id,
                       slice-state, repeated, added, removed, fault-count, fault, left-count,
                       left, reason, duration]
    -
      name: switch-fence
      doc: Declare an unreachable switch dark.
      attribute-set: ocs
      flags: [admin-perm]
      do:
        request:
          attributes: [dry-run, switch]
        reply: *transaction
    -
      name: switch-read
      doc: Read back one switch, those cabled to a slice, or all.
      attribute-set: ocs
      flags: [admin-perm]
      do:
        request:
          attributes: [dry-run, slice, switch]
        reply: *transaction
    -
      name: switch-sync
      doc: Read a switch back, make its missing circuits and break its leftover ones.
      attribute-set: ocs
      flags: [admin-perm]
      do:
        request:
          attributes: [dry-run, switch]
        reply: *transaction
    -
      name: port-get
      doc: Get one port, or dump those of a switch or of all.
      attribute-set: ocs
      do:
        request:
          attributes: [switch, side, port]
        reply: &port
          attributes: [switch, switch-id, side, port, status, override, peer, reserved, power,
                       loss, pod, cube, chip, dir, slice, position-x, position-y, unknown]
      dump:  # filters: [switch]
        reply: *port
    -
      name: port-set
      doc: Block or unblock a port. Its circuit stays.
      attribute-set: ocs
      flags: [admin-perm]
      do:
        request:
          attributes: [dry-run, force, switch, side, port, override]
        reply: *transaction
    -
      name: port-replace
      doc: Move the cable on a port, and with force its circuit, to a spare on the same side.
      attribute-set: ocs
      flags: [admin-perm]
      do:
        request:
          attributes: [dry-run, force, switch, side, port, spare]
        reply: *transaction
    -
      name: circuit-get
      doc: |
        Get the circuit on a port, or dump those of a switch, those that end on
        the chips of a slice, or all. This is what the hardware last reported.
      attribute-set: ocs
      do:
        request:
          attributes: [slice, switch, side, port]
        reply: &circuit
          attributes: [switch-id, switch, a, b, status, origin, slice, cause, side, loss,
                       baseline, no-source]
      dump:  # filters: [slice, switch]
        reply: *circuit
    -
      name: circuit-new
      doc: Join two free ports.
      attribute-set: ocs
      flags: [admin-perm]
      do:
        request:
          attributes: [dry-run, switch, a, b]
        reply: *transaction
    -
      name: circuit-del
      doc: Break the circuit on a port.
      attribute-set: ocs
      flags: [admin-perm]
      do:
        request:
          attributes: [dry-run, force, switch, side, port]
        reply: *transaction
    -
      name: wiring-get
      doc: |
        Get the circuit that a port should have, or dump those of a slice, a
        switch or all. This is the intent; cause says why one is lost.
      attribute-set: ocs
      do:
        request:
          attributes: [slice, switch, side, port]
        reply: *circuit
      dump:  # filters: [slice, switch]
        reply: *circuit
    -
      name: pod-get
      doc: Get one pod, or dump all.
      attribute-set: ocs
      do:
        request:
          attributes: [pod]
        reply: &pod
          attributes: [generation, load-id, pod, cube-size, host-size, cubes, cabled, firmware]
      dump:
        reply: *pod
    -
      name: pod-set
      doc: |
        Make a pod, or add cubes, cables, host names and labels to one; all or nothing.
        What a slice uses cannot change.
      attribute-set: ocs
      flags: [admin-perm]
      do:
        request:
          attributes: [dry-run, pod, cube-size, host-size, cubes, cable, host, label, prune]
        reply: *transaction
    -
      name: pod-del
      doc: Forget a pod that has no slice. No mirror moves.
      attribute-set: ocs
      flags: [admin-perm]
      do:
        request:
          attributes: [dry-run, pod]
        reply: *transaction
    -
      name: cube-get
      doc: Get what placement needs to know of one cube, or dump it for a pod.
      attribute-set: ocs
      do:
        request:
          attributes: [pod, cube]
        reply: &cube
          attributes: [cube, used, failed, drained, cabled, hold, slice-id]
      dump:  # filters: [pod]
        reply: *cube
    -
      name: cable-get
      doc: Get the cables on one face of a cube, or dump the faces of a pod or a slice.
      attribute-set: ocs
      do:
        request:
          attributes: [pod, slice, cube, dir]
        reply: &cable
          attributes: [cube, dir, cable]
      dump:  # filters: [pod, slice]
        reply: *cable
    -
      name: host-get
      doc: Get one host, or dump those of a pod or a slice that have a name of their own.
      attribute-set: ocs
      do:
        request:
          attributes: [pod, slice, cube, index]
        reply: &host
          attributes: [host]
      dump:  # filters: [pod, slice]
        reply: *host
    -
      name: label-get
      doc: |
        Get the interface name and MAC address of a link end, or dump those of
        a pod or a slice that have either.
      attribute-set: ocs
      do:
        request:
          attributes: [pod, slice, cube, chip, dir]
        reply: &label
          attributes: [label]
      dump:  # filters: [pod, slice]
        reply: *label
    -
      name: neighbour-get
      doc: |
        Get the neighbour report of a link end, or dump those of a pod or a
        slice. A report older than the last move of its ports is left out.
      attribute-set: ocs
      do:
        request:
          attributes: [pod, slice, cube, chip, dir]
        reply: &neighbour
          attributes: [link]
      dump:  # filters: [pod, slice]
        reply: *neighbour
    -
      name: neighbour-set
      doc: Report whom link ends hear. A link with no peer hears nobody.
      attribute-set: ocs
      flags: [admin-perm]
      do:
        request:
          attributes: [dry-run, pod, link]
    -
      name: mark-get
      doc: Get the health mark on a chip, or dump those of a pod.
      attribute-set: ocs
      do:
        request:
          attributes: [pod, cube, chip]
        reply: &mark
          attributes: [generation, load-id, pod, cube, chips, health, reason, time]
      dump:  # filters: [pod]
        reply: *mark
    -
      name: mark-set
      doc: |
        Mark chips; the whole cube if chips is left out. Draining a failed chip
        leaves it failed. The time is now if left out.
      attribute-set: ocs
      flags: [admin-perm]
      do:
        request:
          attributes: [dry-run, pod, cube, chips, health, reason, time]
        reply: *transaction
    -
      name: slice-get
      doc: Get one slice, or dump those of a pod, those wired through a switch, or all.
      attribute-set: ocs
      do:
        request:
          attributes: [pod, slice, switch]
        reply: &slice
          attributes: [generation, load-id, pod, slice, slice-id, owner, topology, shape, axes,
                       slice-state, chip-count, cubes, circuits, lost, unbuilt, time,
                       transaction-id, digest, heal, ttl, expires, conflict]
      dump:  # filters: [pod, switch]
        reply: *slice
    -
      name: slice-new
      doc: |
        Make a slice. A torus with no members gets the lowest free healthy
        cubes; a mesh has one member; a graph has members and links.
      attribute-set: ocs
      flags: [admin-perm]
      do:
        request:
          attributes: [dry-run, force, allow-degraded, pod, slice, slice-id, owner, topology,
                       shape, member, link, digest, transient, adopt, heal, ttl]
        reply: *transaction
    -
      name: slice-swap
      doc: Replace members; with no swap attribute, every one that has a failed chip.
      attribute-set: ocs
      flags: [admin-perm]
      do:
        request:
          attributes: [dry-run, force, allow-degraded, pod, slice, slice-id, owner, swap]
        reply: *transaction
    -
      name: slice-set
      doc: |
        Give a slice another topology, shape, members and links, as in slice-new.
        Circuits that stay do not move. A graph with no members keeps its own,
        and chips that the slice has may be marked ones.
      attribute-set: ocs
      flags: [admin-perm]
      do:
        request:
          attributes: [dry-run, force, allow-degraded, pod, slice, slice-id, owner, topology,
                       shape, member, link]
        reply: *transaction
    -
      name: slice-renew
      doc: Start the lease of a slice again, with its old length if ttl is left out.
      attribute-set: ocs
      flags: [admin-perm]
      do:
        request:
          attributes: [dry-run, pod, slice, slice-id, owner, ttl]
        reply: *transaction
    -
      name: slice-del
      doc: |
        Delete a slice. Its circuits on switches that are not up become leftovers.
        Those of a slice in conflict all stay, and become foreign.
      attribute-set: ocs
      flags: [admin-perm]
      do:
        request:
          attributes: [dry-run, force, pod, slice, slice-id, owner, expires]
        reply: *transaction
    -
      name: slice-report
      doc: |
        Say which circuits of a slice are miswired, each by one of its ports;
        the others are not. They count as lost until the next report, or until
        they are replaced. A port that is in no circuit of the slice is skipped.
      attribute-set: ocs
      flags: [admin-perm]
      do:
        request:
          attributes: [dry-run, pod, slice, slice-id, owner, suspect]
    -
      name: member-get
      doc: Get one member of a slice, or dump in order those of a slice, a pod or all.
      attribute-set: ocs
      do:
        request:
          attributes: [pod, slice, index]
        reply: &member
          attributes: [slice-id, index, cube, chips]
      dump:  # filters: [pod, slice]
        reply: *member
    -
      name: transaction-get
      doc: Get a running transaction or one of the last 1024, or dump them.
      attribute-set: ocs
      do:
        request:
          attributes: [transaction-id]
        reply: *transaction
      dump:
        reply: *transaction
    -
      name: recorder-get
      doc: Learn whether changes are saved, and where.
      attribute-set: ocs
      do:
        request:
          attributes: [pad]
        reply: &recorder
          attributes: [generation, load-id, recorder-state, path, slice-id]
    -
      name: recorder-set
      doc: |
        With restoring, make this socket the recorder until it closes; new slices
        then get ids above slice-id. With ready, end the restoring. With none,
        resign, and let changes go on unsaved.
      attribute-set: ocs
      flags: [admin-perm]
      do:
        request:
          attributes: [recorder-state, path, slice-id]
        reply: *recorder
    -
      name: record-get
      doc: |
        For the recorder: get the change that has waited longest for it; the reply has
        no transaction-id if none does. The recorder is sent
        an empty record-get when one begins to wait. The dump has the pieces to
        save for that change or, with a filter, those of a slice or a switch.
      attribute-set: ocs
      flags: [admin-perm]
      do:
        request:
          attributes: [slice, switch]
        reply:
          attributes: [transaction-id, change, stage, pod, slice, slice-id, owner, added, removed,
                       switch, side, port, peer, uid, pid, program, generation, load-id]
      dump:  # filters: [slice, switch]
        reply:
          attributes: [piece, generation, load-id, pod, slice, slice-id, owner, topology, shape,
                       axes, slice-state, chip-count, cubes, circuits, lost, time, transaction-id,
                       digest, heal, ttl, expires, conflict, index, cube, chips, health, reason,
                       switch, pairs]
    -
      name: record-set
      doc: "For the recorder: say that this stage is saved or, with a reason, that it is not."
      attribute-set: ocs
      flags: [admin-perm]
      do:
        request:
          attributes: [transaction-id, stage, reason]
    -
      name: switch-restore
      doc: "While restoring: make a switch with no driver, unless there is one of that name."
      attribute-set: ocs
      flags: [admin-perm]
      do:
        request:
          attributes: [switch, driver, a-ports, b-ports]
    -
      name: slice-restore
      doc: "While restoring: make a slice with no circuits. It keeps its id if that is free."
      attribute-set: ocs
      flags: [admin-perm]
      do:
        request:
          attributes: [pod, slice, slice-id, owner, topology, shape, axes, member, digest, time,
                       heal, ttl, expires]
    -
      name: wiring-restore
      doc: "While restoring: give back a piece that has pairs; circuits may name their slice."
      attribute-set: ocs
      flags: [admin-perm]
      do:
        request:
          attributes: [switch, slice, piece, pairs]
    -
      name: switch-calibrate
      doc: |
        Have the driver join each pair of free ports, learn where its light peaks
        and park it again. With force, an unknown port counts as free.
      attribute-set: ocs
      flags: [admin-perm]
      do:
        request:
          attributes: [dry-run, force, switch, pairs]
        reply: *transaction
    -
      name: transaction-ntf
      doc: A transaction ended.
      notify: transaction-get
      mcgrp: monitor
    -
      name: slice-ntf
      doc: A slice changed state outside a transaction.
      notify: slice-get
      mcgrp: monitor
    -
      name: mark-ntf
      doc: Chips were marked or repaired.
      notify: mark-get
      mcgrp: monitor
    -
      name: switch-ntf
      doc: A switch appeared, changed state or was changed by someone else.
      notify: switch-get
      mcgrp: monitor
    -
      name: switch-del-ntf
      doc: A switch was deleted.
      notify: switch-get
      mcgrp: monitor
    -
      name: pod-ntf
      doc: A pod was made or changed.
      notify: pod-get
      mcgrp: monitor
    -
      name: pod-del-ntf
      doc: A pod was deleted.
      notify: pod-get
      mcgrp: monitor
    -
      name: driver-register
      doc: Make this socket the driver of a switch, until it closes.
      attribute-set: ocs
      flags: [admin-perm]
      do:
        request:
          attributes: [switch, driver, a-ports, b-ports, timeout, loss-budget]
    -
      name: driver-state
      doc: Say whether the switch answers. No batch comes before the first up.
      attribute-set: ocs
      flags: [admin-perm]
      do:
        request:
          attributes: [switch, switch-state]
    -
      name: driver-changed
      doc: Ask for a batch that reads the switch back.
      attribute-set: ocs
      flags: [admin-perm]
      do:
        request:
          attributes: [switch]
    -
      name: driver-fetch
      doc: |
        Get the unanswered batch, with some of its ops from index on. With no
        such batch, the reply has only the switch.
      attribute-set: ocs
      flags: [admin-perm]
      do:
        request:
          attributes: [switch, index]
        reply:
          attributes: [switch, batch, read-all, op-count, op]
    -
      name: driver-done
      doc: Answer a batch. A port with no reading is parked, and its light unknown.
      attribute-set: ocs
      flags: [admin-perm]
      do:
        request:
          attributes: [switch, batch, failed-op, unknown, reading]
    -
      name: driver-ntf
      doc: There is a batch to fetch. Only the socket of the driver gets this.
      notify: driver-fetch

mcast-groups:
  list:
    - name: monitor
