/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Judges exported forwarding tables by their text alone, with none of the router's
 * code: it sends a packet between every pair of chips, counts them on each link, and
 * looks for a cycle among the channels that some packet took one after the other.
 */
#ifndef OCS_TESTING_WALK_H
#define OCS_TESTING_WALK_H

#include <ocs/route.h>
#include <stdlib.h>
#include <string.h>

#define WALK_CHANNELS 64
#define WALK_MAX_HOPS 200

struct walk_channel {
	char name[8];
	/* The first channel of the chip that is on the same link. */
	uint32_t link;
	uint32_t peer;
	uint32_t order;
};

struct walk_chip {
	struct walk_channel channels[WALK_CHANNELS];
	uint32_t count;
};

struct walk {
	/* What the text says. */
	uint32_t n_chips, period, vcs;
	double claimed;
	bool sprays;
	struct walk_chip *chips;
	/* By the destination's place in its period, then by the chip as seen from that period. */
	uint64_t *entries;

	/* By chip and channel: the load, and the channels that were taken next. */
	double (*load)[WALK_CHANNELS];
	uint64_t (*next)[WALK_CHANNELS];
	/* The first thing that is wrong, or NULL. */
	const char *fault;
	double throughput, mean_hops;
};

static uint64_t *walk_entry(const struct walk *w, uint32_t chip, uint32_t destination)
{
	uint32_t place = destination % w->period;

	return &w->entries[(size_t)place * w->n_chips +
			   (chip + w->n_chips + place - destination) % w->n_chips];
}

static uint32_t walk_number(void)
{
	return strtoul(strtok(NULL, "\n ") ?: "0", NULL, 10);
}

static void walk_read_channel(struct walk *w, struct walk_chip *chip)
{
	struct walk_channel *channel = &chip->channels[chip->count++ % WALK_CHANNELS];
	const char *name = strtok(NULL, " ");
	size_t port = strcspn(name, "/") + 1;

	snprintf(channel->name, sizeof(channel->name), "%s", name);
	channel->peer = walk_number();
	channel->order = walk_number();
	while (strncmp(chip->channels[channel->link].name, name, port))
		channel->link++;
	if (chip->count > WALK_CHANNELS || strtoul(name + port, NULL, 10) >= w->vcs)
		w->fault = "too many channels";
	if (channel > chip->channels && channel[-1].order >= channel->order)
		w->fault = "channels out of order";
}

static void walk_read_entry(struct walk *w, uint32_t chip)
{
	uint64_t *entry = walk_entry(w, chip, walk_number());

	for (const char *name = strtok(NULL, "\n "); name; name = strtok(NULL, "\n "))
		for (uint32_t i = 0; i < w->chips[chip].count; i++)
			*entry |= (uint64_t)!strcmp(w->chips[chip].channels[i].name, name) << i;
}

static void walk_read_head(struct walk *w, const char *word)
{
	if (!strcmp(word, "router"))
		w->sprays = !strcmp(strtok(NULL, "\n"), "spraypoint");
	else if (!strcmp(word, "chips"))
		w->n_chips = walk_number();
	else if (!strcmp(word, "period"))
		w->period = walk_number();
	else if (!strcmp(word, "vcs"))
		w->vcs = walk_number();
	else if (!strcmp(word, "throughput"))
		w->claimed = strtod(strtok(NULL, "\n"), NULL);
}

static void walk_read(struct walk *w, FILE *file)
{
	uint32_t chip = 0;
	char line[1024];

	while (fgets(line, sizeof(line), file) && strncmp(line, "chip 0 ", 7))
		walk_read_head(w, strtok(line, " "));
	if (!w->n_chips || !w->period)
		abort();
	w->chips = calloc(w->period, sizeof(*w->chips));
	w->entries = calloc((size_t)w->period * w->n_chips, sizeof(*w->entries));
	w->load = calloc(w->n_chips, sizeof(*w->load));
	w->next = calloc(w->n_chips, sizeof(*w->next));
	if (!w->chips || !w->entries || !w->load || !w->next)
		abort();
	while (!w->fault && fgets(line, sizeof(line), file)) {
		const char *word = strtok(line, " ");

		if (!strcmp(word, "to"))
			walk_read_entry(w, chip);
		else if (!strcmp(word, "channel"))
			walk_read_channel(w, &w->chips[chip]);
		else if (!strcmp(word, "chip") && walk_number() != ++chip)
			w->fault = "chips out of order";
		if (chip == w->period)
			w->fault = "more chips than a period";
	}
}

static uint32_t walk_peer(const struct walk *w, uint32_t chip, uint32_t channel)
{
	uint32_t place = chip % w->period,
		 peer = w->chips[place].channels[channel].peer + chip - place;

	return peer < w->n_chips ? peer : peer - w->n_chips;
}

