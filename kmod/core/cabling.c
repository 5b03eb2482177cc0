// SPDX-License-Identifier: GPL-2.0-only
/* Cables: the rules that they must follow, and their listing. */
#include "cabling.h"
#include "netlink.h"

#define PORTS_A_SWITCH (2 * OCS_MAX_PORTS)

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

static bool is_duplex(const struct ocs_cable *cable)
{
	return cable->port[OCS_SIDE_A] && cable->port[OCS_SIDE_B];
}

/* @planes holds a cable of each plane so far, at the link end of its plus face. */
static int check_cable(struct ocs_load *load, u32 slot, const struct ocs_cable **planes,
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

static int check_cables(struct ocs_load *load)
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
static int check_moves(struct ocs_load *load)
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

/* Returns how many fibres move if the staged cables are sound, and otherwise a refusal. */
int ocs_cabling_check(struct ocs_load *load)
{
	return check_cables(load) ?: check_moves(load);
}

static int put_cable(struct sk_buff *skb, const struct ocs_cable *cable, u8 chip)
{
	struct nlattr *nest = nla_nest_start(skb, OCS_A_CABLE);

	if (!nest || ocs_put_u8(skb, OCS_A_CABLE_CHIP, chip) ||
	    ocs_put_u32(skb, OCS_A_CABLE_SWITCH_ID, ocs_cable_port(cable)->sw->id))
		return -EMSGSIZE;
	for (int side = OCS_SIDE_A; side <= OCS_SIDE_B; side++)
		if (cable->port[side] &&
		    ocs_put_u32(skb, OCS_A_CABLE_A + side, cable->port[side]->number))
			return -EMSGSIZE;
	nla_nest_end(skb, nest);
	return 0;
}

/* One message a face: the largest fits the smallest dump buffer. */
static int cable_fill(struct sk_buff *skb, const struct ocs_cursor *at)
{
	const struct ocs_cube *cube = at->obj;
	const struct ocs_pod *pod = cube->pod;

	if (ocs_put_u32(skb, OCS_A_CUBE, cube->index) || ocs_put_u8(skb, OCS_A_DIR, at->index))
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
