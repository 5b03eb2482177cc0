// SPDX-License-Identifier: GPL-2.0-only
#include <linux/module.h>
#include <linux/notifier.h>
#include <linux/random.h>

#include "netlink.h"
#include "transaction.h"

struct ocs_core ocs = {
	.lock = __MUTEX_INITIALIZER(ocs.lock),
	.generation = 1,
	.switches = XARRAY_INIT(ocs.switches, XA_FLAGS_ALLOC),
	.pods = XARRAY_INIT(ocs.pods, XA_FLAGS_ALLOC),
	.slices = XARRAY_INIT(ocs.slices, 0),
};

static int socket_closed(struct notifier_block *block, unsigned long event, void *data)
{
	const struct netlink_notify *socket = data;

	if (event == NETLINK_URELEASE && socket->protocol == NETLINK_GENERIC &&
	    net_eq(socket->net, &init_net)) {
		ocs_recorder_socket_closed(socket->portid);
		ocs_user_drivers_socket_closed(socket->portid);
		ocs_reaper_socket_closed(socket->portid);
	}
	return NOTIFY_DONE;
}

static struct notifier_block socket_notifier = {
	.notifier_call = socket_closed,
};

static int __init ocs_init(void)
{
	int err;

	ocs.load_id = get_random_u64();
	/* Deadlines must still run when every switch has a driver asleep in its submit op. */
	ocs.wq = alloc_workqueue("ocs", WQ_UNBOUND, 2 * OCS_MAX_SWITCHES);
	if (!ocs.wq)
		return -ENOMEM;
	ocs_recorder_init();
	err = netlink_register_notifier(&socket_notifier);
	if (err)
		goto err_wq;
	err = genl_register_family(&ocs_family);
	if (err)
		goto err_notifier;
	return 0;

err_notifier:
	netlink_unregister_notifier(&socket_notifier);
err_wq:
	destroy_workqueue(ocs.wq);
	return err;
}

/* Kernel drivers pin the module and the others go first, so no mirror moves. */
static void __exit ocs_exit(void)
{
	struct ocs_switch *sw;
	struct ocs_slice *slice;
	struct ocs_pod *pod;
	unsigned long id;

	ocs_user_drivers_exit();
	netlink_unregister_notifier(&socket_notifier);
	ocs_recorder_exit();
	ocs_reaper_exit();
	genl_unregister_family(&ocs_family);
	xa_for_each(&ocs.slices, id, slice)
		ocs_slice_destroy(slice);
	xa_for_each(&ocs.pods, id, pod)
		ocs_pod_free(pod);
	xa_for_each(&ocs.switches, id, sw)
		ocs_switch_free(sw);
	xa_destroy(&ocs.pods);
	xa_destroy(&ocs.switches);
	ocs_results_free();
	destroy_workqueue(ocs.wq);
}

module_init(ocs_init);
module_exit(ocs_exit);

MODULE_DESCRIPTION("Optical circuit switches, pods and slices");
MODULE_LICENSE("GPL");
MODULE_ALIAS_GENL_FAMILY(OCS_FAMILY_NAME);
