// SPDX-License-Identifier: GPL-2.0-only
/* Planning and making the moves that free whole cubes. */
#include "ocsctl.h"
#include "section.h"

static bool is_exact(const struct ocs_defrag *plan)
{
	return plan->n_cubes == plan->most_cubes && plan->n_moves == plan->fewest_moves;
}

static struct json_object *hosts_json(const struct ocs_snapshot *snapshot,
				      const struct ocs_relocation *relocation)
{
	const struct ocs_move *move = &relocation->move;
	struct json_object *hosts = must(json_object_new_array());
	uint32_t pairs[OCS_MAX_CUBE_CHIPS][2];
	size_t count = ocs_move_hosts(&snapshot->pod, relocation->slice, move, pairs);

	for (size_t i = 0; i < count; i++) {
		struct json_object *pair = append(hosts, json_object_new_object());

		add_text(pair, "old", ocs_host_text(snapshot, move->from.cube, pairs[i][0]).text);
		add_text(pair, "new", ocs_host_text(snapshot, move->to.cube, pairs[i][1]).text);
	}
	return hosts;
}

static struct json_object *list_moves(struct call *call, const struct ocs_defrag *plan,
				      size_t count)
{
	struct section section = begin_section(&call->out);

	for (const struct ocs_relocation *it = plan->moves; it < plan->moves + count; it++) {
		char *from = members_text(call->snapshot, &it->move.from, 1);
		char *to = members_text(call->snapshot, &it->move.to, 1);

		begin_row(&section);
		row_text(&section, "slice", it->slice->name);
		row_text(&section, "owner", *it->slice->owner ? it->slice->owner : NULL);
		row_text(&section, "from", from);
		row_text(&section, "to", to);
		if (section.rows) {
			/* As in the moves of a swap. */
			row_text(&section, "old", from);
			row_text(&section, "new", to);
			row_number(&section, "chips", it->slice->n_chips);
			row_json(&section, "hosts", hosts_json(call->snapshot, it), NULL);
		} else {
			row_number(&section, "hosts",
				   ocs_count_hosts(&call->snapshot->pod, &it->move.to, 1));
		}
		end_row(&section);
		free(from);
		free(to);
	}
	return end_section(&section, "nothing to do: found no moves of meshes that free a cube");
}

static void put_plan(struct call *call, const struct ocs_defrag *plan, size_t moved)
{
	struct json_object *cubes = must(json_object_new_array());
	struct output *out = &call->out;

	for (size_t i = 0; i < plan->n_cubes; i++)
		append(cubes, json_object_new_uint64(plan->cubes[i]));
	begin_record(out);
	put_text(out, "pod", call->snapshot->pod.name);
	put_number(out, "id", plan->id);
	put_json(out, "moves", list_moves(call, plan, plan->n_moves));
	put_json(out, "freed", cubes);
	put_flag(out, "exact", is_exact(plan));
	put_number(out, "most_cubes", plan->most_cubes);
	put_number(out, "fewest_moves", plan->fewest_moves);
	put_number(out, "moved", moved);
	put_flag(out, "dry_run", !call->options[OPT_APPLY] || call->flags & OCS_DRY_RUN);
	end_record(out);
}

static void print_search(const struct ocs_defrag *plan)
{
	if (is_exact(plan)) {
		puts("  exact: no plan does better");
		return;
	}
	printf("  the search was bounded:");
	if (plan->n_cubes < plan->most_cubes)
		printf(" another plan might free up to %zu cube%s", plan->most_cubes,
		       plural(plan->most_cubes));
	else
		printf(" no plan frees more");
	if (plan->n_moves > plan->fewest_moves)
		printf(", and these take at least %zu move%s", plan->fewest_moves,
		       plural(plan->fewest_moves));
	putchar('\n');
}

static void print_plan(struct call *call, const struct ocs_defrag *plan, size_t moved)
{
	bool whole = moved == plan->n_moves;

	list_moves(call, plan, moved ?: plan->n_moves);
	if (moved && !whole)
		return;
	if (plan->n_moves) {
		printf("%zu move%s %s %zu cube%s:", plan->n_moves, plural(plan->n_moves),
		       whole ? "freed" : "would free", plan->n_cubes, plural(plan->n_cubes));
		for (size_t i = 0; i < plan->n_cubes; i++)
			printf("%sc%u", i ? "," : " ", plan->cubes[i]);
		putchar('\n');
	}
	print_search(plan);
	if (!whole)
		printf("  a move interrupts its job; to make just these, add --apply --id %u\n",
		       plan->id);
}

static int make_plan(struct call *call, struct ocs_defrag *plan)
{
	const struct ocs_query query = { .parts = OCS_PART_CUBES | OCS_PART_HOSTS |
						  OCS_PART_MEMBERS };
	struct ocs_defrag_goal goal = {};
	uint32_t id = 0;
	int err;

	err = number_option(call, OPT_CUBES, 1, OCS_MAX_CUBES, &goal.cubes);
	err = err ?: number_option(call, OPT_ID, 1, UINT32_MAX, &id);
	err = err ?: take(call, query);
	if (!err && call->options[OPT_AVOID])
		err = ocs_parse_chips_list(call->snapshot, call->options[OPT_AVOID],
					   &goal.limits.avoid, &goal.limits.n_avoid, &call->error);
	err = err ?: ocs_defrag_plan(call->snapshot, &goal, plan, &call->error);
	free(goal.limits.avoid);
	if (!err && id && id != plan->id && plan->n_moves)
		return fail(call, -ESTALE,
			    "plan %u is stale, or was for other options; nothing has moved\n"
			    "  without --apply and --id, this shows the plan for the pod as it is",
			    id);
	return err;
}

static int pod_defrag(struct call *call)
{
	struct ocs_defrag plan = {};
	size_t moved = 0;
	int err = make_plan(call, &plan);

	if (!err && call->options[OPT_APPLY] && !(call->flags & OCS_DRY_RUN)) {
		err = ocs_defrag_apply(call->client, &plan, &moved, &call->error);
		if (err)
			add_error(call, "\n  stopped after %zu of %zu move%s", moved, plan.n_moves,
				  plural(plan.n_moves));
	}
	/* The jobs that did move need a restart, so they are listed even after a failure. */
	if (!err || moved)
		(call->out.json ? put_plan : print_plan)(call, &plan, moved);
	ocs_defrag_release(&plan);
	return err;
}

const struct command defrag_commands[] = {
	{ "pod", "defrag", "", 0, 0, TAKES(OPT_CUBES, OPT_AVOID, OPT_APPLY, OPT_ID, OPT_DRY_RUN),
	  pod_defrag, .summary = "Plan the fewest moves of meshes that free whole cubes",
	  .example = "pod defrag --avoid c0-c3",
	  .details = "It only shows the plan, unless --apply is given. A move interrupts its\n"
		     "job.",
	  .meanings = MEANINGS({ OPT_CUBES, "free this many cubes (as many as it can)" },
			       { OPT_AVOID, "move no slice from or to these" },
			       { OPT_ID, "refuse any plan but the one shown with this id" }) },
	{},
};
