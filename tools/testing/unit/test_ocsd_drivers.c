// SPDX-License-Identifier: GPL-2.0-only
/* Each driver of ocsd under each option of the mocks. Many rigs run side by side. */
#include <netinet/in.h>
#include <signal.h>
#include <unistd.h>

#include "ocsd_rig.h"

#define A OCS_SIDE_A
#define B OCS_SIDE_B
#define SHORT_MS 150

/* A driver must work in spite of each of these. */
static const char *const quirks[] = {
	"",
	"settle=30",
	"settle=30 waits=off",
	"settle=30 waits=on",
	"settle=30 overlap=off",
	"settle=10 stale=60",
	"takeover=off",
	"takeover=on",
	"takeover=off partial=on",
	"sessions=1",
	"list-limit=16",
	"line-limit=80",
	"ranges=off",
	"opc=0",
	"join=lines",
	"join=first",
	"pair-list=on",
	"error-queue=1 takeover=off",
	"error-reply=on takeover=off",
	"deny-word=PRTL takeover=off",
	"closed-word=SHUT",
	"bare-header=on",
	"prompt=on",
	"page=2",
	"page=2 page-mark=on",
	"needs-act=on",
	"needs-canc=on",
	"needs-act=on needs-canc=on settle=9",
	"dark-fails=on",
	"sparse-names=on",
	"split=61 split-gap=0",
	"chatter=on mute-works=off page=3",
	"echo=on",
	"unit=A",
	"unit=M",
	"unit=a-b",
	"slow=5",
};

static void expect_lit(const struct rig *rig, uint32_t a, uint32_t b)
{
	expect(rig, reading(rig, A, a)->peer == b && reading(rig, A, a)->power == -1000);
	expect(rig, reading(rig, B, b)->power == -2500);
}

static void quirks_change_nothing(void **state)
{
	for (size_t i = 0; i < ARRAY_SIZE(quirks); i++)
		add_rigs(quirks[i]);
	for_each_rig(rig)
		order(rig, "patch", "16 1");
	all_up();

	ALL_DO(STEER(1, 0, 2), STEER(2, 0, 3), STEER(3, 0, 4), STEER(4, 0, 5), STEER(5, 0, 6),
	       STEER(6, 0, 7));
	for_each_rig(rig) {
		expect(rig, went(rig, "111111") && reading(rig, A, 6)->loss == 1500);
		expect_lit(rig, 1, 2);
	}
	/* An exchange, a B port handed on, a plain break, and a move to a free port. */
	ALL_DO(STEER(1, 2, 3), STEER(2, 3, 2), STEER(3, 4, 0), STEER(7, 0, 4), STEER(4, 5, 0),
	       STEER(5, 6, 16));
	for_each_rig(rig) {
		expect(rig, went(rig, "111111"));
		expect_lit(rig, 5, 16);
	}
	all_do(NULL, 0);
	for_each_rig(rig) {
		for (uint32_t a = 1; a <= 16; a++)
			expect(rig, reading(rig, A, a)->peer == truth(rig, a).b);
		expect_lit(rig, 16, 1);
		expect(rig, reading(rig, A, 6)->loss == 1500 && !reading(rig, A, 6)->blocked);
		expect(rig, truth(rig, 6).moves == 1 && truth(rig, 16).moves == 1);
		expect(rig, !rig->n_downs && !rig->drift.message[0]);
	}
}

static void a_batch_is_one_command_and_a_poll_is_none(void **state)
{
	add_rig(DRIVER_POLATIS_SCPI, "");
	add_rig(DRIVER_POLATIS_TL1, "");
	rigs->config.host = "localhost";
	all_up();
	ALL_DO(STEER(1, 0, 1), STEER(2, 0, 2), STEER(3, 0, 3));
	ALL_DO(STEER(1, 1, 4), STEER(2, 2, 0), STEER(4, 0, 2));
	ALL_DO(STEER(3, 0, 3));
	all_do(NULL, 0);
	for_each_rig(rig)
		expect(rig, count(rig, "changes") == 2 && truth(rig, 1).moves == 2);
}

static void shutters(void **state)
{
	add_rigs("");
	add_rig(DRIVER_POLATIS_TL1, "closed-word=SHUT");
	add_rig(DRIVER_POLATIS_SCPI, "settle=10 stale=40");
	all_up();
	ALL_DO(STEER(1, 0, 2));
	ALL_DO({ OCS_OP_BLOCK, B, 2, 0, 0, false }, { OCS_OP_BLOCK, A, 9, 0, 0, false });
	for_each_rig(rig)
		expect(rig, went(rig, rig->config.driver == DRIVER_CALIENT_TL1 ? "00" : "11"));
	assert_non_null(strstr(log_text, "a Calient cannot block"));
	all_do(NULL, 0);
	for_each_rig(rig)
		expect(rig,
		       reading(rig, B, 2)->blocked == (rig->config.driver != DRIVER_CALIENT_TL1));
	ALL_DO({ OCS_OP_UNBLOCK, B, 2, 0, 0, false });
	for_each_rig(rig)
		expect(rig, went(rig, "1") && truth(rig, 1).b == 2 && !rig->drift.message[0]);
	expect_lit(&rigs[n_rigs - 1], 1, 2);
}

