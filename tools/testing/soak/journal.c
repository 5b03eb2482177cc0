// SPDX-License-Identifier: GPL-2.0-only
/* Judging an answer, and what is printed after a failure and at the end. */
#include <inttypes.h>
#include <stdarg.h>
#include <time.h>

#include "soak.h"

#define KEPT 40

static struct {
	uint64_t number;
	int err;
	char text[120];
} notes[KEPT];
static uint64_t n_notes;

double seconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void note(const char *format, ...)
{
	size_t i = n_notes++ % KEPT;
	va_list args;

	notes[i].number = soak.number;
	notes[i].err = 0;
	va_start(args, format);
	vsnprintf(notes[i].text, sizeof(notes[i].text), format, args);
	va_end(args);
}

static void print_faults(void)
{
	static const char *const flaws[] = { "sound", "stuck", "cut", "dirty", "crossed" };

	for (uint32_t sw = 0; sw < model.n_switches; sw++)
		if (model.units[sw].state || model.units[sw].erratic)
			printf("  ocs%u is %s%s\n", sw,
			       ocs_switch_state_name(model.units[sw].state),
			       model.units[sw].erratic ? ", erratic" : "");
	ocs_for_each_model_port(port)
		if (port->flaw || port->blocked ||
		    (port->peer != port->want && !model.units[port->sw].state))
			printf("  %s (%s) is %s%s, at %u, and wants %u\n", text_of(port).text,
			       port->cabled ? ocs_end_text(&model.pod, port->end).text : "spare",
			       flaws[port->flaw], port->blocked ? ", blocked" : "", port->peer,
			       port->want);
}

void fail(const char *format, ...)
{
	va_list args;

	printf("The last steps, on %s:\n", model.pod.name);
	for (uint64_t n = n_notes - MIN(n_notes, KEPT); n < n_notes; n++)
		printf("  %" PRIu64 " %s%s%s\n", notes[n % KEPT].number, notes[n % KEPT].text,
		       notes[n % KEPT].err ? ": " : "",
		       notes[n % KEPT].err ? strerrorname_np(-notes[n % KEPT].err) : "");
	printf("What the model knows to be out of order:\n");
	print_faults();
	daemon_print_log();
	printf("FAILED at operation %" PRIu64 ": ", soak.number);
	va_start(args, format);
	vprintf(format, args);
	va_end(args);
	printf("\nTo repeat its round: ocs-soak %" PRIu64 " %" PRIu64 "\n", soak.round, soak.seed);
	exit(EXIT_FAILURE);
}

void must(int err)
{
	require(!err, "%s", soak.error.message);
}

/*
 * Fails unless @err is as @expected. With @shaky a fault is within reach of the request, so it
 * may also fail as the hardware can make it.
 */
enum outcome judge(int err, int expected, bool shaky, unsigned int flags)
{
	bool stopped = err == -EIO || err == -EUCLEAN;

	notes[(n_notes - 1) % KEPT].err = err;
	if (err != expected && !(shaky && (stopped || err == -EHOSTDOWN || err == -EBUSY)))
		fail("expected %s, and got %s%s%s",
		     expected ? strerrorname_np(-expected) : "success",
		     err ? strerrorname_np(-err) : "success", err ? ": " : "",
		     err ? soak.error.message : "");
	if (err)
		return stopped ? UNDONE : REFUSED;
	if (soak.told.repeated)
		return SAME;
	return flags & OCS_DRY_RUN ? DRY : DONE;
}

/* Returns false if some kind never succeeded. */
bool report(const struct kind *kinds, size_t count)
{
	uint64_t sums[READ + 1][SKIPPED + 1] = {};
	bool complete = true;

	printf("%-16s %8s %8s %8s %8s %8s %8s\n", "OPERATION", "DONE", "SAME", "DRY-RUN", "REFUSED",
	       "UNDONE", "SECONDS");
	for (const struct kind *kind = kinds; kind < kinds + count; kind++) {
		printf("%-16s", kind->name);
		for (int outcome = 0; outcome < SKIPPED; outcome++) {
			printf(" %8" PRIu64, kind->count[outcome]);
			sums[kind->class][outcome] += kind->count[outcome];
			sums[kind->class][SKIPPED] += kind->count[outcome];
		}
		printf(" %8.1f%s\n", kind->seconds,
		       kind->count[kind->success] ? "" : " never succeeded");
		complete &= !!kind->count[kind->success];
	}
	printf("%" PRIu64 " changes carried out, %" PRIu64 " stopped by a fault, %" PRIu64
	       " refused, %" PRIu64 " dry runs, %" PRIu64 " with nothing to do\n",
	       sums[CHANGE][DONE], sums[CHANGE][UNDONE], sums[CHANGE][REFUSED], sums[CHANGE][DRY],
	       sums[CHANGE][SAME]);
	printf("%" PRIu64 " faults, crashes and repairs, %" PRIu64 " reads\n", sums[FAULT][SKIPPED],
	       sums[READ][SKIPPED]);
	return complete;
}
