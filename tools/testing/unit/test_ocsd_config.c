// SPDX-License-Identifier: GPL-2.0-only
/* The configuration of ocsd, its password files, and lengths of time. */
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../../ocsd/metrics.h"
#include "support.h"

#define SCPI "switches:\n- {name: a, driver: polatis-scpi, "
#define TL1 "switches:\n- {name: a, driver: polatis-tl1, address: h, "

static struct config config;

static int parse(const char *text)
{
	const struct ocs_file file = { "etc/ocsd.yaml", (char *)text, strlen(text), 0 };

	config_release(&config);
	return config_parse(&file, &config, &last_error);
}

static void durations(void **state)
{
	static const struct {
		const char *text;
		uint64_t ms;
	} good[] = { { "0", 0 },	  { "90", 90000 },     { "0.25", 250 },
		     { "500ms", 500 },	  { "2 S", 2000 },     { "15m", 900000 },
		     { "1.5h", 5400000 }, { "2d", 172800000 }, { "3650d", 315360000000 } };
	static const char *const bad[] = { "",	 "s",	  "-1",	 "1,5h",  "1.",		"1h30m",
					   "1M", "3651d", "1e3", "1 min", "99999999999" };
	uint64_t ms;

	for (size_t i = 0; i < ARRAY_SIZE(good); i++) {
		assert_int_equal(ocs_parse_duration(good[i].text, &ms, &last_error), 0);
		assert_int_equal(ms, good[i].ms);
	}
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		assert_int_equal(ocs_parse_duration(bad[i], &ms, &last_error), -EINVAL);
}

static void defaults_and_every_key(void **state)
{
	const struct switch_config *sw;

	assert_int_equal(parse("switches:\nhook: []\n"), 0);
	assert_string_equal(config.state, "/var/lib/ocs/state.db");
	assert_true(!config.hook && !config.n_switches && config.heal_limit == 10);
	assert_true(config.hook_timeout_ms == 60000 && config.lease_grace_ms == 300000);

	assert_int_equal(parse("\xef\xbb\xbf---\r\nState: s.db\r\nhook: [/bin/x, '', a b]\r\n"
			       "hook-timeout: 2m\r\nheal-limit: 0\r\nlease-grace: 0\r\nswitches:\r\n"
			       "- {name: a, driver: Calient-TL1, address: h, user: u, serial: 007,\r\n"
			       "   password-file: /p, timeout: 2, poll-interval: 1m, settle: 0,\r\n"
			       "   loss-budget: 2.75 dB}\r\n"),
			 0);
	sw = config.switches;
	assert_string_equal(config.state, "etc/s.db");
	assert_true(!*config.hook[1] && !strcmp(config.hook[2], "a b") && !config.hook[3]);
	assert_true(config.hook_timeout_ms == 120000 && !config.heal_limit &&
		    !config.lease_grace_ms);
	assert_true(sw->driver == DRIVER_CALIENT_TL1 && sw->port == 3082 && sw->line == 8);
	assert_true(!strcmp(sw->serial, "007") && !strcmp(sw->password_file, "/p"));
	assert_true(sw->timeout_ms == 2000 && sw->poll_ms == 60000 && !sw->settle_ms);
	assert_int_equal(sw->loss_budget, 2750);
}

static void addresses(void **state)
{
	static const char *const good[][2] = {
		{ "127.0.0.1", "127.0.0.1 5025" },
		{ "sw-1.example:23", "sw-1.example 23" },
		{ "::1", "::1 5025" },
		{ "[::1]", "::1 5025" },
		{ "[::1]:7", "::1 7" },
		{ "[fe80::1%lo]:65535", "fe80::1%lo 65535" },
	};
	static const char *const bad[] = { ":1",	"h:",	     "h:0",  "h:65536",
					   "h:1:2",	"[h]:1",     "[::1", "[::1]7",
					   "tcp://h:1", "010.0.0.1", "10.1", "a b" };

	for (size_t i = 0; i < ARRAY_SIZE(good); i++) {
		assert_int_equal(parse(ocs_text(SCPI "address: '%s'}", good[i][0]).text), 0);
		assert_string_equal(ocs_text("%s %u", config.switches->host, config.switches->port)
					    .text,
				    good[i][1]);
	}
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++) {
		assert_int_equal(parse(ocs_text(SCPI "address: '%s'}", bad[i]).text), -EINVAL);
		assert_says("is not an address");
	}
}

