// SPDX-License-Identifier: LGPL-2.1-or-later
/*
 * Circuits that are in place and carry too little light. Either of the two
 * fibres may be the cause. Over several settings, the one to blame is the one
 * that was in a bad circuit more often.
 */
#include "survey.h"

struct tally {
	uint8_t bad;
	uint8_t total;
};

static bool hears_nobody(const struct ocs_survey *survey, const struct ocs_sight *sights,
			 uint32_t socket)
{
	const struct ocs_sight *fibre = &sights[survey->occupant[socket]];

	return fibre->reported && fibre->heard == OCS_HEARD_NOBODY &&
	       !ocs_is_idle(&sights[survey->occupant[sights[socket].partner]]);
}

/* What is wrong with the circuit at socket @a: an enum ocs_kind, or 0. */
static enum ocs_kind symptom(const struct ocs_survey *survey, const struct ocs_sight *sights,
			     uint32_t a)
{
	uint32_t b = sights[a].partner;

	if (!sights[a].is_a || (!survey->in_scope[a] && !survey->in_scope[b]) ||
	    (survey->blamed[a] | survey->blamed[b]) & 1U << OCS_KIND_POLARITY)
		return 0;
	switch (sights[a].path) {
	case OCS_PATH_DARK:
		return OCS_KIND_DARK;
	case OCS_PATH_LOSSY:
		return OCS_KIND_LOSS;
	case OCS_PATH_DRIFTED:
		return OCS_KIND_DRIFT;
	case OCS_PATH_BLOCKED:
	case OCS_PATH_UNREAD:
		return 0;
	default:
		if (hears_nobody(survey, sights, a) || hears_nobody(survey, sights, b))
			return OCS_KIND_LINK_DOWN;
		return 0;
	}
}

static void report(struct ocs_survey *survey, enum ocs_kind kind, const struct ocs_sight *sight,
		   const uint32_t *ports, size_t count)
{
	struct ocs_error place = ocs_socket_text(survey, *ports);
	double loss = sight->loss / 1000.0;

	if (count == 2)
		ocs_error_add(&place, " or %s", ocs_socket_text(survey, ports[1]).message);
	if (kind == OCS_KIND_DARK)
		ocs_find(survey, kind, ports, count,
			 "no light gets through: the fibre in %s is cut or unplugged",
			 place.message);
	else if (kind == OCS_KIND_LOSS)
		ocs_find(survey, kind, ports, count,
			 "a loss of %.1f dB is over the budget of %.1f: clean the connector in %s",
			 loss, ocs_portmap_switch(&survey->map, *ports)->loss_budget / 1000.0,
			 place.message);
	else if (kind == OCS_KIND_DRIFT)
		ocs_find(survey, kind, ports, count,
			 "the loss rose from %.1f to %.1f dB: clean the connector in %s",
			 sight->baseline / 1000.0, loss, place.message);
	else
		ocs_find(survey, kind, ports, count,
			 "the link is down: check the fibre in %s, and its transceiver",
			 place.message);
}

/* With @ties, report the circuits whose two ends look equally bad; without, all others. */
static void blame(struct ocs_survey *survey, const struct tally *tallies,
		  const struct ocs_sight *sights, bool ties)
{
	for (uint32_t a = 1; a < survey->map.count; a++) {
		enum ocs_kind kind = symptom(survey, sights, a);
		uint32_t ports[] = { a, sights[a].partner };
		int lead;

		if (!kind)
			continue;
		lead = tallies[a].bad * tallies[ports[1]].total -
		       tallies[ports[1]].bad * tallies[a].total;
		if (!ties && lead)
			report(survey, kind, &sights[a], &ports[lead < 0], 1);
		else if (ties && !lead &&
			 !((survey->blamed[a] | survey->blamed[ports[1]]) & 1U << kind))
			report(survey, kind, &sights[a], ports, 2);
	}
}

static void count(const struct ocs_survey *survey, const struct ocs_sight *sights,
		  struct tally *tallies)
{
	for (uint32_t a = 1; a < survey->map.count; a++) {
		bool bad = symptom(survey, sights, a);

		/* A circuit that could not have shown a fault clears neither port. */
		if (!sights[a].is_a || (!bad && sights[a].path > OCS_PATH_GOOD))
			continue;
		for (int i = 0; i < 2; i++) {
			tallies[i ? sights[a].partner : a].total++;
			tallies[i ? sights[a].partner : a].bad += bad;
		}
	}
}

void ocs_find_bad_paths(struct ocs_survey *survey)
{
	struct tally *tallies = calloc(survey->map.count, sizeof(*tallies));
	uint32_t n = survey->n_settings;

	if (!tallies) {
		survey->out_of_memory = true;
		return;
	}
	for (uint32_t setting = 0; setting < n; setting++)
		count(survey, survey->sights[setting], tallies);
	for (uint32_t i = 0; i < 2 * n; i++)
		blame(survey, tallies, survey->sights[i % n], i >= n);
	free(tallies);
}
