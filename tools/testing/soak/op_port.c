// SPDX-License-Identifier: GPL-2.0-only
/* What an operator does to ports and circuits by hand. */
#include "soak.h"

static bool is_shaky(const struct port *port)
{
	const struct unit *unit = &model.units[port->sw];

	return unit->erratic || port->flaw == STUCK || port->peer != port->want ||
	       (port->peer && across(port, port->peer)->flaw == STUCK);
}

static int if_up(const struct port *port)
{
	return model.units[port->sw].state ? -EHOSTDOWN : 0;
}

static unsigned int flags_with_force(void)
{
	unsigned int flags = choose_flags();

	return flags | (one_in(2) && soak.storm ? OCS_FORCE : 0);
}

/* A leftover that had to make way need not come back. */
static enum outcome judge_port(int err, int expected, bool shaky, unsigned int flags)
{
	enum outcome outcome = judge(err, expected, shaky, flags);

	if (outcome == UNDONE)
		model_loosen(NOBODY);
	return outcome;
}

enum outcome op_circuit_add(void)
{
	struct port *one = choose_port(), *other = across(one, 1 + roll(model.n_ports));
	unsigned int flags = choose_flags();
	struct ocs_port_name names[2];
	int expected = if_up(one);
	enum outcome outcome;
	bool wanted;

	if (one->want && one_in(2))
		other = across(one, one->want);
	wanted = one->want == other->number && one->owner != FOREIGN;
	if (wanted && one->peer == one->want)
		expected = 0;
	else if (!wanted && (user_of(one) || user_of(other) ||
			     (one->want != other->number && (one->want || other->want))))
		expected = -EBUSY;
	names[0] = name_of(one);
	names[1] = name_of(other);
	note("circuit add %s %s flags %#x", text_of(one).text, text_of(other).text, flags);
	outcome = judge_port(ocs_circuit_add(soak.client, &names[0], &names[1], flags, &soak.told,
					     &soak.error),
			     expected, is_shaky(one) || is_shaky(other) || if_up(one), flags);
	require(outcome != SAME || wanted, "nothing was done");
	if (outcome == DONE) {
		model_join(one, other->number, wanted ? one->owner : OPERATOR);
		one->severed = false;
		other->severed = false;
	}
	return outcome;
}

static bool is_of_no_slice(const struct port *port)
{
	return port->owner >= OPERATOR;
}

static enum outcome delete_circuit(struct port *port, unsigned int flags)
{
	struct ocs_port_name name;
	enum outcome outcome;
	int expected = 0;

	/* That would delete the leftover, which the port has in place of its circuit. */
	if (!port || (port->want && port->peer && port->peer != port->want))
		return SKIPPED;
	if (model.units[port->sw].erratic && if_up(port))
		return SKIPPED;
	if (is_slice(port->owner) && !(flags & OCS_FORCE))
		expected = -EBUSY;
	else if (port->peer)
		expected = if_up(port);
	name = name_of(port);
	note("circuit delete %s flags %#x", text_of(port).text, flags);
	outcome = judge_port(ocs_circuit_delete(soak.client, &name, flags, &soak.told, &soak.error),
			     expected, is_shaky(port), flags);
	require(outcome != SAME || (!port->peer && port->owner != OPERATOR), "nothing was done");
	if (outcome == DONE && is_slice(port->owner)) {
		port->severed = true;
		across(port, port->want)->severed = true;
		/* The flags last only while the mirror is away. */
		mirrors_check();
		require(!port->peer, "the circuit is still there");
	} else if (outcome == DONE) {
		model_join(port, 0, NOBODY);
	}
	return outcome;
}

enum outcome op_circuit_delete(void)
{
	struct port *port = one_in(4) ? choose_port() : choose_port_if(is_of_no_slice);

	return delete_circuit(port, flags_with_force());
}

static enum outcome set_block(struct port *port, bool block)
{
	unsigned int flags = flags_with_force();
	struct ocs_port_name name = name_of(port);
	int expected = if_up(port);
	enum outcome outcome;

	if (port->blocked == block)
		expected = 0;
	else if (block && is_slice(port->owner) && !(flags & OCS_FORCE))
		expected = -EBUSY;
	note("port %sblock %s flags %#x", block ? "" : "un", text_of(port).text, flags);
	outcome = judge(ocs_port_block(soak.client, &name, block, flags, &soak.told, &soak.error),
			expected, model.units[port->sw].erratic, flags);
	require(outcome != SAME || port->blocked == block, "nothing was done");
	if (outcome == DONE)
		port->blocked = block;
	return outcome;
}

/* A block on a cable is as good as a fault, so it waits for a storm. */
enum outcome op_port_block(void)
{
	struct port *port = choose_port();

	return soak.storm || !port->cabled || is_slice(port->owner) ? set_block(port, true)
								    : SKIPPED;
}

static bool is_blocked(const struct port *port)
{
	return port->blocked;
}

enum outcome op_port_unblock(void)
{
	struct port *port = one_in(10) ? choose_port() : choose_port_if(is_blocked);

	return port ? set_block(port, false) : SKIPPED;
}

static void move_cable(struct port *port, struct port *spare)
{
	uint32_t want = port->want, owner = port->owner;

	model_join(port, 0, NOBODY);
	port->cabled = false;
	model_plug(spare, port->end);
	model_join(spare, want, owner);
}

enum outcome op_port_replace(void)
{
	struct port *port = choose_port();
	struct port *spare = port_at(port->sw, port->side, 1 + roll(model.n_ports));
	const struct ocs_port_name names[] = { name_of(port), name_of(spare) };
	unsigned int flags = choose_flags() | (one_in(2) ? OCS_FORCE : 0);
	int expected = if_up(port);
	enum outcome outcome;

	if (!port->cabled)
		return SKIPPED;
	if (spare->cabled || spare->want || spare->peer || port->owner >= OPERATOR ||
	    (port->want && !(flags & OCS_FORCE)))
		expected = -EBUSY;
	note("port replace %s by %u flags %#x", text_of(port).text, spare->number, flags);
	outcome = judge(ocs_port_replace(soak.client, &names[0], &names[1], flags, &soak.told,
					 &soak.error),
			expected, if_up(port), flags);
	if (outcome == DONE)
		move_cable(port, spare);
	return outcome;
}

static bool is_severed(const struct port *port)
{
	return port->severed;
}

enum outcome op_switch_sync(void)
{
	unsigned int flags = choose_flags();
	const struct port *chosen;
	struct ocs_port_name name;
	enum outcome outcome;

	if (soak.urgent && !model.trouble)
		delete_circuit(choose_port_if(is_of_a_slice), OCS_FORCE);
	chosen = choose_port_if(is_severed);
	if (!chosen && !one_in(4))
		return SKIPPED;
	chosen = chosen ?: choose_port();
	name = name_of(chosen);
	note("switch sync %s flags %#x", name.sw, flags);
	outcome = judge(ocs_switch_sync(soak.client, name.sw, flags, &soak.told, &soak.error),
			if_up(chosen), false, flags);
	if (outcome != DONE)
		return outcome;
	ocs_for_each_model_port(port)
		port->severed &= port->sw != chosen->sw;
	return soak.told.added || soak.told.removed ? DONE : SAME;
}
