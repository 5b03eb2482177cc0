// SPDX-License-Identifier: GPL-2.0-only
/* The mocks judge the drivers, so their traps must really spring. */
#include <netinet/in.h>
#include <signal.h>
#include <unistd.h>

#include "../mock/mock.h"
#include "support.h"

#define LOGIN "ACT-USER::admin:1::secret;"

static struct mock mock;
static char heard[1 << 16];
static int fd;

static const char *order(const char *line)
{
	FILE *out = fmemopen(heard, sizeof(heard), "w");
	char *copy = strdup(line);

	assert_true(mock_control(&mock, copy, out));
	fclose(out);
	free(copy);
	return heard;
}

static void start(const char *line)
{
	struct sockaddr_in address = { .sin_family = AF_INET,
				       .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };

	mock_init(&mock, event_base_new(), NULL);
	address.sin_port = htons(strtol(strchr(order(line), ':') + 1, NULL, 10));
	fd = socket(AF_INET, SOCK_STREAM, 0);
	assert_int_equal(connect(fd, (struct sockaddr *)&address, sizeof(address)), 0);
}

static int stop(void **state)
{
	close(fd);
	mock_release(&mock);
	event_base_free(mock.base);
	return 0;
}

/* Send @text, and listen until @wanted has come, or if it is NULL until the mock hangs up. */
static const char *ask(const char *text, const char *wanted)
{
	int64_t deadline = mock_now() + 20000;
	ssize_t length = 0, got = -1;

	assert_int_equal(write(fd, text, strlen(text)), strlen(text));
	for (*heard = '\0'; wanted ? !strstr(heard, wanted) : got; heard[length] = '\0') {
		if (mock_now() > deadline || !got)
			fail_msg("'%s' is not in '%s'", wanted, heard);
		event_base_loop(mock.base, EVLOOP_NONBLOCK);
		got = recv(fd, heard + length, sizeof(heard) - 1 - length, MSG_DONTWAIT);
		length += MAX(got, 0);
	}
	return heard;
}

static void scpi_takes_over_and_resets_in_silence(void **state)
{
	start("add s polatis-scpi size=3x3 split=2");
	assert_string_equal(ask(":oxc:swit:conn:add (@1,2),(@4,5)\n"
				"OXC:SWITCH:CONN:ADD (@3),(@4); stat?\n",
				"\n"),
			    "(@2,3),(@5,4)\r\n");
	ask(":oxc:swit:conn:add (@1,2),(@6,7)\n:syst:err:all?;*opc?\n",
	    "-222, \"Data out of range\";1");
	assert_string_equal(order("mirrors"), "s 1 0 2\ns 2 2 1\ns 3 1 1\nok\n");
	order("set s partial=on pair-list=on");
	ask(":oxc:swit:conn:add (@1,2),(@6,7);stat?\n", "(@1),(@6);(@2),(@5);(@3),(@4)\r\n");
	ask("*rst\n:oxc:swit:conn:stat?\n", "(@),(@)\r\n");
	assert_non_null(strstr(order("counts"),
			       "resets=1 delete-alls=0 replace-alls=0 takeovers=1"));
}

static void light_comes_once_settled_and_may_read_stale(void **state)
{
	int64_t begun = mock_now();

	start("add s polatis-scpi size=2x2 settle=30 monitors=egress");
	ask(":oxc:swit:conn:add (@1),(@3);*opc?\n:pmon:pow? (@3,4)\n", "1\r\n(-2.50,-50.00)");
	assert_true(mock_now() >= begun + 30);
	order("set s stale=1000000");
	order("port s 2A stuck");
	ask(":oxc:swit:conn:sub (@1),(@);add (@2),(@4);*opc?\n:pmon:pow? (@3)\n", "(-2.50)");
	ask(":oxc:swit:port:stat?;:oxc:swit:conn:stat?\n", "(E,F,E,E);(@),(@)");
}

static void polatis_tl1_wants_a_login_and_no_pairs(void **state)
{
	start("add s polatis-tl1 size=2x2 page=1");
	ask("RTRV-PATCH:::7:;\n", "M  7 DENY\r\n   PLNA\r\n");
	ask("ACT - USER::admin:1::wrong;", "PICC");
	ask(LOGIN "ENT-PATCH::1&2,4&3:2:;DLT-PATCH::1,4:3:;", "M  3 DENY\r\n   IIAC");
	ask("rtrv-patch:::4:;",
	    "\"1,4\"\r\n;\r\n\n   ( nil ) 01-02-03 04:05:06\r\nM  4 COMPLD\r\n   \"2,3\"");
	ask("DLT-PATCH::4:5:;RTRV-PORT-POWER::3:6:;", "IICM");
	assert_string_equal(order("mirrors s"), "s 1 0 2\ns 2 1 1\nok\n");
	order("set s drop=after match=ALL");
	ask("DLT-PATCH::ALL:8:;", NULL);
	assert_string_equal(order("mirrors s"), "s 1 0 2\ns 2 0 2\nok\n");
}

static void calient_refuses_a_used_port(void **state)
{
	start("add s calient-tl1 size=9x9 needs-act=on");
	ask(LOGIN "ENT-CRS::1.1.1,1.2.1:2::,2WAY;ENT-CRS::1.1.2,1.1.1:3::,1WAY;", "M  3 DENY");
	assert_non_null(strstr(order("mirrors"), "s 1 0 0\n"));
	ask("ACT-CRS::1.1.1,1.2.1:4::1.1.1-1.2.1,SYSTEM;RTRV-CRS:::::ALL;",
	    "M  0 COMPLD\r\n   \"1.1.1-1.2.1:SRCPORT=1.1.1,DSTPORT=1.2.1,");
	assert_non_null(strstr(order("mirrors"), "s 9 1 1\n"));
	ask("DLT-CRS:::5::1.1.1>1.2.1;", "M  5 DENY");
	ask("DLT-CRS:::6::1.1.1-1.2.1;", "M  6 COMPLD");
	assert_non_null(strstr(order("mirrors"), "s 9 0 2\n"));
	order("set s endless=rows");
	ask("RTRV-NE;", "\"1,10\"\r\n   \"1,10\"");
}

static void a_held_command_outlives_its_connection(void **state)
{
	start("add s polatis-scpi size=1x1 hang=on match=add");
	ask("*opc?\n:oxc:swit:conn:add (@1),(@2)\n", "1");
	shutdown(fd, SHUT_RDWR);
	while (!LIST_FIRST(&TAILQ_FIRST(&mock.switches)->sessions)->ended)
		event_base_loop(mock.base, EVLOOP_ONCE);
	assert_string_equal(order("mirrors"), "s 1 0 0\nok\n");
	order("set s hang=off");
	assert_string_equal(order("mirrors"), "s 1 1 1\nok\n");
	order("reboot s");
	assert_string_equal(order("mirrors"), "s 1 0 2\nok\n");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_teardown(scpi_takes_over_and_resets_in_silence, stop),
		cmocka_unit_test_teardown(light_comes_once_settled_and_may_read_stale, stop),
		cmocka_unit_test_teardown(polatis_tl1_wants_a_login_and_no_pairs, stop),
		cmocka_unit_test_teardown(calient_refuses_a_used_port, stop),
		cmocka_unit_test_teardown(a_held_command_outlives_its_connection, stop),
	};

	signal(SIGPIPE, SIG_IGN);
	return cmocka_run_group_tests(tests, NULL, NULL);
}
