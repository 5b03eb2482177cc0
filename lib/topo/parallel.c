// SPDX-License-Identifier: LGPL-2.1-or-later
/* Numbered tasks on several threads. */
#include <pthread.h>
#include <sched.h>

#include "internal.h"

struct job {
	void (*run)(void *data, uint32_t task, unsigned int thread);
	void *data;
	uint32_t n_tasks;
	uint32_t next_task;
	unsigned int last_thread;
};

unsigned int ocs_threads(unsigned int wanted, size_t n_tasks)
{
	cpu_set_t cpus;

	if (!wanted && !sched_getaffinity(0, sizeof(cpus), &cpus))
		wanted = CPU_COUNT(&cpus);
	n_tasks = MIN(n_tasks, OCS_MAX_THREADS);
	return MAX(MIN(wanted, n_tasks), 1);
}

static void work(struct job *job, unsigned int thread)
{
	uint32_t task;

	while ((task = __atomic_fetch_add(&job->next_task, 1, __ATOMIC_RELAXED)) < job->n_tasks)
		job->run(job->data, task, thread);
}

static void *start(void *data)
{
	struct job *job = data;

	work(job, __atomic_add_fetch(&job->last_thread, 1, __ATOMIC_RELAXED));
	return NULL;
}

/* The caller works too, so the job gets done even if no thread can be started. */
void ocs_parallel(unsigned int threads, uint32_t n_tasks,
		  void (*run)(void *data, uint32_t task, unsigned int thread), void *data)
{
	struct job job = { .run = run, .data = data, .n_tasks = n_tasks };
	pthread_t others[OCS_MAX_THREADS];
	unsigned int started = 0;

	while (started + 1 < MIN(threads, n_tasks) &&
	       !pthread_create(&others[started], NULL, start, &job))
		started++;
	work(&job, 0);
	while (started)
		pthread_join(others[--started], NULL);
}
