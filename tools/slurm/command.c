// SPDX-License-Identifier: GPL-2.0-only
/* Running Slurm's own clients, which ties us to no version of its library. */
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "slurm.h"

/* All that was written to @fd, for the caller to free; NULL if it cannot be read. */
static char *read_back(int fd)
{
	off_t size = lseek(fd, 0, SEEK_END);
	char *text = size < 0 ? NULL : calloc(size + 1, 1);

	if (!text || pread(fd, text, size, 0) == size)
		return text;
	free(text);
	return NULL;
}

/* Returns 0 or a positive errno. */
static int spawn(const char *const *argv, int out, int messages, int *status)
{
	posix_spawn_file_actions_t actions;
	char *env[3] = {}, path[PATH_MAX];
	size_t count = 0;
	pid_t pid;
	int err;

	/* Other variables, such as SQUEUE_USERS, would hide jobs or change the rows. */
	for (char **entry = environ; *entry && count < ARRAY_SIZE(env) - 1; entry++)
		if (starts_with(*entry, "SLURM_CONF=") || starts_with(*entry, "SLURM_CONF_SERVER="))
			env[count++] = *entry;
	snprintf(path, sizeof(path), "%s/%s", SLURM_BINDIR, *argv);

	err = posix_spawn_file_actions_init(&actions);
	if (err)
		return err;
	err = posix_spawn_file_actions_adddup2(&actions, out, STDOUT_FILENO);
	err = err ?: posix_spawn_file_actions_adddup2(&actions, messages, STDERR_FILENO);
	err = err ?: posix_spawn(&pid, path, &actions, NULL, (char *const *)argv, env);
	posix_spawn_file_actions_destroy(&actions);
	if (err)
		return err;
	return TEMP_FAILURE_RETRY(waitpid(pid, status, 0)) < 0 ? errno : 0;
}

int run_command(const char *const *argv, char **output, struct ocs_error *error)
{
	int out = memfd_create("out", MFD_CLOEXEC), messages = memfd_create("err", MFD_CLOEXEC);
	int status = 0, err = out < 0 || messages < 0 ? errno : spawn(argv, out, messages, &status);

	if (output)
		*output = NULL;
	if (err) {
		err = ocs_fail(error, -EIO, "cannot run %s/%s: %s", SLURM_BINDIR, *argv,
			       strerror(err));
	} else if (status) {
		char *text = read_back(messages);

		err = ocs_fail(error, -EIO, "%s failed: %s", *argv,
			       text && *text ? text : "it gave no reason");
		flatten(error->message);
		free(text);
	} else if (output) {
		*output = read_back(out);
		err = *output ? 0 : ocs_no_memory(error);
	}
	close(out);
	close(messages);
	return err;
}
