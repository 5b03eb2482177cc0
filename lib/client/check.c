// SPDX-License-Identifier: LGPL-2.1-or-later
/* Gathering the evidence for a verification and for an audit. */
#include <poll.h>

#include "internal.h"
#include "verify/audit.h"

#define EVIDENCE (OCS_PART_CIRCUITS | OCS_PART_NEIGHBOURS)
#define REPORT_POLL_MS 100

/* Let the state of the slice follow what only link ends can see. */
static int report_miswired(struct ocs_client *client, const struct ocs_slice *slice,
			   const struct ocs_verdict *verdict, struct ocs_error *error)
{
	size_t n_ports = 0;
	int err;

	for (size_t i = 0; i < verdict->n_findings; i++)
		n_ports += verdict->findings[i].miswired ? verdict->findings[i].n_ports : 0;
	if (slice->unbuilt || slice->conflict || (!n_ports && !slice->lost))
		return 0;

	ocs_begin_slice(client, OCS_CMD_SLICE_REPORT,
			&(struct ocs_request){ .name = slice->name, .id = slice->id });
	err = ocs_reserve(client, n_ports * (OCS_NEST_SIZE + OCS_NAME_SIZE), error);
	for (size_t i = 0; i < verdict->n_findings && !err; i++) {
		const struct ocs_finding *finding = &verdict->findings[i];

		for (size_t j = 0; finding->miswired && j < finding->n_ports; j++) {
			struct nlattr *nest = mnl_attr_nest_start(client->request, OCS_A_SUSPECT);

			ocs_put_port(client, OCS_A_SUSPECT_SWITCH, OCS_A_SUSPECT_SIDE,
				     &finding->ports[j]);
			mnl_attr_nest_end(client->request, nest);
		}
	}
	err = err ?: ocs_ask(client, NULL, NULL, error);
	return err == -ESTALE ? -EAGAIN : err;
}

/* Returns -EAGAIN, perhaps with more parts in @query, if it must look again. */
static int judge(struct ocs_client *client, const struct ocs_snapshot *snapshot,
		 struct ocs_query *query, unsigned int required, struct ocs_verdict *verdict,
		 struct ocs_error *error)
{
	const struct ocs_slice *slice = snapshot->slices;
	int err;

	if (slice->transaction) {
		ocs_wait_for_slice(client, slice);
		return ocs_fail(error, -EAGAIN, "the slice keeps being changed");
	}
	err = ocs_verify(snapshot, slice, required, verdict, error);
	if (err)
		return err;
	/* A fibre may be crossed with any other, and a graph is checked against its wiring. */
	if ((verdict->n_findings || slice->topology == OCS_TOPOLOGY_GRAPH) &&
	    !(query->parts & OCS_PART_WHOLE_POD)) {
		query->parts |= OCS_PART_WHOLE_POD | OCS_PART_WIRING;
		err = ocs_fail(error, -EAGAIN, "the rest of the pod is needed");
	} else {
		err = report_miswired(client, slice, verdict, error);
	}
	if (err)
		ocs_verdict_release(verdict);
	return err;
}

static int verify_once(struct ocs_client *client, struct ocs_query *query, unsigned int required,
		       struct ocs_verdict *verdict, struct ocs_error *error)
{
	struct ocs_snapshot *snapshot;
	int err;

	err = ocs_switch_read(client, NULL, query->slice, error);
	if (!err)
		err = ocs_snapshot_take(client, query, &snapshot, error);
	if (err)
		return err;
	err = judge(client, snapshot, query, required, verdict, error);
	ocs_snapshot_free(snapshot);
	return err;
}

int ocs_slice_verify(struct ocs_client *client, const char *pod, const char *name,
		     unsigned int required, struct ocs_verdict *verdict, struct ocs_error *error)
{
	struct ocs_query query = { .parts = EVIDENCE | OCS_PART_MEMBERS | OCS_PART_HOSTS |
					    OCS_PART_MARKS,
				   .pod = pod,
				   .slice = name };
	struct ocs_patience patience = {};
	int err;

	*verdict = (struct ocs_verdict){};
	do
		err = verify_once(client, &query, required, verdict, error);
	while (err == -EAGAIN && ocs_try_again(&patience));
	return err;
}

