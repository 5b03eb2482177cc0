// SPDX-License-Identifier: LGPL-2.1-or-later
/*
 * With neighbour reports, three settings give every link end three different
 * partners, which is enough to outvote a partner that is itself at fault. The
 * partners are shuffled, because a regular pattern would hide cabling that is
 * wrong in a regular way, such as every fibre one port along.
 *
 * On light alone, link number n is made in the settings where n has a bit set,
 * so the light that a link end sees spells out the socket that it is in. A
 * second round with other partners tells the two ends of a link apart.
 */
#include "audit.h"

#define NEIGHBOUR_SETTINGS 3
#define LIGHT_ROUNDS 2

enum kind {
	PLUS,
	MINUS,
	DUPLEX
};

struct ocs_audit_end {
	const struct ocs_cable *cable;
	/* The switch, then the kind. */
	uint32_t group;
	uint32_t shuffle;
};

static int compare_ends(const void *left, const void *right)
{
	const struct ocs_audit_end *one = left, *other = right;

	if (one->group != other->group)
		return one->group < other->group ? -1 : 1;
	return (one->shuffle > other->shuffle) - (one->shuffle < other->shuffle);
}

/* One to one, so the order is the same in every run. */
static uint32_t scramble(uint32_t n)
{
	n = (n ^ n >> 15) * 0x2c1b3c6d;
	n = (n ^ n >> 12) * 0x297a2d39;
	return n ^ n >> 15;
}

static const char *why_not(const struct ocs_cube *cube)
{
	if (cube->used)
		return "a slice uses it";
	if (cube->hold & OCS_HOLD_CIRCUIT)
		return "a foreign or operator's circuit ends on it";
	if (cube->hold & OCS_HOLD_TIED)
		return "a leftover circuit joins it to a slice";
	return NULL;
}

static void choose_cubes(struct ocs_auditor *auditor)
{
	const struct ocs_snapshot *snapshot = auditor->snapshot;
	const struct ocs_member whole = { .chips = ocs_all_chips(snapshot->pod.cube_size) };

	for (uint32_t cube = 0; cube < snapshot->n_cubes; cube++) {
		const char *why = why_not(&snapshot->cubes[cube]);

		if (why) {
			ocs_add_gap(&auditor->survey, ocs_text("c%u", cube).text, "%s", why);
			continue;
		}
		auditor->members[auditor->n_members] = whole;
		auditor->members[auditor->n_members++].cube = cube;
		auditor->survey.verdict->n_chips += ocs_chips_a_cube(&snapshot->pod);
	}
}

static void choose_ends(struct ocs_auditor *auditor)
{
	const struct ocs_snapshot *snapshot = auditor->snapshot;

	for (size_t i = 0; i < snapshot->n_cables; i++) {
		const struct ocs_cable *cable = &snapshot->cables[i];
		const struct ocs_switch *sw = ocs_switch_by_id(snapshot, cable->switch_id);
		enum kind kind = cable->port[OCS_SIDE_A] ? PLUS : MINUS;

		if (!sw || cable->end.cube >= snapshot->n_cubes ||
		    why_not(&snapshot->cubes[cable->end.cube]))
			continue;
		if (sw->state != OCS_SWITCH_STATE_UP) {
			ocs_find_switch(&auditor->survey, sw, 0);
			continue;
		}
		ocs_survey_include(&auditor->survey, cable);
		auditor->ends[auditor->n_ends++] = (struct ocs_audit_end){
			cable, 4 * sw->id + (ocs_cable_is_duplex(cable) ? DUPLEX : kind),
			scramble(i)
		};
	}
	qsort(auditor->ends, auditor->n_ends, sizeof(*auditor->ends), compare_ends);
}

int ocs_auditor_init(struct ocs_auditor *auditor, const struct ocs_snapshot *snapshot,
		     bool light_only, struct ocs_verdict *verdict, struct ocs_error *error)
{
	int err;

	*auditor = (struct ocs_auditor){ .snapshot = snapshot, .light_only = light_only };
	err = ocs_survey_init(&auditor->survey, snapshot, verdict, error);
	if (err)
		return err;
	auditor->members = calloc(snapshot->n_cubes + 1, sizeof(*auditor->members));
	auditor->ends = calloc(snapshot->n_cables + 1, sizeof(*auditor->ends));
	auditor->links = calloc(snapshot->n_cables + 1, sizeof(*auditor->links));
	if (!auditor->members || !auditor->ends || !auditor->links)
		return ocs_no_memory(error);

	auditor->survey.light_only = light_only;
	choose_cubes(auditor);
	choose_ends(auditor);
	while (auditor->n_ends / 2 >> auditor->n_bits)
		auditor->n_bits++;
	if (auditor->n_bits)
		auditor->n_settings = light_only ? LIGHT_ROUNDS * auditor->n_bits
						 : NEIGHBOUR_SETTINGS;
	verdict->n_settings = auditor->n_settings;
	return 0;
}

