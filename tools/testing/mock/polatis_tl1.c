// SPDX-License-Identifier: GPL-2.0-only
/* The verbs of a Polatis. */
#include "tl1.h"

#define ocs_for_each_listed(number, list) \
	for (const int *(number) = (list).ports; (number) < (list).ports + (list).count; (number)++)

static bool read_ports(struct mock_tl1 *tl1, const char *text, struct mock_list *list)
{
	return mock_read_list(tl1->sw, text, '&', "&&", list);
}

/* No ports means all. */
static bool choose(struct mock_tl1 *tl1, struct mock_list *list, bool monitored)
{
	return read_ports(tl1, tl1->aid, list) && mock_polatis_choose(tl1->sw, list, monitored);
}

static enum mock_tl1_error identity(struct mock_tl1 *tl1)
{
	char product[MOCK_TEXT];

	mock_polatis_product(tl1->sw, product);
	mock_tl1_row(tl1, "Polatis,%s,OXC,6.5.2.18", product);
	return MOCK_TL1_COMPLD;
}

static enum mock_tl1_error inventory(struct mock_tl1 *tl1)
{
	if (strcasecmp(tl1->aid, "OCS"))
		return MOCK_TL1_BAD_ARGUMENT;
	mock_tl1_row(tl1, "OCS:PN=MOCK,SN=%s,REV=1", tl1->sw->options.serial);
	return MOCK_TL1_COMPLD;
}

static enum mock_tl1_error equipment(struct mock_tl1 *tl1)
{
	struct mock_switch *sw = tl1->sw;
	struct mock_list list;

	if (!strcasecmp(tl1->aid, "SYSTEM") && !strcasecmp(tl1->named, "PARAMETER=SIZE")) {
		mock_tl1_row(tl1, "SYSTEM:SIZE=%dx%d", sw->n_ports[MOCK_A], sw->n_ports[MOCK_B]);
		return MOCK_TL1_COMPLD;
	}
	if (strcasecmp(tl1->aid, "PMON") || strcasecmp(tl1->named, "PARAMETER=CONFIG"))
		return MOCK_TL1_BAD_ARGUMENT;
	if (!sw->options.monitors)
		return MOCK_TL1_UNSUPPORTED;
	list.count = 0;
	mock_polatis_choose(sw, &list, true);
	ocs_for_each_listed(number, list)
		mock_tl1_row(tl1, "PMON::PORT=%d,MODE=%s", *number,
			     mock_polatis_side(sw, *number) == MOCK_A ? "INPUT" : "OUTPUT");
	return MOCK_TL1_COMPLD;
}

static enum mock_tl1_error add(struct mock_tl1 *tl1)
{
	struct mock_list in, out;

	if (!read_ports(tl1, mock_cut(&tl1->aid, ','), &in) || !read_ports(tl1, tl1->aid, &out))
		return MOCK_TL1_BAD_ARGUMENT;
	return mock_tl1_error_of(mock_polatis_add(tl1->sw, &in, &out));
}

/* The pair form, which has a comma, is no list. */
static enum mock_tl1_error delete_ports(struct mock_tl1 *tl1)
{
	struct mock_list list;

	if (!strcasecmp(tl1->aid, "ALL")) {
		tl1->sw->counts.delete_alls++;
		mock_part_all(tl1->sw);
		return MOCK_TL1_COMPLD;
	}
	if (!read_ports(tl1, tl1->aid, &list) || !list.count)
		return MOCK_TL1_BAD_ARGUMENT;
	return mock_tl1_error_of(mock_polatis_delete(tl1->sw, &list));
}

static enum mock_tl1_error patches(struct mock_tl1 *tl1)
{
	bool named[2 * MOCK_MAX_PORTS + 1] = {};
	struct mock_list list;

	if (!choose(tl1, &list, false))
		return MOCK_TL1_BAD_ARGUMENT;
	ocs_for_each_listed(number, list)
		named[*number] = true;
	for (int a = 1; a <= tl1->sw->n_ports[MOCK_A]; a++) {
		int peer = mock_polatis_peer(tl1->sw, a);

		if (peer && (named[a] || named[peer]))
			mock_tl1_row(tl1, "%d,%d", a, peer);
	}
	return MOCK_TL1_COMPLD;
}

static enum mock_tl1_error block(struct mock_tl1 *tl1, bool blocked)
{
	struct mock_list list;

	if (!*tl1->aid || !choose(tl1, &list, false))
		return MOCK_TL1_BAD_ARGUMENT;
	ocs_for_each_listed(number, list)
		mock_polatis_port(tl1->sw, *number)->blocked = blocked;
	return MOCK_TL1_COMPLD;
}

static enum mock_tl1_error close_shutters(struct mock_tl1 *tl1)
{
	return block(tl1, true);
}

static enum mock_tl1_error open_shutters(struct mock_tl1 *tl1)
{
	return block(tl1, false);
}

