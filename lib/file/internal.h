/* SPDX-License-Identifier: LGPL-2.1-or-later */
#ifndef OCS_FILE_INTERNAL_H
#define OCS_FILE_INTERNAL_H

#include <ctype.h>
#include <ocs/file.h>
#include <ocs/shape.h>

#include "model/util.h"

struct json_object;

#define OCS_DIGITS "0123456789"
/* A cube that is a row of chips has the most. */
#define OCS_MAX_ENDS (4 * OCS_MAX_CUBE_CHIPS + 2)

#define ocs_invalid(error, ...) ocs_fail(error, -EINVAL, __VA_ARGS__)
#define ocs_invalid_at(file, line, error, ...) \
	(ocs_error_set(error, __VA_ARGS__), ocs_locate(error, file, line), -EINVAL)

/* text.c */
/* Put the place before the message. Line 0 is the whole file. */
void ocs_locate(struct ocs_error *error, const char *file, uint32_t line);
struct ocs_file ocs_without_bom(const struct ocs_file *file);
/* Where the line after the one at @at starts. */
const char *ocs_next_line(const char *at, const char *end);
/* Whether @text is one of the space-separated @words, apart from case and punctuation. */
bool ocs_is_one_of(const char *text, const char *words);
/* All of @text, which may be written as 13.0. */
bool ocs_whole_number(const char *text, uint32_t max, uint32_t *number);
int ocs_check_name(const char *name, struct ocs_error *error);
/* In milliseconds since 1970. */
int ocs_parse_time(const char *text, uint64_t *time, struct ocs_error *error);

static inline int ocs_at(int err, const char *file, uint32_t line, struct ocs_error *error)
{
	if (err)
		ocs_locate(error, file, line);
	return err;
}

/* json.c. The caller puts *@root, even after a failure. */
bool ocs_starts_with(const struct ocs_file *file, char bracket);
int ocs_json_read(const struct ocs_file *file, uint32_t max_mib, struct json_object **root,
		  struct ocs_error *error);

#define OCS_MAX_WORDS 6

/* @words has the first %OCS_MAX_WORDS of the @count, which is not 0. */
typedef int (*ocs_words_fn)(void *data, char **words, size_t count, uint32_t line);

/* words.c. An error of @take goes in @error, and gets its place here. */
int ocs_words_read(const struct ocs_file *file, ocs_words_fn take, void *data,
		   struct ocs_error *error);

#define OCS_MAX_COLUMNS 16
/* A header is on one of these first lines. */
#define OCS_MAX_TITLE_LINES 100

/**
 * struct ocs_sheet - a kind of CSV file
 * @columns: the headings that each column may have, as for ocs_is_one_of()
 * @n_columns: the length of @columns
 * @is_header: whether a row is the header, given a bit for each column that it names
 * @wanted: the headings in words, for a file that lacks them; NULL to get %-ENOMSG for that
 * @take_row: gets a cell for each column, empty if the file lacks it, and the bits of the header
 */
struct ocs_sheet {
	const char *const *columns;
	size_t n_columns;
	bool (*is_header)(uint32_t found);
	const char *wanted;
	int (*take_row)(void *data, const char *const *cells, uint32_t found, uint32_t line);
};

/* sheet.c. An error of take_row() goes in @error, and gets its place here. */
int ocs_sheet_read(const struct ocs_sheet *sheet, const struct ocs_file *file, void *data,
		   struct ocs_error *error);

/**
 * struct ocs_roster - finds the devices of a pod by name
 * @bare: the pod without its hosts
 * @hosts: those, by name
 * @n_hosts: the length of @hosts
 * @snapshot: the pod, for its labels
 * @label_at: by ocs_end_number(), the index of its label plus one, or 0
 * @by_mac: the labels that it had at first, by address
 * @n_by_mac: the length of @by_mac
 * @copper: an interface that names its chip may face copper
 */
struct ocs_roster {
	struct ocs_snapshot bare;
	struct ocs_host *hosts;
	size_t n_hosts;
	const struct ocs_snapshot *snapshot;
	uint32_t *label_at;
	struct ocs_label *by_mac;
	size_t n_by_mac;
	bool copper;
};

/* The cells that name a link end, in the order that a sheet lists them. */
enum ocs_end_cell {
	OCS_CELL_CUBE,
	OCS_CELL_HOST,
	OCS_CELL_CHIP,
	OCS_CELL_INTERFACE,
	OCS_END_CELLS,
};

/* The headings of the cells that say who reports, and when. */
#define OCS_REPORTER_COLUMNS "cube", "host device", "chip", "interface dir direction port"
#define OCS_TIME_COLUMN "time timeutc timestamp date datetime"

/* report_sheet.c */
int ocs_find_reporter(const struct ocs_roster *roster, const char *const *cells, const char *host,
		      struct ocs_end *end, struct ocs_error *error);

/* roster.c. A device is a cube, a host or a chip. */
int ocs_roster_init(struct ocs_roster *roster, const struct ocs_snapshot *snapshot,
		    struct ocs_error *error);
