// SPDX-License-Identifier: GPL-2.0-only
/* Pods: their geometry, their life and their listing. pod_load.c changes them. */
#include "netlink.h"

struct ocs_pod *ocs_pod_by_name(const struct nlattr *attr)
{
	struct ocs_pod *pod;
	unsigned long id;

	xa_for_each(&ocs.pods, id, pod)
		if (!nla_strcmp(attr, pod->name))
			return pod;
	return NULL;
}

/* The link end of @chip in direction @dir, or a negative number if the link is copper. */
int ocs_pod_end(const struct ocs_pod *pod, u32 chip, u32 dir)
{
	for (int end = pod->face[dir]; end < pod->face[dir + 1]; end++)
		if (pod->ends[end].chip == chip)
			return end;
	return -EINVAL;
}

static int check_sizes(const u32 *cube, const u32 *host, struct netlink_ext_ack *extack)
{
	if (!ocs_shape_in_range(cube) || ocs_volume(cube) > OCS_MAX_CUBE_CHIPS)
		return ocs_refuse(extack, NULL, -EINVAL, "a cube has at most 64 chips");
	for (int i = 0; i < OCS_AXES; i++)
		if (!host[i] || cube[i] % host[i])
			return ocs_refuse(extack, NULL, -EINVAL,
					  "hosts of this size do not fill a cube");
	return 0;
}

static void list_ends(struct ocs_pod *pod)
{
	for (u32 dir = 0; dir < OCS_DIRS; dir++) {
		for (u32 chip = 0; chip < ocs_volume(pod->cube_size); chip++)
			if (ocs_is_link_end(pod->cube_size, chip, dir))
				pod->ends[pod->n_ends++] = (struct ocs_end){ chip, dir };
		pod->face[dir + 1] = pod->n_ends;
	}
}

/* The pod called @name, or else a new one that has no cubes and is in no table. */
struct ocs_pod *ocs_pod_open(const char *name, const u32 *cube, const u32 *host,
			     struct netlink_ext_ack *extack)
{
	int err = check_sizes(cube, host, extack);
	struct ocs_pod *pod;
	unsigned long id;

	if (err)
		return ERR_PTR(err);
	xa_for_each(&ocs.pods, id, pod) {
		if (strcmp(pod->name, name))
			continue;
		if (memcmp(pod->cube_size, cube, sizeof(pod->cube_size)) ||
		    memcmp(pod->host_size, host, sizeof(pod->host_size)))
			return ERR_PTR(ocs_refuse(extack, NULL, -EEXIST,
						  "the pod exists with another cube or host size"));
		return pod;
	}

	pod = kzalloc(sizeof(*pod), GFP_KERNEL);
	if (!pod)
		return ERR_PTR(-ENOMEM);
	strscpy(pod->name, name, sizeof(pod->name));
	memcpy(pod->cube_size, cube, sizeof(pod->cube_size));
	memcpy(pod->host_size, host, sizeof(pod->host_size));
	pod->n_hosts = (u32)ocs_volume(cube) / (u32)ocs_volume(host);
	list_ends(pod);
	return pod;
}

void ocs_pod_free(struct ocs_pod *pod)
{
	for (u32 i = 0; i < pod->n_cubes; i++)
		ocs_cube_free(pod->cubes[i]);
	ocs_hosts_free(pod->hosts, pod->n_cubes * pod->n_hosts);
	ocs_labels_free(pod->labels);
	kvfree(pod->cubes);
	kfree(pod);
}

static int pod_find(struct genl_info *info, struct ocs_cursor *at)
{
	at->obj = ocs_find_pod(info->attrs[OCS_A_POD], info->extack);
	return PTR_ERR_OR_ZERO(at->obj);
}

static bool pod_next(struct ocs_dump *dump, struct ocs_cursor *at)
{
	return ocs_dump_xarray(dump, &ocs.pods, at);
}

static int pod_fill(struct sk_buff *skb, const struct ocs_cursor *at)
{
	const struct ocs_pod *pod = at->obj;

	return ocs_put_stamp(skb) || nla_put_string(skb, OCS_A_POD, pod->name) ||
	       ocs_put_xyz(skb, OCS_A_CUBE_SIZE, pod->cube_size) ||
	       ocs_put_xyz(skb, OCS_A_HOST_SIZE, pod->host_size) ||
	       nla_put_u32(skb, OCS_A_CUBES, pod->n_cubes) ||
	       nla_put_u8(skb, OCS_A_CABLED, pod->cabled) ||
	       (pod->firmware && nla_put_flag(skb, OCS_A_FIRMWARE));
}

static const struct ocs_view pod_view = {
	.cmd = OCS_CMD_POD_GET,
	.find = pod_find,
	.next = pod_next,
	.fill = pod_fill,
};

OCS_NL_VIEW(pod)

/* A pod that has no cubes is gone. */
void ocs_pod_announce(struct ocs_pod *pod)
{
	pod->generation = ++ocs.generation;
	ocs_view_notify(&pod_view, pod->n_cubes ? OCS_CMD_POD_NTF : OCS_CMD_POD_DEL_NTF, pod);
}
