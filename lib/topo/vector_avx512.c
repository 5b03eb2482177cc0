// SPDX-License-Identifier: LGPL-2.1-or-later
/* The inner loops on 512 bits. */
#include "vector.h"

#ifdef __x86_64__
#include <immintrin.h>

#define TARGET __attribute__((target("avx512bw,popcnt")))

typedef int32_t ints __attribute__((vector_size(64)));
typedef uint8_t bytes __attribute__((vector_size(64)));

static inline TARGET ints min_ints(ints one, ints other)
{
	return (ints)_mm512_min_epi32((__m512i)one, (__m512i)other);
}

static inline TARGET uint32_t sum_ints(ints all)
{
	return _mm512_reduce_add_epi32((__m512i)all);
}

static inline TARGET bytes min_bytes(bytes one, bytes other)
{
	return (bytes)_mm512_min_epu8((__m512i)one, (__m512i)other);
}

static inline TARGET ints widen_bytes(bytes all)
{
	return (ints)_mm512_sad_epu8((__m512i)all, _mm512_setzero_si512());
}

#include "vector_loops.h"

const struct ocs_vectors ocs_vectors_avx512 = OCS_VECTORS("avx512");
#endif
