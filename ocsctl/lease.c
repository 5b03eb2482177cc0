// SPDX-License-Identifier: GPL-2.0-only
/* What ocsd does for a slice: healing it, and ending its lease. */
#include "slice.h"

int read_upkeep(struct call *call, struct ocs_request *request)
{
	const char *heal = call->options[OPT_HEAL];
	uint64_t ms = 0;

	if (heal && strcmp(heal, "auto") && strcmp(heal, "off"))
		return fail(call, -EINVAL, "--heal takes auto or off, not '%.40s'", heal);
	if (heal && !strcmp(heal, "auto"))
		request->flags |= OCS_HEAL;
	if (time_option(call, OPT_TTL, 1, UINT32_MAX, &ms))
		return -EINVAL;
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
	if (err == -EINVAL && strstr(call->error.message, "no lease"))
		add_error(call, ", as in --ttl 2h");
	if (err)
		return err;
	return done(call, &transaction, "%s the lease of %s", tense(call, "renewed", "would renew"),
		    request.name);
}

const struct command lease_commands[] = {
	{ "slice", "renew", "NAME", 1, 1, TAKES(OPT_TTL, OPT_OWNER, OPT_ID, OPT_DRY_RUN),
	  slice_renew, .summary = "Start a slice's lease again",
	  .example = "slice renew train --ttl 2h", .details = "This needs ocsd.",
	  .meanings = MEANINGS({ OPT_TTL, "the length of the lease (as before)" }) },
	{},
};
