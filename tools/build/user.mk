# SPDX-License-Identifier: GPL-2.0-only
#
# libocs, ocsctl and the test programs.

PKG_CONFIG ?= pkg-config

# Libraries by their pkg-config names; libcsv has none.
libocs_pkgs := libmnl yaml-0.1 json-c
libocs_libs := -lcsv -lm
ocsctl_pkgs := json-c smartcols
unit_pkgs := cmocka
genl_pkgs := libnl-genl-3.0

soname := libocs.so.0

libocs_srcs := $(wildcard lib/*/*.c kmod/geometry.c)
ocsctl_srcs := $(wildcard ocsctl/*.c)
unit_srcs := $(wildcard tools/testing/unit/test_*.c)
unit_support_srcs := $(filter-out $(unit_srcs),$(wildcard tools/testing/unit/*.c))
genl_srcs := $(wildcard tools/testing/selftests/ocs/*.c Documentation/examples/*.c)
client_srcs := $(wildcard tools/testing/selftests/ocs/libocs/*.c)
bench_srcs := $(wildcard tools/testing/bench/*.c)
# The parts of ocs_mems.ko and of its simulated board that also run natively.
mems_srcs := $(addprefix kmod/mems/,calibration.c climb.c drive.c grid.c track.c) \
	kmod/mems_sim/beam.c tools/testing/mems/rig.c
user_srcs := $(mems_srcs) $(libocs_srcs) $(ocsctl_srcs) $(unit_srcs) $(unit_support_srcs) $(genl_srcs) \
	$(client_srcs) $(bench_srcs)

# The libraries' headers count as system headers, so that warnings are about our code alone.
pkg_cflags = $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(1)))
pkg_libs = $(shell $(PKG_CONFIG) --libs $(1))

ocs_cppflags := -Ilib/include -Ilib -Iinclude/uapi -Ikmod -Itools -D_GNU_SOURCE \
	-DOCS_VERSION=\"$(VERSION)\"
# A seed must give the same graph on every CPU, with or without fused multiply-add.
ocs_cflags := -std=gnu11 -ffp-contract=off -fvisibility=hidden \
	-Wall -Wextra -Wno-unused-parameter -Wshadow \
	-Wformat=2 -Wundef -Wstrict-prototypes -Wmissing-prototypes -Wvla
sanitize := -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer

# $(call objs,SOURCES) and $(call asan_objs,SOURCES)
objs = $(1:%.c=build/obj/%.o)
asan_objs = $(1:%.c=build/asan/%.o)

unit_programs := $(unit_srcs:tools/testing/unit/%.c=build/unit/%)
genl_programs := $(addprefix build/selftests/,$(notdir $(genl_srcs:.c=)))
client_programs := $(client_srcs:tools/testing/selftests/ocs/libocs/%.c=build/selftests/%)
bench_programs := $(bench_srcs:tools/testing/bench/%.c=build/bench/%)

.PHONY: user unit-programs guest-programs tidy-flags tidy-sources
user: build/bin/ocsctl build/lib/libocs.so build/lib/libocs.pc
unit-programs: $(unit_programs)
guest-programs: user $(genl_programs) $(client_programs) $(bench_programs)

$(call objs,$(libocs_srcs)): own_cflags = -fPIC -fno-semantic-interposition \
	$(call pkg_cflags,$(libocs_pkgs))
$(call objs,$(ocsctl_srcs)): own_cflags = $(call pkg_cflags,$(ocsctl_pkgs))
$(call objs,$(genl_srcs)): own_cflags = $(call pkg_cflags,$(genl_pkgs))
build/asan/%.o: own_cflags = $(sanitize) $(call pkg_cflags,$(libocs_pkgs) $(unit_pkgs))

# The assembler includes this file, so the compiler does not list it.
$(addsuffix /lib/fabric/default.o,build/obj build/asan): lib/fabric/fabrics.yaml

build/flags: FORCE
	$(call record,$(CC) $(VERSION) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS))

build/sources: FORCE
	$(call record,$(user_srcs))

build/paths: FORCE
	$(call record,$(PREFIX) $(LIBDIR))

# A plain build may let a warning pass, so a WERROR=1 build redoes everything after one. The
# other way round nothing needs redoing.
object_deps := build/flags tools/build/user.mk $(if $(WERROR),$(wildcard build/lenient))

define compile
	$(call say,CC,$@)
	@mkdir -p $(@D)
	$(Q)$(CC) $(ocs_cppflags) $(CPPFLAGS) $(ocs_cflags) $(own_cflags) $(if $(WERROR),-Werror) \
		$(CFLAGS) -MMD -MP -c -o $@ $<
	$(if $(WERROR),,@touch build/lenient)
endef

# $(call link,FLAGS AND LIBRARIES)
define link
	$(call say,LD,$@)
	@mkdir -p $(@D)
	$(Q)$(CC) $(CFLAGS) -Wl,--as-needed $(LDFLAGS) -o $@ $(filter %.o,$^) $(1)
endef

libocs_deps = $(call pkg_libs,$(libocs_pkgs)) $(libocs_libs)
use_libocs = -Wl,-rpath,'$$ORIGIN/../lib' build/lib/$(soname)
# Calls within the library bind at link time, which spares every process their look-up.
shared := -shared -Wl,-soname,$(soname),--no-undefined,-Bsymbolic-functions,-O1

build/obj/%.o: %.c $(object_deps)
	$(compile)

build/asan/%.o: %.c $(object_deps)
	$(compile)

build/libocs.map: tools/build/symbols debian/libocs0.symbols build/flags
	$(call say,GEN,$@)
	$(Q)$< script $(VERSION) >$@

build/lib/$(soname): $(call objs,$(libocs_srcs)) build/sources build/libocs.map
	$(call link,$(shared) -Xlinker --version-script=build/libocs.map $(libocs_deps))

build/lib/libocs.so: | build/lib/$(soname)
	$(Q)ln -sf $(soname) $@

build/lib/libocs.pc: lib/libocs.pc.in build/paths $(object_deps)
	$(call say,GEN,$@)
	@mkdir -p $(@D)
	$(Q)sed -e 's|@PREFIX@|$(PREFIX)|' -e 's|@LIBDIR@|$(LIBDIR)|' \
		-e 's|@VERSION@|$(VERSION)|' $< >$@

# Finding and binding libocs.so would take longer than most commands do.
build/bin/ocsctl: $(call objs,$(ocsctl_srcs) tools/ocsd/db.c $(libocs_srcs)) build/sources
	$(call link,$(libocs_deps) $(call pkg_libs,$(ocsctl_pkgs)))

$(unit_programs): build/unit/%: build/asan/tools/testing/unit/%.o build/sources \
		$(call asan_objs,$(unit_support_srcs) $(libocs_srcs))
	$(call link,$(sanitize) $(libocs_deps) $(call pkg_libs,$(unit_pkgs)))

build/unit/test_mems: $(call asan_objs,$(mems_srcs))

$(foreach src,$(genl_srcs),$(eval build/selftests/$(notdir $(src:.c=)): $(call objs,$(src))))
$(genl_programs):
	$(call link,$(call pkg_libs,$(genl_pkgs)))

$(client_programs): build/selftests/%: build/obj/tools/testing/selftests/ocs/libocs/%.o \
		build/lib/$(soname)
	$(call link,$(use_libocs))

$(bench_programs): build/bench/%: build/obj/tools/testing/bench/%.o build/lib/$(soname)
	$(call link,$(use_libocs) $(libocs_deps))

tidy-sources:
	@printf '%s\n' $(user_srcs) $(fuzz_srcs)

tidy-flags:
	@printf '%s\n' $(ocs_cppflags) $(ocs_cflags) \
		$(call pkg_cflags,$(libocs_pkgs) $(ocsctl_pkgs) $(unit_pkgs) $(genl_pkgs) igraph)

-include $(wildcard $(patsubst %.o,%.d,$(call objs,$(user_srcs)) $(call asan_objs,$(user_srcs))))
