// SPDX-License-Identifier: GPL-2.0-only
/* Threads beside the loop. Signals are the loop's alone. */
#include <pthread.h>
#include <signal.h>

#include "ocsd.h"

int thread_start(void *(*run)(void *data), void *data)
{
	sigset_t all, before;
	pthread_t thread;
	int err;

	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	err = pthread_create(&thread, NULL, run, data);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	return err ? -err : -pthread_detach(thread);
}
