// SPDX-License-Identifier: LGPL-2.1-or-later
/*
 * Which fibre is in which socket. The search starts from the plan and keeps
 * making the exchange of two fibres that explains the most reports. Where
 * another exchange would explain as many, the evidence cannot tell them apart,
 * and the finding names the ports of both.
 */
#include "survey.h"

/* Reports with no names in them are matched pair by pair, which is quadratic. */
#define MAX_NAMELESS 512
#define MAX_TIES 4
#define MOVES_SHOWN 8

struct exchange {
	uint32_t one;
	uint32_t other;
};

struct choice {
	int gain;
	size_t count;
	struct exchange ties[MAX_TIES];
};

struct search {
	struct ocs_survey *survey;
	/* The fibres whose reports are not explained. */
	uint32_t *odd;
	uint32_t n_odd;
	/* Sockets that belong in one finding form a ring of these links; 0 outside any. */
	uint32_t *ring;
	uint32_t *group;
};

/*
 * Light passes a circuit either way, so a duplex link also works with its sender in the B socket.
 * Then, and only then, the switch sees no source at the A socket.
 */
static bool is_on_wrong_side(const struct ocs_survey *survey, const struct ocs_sight *sights,
			     uint32_t fibre)
{
	const struct ocs_sight *socket = &sights[survey->socket[fibre]];
	bool no_source = socket->path == OCS_PATH_NO_SOURCE;

	if (socket->path == OCS_PATH_UNMEASURED || socket->path > OCS_PATH_NO_SOURCE ||
	    socket->is_a == no_source)
		return false;
	return ocs_cable_is_duplex(ocs_cable_on(&survey->map, fibre));
}

static bool is_odd(const struct ocs_survey *survey, const struct ocs_sight *sights, uint32_t fibre)
{
	uint32_t socket = survey->socket[fibre], partner = sights[socket].partner;

	if (!sights[fibre].reported)
		return false;
	switch (sights[fibre].heard) {
	case OCS_HEARD_PEER:
		return !partner || survey->occupant[partner] != sights[fibre].peer ||
		       is_on_wrong_side(survey, sights, fibre);
	case OCS_HEARD_LIGHT:
		return !partner;
	case OCS_HEARD_NOBODY:
		return ocs_expects_light(survey, sights, socket);
	default:
		return false;
	}
}

static bool is_ever_odd(const struct ocs_survey *survey, uint32_t fibre)
{
	for (uint32_t setting = 0; setting < survey->n_settings; setting++)
		if (is_odd(survey, survey->sights[setting], fibre))
			return true;
	return false;
}

/* The odd reports among those that an exchange could change. */
static int count_odd(const struct ocs_survey *survey, struct exchange sockets)
{
	int count = 0;

	for (uint32_t setting = 0; setting < survey->n_settings; setting++) {
		const struct ocs_sight *sights = survey->sights[setting];
		uint32_t near[] = { sockets.one, sockets.other, sights[sockets.one].partner,
				    sights[sockets.other].partner };

		for (int i = 0; i < (near[2] == sockets.other ? 2 : 4); i++)
			count += near[i] && is_odd(survey, sights, survey->occupant[near[i]]);
	}
	return count;
}

static void weigh(struct ocs_survey *survey, struct choice *choice, uint32_t one, uint32_t other,
		  bool must_explain_both)
{
	struct exchange sockets = { MIN(one, other), MAX(one, other) };
	int gain;

	if (!sockets.one || one == other)
		return;
	gain = count_odd(survey, sockets);
	ocs_exchange(survey, one, other);
	gain -= count_odd(survey, sockets);
	if (must_explain_both && (is_ever_odd(survey, survey->occupant[one]) ||
				  is_ever_odd(survey, survey->occupant[other])))
		gain = 0;
	ocs_exchange(survey, one, other);

	if (gain > choice->gain)
		*choice = (struct choice){ .gain = gain };
	if (gain <= 0 || gain < choice->gain || choice->count == MAX_TIES)
		return;
	for (size_t i = 0; i < choice->count; i++)
		if (!memcmp(&choice->ties[i], &sockets, sizeof(sockets)))
			return;
	choice->ties[choice->count++] = sockets;
}

