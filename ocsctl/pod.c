// SPDX-License-Identifier: GPL-2.0-only
/* Looking at pods, and deleting one. */
#include "model/capacity.h"
#include "ocsctl.h"

static void put_pod(struct output *out, const struct ocs_snapshot *snapshot)
{
	const struct ocs_pod *pod = &snapshot->pod;
	uint32_t used = 0, failed = 0, drained = 0, free_cubes = 0;

	for (const struct ocs_cube *c = snapshot->cubes; c < snapshot->cubes + snapshot->n_cubes;
	     c++) {
		used += __builtin_popcountll(c->used);
		failed += __builtin_popcountll(c->failed);
		drained += __builtin_popcountll(c->drained);
		free_cubes += ocs_cube_kind(c) == OCS_CUBE_FREE;
	}
	begin_record(out);
	put_text(out, "name", pod->name);
	put_xyz(out, "cube", pod->cube_size, 'x');
	put_xyz(out, "host", pod->host_size, 'x');
	put_number(out, "chips", pod->n_cubes * ocs_chips_a_cube(pod));
	put_number(out, "hosts", pod->n_cubes * ocs_hosts_a_cube(pod));
	put_number(out, "cubes", pod->n_cubes);
	put_number(out, "free_cubes", free_cubes);
	put_number(out, "used_chips", used);
	put_number(out, "failed_chips", failed);
	put_number(out, "drained_chips", drained);
	end_record(out);
}

static int pod_list(struct call *call)
{
	const char *only = call->options[OPT_POD];
	int err = take(call,
		       (struct ocs_query){ .parts = OCS_PART_PODS | (only ? OCS_PART_POD : 0) });
	struct ocs_snapshot **pods;
	size_t count = 0;

	if (err)
		return err;
	pods = must(calloc(call->snapshot->n_pods + 1, sizeof(*pods)));
	for (size_t i = 0; i < call->snapshot->n_pods && (!err || err == -ENOENT); i++) {
		const struct ocs_query query = { .parts = OCS_PART_CUBES,
						 .pod = call->snapshot->pods[i].name };

		if (only && strcmp(only, query.pod))
			continue;
		err = ocs_snapshot_take(call->client, &query, &pods[count], &call->error);
		count += !err;
	}
	/* A pod that went meanwhile is simply not listed. */
	if (!err || err == -ENOENT) {
		err = 0;
		begin_list(&call->out);
		for (size_t i = 0; i < count; i++)
			put_pod(&call->out, pods[i]);
		end_list(&call->out, "no pods");
	}
	while (count)
		ocs_snapshot_free(pods[--count]);
	free(pods);
	return err;
}

static int pod_show(struct call *call)
{
	int err = take(call, (struct ocs_query){ .parts = OCS_PART_CUBES, .pod = *call->args });

	if (!err)
		put_pod(&call->out, call->snapshot);
	return err;
}

static int pod_cables(struct call *call)
{
	int err = take(call, (struct ocs_query){ .parts = OCS_PART_CABLES | OCS_PART_SWITCHES,
						 .pod = *call->args });
	const struct ocs_snapshot *snapshot = call->snapshot;
	struct output *out = &call->out;

	if (err)
		return err;
	begin_list(out);
	for (const struct ocs_cable *c = snapshot->cables;
	     c < snapshot->cables + snapshot->n_cables; c++) {
		const struct ocs_switch *sw = ocs_switch_by_id(snapshot, c->switch_id);
		const struct ocs_label *label = ocs_label_of(snapshot, c->end);
		uint32_t position[3];

		ocs_chip_position(&snapshot->pod, c->end.chip, position);
		begin_record(out);
		put_number(out, "cube", c->end.cube);
		put_xyz(out, "chip", position, '.');
		put_text(out, "dir", ocs_dir_name(c->end.dir));
		put_text(out, "switch", sw ? sw->name : NULL);
		put_maybe(out, "a", c->port[OCS_SIDE_A], c->port[OCS_SIDE_A]);
		put_maybe(out, "b", c->port[OCS_SIDE_B], c->port[OCS_SIDE_B]);
		out->json_only = !snapshot->n_labels;
		put_text(out, "interface", label && *label->interface ? label->interface : NULL);
		put_mac(call, "mac", c->end);
		end_record(out);
	}
	end_list(out, "no cables");
	return EXIT_DONE;
}

static int pod_delete(struct call *call)
{
	const char *name = *call->args ?: call->options[OPT_POD];
	int err = take(call, (struct ocs_query){ .parts = OCS_PART_POD, .pod = name });

	if (err == -ENOENT || err == -ENODEV)
		return done(call, NULL, "there is no pod%s%s", name ? " " : "", name ?: "");
	if (!err)
		err = ocs_pod_delete(call->client, call->snapshot->pod.name, call->flags,
				     &call->error);
	if (err == -EBUSY)
		add_error(call, "; delete the slices of %s first", call->snapshot->pod.name);
	if (err)
		return err;
	return done(call, NULL, "%s pod %s", tense(call, "deleted", "would delete"),
		    call->snapshot->pod.name);
}

const struct command pod_commands[] = {
	{ "pod", "list", "", .options = TAKES(OPT_POD), .run = pod_list, .summary = "List the pods",
	  .example = "pod list", .meanings = MEANINGS({ OPT_POD, "only this pod" }) },
	{ "pod", "show", "[NAME]", 0, 1, .run = pod_show,
	  .summary = "Show a pod and how full it is", .example = "pod show" },
	{ "pod", "cables", "[NAME]", 0, 1, .run = pod_cables,
	  .summary = "List a pod's link ends and their ports", .example = "-j pod cables" },
	{ "pod", "delete", "[NAME]", 0, 1, TAKES(OPT_DRY_RUN), pod_delete,
	  .summary = "Forget a pod that has no slices", .example = "pod delete --dry-run",
	  .details = "Its cabling and marks are lost; its switches stay, and no mirror moves." },
	{},
};