void ocs_auditor_release(struct ocs_auditor *auditor)
{
	ocs_survey_release(&auditor->survey);
	free(auditor->members);
	free(auditor->ends);
	free(auditor->links);
}

struct run {
	const struct ocs_audit_end *first;
	size_t count;
};

static void pair(struct ocs_auditor *auditor, struct run one, size_t i, struct run other, size_t j)
{
	if (i < one.count && j < other.count)
		auditor->links[auditor->n_links++] = (struct ocs_link){ one.first[i].cable->end,
									other.first[j].cable->end };
}

/* A round of a round-robin tournament; with an odd number, one end sits out. */
static void pair_duplex(struct ocs_auditor *auditor, struct run ends, uint32_t round)
{
	size_t last = (ends.count - 1) | 1;

	pair(auditor, ends, round % last, ends, last);
	for (size_t i = 1; i <= last / 2; i++)
		pair(auditor, ends, (round + i) % last, ends, (round + last - i) % last);
}

/* Where one side has more ends, those that sit out differ from round to round. */
static void pair_sides(struct ocs_auditor *auditor, struct run plus, struct run minus,
		       uint32_t round)
{
	size_t most = MAX(plus.count, minus.count);

	for (size_t i = 0; i < most; i++)
		pair(auditor, plus, i, minus, (i + round) % most);
}

static struct run take_run(const struct ocs_auditor *auditor, size_t *at, uint32_t group)
{
	struct run run = { &auditor->ends[*at], 0 };

	for (; *at < auditor->n_ends && auditor->ends[*at].group == group; ++*at)
		run.count++;
	return run;
}

void ocs_auditor_set(struct ocs_auditor *auditor, uint32_t setting)
{
	uint32_t round = auditor->light_only ? setting / auditor->n_bits : setting;
	struct ocs_survey *survey = &auditor->survey;
	size_t kept = 0;

	auditor->n_links = 0;
	for (size_t at = 0; at < auditor->n_ends;) {
		uint32_t base = auditor->ends[at].group & ~3U;
		struct run plus = take_run(auditor, &at, base + PLUS);
		struct run minus = take_run(auditor, &at, base + MINUS);
		struct run duplex = take_run(auditor, &at, base + DUPLEX);

		pair_sides(auditor, plus, minus, round);
		if (duplex.count)
			pair_duplex(auditor, duplex, round);
	}

	memset(survey->wanted, 0, survey->map.count * sizeof(*survey->wanted));
	for (size_t i = 0; i < auditor->n_links; i++) {
		if (auditor->light_only && !((i + 1) >> setting % auditor->n_bits & 1))
			continue;
		ocs_survey_want(survey, auditor->links[i]);
		auditor->links[kept++] = auditor->links[i];
	}
	auditor->n_links = kept;
}

bool ocs_auditor_has_reports(const struct ocs_auditor *auditor, const struct ocs_snapshot *seen)
{
	const struct ocs_survey *survey = &auditor->survey;
	bool *counted = calloc(survey->map.count, sizeof(*counted));
	size_t count = 0;

	for (size_t i = 0; counted && i < seen->n_neighbours; i++) {
		uint32_t rx =
			ocs_cable_rx(&survey->map,
				     ocs_cable_at(&survey->map, seen->neighbours[i].link.end));

		count += survey->in_scope[rx] && !counted[rx];
		counted[rx] = true;
	}
	free(counted);
	return count == auditor->n_ends;
}

int ocs_auditor_observe(struct ocs_auditor *auditor, const struct ocs_snapshot *seen,
			struct ocs_error *error)
{
	return ocs_survey_add(&auditor->survey, seen, error);
}

static bool was_joined(const struct ocs_survey *survey, uint32_t port)
{
	for (uint32_t setting = 0; setting < survey->n_settings; setting++)
		if (survey->sights[setting][port].partner)
			return true;
	return false;
}

int ocs_auditor_judge(struct ocs_auditor *auditor, unsigned int required, struct ocs_error *error)
{
	struct ocs_survey *survey = &auditor->survey;
	bool any_duplex = false;

	for (size_t i = 0; i < auditor->n_ends; i++) {
		const struct ocs_cable *cable = auditor->ends[i].cable;
		uint32_t port = ocs_cable_tx(&survey->map, cable);

		any_duplex |= ocs_cable_is_duplex(cable);
		if (!was_joined(survey, port) && !survey->blamed[port])
			ocs_add_gap(survey, ocs_portmap_text(&survey->map, port).text,
				    "no circuit could be made on it");
	}
	if (required && !auditor->n_settings)
		ocs_find(survey, OCS_KIND_UNCHECKED, NULL, 0,
			 "evidence is required, and no link was free to try");
	if (any_duplex && auditor->light_only)
		ocs_add_gap(survey, "senders",
			    "light alone cannot tell one sending fibre from another");
	return ocs_survey_judge(survey, required, error);
}
