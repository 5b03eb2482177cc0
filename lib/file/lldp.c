// SPDX-License-Identifier: LGPL-2.1-or-later
/*
 * The output of "lldpctl -f json". It keys an interface and a chassis by their
 * names, and makes an array of the interfaces only if there are several.
 */
#include <json.h>

#include "internal.h"

/* A parsed value takes many times the room of its text. */
#define MAX_MIB 8

static struct json_object *member(struct json_object *object, const char *key)
{
	return json_object_object_get(object, key);
}

static const char *text_of(struct json_object *value)
{
	return json_object_is_type(value, json_type_string) ? json_object_get_string(value) : "";
}

static struct lh_entry *first_entry(struct json_object *object)
{
	struct lh_table *table = json_object_get_object(object);

	return table ? lh_table_head(table) : NULL;
}

static int find_peer(struct ocs_hearing *hearing, struct json_object *interface,
		     struct ocs_end *peer)
{
	struct lh_entry *chassis = first_entry(member(interface, "chassis"));
	struct json_object *port = member(interface, "port");
	const char *cells[OCS_END_CELLS] = { "", "", "",
					     text_of(member(member(port, "id"), "value")) };

	/* Without a name, the fields of the chassis stand one level higher. */
	if (chassis && member(lh_entry_v(chassis), "id"))
		cells[OCS_CELL_HOST] = lh_entry_k(chassis);
	else if (!ocs_find_mac(&hearing->roster, cells[OCS_CELL_INTERFACE]))
		return ocs_invalid(hearing->error,
				   "its peer gives no system name or known address");
	return ocs_find_peer(hearing, cells, "", text_of(member(port, "descr")), peer);
}

static int take_interface(struct ocs_hearing *hearing, const char *name,
			  struct json_object *interface)
{
	struct ocs_claim claim = { .neighbour = { .heard = OCS_HEARD_PEER,
						  .time = hearing->file->time } };
	struct ocs_link *link = &claim.neighbour.link;

	if (ocs_find_end(&hearing->roster, hearing->host, name, &link->end, hearing->error)) {
		ocs_hearing_skip(hearing, 0);
		return 0;
	}
	claim.unclear = find_peer(hearing, interface, &link->peer);
	if (claim.unclear)
		ocs_error_prefix(hearing->error, "%.80s", name);
	return ocs_hearing_add(hearing, &claim);
}

static int not_lldpctl(struct ocs_hearing *hearing)
{
	return ocs_invalid_at(hearing->file->name, 0, hearing->error,
			      "this is not what 'lldpctl -f json' prints");
}

static int take_interfaces(struct ocs_hearing *hearing, struct json_object *by_name)
{
	int err = first_entry(by_name) ? 0 : not_lldpctl(hearing);

	for (struct lh_entry *it = first_entry(by_name); it && !err; it = lh_entry_next(it))
		err = first_entry(lh_entry_v(it))
			      ? take_interface(hearing, lh_entry_k(it), lh_entry_v(it))
			      : not_lldpctl(hearing);
	return err;
}

static int take_root(struct ocs_hearing *hearing, struct json_object *root)
{
	struct json_object *lldp = member(root, "lldp"), *interfaces = member(lldp, "interface");
	int err = 0;

	if (!json_object_is_type(lldp, json_type_object))
		return not_lldpctl(hearing);
	if (!hearing->host)
		return ocs_invalid_at(hearing->file->name, 0, hearing->error,
				      "lldpctl does not say which host it ran on; name it with --host");
	if (!json_object_is_type(interfaces, json_type_array))
		return interfaces ? take_interfaces(hearing, interfaces) : 0;
	for (size_t i = 0; i < json_object_array_length(interfaces) && !err; i++)
		err = take_interfaces(hearing, json_object_array_get_idx(interfaces, i));
	return err;
}

int ocs_lldp_read(struct ocs_hearing *hearing)
{
	struct json_object *root;
	int err = ocs_json_read(hearing->file, MAX_MIB, &root, hearing->error);

	err = err ?: take_root(hearing, root);
	json_object_put(root);
	return err;
}
