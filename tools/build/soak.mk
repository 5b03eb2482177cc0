# SPDX-License-Identifier: GPL-2.0-only
#
# The soak's driver and model. Like ocsd, it links the objects of libocs for their small helpers.

soak_srcs := $(wildcard tools/testing/soak/*.c)
user_srcs += $(soak_srcs)

guest-programs: build/selftests/ocs-soak

$(call objs,$(soak_srcs)): own_cflags = $(ocsd_cflags) -Wno-missing-field-initializers

build/selftests/ocs-soak: $(call objs,$(soak_srcs) tools/ocsd/db.c $(libocs_srcs)) build/sources
	$(call link,$(libocs_deps) $(call pkg_libs,sqlite3))

-include $(wildcard $(patsubst %.o,%.d,$(call objs,$(soak_srcs))))
