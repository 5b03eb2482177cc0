// SPDX-License-Identifier: GPL-2.0-only
/*
 * Switches whose driver is a netlink socket. To the rest of the core this is a
 * driver like any other, except that it does not pin the module.
 */
#include <net/sock.h>

#include "user_driver.h"

/* Guards the list and its entries. Taken before ocs.lock, and never held to unregister. */
static DEFINE_MUTEX(users_lock);
static LIST_HEAD(users);
/* The module is going. Its drivers leave one by one, and the others must not get the undo. */
static bool closing;

static void user_submit(struct ocs_switch *sw, void *priv, struct ocs_batch *batch)
{
	struct ocs_user_driver *user = priv;

	mutex_lock(&users_lock);
	user->batch = batch;
	if (!closing && !sock_flag(user->sk, SOCK_DEAD) && ocs_user_batch_signal(user)) {
		user->batch = NULL;
		ocs_switch_complete(sw, -ENOMEM);
	}
	mutex_unlock(&users_lock);
}

/* The driver is off the list by now, so no request can reach its batch. */
static void user_cancel(void *priv)
{
}

static const struct ocs_switch_ops user_ops = {
	.submit = user_submit,
	.cancel = user_cancel,
};

static struct ocs_user_driver *user_of(const struct sk_buff *request)
{
	struct ocs_user_driver *user;

	list_for_each_entry(user, &users, list)
		if (user->sk == NETLINK_CB(request).sk)
			return user;
	return NULL;
}

static int refuse_registration(struct genl_info *info, int err)
{
	struct netlink_ext_ack *extack = info->extack;

	switch (err) {
	case -EEXIST:
		return ocs_refuse(extack, info->attrs[OCS_A_SWITCH], err,
				  "the switch has a driver already, or other port counts");
	case -EMFILE:
		return ocs_refuse(extack, NULL, err, "there are too many switches");
	case -EALREADY:
		return ocs_refuse(extack, NULL, err, "this socket drives a switch already");
	case -ENODEV:
		return ocs_refuse(extack, NULL, err, "the module is being unloaded");
	default:
		return ocs_refuse(extack, NULL, err, "out of memory; nothing changed");
	}
}

static int add_user(struct sk_buff *request, struct ocs_switch_info *about)
{
	struct ocs_user_driver *user;
	struct ocs_switch *sw;

	if (closing)
		return -ENODEV;
	if (user_of(request))
		return -EALREADY;
	user = kzalloc(sizeof(*user), GFP_KERNEL);
	if (!user)
		return -ENOMEM;
	about->priv = user;
	sw = ocs_switch_register(about);
	if (IS_ERR(sw)) {
		kfree(user);
		return PTR_ERR(sw);
	}
	user->sw = sw;
	user->sk = NETLINK_CB(request).sk;
	user->portid = NETLINK_CB(request).portid;
	sock_hold(user->sk);
	list_add_tail(&user->list, &users);
	return 0;
}

int ocs_nl_driver_register_doit(struct sk_buff *skb, struct genl_info *info)
{
	char name[OCS_NAME_SIZE], driver[OCS_NAME_SIZE];
	struct ocs_switch_info about = { .name = name, .driver = driver, .ops = &user_ops };
	struct nlattr **attrs = info->attrs;
	int err;

	err = ocs_require(info, OCS_A_SWITCH) ?: ocs_require(info, OCS_A_DRIVER);
	err = err ?: ocs_require(info, OCS_A_A_PORTS);
	err = err ?: ocs_require(info, OCS_A_B_PORTS);
	err = err ?: ocs_require(info, OCS_A_TIMEOUT);
	err = err ?: ocs_get_name(name, attrs[OCS_A_SWITCH], info->extack);
	err = err ?: ocs_get_name(driver, attrs[OCS_A_DRIVER], info->extack);
	if (err)
		return err;
	about.n_ports[OCS_SIDE_A] = nla_get_u32(attrs[OCS_A_A_PORTS]);
	about.n_ports[OCS_SIDE_B] = nla_get_u32(attrs[OCS_A_B_PORTS]);
	about.timeout_ms = nla_get_u32(attrs[OCS_A_TIMEOUT]);
	if (attrs[OCS_A_LOSS_BUDGET])
		about.loss_budget = nla_get_s32(attrs[OCS_A_LOSS_BUDGET]);
	if (about.loss_budget < 0)
		return ocs_refuse(info->extack, attrs[OCS_A_LOSS_BUDGET], -EINVAL,
				  "a loss budget cannot be negative");

	mutex_lock(&users_lock);
	err = add_user(skb, &about);
	mutex_unlock(&users_lock);
	return err ? refuse_registration(info, err) : 0;
}

static int as_driver(struct sk_buff *skb, struct genl_info *info,
		     int (*handler)(struct ocs_user_driver *user, struct genl_info *info))
{
	const struct nlattr *name = info->attrs[OCS_A_SWITCH];
	struct ocs_user_driver *user;
	int err = ocs_require(info, OCS_A_SWITCH);

	if (err)
		return err;
	mutex_lock(&users_lock);
	user = user_of(skb);
	if (user && !nla_strcmp(name, user->sw->name))
		err = handler(user, info);
	else
		err = ocs_refuse(info->extack, name, -ENOTCONN,
				 "this socket is not the driver of the switch");
	mutex_unlock(&users_lock);
	return err;
}

static int set_state(struct ocs_user_driver *user, struct genl_info *info)
{
	int err = ocs_require(info, OCS_A_SWITCH_STATE);

	if (!err)
		ocs_switch_set_state(user->sw, nla_get_u8(info->attrs[OCS_A_SWITCH_STATE]));
	return err;
}

static int changed(struct ocs_user_driver *user, struct genl_info *info)
{
	ocs_switch_changed(user->sw);
	return 0;
}

int ocs_nl_driver_state_doit(struct sk_buff *skb, struct genl_info *info)
{
	return as_driver(skb, info, set_state);
}

int ocs_nl_driver_changed_doit(struct sk_buff *skb, struct genl_info *info)
{
	return as_driver(skb, info, changed);
}

int ocs_nl_driver_fetch_doit(struct sk_buff *skb, struct genl_info *info)
{
	return as_driver(skb, info, ocs_user_batch_fetch);
}

int ocs_nl_driver_done_doit(struct sk_buff *skb, struct genl_info *info)
{
	return as_driver(skb, info, ocs_user_batch_done);
}

/* Unregister the drivers whose closed socket had @portid, or @all of them and for good. */
static void drop_users(u32 portid, bool all)
{
	struct ocs_user_driver *user, *tmp;
	LIST_HEAD(gone);

	mutex_lock(&users_lock);
	closing |= all;
	list_for_each_entry_safe(user, tmp, &users, list)
		if (all || (user->portid == portid && sock_flag(user->sk, SOCK_DEAD)))
			list_move(&user->list, &gone);
	mutex_unlock(&users_lock);

	list_for_each_entry_safe(user, tmp, &gone, list) {
		ocs_switch_unregister(user->sw);
		sock_put(user->sk);
		kfree(user);
	}
}

/* This runs within close(), so a successor can register as soon as that returns. */
void ocs_user_drivers_socket_closed(u32 portid)
{
	/* Every netlink socket comes by here, so the usual case takes no lock. */
	if (!list_empty(&users))
		drop_users(portid, false);
}

void ocs_user_drivers_exit(void)
{
	drop_users(0, true);
}
