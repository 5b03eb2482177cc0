// SPDX-License-Identifier: GPL-2.0-only
/* What hosts call their link ends: an interface name, a MAC address or both. */
#include <linux/etherdevice.h>
#include <linux/sort.h>

#include "netlink.h"

/**
 * struct ocs_label - the label of a link end
 * @host: the number of its host in the pod
 * @mac: zeros if it has none
 * @interface: empty if it has none
 */
struct ocs_label {
	u32 host;
	u8 mac[ETH_ALEN];
	char interface[OCS_NAME_SIZE];
};

/**
 * struct ocs_labels - those of a pod
 * @count: the length of @at
 * @at: by cube, then link end; NULL where there is none
 */
struct ocs_labels {
	u32 count;
	struct ocs_label *at[];
};

void ocs_labels_free(struct ocs_labels *labels)
{
	for (u32 i = 0; labels && i < labels->count; i++)
		kfree(labels->at[i]);
	kvfree(labels);
}

static const struct ocs_label *label_in(const struct ocs_labels *labels, u32 slot)
{
	return labels && slot < labels->count ? labels->at[slot] : NULL;
}

bool ocs_labels_differ(const struct ocs_labels *one, const struct ocs_labels *other)
{
	for (u32 i = 0; i < max(one ? one->count : 0, other ? other->count : 0); i++) {
		const struct ocs_label *left = label_in(one, i), *right = label_in(other, i);

		if (left && right ? memcmp(left, right, sizeof(*left)) : left != right)
			return true;
	}
	return false;
}

static u32 host_of(const struct ocs_pod *pod, u32 cube, u32 chip)
{
	u32 grid[OCS_AXES], at[OCS_AXES];

	ocs_position(pod->cube_size, chip, at);
	for (int i = 0; i < OCS_AXES; i++) {
		grid[i] = pod->cube_size[i] / pod->host_size[i];
		at[i] /= pod->host_size[i];
	}
	return cube * pod->n_hosts + ocs_index(grid, at);
}

static int read_label(struct ocs_label *label, struct nlattr **tb, struct netlink_ext_ack *extack)
{
	const struct nlattr *name = tb[OCS_A_LABEL_INTERFACE], *mac = tb[OCS_A_LABEL_MAC];
	char text[OCS_NAME_SIZE];
	int err;

	if (mac) {
		if (nla_len(mac) != ETH_ALEN || !is_valid_ether_addr(nla_data(mac)))
			return ocs_refuse(extack, mac, -EINVAL, "this is no unicast MAC address");
		memcpy(label->mac, nla_data(mac), ETH_ALEN);
	}
	if (!name)
		return 0;
	err = ocs_get_name(text, name, extack);
	if (err)
		return err;
	if (text[strlen(text) - 1] == '-')
		return ocs_refuse(extack, name, -EINVAL,
				  "an interface cannot end in -, like a direction");
	strscpy_pad(label->interface, text, sizeof(label->interface));
	return 0;
}

static int take_label(const struct ocs_pod *pod, struct ocs_labels *labels,
		      const struct nlattr *attr, struct netlink_ext_ack *extack)
{
	struct nlattr *tb[OCS_A_LABEL_MAX + 1];
	struct ocs_label **slot;
	int end, err;
	u32 cube;

	err = nla_parse_nested(tb, OCS_A_LABEL_MAX, attr, NULL, extack);
	if (err)
		return err;
	if (!tb[OCS_A_LABEL_CUBE] || !tb[OCS_A_LABEL_CHIP] || !tb[OCS_A_LABEL_DIR] ||
	    (!tb[OCS_A_LABEL_INTERFACE] && !tb[OCS_A_LABEL_MAC]))
		return ocs_refuse(extack, attr, -EINVAL,
				  "a label needs a link end, and an interface or a MAC address");
	cube = nla_get_u32(tb[OCS_A_LABEL_CUBE]);
	end = ocs_pod_end(pod, nla_get_u8(tb[OCS_A_LABEL_CHIP]), nla_get_u8(tb[OCS_A_LABEL_DIR]));
	if (end < 0 || cube >= labels->count / pod->n_ends)
		return ocs_refuse(extack, attr, -EINVAL, "the pod has no such link end");

	slot = &labels->at[cube * pod->n_ends + end];
	if (*slot)
		return ocs_refuse(extack, attr, -EINVAL, "the link end has two labels");
	*slot = kzalloc(sizeof(**slot), GFP_KERNEL);
	if (!*slot)
		return -ENOMEM;
	(*slot)->host = host_of(pod, cube, pod->ends[end].chip);
	return read_label(*slot, tb, extack);
}

static int keep_old_labels(const struct ocs_labels *old, struct ocs_labels *labels)
{
	for (u32 i = 0; i < labels->count; i++) {
		if (labels->at[i] || !label_in(old, i))
			continue;
		labels->at[i] = kmemdup(old->at[i], sizeof(*old->at[i]), GFP_KERNEL);
		if (!labels->at[i])
			return -ENOMEM;
	}
	return 0;
}

static int compare_interfaces(const void *left, const void *right)
{
	const struct ocs_label *const *one = left, *const *other = right;

	return (int)((*one)->host - (*other)->host)
		       ?: strcmp((*one)->interface, (*other)->interface);
}

