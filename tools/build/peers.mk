# SPDX-License-Identifier: GPL-2.0-only
#
# The programs that measure libocs against igraph. Only they are linked to it.

igraph_objs := build/obj/tools/testing/bench/topo.o build/asan/tools/testing/unit/test_topo_peers.o

$(igraph_objs): private ocs_cppflags += $(call pkg_cflags,igraph)
build/bench/topo build/unit/test_topo_peers: private libocs_libs += $(call pkg_libs,igraph)
