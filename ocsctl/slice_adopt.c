// SPDX-License-Identifier: GPL-2.0-only
/* Taking over slices whose saved state is lost. */
#include "ocsctl.h"

#define MAX_NAMESAKES 100

struct adoption {
	struct call *call;
	struct ocs_clusters clusters;
	struct json_object *adopted;
	struct json_object *left;
};

static struct json_object *describe(struct adoption *adoption, struct json_object *list,
				    const struct ocs_slice *slice, const char *members)
{
	struct json_object *entry = append(list, json_object_new_object());

	add_text(entry, "members", members);
	add_number(entry, "circuits", slice->n_circuits);
	return entry;
}

static void say_adopted(struct adoption *adoption, const struct ocs_slice *slice, const char *name,
			const struct ocs_transaction *transaction)
{
	struct call *call = adoption->call;
	char *members = members_text(call->snapshot, slice->members, slice->n_members);
	struct json_object *entry = describe(adoption, adoption->adopted, slice, members);
	bool is_graph = slice->topology == OCS_TOPOLOGY_GRAPH;
	struct json_object *shape = is_graph ? NULL : must(json_object_new_array());

	for (int i = 0; i < 3 && shape; i++)
		append(shape, json_object_new_uint64(slice->shape[i]));
	add_text(entry, "name", name);
	add_text(entry, "topology", ocs_topology_name(slice->topology));
	json_object_object_add(entry, "shape", shape);
	add_number(entry, "chips", slice->n_chips);
	json_object_object_add(entry, "repeated", must(json_object_new_boolean(!transaction)));
	if (!call->out.json) {
		const char *verb = call->flags & OCS_DRY_RUN ? "dry run: would adopt" : "adopted";

		printf("%s %s: %s%s%s%s, %u chip%s\n  on %s with %u circuit%s\n",
		       transaction ? verb : "already have", name,
		       is_graph ? "" : ocs_shape_text(slice->shape).text, is_graph ? "" : " ",
		       ocs_topology_name(slice->topology),
		       slice->topology == OCS_TOPOLOGY_TWISTED ? " torus" : "", slice->n_chips,
		       plural(slice->n_chips), members, slice->n_circuits,
		       plural(slice->n_circuits));
		if (transaction && transaction->faults.count)
			printf("  but %s\n", ocs_faults_text(&transaction->faults).message);
	}
	free(members);
}

static void say_left(struct adoption *adoption, const struct ocs_slice *slice, const char *why)
{
	struct call *call = adoption->call;
	char *members = members_text(call->snapshot, slice->members, slice->n_members);

	add_text(describe(adoption, adoption->left, slice, *members ? members : NULL), "reason",
		 why);
	if (!call->out.json)
		printf("left foreign: %u circuit%s%s%s: %s\n", slice->n_circuits,
		       plural(slice->n_circuits), *members ? " on " : "", members, why);
	free(members);
}

static int check(struct call *call, const struct ocs_cluster *cluster)
{
	if (cluster->barred)
		return fail(call, -EBUSY, "%s", cluster->why);
	if (*cluster->why && !call->options[OPT_GRAPHS])
		return fail(call, -EBUSY, "%s; --graphs adopts it as a graph", cluster->why);
	return 0;
}

static int adopt(struct adoption *adoption, const struct ocs_cluster *cluster, const char *name)
{
	struct call *call = adoption->call;
	const struct ocs_request request = { .flags = call->flags,
					     .pod = call->snapshot->pod.name,
					     .name = name,
					     .owner = call->options[OPT_OWNER] };
	struct ocs_transaction transaction;
	int err = ocs_slice_adopt(call->client, &request, cluster, &transaction, &call->error);

	if (!err)
		say_adopted(adoption, &cluster->slice, name, &transaction);
	if ((err == -EIO || err == -EHOSTDOWN) && !(call->flags & OCS_ALLOW_DEGRADED))
		add_error(call, "\n  --allow-degraded adopts it all the same");
	return err;
}

static int adopt_unnamed(struct adoption *adoption, const struct ocs_cluster *cluster)
{
	char name[OCS_NAME_SIZE];
	int length = snprintf(name, sizeof(name), "adopted-c%u", cluster->slice.members->cube);
	int err = adopt(adoption, cluster, name);

	for (int n = 2; err == -EEXIST && n <= MAX_NAMESAKES; n++) {
		snprintf(name + length, sizeof(name) - length, "-%d", n);
		err = adopt(adoption, cluster, name);
	}
	return err;
}

/* A cluster that the kernel refuses does not hold up the others. */
static int adopt_all(struct adoption *adoption)
{
	const struct ocs_clusters *clusters = &adoption->clusters;
	struct call *call = adoption->call;
	int status = EXIT_DONE;

	for (const struct ocs_cluster *c = clusters->all; c < clusters->all + clusters->count;
	     c++) {
		int unfit = check(call, c), err = unfit ?: adopt_unnamed(adoption, c);

		if (err == -EPERM || err == -EINVAL)
			return err;
		if (err)
			say_left(adoption, &c->slice, call->error.message);
		if (err && !unfit)
			status = EXIT_REFUSED;
	}
	if (clusters->n_strays)
		say_left(adoption, &(struct ocs_slice){ .n_circuits = clusters->n_strays },
			 "one port has no cable of the pod");
	if (!call->out.json && !clusters->count)
		puts("nothing to adopt: no foreign circuit joins two link ends of the pod");
	return status;
}