static int compare_macs(const void *left, const void *right)
{
	const struct ocs_label *const *one = left, *const *other = right;

	return memcmp((*one)->mac, (*other)->mac, ETH_ALEN);
}

static int check_unique(const struct ocs_labels *labels, struct netlink_ext_ack *extack)
{
	struct ocs_label **sorted = kvmalloc_array(labels->count, sizeof(*sorted), GFP_KERNEL);
	int err = 0;
	u32 n = 0;

	if (!sorted)
		return -ENOMEM;
	for (u32 i = 0; i < labels->count; i++)
		if (labels->at[i])
			sorted[n++] = labels->at[i];
	sort(sorted, n, sizeof(*sorted), compare_interfaces, NULL);
	for (u32 i = 1; i < n && !err; i++)
		if (*sorted[i]->interface && !compare_interfaces(&sorted[i - 1], &sorted[i]))
			err = ocs_refuse(extack, NULL, -EINVAL,
					 "a host has two interfaces of the same name");
	sort(sorted, n, sizeof(*sorted), compare_macs, NULL);
	for (u32 i = 1; i < n && !err; i++)
		if (!is_zero_ether_addr(sorted[i]->mac) &&
		    !compare_macs(&sorted[i - 1], &sorted[i]))
			err = ocs_refuse(extack, NULL, -EINVAL,
					 "two link ends have the same MAC address");
	kvfree(sorted);
	return err;
}

/* The labels after a pod-set: a new table, NULL if there are none, or an ERR_PTR(). */
struct ocs_labels *ocs_labels_merge(const struct ocs_pod *pod, u32 n_cubes, struct genl_info *info)
{
	struct netlink_ext_ack *extack = info ? info->extack : NULL;
	const struct ocs_labels *old = info && info->attrs[OCS_A_PRUNE] ? NULL : pod->labels;
	struct ocs_labels *labels;
	int err = 0;

	if (!old && !(info && info->attrs[OCS_A_LABEL]))
		return NULL;
	labels = kvzalloc(struct_size(labels, at, n_cubes * pod->n_ends), GFP_KERNEL);
	if (!labels)
		return ERR_PTR(-ENOMEM);
	labels->count = n_cubes * pod->n_ends;
	if (info)
		ocs_for_each_attr(attr, OCS_A_LABEL, info)
			err = err ?: take_label(pod, labels, attr, info->extack);
	err = err ?: keep_old_labels(old, labels) ?: check_unique(labels, extack);
	if (!err)
		return labels;
	ocs_labels_free(labels);
	return ERR_PTR(err);
}

static const struct ocs_label *label_at(const struct ocs_cursor *at)
{
	const struct ocs_cube *cube = at->obj;

	return label_in(cube->pod->labels, cube->index * cube->pod->n_ends + at->index);
}

static int label_fill(struct sk_buff *skb, const struct ocs_cursor *at)
{
	struct nlattr *nest = nla_nest_start(skb, OCS_A_LABEL);
	const struct ocs_label *label = label_at(at);
	const struct ocs_cube *cube = at->obj;

	if (!nest || nla_put_u32(skb, OCS_A_LABEL_CUBE, cube->index) ||
	    nla_put_u8(skb, OCS_A_LABEL_CHIP, cube->pod->ends[at->index].chip) ||
	    nla_put_u8(skb, OCS_A_LABEL_DIR, cube->pod->ends[at->index].dir))
		return -EMSGSIZE;
	if (label && *label->interface &&
	    nla_put_string(skb, OCS_A_LABEL_INTERFACE, label->interface))
		return -EMSGSIZE;
	if (label && !is_zero_ether_addr(label->mac) &&
	    nla_put(skb, OCS_A_LABEL_MAC, ETH_ALEN, label->mac))
		return -EMSGSIZE;
	nla_nest_end(skb, nest);
	return 0;
}

static int label_find(struct genl_info *info, struct ocs_cursor *at)
{
	struct nlattr *three[] = { info->attrs[OCS_A_CUBE], info->attrs[OCS_A_CHIP],
				   info->attrs[OCS_A_DIR] };
	struct ocs_cube *cube = ocs_get_cube(info, info->attrs[OCS_A_SLICE]);
	int end = PTR_ERR_OR_ZERO(cube) ?: ocs_get_end(cube->pod, NULL, three, &cube, info->extack);

	at->obj = cube;
	at->index = end;
	return min(end, 0);
}

static bool label_next(struct ocs_dump *dump, struct ocs_cursor *at)
{
	for (; dump->pod->labels; dump->inner++) {
		at->obj = ocs_dump_cube(dump, dump->pod->n_ends);
		at->index = dump->inner;
		if (!at->obj || label_at(at))
			return at->obj;
	}
	return false;
}

static const struct ocs_view label_view = {
	.cmd = OCS_CMD_LABEL_GET,
	.filters = BIT(OCS_A_POD) | BIT(OCS_A_SLICE),
	.one_pod = true,
	.cabling = true,
	.find = label_find,
	.next = label_next,
	.fill = label_fill,
};

OCS_NL_VIEW(label)
