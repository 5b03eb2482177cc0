// SPDX-License-Identifier: GPL-2.0-only
/* Cables: their listing, and loading a pod whole or not at all. */
#include "netlink.h"

#define PORTS_A_SWITCH (2 * OCS_MAX_PORTS)

/**
 * struct load - the pod as it will be, built beside the pod as it is
 * @pod: the pod, which has no cubes yet if it is new
 * @extack: for refusals
 * @n_cubes: the length of @cubes
 * @cubes: the cubes that stay, then the new ones
 * @cables: by cube, then link end
 * @sources: the attribute that gave each cable, or NULL for one that stays
 * @hosts: like the hosts of @pod
 */
struct load {
	struct ocs_pod *pod;
	struct netlink_ext_ack *extack;
	u32 n_cubes;
	struct ocs_cube **cubes;
	struct ocs_cable *cables;
	const struct nlattr **sources;
	char **hosts;
};

void ocs_cable_plug(struct ocs_cube *cube, u32 end, enum ocs_side side, struct ocs_port *port)
{
	struct ocs_port *old = cube->cables[end].port[side];

	if (old == port)
		return;
	/* Another cable of the same load may have taken the old port already. */
	if (old && old->cube == cube && old->end == end)
		old->cube = NULL;
	cube->cables[end].port[side] = port;
	if (port) {
		port->cube = cube;
		port->end = end;
		port->moved = ocs_now();
	}
}

static int stage_cubes(struct load *load, bool prune)
{
	struct ocs_pod *pod = load->pod;
	size_t n_cables = (size_t)load->n_cubes * pod->n_ends;

	load->cubes = kvcalloc(load->n_cubes, sizeof(*load->cubes), GFP_KERNEL);
	load->cables = kvcalloc(n_cables, sizeof(*load->cables), GFP_KERNEL);
	load->sources = kvcalloc(n_cables, sizeof(*load->sources), GFP_KERNEL);
	if (!load->cubes || !load->cables || !load->sources)
		return -ENOMEM;

	for (u32 i = 0; i < load->n_cubes; i++) {
		load->cubes[i] = i < pod->n_cubes ? pod->cubes[i] : ocs_cube_alloc(pod, i);
		if (!load->cubes[i])
			return -ENOMEM;
		if (!prune)
			memcpy(&load->cables[i * pod->n_ends], load->cubes[i]->cables,
			       pod->n_ends * sizeof(*load->cables));
	}
	for (u32 i = load->n_cubes; i < pod->n_cubes; i++) {
		int err = ocs_cube_check_unused(pod->cubes[i], load->extack);

		if (err)
			return err;
	}
	return 0;
}

static int stage_cable(struct load *load, const struct nlattr *attr)
{
	struct nlattr *tb[OCS_A_CABLE_MAX + 1];
	struct ocs_cable cable = {};
	struct ocs_switch *sw;
	int end, dir, err;
	u32 slot;

	err = nla_parse_nested(tb, OCS_A_CABLE_MAX, attr, NULL, load->extack);
	if (err)
		return err;
	if (!tb[OCS_A_CABLE_CUBE] || !tb[OCS_A_CABLE_CHIP] || !tb[OCS_A_CABLE_DIR] ||
	    !tb[OCS_A_CABLE_SWITCH_ID] || (!tb[OCS_A_CABLE_A] && !tb[OCS_A_CABLE_B]))
		return ocs_refuse(load->extack, attr, -EINVAL,
				  "a cable needs a cube, a chip, a direction, a switch and a port");
	if (nla_get_u32(tb[OCS_A_CABLE_CUBE]) >= load->n_cubes)
		return ocs_refuse(load->extack, attr, -EINVAL, "the pod has no such cube");
	dir = nla_get_u8(tb[OCS_A_CABLE_DIR]);
	end = ocs_pod_end(load->pod, nla_get_u8(tb[OCS_A_CABLE_CHIP]), dir);
	if (end < 0)
		return ocs_refuse(load->extack, attr, -EINVAL,
				  "the chip is not on that face of its cube");
	sw = xa_load(&ocs.switches, nla_get_u32(tb[OCS_A_CABLE_SWITCH_ID]));
	if (!sw)
		return ocs_refuse(load->extack, attr, -ENOENT, "no such switch");

	for (int side = OCS_SIDE_A; side <= OCS_SIDE_B; side++) {
		if (!tb[OCS_A_CABLE_A + side])
			continue;
		cable.port[side] = ocs_port(sw, side, nla_get_u32(tb[OCS_A_CABLE_A + side]));
		if (!cable.port[side])
			return ocs_refuse(load->extack, attr, -EINVAL,
					  "the switch has no such port");
	}
	if (!cable.port[OCS_DIR_IS_PLUS(dir) ? OCS_SIDE_A : OCS_SIDE_B])
		return ocs_refuse(load->extack, attr, -EINVAL,
				  "with one fibre, a + end needs an A port and a - end a B port");

	slot = nla_get_u32(tb[OCS_A_CABLE_CUBE]) * load->pod->n_ends + end;
	if (load->sources[slot])
		return ocs_refuse(load->extack, attr, -EINVAL, "the link end has two cables");
	load->sources[slot] = attr;
	load->cables[slot] = cable;
	return 0;
}

