// SPDX-License-Identifier: GPL-2.0-only
/* What goes on the page: the counters that events feed, and a reading of the kernel. */
#include <pthread.h>

#include "metrics.h"
#include "unit.h"

#define CHANGES (OCS_CHANGE_SWITCH_CALIBRATE + 1)
#define OUTCOMES (OCS_OUTCOME_FAILED + 1)
#define US_A_SECOND 1e6
/* A reading is served again for this many times as long as it took, up to the limit. */
#define REST_FACTOR 4
#define MAX_REST_MS 5000

/* From a change that moves no mirror to one that waits out a switch's deadline. */
static const double bounds[] = { 0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120 };

struct histogram {
	uint64_t within[ARRAY_SIZE(bounds)];
	uint64_t count;
	uint64_t total_us;
};

/**
 * struct counters - what the main loop has heard
 * @changes: how long they took
 * @overruns: how often it lost events
 * @away: the module has not been seen, or has gone
 */
struct counters {
	struct histogram changes[CHANGES][OUTCOMES];
	uint64_t overruns;
	bool away;
};

/* Held only to add to the counters, or to copy them. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct counters shared = { .away = true };

static void observe(struct histogram *histogram, uint32_t us)
{
	for (size_t i = 0; i < ARRAY_SIZE(bounds); i++)
		histogram->within[i] += us / US_A_SECOND <= bounds[i];
	histogram->count++;
	histogram->total_us += us;
}

void metrics_notice(const struct ocs_event *event)
{
	const struct ocs_transaction *ended = &event->transaction;

	pthread_mutex_lock(&lock);
	if (event->kind == OCS_EVENT_TRANSACTION && event->duration && ended->change < CHANGES &&
	    ended->outcome < OUTCOMES)
		observe(&shared.changes[ended->change][ended->outcome], event->duration);
	shared.overruns += event->kind == OCS_EVENT_OVERRUN;
	shared.away = event->kind == OCS_EVENT_UNLOADED;
	pthread_mutex_unlock(&lock);
}

#define DURATION "ocs_change_duration_seconds"

static void write_histogram(FILE *out, const char *change, const char *outcome,
			    const struct histogram *histogram)
{
	const char *const *labels = LABELS("change", change, "outcome", outcome);
	const struct metric bucket = { out, DURATION "_bucket" };

	for (size_t i = 0; i < ARRAY_SIZE(bounds); i++)
		metric_put(bucket,
			   LABELS("change", change, "outcome", outcome, "le",
				  ocs_text("%g", bounds[i]).text),
			   (double)histogram->within[i]);
	metric_put(bucket, LABELS("change", change, "outcome", outcome, "le", "+Inf"),
		   (double)histogram->count);
	metric_put((struct metric){ out, DURATION "_sum" }, labels,
		   (double)histogram->total_us / US_A_SECOND);
	metric_put((struct metric){ out, DURATION "_count" }, labels, (double)histogram->count);
}

/* Every series is there from the start, or Prometheus would not see its first step as a rise. */
static void write_counters(FILE *out, const struct counters *counters)
{
	metric_begin(out, DURATION, "histogram",
		     "Time from the kernel's taking a change, of any client, to its outcome.");
	for (int change = 0; change < CHANGES; change++)
		for (int outcome = OCS_OUTCOME_DONE; outcome < OUTCOMES; outcome++)
			write_histogram(out, ocs_change_name(change), ocs_outcome_name(outcome),
					&counters->changes[change][outcome]);
	metric_put(metric_begin(out, "ocs_event_overruns_total", "counter",
				"Times that events were lost, and with them changes to count."),
		   NULL, (double)counters->overruns);
}

static int take_survey(struct ocs_client *client, struct survey *survey, struct ocs_error *error)
{
	struct ocs_query query = { .parts = OCS_PART_PODS | OCS_PART_SWITCHES | OCS_PART_WIRING |
					    OCS_PART_SLICES };
	int err = ocs_snapshot_take(client, &query, &survey->all, error);

	if (err)
		return err;
	survey->pods = calloc(survey->all->n_pods + 1, sizeof(*survey->pods));
	if (!survey->pods)
		return ocs_no_memory(error);
	for (size_t i = 0; i < survey->all->n_pods; i++) {
		query = (struct ocs_query){ .parts = OCS_PART_CUBES,
					    .pod = survey->all->pods[i].name };
		err = ocs_snapshot_take(client, &query, &survey->pods[survey->n_pods], error);
		/* A pod that went meanwhile is left out. */
		if (err && err != -ENOENT)
			return err;
		survey->n_pods += !err;
	}
	return 0;
}

static int write_survey(FILE *out, struct ocs_client *client, struct ocs_error *error)
{
	struct survey survey = {};
	int err = take_survey(client, &survey, error);

	if (!err) {
		metrics_write_pods(out, &survey);
		metrics_write_switches(out, survey.all);
	}
	while (survey.n_pods)
		ocs_snapshot_free(survey.pods[--survey.n_pods]);
	free(survey.pods);
	ocs_snapshot_free(survey.all);
	return err;
}

/**
 * struct reading - the last reading of the kernel, so that eager scrapers cannot keep it busy
 * @text: its metrics, or NULL
 * @size: of @text
 * @until: when to take the next one
 * @complaint: why the last one failed, so that this is not logged again
 */
static struct reading {
	char *text;
	size_t size;
	uint64_t until;
	struct ocs_error complaint;
} reading;

static void read_again(struct ocs_client *client)
{
	struct ocs_error error = { .message = "out of memory" };
	uint64_t start = unit_now(), end;
	FILE *out;
	int err;

	free(reading.text);
	reading.text = NULL;
	out = open_memstream(&reading.text, &reading.size);
	err = out ? write_survey(out, client, &error) ?: ferror(out) : -ENOMEM;
	if ((out && fclose(out)) || err) {
		if (strcmp(error.message, reading.complaint.message))
			log_warning("cannot read the metrics: %s", error.message);
		reading.complaint = error;
		free(reading.text);
		reading.text = NULL;
	} else {
		*reading.complaint.message = '\0';
	}
	end = unit_now();
	reading.until = end + MIN(REST_FACTOR * (end - start), MAX_REST_MS);
}

static void write_flag(FILE *out, const char *name, bool flag, const char *help)
{
	metric_put(metric_begin(out, name, "gauge", help), NULL, flag);
}

void metrics_write(FILE *out)
{
	struct ocs_client *client = NULL;
	struct ocs_recorder recorder;
	struct counters counters;
	struct ocs_error error;
	bool up;

	pthread_mutex_lock(&lock);
	counters = shared;
	pthread_mutex_unlock(&lock);

	/* To ask for a module that an operator has unloaded would load it again. */
	up = !counters.away && !ocs_open(&client, &error) &&
	     !ocs_recorder_get(client, &recorder, &error);
	if (up && unit_now() >= reading.until)
		read_again(client);
	ocs_close(client);

	metric_put(metric_begin(out, "ocs_build_info", "gauge", "The version of ocsd."),
		   LABELS("version", OCS_VERSION), 1);
	write_flag(out, "ocs_kernel_up", up, "1 if the ocs module answers.");
	write_flag(out, "ocs_ready", up && recorder.state == OCS_RECORDER_STATE_READY,
		   "1 if the state is restored, and changes are taken and saved.");
	write_flag(out, "ocs_state_read", up && reading.text,
		   "1 if the metrics of pods, slices and switches could be read.");
	if (up && reading.text)
		fwrite(reading.text, 1, reading.size, out);
	write_counters(out, &counters);
}