void ocs_roster_release(struct ocs_roster *roster);
/* These two return NULL if there is none. */
const struct ocs_host *ocs_find_host(const struct ocs_roster *roster, const char *name);
const struct ocs_label *ocs_find_mac(const struct ocs_roster *roster, const char *text);
int ocs_find_device_in_row(const struct ocs_roster *roster, const char *const *cells,
			   struct ocs_member *device, struct ocs_error *error);
int ocs_find_end_on(const struct ocs_roster *roster, struct ocs_member device,
		    const char *interface, struct ocs_end *end, struct ocs_error *error);
int ocs_find_device(const struct ocs_roster *roster, const char *name, struct ocs_member *device,
		    struct ocs_error *error);
int ocs_find_end(const struct ocs_roster *roster, const char *device, const char *interface,
		 struct ocs_end *end, struct ocs_error *error);
int ocs_find_end_in_row(const struct ocs_roster *roster, const char *const *cells,
			struct ocs_end *end, struct ocs_error *error);

static inline uint32_t *ocs_roster_label(const struct ocs_roster *roster, struct ocs_end end)
{
	return &roster->label_at[ocs_end_number(&roster->bare.pod, end)];
}

/**
 * struct ocs_faces - the link ends of a cube, in the order of a snapshot's cables
 * @count: how many
 * @ends: them
 * @plane: of each, counted over all three axes
 * @index: into @ends, by direction and chip
 */
struct ocs_faces {
	uint32_t count;
	struct ocs_end ends[OCS_MAX_ENDS];
	uint16_t plane[OCS_MAX_ENDS];
	uint16_t index[OCS_DIRS][OCS_MAX_CUBE_CHIPS];
};

/**
 * struct ocs_rule - regular cabling
 * @axes: a bit for each axis that has cables
 * @duplex: each link end has an A and a B port
 * @planes_per_switch: how many planes in a row share a switch
 * @first_port: the lowest port that it uses
 */
struct ocs_rule {
	uint32_t axes;
	bool duplex;
	uint32_t planes_per_switch;
	uint32_t first_port;
};

/* rule.c */
void ocs_faces_init(struct ocs_faces *faces, const struct ocs_pod *pod);
uint32_t ocs_rule_switches(const struct ocs_rule *rule, const struct ocs_pod *pod);
/* The cable's switch_id counts the switches of the rule. It has no port on an uncabled axis. */
struct ocs_cable ocs_rule_cable(const struct ocs_rule *rule, const struct ocs_pod *pod,
				const struct ocs_faces *faces, struct ocs_end end);

static inline bool ocs_has_port(const struct ocs_cable *cable)
{
	return cable->port[OCS_SIDE_A] || cable->port[OCS_SIDE_B];
}

/* The side that a link end with one fibre is on. */
static inline enum ocs_side ocs_side_of(struct ocs_end end)
{
	return OCS_DIR_IS_PLUS(end.dir) ? OCS_SIDE_A : OCS_SIDE_B;
}

static inline size_t ocs_slot_of(const struct ocs_faces *faces, struct ocs_end end)
{
	return (size_t)end.cube * faces->count + faces->index[end.dir][end.chip];
}

static inline struct ocs_end ocs_end_of(const struct ocs_faces *faces, size_t slot)
{
	struct ocs_end end = faces->ends[slot % faces->count];

	end.cube = slot / faces->count;
	return end;
}

/* The fields of a pattern: a switch has only the first. */
enum ocs_field {
	OCS_FIELD_N,
	OCS_FIELD_CUBE,
	OCS_FIELD_HOST,
	OCS_FIELDS,
};

/**
 * struct ocs_named - something that a pattern may name
 * @name: empty if it has none
 * @fields: its numbers
 */
struct ocs_named {
	const char *name;
	uint32_t fields[OCS_FIELDS];
};

/* pattern.c. @name has OCS_NAME_SIZE bytes. */
int ocs_pattern_expand(const char *pattern, const uint32_t *fields, size_t n_fields, char *name,
		       struct ocs_error *error);
/* Returns how many of the names it gives. */
size_t ocs_pattern_guess(const struct ocs_named *things, size_t count, size_t n_fields,
			 struct ocs_text *pattern);

/**
 * struct ocs_slot - a link end while its cable is being read
 * @cable: with no port if there is none
 * @line: the last that named it
 * @by_rule: the first line that names it replaces @cable
 * @label_line: where the file that is being read gave it a label, or 0
 */
struct ocs_slot {
	struct ocs_cable cable;
	uint32_t line;
	bool by_rule;
	uint32_t label_line;
};

/**
 * struct ocs_draft - a plan that is being read
 * @plan: with its pod, its hosts and the switches so far
 * @error: for refusals
 * @duplex: a port with no side stands for both
 * @roster: of @plan
 * @faces: of its cubes
 * @slots: by cube, then link end
 */
