// SPDX-License-Identifier: LGPL-2.1-or-later
/* The links of a graph from any file: CSV and JSON here, and plain lines in link_lines.c. */
#include <json.h>

#include "links.h"

#define PEER OCS_END_CELLS
/* What "slice links -j" prints for the largest torus. */
#define MAX_JSON_MIB 64

/* A number is a chip as in a link list, or a lab's server; unless a host has it for a name. */
static int find_device(const struct ocs_wish_list *list, const char *const *cells,
		       struct ocs_member *device)
{
	const struct ocs_pod *pod = &list->roster.bare.pod;
	const char *alone = *cells[OCS_CELL_HOST] ? cells[OCS_CELL_HOST] : cells[OCS_CELL_CHIP];
	uint32_t number, per_cube = ocs_chips_a_cube(pod);
	uint32_t stride = per_cube == 1 ? 1 : OCS_MAX_CUBE_CHIPS;
	bool is_number = !*cells[OCS_CELL_CUBE] &&
			 (!*cells[OCS_CELL_HOST] || !*cells[OCS_CELL_CHIP]) &&
			 ocs_whole_number(alone, UINT32_MAX, &number);

	if (!is_number || (*cells[OCS_CELL_HOST] && ocs_find_host(&list->roster, alone)))
		return ocs_find_device_in_row(&list->roster, cells, device, list->error);
	if (number / stride >= pod->n_cubes)
		return ocs_invalid(list->error, "no chip %u: pod %s has 0 to %u", number, pod->name,
				   (pod->n_cubes - 1) * stride + per_cube - 1);
	if (number % stride >= per_cube)
		return ocs_invalid(list->error, "no chip %u: c%u has %u to %u", number,
				   number / stride, number / stride * stride,
				   number / stride * stride + per_cube - 1);
	*device = (struct ocs_member){ number / stride, BIT64(number % stride) };
	return 0;
}

static int read_end(const struct ocs_wish_list *list, const char *const *cells,
		    struct ocs_member *device, uint32_t *dir)
{
	const char *interface = cells[OCS_CELL_INTERFACE];
	const struct ocs_label *label = ocs_find_mac(&list->roster, cells[OCS_CELL_HOST]);
	struct ocs_end end;

	*dir = OCS_NONE;
	if (label && !*interface) {
		end = label->end;
	} else {
		if (find_device(list, cells, device))
			return -EINVAL;
		if (!*interface || !strcmp(interface, "-"))
			return 0;
		if (ocs_find_end_on(&list->roster, *device, interface, &end, list->error))
			return -EINVAL;
	}
	*device = (struct ocs_member){ end.cube, BIT64(end.chip) };
	*dir = end.dir;
	return 0;
}

int ocs_wish_add(struct ocs_wish_list *list, const char *const *cells, uint32_t line)
{
	const struct ocs_pod *pod = &list->roster.bare.pod;
	size_t most = (size_t)pod->n_cubes * ocs_chips_a_cube(pod) * OCS_AXES;
	struct ocs_wish wish = { .line = line }, *slot;

	for (int i = 0; i < 2; i++)
		if (read_end(list, cells + i * PEER, &wish.device[i], &wish.dir[i]))
			return -EINVAL;
	/* With some to spare, so that a file that lists each link twice gets a better error. */
	if (list->count > 2 * most)
		return ocs_invalid(list->error, "pod %s has room for at most %zu links", pod->name,
				   most);
	slot = OCS_PUSH(list->wishes, list->count);
	if (!slot)
		return ocs_no_memory(list->error);
	*slot = wish;
	return 0;
}

