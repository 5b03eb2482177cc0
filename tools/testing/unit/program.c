// SPDX-License-Identifier: GPL-2.0-only
/* Having another project's tool judge what we write. */
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "program.h"

const char *run_program(const char *input, const char *const *argv)
{
	int in = memfd_create("input", 0), out = memfd_create("output", 0), status;
	posix_spawn_file_actions_t files;
	static char *output;
	off_t size;
	pid_t pid;

	assert_int_equal(pwrite(in, input, strlen(input), 0), strlen(input));
	posix_spawn_file_actions_init(&files);
	posix_spawn_file_actions_adddup2(&files, in, STDIN_FILENO);
	posix_spawn_file_actions_adddup2(&files, out, STDOUT_FILENO);
	posix_spawn_file_actions_adddup2(&files, out, STDERR_FILENO);
	if (posix_spawnp(&pid, *argv, &files, NULL, (char **)argv, environ))
		fail_msg("cannot run %s", *argv);
	assert_int_equal(waitpid(pid, &status, 0), pid);
	posix_spawn_file_actions_destroy(&files);

	size = lseek(out, 0, SEEK_END);
	free(output);
	output = calloc(size + 1, 1);
	assert_int_equal(pread(out, output, size, 0), size);
	close(in);
	close(out);
	if (status)
		fail_msg("%s failed: %.2000s", *argv, output);
	return output;
}
