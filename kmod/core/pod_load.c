// SPDX-License-Identifier: GPL-2.0-only
/*
 * Loading and deleting a pod, whole or not at all. The new pod takes effect at once, so that the
 * recorder reads it like any client; no other change starts until it is saved or put back.
 */
#include <linux/export.h>

#include "cabling.h"
#include "netlink.h"
#include "ocs_pod.h"
#include "transaction.h"

static void load_free(struct ocs_load *load)
{
	struct ocs_pod *pod = load->pod;

	/* The cubes beyond those of the pod are the pruned ones, or new ones never used. */
	for (u32 i = pod->n_cubes; load->cubes && i < load->n_cubes; i++)
		ocs_cube_free(load->cubes[i]);
	ocs_hosts_free(load->hosts, load->n_cubes * pod->n_hosts);
	ocs_labels_free(load->labels);
	kvfree(load->sources);
	kvfree(load->cables);
	kvfree(load->cubes);
	if (!pod->n_cubes) {
		if (xa_load(&ocs.pods, pod->id) == pod)
			xa_erase(&ocs.pods, pod->id);
		ocs_pod_free(pod);
	}
	kfree(load);
}

static int stage_cubes(struct ocs_load *load, bool prune)
{
	struct ocs_pod *pod = load->pod;
	size_t n_cables = (size_t)max(load->n_cubes, pod->n_cubes) * pod->n_ends;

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

/* Takes over @pod if it is new. Returns an ERR_PTR() on failure. */
static struct ocs_load *load_open(struct ocs_pod *pod, u32 n_cubes, bool prune,
				  struct netlink_ext_ack *extack)
{
	struct ocs_load *load = kzalloc(sizeof(*load), GFP_KERNEL);
	int err;

	if (!load) {
		if (!pod->n_cubes)
			ocs_pod_free(pod);
		return ERR_PTR(-ENOMEM);
	}
	load->pod = pod;
	load->extack = extack;
	load->n_cubes = prune ? n_cubes : max(n_cubes, pod->n_cubes);
	if (ocs_txns_exclude() || ocs_txns_include(OCS_CHANGE_MARK_SET) ||
	    ocs_txns_include(OCS_CHANGE_PORT_REPLACE))
		err = ocs_refuse(extack, NULL, -EAGAIN, "a cable or a mark is being changed");
	else
		err = stage_cubes(load, prune);
	if (!err)
		return load;
	load_free(load);
	return ERR_PTR(err);
}

/* @source tells the cables of the request from those that stay, and is blamed for a refusal. */
static int stage_cable(struct ocs_load *load, const struct ocs_cable_info *about,
		       struct ocs_switch *sw, const struct nlattr *source)
{
	struct ocs_cable cable = {};
	u32 slot;
	int end;

	if (about->cube >= load->n_cubes)
		return ocs_refuse(load->extack, source, -EINVAL, "the pod has no such cube");
	end = about->dir < OCS_DIRS ? ocs_pod_end(load->pod, about->chip, about->dir) : -EINVAL;
	if (end < 0)
		return ocs_refuse(load->extack, source, -EINVAL,
				  "the chip is not on that face of its cube");
	if (!sw)
		return ocs_refuse(load->extack, source, -ENOENT, "no such switch");

	for (int side = OCS_SIDE_A; side <= OCS_SIDE_B; side++) {
		cable.port[side] = ocs_port(sw, side, about->port[side]);
		if (about->port[side] && !cable.port[side])
			return ocs_refuse(load->extack, source, -EINVAL,
					  "the switch has no such port");
	}
	if (!cable.port[OCS_DIR_IS_PLUS(about->dir) ? OCS_SIDE_A : OCS_SIDE_B])
		return ocs_refuse(load->extack, source, -EINVAL,
				  "with one fibre, a + end needs an A port and a - end a B port");

	slot = about->cube * load->pod->n_ends + end;
	if (load->sources[slot])
		return ocs_refuse(load->extack, source, -EINVAL, "the link end has two cables");
	load->sources[slot] = source;
	load->cables[slot] = cable;
	return 0;
}

static int read_cable(struct ocs_load *load, const struct nlattr *attr)
{
	struct nlattr *tb[OCS_A_CABLE_MAX + 1];
	struct ocs_cable_info about = {};
	int err;

	err = nla_parse_nested(tb, OCS_A_CABLE_MAX, attr, NULL, load->extack);
	if (err)
		return err;
	if (!tb[OCS_A_CABLE_CUBE] || !tb[OCS_A_CABLE_CHIP] || !tb[OCS_A_CABLE_DIR] ||
	    !tb[OCS_A_CABLE_SWITCH_ID] || (!tb[OCS_A_CABLE_A] && !tb[OCS_A_CABLE_B]))
		return ocs_refuse(load->extack, attr, -EINVAL,
				  "a cable needs a cube, a chip, a direction, a switch and a port");
	about.cube = nla_get_u32(tb[OCS_A_CABLE_CUBE]);
	about.chip = nla_get_u8(tb[OCS_A_CABLE_CHIP]);
	about.dir = nla_get_u8(tb[OCS_A_CABLE_DIR]);
	for (int side = OCS_SIDE_A; side <= OCS_SIDE_B; side++)
		if (tb[OCS_A_CABLE_A + side])
			about.port[side] = nla_get_u32(tb[OCS_A_CABLE_A + side]);
	return stage_cable(load, &about,
			   xa_load(&ocs.switches, nla_get_u32(tb[OCS_A_CABLE_SWITCH_ID])), attr);
}

static bool hosts_differ(const struct ocs_load *load)
{
	const struct ocs_pod *pod = load->pod;

	if (!pod->hosts || !load->hosts)
		return pod->hosts != load->hosts;
	for (u32 i = 0; i < pod->n_cubes * pod->n_hosts; i++)
		if (strcmp(pod->hosts[i] ?: "", load->hosts[i] ?: ""))
			return true;
	return false;
}

/* Check the staged cables and add the names. Returns 1 if the pod would change, or else 0. */
static int finish_staging(struct ocs_load *load, struct genl_info *info)
{
	int moves = ocs_cabling_check(load);

	if (moves < 0)
		return moves;
	load->hosts = ocs_hosts_merge(load->pod, load->n_cubes, info);
	if (IS_ERR(load->hosts))
		return PTR_ERR(xchg(&load->hosts, NULL));
	load->labels = ocs_labels_merge(load->pod, load->n_cubes, info);
	if (IS_ERR(load->labels))
		return PTR_ERR(xchg(&load->labels, NULL));
	return moves || load->n_cubes != load->pod->n_cubes || hosts_differ(load) ||
	       ocs_labels_differ(load->pod->labels, load->labels);
}

/* Leaves in @load what the pod had before, so a second call undoes the first. */
static void exchange(struct ocs_load *load)
{
	struct ocs_pod *pod = load->pod;

	pod->cabled = 0;
	for (u32 i = 0; i < max(load->n_cubes, pod->n_cubes); i++) {
		struct ocs_cube *cube = i < load->n_cubes ? load->cubes[i] : pod->cubes[i];

		cube->cabled = GENMASK(OCS_AXES - 1, 0);
		for (u32 end = 0; end < pod->n_ends; end++) {
			struct ocs_cable *cable = &load->cables[i * pod->n_ends + end];
			const struct ocs_cable old = cube->cables[end];

			ocs_cable_plug(cube, end, OCS_SIDE_A, cable->port[OCS_SIDE_A]);
			ocs_cable_plug(cube, end, OCS_SIDE_B, cable->port[OCS_SIDE_B]);
			if (!ocs_cable_port(cable))
				cube->cabled &= ~BIT(OCS_DIR_AXIS(pod->ends[end].dir));
			*cable = old;
		}
		pod->cabled |= cube->cabled;
	}
	swap(pod->n_cubes, load->n_cubes);
	swap(pod->cubes, load->cubes);
	swap(pod->hosts, load->hosts);
	swap(pod->labels, load->labels);
	pod->generation = ++ocs.generation;
}

static int take_effect(struct ocs_load *load)
{
	struct ocs_pod *pod = load->pod;

	if (!pod->n_cubes && xa_alloc(&ocs.pods, &pod->id, pod, xa_limit_31b, GFP_KERNEL))
		return -ENOMEM;
	exchange(load);
	return 0;
}

/* A pod that is being deleted stays whole until that is saved: nobody needs to read it. */
static int load_begin(struct ocs_txn *txn)
{
	return txn->result->change == OCS_CHANGE_POD_SET ? take_effect(txn->data) : 0;
}

static void load_end(struct ocs_txn *txn, enum ocs_outcome outcome)
{
	struct ocs_load *load = txn->data;
	bool in_effect = txn->result->change == OCS_CHANGE_POD_SET;
	bool done = outcome == OCS_OUTCOME_DONE;

	if (done != in_effect)
		exchange(load);
	if (done)
		ocs_pod_announce(load->pod);
}

static void load_release(struct ocs_txn *txn)
{
	load_free(txn->data);
}

static const struct ocs_txn_ops load_ops = {
	.begin = load_begin,
	.end = load_end,
	.release = load_release,
};

/* Consumes @load. @changes is as finish_staging() returns it. */
static int submit(struct ocs_load *load, enum ocs_change change, int changes,
		  struct genl_info *info)
{
	struct ocs_txn *txn = changes > 0 ? ocs_txn_alloc(change, NULL) : NULL;

	if (!txn) {
		load_free(load);
		if (!changes)
			return ocs_reply_unchanged(info, change, NULL);
		return changes < 0 ? changes : -ENOMEM;
	}
	strscpy(txn->result->pod, load->pod->name, sizeof(txn->result->pod));
	txn->ops = &load_ops;
	txn->data = load;
	txn->exclusive = true;
	return ocs_txn_submit(txn, info, 0);
}

static int pod_set(struct genl_info *info)
{
	u32 cube[OCS_AXES], host[OCS_AXES];
	char name[OCS_NAME_SIZE];
	struct ocs_load *load;
	struct ocs_pod *pod;
	int err;

	err = ocs_require(info, OCS_A_CUBES) ?: ocs_require(info, OCS_A_POD);
	err = err ?: ocs_get_name(name, info->attrs[OCS_A_POD], info->extack);
	err = err ?: ocs_get_xyz(info, OCS_A_CUBE_SIZE, cube);
	err = err ?: ocs_get_xyz(info, OCS_A_HOST_SIZE, host);
	pod = err ? ERR_PTR(err) : ocs_pod_open(name, cube, host, info->extack);
	if (IS_ERR(pod))
		return PTR_ERR(pod);
	load = load_open(pod, nla_get_u32(info->attrs[OCS_A_CUBES]), info->attrs[OCS_A_PRUNE],
			 info->extack);
	if (IS_ERR(load))
		return PTR_ERR(load);
	ocs_for_each_attr(attr, OCS_A_CABLE, info)
		err = err ?: read_cable(load, attr);
	return submit(load, OCS_CHANGE_POD_SET, err ?: finish_staging(load, info), info);
}

OCS_NL_RECORDED(pod_set)

static int pod_del(struct genl_info *info)
{
	/* Deleting is the one request that never falls back on the only pod. */
	int err = ocs_require(info, OCS_A_POD);
	struct ocs_pod *pod = err ? ERR_PTR(err)
				  : ocs_find_pod(info->attrs[OCS_A_POD], info->extack);
	struct ocs_load *load = IS_ERR(pod) ? ERR_CAST(pod) : load_open(pod, 0, true, info->extack);

	return PTR_ERR_OR_ZERO(load) ?: submit(load, OCS_CHANGE_POD_DELETE, 1, info);
}

OCS_NL_RECORDED(pod_del)

static int provide(const struct ocs_pod_info *info, struct netlink_ext_ack *extack)
{
	static const struct nlattr source;
	struct ocs_load *load;
	struct ocs_pod *pod;
	int err = 0;

	if (!ocs_is_name(info->name) || !info->n_cubes || info->n_cubes > OCS_MAX_CUBES)
		return ocs_refuse(extack, NULL, -EINVAL, "a pod needs a name and 1 to 2048 cubes");
	pod = ocs_pod_open(info->name, info->cube_size, info->host_size, extack);
	load = IS_ERR(pod) ? ERR_CAST(pod) : load_open(pod, info->n_cubes, true, extack);
	if (IS_ERR(load))
		return PTR_ERR(load);
	for (u32 i = 0; i < info->n_cables && !err; i++)
		err = stage_cable(load, &info->cables[i], ocs_switch_by_name(info->cables[i].sw),
				  &source);
	err = err ?: finish_staging(load, NULL);
	if (err > 0 && pod->n_cubes)
		pr_warn("ocs: pod %s differed from the firmware's description, which wins\n",
			pod->name);
	if (err > 0)
		err = take_effect(load);
	if (!err) {
		pod->firmware = true;
		ocs_pod_announce(pod);
	}
	load_free(load);
	return err == -ENOENT ? -EPROBE_DEFER : err;
}

/**
 * ocs_pod_provide() - make the pod that the firmware describes
 * @info: the description, which is copied
 * @why: gets the reason for a failure
 *
 * The description replaces the cubes and cables of a pod of the same name, unless a slice uses
 * what would change. The pod outlives the caller.
 *
 * Return: 0, %-EPROBE_DEFER while a switch is missing, or another negative errno.
 */
int ocs_pod_provide(const struct ocs_pod_info *info, const char **why)
{
	struct netlink_ext_ack extack = { ._msg = "out of memory" };
	int err;

	mutex_lock(&ocs.lock);
	err = provide(info, &extack);
	mutex_unlock(&ocs.lock);
	*why = extack._msg;
	return err;
}
EXPORT_SYMBOL_GPL(ocs_pod_provide);
