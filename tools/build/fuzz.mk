# SPDX-License-Identifier: GPL-2.0-only
#
# The libFuzzer targets: one for each tools/testing/fuzz/fuzz_*.c.

FUZZ_CC ?= clang-14

fuzz_srcs := $(wildcard tools/testing/fuzz/*.c)
fuzz_mains := $(filter tools/testing/fuzz/fuzz_%,$(fuzz_srcs))
fuzz_programs := $(fuzz_mains:tools/testing/fuzz/%.c=build/fuzz/%)
fuzz_objs = $(1:%.c=build/fuzz/%.o)

.PHONY: fuzz fuzz-programs
fuzz:
	$(Q)tools/build/install-packages build fuzz
	$(Q)$(MAKE) -j$$(nproc) WERROR=1 fuzz-programs
	$(Q)tools/testing/fuzz/run $(fuzz_programs)

fuzz-programs: $(fuzz_programs)
	@:

build/fuzz/%: private override CC = $(FUZZ_CC)
build/fuzz/%: private override CFLAGS = -O1 -g
# Unlike gcc, clang warns of an initialiser that leaves fields zero.
build/fuzz/%.o: own_cflags = $(sanitize) -fsanitize=fuzzer-no-link \
	-Wno-missing-field-initializers $(call pkg_cflags,$(libocs_pkgs))

build/fuzz/%.o: %.c tools/build/fuzz.mk $(object_deps)
	$(compile)

$(fuzz_programs): build/fuzz/%: build/fuzz/tools/testing/fuzz/%.o build/sources \
		$(call fuzz_objs,$(filter-out $(fuzz_mains),$(fuzz_srcs)) $(libocs_srcs))
	$(call link,$(sanitize) -fsanitize=fuzzer $(libocs_deps))

build/fuzz/fuzz_calibration: $(call fuzz_objs,$(mems_srcs))

words_srcs := $(addprefix ocsctl/,command.c complete.c complete_value.c misuse.c options.c suggest.c)
build/fuzz/fuzz_words: $(call fuzz_objs,$(words_srcs))

-include $(wildcard $(patsubst %.o,%.d,$(call fuzz_objs,$(fuzz_srcs) $(mems_srcs) $(words_srcs) \
	$(libocs_srcs))))
