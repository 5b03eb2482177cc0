// SPDX-License-Identifier: GPL-2.0-only
/* Every option of a switch, once: for parsing and for the help. */
#include <stddef.h>

#include "mock.h"

#define FIELD(field) offsetof(struct mock_options, field)
#define TEXT "TEXT"
#define FLAG "off|on"

/* @values is TEXT, a list of words with bars between them, or the unit of a number. */
static const struct option {
	const char *name;
	size_t offset;
	const char *values;
	const char *initial;
	const char *help;
} table[] = {
	{ .help = "The unit" },
	{ "size", FIELD(size), TEXT, "16x16", "A ports x B ports; a new size starts dark" },
	{ "serial", FIELD(serial), TEXT, "", "its serial number; empty for one from its name" },
	{ "unit", FIELD(unit), TEXT, "", "the name in TL1 headers; empty for an unnamed unit" },
	{ "user", FIELD(user), TEXT, "admin", "for TL1" },
	{ "password", FIELD(password), TEXT, "secret", "for TL1" },
	{ "settle", FIELD(settle), "MS", "0", "how long a mirror takes; all move side by side" },
	{ "monitors", FIELD(monitors), "none|egress|all", "none", "the ports that measure power" },
	{ "stale", FIELD(stale), "MS", "0", "after a move has settled, power reads as before it" },

	{ .help = "What is unknown or unconfirmed" },
	{ "waits", FIELD(waits), FLAG, "on", "*opc? and the reply to a TL1 change wait to settle" },
	{ "overlap", FIELD(overlap), FLAG, "on", "a change starts while earlier replies wait" },
	{ "takeover", FIELD(takeover), FLAG, "on", "adding over a used port silently moves it" },
	{ "partial", FIELD(partial), FLAG, "off", "a list with a bad port is applied up to it" },
	{ "stuck", FIELD(stuck), "ignore|refuse|list", "ignore",
	  "a change to a stuck port is silently skipped, gets an error, or is listed as made" },
	{ "sessions", FIELD(sessions), "N", "0", "close connections past this many; 0 for any" },
	{ "idle", FIELD(idle), "MS", "0", "close a connection that is silent this long" },
	{ "line-limit", FIELD(line_limit), "BYTES", "0", "refuse a longer command" },
	{ "list-limit", FIELD(list_limit), "N", "0", "refuse a list of more ports" },
	{ "pace", FIELD(pace), "MS", "0", "count a command as hasty if it follows sooner" },
	{ "ranges", FIELD(ranges), FLAG, "on", "accept (@1:8) and 1&&8" },

	{ .help = "Likewise, for SCPI" },
	{ "opc", FIELD(opc), TEXT, "1", "the reply to *opc?" },
	{ "free-peer", FIELD(free_peer), TEXT, "\"\"", "the reply to port? for a free port" },
	{ "only-disturbs", FIELD(only_disturbs), FLAG, "off", "'only' moves unchanged pairs too" },
	{ "join", FIELD(join), "semicolon|lines|first", "semicolon",
	  "two queries on a line give one line, two lines, or only the first reply" },
	{ "pair-list", FIELD(pair_list), FLAG, "off", "list as (@1),(@17);(@2),(@18)" },
	{ "error-queue", FIELD(error_queue), "N", "16", "errors kept before -350, up to 64" },
	{ "error-reply", FIELD(error_reply), FLAG, "off", "an error is also sent at once" },
	{ "boot", FIELD(boot), "dark|rest|aut", "dark", "with aut, circuits outlast a reboot" },

	{ .help = "Likewise, for TL1" },
	{ "deny-word", FIELD(deny_word), TEXT, "DENY", "the status of a refusal" },
	{ "closed-word", FIELD(closed_word), TEXT, "CLOSED", "the state of a closed shutter" },
	{ "login-code", FIELD(login_code), TEXT, "PLNA", "the code for 'not logged in'" },
	{ "bare-header", FIELD(bare_header), FLAG, "off", "no second LF, and another date layout" },
	{ "mute-works", FIELD(mute_works), FLAG, "on", "OPR-ARC-EQPT and INH-MSG stop chatter" },
	{ "prompt", FIELD(prompt), FLAG, "off", "send 'agent>' after each reply" },
	{ "page", FIELD(page), "ROWS", "0", "send long lists as several COMPLD pages" },
	{ "page-mark", FIELD(page_mark), FLAG, "off", "pages before the last end in > and not ;" },
	{ "needs-act", FIELD(needs_act), FLAG, "off", "Calient: no light until ACT-CRS" },
	{ "needs-canc", FIELD(needs_canc), FLAG, "off", "Calient: no DLT-CRS before CANC-CRS" },
	{ "dark-fails", FIELD(dark_fails), FLAG, "off", "Calient: OC=FAIL with no light sent in" },
	{ "sparse-names", FIELD(sparse_names), FLAG, "off", "Calient: port names have gaps" },

	{ .help = "Faults of the whole switch" },
	{ "split", FIELD(split), "BYTES", "0", "send replies in pieces of this size" },
	{ "split-gap", FIELD(split_gap), "MS", "1", "with this pause between them" },
	{ "chatter", FIELD(chatter), FLAG, "off", "TL1: reports and alarms before every page" },
	{ "echo", FIELD(echo), FLAG, "off", "send each command back" },
	{ "refuse-login", FIELD(refuse_login), FLAG, "off", "TL1: even with the right password" },
	{ "offline", FIELD(offline), FLAG, "off", "close every connection, old or new" },

	{ .help = "Faults that strike a command" },
	{ "match", FIELD(match), TEXT, "", "only commands that have this in them, in any case" },
	{ "skip", FIELD(skip), "N", "0", "let this many of those pass first" },
	{ "count", FIELD(count), "N", "0", "after this many, clear this group; 0 for never" },
	{ "slow", FIELD(faults.slow), "MS", "0", "apply it, and reply this much later" },
	{ "late", FIELD(faults.late), "MS", "0",
	  "apply it and those behind it this much later, even if the client has gone" },
	{ "hang", FIELD(faults.hang), FLAG, "off", "the same, until hang=off; count is ignored" },
	{ "lose", FIELD(faults.lose), FLAG, "off", "neither apply it nor reply" },
	{ "deny", FIELD(faults.deny), FLAG, "off", "refuse it with an error" },
	{ "drop", FIELD(faults.drop), "off|before|after|midway", "off",
	  "close the connection before or after applying it, or halfway through the reply" },
	{ "garble", FIELD(faults.garble), "off|bytes|cut|numbers|ctag", "off",
	  "the reply has stray bytes, lacks its second half, has huge numbers or another ctag" },
	{ "endless", FIELD(faults.endless), "off|line|rows|reports", "off",
	  "the reply runs on as one line, as rows, or is replaced by reports without end" },
};