static const char *const columns[2 * OCS_END_CELLS] = {
	[OCS_CELL_CUBE] = "cube",
	[OCS_CELL_HOST] =
		"host device node server from source src devicea sideadevice anode a hosta host1 nodea node1 servera server1",
	[OCS_CELL_CHIP] = "chip chipa chip1",
	[OCS_CELL_INTERFACE] =
		"interface dir direction port interfacea interface1 porta port1 frominterface fromport sourceinterface sourceport srcport terminationa sideaname aport",
	[PEER + OCS_CELL_CUBE] = "peercube",
	[PEER + OCS_CELL_HOST] =
		"peer peerhost peerdevice to target destination dst deviceb sidebdevice znode b hostb host2 nodeb node2 serverb server2",
	[PEER + OCS_CELL_CHIP] = "peerchip chipb chip2",
	[PEER + OCS_CELL_INTERFACE] =
		"peerinterface peerdir peerdirection peerport interfaceb interface2 portb port2 tointerface toport targetinterface targetport dstport terminationb sidebname zport",
};

static bool is_header(uint32_t found)
{
	const uint32_t devices = (1U << OCS_CELL_INTERFACE) - 1;

	return found & devices && found >> PEER & devices;
}

static int take_row(void *list, const char *const *cells, uint32_t found, uint32_t line)
{
	return ocs_wish_add(list, cells, line);
}

static int take_object(struct ocs_wish_list *list, struct json_object *object, uint32_t number)
{
	static const char *const keys[2 * OCS_END_CELLS] = {
		[OCS_CELL_HOST] = "host",
		[OCS_CELL_INTERFACE] = "interface",
		[PEER + OCS_CELL_HOST] = "peer_host",
		[PEER + OCS_CELL_INTERFACE] = "peer_interface",
	};
	const char *cells[ARRAY_SIZE(keys)];

	for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
		cells[i] = keys[i] ? json_object_get_string(json_object_object_get(object, keys[i]))
				   : NULL;
		cells[i] = cells[i] ?: "";
	}
	return ocs_at(ocs_wish_add(list, cells, number), list->file->name, number, list->error);
}

/* The number of an element stands in for its line. */
static int read_json(struct ocs_wish_list *list)
{
	struct json_object *root;
	int err = ocs_json_read(list->file, MAX_JSON_MIB, &root, list->error);

	for (size_t i = 0; !err && i < json_object_array_length(root); i++)
		err = take_object(list, json_object_array_get_idx(root, i), i + 1);
	json_object_put(root);
	return err;
}

static int stop(void *list, const char *const *cells, uint32_t found, uint32_t line)
{
	return -ECANCELED;
}

static int read_wishes(struct ocs_wish_list *list)
{
	struct ocs_sheet sheet = { columns, ARRAY_SIZE(columns), is_header, NULL, stop };
	struct ocs_file top = *list->file;

	if (ocs_starts_with(&top, '['))
		return read_json(list);
	/* A link is neither a title nor a header, though its hosts be called src and dst. */
	top.size = ocs_link_lines_start(list);
	if (ocs_sheet_read(&sheet, &top, list, list->error) == -ENOMSG)
		return ocs_link_lines_read(list);
	sheet.take_row = take_row;
	return ocs_sheet_read(&sheet, list->file, list, list->error);
}

int ocs_links_parse(const struct ocs_snapshot *snapshot, const struct ocs_file *file,
		    struct ocs_link **links, size_t *count, struct ocs_error *error)
{
	const struct ocs_file text = ocs_without_bom(file);
	struct ocs_wish_list list = { &text, .error = error };
	int err;

	*links = NULL;
	err = ocs_roster_init(&list.roster, snapshot, error);
	list.roster.copper = true;
	err = err ?: read_wishes(&list);
	if (!err && !list.count)
		err = ocs_invalid_at(file->name, 0, error, "it has no link");
	if (!err) {
		*links = calloc(list.count, sizeof(**links));
		err = *links ? ocs_match_links(snapshot, list.wishes, list.count, *links,
					       file->name, error)
			     : ocs_no_memory(error);
	}
	if (err) {
		free(*links);
		*links = NULL;
	}
	*count = err ? 0 : list.count;
	ocs_roster_release(&list.roster);
	free(list.wishes);
	return err;
}
