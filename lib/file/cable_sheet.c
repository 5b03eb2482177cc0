// SPDX-License-Identifier: LGPL-2.1-or-later
/* Cabling from CSV: our own columns, or the two ends of each cable as NetBox and CVT list them. */
#include "internal.h"

enum column {
	SWITCH = OCS_END_CELLS,
	A_PORT,
	B_PORT,
	PORT,
	NAME,
	MAC,
	ONE_DEVICE,
	ONE_PORT,
	OTHER_DEVICE,
	OTHER_PORT,
	COLUMNS,
};

#define HAS(column) (1U << (column))
#define TWO_ENDS (HAS(ONE_DEVICE) | HAS(ONE_PORT) | HAS(OTHER_DEVICE) | HAS(OTHER_PORT))

static const char *const columns[COLUMNS] = {
	[OCS_CELL_CUBE] = "cube",
	[OCS_CELL_HOST] = "host",
	[OCS_CELL_CHIP] = "chip",
	[OCS_CELL_INTERFACE] = "dir direction",
	[SWITCH] = "switch",
	[A_PORT] = "a aport porta",
	[B_PORT] = "b bport portb",
	[PORT] = "port",
	[NAME] = "interface interfacename ifname nic",
	[MAC] = "mac macaddress",
	[ONE_DEVICE] = "sideadevice devicea anode anodename",
	[ONE_PORT] = "sideaname terminationa aport",
	[OTHER_DEVICE] = "sidebdevice deviceb znode znodename",
	[OTHER_PORT] = "sidebname terminationb zport",
};

static bool has_two_ends(uint32_t found)
{
	return (found & TWO_ENDS) == TWO_ENDS;
}

static bool is_header(uint32_t found)
{
	return has_two_ends(found) || (found & (HAS(OCS_CELL_INTERFACE) - 1) &&
				       found & (HAS(OCS_CELL_INTERFACE) | HAS(NAME)) &&
				       found & (HAS(A_PORT) | HAS(B_PORT) | HAS(PORT)));
}

/* With no direction, the interface says which link end it is. With one, it is a name for it. */
static int take_own(struct ocs_draft *draft, const char *const *cells, uint32_t line)
{
	static const uint32_t sides[] = { OCS_SIDE_A, OCS_SIDE_B, OCS_NONE };
	bool plugged = false, has_dir = *cells[OCS_CELL_INTERFACE];
	const char *named[OCS_END_CELLS];
	struct ocs_end end;
	int err;

	memcpy(named, cells, sizeof(named));
	named[OCS_CELL_INTERFACE] = cells[NAME];
	err = has_dir ? ocs_find_end_in_row(&draft->roster, cells, &end, draft->error)
		      : ocs_draft_find_end(draft, named, line, &end);
	err = err ?: ocs_draft_label(draft, end, has_dir ? cells[NAME] : "", cells[MAC], line);
	for (size_t i = 0; i < ARRAY_SIZE(sides) && !err; i++) {
		const char *ports = cells[A_PORT + i];

		if (!*ports || !strcmp(ports, "-"))
			continue;
		err = ocs_draft_plug(draft, end, cells[SWITCH], ports, sides[i], line);
		plugged = true;
	}
	return err || plugged ? err : ocs_invalid(draft->error, "the cable has no port");
}

static int take_two_ends(struct ocs_draft *draft, const char *const *cells, uint32_t line)
{
	const char *const *ends[] = { cells + ONE_DEVICE, cells + OTHER_DEVICE };
	const char *own[OCS_END_CELLS] = { "", "", "", "" };
	struct ocs_member device;
	struct ocs_end end;
	bool ours[2];

	for (int i = 0; i < 2; i++)
		ours[i] = !ocs_find_device(&draft->roster, ends[i][0], &device, draft->error);
	if (ours[0] == ours[1])
		return ocs_invalid(draft->error,
				   "a cable joins a cube, host or chip of the pod to a switch, but %s '%.80s' %s '%.80s' %s in the pod",
				   *ours ? "both" : "neither", *ends[0], *ours ? "and" : "nor",
				   *ends[1], *ours ? "are" : "is");
	own[OCS_CELL_HOST] = ends[ours[1]][0];
	own[OCS_CELL_INTERFACE] = ends[ours[1]][1];
	if (ocs_draft_find_end(draft, own, line, &end))
		return -EINVAL;
	return ocs_draft_plug(draft, end, ends[ours[0]][0], ends[ours[0]][1], OCS_NONE, line);
}

static int take_row(void *draft, const char *const *cells, uint32_t found, uint32_t line)
{
	return (has_two_ends(found) ? take_two_ends : take_own)(draft, cells, line);
}

int ocs_cables_read(struct ocs_draft *draft, const struct ocs_file *file)
{
	static const struct ocs_sheet sheet = {
		columns, COLUMNS, is_header,
		"the columns of one of these:\n"
		"  cube, chip, dir, switch, a, b\n"
		"  host, interface, mac, switch, port\n"
		"  side_a_device, side_a_name, side_b_device, side_b_name (NetBox import)\n"
		"  Device A, Termination A, Device B, Termination B (NetBox export; ids will not do)\n"
		"  A-Node, A-Port, Z-Node, Z-Port (link sheet)",
		take_row
	};
	int err = ocs_sheet_read(&sheet, file, draft, draft->error);

	/* With --prune, an export that went wrong would retire every cable. */
	if (!err && !draft->plan->snapshot->n_switches)
		return ocs_invalid_at(file->name, 0, draft->error,
				      "there is no cable below the header");
	return err;
}
