// SPDX-License-Identifier: LGPL-2.1-or-later
/* Taking in evidence, and accounting for what is missing. */
#include "survey.h"

/* A rise in loss that is past what monitors repeat to, in thousandths of a dB. */
#define DRIFT 1000

int ocs_survey_init(struct ocs_survey *survey, const struct ocs_snapshot *snapshot,
		    struct ocs_verdict *verdict, struct ocs_error *error)
{
	size_t count;
	int err;

	*survey = (struct ocs_survey){ .verdict = verdict };
	*verdict = (struct ocs_verdict){};
	err = ocs_portmap_init(&survey->map, snapshot, error);
	if (err)
		return err;
	count = survey->map.count;
	survey->in_scope = calloc(count, sizeof(*survey->in_scope));
	survey->blamed = calloc(count, sizeof(*survey->blamed));
	survey->wanted = calloc(count, sizeof(*survey->wanted));
	survey->occupant = calloc(count, sizeof(*survey->occupant));
	survey->socket = calloc(count, sizeof(*survey->socket));
	if (!survey->in_scope || !survey->blamed || !survey->wanted || !survey->occupant ||
	    !survey->socket)
		return ocs_no_memory(error);
	for (uint32_t port = 0; port < count; port++) {
		survey->occupant[port] = port;
		survey->socket[port] = port;
	}
	return 0;
}

void ocs_survey_release(struct ocs_survey *survey)
{
	for (uint32_t i = 0; i < survey->n_settings; i++)
		free(survey->sights[i]);
	free(survey->in_scope);
	free(survey->blamed);
	free(survey->wanted);
	free(survey->occupant);
	free(survey->socket);
	ocs_portmap_release(&survey->map);
}

void ocs_survey_include(struct ocs_survey *survey, const struct ocs_cable *cable)
{
	survey->in_scope[ocs_cable_tx(&survey->map, cable)] = true;
	survey->in_scope[ocs_cable_rx(&survey->map, cable)] = true;
	survey->in_scope[0] = false;
}

bool ocs_survey_want(struct ocs_survey *survey, struct ocs_link link)
{
	const struct ocs_cable *one = ocs_cable_at(&survey->map, link.end);
	const struct ocs_cable *other = ocs_cable_at(&survey->map, link.peer);
	bool made = false;

	if (!one || !other || one->switch_id != other->switch_id)
		return false;
	for (int side = OCS_SIDE_A; side <= OCS_SIDE_B; side++) {
		uint32_t near = ocs_cable_port(&survey->map, one, side);
		uint32_t far = ocs_cable_port(&survey->map, other, !side);

		if (!near || !far)
			continue;
		survey->wanted[near] = far;
		survey->wanted[far] = near;
		made = true;
	}
	return made;
}

static enum ocs_path path_of(const struct ocs_circuit *circuit, const struct ocs_switch *sw)
{
	if (sw->state != OCS_SWITCH_STATE_UP || circuit->status == OCS_STATUS_TUNING)
		return OCS_PATH_UNREAD;
	if (circuit->cause == OCS_CAUSE_BLOCKED)
		return OCS_PATH_BLOCKED;
	if (circuit->no_source)
		return OCS_PATH_NO_SOURCE;
	if (circuit->cause == OCS_CAUSE_DARK || circuit->cause == OCS_CAUSE_LOSS)
		return circuit->cause == OCS_CAUSE_DARK ? OCS_PATH_DARK : OCS_PATH_LOSSY;
	if (circuit->loss == OCS_UNKNOWN)
		return OCS_PATH_UNMEASURED;
	if (circuit->baseline != OCS_UNKNOWN && (int64_t)circuit->loss - circuit->baseline >= DRIFT)
		return OCS_PATH_DRIFTED;
	return OCS_PATH_GOOD;
}

static void see_circuit(struct ocs_survey *survey, const struct ocs_snapshot *snapshot,
			struct ocs_sight *sights, const struct ocs_circuit *circuit)
{
	const struct ocs_switch *sw = ocs_switch_by_id(snapshot, circuit->switch_id);
	uint32_t ports[2];

	for (int side = OCS_SIDE_A; side <= OCS_SIDE_B; side++)
		ports[side] = ocs_portmap_port(&survey->map, circuit->switch_id, side,
					       circuit->port[side]);
	/* While a change is unconfirmed, a port can be listed with its old and its new peer. */
	if (!sw || !ports[OCS_SIDE_A] || !ports[OCS_SIDE_B] || sights[ports[OCS_SIDE_B]].partner)
		return;
	for (int side = OCS_SIDE_A; side <= OCS_SIDE_B; side++)
		sights[ports[side]] = (struct ocs_sight){ .partner = ports[!side],
							  .loss = circuit->loss,
							  .baseline = circuit->baseline,
							  .path = path_of(circuit, sw),
							  .is_a = side == OCS_SIDE_A };
}

static void see_report(struct ocs_survey *survey, struct ocs_sight *sights,
		       const struct ocs_neighbour *report)
{
	const struct ocs_portmap *map = &survey->map;
	const struct ocs_cable *cable = ocs_cable_at(map, report->link.end);
	uint32_t rx = ocs_cable_rx(map, cable), tx = ocs_cable_tx(map, cable);

	if (!rx)
		return;
	/* A fibre that only sends has nothing to report but that it does not. */
	sights[tx].reported = report->heard == OCS_HEARD_IDLE;
	sights[tx].heard = report->heard;
	sights[rx].reported = true;
	sights[rx].heard = report->heard;
	if (report->heard == OCS_HEARD_PEER)
		sights[rx].peer = ocs_cable_tx(map, ocs_cable_at(map, report->link.peer));
}

