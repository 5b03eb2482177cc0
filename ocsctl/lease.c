// SPDX-License-Identifier: GPL-2.0-only
/* What ocsd does for a slice: healing it, and ending its lease. */
#include "ocsctl.h"

int read_upkeep(struct call *call, struct ocs_request *request)
{
	const char *heal = call->options[OPT_HEAL], *ttl = call->options[OPT_TTL];
	uint64_t ms;

	if (heal && strcmp(heal, "auto") && strcmp(heal, "off"))
		return fail(call, -EINVAL, "--heal takes auto or off, not '%.40s'", heal);
	if (heal && !strcmp(heal, "auto"))
		request->flags |= OCS_HEAL;
	if (!ttl)
		return 0;
	if (ocs_parse_duration(ttl, &ms, &call->error))
		return -EINVAL;
	if (ms < 1000 || ms / 1000 >= UINT32_MAX)
		return fail(call, -EINVAL, "--ttl is from 1 second to 136 years, not '%.40s'", ttl);
	request->ttl = (ms + 999) / 1000;
	return 0;
}

void put_upkeep(struct output *out, const struct ocs_slice *slice)
{
	put_text(out, "heal", slice->heal ? "auto" : "off");
	put_maybe(out, "ttl", slice->ttl, slice->ttl);
	if (slice->ttl)
		put_time(out, "expires", slice->expires);
	else
		put_text(out, "expires", NULL);
}

static int slice_renew(struct call *call)
{
	struct ocs_transaction transaction;
	struct ocs_request request;
	int err;

	err = read_request(call, &request);
	err = err ?: ocs_slice_renew(call->client, &request, &transaction, &call->error);
	return err ?: done(call, &transaction, "renewed the lease of %s", request.name);
}

const struct command lease_commands[] = {
	{ "slice", "renew", "NAME", 1, 1, TAKES(OPT_TTL, OPT_OWNER, OPT_ID, OPT_DRY_RUN),
	  slice_renew, .summary = "Start its lease again", .example = "slice renew train --ttl 2h",
	  .details = "Without --ttl the lease is as long as before. This needs ocsd." },
	{},
};