static void what_someone_else_made_stays(void **state)
{
	add_rigs("takeover=on");
	all_up();
	ALL_DO(STEER(1, 0, 1), STEER(2, 0, 2), STEER(3, 0, 3));
	for_each_rig(rig) {
		order(rig, "patch", "9 9");
		order(rig, "patch", "3 8");
	}
	/* 2A stays where it is, so 1A cannot have its port. */
	ALL_DO(STEER(1, 1, 2), STEER(2, 2, 9), STEER(3, 3, 0), STEER(4, 0, 4), STEER(9, 0, 5));
	for_each_rig(rig) {
		expect(rig, went(rig, "00010") && !count(rig, "takeovers"));
		expect(rig, truth(rig, 1).b == 1 && truth(rig, 2).b == 2 && truth(rig, 3).b == 8);
		expect(rig, truth(rig, 9).b == 9 && truth(rig, 9).moves == 1);
		assert_string_equal(rig->drift.message,
				    "3A-3B is gone, 3A-8B appeared, 9A-9B appeared;");
	}
}

static void a_bad_port_fails_only_its_op(void **state)
{
	add_rigs("stuck=refuse");
	add_rigs("stuck=refuse partial=on");
	add_rigs("stuck=ignore");
	for_each_rig(rig) {
		order(rig, "port", "3A stuck");
		rig->config.settle_ms = SHORT_MS;
	}
	all_up();
	ALL_DO(STEER(1, 0, 1), STEER(2, 0, 2), STEER(3, 0, 3), STEER(4, 0, 4), STEER(5, 0, 5),
	       STEER(6, 0, 6));
	for_each_rig(rig)
		expect(rig, went(rig, "110111") && truth(rig, 1).moves == 1 && !rig->n_downs);
}

static void a_poll_waits_for_the_batch_and_follows_no_failure(void **state)
{
	struct rig *rig = add_rig(DRIVER_POLATIS_TL1, "settle=30 stuck=refuse");

	order(rig, "port", "2A stuck");
	all_up();
	for (int a = 1; a <= 2; a++) {
		submit(rig, (struct ocs_op[]){ STEER(a, 0, a) }, 1, false);
		evtimer_add(rig->unit->poll, &(struct timeval){});
		run_until(rig, !rig->busy);
		expect(rig, went(rig, a == 1 ? "1" : "0") && rig->n_polls == 1);
	}
}

static void bad_light_is_reported_and_none_is_unknown(void **state)
{
	add_rigs("stuck=list");
	add_rigs("stuck=list monitors=egress");
	add_rigs("stuck=list monitors=none");
	for_each_rig(rig) {
		order(rig, "port", "1B cut");
		order(rig, "port", "2B dirty 4");
		order(rig, "port", "3A stuck");
		rig->config.settle_ms = SHORT_MS;
	}
	all_up();
	ALL_DO(STEER(1, 0, 1), STEER(2, 0, 2), STEER(3, 0, 3));
	for_each_rig(rig) {
		size_t kind = (rig - rigs) / DRIVERS;

		expect(rig, rig->known && rig->batch.ops[1].done);
		expect(rig, reading(rig, A, 2)->loss == (kind ? OCS_UNKNOWN : 5500));
		expect(rig, reading(rig, A, 2)->power == (kind ? OCS_UNKNOWN : -1000));
		expect(rig, reading(rig, B, 3)->power == (kind == 2 ? OCS_UNKNOWN : -50000));
	}
}

