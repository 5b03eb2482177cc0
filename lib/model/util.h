/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Small helpers for all of libocs. */
#ifndef OCS_UTIL_H
#define OCS_UTIL_H

#include <errno.h>
#include <ocs/names.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <time.h>

#include "geometry.h"

#define ARRAY_SIZE(array) (sizeof(array) / sizeof(*(array)))
#define BIT64(n) (UINT64_C(1) << (n))
/* The upper half of the digest of a slice whose links libocs chose. */
#define OCS_DESIGNED_TAG UINT64_C(0x67726170)
#define OCS_PRINTF(n) __attribute__((format(printf, n, (n) + 1)))

/* Zeroed, and NULL only for want of memory. */
#define OCS_NEW(pointer, count) \
	((pointer) = (typeof(pointer))calloc((size_t)(count) + 1, sizeof(*(pointer))))

/* Evaluate to @err, having put the message in @error. */
#define ocs_fail(error, err, ...) (ocs_error_set(error, __VA_ARGS__), (err))
#define ocs_no_memory(error) ocs_fail(error, -ENOMEM, "out of memory")

void ocs_error_set(struct ocs_error *error, const char *format, ...) OCS_PRINTF(2);
void ocs_error_add(struct ocs_error *error, const char *format, ...) OCS_PRINTF(2);
/* Put a phrase and a colon before the message. */
void ocs_error_prefix(struct ocs_error *error, const char *format, ...) OCS_PRINTF(2);
struct ocs_text ocs_text(const char *format, ...) OCS_PRINTF(1);
/* For the names in long listings, where printf() would take most of the time. */
#define OCS_JOIN(...) ocs_join((const char *const[]){ __VA_ARGS__, NULL })
struct ocs_text ocs_join(const char *const *pieces);

struct ocs_digits {
	char text[sizeof("4294967295")];
};

struct ocs_digits ocs_digits(uint32_t number);

/*
 * Add a zeroed element to an array that only this function has grown, and
 * return it, or NULL. @array is the address of the pointer.
 */
void *ocs_push(void *array, size_t *count, size_t size);
#define OCS_PUSH(array, count) ((typeof(array))ocs_push(&(array), &(count), sizeof(*(array))))

/* A copy of @text that lasts as long as @snapshot, or NULL. */
const char *ocs_snapshot_keep(struct ocs_snapshot *snapshot, const char *text);

/* The order of the hosts of a snapshot, for qsort(). */
int ocs_compare_hosts(const void *left, const void *right);
/* Likewise for cables, labels and whatever else starts with a link end. */
int ocs_compare_ends(const void *left, const void *right);
/* A chip, a host or a cube; a server that is all three goes by its name. */
struct ocs_text ocs_device_text(const struct ocs_snapshot *snapshot, struct ocs_member chips);
/* For example "ada:eth1", cut short if it must be. */
struct ocs_text ocs_host_end_text(const struct ocs_snapshot *snapshot, struct ocs_end end);

/* Counts every direction of every chip of a pod, copper too. */
static inline size_t ocs_end_number(const struct ocs_pod *pod, struct ocs_end end)
{
	return (end.cube * ocs_volume(pod->cube_size) + end.chip) * OCS_DIRS + end.dir;
}

static inline void ocs_copy_name(char *to, const char *from)
{
	size_t length = strnlen(from, OCS_MAX_NAME);

	memcpy(to, from, length);
	to[length] = '\0';
}

/* The clock that the kernel dates things by. */
static inline uint64_t ocs_now(void)
{
	struct timespec now;

	clock_gettime(CLOCK_REALTIME_COARSE, &now);
	return (uint64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static inline const char *ocs_plural(size_t count)
{
	return count == 1 ? "" : "s";
}

static inline uint32_t ocs_popcount(uint64_t bits)
{
	return __builtin_popcountll(bits);
}

static inline uint32_t ocs_lowest(uint64_t bits)
{
	return __builtin_ctzll(bits);
}

static inline struct ocs_end ocs_first_end(struct ocs_member chips, uint32_t dir)
{
	return (struct ocs_end){ chips.cube, ocs_lowest(chips.chips), dir };
}

#endif
