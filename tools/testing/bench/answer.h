/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The programs that time work for the scripts take one job after another from
 * standard input. Each job gets a line: its milliseconds and its peak memory in
 * KiB, or else why it failed.
 */
#ifndef BENCH_ANSWER_H
#define BENCH_ANSWER_H

#include <stdio.h>
#include <string.h>
#include <time.h>

static inline double now_ms(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

static inline void answer(const char *failure, double ms, long kib)
{
	if (failure)
		printf("! %.*s\n", (int)strcspn(failure, "\n"), failure);
	else
		printf("%.4f %ld\n", ms, kib);
	fflush(stdout);
}

#endif
