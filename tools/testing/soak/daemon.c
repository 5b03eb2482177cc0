// SPDX-License-Identifier: GPL-2.0-only
/* Starting and stopping what is under test: ocsd, the modules and the simulator's driver. */
#include <fcntl.h>
#include <ocs/recorder.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "soak.h"

#define LOG_TAIL 800

/* In memory, as a disk would set the pace. */
static struct ocs_text folder = { "/dev/shm/ocs-soak.XXXXXX" };
static struct ocs_text config, state, log_file;
static pid_t pid;

static void write_file(const char *path, const char *text)
{
	FILE *file = fopen(path, "we");

	require(file && fputs(text, file) >= 0 && !fclose(file), "cannot write %s: %m", path);
}

static pid_t spawn(char *const *words)
{
	posix_spawn_file_actions_t actions;
	pid_t child;

	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, log_file.text,
					 O_WRONLY | O_CREAT | O_APPEND, 0600);
	errno = posix_spawnp(&child, *words, &actions, NULL, words, environ);
	require(!errno, "cannot run %s: %m", *words);
	posix_spawn_file_actions_destroy(&actions);
	return child;
}

static void run(char *const *words)
{
	int status;

	require(waitpid(spawn(words), &status, 0) > 0 && !status, "%s failed", *words);
}

static void clean_up(void)
{
	if (pid && !kill(pid, SIGKILL))
		waitpid(pid, NULL, 0);
	unlink(ocs_text("%s-journal", state.text).text);
	unlink(state.text);
	unlink(config.text);
	unlink(log_file.text);
	rmdir(folder.text);
}

void daemon_init(void)
{
	struct ocs_error text;

	require(mkdtemp(folder.text), "cannot make %s: %m", folder.text);
	config = ocs_text("%s/ocsd.yaml", folder.text);
	state = ocs_text("%s/state.db", folder.text);
	log_file = ocs_text("%s/log", folder.text);
	atexit(clean_up);
	ocs_error_set(&text, "{state: %s, heal-limit: 100000, lease-grace: 0s}\n", state.text);
	write_file(config.text, text.message);
}

const char *daemon_state_file(void)
{
	return state.text;
}

/* Until it takes changes. */
void daemon_wait(void)
{
	struct ocs_recorder recorder;

	for (;; usleep(5000)) {
		must(ocs_recorder_get(soak.client, &recorder, &soak.error));
		if (recorder.state == OCS_RECORDER_STATE_READY)
			return;
		if (waitpid(pid, NULL, WNOHANG) == pid)
			pid = 0;
		require(pid, "ocsd has ended");
	}
}

void daemon_start(void)
{
	pid = spawn((char *[]){ "ocsd", "--config", config.text, NULL });
	daemon_wait();
}

void daemon_stop(int signal)
{
	int status = -1;

	if (!kill(pid, signal) && waitpid(pid, &status, 0) == pid)
		pid = 0;
	require(status == (signal == SIGKILL ? SIGKILL : 0), "ocsd ended with status %#x", status);
}

/* With ocsd stopped: leave the machine as if it had never run. */
void daemon_forget(void)
{
	run((char *[]){ "ocsd", "--resign", NULL });
	unlink(state.text);
	unlink(log_file.text);
}

void daemon_print_log(void)
{
	FILE *file = fopen(log_file.text, "re");
	char line[256];

	if (!file)
		return;
	printf("The end of ocsd's log:\n");
	if (!fseek(file, -LOG_TAIL, SEEK_END) && !fgets(line, sizeof(line), file))
		rewind(file);
	while (fgets(line, sizeof(line), file))
		printf("  %s", line);
	fclose(file);
}

/* The figure after @key in a file such as /proc/meminfo. */
long read_kib(const char *path, const char *key)
{
	FILE *file = fopen(path, "re");
	char line[256];
	long kib = -1;

	while (file && kib < 0 && fgets(line, sizeof(line), file))
		if (!strncmp(line, key, strlen(key)))
			kib = strtol(line + strlen(key), NULL, 10);
	require(kib >= 0, "%s has no %s", path, key);
	fclose(file);
	return kib;
}

long daemon_kib(void)
{
	return read_kib(ocs_text("/proc/%d/status", pid).text, "RssAnon:");
}

void reload_modules(void)
{
	ocs_close(soak.client);
	run((char *[]){ "rmmod", "ocs_sim", "ocs", NULL });
	run((char *[]){ "modprobe", "ocs_sim", NULL });
	must(ocs_open(&soak.client, &soak.error));
}

void bind_driver(uint32_t sw, bool bind)
{
	write_file(ocs_text("/sys/bus/platform/drivers/ocs_sim/%sbind", bind ? "" : "un").text,
		   ocs_text("ocs_sim.%u", sw).text);
	model.units[sw].unbound = !bind;
}
