// SPDX-License-Identifier: GPL-2.0-only
/*
 * Times processes. A job is a line with the path of a program and its
 * arguments, or several of those with " & " between, which run at once.
 *
 * The peak memory of a process counts what it had before its exec. So this
 * program is small, and forks: the child of a vfork has all of its parent.
 */
#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "answer.h"

#define MAX_WORDS 1024

/* The first child starts the clock, which leaves its fork out. */
static bool launch(char **words, int null, double *start)
{
	pid_t child = fork();

	if (child)
		return child > 0;
	dup2(null, STDIN_FILENO);
	dup2(null, STDOUT_FILENO);
	if (start)
		*start = now_ms();
	execv(*words, words);
	perror(*words);
	_exit(127);
}

static void run(char *line, int null, double *start)
{
	char *words[MAX_WORDS + 1], *word;
	size_t count = 0, first = 0;
	struct rusage usage;
	bool worked = true;
	long kib = 0;
	int status;

	while (count < MAX_WORDS && (word = strsep(&line, "\n ")))
		words[count++] = *word && strcmp(word, "&") ? word : NULL;
	for (size_t i = 0; i < count; i++) {
		if (words[i])
			continue;
		if (i > first)
			worked &= launch(words + first, null, first ? NULL : start);
		first = i + 1;
	}
	while (wait4(-1, &status, 0, &usage) > 0) {
		worked &= !status;
		kib = MAX(kib, usage.ru_maxrss);
	}
	answer(worked && !line ? NULL : "it failed", now_ms() - *start, kib);
}

int main(void)
{
	double *start = mmap(NULL, sizeof(*start), PROT_READ | PROT_WRITE,
			     MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	int null = open("/dev/null", O_RDWR | O_CLOEXEC);
	char *line = NULL;
	size_t size;

	if (start == MAP_FAILED || null < 0)
		return 1;
	while (getline(&line, &size, stdin) > 0)
		run(line, null, start);
	free(line);
	return 0;
}
