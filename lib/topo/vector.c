// SPDX-License-Identifier: LGPL-2.1-or-later
/* The inner loops for any CPU, and the choice among the sets. */
#include "vector.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#define TARGET

typedef int32_t ints __attribute__((vector_size(16)));
typedef uint8_t bytes __attribute__((vector_size(16)));

static inline ints min_ints(ints one, ints other)
{
	return other ^ ((one ^ other) & (one < other));
}

static inline uint32_t sum_ints(ints all)
{
	return all[0] + all[1] + all[2] + all[3];
}

static inline bytes min_bytes(bytes one, bytes other)
{
	for (size_t i = 0; i < sizeof(one); i++)
		one[i] = MIN(one[i], other[i]);
	return one;
}

/* Some lanes that have the same sum. */
static inline ints widen_bytes(bytes all)
{
#ifdef __SSE2__
	return (ints)_mm_sad_epu8((__m128i)all, _mm_setzero_si128());
#else
	ints pairs = ((ints)all & 0x00ff00ff) + ((ints)all >> 8 & 0x00ff00ff);

	return (pairs & 0xffff) + (pairs >> 16);
#endif
}

#include "vector_loops.h"

const struct ocs_vectors ocs_vectors_plain = OCS_VECTORS("plain");

const struct ocs_vectors *ocs_vectors(void)
{
#ifdef __x86_64__
	const char *limit = secure_getenv("OCS_VECTORS") ?: "";

	if (!strcmp(limit, ocs_vectors_plain.name) || !__builtin_cpu_supports("avx2"))
		return &ocs_vectors_plain;
	if (!strcmp(limit, ocs_vectors_avx2.name) || !__builtin_cpu_supports("avx512bw"))
		return &ocs_vectors_avx2;
	return &ocs_vectors_avx512;
#else
	return &ocs_vectors_plain;
#endif
}

void *ocs_vectors_new(const struct ocs_vectors *vectors, size_t count)
{
	return aligned_alloc(vectors->bytes, count * vectors->bytes);
}
