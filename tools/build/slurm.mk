# SPDX-License-Identifier: GPL-2.0-only
#
# The programs for Slurm. They link the objects of libocs: ocs-slurm may have a file capability,
# and ocs-slurm-task, which goes on compute nodes, then needs only libc.

SLURM_BINDIR ?= /usr/bin
ocs_cppflags += -DSLURM_BINDIR=\"$(SLURM_BINDIR)\"

slurm_srcs := $(wildcard tools/slurm/*.c)
slurm_task_srcs := $(addprefix tools/slurm/,task.c command.c rows.c) \
	$(addprefix lib/model/,chips.c names.c util.c words.c) kmod/geometry.c
# What the unit test and the fuzz target link.
slurm_text_srcs := $(addprefix tools/slurm/,config.c hostlist.c rows.c wish.c)

user: build/bin/ocs-slurm build/bin/ocs-slurm-task

build/slurm-paths: FORCE
	$(call record,$(SLURM_BINDIR))

$(call objs,tools/slurm/command.c): build/slurm-paths

build/bin/ocs-slurm: $(call objs,$(filter-out %/task.c,$(slurm_srcs)) $(libocs_srcs)) build/sources
	$(call link,$(libocs_deps))

build/bin/ocs-slurm-task: $(call objs,$(slurm_task_srcs))
	$(call link)

build/unit/test_slurm: $(call asan_objs,$(slurm_text_srcs))
build/fuzz/fuzz_slurm: $(call fuzz_objs,$(slurm_text_srcs))

.PHONY: install-slurm
install-user: install-slurm
install-slurm: build/bin/ocs-slurm build/bin/ocs-slurm-task
	$(Q)install -D -t '$(DESTDIR)$(PREFIX)/sbin' $^
	$(Q)sed 's|@PREFIX@|$(PREFIX)|' tools/slurm/ocs-slurm.service.in | \
		install -Dm644 /dev/stdin '$(DESTDIR)$(UNITDIR)/ocs-slurm.service'

user_srcs += $(slurm_srcs)

-include $(wildcard $(foreach kind,obj asan fuzz,$(slurm_srcs:%.c=build/$(kind)/%.d)))