/* Each fault strikes each of the commands of a change in turn. */
static void strike(const char *const *faults, size_t n_faults, int n_places)
{
	int failures = 0;

	for (size_t i = 0; i < n_faults * n_places; i++)
		add_rigs("");
	for_each_rig(rig)
		order(rig, "patch", "16 1");
	all_up();
	ALL_DO(STEER(1, 0, 2));
	for_each_rig(rig) {
		size_t i = (rig - rigs) / DRIVERS;

		rig->label = ocs_text("%s skip=%zu count=1", faults[i / n_places], i % n_places);
		rig->config.timeout_ms = 2 * SHORT_MS;
		rig->config.settle_ms = SHORT_MS;
		order(rig, "set", rig->label.text);
	}
	ALL_DO(STEER(1, 2, 3), STEER(2, 0, 2));
	for_each_rig(rig) {
		failures += !went(rig, "11");
		expect(rig, rig->known || strstr(log_text,
						 ocs_text("%s: unreachable", rig->name.text).text));
		order(rig, "set",
		      "slow=0 late=0 lose=off deny=off drop=off garble=off endless=off");
		rig->config.timeout_ms = PATIENCE_MS;
	}
	assert_true(failures >= (int)n_faults * DRIVERS);
	all_up();
	all_do(NULL, 0);
	for_each_rig(rig) {
		expect(rig, rig->known && truth(rig, 16).moves == 1);
		for (uint32_t a = 1; a <= 16; a++)
			expect(rig, reading(rig, A, a)->peer == truth(rig, a).b);
		expect(rig, !strstr(rig->drift.message, "16A"));
	}
}

static void spoilt_replies_never_mislead(void **state)
{
	static const char *const faults[] = { "garble=bytes", "garble=cut", "garble=numbers",
					      "garble=ctag", "deny=on" };

	strike(faults, ARRAY_SIZE(faults), 11);
}

static void lost_commands_and_connections_never_mislead(void **state)
{
	static const char *const faults[] = { "drop=before", "drop=after", "drop=midway",
					      "lose=on",     "slow=450",   "late=450" };

	strike(faults, ARRAY_SIZE(faults), 11);
}

static void endless_replies_end_and_stop_no_other_switch(void **state)
{
	struct rig *sound;

	add_rigs("endless=line");
	add_rigs("endless=rows");
	add_rigs("endless=reports");
	sound = add_rig(DRIVER_POLATIS_TL1, "");
	run_until(sound, sound->up);
	submit(sound, (struct ocs_op[]){ STEER(1, 0, 1) }, 1, false);
	run_until(sound, !sound->busy);
	expect(sound, went(sound, "1"));
	/* Long before their timeout. */
	for (struct rig *rig = rigs; rig < sound; rig++) {
		run_until(rig, rig->n_downs);
		expect(rig, !rig->n_ups && !strstr(rig->unit->logged.message, "no answer"));
		order(rig, "set", "offline=on");
	}
}

static void hold_a_make(void)
{
	static const char *const verbs[DRIVERS] = { "conn:add", "ENT-PATCH", "ENT-CRS" };

	add_rigs("takeover=on");
	all_up();
	for_each_rig(rig) {
		order(rig, "set", ocs_text("match=%s hang=on", verbs[rig->config.driver]).text);
		submit(rig, (struct ocs_op[]){ STEER(1, 0, 2) }, 1, false);
	}
	for_each_rig(rig)
		run_until(rig, rig->unit->change.sent);
}

static void time_out(uint64_t then_ms)
{
	for_each_rig(rig) {
		rig->config.timeout_ms = SHORT_MS;
		unit_expect(rig->unit);
		rig->config.timeout_ms = then_ms;
	}
	for_each_rig(rig) {
		run_until(rig, !rig->busy);
		expect(rig, went(rig, "unknown") && !rig->up);
		rig->config.timeout_ms = PATIENCE_MS;
	}
}

static void expect_down_until_it_lands(void)
{
	/* So many commands into the new connection, it has been listed more than once. */
	for_each_rig(rig) {
		run_until(rig, rig->unit->talk.tag > 12);
		expect(rig, !rig->up);
		order(rig, "set", "hang=off");
		run_until(rig, rig->up);
		expect(rig, truth(rig, 1).b == 2 && !rig->drift.message[0]);
	}
}

static void a_switch_stays_down_while_a_command_may_land(void **state)
{
	hold_a_make();
	time_out(PATIENCE_MS);
	expect_down_until_it_lands();
}

static void losing_the_kernel_forgets_no_command(void **state)
{
	hold_a_make();
	for_each_rig(rig)
		unit_restart(rig->unit, "lost touch with the kernel");
	expect_down_until_it_lands();
}

static void a_command_that_lands_later_still_is_owned_up_to(void **state)
{
	hold_a_make();
	time_out(SHORT_MS);
	all_up();
	for_each_rig(rig) {
		order(rig, "patch", "5 5");
		order(rig, "set", "hang=off");
		run_until(rig, truth(rig, 1).b == 2);
	}
	all_do(NULL, 0);
	for_each_rig(rig) {
		expect(rig, reading(rig, A, 1)->late && !reading(rig, A, 5)->late);
		expect(rig, rig->n_ups == 3 && strstr(rig->drift.message, "1A-2B made by a late"));
	}
}