static struct choice choose(struct search *search, uint32_t fibre)
{
	struct ocs_survey *survey = search->survey;
	uint32_t here = survey->socket[fibre];
	struct choice choice = {};
	bool nameless = false;

	for (uint32_t setting = 0; setting < survey->n_settings; setting++) {
		const struct ocs_sight *sights = survey->sights[setting];
		uint32_t there = survey->socket[sights[fibre].peer];

		nameless |= sights[fibre].reported && sights[fibre].heard == OCS_HEARD_LIGHT;
		if (sights[fibre].heard != OCS_HEARD_PEER || !there ||
		    !is_odd(survey, sights, fibre))
			continue;
		/* Either this fibre is out of place, or the one that it hears is. */
		weigh(survey, &choice, here, sights[there].partner, false);
		weigh(survey, &choice, there, sights[here].partner, false);
		weigh(survey, &choice, here, sights[here].partner, false);
	}
	for (uint32_t i = 0; nameless && search->n_odd <= MAX_NAMELESS && i < search->n_odd; i++)
		weigh(survey, &choice, here, survey->socket[search->odd[i]], true);
	return choice;
}

static uint32_t group_of(struct search *search, uint32_t socket)
{
	if (!search->ring[socket]) {
		search->ring[socket] = socket;
		search->group[socket] = socket;
	}
	while (search->group[socket] != socket) {
		search->group[socket] = search->group[search->group[socket]];
		socket = search->group[socket];
	}
	return socket;
}

static void join(struct search *search, uint32_t one, uint32_t other)
{
	uint32_t first = group_of(search, one), second = group_of(search, other), next;

	if (first == second)
		return;
	search->group[MAX(first, second)] = MIN(first, second);
	next = search->ring[first];
	search->ring[first] = search->ring[second];
	search->ring[second] = next;
}

/* Of equals, make the exchange with the lowest port, which puts A ports first. */
static void take(struct search *search, const struct choice *choice)
{
	struct exchange lowest = *choice->ties;

	for (size_t i = 0; i < choice->count; i++) {
		join(search, choice->ties->one, choice->ties[i].one);
		join(search, choice->ties->one, choice->ties[i].other);
		if (choice->ties[i].one < lowest.one)
			lowest = choice->ties[i];
	}
	ocs_exchange(search->survey, lowest.one, lowest.other);
}

/* Make every exchange that gains at least @least. Returns the best gain that it met. */
static int sweep(struct search *search, int least)
{
	struct ocs_survey *survey = search->survey;
	int best = 0;

	search->n_odd = 0;
	for (uint32_t fibre = 1; fibre < survey->map.count; fibre++)
		if (is_ever_odd(survey, fibre))
			search->odd[search->n_odd++] = fibre;
	for (uint32_t i = 0; i < search->n_odd; i++) {
		struct choice choice = choose(search, search->odd[i]);

		best = MAX(best, choice.gain);
		if (choice.gain >= least)
			take(search, &choice);
	}
	return best;
}

static int compare_ports(const void *one, const void *other)
{
	return (int)(*(const uint32_t *)one - *(const uint32_t *)other);
}

static void describe(const struct ocs_survey *survey, const uint32_t *ports, size_t count,
		     struct ocs_error *text)
{
	const struct ocs_portmap *map = &survey->map;
	size_t moves = 0, others = 0;

	ocs_error_set(text, "fibres are crossed: move");
	for (size_t i = 0; i < count; i++)
		if (survey->occupant[ports[i]] != ports[i] && moves++ < MOVES_SHOWN)
			ocs_error_add(text, "%s the one in %s to %s", moves > 1 ? "," : "",
				      ocs_portmap_text(map, ports[i]).text,
				      ocs_socket_text(survey, survey->occupant[ports[i]]).message);
	if (moves > MOVES_SHOWN)
		ocs_error_add(text, ", and %zu more; then check again", moves - MOVES_SHOWN);
	for (size_t i = 0; i < count; i++)
		if (survey->occupant[ports[i]] == ports[i] && others++ < MOVES_SHOWN)
			ocs_error_add(text, "%s %s",
				      others > 1 ? " and" : "; if their labels are right, look at",
				      ocs_socket_text(survey, ports[i]).message);
}

