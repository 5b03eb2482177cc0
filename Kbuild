# SPDX-License-Identifier: GPL-2.0-only
subdir-ccflags-y += -I$(src)/kmod -I$(src)/include -I$(src)/include/uapi

obj-m += kmod/core/ kmod/sim/

ifdef CONFIG_KUNIT
obj-m += kmod/test/
endif
