// SPDX-License-Identifier: LGPL-2.1-or-later
/* The inner loops on 256 bits. */
#include "vector.h"

#ifdef __x86_64__
#include <immintrin.h>

#define TARGET __attribute__((target("avx2,popcnt")))

typedef int32_t ints __attribute__((vector_size(32)));
typedef uint8_t bytes __attribute__((vector_size(32)));

static inline TARGET ints min_ints(ints one, ints other)
{
	return (ints)_mm256_min_epi32((__m256i)one, (__m256i)other);
}

static inline TARGET uint32_t sum_ints(ints all)
{
	all += __builtin_shufflevector(all, all, 4, 5, 6, 7, 0, 1, 2, 3);
	all += __builtin_shufflevector(all, all, 2, 3, 0, 1, 6, 7, 4, 5);
	return all[0] + all[1];
}

static inline TARGET bytes min_bytes(bytes one, bytes other)
{
	return (bytes)_mm256_min_epu8((__m256i)one, (__m256i)other);
}

static inline TARGET ints widen_bytes(bytes all)
{
	return (ints)_mm256_sad_epu8((__m256i)all, _mm256_setzero_si256());
}

#include "vector_loops.h"

const struct ocs_vectors ocs_vectors_avx2 = OCS_VECTORS("avx2");
#endif
