# SPDX-License-Identifier: GPL-2.0-only
#
# The alert rules for ocsd's metrics, and the promtool that tests check both with.

.PHONY: install-alerts build/selftests/promtool
install-user: install-alerts
install-alerts:
	$(Q)install -Dm644 -t '$(DESTDIR)$(PREFIX)/share/ocs' tools/ocsd/alerts.yml

unit-programs guest-programs: build/selftests/promtool
build/selftests/promtool:
	@mkdir -p $(@D)
	$(Q)tool=$$(tools/build/fetch-promtool)/promtool && \
		{ [ "$$tool" -ef $@ ] || ln -sf "$$tool" $@; }