static bool holds(const struct ocs_slice *slice, uint32_t cube)
{
	for (uint32_t i = 0; i < slice->n_members; i++)
		if (slice->members[i].cube == cube)
			return true;
	return false;
}

static int repeat(struct adoption *adoption, const struct ocs_slice *slice, const uint32_t *shape)
{
	struct call *call = adoption->call;

	if (strcmp(slice->owner, call->options[OPT_OWNER] ?: slice->owner) ||
	    (shape && memcmp(shape, slice->shape, sizeof(slice->shape))))
		return fail(call, -EEXIST, "slice %s has another shape or owner", slice->name);
	say_adopted(adoption, slice, slice->name, NULL);
	return EXIT_DONE;
}

static int adopt_one(struct adoption *adoption, const char *name)
{
	const struct ocs_clusters *clusters = &adoption->clusters;
	struct call *call = adoption->call;
	const struct ocs_snapshot *snapshot = call->snapshot;
	uint32_t sides[3], *shape = call->options[OPT_SHAPE] ? sides : NULL;
	struct ocs_member on;
	int err;

	err = ocs_parse_chips(snapshot, call->options[OPT_ON], &on, &call->error);
	if (!err && shape)
		err = ocs_parse_shape(call->options[OPT_SHAPE], shape, &call->error);
	if (err)
		return err;
	for (const struct ocs_slice *s = snapshot->slices;
	     s < snapshot->slices + snapshot->n_slices; s++)
		if (!strcmp(s->name, name) && !strcmp(s->pod, snapshot->pod.name) &&
		    holds(s, on.cube))
			return repeat(adoption, s, shape);
	for (struct ocs_cluster *c = clusters->all; c < clusters->all + clusters->count; c++) {
		if (!holds(&c->slice, on.cube))
			continue;
		err = check(call, c);
		if (!err && (shape || c->slice.topology != OCS_TOPOLOGY_GRAPH))
			err = ocs_cluster_arrange(&snapshot->pod, c, shape, on.cube, &call->error);
		return err ?: adopt(adoption, c, name);
	}
	return fail(call, -ENODATA, "no foreign circuit joins c%u to a cube of the pod", on.cube);
}

static int slice_adopt(struct call *call)
{
	const struct ocs_query query = { .parts = OCS_PART_CUBES | OCS_PART_HOSTS |
						  OCS_PART_MEMBERS | OCS_PART_SWITCHES |
						  OCS_PART_CABLES | OCS_PART_CIRCUITS };
	struct adoption adoption = { .call = call };
	const char *name = *call->args;
	int status;

	if (!name != !call->options[OPT_ON] || (!name && call->options[OPT_SHAPE]))
		return fail(call, -EINVAL, "to adopt one slice, give both its NAME and --on CUBE");
	adoption.adopted = must(json_object_new_array());
	adoption.left = must(json_object_new_array());
	status = take(call, query)
			 ?: ocs_clusters_find(call->snapshot, &adoption.clusters, &call->error);
	status = status ?: name ? adopt_one(&adoption, name) : adopt_all(&adoption);
	ocs_clusters_release(&adoption.clusters);
	if (status < 0 || !call->out.json) {
		json_object_put(adoption.adopted);
		json_object_put(adoption.left);
		return status;
	}
	begin_record(&call->out);
	put_json(&call->out, "adopted", adoption.adopted);
	put_json(&call->out, "left", adoption.left);
	put_flag(&call->out, "dry_run", call->flags & OCS_DRY_RUN);
	end_record(&call->out);
	return status;
}

const struct command slice_adopt_commands[] = {
	{ "slice", "adopt", "[NAME]", 0, 1,
	  TAKES(OPT_ON, OPT_SHAPE, OPT_OWNER, OPT_GRAPHS, OPT_ALLOW_DEGRADED, OPT_DRY_RUN),
	  slice_adopt, .creates = true, .summary = "Take over the tori among the foreign circuits",
	  .example = "slice adopt --dry-run",
	  .details = "For when the saved state is lost; no mirror moves. With no NAME, it adopts\n"
		     "all as adopted-cN, and lists what stays foreign. With NAME and --on, it\n"
		     "adopts one.\n\n"
		     "Circuits do not tell names, owners, leases or which cube had rank 0, and a\n"
		     "mesh has none: its chips look free.",
	  .meanings = MEANINGS({ OPT_ON, "a cube of the one to adopt, which gets rank 0" },
			       { OPT_SHAPE, "its shape, to set the order of its axes" },
			       { OPT_OWNER, "label it with its owner" }) },
	{},
};