static bool is_duplex(const struct ocs_cable *cable)
{
	return cable->port[OCS_SIDE_A] && cable->port[OCS_SIDE_B];
}

/* @planes holds a cable of each plane so far, at the link end of its plus face. */
static int check_cable(struct load *load, u32 slot, const struct ocs_cable **planes,
		       unsigned long *taken)
{
	const struct ocs_cable *cable = &load->cables[slot];
	const struct nlattr *attr = load->sources[slot];
	const struct ocs_pod *pod = load->pod;
	u32 end = slot % pod->n_ends, dir = pod->ends[end].dir;
	u32 plane = end - pod->face[dir] + pod->face[OCS_DIR_PLUS(OCS_DIR_AXIS(dir))];

	planes[plane] = planes[plane] ?: cable;
	if (ocs_cable_port(planes[plane])->sw != ocs_cable_port(cable)->sw)
		return ocs_refuse(load->extack, attr, -EINVAL,
				  "the ends of one axis and face position must share a switch");
	if (is_duplex(planes[plane]) != is_duplex(cable))
		return ocs_refuse(load->extack, attr, -EINVAL,
				  "the ends of one axis and face position must all be duplex, or none");

	for (int side = OCS_SIDE_A; side <= OCS_SIDE_B; side++) {
		const struct ocs_port *port = cable->port[side];

		if (!port)
			continue;
		if (port->cube && port->cube->pod != pod)
			return ocs_refuse(load->extack, attr, -EBUSY,
					  "the port has a cable of another pod");
		if (__test_and_set_bit(port->sw->id * PORTS_A_SWITCH + (port - port->sw->ports),
				       taken))
			return ocs_refuse(load->extack, attr, -EINVAL, "the port has two cables");
	}
	return 0;
}

static int check_cables(struct load *load)
{
	u32 n_cables = load->n_cubes * load->pod->n_ends;
	const struct ocs_cable **planes;
	unsigned long *taken;
	int err;

	planes = kcalloc(load->pod->n_ends, sizeof(*planes), GFP_KERNEL);
	taken = kvzalloc(OCS_MAX_SWITCHES * PORTS_A_SWITCH / BITS_PER_BYTE, GFP_KERNEL);
	err = planes && taken ? 0 : -ENOMEM;

	/* The cables that stay go first, so that a clash is blamed on the request. */
	for (int requested = 0; requested <= 1; requested++)
		for (u32 slot = 0; slot < n_cables && !err; slot++)
			if (ocs_cable_port(&load->cables[slot]) &&
			    !!load->sources[slot] == requested)
				err = check_cable(load, slot, planes, taken);
	kvfree(taken);
	kfree(planes);
	return err;
}

static bool in_use(const struct ocs_port *port)
{
	return port && (port->slice || port->txn);
}

/* Returns how many fibres move, or refuses if that would disturb a slice. */
static int check_moves(struct load *load)
{
	const struct ocs_pod *pod = load->pod;
	int moves = 0;

	for (u32 i = 0; i < 2 * load->n_cubes * pod->n_ends; i++) {
		u32 slot = i / 2, end = slot % pod->n_ends;
		const struct ocs_cube *cube = load->cubes[slot / pod->n_ends];
		const struct ocs_port *old = cube->cables[end].port[i % 2];
		const struct ocs_port *new = load->cables[slot].port[i % 2];

		if (old == new)
			continue;
		if (in_use(old) || in_use(new) ||
		    (new && (new->peer || new->want || new->maybe) && cube->used))
			return ocs_refuse(load->extack, load->sources[slot], -EBUSY,
					  "a cable that would change is in use by a slice");
		moves++;
	}
	return moves;
}

static bool hosts_differ(const struct load *load)
{
	const struct ocs_pod *pod = load->pod;

	if (!pod->hosts || !load->hosts)
		return pod->hosts != load->hosts;
	for (u32 i = 0; i < pod->n_cubes * pod->n_hosts; i++)
		if (strcmp(pod->hosts[i] ?: "", load->hosts[i] ?: ""))
			return true;
	return false;
}

/* Leaves in @load what the pod had before. */
static void commit(struct load *load)
{
	struct ocs_pod *pod = load->pod;

	pod->cabled = 0;
	for (u32 i = 0; i < load->n_cubes; i++) {
		struct ocs_cube *cube = load->cubes[i];

		cube->cabled = GENMASK(OCS_AXES - 1, 0);
		for (u32 end = 0; end < pod->n_ends; end++) {
			const struct ocs_cable *cable = &load->cables[i * pod->n_ends + end];

			ocs_cable_plug(cube, end, OCS_SIDE_A, cable->port[OCS_SIDE_A]);
			ocs_cable_plug(cube, end, OCS_SIDE_B, cable->port[OCS_SIDE_B]);
			if (!ocs_cable_port(cable))
				cube->cabled &= ~BIT(OCS_DIR_AXIS(pod->ends[end].dir));
		}
		pod->cabled |= cube->cabled;
	}
	swap(pod->n_cubes, load->n_cubes);
	swap(pod->cubes, load->cubes);
	swap(pod->hosts, load->hosts);
	ocs_pod_announce(pod);
}