static void a_session_that_idles_out_is_no_outage(void **state)
{
	add_rigs("");
	all_up();
	all_do(NULL, 0);
	for_each_rig(rig)
		run_until(rig, unit_now() > rig->unit->ready_at + 2 * SHORT_MS);
	for_each_rig(rig)
		order(rig, "drop", "");
	ALL_DO(STEER(1, 0, 1));
	for_each_rig(rig)
		expect(rig, went(rig, "1") && !rig->n_downs && count(rig, "connections") == 2);
}

/* Every test ends by looking for the password in the log. */
static void a_refused_login_is_named_and_not_hammered(void **state)
{
	for (int driver = DRIVER_POLATIS_TL1; driver < DRIVERS; driver++) {
		add_rig(driver, "echo=on refuse-login=on");
		add_rig(driver, "echo=on password=other");
	}
	for_each_rig(rig) {
		run_until(rig, rig->n_downs);
		expect(rig, strstr(rig->unit->logged.message, "login of admin; check its file"));
		expect(rig, rig->unit->retry_ms >= 2000);
	}
	talk_malformed(rigs->unit, "ACT-USER::admin:1::HUNTER2;");
	assert_non_null(strstr(rigs->unit->error.message, "ACT-USER::admin:1::***;"));
}

static void half_of_a_two_way_connection_can_go(void **state)
{
	static const char commands[] = "ACT-USER::admin:1::" PASSWORD ";\n"
				       "ENT-CRS::1.1.2,1.1.1:2::,2WAY;\n"
				       "ENT-CRS::1.1.3,1.1.4:3::,2WAY;\n";
	struct rig *rig = add_rig(DRIVER_CALIENT_TL1, "");
	struct sockaddr_in address = { .sin_family = AF_INET,
				       .sin_port = htons(rig->config.port),
				       .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
	int fd = socket(AF_INET, SOCK_STREAM, 0);

	assert_int_equal(connect(fd, (struct sockaddr *)&address, sizeof(address)), 0);
	assert_int_equal(write(fd, commands, strlen(commands)), strlen(commands));
	run_until(rig, truth(rig, 4).b == 3);
	close(fd);
	all_up();
	ALL_DO(STEER(1, 2, 0), STEER(3, 4, 0), STEER(4, 3, 5));
	expect(rig, went(rig, "111") && truth(rig, 2).b == 1);
}

/* One listing before the change, one after it, and one when the light has come. */
static void a_calient_is_not_listed_while_it_tunes(void **state)
{
	struct rig *rig = add_rig(DRIVER_CALIENT_TL1, "settle=250");

	all_up();
	order(rig, "set", "match=RTRV-CRS skip=3 deny=on");
	ALL_DO(STEER(1, 0, 2), STEER(2, 0, 1));
	expect(rig, went(rig, "11") && reading(rig, A, 1)->loss == 1500 && !count(rig, "refused"));
}

static void the_largest_switch(void **state)
{
	static struct ocs_op ops[OCS_MAX_PORTS];

	for (int i = 0; i < OCS_MAX_PORTS; i++)
		ops[i] = (struct ocs_op)STEER(i + 1, 0, OCS_MAX_PORTS - i);
	add_rigs("size=2048x2048");
	all_up();
	all_do(ops, OCS_MAX_PORTS);
	for_each_rig(rig)
		for (int i = 0; i < OCS_MAX_PORTS; i++)
			expect(rig, rig->batch.ops[i].done && reading(rig, A, i + 1)->loss == 1500);
	for_each_rig(rig)
		expect(rig, truth(rig, 2048).b == 1);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(int argc, char **argv)
{
	const struct CMUnitTest tests[] = {
		TEST(quirks_change_nothing),
		TEST(a_batch_is_one_command_and_a_poll_is_none),
		TEST(shutters),
		TEST(what_someone_else_made_stays),
		TEST(a_bad_port_fails_only_its_op),
		TEST(a_poll_waits_for_the_batch_and_follows_no_failure),
		TEST(bad_light_is_reported_and_none_is_unknown),
		TEST(spoilt_replies_never_mislead),
		TEST(lost_commands_and_connections_never_mislead),
		TEST(endless_replies_end_and_stop_no_other_switch),
		TEST(a_switch_stays_down_while_a_command_may_land),
		TEST(losing_the_kernel_forgets_no_command),
		TEST(a_command_that_lands_later_still_is_owned_up_to),
		TEST(a_session_that_idles_out_is_no_outage),
		TEST(a_refused_login_is_named_and_not_hammered),
		TEST(half_of_a_two_way_connection_can_go),
		TEST(a_calient_is_not_listed_while_it_tunes),
		TEST(the_largest_switch),
	};

	signal(SIGPIPE, SIG_IGN);
	cmocka_set_test_filter(argc > 1 ? argv[1] : NULL);
	return cmocka_run_group_tests(tests, NULL, NULL);
}
