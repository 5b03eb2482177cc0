// SPDX-License-Identifier: GPL-2.0-only
/* The page of metrics, its server and the alert rules. It runs from the top of the tree. */
#include <arpa/inet.h>
#include <ctype.h>
#include <poll.h>
#include <regex.h>
#include <signal.h>
#include <unistd.h>

#include "../../ocsd/metrics.h"
#include "program.h"

#define PROMTOOL "build/selftests/promtool"
#define RULES "tools/ocsd/alerts.yml"
#define RULE_TESTS "tools/testing/unit/alerts.yml"
#define REQUEST "GET /metrics HTTP/1.1\r\n\r\n"

/* Frees @pod, which stands for the kernel. */
static char *page_of(struct ocs_snapshot *pod)
{
	const struct survey survey = { pod, &pod, 1 };
	size_t size;
	char *text;
	FILE *out = open_memstream(&text, &size);

	metrics_write(out);
	metrics_write_pods(out, &survey);
	metrics_write_switches(out, pod);
	fclose(out);
	ocs_snapshot_free(pod);
	return text;
}

static void want(struct ocs_snapshot *pod, uint32_t id, enum ocs_cause cause, int32_t loss,
		 int32_t baseline)
{
	*OCS_PUSH(pod->wiring, pod->n_wiring) = (struct ocs_circuit){ .switch_id = id,
								      .slice = "s",
								      .cause = cause,
								      .loss = loss,
								      .baseline = baseline };
}

static char *faulty_page(void)
{
	struct ocs_snapshot *pod = make_pod("2d", 0);

	*OCS_PUSH(pod->slices, pod->n_slices) = (struct ocs_slice){ .name = "s",
								    .pod = "2d",
								    .owner = "é\"} 1\n\\",
								    .state = OCS_SLICE_STATE_FAILED,
								    .transaction = 7,
								    .lost = 2 };
	want(pod, 0, OCS_CAUSE_NONE, 1000, 1100);
	want(pod, 0, OCS_CAUSE_LOSS, 4500, 1250);
	want(pod, 0, OCS_CAUSE_DARK, OCS_UNKNOWN, 900);
	want(pod, 1, OCS_CAUSE_REFUSED, OCS_UNKNOWN, OCS_UNKNOWN);
	want(pod, 2, OCS_CAUSE_NONE, 1000, 1000);
	want(pod, 3, OCS_CAUSE_NONE, 1000, 1200);
	pod->switches[2].state = OCS_SWITCH_STATE_UNREACHABLE;
	return page_of(pod);
}

static void unknown_is_absent_and_text_stays_text(void **state)
{
	char *page = faulty_page();

	assert_has(page, "pod=\"2d\",slice=\"s\",owner=\"é\\\"} 1\\n\\\\\",state=\"failed\"} 2\n");
	assert_has(page, "measured_circuits{switch=\"ocs0\"} 2\n");
	assert_has(page, "loss_mean_decibels{switch=\"ocs0\"} 2.75\n");
	assert_has(page, "loss_max_decibels{switch=\"ocs0\"} 4.5\n");
	assert_has(page, "rise_max_decibels{switch=\"ocs0\"} 3.25\n");
	assert_has(page, "rise_max_decibels{switch=\"ocs3\"} -0.2\n");
	assert_has(page, "{switch=\"ocs0\",cause=\"dark\"} 1\n");
	assert_has(page, "{switch=\"ocs1\",cause=\"refused\"} 0\n");
	for (int id = 1; id <= 2; id++) {
		assert_has(page, ocs_text("measured_circuits{switch=\"ocs%d\"} 0\n", id).text);
		assert_null(strstr(page, ocs_text("max_decibels{switch=\"ocs%d\"}", id).text));
		assert_null(strstr(page, ocs_text("mean_decibels{switch=\"ocs%d\"}", id).text));
	}
	RUN(page, PROMTOOL, "check", "metrics");
	free(page);
}

