// SPDX-License-Identifier: GPL-2.0-only
/* From attributes to objects and values, and back. */
#include "netlink.h"

#define refuse_ptr(extack, attr, err, msg) ERR_PTR(ocs_refuse(extack, attr, err, msg))

/* The next attribute of @type in the request, or with no @after the first. */
const struct nlattr *ocs_next_attr(struct genl_info *info, int type, const struct nlattr *after)
{
	const void *start = nlmsg_attrdata(info->nlhdr, GENL_HDRLEN);
	const void *end = start + nlmsg_attrlen(info->nlhdr, GENL_HDRLEN);

	if (after)
		start = (const void *)after + NLA_ALIGN(after->nla_len);
	return nla_find(start, end - start, type);
}

u32 ocs_count_attrs(struct genl_info *info, int type)
{
	u32 count = 0;

	ocs_for_each_attr(attr, type, info)
		count++;
	return count;
}

int ocs_get_xyz(struct genl_info *info, int type, u32 *xyz)
{
	int err = ocs_require(info, type);

	if (err)
		return err;
	for (int i = 0; i < OCS_AXES; i++) {
		const struct nlattr *side = nla_find_nested(info->attrs[type], OCS_A_XYZ_X + i);

		xyz[i] = side ? nla_get_u32(side) : 0;
	}
	if (!ocs_shape_in_range(xyz))
		return ocs_refuse(info->extack, info->attrs[type], -EINVAL,
				  "a size needs x, y and z, each from 1 to 131072");
	return 0;
}

int ocs_put_xyz(struct sk_buff *skb, int type, const u32 *xyz)
{
	struct nlattr *nest = nla_nest_start(skb, type);

	if (!nest)
		return -EMSGSIZE;
	for (int i = 0; i < OCS_AXES; i++)
		if (nla_put_u32(skb, OCS_A_XYZ_X + i, xyz[i]))
			return -EMSGSIZE;
	nla_nest_end(skb, nest);
	return 0;
}

int ocs_put_u64(struct sk_buff *skb, int type, u64 value)
{
	return nla_put_u64_64bit(skb, type, value, OCS_A_PAD);
}

int ocs_put_known(struct sk_buff *skb, int type, s32 value)
{
	return value == OCS_UNKNOWN ? 0 : ocs_put_u32(skb, type, value);
}

/* An empty @text is left out. */
int ocs_put_text(struct sk_buff *skb, int type, const char *text)
{
	return text[0] ? nla_put_string(skb, type, text) : 0;
}

int ocs_put_stamp(struct sk_buff *skb)
{
	int err;

	err = ocs_put_u64(skb, OCS_A_GENERATION, ocs.generation);
	if (err)
		return err;
	return ocs_put_u64(skb, OCS_A_LOAD_ID, ocs.load_id);
}

struct ocs_switch *ocs_find_switch(const struct nlattr *name, struct netlink_ext_ack *extack)
{
	struct ocs_switch *sw = ocs_switch_by_name(nla_data(name));

	/* The policy lets a string go on after a NUL, where that look-up stops. */
	if (!sw || nla_strcmp(name, sw->name))
		return refuse_ptr(extack, name, -ENOENT, "no such switch");
	return sw;
}

/* With no @name, the only pod. */
struct ocs_pod *ocs_find_pod(const struct nlattr *name, struct netlink_ext_ack *extack)
{
	struct ocs_pod *pod;
	unsigned long id = 0;

	if (name)
		return ocs_pod_by_name(name) ?: refuse_ptr(extack, name, -ENOENT, "no such pod");
	pod = xa_find(&ocs.pods, &id, ULONG_MAX, XA_PRESENT);
	if (!pod)
		return refuse_ptr(extack, NULL, -ENODEV, "there is no pod");
	if (xa_find_after(&ocs.pods, &id, ULONG_MAX, XA_PRESENT))
		return refuse_ptr(extack, NULL, -ENOTUNIQ, "there are several pods; name one");
	return pod;
}

struct ocs_slice *ocs_find_slice(const struct nlattr *name, struct netlink_ext_ack *extack)
{
	return ocs_slice_by_name(name) ?: refuse_ptr(extack, name, -ENOENT, "no such slice");
}