static enum mock_tl1_error shutters(struct mock_tl1 *tl1)
{
	const char *closed = tl1->sw->options.closed_word;
	struct mock_list list;

	if (!choose(tl1, &list, false))
		return MOCK_TL1_BAD_ARGUMENT;
	ocs_for_each_listed(number, list)
		mock_tl1_row(tl1, "%d:%s", *number,
			     mock_polatis_port(tl1->sw, *number)->blocked ? closed : "OPEN");
	return MOCK_TL1_COMPLD;
}

static enum mock_tl1_error choose_monitors(struct mock_tl1 *tl1, struct mock_list *list)
{
	list->count = 0;
	if (!tl1->sw->options.monitors)
		return MOCK_TL1_UNSUPPORTED;
	if (choose(tl1, list, true))
		return MOCK_TL1_COMPLD;
	list->count = 0;
	return MOCK_TL1_BAD_ARGUMENT;
}

static enum mock_tl1_error power(struct mock_tl1 *tl1)
{
	struct mock_list list;
	enum mock_tl1_error err = choose_monitors(tl1, &list);

	ocs_for_each_listed(number, list)
		mock_tl1_row(tl1, "%d:%.2f", *number, mock_polatis_power(tl1->sw, *number));
	return err;
}

static enum mock_tl1_error monitor_settings(struct mock_tl1 *tl1)
{
	struct mock_list list;
	enum mock_tl1_error err = choose_monitors(tl1, &list);

	ocs_for_each_listed(number, list)
		mock_tl1_row(tl1, "%d:1310,0.00,4", *number);
	return err;
}

static enum mock_tl1_error labels(struct mock_tl1 *tl1)
{
	struct mock_list list;

	if (!choose(tl1, &list, false))
		return MOCK_TL1_BAD_ARGUMENT;
	ocs_for_each_listed(number, list)
		mock_tl1_row(tl1, "%d:%s", *number,
			     mock_polatis_port(tl1->sw, *number)->label ?: "");
	return MOCK_TL1_COMPLD;
}

static enum mock_tl1_error set_label(struct mock_tl1 *tl1)
{
	static const char key[] = "LABEL=\"";
	struct mock_list list;
	struct mock_port *port;
	const char *label;

	if (!choose(tl1, &list, false) || list.count != 1 ||
	    strncasecmp(tl1->named, key, strlen(key)))
		return MOCK_TL1_BAD_ARGUMENT;
	label = tl1->named + strlen(key);
	port = mock_polatis_port(tl1->sw, *list.ports);
	free(port->label);
	port->label = mock_must(strndup(label, strcspn(label, "\"")));
	return MOCK_TL1_COMPLD;
}

static const struct mock_tl1_verb verbs[] = {
	{ "ACT-USER", mock_tl1_log_in, false },
	{ "CANC-USER", mock_tl1_log_out, false },
	{ "OPR-ARC-EQPT", mock_tl1_mute, false },
	{ "RTRV-HDR", mock_tl1_accept, false },
	{ "RTRV-NETYPE", identity, false },
	{ "RTRV-INV", inventory, false },
	{ "RTRV-EQPT", equipment, false },
	{ "ED-EQPT", mock_tl1_accept, false },
	{ "ENT-PATCH", add, true },
	{ "DLT-PATCH", delete_ports, true },
	{ "RTRV-PATCH", patches, false },
	{ "OPR-PORT-SHUTTER", close_shutters, true },
	{ "RLS-PORT-SHUTTER", open_shutters, true },
	{ "RTRV-PORT-SHUTTER", shutters, false },
	{ "RTRV-PORT-POWER", power, false },
	{ "RTRV-PORT-PMON", monitor_settings, false },
	{ "SET-PORT-PMON", mock_tl1_accept, true },
	{ "SET-PORT-ATTEN", mock_tl1_accept, true },
	{ "RTRV-PORT-LABEL", labels, false },
	{ "ED-PORT-LABEL", set_label, true },
	{},
};

static const struct mock_tl1_dialect dialect = {
	.verbs = verbs,
	.unnamed = "( nil )",
	.texts = {
		[MOCK_TL1_BAD_LOGIN] = "Privilege, illegal command code",
		[MOCK_TL1_NO_LOGIN] = "Privilege, login not active",
		[MOCK_TL1_BAD_ARGUMENT] = "Input, invalid access identifier",
		[MOCK_TL1_UNSUPPORTED] = "Input, invalid command",
		[MOCK_TL1_FAILED] = "Status, requested operation failed",
	},
};

static void run(struct mock_session *session, char *command, struct mock_reply *reply)
{
	mock_tl1_run(&dialect, session, command, reply);
}

const struct mock_protocol mock_polatis_tl1 = {
	.name = "polatis-tl1",
	.defaults = "",
	.ends = ";",
	.is_change = mock_tl1_is_change,
	.run = run,
	.report = mock_tl1_report,
};
