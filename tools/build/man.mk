# SPDX-License-Identifier: GPL-2.0-only
#
# The man pages, their twins for the manual, and the bash completion. Each program writes its own
# page, so a build for another processor needs NO_MAN=1.

MANDIR ?= $(PREFIX)/share/man
COMPLETIONDIR ?= $(PREFIX)/share/bash-completion/completions

page_srcs := tools/page/page.c
man_pages := build/man/ocsctl.8 build/man/ocsd.8

build/bin/ocsctl build/bin/ocsd: $(call objs,$(page_srcs))

.PHONY: man install-man install-completion
man: $(man_pages) $(man_pages:.8=.rst)
user: $(if $(NO_MAN),,man)
unit-programs: man
install-user: install-completion $(if $(NO_MAN),,install-man)

define write_page
	$(call say,GEN,$@)
	@mkdir -p $(@D)
	$(Q)$< --manual $(1) >$@
endef

build/man/%.8: build/bin/%
	$(call write_page,man)

build/man/%.rst: build/bin/%
	$(call write_page,rst)

install-man: $(man_pages)
	$(Q)install -Dm644 -t '$(DESTDIR)$(MANDIR)/man8' $^

install-completion:
	$(Q)install -Dm644 ocsctl/ocsctl.bash '$(DESTDIR)$(COMPLETIONDIR)/ocsctl'

user_srcs += $(page_srcs)

-include $(wildcard $(page_srcs:%.c=build/obj/%.d))
