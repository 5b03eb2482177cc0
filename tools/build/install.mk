# SPDX-License-Identifier: GPL-2.0-only
#
# Installing user space, and the Debian packages.

# systemd looks under both of these prefixes, and the manual says /etc/ocs.
SYSCONFDIR ?= $(if $(filter /usr /usr/local,$(PREFIX)),/etc,$(PREFIX)/etc)
UNITDIR ?= $(PREFIX)/lib/systemd/system

ocsd_config = $(DESTDIR)$(SYSCONFDIR)/ocs/ocsd.yaml
dkms_source = $(DESTDIR)$(PREFIX)/src/ocs-$(VERSION)

.PHONY: install-user install-ocsd install-dkms deb symbols

install-user: user install-ocsd
	$(call say,INSTALL,'$(DESTDIR)$(PREFIX)')
	$(Q)install -D -t '$(DESTDIR)$(PREFIX)/bin' build/bin/ocsctl
	$(Q)install -Dm644 -t '$(DESTDIR)$(LIBDIR)' build/lib/$(soname)
	$(Q)ln -sf $(soname) '$(DESTDIR)$(LIBDIR)/libocs.so'
	$(Q)install -Dm644 -t '$(DESTDIR)$(LIBDIR)/pkgconfig' build/lib/libocs.pc
	$(Q)install -Dm644 -t '$(DESTDIR)$(PREFIX)/include/ocs' lib/include/ocs/*.h
	$(Q)install -Dm644 -t '$(DESTDIR)$(PREFIX)/include/linux' include/uapi/linux/*.h
	$(Q)[ -n '$(DESTDIR)' ] || [ "$$(id -u)" != 0 ] || /sbin/ldconfig

install-ocsd: build/bin/ocsd
	$(Q)install -D -t '$(DESTDIR)$(PREFIX)/sbin' build/bin/ocsd
	$(Q)sed -e 's|@PREFIX@|$(PREFIX)|' -e 's|@SYSCONFDIR@|$(SYSCONFDIR)|' \
		tools/ocsd/ocsd.service.in | install -Dm644 /dev/stdin '$(DESTDIR)$(UNITDIR)/ocsd.service'
	$(Q)install -Dm644 tools/ocsd/ocsd.sysusers '$(DESTDIR)$(PREFIX)/lib/sysusers.d/ocsd.conf'
	$(Q)[ -e '$(ocsd_config)' ] || install -Dm644 tools/ocsd/ocsd.yaml '$(ocsd_config)'

# The sources of the modules, where DKMS looks for them if PREFIX is /usr.
install-dkms:
	$(call say,INSTALL,'$(dkms_source)')
	$(Q)for file in $(filter-out kmod/test/%,$(module_srcs)); do \
		install -Dm644 $$file '$(dkms_source)'/$$file || exit; \
	done
	$(Q)sed 's|@VERSION@|$(VERSION)|' kmod/dkms.conf.in | \
		install -m644 /dev/stdin '$(dkms_source)/dkms.conf'

deb:
	$(Q)tools/build/deb $(VERSION)

symbols: build/lib/$(soname)
	$(Q)tools/build/symbols add $<
