// SPDX-License-Identifier: LGPL-2.1-or-later
/* From a file to sites and workloads. */
#include <ocs/offline.h>
#include <ocs/siting.h>

#include "file/form.h"

#define SITE_KEYS "name! pod busy link egress private-egress private-link round-trips"
#define WORKLOAD_KEYS "name! shape! twisted data latency users pin sites"

/* Of the mapping @node in @form. */
#define FIND(key) ocs_form_find(form, node, key)

static char *keep_text(struct ocs_form *form, const struct ocs_node *node)
{
	const char *text = ocs_form_text(form, node);
	char *copy = text ? strdup(text) : NULL;

	if (text && !copy)
		form->err = ocs_no_memory(form->error);
	return copy;
}

/* Adds the user if it is new. */
static size_t find_user(struct ocs_form *form, struct ocs_siting *siting,
			const struct ocs_node *node, const char *name)
{
	for (size_t i = 0; name && i < siting->n_users; i++)
		if (!strcasecmp(siting->users[i], name))
			return i;
	if (siting->n_users == OCS_MAX_USERS)
		ocs_form_refuse(form, node, "a plan has users in at most %d places", OCS_MAX_USERS);
	if (form->err)
		return 0;
	ocs_form_name(form, node, name, siting->users[siting->n_users]);
	return siting->n_users++;
}

static const struct ocs_siting_site *find_site(const struct ocs_siting *siting, const char *name)
{
	for (size_t i = 0; i < siting->n_sites; i++)
		if (!strcasecmp(siting->sites[i].name, name))
			return &siting->sites[i];
	return NULL;
}

static void read_round_trips(struct ocs_form *form, struct ocs_siting *siting,
			     const struct ocs_node *node, double *round_trips)
{
	struct ocs_node trips = ocs_form_items(form, node, "round-trips", OCS_NODE_MAPPING,
					       OCS_MAX_USERS);
	uint64_t seen = 0;

	for (size_t i = 0; i < OCS_MAX_USERS; i++)
		round_trips[i] = NAN;
	for (size_t i = 0; i < trips.count; i++) {
		const struct ocs_node *trip = &trips.items[i];
		size_t user = find_user(form, siting, trip, trip->key);

		if (seen & BIT64(user))
			ocs_form_refuse(form, trip, "%s has two round trips", trip->key);
		seen |= BIT64(user);
		round_trips[user] = ocs_form_quantity(form, ocs_form_find(form, &trips, trip->key),
						      OCS_QUANTITY_TIME);
	}
}

static void read_site(struct ocs_form *form, struct ocs_siting *siting, const struct ocs_node *node)
{
	struct ocs_siting_site *site = OCS_PUSH(siting->sites, siting->n_sites);

	if (!site) {
		form->err = ocs_no_memory(form->error);
		return;
	}
	ocs_form_check(form, node, SITE_KEYS);
	ocs_form_name(form, node, ocs_form_text(form, FIND("name")), site->name);
	if (find_site(siting, site->name) != site)
		ocs_form_refuse(form, node, "there are two sites %s", site->name);
	site->line = node->line;
	site->pod = keep_text(form, FIND("pod"));
	site->busy = keep_text(form, FIND("busy"));
	if (site->busy && !site->pod)
		ocs_form_refuse(form, node, "busy means nothing without 'pod'");
	site->link = ocs_form_quantity(form, FIND("link"), OCS_QUANTITY_RATE);
	if (site->link == 0)
		ocs_form_refuse(form, node, "no data gets over a link of rate 0");
	site->egress = ocs_form_quantity(form, FIND("egress"), OCS_QUANTITY_PRICE);
	site->private_egress = ocs_form_quantity(form, FIND("private-egress"), OCS_QUANTITY_PRICE);
	site->private_link = ocs_form_quantity(form, FIND("private-link"), OCS_QUANTITY_FEE);
	read_round_trips(form, siting, node, site->round_trips);
}

/* Without a list, a workload serves everyone that a site gives a round trip to. */
static uint64_t read_users(struct ocs_form *form, struct ocs_siting *siting,
			   const struct ocs_node *node, uint64_t everyone)
{
	struct ocs_node users = ocs_form_items(form, node, "users", OCS_NODE_LIST, OCS_MAX_USERS);
	uint64_t bits = 0;

	for (size_t i = 0; i < users.count; i++)
		bits |= BIT64(find_user(form, siting, &users.items[i],
					ocs_form_text(form, &users.items[i])));
	return bits ?: everyone;
}