static int load_pod(struct load *load, struct genl_info *info)
{
	struct ocs_pod *pod = load->pod;
	int err, moves;

	err = stage_cubes(load, info->attrs[OCS_A_PRUNE]);
	ocs_for_each_attr(attr, OCS_A_CABLE, info)
		err = err ?: stage_cable(load, attr);
	moves = err ?: check_cables(load) ?: check_moves(load);
	if (moves < 0)
		return moves;
	load->hosts = ocs_hosts_merge(pod, load->n_cubes, info);
	if (IS_ERR(load->hosts))
		return PTR_ERR(xchg(&load->hosts, NULL));

	if (info->attrs[OCS_A_DRY_RUN] ||
	    (!moves && load->n_cubes == pod->n_cubes && !hosts_differ(load)))
		return 0;
	if (!pod->n_cubes && xa_alloc(&ocs.pods, &pod->id, pod, xa_limit_31b, GFP_KERNEL))
		return -ENOMEM;
	commit(load);
	return 0;
}

static int pod_set(struct genl_info *info)
{
	struct load load = { .extack = info->extack };
	int err = ocs_require(info, OCS_A_CUBES);

	if (err)
		return err;
	load.pod = ocs_pod_open(info);
	if (IS_ERR(load.pod))
		return PTR_ERR(load.pod);
	load.n_cubes = nla_get_u32(info->attrs[OCS_A_CUBES]);
	if (!info->attrs[OCS_A_PRUNE])
		load.n_cubes = max(load.n_cubes, load.pod->n_cubes);

	err = load_pod(&load, info);

	/* The cubes beyond those of the pod are the pruned ones, or new ones never used. */
	for (u32 i = load.pod->n_cubes; load.cubes && i < load.n_cubes; i++)
		ocs_cube_free(load.cubes[i]);
	ocs_hosts_free(load.hosts, load.n_cubes * load.pod->n_hosts);
	kvfree(load.sources);
	kvfree(load.cables);
	kvfree(load.cubes);
	if (!load.pod->n_cubes)
		ocs_pod_free(load.pod);
	return err;
}

OCS_NL_CHANGE(pod_set)

static int put_cable(struct sk_buff *skb, const struct ocs_cable *cable, u8 chip)
{
	struct nlattr *nest = nla_nest_start(skb, OCS_A_CABLE);

	if (!nest || nla_put_u8(skb, OCS_A_CABLE_CHIP, chip) ||
	    nla_put_u32(skb, OCS_A_CABLE_SWITCH_ID, ocs_cable_port(cable)->sw->id))
		return -EMSGSIZE;
	for (int side = OCS_SIDE_A; side <= OCS_SIDE_B; side++)
		if (cable->port[side] &&
		    nla_put_u32(skb, OCS_A_CABLE_A + side, cable->port[side]->number))
			return -EMSGSIZE;
	nla_nest_end(skb, nest);
	return 0;
}

/* One message a face: the largest fits the smallest dump buffer. */
static int cable_fill(struct sk_buff *skb, const struct ocs_cursor *at)
{
	const struct ocs_cube *cube = at->obj;
	const struct ocs_pod *pod = cube->pod;

	if (nla_put_u32(skb, OCS_A_CUBE, cube->index) || nla_put_u8(skb, OCS_A_DIR, at->index))
		return -EMSGSIZE;
	for (u32 end = pod->face[at->index]; end < pod->face[at->index + 1]; end++)
		if (ocs_cable_port(&cube->cables[end]) &&
		    put_cable(skb, &cube->cables[end], pod->ends[end].chip))
			return -EMSGSIZE;
	return 0;
}

static int cable_find(struct genl_info *info, struct ocs_cursor *at)
{
	int err = ocs_require(info, OCS_A_DIR);

	if (err)
		return err;
	at->index = nla_get_u8(info->attrs[OCS_A_DIR]);
	at->obj = ocs_get_cube(info, info->attrs[OCS_A_SLICE]);
	return PTR_ERR_OR_ZERO(at->obj);
}

static bool cable_next(struct ocs_dump *dump, struct ocs_cursor *at)
{
	at->obj = ocs_dump_cube(dump, OCS_DIRS);
	at->index = dump->inner;
	return at->obj;
}

static const struct ocs_view cable_view = {
	.cmd = OCS_CMD_CABLE_GET,
	.filters = BIT(OCS_A_POD) | BIT(OCS_A_SLICE),
	.one_pod = true,
	.cabling = true,
	.find = cable_find,
	.next = cable_next,
	.fill = cable_fill,
};

OCS_NL_VIEW(cable)
