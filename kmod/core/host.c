// SPDX-License-Identifier: GPL-2.0-only
/* The own names of hosts. */
#include <linux/ctype.h>
#include <linux/sort.h>

#include "netlink.h"

void ocs_hosts_free(char **names, u32 count)
{
	for (u32 i = 0; names && i < count; i++)
		kfree(names[i]);
	kvfree(names);
}

static bool looks_like_cube(const char *name)
{
	return tolower(name[0]) == 'c' && name[1] && !name[1 + strspn(name + 1, "0123456789")];
}

static int take_host(const struct ocs_pod *pod, u32 n_cubes, char **names,
		     const struct nlattr *attr, struct netlink_ext_ack *extack)
{
	struct nlattr *tb[OCS_A_HOST_MAX + 1];
	char name[OCS_NAME_SIZE];
	u32 cube, index;
	int err;

	err = nla_parse_nested(tb, OCS_A_HOST_MAX, attr, NULL, extack);
	if (err)
		return err;
	if (!tb[OCS_A_HOST_CUBE] || !tb[OCS_A_HOST_INDEX] || !tb[OCS_A_HOST_NAME])
		return ocs_refuse(extack, attr, -EINVAL,
				  "a host needs a cube, an index and a name");
	cube = nla_get_u32(tb[OCS_A_HOST_CUBE]);
	index = nla_get_u8(tb[OCS_A_HOST_INDEX]);
	if (cube >= n_cubes || index >= pod->n_hosts)
		return ocs_refuse(extack, attr, -EINVAL, "the pod has no such host");
	err = ocs_get_name(name, tb[OCS_A_HOST_NAME], extack);
	if (err)
		return err;
	if (looks_like_cube(name))
		return ocs_refuse(extack, attr, -EINVAL, "a host cannot have the name of a cube");

	names += cube * pod->n_hosts + index;
	if (*names)
		return ocs_refuse(extack, attr, -EINVAL, "the host has two names");
	*names = kstrdup(name, GFP_KERNEL);
	return *names ? 0 : -ENOMEM;
}

static int keep_old_names(const struct ocs_pod *pod, u32 n_cubes, char **names)
{
	for (u32 i = 0; i < min(pod->n_cubes, n_cubes) * pod->n_hosts; i++) {
		if (names[i] || !pod->hosts[i])
			continue;
		names[i] = kstrdup(pod->hosts[i], GFP_KERNEL);
		if (!names[i])
			return -ENOMEM;
	}
	return 0;
}

static int compare_names(const void *one, const void *other)
{
	return strcmp(*(char *const *)one, *(char *const *)other);
}

static int check_unique(char **names, u32 count, struct netlink_ext_ack *extack)
{
	char **sorted = kvmalloc_array(count, sizeof(*sorted), GFP_KERNEL);
	int err = 0;
	u32 n = 0;

	if (!sorted)
		return -ENOMEM;
	for (u32 i = 0; i < count; i++)
		if (names[i])
			sorted[n++] = names[i];
	sort(sorted, n, sizeof(*sorted), compare_names, NULL);
	for (u32 i = 1; i < n && !err; i++)
		if (!strcmp(sorted[i - 1], sorted[i]))
			err = ocs_refuse(extack, NULL, -EINVAL, "two hosts have the same name");
	kvfree(sorted);
	return err;
}

/* The names after a load, whose @info may be NULL: a new table, NULL for none, or an ERR_PTR(). */
char **ocs_hosts_merge(const struct ocs_pod *pod, u32 n_cubes, struct genl_info *info)
{
	bool keep = pod->hosts && !(info && info->attrs[OCS_A_PRUNE]);
	u32 count = n_cubes * pod->n_hosts;
	int err = 0;
	char **names;

	if (!keep && !(info && info->attrs[OCS_A_HOST]))
		return NULL;
	names = kvcalloc(count, sizeof(*names), GFP_KERNEL);
	if (!names)
		return ERR_PTR(-ENOMEM);
	if (info)
		ocs_for_each_attr(attr, OCS_A_HOST, info)
			err = err ?: take_host(pod, n_cubes, names, attr, info->extack);
	if (!err && keep)
		err = keep_old_names(pod, n_cubes, names);
	err = err ?: check_unique(names, count, info ? info->extack : NULL);
	if (!err)
		return names;
	ocs_hosts_free(names, count);
	return ERR_PTR(err);
}

static const char *name_at(const struct ocs_cursor *at)
{
	const struct ocs_cube *cube = at->obj;
	const struct ocs_pod *pod = cube->pod;

	return pod->hosts ? pod->hosts[cube->index * pod->n_hosts + at->index] : NULL;
}

static int host_fill(struct sk_buff *skb, const struct ocs_cursor *at)
{
	struct nlattr *nest = nla_nest_start(skb, OCS_A_HOST);
	const struct ocs_cube *cube = at->obj;

	if (!nest || nla_put_u32(skb, OCS_A_HOST_CUBE, cube->index) ||
	    nla_put_u8(skb, OCS_A_HOST_INDEX, at->index) ||
	    (name_at(at) && nla_put_string(skb, OCS_A_HOST_NAME, name_at(at))))
		return -EMSGSIZE;
	nla_nest_end(skb, nest);
	return 0;
}

static int host_find(struct genl_info *info, struct ocs_cursor *at)
{
	const struct ocs_cube *cube = ocs_get_cube(info, info->attrs[OCS_A_SLICE]);
	int err = PTR_ERR_OR_ZERO(cube) ?: ocs_require(info, OCS_A_INDEX);

	if (err)
		return err;
	at->obj = cube;
	at->index = nla_get_u32(info->attrs[OCS_A_INDEX]);
	if (at->index >= cube->pod->n_hosts)
		return ocs_refuse(info->extack, info->attrs[OCS_A_INDEX], -EINVAL,
				  "the cube has no such host");
	return 0;
}

static bool host_next(struct ocs_dump *dump, struct ocs_cursor *at)
{
	for (; dump->pod->hosts; dump->inner++) {
		at->obj = ocs_dump_cube(dump, dump->pod->n_hosts);
		at->index = dump->inner;
		if (!at->obj || name_at(at))
			return at->obj;
	}
	return false;
}

static const struct ocs_view host_view = {
	.cmd = OCS_CMD_HOST_GET,
	.filters = BIT(OCS_A_POD) | BIT(OCS_A_SLICE),
	.one_pod = true,
	.cabling = true,
	.find = host_find,
	.next = host_next,
	.fill = host_fill,
};

OCS_NL_VIEW(host)
