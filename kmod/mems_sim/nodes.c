// SPDX-License-Identifier: GPL-2.0-only
/* For a kernel with no device tree: the board and its switch as software nodes. */
#include <linux/gpio/machine.h>
#include <linux/property.h>
#include <linux/slab.h>

#include "board.h"

#define SWITCH_DRIVER "ocs_mems"

/**
 * struct node - a software node, and the room for what it points to
 * @swnode: the node
 * @name: its name
 * @properties: ends with an empty one
 * @channels: of a mirror
 */
struct node {
	struct software_node swnode;
	char name[16];
	struct property_entry properties[12];
	struct software_node_ref_args channels[BOARD_CHANNELS];
};

enum {
	BOARD_NODE,
	SWITCH_NODE,
	SIDE_NODES,
	MIRROR_NODES = SIDE_NODES + 2,
};

static struct gpiod_lookup_table enable_line = {
	.dev_id = SWITCH_DRIVER,
	.table = { GPIO_LOOKUP(KBUILD_MODNAME, 0, "enable", GPIO_ACTIVE_HIGH), {} },
};

static struct node *nodes;
static u32 n_registered;
static struct platform_device *devices[SIDE_NODES];

/* Leave out @property or give it another number, if @change says so. Returns false to leave out. */
static bool apply(const char *change, struct property_entry *property)
{
	size_t length = strlen(property->name);
	s32 value;

	if (strncmp(change, property->name, length) || (change[length] && change[length] != '='))
		return true;
	if (!change[length] || kstrtos32(change + length + 1, 0, &value))
		return false;
	*property = PROPERTY_ENTRY_U32(property->name, value);
	return true;
}

/* Register the next node, whose name is set. */
static int add(const struct node *parent, const struct property_entry *properties, size_t count,
	       const char *change)
{
	struct node *node = &nodes[n_registered];
	size_t kept = 0;
	int err;

	for (size_t i = 0; i < count; i++) {
		struct property_entry property = properties[i];

		if (apply(change, &property))
			node->properties[kept++] = property;
	}
	node->swnode = (struct software_node){
		.name = node->name,
		.parent = parent ? &parent->swnode : NULL,
		.properties = node->properties,
	};
	err = software_node_register(&node->swnode);
	n_registered += !err;
	return err;
}

static int add_mirror(u32 ports, u32 index, const char *change)
{
	static const char *const names[] = { "x-plus", "x-minus", "y-plus", "y-minus", "power" };
	static const u32 park[] = { BEAM_PARK, BEAM_PARK };
	struct node *node = &nodes[n_registered];
	u32 number = index % ports + 1;
	const struct property_entry properties[] = {
		PROPERTY_ENTRY_U32("reg", number),
		PROPERTY_ENTRY_REF_ARRAY("io-channels", node->channels),
		PROPERTY_ENTRY_STRING_ARRAY("io-channel-names", names),
		PROPERTY_ENTRY_U32("ocs,max-microvolt", beam_limit(number)),
		PROPERTY_ENTRY_U32("ocs,bias-microvolt", BEAM_BIAS),
		PROPERTY_ENTRY_U32_ARRAY("ocs,park-microvolt", park),
		/* The last B port alone has this one. */
		PROPERTY_ENTRY_BOOL("ocs,test-port"),
	};
	/* The mistake of a node that was copied, and not given its own channels. */
	u32 first = BOARD_CHANNELS * (index == 1 && !strcmp(change, "copy") ? 0 : index);

	for (u32 i = 0; i < BOARD_CHANNELS; i++)
		node->channels[i] = SOFTWARE_NODE_REFERENCE(&nodes[BOARD_NODE].swnode, first + i);
	snprintf(node->name, sizeof(node->name), "mirror@%x", number);
	return add(&nodes[SIDE_NODES + index / ports], properties,
		   ARRAY_SIZE(properties) - (index < 2 * ports - 1), change);
}

static int add_nodes(u32 ports, const char *change)
{
	static const char *const names[] = { "mems-board", "mems-switch", "side-a", "side-b" };
	u32 columns = beam_columns(ports), pitch = BEAM_SPAN / columns;
	const struct property_entry board[] = {
		PROPERTY_ENTRY_U32("#io-channel-cells", 1),
		PROPERTY_ENTRY_U32("ocs,ports", ports),
	};
	const struct property_entry sw[] = {
		PROPERTY_ENTRY_STRING("label", "mems0"),
		PROPERTY_ENTRY_STRING("firmware-name", "ocs/mems0.cal"),
		PROPERTY_ENTRY_U32("ocs,columns", columns),
		PROPERTY_ENTRY_U32("ocs,pitch-microvolt", pitch),
		PROPERTY_ENTRY_U32("ocs,beam-width-microvolt", pitch / BEAM_PITCH_IN_WIDTHS),
		PROPERTY_ENTRY_U32("ocs,amplifier-gain-milli", BOARD_GAIN * 1000),
		PROPERTY_ENTRY_U32("ocs,settle-time-us", BOARD_SETTLE_US),
		PROPERTY_ENTRY_U32("ocs,monitor-0dbm-microvolt", BOARD_MONITOR_ZERO),
		PROPERTY_ENTRY_U32("ocs,monitor-per-db-microvolt", BOARD_MONITOR_SLOPE),
		PROPERTY_ENTRY_U32("ocs,loss-budget-millidb", 4000),
	};
	int err;

	for (int i = 0; i < MIRROR_NODES; i++)
		strscpy(nodes[i].name, names[i], sizeof(nodes[i].name));
	err = add(NULL, board, ARRAY_SIZE(board), "");
	err = err ?: add(NULL, sw, ARRAY_SIZE(sw), change);
	for (int side = 0; side < 2 && !err; side++)
		err = add(&nodes[SWITCH_NODE], NULL, 0, "");
	for (u32 i = 0; i < 2 * ports && !err; i++)
		err = add_mirror(ports, i, change);
	return err;
}

static int add_device(int index, const char *name)
{
	struct platform_device *pdev = platform_device_alloc(name, PLATFORM_DEVID_NONE);
	int err;

	if (!pdev)
		return -ENOMEM;
	err = device_add_software_node(&pdev->dev, &nodes[index].swnode);
	if (err)
		goto err_put;
	err = platform_device_add(pdev);
	if (!err) {
		devices[index] = pdev;
		return 0;
	}
	device_remove_software_node(&pdev->dev);
err_put:
	platform_device_put(pdev);
	return err;
}

int board_plug(u32 ports, const char *change)
{
	int err;

	nodes = kvcalloc(MIRROR_NODES + 2 * ports, sizeof(*nodes), GFP_KERNEL);
	if (!nodes)
		return -ENOMEM;
	/* Linux 6.1 cannot name a GPIO in a software node. */
	gpiod_add_lookup_table(&enable_line);
	err = add_nodes(ports, change);
	err = err ?: add_device(BOARD_NODE, KBUILD_MODNAME);
	err = err ?: add_device(SWITCH_NODE, SWITCH_DRIVER);
	if (err)
		board_unplug();
	return err;
}

void board_unplug(void)
{
	if (!nodes)
		return;
	for (int i = SWITCH_NODE; i >= BOARD_NODE; i--) {
		if (!devices[i])
			continue;
		platform_device_del(devices[i]);
		device_remove_software_node(&devices[i]->dev);
		platform_device_put(devices[i]);
	}
	while (n_registered)
		software_node_unregister(&nodes[--n_registered].swnode);
	gpiod_remove_lookup_table(&enable_line);
	kvfree(nodes);
}
