# SPDX-License-Identifier: GPL-2.0-only

VERSION := 0.1.0

CFLAGS ?= -O2 -g
PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
SOAK ?= 10
VM_BENCH := targets drivers verbs
BENCH ?= offline topo routes replay links defrag resize $(VM_BENCH) draw
KERNEL := 6.12

MAKEFLAGS += --no-builtin-rules --no-print-directory
.DELETE_ON_ERROR:
.PHONY: test-runner test-install
.PHONY: all help install clean demo test test-debug soak bench html lint format generate FORCE

Q := $(if $(V),,@)
say = @printf '  %-7s %s\n' $(1) $(2)

# $(call record,TEXT) is the recipe of a file that changes only when TEXT does. It lets a target
# depend on what has no time stamp: its flags, or the list of its sources.
record = @mkdir -p $(@D); text='$(subst ','\'',$(1))'; \
	[ -f $@ ] && [ "$$text" = "$$(cat $@)" ] || printf '%s\n' "$$text" >$@

# The modules come first, as they may have to refuse a path.
all: modules user

include tools/build/user.mk
include tools/build/peers.mk
include tools/build/modules.mk
include tools/build/fuzz.mk
include tools/build/mock.mk
include tools/build/ocsd.mk
include tools/build/soak.mk
include tools/build/slurm.mk
include tools/build/man.mk
include tools/build/metrics.mk
include tools/build/install.mk

define help
Build and install only:
  make             libocs, ocsctl, ocsd, and the modules for KDIR (default: the running kernel)
  make install     install them under DESTDIR and PREFIX ($(PREFIX))
  make symbols     put the new functions of libocs on the list of released ones
  make clean       remove build/
These first install the Debian packages that they lack, and say which:
  make deb         the Debian packages, in build/deb/
  make demo        run the main job in a VM; on a terminal, leave a shell there
  make test        unit tests, then the kselftests on Linux 6.1 and 6.12
  make test-debug  the kselftests and KUnit on the sanitizer kernel
  make test-install  the packages and 'make install', in VMs
  make soak        SOAK (10) x 100,000 random operations, then the fuzzers and seeded tests
  make bench       the benchmarks, or those in BENCH ($(BENCH))
  make fuzz        fuzz every parser briefly, or each for FUZZ_SECONDS
  make html        the manual, in build/html
  make lint        all static checks, or those in CHECKS (see tools/build/lint)
  make format      apply clang-format
  make generate    rewrite the files that come from the netlink specs
Variables: KDIR CC CFLAGS CPPFLAGS LDFLAGS PREFIX LIBDIR DESTDIR; V=1 shows the commands
endef

help:
	@: $(info $(help))

install: install-user install-modules

clean:
	$(Q)tools/build/plain-folder --clean
	$(Q)rm -rf build

demo:
	$(Q)tools/vm/run --kernel $(KERNEL) --shell -- tools/vm/demo

# tools/testing/run needs Python.
test-runner:
	$(Q)tools/vm/check-paths
	$(Q)tools/build/install-packages fetch

test: test-runner
	$(Q)tools/testing/run unit 6.1 6.12

test-debug: test-runner
	$(Q)tools/testing/run debug

test-install: test-runner
	$(Q)tools/testing/run install

soak:
	$(Q)tools/testing/soak/run $(SOAK) $(KERNEL)

bench:
	$(Q)tools/vm/prepare $(KERNEL)
	$(Q)status=0; for name in $(BENCH); do \
		echo "== $$name"; \
		case " $(VM_BENCH) " in \
		*" $$name "*) tools/vm/run --kernel $(KERNEL) -- tools/testing/bench/$$name ;; \
		*) if [ $$name = offline ]; then tools/testing/bench/$$name; \
		   else build/bench/$$name; fi ;; \
		esac || status=1; \
	done; exit $$status

html:
	$(Q)tools/build/manual $(VERSION)

lint:
	$(Q)tools/build/lint $(CHECKS)

format:
	$(Q)tools/build/format

generate:
	$(Q)tools/build/generate
