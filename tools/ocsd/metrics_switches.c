// SPDX-License-Identifier: GPL-2.0-only
/* The metrics of switches. Circuits are summed up by switch, so no series belongs to a port. */
#include <math.h>

#include "metrics.h"
#include "model/capacity.h"

#define SWITCH_STATES (OCS_SWITCH_STATE_FAILED + 1)
#define CAUSES (OCS_CAUSE_MISWIRED + 1)

enum figure {
	AGE,
	CIRCUITS,
	MEASURED,
	MEAN_LOSS,
	MAX_LOSS,
	MAX_RISE,
	BUDGET,
	FIGURES,
};

static const char *const figures[FIGURES][2] = {
	[AGE] = { "ocs_switch_read_age_seconds", "Time since the switch was last read back." },
	[CIRCUITS] = { "ocs_switch_circuits", "Circuits that the switch was last known to have." },
	[MEASURED] = { "ocs_switch_measured_circuits", "Wanted circuits whose loss is known." },
	[MEAN_LOSS] = { "ocs_switch_loss_mean_decibels", "Mean loss of the measured circuits." },
	[MAX_LOSS] = { "ocs_switch_loss_max_decibels", "Highest loss of a measured circuit." },
	[MAX_RISE] = { "ocs_switch_loss_rise_max_decibels",
		       "Largest rise in the loss of a circuit since it was first lit." },
	[BUDGET] = { "ocs_switch_loss_budget_decibels", "Loss above which a circuit is lost." },
};

/**
 * struct tally - what is known of a switch
 * @figure: NAN where nothing is
 * @lost: wanted circuits, by why they carry no usable light
 * @total_loss: of the measured circuits, in thousandths of a dB
 */
struct tally {
	double figure[FIGURES];
	uint32_t lost[CAUSES];
	int64_t total_loss;
};

static double decibels(int32_t thousandths)
{
	return thousandths == OCS_UNKNOWN ? NAN : thousandths / 1000.0;
}

static void add_circuit(struct tally *tally, const struct ocs_circuit *circuit, bool lost)
{
	double *figure = tally->figure;

	if (lost && circuit->cause < CAUSES)
		tally->lost[circuit->cause]++;
	if (circuit->loss == OCS_UNKNOWN)
		return;
	figure[MEASURED]++;
	tally->total_loss += circuit->loss;
	figure[MAX_LOSS] = fmax(figure[MAX_LOSS], decibels(circuit->loss));
	if (circuit->baseline != OCS_UNKNOWN)
		figure[MAX_RISE] = fmax(figure[MAX_RISE],
					((double)circuit->loss - circuit->baseline) / 1000);
}

static void add_switch(struct tally *tally, const struct ocs_switch *sw)
{
	double *figure = tally->figure;

	figure[AGE] = sw->age == UINT64_MAX ? NAN : (double)sw->age / 1000;
	figure[CIRCUITS] = sw->n_circuits;
	figure[BUDGET] = decibels(sw->loss_budget);
	/* What it said before it fell silent is no reading of today. */
	if (sw->state != OCS_SWITCH_STATE_UP)
		figure[MEASURED] = 0;
	if (figure[MEASURED]) {
		figure[MEAN_LOSS] = round((double)tally->total_loss / figure[MEASURED]) / 1000;
	} else {
		figure[MEAN_LOSS] = NAN;
		figure[MAX_LOSS] = NAN;
		figure[MAX_RISE] = NAN;
	}
}

void metrics_write_switches(FILE *out, const struct ocs_snapshot *all)
{
	const struct ocs_switch *sw, *end = all->switches + all->n_switches;
	struct tally tallies[OCS_MAX_SWITCHES];
	struct metric metric;

	for (size_t id = 0; id < OCS_MAX_SWITCHES; id++)
		tallies[id] = (struct tally){ .figure = { [MAX_LOSS] = NAN, [MAX_RISE] = NAN } };
	for (const struct ocs_circuit *c = all->wiring; c < all->wiring + all->n_wiring; c++)
		add_circuit(&tallies[c->switch_id], c, ocs_circuit_is_lost(all, c));
	for (sw = all->switches; sw < end; sw++)
		add_switch(&tallies[sw->id], sw);

	metric = metric_begin(out, "ocs_switch_state", "gauge",
			      "1 for the state that the switch is in, and 0 for the others.");
	for (sw = all->switches; sw < end; sw++)
		for (unsigned int state = 0; state < SWITCH_STATES; state++)
			metric_put(metric,
				   LABELS("switch", sw->name, "driver", sw->driver, "state",
					  ocs_switch_state_name(state)),
				   sw->state == state);

	metric = metric_begin(out, "ocs_switch_lost_circuits", "gauge",
			      "Wanted circuits that carry no usable light, by cause.");
	for (sw = all->switches; sw < end; sw++)
		for (int cause = OCS_CAUSE_NONE + 1; cause < CAUSES; cause++)
			metric_put(metric,
				   LABELS("switch", sw->name, "cause", ocs_cause_name(cause)),
				   tallies[sw->id].lost[cause]);

	for (int i = 0; i < FIGURES; i++) {
		metric = metric_begin(out, figures[i][0], "gauge", figures[i][1]);
		for (sw = all->switches; sw < end; sw++)
			if (!isnan(tallies[sw->id].figure[i]))
				metric_put(metric, LABELS("switch", sw->name),
					   tallies[sw->id].figure[i]);
	}
}
