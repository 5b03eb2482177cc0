# SPDX-License-Identifier: GPL-2.0-only
#
# The mock switches. A unit test may run ocs-mock, or depend on $(mock_asan_objs) and call them.

mock_srcs := $(wildcard tools/testing/mock/*.c)
mock_lib_srcs := $(filter-out %/main.c,$(mock_srcs))
mock_asan_objs := $(call asan_objs,$(mock_lib_srcs))
mock_libs = $(call pkg_libs,libevent_core)
user_srcs += $(mock_srcs)

guest-programs unit-programs: build/selftests/ocs-mock

build/selftests/ocs-mock: $(call objs,$(mock_srcs))
	$(call link,$(mock_libs))

build/unit/test_mock: $(mock_asan_objs)
build/unit/test_mock: private libocs_libs += $(mock_libs)

-include $(wildcard $(patsubst %.o,%.d,$(call objs,$(mock_srcs)) $(mock_asan_objs)))
