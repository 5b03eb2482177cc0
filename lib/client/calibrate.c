// SPDX-License-Identifier: LGPL-2.1-or-later
/* Calibration: choosing the pairs of each round. calibration_file.c saves the result. */
#include <endian.h>
#include <ocs/calibrate.h>

#include "internal.h"

/* The driver fits each mirror to this many measurements. */
#define SAMPLES 8
/* It does not measure with a weaker source, in thousandths of a dBm. */
#define LEAST_SOURCE (-25000)
#define FAILED_SHOWN 8

struct survey {
	uint16_t ports[2][OCS_MAX_PORTS];
	uint32_t *count;
	uint32_t n_unknown;
};

static bool can_measure(const struct ocs_port *port)
{
	if (port->peer || port->slice || port->reserved || port->override != OCS_OVERRIDE_NORMAL)
		return false;
	if (port->side == OCS_SIDE_B)
		return port->power != OCS_UNKNOWN;
	return port->power == OCS_UNKNOWN || port->power >= LEAST_SOURCE;
}

static int take_ports(struct ocs_client *client, const char *sw, struct ocs_snapshot **snapshot,
		      struct ocs_error *error)
{
	const struct ocs_query query = { .parts = OCS_PART_PORTS, .sw = sw };

	return ocs_snapshot_take(client, &query, snapshot, error);
}

static int find_free(struct ocs_client *client, struct ocs_calibration *calibration,
		     struct survey *survey, struct ocs_error *error)
{
	struct ocs_snapshot *snapshot;
	int err = take_ports(client, calibration->sw, &snapshot, error);

	if (err)
		return err;
	for (size_t i = 0; i < snapshot->n_ports; i++) {
		const struct ocs_port *port = &snapshot->ports[i];

		if (!can_measure(port))
			continue;
		if (port->unknown && !(calibration->flags & OCS_FORCE))
			survey->n_unknown++;
		else
			survey->ports[port->side][survey->count[port->side]++] = port->number;
	}
	ocs_snapshot_free(snapshot);
	if (survey->count[OCS_SIDE_A] && survey->count[OCS_SIDE_B])
		return 0;
	ocs_error_set(error, "%s has no free %s", calibration->sw,
		      survey->count[OCS_SIDE_A] ? "B port with a power monitor"
						: "A port with light");
	if (survey->n_unknown)
		ocs_error_add(error,
			      "\n  %u ports are unknown and may carry light; --force measures them too",
			      survey->n_unknown);
	return -EBUSY;
}

/*
 * A sweep gives each port of the longer list one partner from the shorter, in as many rounds as
 * that takes. From sweep to sweep the partner moves on by a Fibonacci fraction of the list, which
 * spreads the partners of a mirror over rows and columns.
 */
static int measure(struct ocs_client *client, const struct ocs_calibration *calibration,
		   const struct survey *survey, uint32_t sweep, uint32_t part,
		   struct ocs_error *error)
{
	int few = survey->count[OCS_SIDE_B] < survey->count[OCS_SIDE_A];
	uint32_t n_few = survey->count[few], n_many = survey->count[!few];
	uint32_t shift = sweep * 55 % 89 * n_many / 89;
	struct ocs_transaction transaction;
	uint16_t pairs[OCS_MAX_PORTS][2];
	int err;

	for (uint32_t i = 0; i < n_few; i++) {
		pairs[i][few] = htobe16(survey->ports[few][i]);
		pairs[i][!few] = htobe16(survey->ports[!few][(i + part * n_few + shift) % n_many]);
	}
	ocs_begin(client, OCS_CMD_SWITCH_CALIBRATE, calibration->flags);
	ocs_put_name(client, OCS_A_SWITCH, calibration->sw);
	ocs_put_flag(client, OCS_A_FORCE, calibration->flags & OCS_FORCE);
	err = ocs_reserve(client, NLA_HDRLEN + n_few * sizeof(*pairs), error);
	if (err)
		return err;
	mnl_attr_put(client->request, OCS_A_PAIRS, n_few * sizeof(*pairs), pairs);
	return ocs_transact_in_turn(client, calibration->flags & OCS_DRY_RUN, &transaction, error);
}

static int measure_all(struct ocs_client *client, const struct ocs_calibration *calibration,
		       const struct survey *survey, struct ocs_error *error)
{
	uint32_t a = survey->count[OCS_SIDE_A], b = survey->count[OCS_SIDE_B];
	uint32_t parts = howmany(MAX(a, b), MIN(a, b)), rounds = SAMPLES * parts;
	int err = 0;

	if (calibration->flags & OCS_DRY_RUN)
		return measure(client, calibration, survey, 0, 0, error);
	for (uint32_t round = 0; !err; round++) {
		if (calibration->progress)
			calibration->progress(calibration->data, round, rounds);
		if (round == rounds)
			break;
		err = measure(client, calibration, survey, round / parts, round % parts, error);
	}
	return err;
}

static int name_failed(struct ocs_client *client, struct ocs_calibration *calibration,
		       struct ocs_error *error)
{
	struct ocs_snapshot *snapshot;
	int err = take_ports(client, calibration->sw, &snapshot, error);

	if (err)
		return err;
	for (size_t i = 0; i < snapshot->n_ports; i++) {
		const struct ocs_port *port = &snapshot->ports[i];

		if (port->status != OCS_STATUS_FAILED || calibration->n_failed++ > FAILED_SHOWN)
			continue;
		ocs_error_add(&calibration->failed, "%s%s", calibration->n_failed > 1 ? ", " : "",
			      calibration->n_failed > FAILED_SHOWN
				      ? "..."
				      : ocs_port_text(calibration->sw, port->side, port->number)
						.text);
	}
	ocs_snapshot_free(snapshot);
	return 0;
}

int ocs_switch_calibrate(struct ocs_client *client, struct ocs_calibration *calibration,
			 struct ocs_error *error)
{
	struct survey survey = { .count = calibration->n_free };
	bool dry_run = calibration->flags & OCS_DRY_RUN;
	char device[PATH_MAX];
	int err;

	memset(calibration->n_free, 0, sizeof(calibration->n_free));
	calibration->n_failed = 0;
	calibration->failed = (struct ocs_error){};

	err = ocs_switch_read(client, calibration->sw, NULL, error);
	err = err ?: ocs_mems_find(calibration->sw, device, calibration->path, error);
	err = err ?: find_free(client, calibration, &survey, error);
	err = err ?: measure_all(client, calibration, &survey, error);
	if (err || dry_run)
		return err;
	err = ocs_mems_save(device, calibration->path, error);
	return err ?: name_failed(client, calibration, error);
}
