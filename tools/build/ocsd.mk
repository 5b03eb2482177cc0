# SPDX-License-Identifier: GPL-2.0-only
#
# The daemon. It links the objects of libocs, since it shares their readers and small helpers.

ocsd_pkgs := libevent_core libevent_extra sqlite3
ocsd_srcs := $(wildcard tools/ocsd/*.c)
# What the unit tests test_ocsd_* and the fuzz targets fuzz_ocsd_* link.
ocsd_parts := $(filter-out tools/ocsd/main.c tools/ocsd/help.c,$(ocsd_srcs))
ocsd_cflags = $(call pkg_cflags,$(ocsd_pkgs) $(libocs_pkgs))
ocsd_libs = $(call pkg_libs,$(ocsd_pkgs))

user: build/bin/ocsd

$(call objs,$(ocsd_srcs)): own_cflags = $(ocsd_cflags)

build/bin/ocsd: $(call objs,$(ocsd_srcs) $(libocs_srcs)) build/sources
	$(call link,$(libocs_deps) $(ocsd_libs))

ocsd_tests := $(filter build/unit/test_ocsd_%,$(unit_programs))
ocsd_fuzzers := $(filter build/fuzz/fuzz_ocsd_%,$(fuzz_programs))

$(ocsd_tests): $(call asan_objs,$(ocsd_parts))
$(ocsd_fuzzers): $(call fuzz_objs,$(ocsd_parts))
$(ocsd_tests) $(ocsd_fuzzers): private libocs_libs += $(ocsd_libs)

build/unit/test_ocsd_drivers: $(mock_asan_objs)

user_srcs += $(ocsd_srcs)

-include $(wildcard $(foreach kind,obj asan fuzz,$(ocsd_srcs:%.c=build/$(kind)/%.d)))
