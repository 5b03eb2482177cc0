// SPDX-License-Identifier: GPL-2.0-only
/* The values that each placeholder of the help stands for. After a failure there are none. */
#include <ctype.h>
#include <stdarg.h>

#include "complete.h"

#define LIST ",..."

void offer(struct completion *completion, const char *format, ...)
{
	struct ocs_text word;
	va_list args;

	va_start(args, format);
	vsnprintf(word.text, sizeof(word.text), format, args);
	va_end(args);
	if (strncmp(word.text, completion->item, strlen(completion->item)))
		return;
	/* It lands on a command line unquoted, so it must mean nothing to a shell. */
	for (const char *c = word.text; *c; c++)
		if (!isalnum((unsigned char)*c) && !strchr("._-/", *c))
			return;
	printf("%.*s%s\n", (int)(completion->item - completion->word), completion->word, word.text);
}

static const struct ocs_snapshot *look(struct completion *completion, unsigned int parts)
{
	static const struct ocs_snapshot nothing;
	struct ocs_query query = { .parts = parts,
				   .slice = parts & OCS_PART_MEMBERS ? completion->slice : NULL };
	struct call *call = completion->call;

	if (!call->client && ocs_open(&call->client, &call->error))
		return &nothing;
	return take(call, query) ? &nothing : call->snapshot;
}

static void offer_slices(struct completion *completion)
{
	const struct ocs_snapshot *live = look(completion, OCS_PART_SLICES);

	for (size_t i = 0; i < live->n_slices; i++)
		offer(completion, "%s", live->slices[i].name);
}

static void offer_pods(struct completion *completion)
{
	const struct ocs_snapshot *live = look(completion, OCS_PART_PODS);

	for (size_t i = 0; i < live->n_pods; i++)
		offer(completion, "%s", live->pods[i].name);
}

static void offer_switches(struct completion *completion)
{
	const struct ocs_snapshot *live = look(completion, OCS_PART_SWITCHES);

	for (size_t i = 0; i < live->n_switches; i++)
		offer(completion, "%s", live->switches[i].name);
}

static void offer_names(struct completion *completion)
{
	const struct command *command = completion->command;

	if (!command || command->creates)
		return;
	if (!strcmp(command->object, "slice"))
		offer_slices(completion);
	else if (!strcmp(command->object, "pod"))
		offer_pods(completion);
	else if (!strcmp(command->object, "switch"))
		offer_switches(completion);
}

/* A pod has thousands of ports, so the switch comes first. */
static void offer_sides(struct completion *completion, enum ocs_side first, enum ocs_side last)
{
	const struct ocs_snapshot *live = look(completion, OCS_PART_SWITCHES);
	const char *item = completion->item, *slash = strchr(item, '/');

	completion->unfinished |= !slash;
	for (size_t i = 0; i < live->n_switches; i++) {
		const struct ocs_switch *sw = &live->switches[i];

		if (!slash)
			offer(completion, "%s/", sw->name);
		if (!slash || strncmp(sw->name, item, slash - item) || sw->name[slash - item])
			continue;
		for (enum ocs_side side = first; side <= last; side++)
			for (uint32_t port = 1; port <= sw->n_ports[side]; port++)
				offer(completion, "%s", ocs_port_text(sw->name, side, port).text);
	}
}

static void offer_ports(struct completion *completion)
{
	offer_sides(completion, OCS_SIDE_A, OCS_SIDE_B);
}

static void offer_a_ports(struct completion *completion)
{
	offer_sides(completion, OCS_SIDE_A, OCS_SIDE_A);
}

static void offer_b_ports(struct completion *completion)
{
	offer_sides(completion, OCS_SIDE_B, OCS_SIDE_B);
}

enum grain {
	CUBES = 1,
	HOSTS = 2,
	CHIPS = 4,
};

/* Likewise the cube comes before what is in it. */
static void offer_member(struct completion *completion, const struct ocs_pod *pod,
			 struct ocs_member member, unsigned int grains)
{
	char cube[16];
	int length = snprintf(cube, sizeof(cube), "c%u/", member.cube);