struct ocs_draft {
	struct ocs_plan *plan;
	struct ocs_error *error;
	bool duplex;
	struct ocs_roster roster;
	struct ocs_faces faces;
	struct ocs_slot *slots;
};

/* draft.c */
int ocs_draft_init(struct ocs_draft *draft);
void ocs_draft_release(struct ocs_draft *draft);
/* Returns the id of the switch, which it adds if it is new. */
int ocs_draft_switch(struct ocs_draft *draft, const char *name);
/* @ports is like "13", "13A" or "ocs7/13A ocs7/13B". @sw may be empty, and @side OCS_NONE. */
int ocs_draft_plug(struct ocs_draft *draft, struct ocs_end end, const char *sw, const char *ports,
		   uint32_t side, uint32_t line);
int ocs_draft_unplug(struct ocs_draft *draft, struct ocs_end end, uint32_t line);
/* Check the cables against each other and put them in the plan. */
int ocs_draft_finish(struct ocs_draft *draft);

/* draft_labels.c. An @interface or a @mac that is empty or "-" stays as it is. */
int ocs_draft_label(struct ocs_draft *draft, struct ocs_end end, const char *interface,
		    const char *mac, uint32_t line);
/* As ocs_find_end_in_row(), but a new name on a lab's server gets a link end. */
int ocs_draft_find_end(struct ocs_draft *draft, const char *const *cells, uint32_t line,
		       struct ocs_end *end);
/* After each file. The next may then change the labels that this one gave. */
int ocs_draft_check_labels(struct ocs_draft *draft, const char *file);

/* cable_sheet.c */
int ocs_cables_read(struct ocs_draft *draft, const struct ocs_file *file);

/**
 * struct ocs_entry - a value of a YAML file
 * @key: its key in the nested mapping that it is in, or NULL
 * @value: NULL for null
 * @line: its line
 */
struct ocs_entry {
	char *key;
	char *value;
	uint32_t line;
};

/**
 * struct ocs_section - what stands under a top-level key
 * @line: of the key; 0 if the file lacks it
 * @nested: it is a list or a mapping
 * @entries: its values
 * @count: the length of @entries
 */
struct ocs_section {
	uint32_t line;
	bool nested;
	struct ocs_entry *entries;
	size_t count;
};

enum ocs_key {
	OCS_KEY_FORMAT,
	OCS_KEY_NAME,
	OCS_KEY_CUBE,
	OCS_KEY_HOST,
	OCS_KEY_CUBES,
	OCS_KEY_FIBRE,
	OCS_KEY_SWITCHES,
	OCS_KEY_AXES,
	OCS_KEY_PLANES_PER_SWITCH,
	OCS_KEY_FIRST_PORT,
	OCS_KEY_HOST_NAMES,
	OCS_KEY_HOSTS,
	OCS_KEY_CABLES,
	OCS_KEY_INTERFACES,
	OCS_KEYS,
};

/* yaml.c. @sections has one for each key, and is released even after a failure. */
extern const char *const ocs_keys[OCS_KEYS];
int ocs_yaml_read(const struct ocs_file *file, struct ocs_section *sections,
		  struct ocs_error *error);
void ocs_sections_release(struct ocs_section *sections);

/* description_hosts.c */
int ocs_hosts_read(const struct ocs_section *sections, const char *file,
		   struct ocs_snapshot *snapshot, struct ocs_error *error);

/* describe.c: the description of a pod, or NULL if out of memory */
struct json_object *ocs_describe(const struct ocs_snapshot *snapshot);

/**
 * struct ocs_claim - an entry of a report file whose own link end is known
 * @neighbour: what it says
 * @line: where
 * @unclear: it hears something that is not known; it only keeps other claims from counting
 */
struct ocs_claim {
	struct ocs_neighbour neighbour;
	uint32_t line;
	bool unclear;
};

/**
 * struct ocs_hearing - a report file that is being read
 * @file: the file
 * @host: who made it, or NULL
 * @reports: gets the skipped entries at once, and the others at the end
 * @error: for refusals, and the reason for a skip
 * @roster: of the pod
 * @claims: so far
 * @n_claims: the length of @claims
 */
struct ocs_hearing {
	const struct ocs_file *file;
	const char *host;
	struct ocs_reports *reports;
	struct ocs_error *error;
	struct ocs_roster roster;
	struct ocs_claim *claims;
	size_t n_claims;
};

/* reports.c */
void ocs_hearing_skip(struct ocs_hearing *hearing, uint32_t line);
int ocs_hearing_add(struct ocs_hearing *hearing, const struct ocs_claim *claim);
/* The peer that @cells name, by their interface, by @mac or by @description. */
int ocs_find_peer(struct ocs_hearing *hearing, const char *const *cells, const char *mac,
		  const char *description, struct ocs_end *peer);

/* lldp.c and report_sheet.c */
int ocs_lldp_read(struct ocs_hearing *hearing);
int ocs_report_sheet_read(struct ocs_hearing *hearing);

#endif
