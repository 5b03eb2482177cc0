# SPDX-License-Identifier: GPL-2.0-only
subdir-ccflags-y += -I$(src)/kmod -I$(src)/include -I$(src)/include/uapi

obj-m += kmod/core/ kmod/sim/ kmod/pod/

ifdef CONFIG_IIO
obj-m += kmod/mems/ kmod/mems_sim/
endif

ifdef CONFIG_KUNIT
obj-m += kmod/test/
endif