static int choose(const char *values, const char *word)
{
	for (int index = 0; *values; index++) {
		size_t length = strcspn(values, "|");

		if (length == strlen(word) && !strncmp(values, word, length))
			return index;
		values += length + !!values[length];
	}
	return -1;
}

static bool set(struct mock_options *options, const struct option *option, const char *value)
{
	void *field = (char *)options + option->offset;
	int number;

	if (!strcmp(option->values, TEXT))
		return snprintf(field, MOCK_TEXT, "%s", value) < MOCK_TEXT;
	if (strchr(option->values, '|')) {
		number = choose(option->values, value);
	} else {
		number = mock_scan(&value);
		if (*value)
			return false;
	}
	*(int *)field = number;
	return number >= 0;
}

const char *mock_options_set(struct mock_options *options, char *words)
{
	for (char *rest, *word = strtok_r(words, " ", &rest); word;
	     word = strtok_r(NULL, " ", &rest)) {
		size_t length = strcspn(word, "=");
		bool known = false;

		for (const struct option *o = table; o < table + MOCK_COUNT(table); o++)
			if (o->name && word[length] && strlen(o->name) == length &&
			    !strncmp(o->name, word, length))
				known = set(options, o, word + length + 1);
		if (!known)
			return word;
	}
	return NULL;
}

void mock_options_init(struct mock_options *options, const struct mock_protocol *protocol)
{
	char *words = mock_must(strdup(protocol->defaults));

	for (const struct option *o = table; o < table + MOCK_COUNT(table); o++)
		if (o->name)
			set(options, o, o->initial);
	mock_options_set(options, words);
	free(words);
}

void mock_options_help(void)
{
	for (const struct option *o = table; o < table + MOCK_COUNT(table); o++) {
		if (o->name)
			printf("  %s=%s (%s)\n      %s\n", o->name, o->values,
			       *o->initial ? o->initial : "empty", o->help);
		else
			printf("\n%s:\n", o->help);
	}
}