static void read_workload(struct ocs_form *form, struct ocs_siting *siting,
			  const struct ocs_node *node, uint64_t everyone)
{
	struct ocs_workload *workload = OCS_PUSH(siting->workloads, siting->n_workloads);
	const char *text;

	if (!workload) {
		form->err = ocs_no_memory(form->error);
		return;
	}
	ocs_form_check(form, node, WORKLOAD_KEYS);
	ocs_form_name(form, node, ocs_form_text(form, FIND("name")), workload->name);
	for (const struct ocs_workload *other = siting->workloads; other < workload; other++)
		if (!strcasecmp(other->name, workload->name))
			ocs_form_refuse(form, node, "there are two workloads %s", workload->name);
	text = ocs_form_text(form, FIND("shape"));
	if (text)
		ocs_form_blame(form, FIND("shape"),
			       (isalpha((unsigned char)*text)
					? ocs_parse_type
					: ocs_parse_shape)(text, workload->shape, form->error));
	workload->twisted = ocs_form_flag(form, FIND("twisted"));
	workload->data = ocs_form_quantity(form, FIND("data"), OCS_QUANTITY_SIZE);
	workload->latency = ocs_form_quantity(form, FIND("latency"), OCS_QUANTITY_TIME);
	workload->users = read_users(form, siting, node, everyone);
	workload->n_sites = ocs_form_count(form, FIND("sites"), OCS_MAX_SITES, 1);
	text = ocs_form_text(form, FIND("pin"));
	workload->pin = text ? find_site(siting, text) : NULL;
	if (text && !workload->pin)
		ocs_form_refuse(form, FIND("pin"), "there is no site '%.80s' to pin to", text);
}

int ocs_siting_parse(const struct ocs_file *file, struct ocs_siting *siting,
		     struct ocs_error *error)
{
	struct ocs_node items;
	struct ocs_form form;
	uint64_t everyone;

	*siting = (struct ocs_siting){ .file = file->name };
	ocs_form_open(&form, file, "a plan", OCS_SITING_FORMAT, error);
	ocs_form_check(&form, &form.root, "format sites! workloads!");
	items = ocs_form_items(&form, &form.root, "sites", OCS_NODE_LIST, OCS_MAX_SITES);
	for (size_t i = 0; i < items.count && !form.err; i++)
		read_site(&form, siting, &items.items[i]);
	everyone = siting->n_users ? UINT64_MAX >> (64 - siting->n_users) : 0;
	items = ocs_form_items(&form, &form.root, "workloads", OCS_NODE_LIST, OCS_MAX_WORKLOADS);
	for (size_t i = 0; i < items.count && !form.err; i++)
		read_workload(&form, siting, &items.items[i], everyone);
	memcpy(siting->currency, form.currency, sizeof(form.currency));
	return ocs_form_close(&form);
}

static int load_site(const char *file, struct ocs_siting_site *site, struct ocs_error *error)
{
	struct ocs_member *busy = NULL;
	size_t count = 0;
	int err;

	err = ocs_offline_pod(site->pod, file, 0, &site->snapshot, error);
	if (!err && site->busy)
		err = ocs_parse_chips_list(site->snapshot, site->busy, &busy, &count, error);
	for (size_t i = 0; i < count; i++)
		site->snapshot->cubes[busy[i].cube].used |= busy[i].chips;
	free(busy);
	if (err)
		ocs_error_prefix(error, "site %s", site->name);
	return ocs_at(err, file, site->line, error);
}

int ocs_siting_load(struct ocs_siting *siting, struct ocs_error *error)
{
	int err = 0;

	for (size_t i = 0; i < siting->n_sites && !err; i++)
		if (siting->sites[i].pod)
			err = load_site(siting->file, &siting->sites[i], error);
	return err;
}

void ocs_siting_release(struct ocs_siting *siting)
{
	for (size_t i = 0; i < siting->n_sites; i++) {
		free(siting->sites[i].pod);
		free(siting->sites[i].busy);
		ocs_snapshot_free(siting->sites[i].snapshot);
	}
	for (size_t i = 0; i < siting->n_workloads; i++)
		free(siting->workloads[i].offers);
	free(siting->sites);
	free(siting->workloads);
	*siting = (struct ocs_siting){};
}