struct ocs_cube *ocs_find_cube(struct ocs_pod *pod, const struct nlattr *number,
			       struct netlink_ext_ack *extack)
{
	if (!number)
		return refuse_ptr(extack, NULL, -EINVAL, "the cube is missing");
	if (nla_get_u32(number) >= pod->n_cubes)
		return refuse_ptr(extack, number, -EINVAL, "the pod has no such cube");
	return pod->cubes[nla_get_u32(number)];
}

struct ocs_switch *ocs_get_switch(struct genl_info *info)
{
	int err = ocs_require(info, OCS_A_SWITCH);

	return err ? ERR_PTR(err) : ocs_find_switch(info->attrs[OCS_A_SWITCH], info->extack);
}

/* The port on @side of the switch whose number is in the attribute @type. */
struct ocs_port *ocs_get_port_attr(struct genl_info *info, enum ocs_side side, int type)
{
	struct ocs_switch *sw = ocs_get_switch(info);
	int err = PTR_ERR_OR_ZERO(sw) ?: ocs_require(info, type);

	if (err)
		return ERR_PTR(err);
	return ocs_port(sw, side, nla_get_u32(info->attrs[type]))
		       ?: refuse_ptr(info->extack, info->attrs[type], -EINVAL,
				     "the switch has no such port");
}

struct ocs_port *ocs_get_port(struct genl_info *info)
{
	int err = ocs_require(info, OCS_A_SIDE);

	if (err)
		return ERR_PTR(err);
	return ocs_get_port_attr(info, nla_get_u8(info->attrs[OCS_A_SIDE]), OCS_A_PORT);
}

struct ocs_slice *ocs_get_slice(struct genl_info *info)
{
	const struct nlattr *pod = info->attrs[OCS_A_POD];
	int err = ocs_require(info, OCS_A_SLICE);
	struct ocs_slice *slice;

	if (err)
		return ERR_PTR(err);
	slice = ocs_find_slice(info->attrs[OCS_A_SLICE], info->extack);
	if (!IS_ERR(slice) && pod && nla_strcmp(pod, slice->pod->name))
		return refuse_ptr(info->extack, pod, -ESTALE, "the slice is not in this pod");
	return slice;
}

/* The cube of the slice's pod if @slice is given, or else of the pod. */
struct ocs_cube *ocs_get_cube(struct genl_info *info, const struct nlattr *slice)
{
	struct ocs_pod *pod;

	if (slice) {
		struct ocs_slice *found = ocs_get_slice(info);

		pod = IS_ERR(found) ? ERR_CAST(found) : found->pod;
	} else {
		pod = ocs_find_pod(info->attrs[OCS_A_POD], info->extack);
	}
	if (IS_ERR(pod))
		return ERR_CAST(pod);
	return ocs_find_cube(pod, info->attrs[OCS_A_CUBE], info->extack);
}

/* Leaves @chips alone if there is no @attr. */
int ocs_get_chips(const struct ocs_pod *pod, const struct nlattr *attr, u64 *chips,
		  struct netlink_ext_ack *extack)
{
	if (!attr)
		return 0;
	*chips = nla_get_u64(attr);
	if (!*chips || *chips & ~ocs_all_chips(pod->cube_size))
		return ocs_refuse(extack, attr, -EINVAL,
				  "the mask is empty or has chips that a cube does not");
	return 0;
}

/* Returns the link end that @three names: the attributes for cube, chip and direction. */
int ocs_get_end(struct ocs_pod *pod, const struct nlattr *nest, struct nlattr *const *three,
		struct ocs_cube **cube, struct netlink_ext_ack *extack)
{
	int end;

	if (!three[0] || !three[1] || !three[2])
		return ocs_refuse(extack, nest, -EINVAL,
				  "a link end needs a cube, a chip and a direction");
	*cube = ocs_find_cube(pod, three[0], extack);
	if (IS_ERR(*cube))
		return PTR_ERR(*cube);
	end = ocs_pod_end(pod, nla_get_u8(three[1]), nla_get_u8(three[2]));
	if (end < 0)
		return ocs_refuse(extack, nest, -EINVAL,
				  "the chip is not on that face of its cube");
	return end;
}
