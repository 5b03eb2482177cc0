// SPDX-License-Identifier: GPL-2.0-only
/* Listings, verification and audits, each held against the model. */
#include "soak.h"

enum outcome op_show_slice(void)
{
	const struct slice *slice = choose_slice(!one_in(10));
	struct ocs_query query = { .parts = OCS_PART_MEMBERS };
	struct ocs_snapshot *seen;
	int err;

	if (!slice)
		return SKIPPED;
	query.slice = slice->name;
	note("show %s", slice->name);
	err = ocs_snapshot_take(soak.client, &query, &seen, &soak.error);
	if (!err)
		agree(compare_slice(seen->slices));
	ocs_snapshot_free(seen);
	return judge(err, slice->id ? 0 : -ENOENT, false, 0);
}

enum outcome op_show_port(void)
{
	const struct ocs_port_name name = name_of(choose_port());
	struct ocs_snapshot *seen;

	note("show port %u of %s", name.number, name.sw);
	must(ocs_port_get(soak.client, &name, &seen, &soak.error));
	agree(compare_port(seen->ports));
	ocs_snapshot_free(seen);
	return DONE;
}

enum outcome op_list_cubes(void)
{
	struct ocs_snapshot *seen;

	note("list cubes");
	seen = look(OCS_PART_CUBES, NULL);
	agree(compare_cubes(seen));
	ocs_snapshot_free(seen);
	return DONE;
}

enum outcome op_verify(void)
{
	struct slice *slice = choose_slice(true);
	struct ocs_verdict verdict;
	bool faulty, suspect, miswired = false;

	if (!slice)
		return SKIPPED;
	faulty = model_has_failed_chip(slice);
	suspect = slice->designed;
	ocs_for_each_model_port(port) {
		if (user_of(port) != index_of(slice))
			continue;
		faulty |= port->want && (!model_is_lit(port) || port->flaw == CROSSED ||
					 model.units[port->sw].state);
		suspect |= model.cubes[port->end.cube].troubled;
	}
	note("verify %s", slice->name);
	must(ocs_slice_verify(soak.client, NULL, slice->name, 0, &verdict, &soak.error));
	require(verdict.n_findings || !faulty, "it finds no fault");
	require(!verdict.n_findings || faulty || suspect, "it finds: %s",
		verdict.findings->message);
	for (size_t i = 0; i < verdict.n_findings; i++)
		miswired |= verdict.findings[i].miswired;
	if (miswired != slice->miswired) {
		slice->miswired = miswired;
		model_survey();
	}
	ocs_verdict_release(&verdict);
	return DONE;
}

static bool is_cut_and_free(const struct port *port)
{
	return port->cabled && port->flaw == CUT && model_free_chips(port->end.cube) == model.whole;
}

static bool hides_faults(const struct port *port)
{
	return port->flaw == STUCK || port->blocked || port->peer != port->want;
}

enum outcome op_audit(void)
{
	const struct ocs_audit audit = {};
	struct ocs_verdict verdict;
	enum outcome outcome;
	int err;

	note("audit");
	err = ocs_pod_audit(soak.client, &audit, &verdict, &soak.error);
	outcome = judge(err, err == -ENOSPC && !layout_sound_cubes(UINT32_MAX) ? err : 0, false, 0);
	require(!verdict.n_findings || model.trouble, "it finds: %s", verdict.findings->message);
	require(verdict.n_findings || model.switch_trouble || choose_port_if(hides_faults) ||
			!choose_port_if(is_cut_and_free),
		"it misses a cut fibre");
	ocs_verdict_release(&verdict);
	model_loosen(NOBODY);
	mirrors_check();
	return outcome;
}
