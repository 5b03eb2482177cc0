// SPDX-License-Identifier: LGPL-2.1-or-later
/* Reading tables, and writing them as text. */
#include "internal.h"

static int compare_channels(const void *left, const void *right)
{
	return (int)((const struct ocs_channel *)left)->order -
	       (int)((const struct ocs_channel *)right)->order;
}

/* A file may give a chip two links in what looks like one direction. Exits are sorted by it. */
static bool has_directions(const struct ocs_exit *exits, uint32_t count)
{
	for (uint32_t i = 0; i < count; i++)
		if (exits[i].dir == OCS_NONE || (i && exits[i].dir == exits[i - 1].dir))
			return false;
	return true;
}

uint32_t ocs_routes_channels(const struct ocs_routes *routes, uint32_t chip,
			     struct ocs_channel *channels)
{
	const struct ocs_tables *tables = routes->tables;
	uint32_t first = routes->graph->first[chip], ports = routes->graph->first[chip + 1] - first;
	const struct ocs_exit *exits = tables->exits + first;
	bool named = has_directions(exits, ports);

	for (uint32_t i = 0; i < ports * routes->vcs; i++) {
		uint32_t port = i / routes->vcs, vc = i % routes->vcs;
		uint32_t step = ocs_step_of(tables, first + port, vc % tables->vcs);
		struct ocs_text name = named ? ocs_text("%s/%u", ocs_dir_name(exits[port].dir), vc)
					     : ocs_text("p%u/%u", port, vc);

		/* Spraypoint's tables order one virtual channel, and the rest repeat it. */
		channels[i] = (struct ocs_channel){
			.port = port,
			.vc = vc,
			.peer = exits[port].to,
			.order = step / tables->n_copies + vc / tables->vcs * tables->n_orbits,
		};
		memcpy(channels[i].name, name.text, strnlen(name.text, sizeof(channels->name) - 1));
	}
	qsort(channels, (size_t)ports * routes->vcs, sizeof(*channels), compare_channels);
	return ports * routes->vcs;
}

bool ocs_routes_use(const struct ocs_routes *routes, uint32_t chip, uint32_t destination,
		    const struct ocs_channel *channel)
{
	const struct ocs_tables *tables = routes->tables;
	uint32_t copy = chip / tables->period + tables->n_copies - destination / tables->period;
	uint32_t step = channel->order % (tables->n_orbits * tables->vcs) * tables->n_copies +
			copy % tables->n_copies;

	return ocs_row(tables, destination % tables->period)[step / 64] >> step % 64 & 1;
}

char *ocs_routes_entry(const struct ocs_routes *routes, uint32_t chip, uint32_t destination,
		       const struct ocs_channel *channels, uint32_t count, char *text)
{
	char *end = text;

	*end = '\0';
	for (const struct ocs_channel *c = channels; c < channels + count; c++)
		if (ocs_routes_use(routes, chip, destination, c))
			end = stpcpy(stpcpy(end, end == text ? "" : " "), c->name);
	return text;
}

void ocs_routes_write_head(const struct ocs_routes *routes, FILE *file)
{
	fprintf(file, "ocs-routes %u\nrouter %s\nchips %u\nperiod %u\nvcs %u\n", OCS_ROUTES_VERSION,
		ocs_router_name(routes->router), routes->graph->n_chips, routes->period,
		routes->vcs);
	fprintf(file, "throughput %.4f\nmean-hops %.4f\n", routes->throughput, routes->mean_hops);
}

void ocs_routes_write_chip(const struct ocs_routes *routes, uint32_t chip, FILE *file)
{
	const struct ocs_chip *place = &routes->graph->chips[chip];
	struct ocs_channel channels[OCS_MAX_CHIP_CHANNELS];
	uint32_t count = ocs_routes_channels(routes, chip, channels);
	char text[OCS_MAX_ENTRY_TEXT];

	fprintf(file, "chip %u %s\n", chip,
		ocs_chip_text(&routes->graph->pod, place->cube, place->chip).text);
	for (const struct ocs_channel *c = channels; c < channels + count; c++)
		fprintf(file, "channel %s %u %u\n", c->name, c->peer, c->order);
	for (uint32_t to = 0; to < routes->graph->n_chips; to++)
		if (to != chip)
			fprintf(file, "to %u %s\n", to,
				ocs_routes_entry(routes, chip, to, channels, count, text));
}