static void a_bucket_includes_its_bound(void **state)
{
	struct ocs_event event = { .kind = OCS_EVENT_TRANSACTION,
				   .duration = 100000,
				   .transaction = { .change = OCS_CHANGE_PORT_BLOCK,
						    .outcome = OCS_OUTCOME_UNDONE } };
	char *page;

	metrics_notice(&event);
	event.duration = UINT32_MAX;
	metrics_notice(&event);
	metrics_notice(&(struct ocs_event){ .kind = OCS_EVENT_OVERRUN });
	metrics_notice(&(struct ocs_event){ .kind = OCS_EVENT_UNLOADED });
	page = faulty_page();
	assert_has(page, "port-block\",outcome=\"undone\",le=\"0.025\"} 0\n");
	assert_has(page, "port-block\",outcome=\"undone\",le=\"0.1\"} 1\n");
	assert_has(page, "port-block\",outcome=\"undone\",le=\"120\"} 1\n");
	assert_has(page, "port-block\",outcome=\"undone\",le=\"+Inf\"} 2\n");
	assert_has(page, "_sum{change=\"port-block\",outcome=\"undone\"} 4295.067295\n");
	assert_has(page, "_count{change=\"port-block\",outcome=\"done\"} 0\n");
	assert_has(page, "\nocs_event_overruns_total 1\n");
	free(page);
}

static void the_series_are_bounded_at_the_limits(void **state)
{
	struct ocs_snapshot *pod = make_pod("2d", 0);
	size_t series = 0;
	char *page;

	pod->switches = reallocarray(pod->switches, OCS_MAX_SWITCHES, sizeof(*pod->switches));
	pod->n_switches = OCS_MAX_SWITCHES;
	for (uint32_t id = 0; id < OCS_MAX_SWITCHES; id++) {
		pod->switches[id] = (struct ocs_switch){ .id = id, .name = "s" };
		for (int port = 0; port < OCS_MAX_PORTS; port++)
			want(pod, id, port % 11, port, 0);
	}
	for (int i = 0; i < 1000; i++)
		*OCS_PUSH(pod->slices, pod->n_slices) = (struct ocs_slice){
			.state = i < 999 ? OCS_SLICE_STATE_DEGRADED : OCS_SLICE_STATE_FAILED
		};
	page = page_of(pod);
	for (const char *c = page; *c; c++)
		series += *c == '\n' && c[1] == 'o';
	assert_int_equal(series, 761 + 19 + 20 * OCS_MAX_SWITCHES + 256);
	assert_has(page, "owner=\"\",state=\"failed\"}");
	free(page);
}

/* The group of the next match in *@text, or an empty text. */
static struct ocs_text next_match(const char **text, const char *pattern)
{
	struct ocs_text group = {};
	regmatch_t match[2];
	regex_t regex;

	assert_int_equal(regcomp(&regex, pattern, REG_EXTENDED), 0);
	if (!regexec(&regex, *text, 2, match, 0)) {
		group = ocs_text("%.*s", match[1].rm_eo - match[1].rm_so, *text + match[1].rm_so);
		*text += match[0].rm_eo;
	}
	regfree(&regex);
	return group;
}

/* Everything in the rules that matches @pattern stands in @other, between @before and @after. */
static void each_in_rules(const char *pattern, const char *other, const char *before,
			  const char *after)
{
	struct ocs_text found;
	struct ocs_file rules;
	const char *rest;
	int count = 0;

	assert_int_equal(ocs_file_read(RULES, &rules, &last_error), 0);
	for (rest = rules.data; found = next_match(&rest, pattern), *found.text; count++) {
		const char *in_other = other;
		char wanted[256];

		snprintf(wanted, sizeof(wanted), "%s(%s)%s", before, found.text, after);
		if (!*next_match(&in_other, wanted).text)
			fail_msg("the rules have '%s'", found.text);
	}
	assert_true(count > 5);
	ocs_file_release(&rules);
}

static void the_rules_name_only_what_is_exported(void **state)
{
	char *page = faulty_page();

	each_in_rules("(ocs_[a-z_]+)", page, "\n", "[{ ]");
	each_in_rules("ocs_[a-z_]+\\{([a-z]+=\"[a-z-]+\")", page, "[{,]", "");
	each_in_rules("labels\\.(pod|slice|switch|cause)", page, "[{,]", "=");
	free(page);
}

static void the_runbook_has_the_section_of_each_alert(void **state)
{
	struct ocs_file runbook;

	assert_int_equal(ocs_file_read("Documentation/runbook.rst", &runbook, &last_error), 0);
	/* As Sphinx makes an anchor of a heading. */
	for (char *c = runbook.data; *c; c++)
		*c = (char)(*c == ' ' ? '-' : tolower(*c));
	each_in_rules("runbook: runbook\\.html#([^\n]+)", runbook.data, "\n", "\n(===|---)");
	ocs_file_release(&runbook);
}

