// SPDX-License-Identifier: GPL-2.0-only
/* What a Polatis does, in either of its protocols. */
#include "mock.h"

enum mock_side mock_polatis_side(const struct mock_switch *sw, int number)
{
	return number > sw->n_ports[MOCK_A] ? MOCK_B : MOCK_A;
}

static int on_its_side(const struct mock_switch *sw, int number)
{
	return number - mock_polatis_side(sw, number) * sw->n_ports[MOCK_A];
}

struct mock_port *mock_polatis_port(const struct mock_switch *sw, int number)
{
	return mock_port(sw, mock_polatis_side(sw, number), on_its_side(sw, number));
}

int mock_polatis_peer(const struct mock_switch *sw, int number)
{
	int peer = mock_polatis_port(sw, number)->peer;

	return peer && mock_polatis_side(sw, number) == MOCK_A ? peer + sw->n_ports[MOCK_A] : peer;
}

double mock_polatis_power(const struct mock_switch *sw, int number)
{
	return mock_power(sw, mock_polatis_side(sw, number), on_its_side(sw, number)) / 100.0;
}

static bool is_such(const struct mock_switch *sw, int number, bool monitored)
{
	return mock_polatis_port(sw, number) &&
	       (!monitored || mock_is_monitored(sw, mock_polatis_side(sw, number)));
}

bool mock_polatis_choose(const struct mock_switch *sw, struct mock_list *list, bool monitored)
{
	for (int i = 0; i < list->count; i++)
		if (!is_such(sw, list->ports[i], monitored))
			return false;
	if (list->count)
		return true;
	for (int number = 1; mock_polatis_port(sw, number); number++)
		if (is_such(sw, number, monitored))
			list->ports[list->count++] = number;
	return true;
}

enum mock_verdict mock_polatis_add(struct mock_switch *sw, const struct mock_list *in,
				   const struct mock_list *out)
{
	enum mock_verdict verdict = MOCK_DONE;
	int good, n = sw->n_ports[MOCK_A];

	if (!in->count || in->count != out->count)
		return MOCK_BAD_PORT;
	for (good = 0; good < in->count && !verdict; good += !verdict)
		verdict = mock_may_join(sw, in->ports[good], out->ports[good] - n);
	for (int i = 0; i < good && (!verdict || sw->options.partial); i++)
		mock_join(sw, in->ports[i], out->ports[i] - n, false);
	return verdict;
}

/* The ingress port of the connection that has @number, or 0. */
static int ingress_of(const struct mock_switch *sw, int number)
{
	return mock_polatis_side(sw, number) == MOCK_A ? number : mock_polatis_peer(sw, number);
}

enum mock_verdict mock_polatis_delete(struct mock_switch *sw, const struct mock_list *ports)
{
	enum mock_verdict verdict = MOCK_DONE;
	int good;

	for (good = 0; good < ports->count && !verdict; good += !verdict)
		verdict = mock_polatis_port(sw, ports->ports[good])
				  ? mock_may_part(sw, ingress_of(sw, ports->ports[good]))
				  : MOCK_BAD_PORT;
	for (int i = 0; i < good && (!verdict || sw->options.partial); i++)
		mock_part(sw, ingress_of(sw, ports->ports[i]));
	return verdict;
}

void mock_polatis_product(const struct mock_switch *sw, char *product)
{
	snprintf(product, MOCK_TEXT,
		 sw->options.monitors ? "N-VST-%dx%d-LU1-DMHNV-801" : "I-OST-%dx%d-LU1-DMHNS",
		 sw->n_ports[MOCK_A], sw->n_ports[MOCK_B]);
}