/* Drop the reports from before @since, and any that say more than @audit may know. */
static void sift_reports(struct ocs_snapshot *snapshot, const struct ocs_audit *audit,
			 uint64_t since)
{
	size_t kept = 0;

	for (size_t i = 0; i < snapshot->n_neighbours; i++) {
		struct ocs_neighbour report = snapshot->neighbours[i];

		if (audit->light_only && report.heard == OCS_HEARD_PEER)
			report.heard = OCS_HEARD_LIGHT;
		if (!report.time || report.time >= since)
			snapshot->neighbours[kept++] = report;
	}
	snapshot->n_neighbours = kept;
}

/* The wiring only says why a circuit is lost, so it is read only if one is. */
static int take_setting(struct ocs_client *client, const char *slice,
			struct ocs_snapshot **snapshot, struct ocs_error *error)
{
	struct ocs_query query = { .slice = slice };
	int err = ocs_snapshot_take(client, &query, snapshot, error);

	if (err)
		return err;
	query.parts = EVIDENCE | OCS_PART_WHOLE_POD;
	if ((*snapshot)->slices->lost)
		query.parts |= OCS_PART_WIRING;
	ocs_snapshot_free(*snapshot);
	return ocs_snapshot_take(client, &query, snapshot, error);
}

static int observe(struct ocs_client *client, const struct ocs_audit *audit,
		   struct ocs_auditor *auditor, const char *slice, struct ocs_error *error)
{
	uint64_t since = ocs_now();

	for (uint32_t waited = 0;; waited += REPORT_POLL_MS) {
		struct ocs_snapshot *snapshot;
		int err;

		err = ocs_switch_read(client, NULL, slice, error);
		if (!err)
			err = take_setting(client, slice, &snapshot, error);
		if (err)
			return err;
		sift_reports(snapshot, audit, since);
		if (ocs_now() - since >= audit->wait_ms || waited >= audit->wait_ms ||
		    ocs_auditor_has_reports(auditor, snapshot)) {
			err = ocs_auditor_observe(auditor, snapshot, error);
			ocs_snapshot_free(snapshot);
			return err;
		}
		ocs_snapshot_free(snapshot);
		poll(NULL, 0, REPORT_POLL_MS);
	}
}

static int run_settings(struct ocs_client *client, const struct ocs_audit *audit,
			struct ocs_auditor *auditor, struct ocs_error *error)
{
	struct ocs_transaction transaction;
	struct ocs_test_slice test;
	int err = 0;

	ocs_test_slice_init(&test, client, auditor->snapshot->pod.name, "audit");
	for (uint32_t setting = 0; setting < auditor->n_settings && !err; setting++) {
		ocs_auditor_set(auditor, setting);
		err = ocs_test_slice_wire(&test, auditor->members, auditor->n_members,
					  auditor->links, auditor->n_links, &transaction, error);
		if (!err)
			err = observe(client, audit, auditor, test.name.text, error);
	}
	ocs_test_slice_end(&test);
	return err ?: ocs_auditor_judge(auditor, audit->required, error);
}

static int audit_once(struct ocs_client *client, const struct ocs_audit *audit,
		      struct ocs_verdict *verdict, struct ocs_error *error)
{
	const struct ocs_query query = { .parts = OCS_PART_CUBES | OCS_PART_CABLES |
						  OCS_PART_SWITCHES,
					 .pod = audit->pod };
	struct ocs_snapshot *snapshot;
	struct ocs_auditor auditor;
	int err;

	err = ocs_snapshot_take(client, &query, &snapshot, error);
	if (err)
		return err;
	err = ocs_auditor_init(&auditor, snapshot, audit->light_only, verdict, error);
	if (!err && !(audit->flags & OCS_DRY_RUN))
		err = run_settings(client, audit, &auditor, error);
	ocs_auditor_release(&auditor);
	ocs_snapshot_free(snapshot);
	if (err)
		ocs_verdict_release(verdict);
	return err;
}

int ocs_pod_audit(struct ocs_client *client, const struct ocs_audit *audit,
		  struct ocs_verdict *verdict, struct ocs_error *error)
{
	struct ocs_patience patience = {};
	int err;

	*verdict = (struct ocs_verdict){};
	do
		err = audit_once(client, audit, verdict, error);
	while (err == -EAGAIN && ocs_try_again(&patience));
	return err;
}