static void each_alert_fires_and_stays_quiet(void **state)
{
	struct ocs_file tests;

	RUN("", PROMTOOL, "check", "rules", RULES);
	RUN("", PROMTOOL, "test", "rules", RULE_TESTS);
	assert_int_equal(ocs_file_read(RULE_TESTS, &tests, &last_error), 0);
	each_in_rules("alert: ([A-Za-z]+)", tests.data, "- alertname: ", "\n");
	each_in_rules("alert: ([A-Za-z]+)", tests.data, "\\{alertname: ", ", eval_time: [0-9]+m}");
	ocs_file_release(&tests);
}

static union address address;

static int start_server(void **state)
{
	int fd = socket(AF_INET, SOCK_STREAM, 0), err;
	socklen_t size = sizeof(address);

	signal(SIGPIPE, SIG_IGN);
	address.v4 = (struct sockaddr_in){ .sin_family = AF_INET,
					   .sin_addr = { htonl(INADDR_LOOPBACK) } };
	err = bind(fd, &address.any, size) ?: getsockname(fd, &address.any, &size);
	close(fd);
	return err ?: metrics_serve(&address);
}

static int dial(const char *request)
{
	int fd = socket(AF_INET, SOCK_STREAM, 0);

	assert_int_equal(connect(fd, &address.any, sizeof(address)), 0);
	assert_int_equal(write(fd, request, strlen(request)), strlen(request));
	return fd;
}

/* All that comes until the server hangs up. */
static const char *answer(int fd)
{
	static char text[1 << 18];
	ssize_t size = recv(fd, text, sizeof(text) - 1, MSG_WAITALL);

	text[MAX(size, 0)] = '\0';
	close(fd);
	return text;
}

static void the_server_answers_only_scrapes(void **state)
{
	const char *page = answer(dial(REQUEST));
	char large[10000];

	assert_has(page, "HTTP/1.1 200 OK");
	assert_has(page, "Content-Type: text/plain; version=0.0.4");
	assert_has(page, "\nocs_kernel_up 0\n");
	assert_null(strstr(page, "ocs_chips"));
	assert_has(answer(dial("GET / HTTP/1.1\r\n\r\n")), " 404 ");
	assert_has(answer(dial("DELETE /metrics HTTP/1.1\r\n\r\n")), " 501 ");
	assert_has(answer(dial("GET /metrics HTTP/1.1\r\nContent-Length: 1\r\n\r\nx")), " 413 ");
	snprintf(large, sizeof(large), "GET /metrics HTTP/1.1\r\nX: %09000d\r\n\r\n", 0);
	assert_has(answer(dial(large)), " 400 ");
}

static void the_oldest_idle_connection_gives_way(void **state)
{
	struct pollfd idle[40];

	for (size_t i = 0; i < ARRAY_SIZE(idle); i++)
		idle[i] = (struct pollfd){ .fd = dial(i % 2 ? "GET /met" : ""), .events = POLLIN };
	/* Scrapes that have ended give up their seats, so the last 15 peers keep theirs. */
	for (int i = 0; i < 20; i++)
		assert_has(answer(dial(REQUEST)), " 200 ");
	assert_int_equal(poll(idle, 25, 0), 25);
	assert_int_equal(poll(idle + 25, 15, 0), 0);
	assert_int_equal(write(idle[26].fd, REQUEST, strlen(REQUEST)), strlen(REQUEST));
	assert_has(answer(dup(idle[26].fd)), " 200 ");
	for (size_t i = 0; i < ARRAY_SIZE(idle); i++)
		close(idle[i].fd);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(unknown_is_absent_and_text_stays_text),
		cmocka_unit_test(a_bucket_includes_its_bound),
		cmocka_unit_test(the_series_are_bounded_at_the_limits),
		cmocka_unit_test(the_rules_name_only_what_is_exported),
		cmocka_unit_test(the_runbook_has_the_section_of_each_alert),
		cmocka_unit_test(each_alert_fires_and_stays_quiet),
		cmocka_unit_test_setup(the_server_answers_only_scrapes, start_server),
		cmocka_unit_test(the_oldest_idle_connection_gives_way),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