/* The links of the text must be those of @graph: no more, no fewer. */
static void walk_check_links(struct walk *w, const struct ocs_graph *graph)
{
	int *surplus = calloc(w->n_chips, sizeof(*surplus));

	if (!surplus)
		abort();
	for (uint32_t chip = 0; chip < w->n_chips; chip++) {
		const struct walk_chip *table = &w->chips[chip % w->period];
		uint32_t links = 0;

		for (uint32_t i = 0; i < table->count; i++) {
			links += table->channels[i].link == i;
			surplus[walk_peer(w, chip, i)] += table->channels[i].link == i;
			if (table->channels[i].peer !=
			    table->channels[table->channels[i].link].peer)
				w->fault = "a link has two peers";
		}
		for (uint32_t arc = graph->first[chip]; arc < graph->first[chip + 1]; arc++)
			if (--surplus[graph->arcs[arc].to] < 0)
				w->fault = "a link is missing";
		if (links != graph->first[chip + 1] - graph->first[chip])
			w->fault = "a link is made up";
	}
	free(surplus);
}

/* The channels that a packet may take from @table, one a link, after one of order @after. */
static uint64_t walk_choices(const struct walk *w, const struct walk_chip *table, uint64_t entry,
			     int64_t after)
{
	uint64_t links = 0, choices = 0, all = 0;

	for (; entry && (w->sprays || !choices); entry &= entry - 1) {
		const struct walk_channel *channel = &table->channels[__builtin_ctzll(entry)];

		all |= UINT64_C(1) << channel->link;
		if (channel->order > after && !(links >> channel->link & 1)) {
			links |= UINT64_C(1) << channel->link;
			choices |= entry & -entry;
		}
	}
	return w->sprays && links != all ? 0 : choices;
}

/* @taken is where to note the next channels, and NULL at the source. */
static void walk_from(struct walk *w, uint32_t chip, uint32_t destination, int64_t after,
		      uint64_t *taken, double share, uint32_t hops)
{
	const struct walk_chip *table = &w->chips[chip % w->period];
	uint64_t entry = *walk_entry(w, chip, destination), choices;

	if (chip == destination || w->fault)
		return;
	if (w->sprays && !taken)
		entry = UINT64_MAX >> (WALK_CHANNELS - table->count);
	choices = walk_choices(w, table, entry, after);
	if (!choices || hops == WALK_MAX_HOPS)
		w->fault = "a packet does not arrive";
	if (taken)
		*taken |= choices;
	for (uint64_t left = choices; left; left &= left - 1) {
		uint32_t i = __builtin_ctzll(left);
		double part = share / __builtin_popcountll(choices);

		w->load[chip][table->channels[i].link] += part;
		walk_from(w, walk_peer(w, chip, i), destination, table->channels[i].order,
			  &w->next[chip][i], part, hops + 1);
	}
}

/* Depth first; @state is 1 for a channel on the stack, and 2 for one that is done. */
static bool walk_finds_cycle(const struct walk *w, uint8_t (*state)[WALK_CHANNELS], uint32_t chip,
			     uint32_t channel)
{
	if (state[chip][channel])
		return state[chip][channel] == 1;
	state[chip][channel] = 1;
	for (uint64_t left = w->next[chip][channel]; left; left &= left - 1)
		if (walk_finds_cycle(w, state, walk_peer(w, chip, channel), __builtin_ctzll(left)))
			return true;
	state[chip][channel] = 2;
	return false;
}

static bool walk_has_cycle(const struct walk *w)
{
	uint8_t(*state)[WALK_CHANNELS] = calloc(w->n_chips + 1, sizeof(*state));
	bool found = !state;

	for (uint32_t i = 0; !found && i < w->n_chips * WALK_CHANNELS; i++)
		found = walk_finds_cycle(w, state, i / WALK_CHANNELS, i % WALK_CHANNELS);
	free(state);
	return found;
}

static void walk_release(struct walk *w)
{
	free(w->chips);
	free(w->entries);
	free(w->load);
	free(w->next);
}

/* Read the text of @routes back, as a user would get it. */
static void walk_export(struct walk *w, const struct ocs_routes *routes)
{
	FILE *file = tmpfile();

	*w = (struct walk){};
	if (!file)
		abort();
	ocs_routes_write_head(routes, file);
	for (uint32_t chip = 0; chip < routes->period; chip++)
		ocs_routes_write_chip(routes, chip, file);
	rewind(file);
	walk_read(w, file);
	fclose(file);
	if (!w->fault)
		walk_check_links(w, routes->graph);
}

static void walk_all(struct walk *w)
{
	double most = 0, total = 0;

	for (uint32_t destination = 0; destination < w->n_chips; destination++)
		for (uint32_t chip = 0; chip < w->n_chips; chip++)
			walk_from(w, chip, destination, -1, NULL, 1, 0);
	for (uint32_t i = 0; i < w->n_chips * WALK_CHANNELS; i++) {
		double load = w->load[i / WALK_CHANNELS][i % WALK_CHANNELS];

		total += load;
		most = load > most ? load : most;
	}
	if (most) {
		w->throughput = (w->n_chips - 1) / most;
		w->mean_hops = total / w->n_chips / (w->n_chips - 1);
	}
	if (!w->fault && walk_has_cycle(w))
		w->fault = "the channel dependency graph has a cycle";
}

#endif
