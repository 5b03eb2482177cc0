/* SPDX-License-Identifier: GPL-2.0-only */
/* The little of the kernel that the steering and the beam model use, so that tests run natively. */
#ifndef _OCS_MEMS_PORTABLE_H
#define _OCS_MEMS_PORTABLE_H

#ifdef __KERNEL__

#include <linux/crc32.h>
#include <linux/errno.h>
#include <linux/kernel.h>
#include <linux/math64.h>
#include <linux/string.h>

#else

#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define u8 uint8_t
#define u16 uint16_t
#define u32 uint32_t
#define u64 uint64_t
#define s32 int32_t
#define s64 int64_t

#define min(a, b) MIN(a, b)
#define max(a, b) MAX(a, b)
#define clamp_t(type, value, low, high) MIN(MAX((type)(value), (type)(low)), (type)(high))
#define div64_s64(dividend, divisor) ((s64)(dividend) / (s64)(divisor))

static inline u32 crc32_le(u32 crc, const u8 *data, size_t size)
{
	for (size_t bit = 0; bit < 8 * size; bit++)
		crc = crc >> 1 ^ ((crc ^ data[bit / 8] >> bit % 8) & 1 ? 0xedb88320 : 0);
	return crc;
}

#endif

/* To the nearest whole number. */
static inline s64 mems_divide(s64 dividend, s64 divisor)
{
	return div64_s64(dividend + ((dividend < 0) == (divisor < 0) ? divisor : -divisor) / 2,
			 divisor);
}

static inline s64 mems_magnitude(s64 value)
{
	return value < 0 ? -value : value;
}

#endif
