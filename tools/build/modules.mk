# SPDX-License-Identifier: GPL-2.0-only
#
# The kernel modules, built against KDIR in build/kmod/STAGE. Kbuild writes beside its sources, so
# each kernel gets a tree of links to them.

STAGE := host
running_headers := /lib/modules/$(shell uname -r)/build
KDIR ?= $(wildcard $(running_headers))
module_srcs := Kbuild $(shell find kmod include -name '*.[ch]' -o -name Kbuild | sort)

.PHONY: modules install-modules kmod-folder

ifeq ($(KDIR),)

modules:
	@echo "The modules were left out: there is no $(running_headers), and KDIR is not set"

install-modules: modules

else

stage := build/kmod/$(STAGE)

# Kbuild knows which compiler built the kernel, so only a CC that the user chose replaces it.
# BTF would need pahole, and nothing here reads it.
kbuild_args = -C $(KDIR) M=$(realpath build/kmod)/$(STAGE) W=1 CONFIG_DEBUG_INFO_BTF_MODULES= \
	$(if $(filter default,$(origin CC)),,CC='$(CC)') $(if $(WERROR),KCFLAGS=-Werror) \
	$(if $(SPARSE),C=2 CF=-Wsparse-error)

# Variables on our command line, such as CFLAGS, are not meant for Kbuild.
MAKEOVERRIDES :=

modules: $(stage)/modules.list

kmod-folder:
	$(if $(word 2,$(KDIR)),$(error Kbuild cannot work with KDIR='$(KDIR)': the path has a space))
	$(Q)tools/build/plain-folder build/kmod >/dev/null

$(stage).inputs: FORCE | kmod-folder
	$(call record,$(kbuild_args) $(module_srcs))

# Starting afresh drops the links and modules of sources that are gone.
$(stage)/.staged: $(stage).inputs
	$(Q)rm -rf $(stage)
	$(Q)mkdir -p $(addprefix $(stage)/,$(sort $(dir $(module_srcs))))
	$(Q)for file in $(module_srcs); do ln -sr $$file $(stage)/$$file || exit; done
	$(Q)touch $@

$(stage)/modules.list: $(stage)/.staged $(module_srcs) $(KDIR)/Module.symvers $(if $(SPARSE),FORCE)
	$(call say,KBUILD,$(stage))
	$(Q)$(MAKE) $(if $(V),V=1,-s) $(kbuild_args) modules
	$(Q)find $(stage) -name '*.ko' | sort >$@

install-modules: modules
	$(call say,INSTALL,'$(DESTDIR)/lib/modules')
	$(Q)tools/build/install-modules $(stage)/modules.list '$(DESTDIR)'

endif
