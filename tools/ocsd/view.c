// SPDX-License-Identifier: GPL-2.0-only
/* What the unit last said of its circuits, and how that differs from the time before. */
#include "unit.h"

#define MAX_NAMED 6

/* Keeps what is known if the size is the same. */
bool view_resize(struct unit *unit, uint32_t n_a, uint32_t n_b)
{
	struct change *change = &unit->change;
	size_t n = (size_t)n_a + n_b;

	if (!n_a || !n_b)
		return false;
	if (unit->mirrors && n_a == unit_n_a(unit) && n == unit_n_ports(unit))
		return true;
	free(change->lists);
	free(change->wanted);
	free(unit->mirrors);
	change->lists = calloc(3 * n, sizeof(*change->lists));
	change->wanted = calloc(n_a + n, sizeof(*change->wanted));
	unit->mirrors = change->lists && change->wanted ? calloc(n + 1, sizeof(*unit->mirrors))
							: NULL;
	unit->n_ports[OCS_SIDE_A] = unit->mirrors ? n_a : 0;
	unit->n_ports[OCS_SIDE_B] = unit->mirrors ? n_b : 0;
	unit->listed = false;
	return unit->mirrors;
}

bool view_join(struct unit *unit, uint32_t one, uint32_t other)
{
	uint32_t a = MIN(one, other), b = MAX(one, other);
	struct mirror *mirrors = unit->mirrors;

	if (a > unit_n_a(unit) || b <= unit_n_a(unit))
		return false;
	if (mirrors[a].peer || mirrors[b].peer)
		return mirrors[a].peer == b;
	mirrors[a].peer = b;
	mirrors[b].peer = a;
	return true;
}

bool view_has_strays(const struct unit *unit)
{
	for (uint32_t a = 1; a <= unit_n_a(unit); a++)
		if (unit->mirrors[a].stray)
			return true;
	return false;
}

/**
 * struct drift - changes that no batch asked for
 * @count: how many
 * @text: the first few, in words
 */
struct drift {
	size_t count;
	struct ocs_error text;
};

static void note(struct drift *drift, const struct unit *unit, uint32_t port, uint32_t peer,
		 const char *what)
{
	if (drift->count++ < MAX_NAMED)
		ocs_error_add(&drift->text, "%s%s%s%s %s", drift->count > 1 ? ", " : "",
			      unit_port_text(unit, port).text, peer ? "-" : "",
			      peer ? unit_port_text(unit, peer).text : "", what);
}

static void compare_circuit(struct unit *unit, uint32_t a, struct drift *drift)
{
	struct mirror *mirror = &unit->mirrors[a];
	bool ours = mirror->stray && (mirror->peer == mirror->stray_goal || !mirror->peer);

	mirror->late = ours && mirror->peer;
	if (mirror->sent && (mirror->peer == mirror->goal || !mirror->peer))
		return;
	unit->landed |= ours;
	mirror->stray &= mirror->peer != mirror->stray_goal;
	/* Until the switch is up again, the core expects either outcome. */
	if (ours && !unit->ready)
		return;
	if (mirror->known)
		note(drift, unit, a, mirror->known, ours ? "broken by a late command" : "is gone");
	if (mirror->peer)
		note(drift, unit, a, mirror->peer, ours ? "made by a late command" : "appeared");
}

static int compare(struct unit *unit)
{
	uint64_t now = unit_now();
	struct drift drift = {};

	for (uint32_t port = 1; port <= unit_n_ports(unit); port++) {
		struct mirror *mirror = &unit->mirrors[port];
		bool shut = mirror_is_shut(mirror);

		mirror->stray &= now < unit->strays_end;
		if (mirror->peer != mirror->known) {
			if (port <= unit_n_a(unit))
				compare_circuit(unit, port, &drift);
			if (mirror->known)
				mirror->vacated = now;
		} else if (shut != mirror->was_shut && !mirror->sent) {
			note(&drift, unit, port, 0, shut ? "was blocked" : "was unblocked");
		}
		mirror->known = mirror->peer;
		mirror->was_shut = shut;
	}
	if (drift.count > MAX_NAMED)
		ocs_error_add(&drift.text, ", and %zu more", drift.count - MAX_NAMED);
	if (drift.count && unit->listed) {
		log_warning("%s: drift: %s", unit->config->name, drift.text.message);
		unit->hooks->drift(unit->data, drift.text.message);
	}
	unit->listed = true;
	return unit->after_listing(unit);
}

void view_ask(struct unit *unit, bool with_state)
{
	const struct protocol *protocol = unit->protocol;

	for (uint32_t port = 1; port <= unit_n_ports(unit); port++) {
		struct mirror *mirror = &unit->mirrors[port];

		mirror->peer = 0;
		mirror->inactive = false;
		mirror->tuning = false;
		mirror->failed &= !!protocol->ask_state;
	}
	protocol->ask_circuits(unit);
	if (with_state && protocol->ask_state)
		protocol->ask_state(unit);
}

int view_send(struct unit *unit, step_fn next)
{
	unit->after_listing = next;
	return talk_send(unit, compare);
}
