// SPDX-License-Identifier: GPL-2.0-only
/* Seeded choices, and the names of what is chosen. */
#include "soak.h"

uint32_t roll(uint32_t limit)
{
	soak.dice = soak.dice * 6364136223846793005 + 1442695040888963407;
	return (soak.dice >> 32) * limit >> 32;
}

bool one_in(uint32_t count)
{
	return !roll(count);
}

unsigned int choose_flags(void)
{
	return (one_in(5) && !soak.plain ? OCS_DRY_RUN : 0) | soak.no_wait;
}

/* %OCS_TOPOLOGY_GRAPH stands for any. NULL if the pod has none. */
const struct shape *choose_shape(enum ocs_topology topology)
{
	const struct shape *chosen = NULL;
	uint32_t seen = 0;

	for (const struct shape *shape = soak.shapes; shape->sides[0]; shape++)
		if ((topology == OCS_TOPOLOGY_GRAPH || shape->topology == topology) &&
		    one_in(++seen))
			chosen = shape;
	return chosen;
}

/* NULL if there is none. */
struct slice *choose_slice(bool exists)
{
	struct slice *chosen = NULL;
	uint32_t seen = 0;

	for (struct slice *slice = model.slices + 1; slice <= model.slices + MAX_SLICES; slice++)
		if (!!slice->id == exists && one_in(++seen))
			chosen = slice;
	return chosen;
}

static bool is_cabled(const struct port *port)
{
	return port->cabled;
}

/* Most ports of a small pod have no cable, and those matter least. */
struct port *choose_port(void)
{
	if (one_in(4))
		return &model.ports[roll(2 * model.n_switches * model.n_ports)];
	return choose_port_if(is_cabled);
}

/* NULL if none fits. */
struct port *choose_port_if(bool (*fits)(const struct port *port))
{
	static struct port *found[ARRAY_SIZE(model.ports)];
	uint32_t count = 0;

	ocs_for_each_model_port(port)
		if (fits(port))
			found[count++] = port;
	return count ? found[roll(count)] : NULL;
}

uint32_t choose_chip(uint64_t chips)
{
	for (uint32_t skip = roll(ocs_popcount(chips)); skip; skip--)
		chips &= chips - 1;
	return ocs_lowest(chips);
}

struct ocs_port_name name_of(const struct port *port)
{
	struct ocs_port_name name = { .side = port->side, .number = port->number };

	snprintf(name.sw, sizeof(name.sw), "ocs%u", port->sw);
	return name;
}

struct ocs_text text_of(const struct port *port)
{
	return ocs_port_text(name_of(port).sw, port->side, port->number);
}

struct port *port_named(const char *sw, uint32_t side, uint32_t number)
{
	const char *digits = sw + strlen("ocs");
	uint32_t index;

	require(ocs_scan_number(&digits, model.n_switches - 1, &index) && number &&
			number <= model.n_ports,
		"there is no port %u on %s", number, sw);
	return port_at(index, side, number);
}