/* The fibre that @report hears, or 0 if it hears none or has no time. */
static uint32_t dated_peer(const struct ocs_portmap *map, const struct ocs_neighbour *report)
{
	if (!report->time || report->heard != OCS_HEARD_PEER)
		return 0;
	return ocs_cable_tx(map, ocs_cable_at(map, report->link.peer));
}

/*
 * A link end that is in no circuit keeps its last report after a repair, as no mirror of its own
 * moves and lldpd lists only interfaces that hear someone. But a fibre is heard in one place, so
 * that report is out of date once another end has heard the same fibre.
 */
static int see_reports(struct ocs_survey *survey, const struct ocs_snapshot *snapshot,
		       struct ocs_sight *sights, struct ocs_error *error)
{
	const struct ocs_neighbour *r, *end = snapshot->neighbours + snapshot->n_neighbours;
	const struct ocs_portmap *map = &survey->map;
	uint64_t *last_heard = calloc(map->count, sizeof(*last_heard));

	if (!last_heard)
		return ocs_no_memory(error);
	for (r = snapshot->neighbours; r < end; r++) {
		uint32_t fibre = dated_peer(map, r);

		if (fibre)
			last_heard[fibre] = MAX(last_heard[fibre], r->time);
	}
	for (r = snapshot->neighbours; r < end; r++)
		if (r->time >= last_heard[dated_peer(map, r)] ||
		    sights[ocs_cable_rx(map, ocs_cable_at(map, r->link.end))].partner)
			see_report(survey, sights, r);
	free(last_heard);
	return 0;
}

int ocs_survey_add(struct ocs_survey *survey, const struct ocs_snapshot *snapshot,
		   struct ocs_error *error)
{
	struct ocs_sight *sights = calloc(survey->map.count, sizeof(*sights));
	int err;

	if (!sights)
		return ocs_no_memory(error);
	survey->sights[survey->n_settings++] = sights;
	for (size_t i = 0; i < snapshot->n_circuits; i++)
		see_circuit(survey, snapshot, sights, &snapshot->circuits[i]);
	err = see_reports(survey, snapshot, sights, error);
	if (!err)
		ocs_compare_circuits(survey, snapshot);
	return err;
}

/* The evidence that one setting has for the circuit at socket @a. */
static unsigned int evidence_for(const struct ocs_survey *survey, const struct ocs_sight *sights,
				 uint32_t a)
{
	const struct ocs_sight *ends[] = { &sights[a], &sights[sights[a].partner] };
	enum ocs_path path = sights[a].path;
	unsigned int evidence = path == OCS_PATH_UNREAD ? 0 : OCS_EVIDENCE_CIRCUITS;

	if (path >= OCS_PATH_GOOD && path <= OCS_PATH_DARK)
		evidence |= OCS_EVIDENCE_LIGHT;
	if (ocs_is_idle(ends[0]) || ocs_is_idle(ends[1]))
		return evidence;
	for (int i = 0; i < 2; i++) {
		bool nameless = survey->light_only || ends[i]->heard == OCS_HEARD_LIGHT;

		if (ends[i]->reported)
			evidence |= nameless ? OCS_EVIDENCE_LIGHT : OCS_EVIDENCE_NEIGHBOURS;
	}
	return evidence;
}

struct shortfall {
	uint32_t count;
	uint32_t example;
};

static void report_shortfall(struct ocs_survey *survey, enum ocs_evidence kind,
			     const struct shortfall *shortfall, unsigned int required)
{
	const char *why = "their switch could not be read back";
	struct ocs_error text;

	if (kind == OCS_EVIDENCE_LIGHT)
		why = "no monitor reads them, or no light is sent into them";
	else if (kind == OCS_EVIDENCE_NEIGHBOURS)
		why = "no report is newer than they are, or a transceiver is off";
	ocs_error_set(&text, "%u of %u circuits, such as that of %s: %s", shortfall->count,
		      survey->verdict->n_circuits,
		      ocs_portmap_text(&survey->map, shortfall->example).text, why);
	survey->verdict->lacking |= kind;
	ocs_add_gap(survey, ocs_evidence_name(kind), "%s", text.message);
	if (required & kind)
		ocs_find(survey, OCS_KIND_UNCHECKED, NULL, 0,
			 "evidence on %s is required, and missing for %s", ocs_evidence_name(kind),
			 text.message);
}

static void account(struct ocs_survey *survey, unsigned int required)
{
	struct ocs_verdict *verdict = survey->verdict;
	struct shortfall shortfalls[3] = {};

	for (uint32_t setting = 0; setting < survey->n_settings; setting++) {
		const struct ocs_sight *sights = survey->sights[setting];

		for (uint32_t a = 1; a < survey->map.count; a++) {
			unsigned int evidence;

			if (!sights[a].is_a || !survey->in_scope[a])
				continue;
			evidence = evidence_for(survey, sights, a);
			verdict->evidence |= evidence;
			verdict->n_circuits++;
			for (int i = 0; i < 3; i++)
				if (!(evidence & 1U << i) && !shortfalls[i].count++)
					shortfalls[i].example = a;
		}
	}
	/* That no circuit touches a mesh was read back too. */
	if (!verdict->n_circuits && survey->n_settings)
		verdict->evidence |= OCS_EVIDENCE_CIRCUITS;
	for (int i = 0; i < 3; i++)
		if (shortfalls[i].count)
			report_shortfall(survey, 1U << i, &shortfalls[i], required);
}

int ocs_survey_judge(struct ocs_survey *survey, unsigned int required, struct ocs_error *error)
{
	survey->verdict->n_settings = survey->n_settings;
	ocs_find_polarity(survey);
	ocs_find_crossings(survey);
	ocs_find_bad_paths(survey);
	account(survey, required);
	return survey->out_of_memory ? ocs_no_memory(error) : 0;
}
