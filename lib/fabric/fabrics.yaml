# SPDX-License-Identifier: LGPL-2.1-or-later
#
# The inputs of 'ocsctl topo compare'. Edit a copy and pass it with --fabrics.
# A rate is that of one link in one direction. 'hop' is the time to cross one link.
format: 1

# What each chip puts into one collective operation.
messages:
  decode: 256 KiB
  prefill: 32 MiB
  training: 1 GiB

uncertain: >-
  The message sizes and every hop time are round assumptions; AWS gives 1 to 2 us for a step of a
  Trainium2 ring. Scale-out rates and the radix of 64 are typical values, not checked with vendors.

fabrics:
  # An Ironwood pod: 1,200 GB/s a chip, counting both directions of six links.
  - name: torus
    kind: torus
    chips: 9216
    link: 100 GB/s
    hop: 1 us
    scale-out: {link: 100 Gb/s, radix: 64, hop: 1 us}
  - name: twisted
    kind: twisted
    chips: 9216
    link: 100 GB/s
    hop: 1 us
    scale-out: {link: 100 Gb/s, radix: 64, hop: 1 us}
  - name: graph
    kind: graph
    chips: 9216
    link: 100 GB/s
    hop: 1 us
    scale-out: {link: 100 Gb/s, radix: 64, hop: 1 us}
    uncertain: It needs load-balanced routes, and an all-reduce schedule that fills every link.

  # No product: the same six links, each into a fat tree of its own.
  - name: fat-tree
    kind: fat-tree
    links: 6
    link: 100 GB/s
    radix: 64
    hop: 1 us

  - name: nvl72
    kind: switched
    chips: 72
    switches: 18
    links: 18
    link: 50 GB/s
    hop: 1 us
    scale-out: {link: 400 Gb/s, radix: 64, hop: 1 us}
    uncertain: The figures are second-hand. Its switches can also add, which the model leaves out.

  - name: helios
    kind: switched
    chips: 72
    switches: 12
    links: 36
    link: 400 Gb/s
    hop: 1 us
    scale-out: {links: 3, link: 800 Gb/s, radix: 64, hop: 1 us}

  # Of 11 links, 4 go to the sled's switch, 5 to the rack's and 2 to the other rack. Half of an
  # all-to-all must take those two.
  - name: trainium3
    kind: switched
    chips: 144
    links: 11
    link: 64 GB/s
    all-to-all: 256 GB/s
    hops: 3
    hop: 1 us
    scale-out: {link: 200 Gb/s, radix: 64, hop: 1 us}
    uncertain: >-
      AWS gives 704 GB/s, 2,048 GiB/s and 2.56 TB/s a chip; this takes the first. It gives no count
      of switches or hops. The all-to-all rate is that of two racks, and is low for one.

  # An UltraServer: four 4x4 tori, joined by slower rings.
  - name: trainium2
    kind: rings
    shape: 4x4x4
    link: [256 GiB/s, 256 GiB/s, 128 GiB/s]
    hop: 1 us
    scale-out: {link: 200 Gb/s, radix: 64, hop: 1 us}
    uncertain: AWS does not say whether its rates count one direction or both; this takes one.
