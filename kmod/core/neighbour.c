// SPDX-License-Identifier: GPL-2.0-only
/* Reports of whom each link end hears. The core stores them; verification judges them. */
#include "netlink.h"

/* How far ahead of ours the clock of a reporter may be. */
#define CLOCK_SLACK_MS 5000

/**
 * struct ocs_neighbour - the latest report of a link end
 * @time: when it was taken, in milliseconds since 1970; 0 for no report
 * @cube: the cube of the end that it hears
 * @end: that end
 * @hears: it hears one
 * @lit: it sees light, from it does not know whom
 * @idle: its transceiver is off
 */
struct ocs_neighbour {
	u64 time;
	u16 cube;
	u16 end;
	bool hears;
	bool lit;
	bool idle;
};

/* Reports come all the time, so they leave the generation alone, and with it all other dumps. */
static u64 reports_stored;

static int take_report(struct ocs_pod *pod, const struct nlattr *attr, bool store,
		       struct netlink_ext_ack *extack)
{
	struct ocs_neighbour report = { .time = ocs_now() };
	struct nlattr *tb[OCS_A_LINK_MAX + 1];
	struct ocs_cube *cube, *peer;
	int end, peer_end;

	end = nla_parse_nested(tb, OCS_A_LINK_MAX, attr, NULL, extack)
		      ?: ocs_get_end(pod, attr, &tb[OCS_A_LINK_CUBE], &cube, extack);
	if (end < 0)
		return end;
	if (tb[OCS_A_LINK_PEER_CUBE] || tb[OCS_A_LINK_PEER_CHIP] || tb[OCS_A_LINK_PEER_DIR]) {
		peer_end = ocs_get_end(pod, attr, &tb[OCS_A_LINK_PEER_CUBE], &peer, extack);
		if (peer_end < 0)
			return peer_end;
		report.hears = true;
		report.cube = peer->index;
		report.end = peer_end;
	}
	report.lit = tb[OCS_A_LINK_LIT];
	report.idle = tb[OCS_A_LINK_IDLE];
	if (report.hears + report.lit + report.idle > 1)
		return ocs_refuse(extack, attr, -EINVAL,
				  "a report has only one of peer, lit and idle");
	if (tb[OCS_A_LINK_TIME]) {
		/* A report from the future would pass for evidence of circuits not yet made. */
		if (nla_get_u64(tb[OCS_A_LINK_TIME]) > report.time + CLOCK_SLACK_MS)
			return ocs_refuse(extack, attr, -EINVAL,
					  "the report is dated in the future");
		report.time = min(report.time, nla_get_u64(tb[OCS_A_LINK_TIME]));
	}

	if (!cube->neighbours)
		cube->neighbours = kcalloc(pod->n_ends, sizeof(report), GFP_KERNEL);
	if (!cube->neighbours)
		return -ENOMEM;
	if (store && report.time >= cube->neighbours[end].time) {
		cube->neighbours[end] = report;
		reports_stored++;
	}
	return 0;
}

static int neighbour_set(struct genl_info *info)
{
	struct ocs_pod *pod = ocs_find_pod(info->attrs[OCS_A_POD], info->extack);
	int err = PTR_ERR_OR_ZERO(pod);

	/* The first round checks and allocates, so that the second cannot fail. */
	for (int store = 0; store <= !info->attrs[OCS_A_DRY_RUN]; store++)
		ocs_for_each_attr(attr, OCS_A_LINK, info)
			err = err ?: take_report(pod, attr, store, info->extack);
	return err;
}

OCS_NL_CHANGE(neighbour_set)

static const struct ocs_neighbour *report_at(const struct ocs_cursor *at)
{
	const struct ocs_cube *cube = at->obj;
	const struct ocs_neighbour *report;

	if (!cube->neighbours)
		return NULL;
	report = &cube->neighbours[at->index];
	for (int side = OCS_SIDE_A; side <= OCS_SIDE_B; side++) {
		const struct ocs_port *port = cube->cables[at->index].port[side];

		if (port && (port->unsure || port->moved > report->time))
			return NULL;
	}
	return report->time && report->cube < cube->pod->n_cubes ? report : NULL;
}

static int put_end(struct sk_buff *skb, int type, u32 cube, const struct ocs_end *end)
{
	return ocs_put_u32(skb, type, cube) || ocs_put_u8(skb, type + 1, end->chip) ||
	       ocs_put_u8(skb, type + 2, end->dir);
}

static int neighbour_fill(struct sk_buff *skb, const struct ocs_cursor *at)
{
	const struct ocs_neighbour *report = report_at(at);
	struct nlattr *nest = nla_nest_start(skb, OCS_A_LINK);
	const struct ocs_cube *cube = at->obj;
	const struct ocs_end *ends = cube->pod->ends;

	if (!nest || put_end(skb, OCS_A_LINK_CUBE, cube->index, &ends[at->index]) ||
	    (report->hears &&
	     put_end(skb, OCS_A_LINK_PEER_CUBE, report->cube, &ends[report->end])) ||
	    (report->lit && nla_put_flag(skb, OCS_A_LINK_LIT)) ||
	    (report->idle && nla_put_flag(skb, OCS_A_LINK_IDLE)) ||
	    nla_put_u64_64bit(skb, OCS_A_LINK_TIME, report->time, OCS_A_LINK_PAD))
		return -EMSGSIZE;
	nla_nest_end(skb, nest);
	return 0;
}

static int neighbour_find(struct genl_info *info, struct ocs_cursor *at)
{
	struct nlattr *const three[] = { info->attrs[OCS_A_CUBE], info->attrs[OCS_A_CHIP],
					 info->attrs[OCS_A_DIR] };
	struct ocs_cube *cube = ocs_get_cube(info, info->attrs[OCS_A_SLICE]);
	int end = PTR_ERR_OR_ZERO(cube) ?: ocs_get_end(cube->pod, NULL, three, &cube, info->extack);

	if (end < 0)
		return end;
	at->obj = cube;
	at->index = end;
	if (!report_at(at))
		return ocs_refuse(info->extack, NULL, -ENOENT,
				  "the link end has no current report");
	return 0;
}

static bool neighbour_next(struct ocs_dump *dump, struct ocs_cursor *at)
{
	const struct ocs_cube *cube;

	for (; (cube = ocs_dump_cube(dump, dump->pod->n_ends)); dump->inner++) {
		at->obj = cube;
		at->index = dump->inner;
		if (report_at(at))
			return true;
		if (!cube->neighbours)
			dump->inner = dump->pod->n_ends;
	}
	return false;
}

static const struct ocs_view neighbour_view = {
	.cmd = OCS_CMD_NEIGHBOUR_GET,
	.filters = BIT(OCS_A_POD) | BIT(OCS_A_SLICE),
	.one_pod = true,
	.changes = &reports_stored,
	.find = neighbour_find,
	.next = neighbour_next,
	.fill = neighbour_fill,
};

OCS_NL_VIEW(neighbour)