	if (strncmp(completion->item, cube, length)) {
		offer(completion, "%.*s", length - !!(grains & CUBES), cube);
		completion->unfinished |= grains & HOSTS && !strncmp(cube, completion->item,
								     strlen(completion->item));
		return;
	}
	for (uint32_t host = 0; grains & HOSTS && host < ocs_hosts_a_cube(pod); host++)
		if (member.chips & ocs_host_chips(pod, host))
			offer(completion, "%sh%u", cube, host);
	for (uint32_t chip = 0; grains & CHIPS && chip < ocs_chips_a_cube(pod); chip++)
		if (member.chips >> chip & 1)
			offer(completion, "%s", ocs_chip_text(pod, member.cube, chip).text);
}

static void offer_grains(struct completion *completion, unsigned int grains)
{
	const char *slice = completion->slice;
	unsigned int parts = (grains & HOSTS ? OCS_PART_HOSTS : 0) | (slice ? OCS_PART_MEMBERS : 0);
	const struct ocs_snapshot *live;

	/* Its pod is a preset or a file. */
	if (completion->command && completion->command->offline)
		return;
	live = look(completion, OCS_PART_POD | parts);
	for (size_t i = 0; i < (slice ? live->n_members : live->pod.n_cubes); i++) {
		struct ocs_member whole = { i, UINT64_MAX };

		offer_member(completion, &live->pod, slice ? live->members[i] : whole, grains);
	}
	for (size_t i = 0; i < live->n_hosts; i++)
		offer(completion, "%s", live->hosts[i].name);
}

static void offer_cubes(struct completion *completion)
{
	offer_grains(completion, CUBES);
}

static void offer_hosts(struct completion *completion)
{
	offer_grains(completion, HOSTS);
}

static void offer_what(struct completion *completion)
{
	offer_grains(completion, CUBES | HOSTS | CHIPS);
}

static void offer_files(struct completion *completion)
{
	completion->files = true;
}

static void offer_kinds(struct completion *completion)
{
	const struct command *command = completion->command;

	for (const struct kind *kind = command ? command->kinds : NULL; kind && kind->name; kind++)
		offer(completion, "%s", kind->name);
}

static void offer_presets(struct completion *completion)
{
	for (size_t i = 0; ocs_preset_name(i); i++)
		offer(completion, "%s", ocs_preset_name(i));
}

static void offer_routers(struct completion *completion)
{
	for (enum ocs_router router = OCS_ROUTER_DIMENSION; ocs_router_name(router); router++)
		offer(completion, "%s", ocs_router_name(router));
}

static void offer_policies(struct completion *completion)
{
	for (int policy = 0; policy < OCS_POLICIES; policy++)
		offer(completion, "%s", ocs_policy_name(policy));
}

static void offer_evidence(struct completion *completion)
{
	for (unsigned int kind = 1; ocs_evidence_name(kind); kind <<= 1)
		offer(completion, "%s", ocs_evidence_name(kind));
}

static const struct {
	const char *placeholder;
	void (*offer)(struct completion *completion);
} values[] = {
	{ "NAME", offer_names },      { "SLICE", offer_slices },      { "POD", offer_pods },
	{ "SWITCH", offer_switches }, { "PORT", offer_ports },	      { "SPARE", offer_ports },
	{ "A-PORT", offer_a_ports },  { "B-PORT", offer_b_ports },    { "CUBE", offer_cubes },
	{ "HOST", offer_hosts },      { "WHAT", offer_what },	      { "FILE", offer_files },
	{ "KIND", offer_kinds },      { "PRESET", offer_presets },    { "ROUTER", offer_routers },
	{ "POLICY", offer_policies }, { "EVIDENCE", offer_evidence },
};

void offer_values(struct completion *completion, const char *placeholder)
{
	const char *comma = strrchr(completion->word, ',');
	size_t length;

	if (comma && memmem(placeholder, strcspn(placeholder, " "), LIST, strlen(LIST)))
		completion->item = comma + 1;
	for (placeholder += *placeholder == '[';; placeholder += length + 1) {
		length = strcspn(placeholder, "|], ");
		/* What is not in capitals stands for itself. */
		if (islower((unsigned char)*placeholder))
			offer(completion, "%.*s", (int)length, placeholder);
		for (size_t i = 0; i < ARRAY_SIZE(values); i++)
			if (!strncmp(values[i].placeholder, placeholder, length) &&
			    !values[i].placeholder[length])
				values[i].offer(completion);
		if (placeholder[length] != '|')
			return;
	}
}