/*
 * One setting cannot tell the two sockets of a circuit apart. For one exchange the ties cover that;
 * where several are tangled, the fibre out of place may be at the other end of any of them.
 */
static void widen_tangles(struct search *search)
{
	const struct ocs_survey *survey = search->survey;
	uint32_t *moved = search->odd;

	memset(moved, 0, survey->map.count * sizeof(*moved));
	for (uint32_t socket = 1; socket < survey->map.count; socket++)
		if (search->ring[socket] && survey->occupant[socket] != socket)
			moved[group_of(search, socket)]++;
	for (uint32_t socket = 1; socket < survey->map.count; socket++) {
		uint32_t partner = survey->sights[0][socket].partner;

		if (!search->ring[socket] || survey->occupant[socket] == socket || !partner ||
		    moved[group_of(search, socket)] <= 2)
			continue;
		join(search, socket, partner);
		moved[group_of(search, socket)] = UINT32_MAX;
	}
}

static void report_group(struct search *search, uint32_t first)
{
	uint32_t *ports = search->odd, socket = first;
	struct ocs_survey *survey = search->survey;
	bool in_scope = false;
	struct ocs_error text;
	size_t count = 0;

	do {
		ports[count++] = socket;
		in_scope |= survey->in_scope[socket];
		socket = search->ring[socket];
	} while (socket != first);
	if (!in_scope)
		return;
	qsort(ports, count, sizeof(*ports), compare_ports);
	describe(survey, ports, count, &text);
	ocs_find(survey, OCS_KIND_CROSSED, ports, count, "%s", text.message);
}

/* A link end that hears someone, or sees light, where no exchange explains it. */
static void report_stranger(struct ocs_survey *survey, const struct ocs_sight *sights,
			    uint32_t fibre)
{
	uint32_t peer = sights[fibre].heard == OCS_HEARD_PEER ? sights[fibre].peer : 0;
	uint32_t here = survey->socket[fibre], there = survey->socket[peer];
	uint32_t near[] = { here, sights[here].partner, there, sights[there].partner };
	uint32_t ports[ARRAY_SIZE(near)];
	bool in_scope = false;
	size_t count = 0;

	for (size_t i = 0; i < ARRAY_SIZE(near); i++) {
		in_scope |= survey->in_scope[near[i]];
		if (near[i] && (i < 2 || (near[i] != near[0] && near[i] != near[1])))
			ports[count++] = near[i];
	}
	if (in_scope)
		ocs_find(survey, OCS_KIND_MISWIRED, ports, count,
			 "%s hears %s, and should not; trace these fibres",
			 ocs_socket_text(survey, fibre).message,
			 peer ? ocs_socket_text(survey, peer).message : "an unknown link end");
}

static void report(struct search *search)
{
	struct ocs_survey *survey = search->survey;

	for (uint32_t i = 0; i < search->n_odd; i++)
		for (uint32_t setting = 0; setting < survey->n_settings; setting++)
			if (survey->sights[setting][search->odd[i]].heard != OCS_HEARD_NOBODY &&
			    is_odd(survey, survey->sights[setting], search->odd[i]))
				report_stranger(survey, survey->sights[setting], search->odd[i]);
	if (survey->n_settings == 1)
		widen_tangles(search);
	for (uint32_t socket = 1; socket < survey->map.count; socket++)
		if (search->ring[socket] && search->group[socket] == socket)
			report_group(search, socket);
}

void ocs_find_crossings(struct ocs_survey *survey)
{
	struct search search = {
		.survey = survey,
		.odd = calloc(survey->map.count, sizeof(*search.odd)),
		.ring = calloc(survey->map.count, sizeof(*search.ring)),
		.group = calloc(survey->map.count, sizeof(*search.group)),
	};

	if (search.odd && search.ring && search.group) {
		for (int least = INT_MAX; least;)
			least = sweep(&search, least);
		report(&search);
	} else {
		survey->out_of_memory = true;
	}
	free(search.odd);
	free(search.ring);
	free(search.group);
}