static void metrics_stay_on_loopback_unless_told(void **state)
{
	static const char *const good[][2] = {
		{ "on", "127.0.0.1:9627" },	   { "True", "127.0.0.1:9627" },
		{ "YES", "127.0.0.1:9627" },	   { "9000", "127.0.0.1:9000" },
		{ "'9000'", "127.0.0.1:9000" },	   { "Localhost:7", "127.0.0.1:7" },
		{ "'::1'", "[::1]:9627" },	   { "'[::1]:7'", "[::1]:7" },
		{ "127.0.0.1", "127.0.0.1:9627" }, { "192.0.2.1", "192.0.2.1:9627" },
		{ "0.0.0.0:7", "0.0.0.0:7" },
	};
	static const char *const off[] = { "switches: []", "metrics:", "metrics: off",
					   "metrics: False", "metrics: no" };
	static const char *const bad[] = { "0",	    "65536",	   ":9000", "'*:9000'", "0:9000",
					   "127.1", "127.0.0.1:0", "ctl:1", "9000x",	"-1" };

	for (size_t i = 0; i < ARRAY_SIZE(good); i++) {
		assert_int_equal(parse(ocs_text("metrics: %s", good[i][0]).text), 0);
		assert_string_equal(address_text(&config.metrics).text, good[i][1]);
	}
	for (size_t i = 0; i < ARRAY_SIZE(off); i++) {
		assert_int_equal(parse(off[i]), 0);
		assert_int_equal(config.metrics.any.sa_family, AF_UNSPEC);
	}
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++) {
		assert_int_equal(parse(ocs_text("metrics: %s", bad[i]).text), -EINVAL);
		assert_says(":1: metrics takes on, off");
	}
}

static void refusals_name_the_line(void **state)
{
	static const char *const cases[][2] = {
		{ "", "not a configuration" },
		{ "state: a\nswitchs: []", ":2: no key 'switchs'; there are format, state" },
		{ "state: a\n\nstate: b", ":3: state is given twice" },
		{ "format: 2", ":1: this version of ocsd reads format 1" },
		{ "hook: /bin/x y", ":1: hook is a list" },
		{ "hook:\n- x", ":2: the hook 'x' must be an absolute path" },
		{ "heal-limit: -1", "not a whole number" },
		{ "hook-timeout: 0", "not between" },
		{ "switches: {name: a}", "is a list" },
		{ "state: a\n---\nstate: b", "only one" },
		{ "state: &a x\nhook: [*a]", ":2: the configuration takes no YAML aliases" },
		{ SCPI "\n  serial: x}", ":2: a switch needs a name, a driver and an address" },
		{ SCPI "address: h, user: u}", "has no login" },
		{ SCPI "address: h, loss-budget: '3,5'}", "is not a loss" },
		{ SCPI "address: h}\n- {name: b, driver: polatis-scpi, address: 'H:5025'}",
		  ":3: b has the same address as a on line 2" },
		{ SCPI "address: h}\n- {name: a, driver: polatis-scpi, address: i}",
		  "on line 2 too" },
		{ "switches: [{name: 'a;b'}]", "is not a name" },
		{ "switches: [{driver: polatis}]", "there are polatis-scpi, polatis-tl1" },
		{ TL1 "user: u}", "needs a user and a password-file" },
		{ TL1 "password: hunter2}", ":2: a password goes in a file" },
		{ TL1 "password:hunter2}", ":2: a password goes in a file" },
		{ TL1 "Passwd=hunter2}", ":2: a password goes in a file" },
		{ SCPI "address: 'admin:hunter2@h'}", ":2: an address has no login" },
		{ TL1 "user: 'u:1::p;DLT-PATCH::ALL'}", "user takes at most" },
		{ TL1 "user: \"u\\n\"}", "user takes at most" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		assert_int_equal(parse(cases[i][0]), -EINVAL);
		assert_says(cases[i][1]);
		assert_null(strstr(last_error.message, "hunter2"));
	}
}

static struct ocs_text memory_file(const char *text)
{
	int fd = memfd_create("file", 0);

	assert_int_equal(write(fd, text, strlen(text)), strlen(text));
	fchmod(fd, 0600);
	return ocs_text("/proc/self/fd/%d", fd);
}

static int load_password(const char *password)
{
	char text[256];

	snprintf(text, sizeof(text), TL1 "user: u, password-file: %s}", memory_file(password).text);
	config_release(&config);
	return config_load(memory_file(text).text, &config, &last_error);
}

static void passwords(void **state)
{
	static const char *const good[] = { "p&=#1", "p&=#1\n", "\xef\xbb\xbfp&=#1\r\n\r\n" };
	static const char *const bad[] = { "", "hunter;DLT-PATCH::ALL:1:", "hunter\ntwo",
					   "hunter " };

	for (size_t i = 0; i < ARRAY_SIZE(good); i++) {
		assert_int_equal(load_password(good[i]), 0);
		assert_string_equal(config.switches->password, good[0]);
	}
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++) {
		assert_int_equal(load_password(bad[i]), -EINVAL);
		assert_says("must hold only the password");
		assert_null(strstr(last_error.message, "hunter"));
	}
}

static void the_log_is_plain_text(void **state)
{
	FILE *real = stderr;
	char text[64] = "";

	stderr = fmemopen(text, sizeof(text), "w");
	log_warning("%s", "a\nready\x1b[2J\xff");
	fclose(stderr);
	stderr = real;
	assert_string_equal(text, "ocsd: warning: a\\x0aready\\x1b[2J\\xff\n");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(durations),
		cmocka_unit_test(defaults_and_every_key),
		cmocka_unit_test(addresses),
		cmocka_unit_test(refusals_name_the_line),
		cmocka_unit_test(passwords),
		cmocka_unit_test(the_log_is_plain_text),
		cmocka_unit_test(metrics_stay_on_loopback_unless_told),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
