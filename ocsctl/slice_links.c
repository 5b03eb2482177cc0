// SPDX-License-Identifier: GPL-2.0-only
/* The links of a slice, from a file and to one. */
#include "slice.h"

int read_links(struct call *call, struct ocs_request *request)
{
	const struct ocs_query query = { .parts = OCS_PART_SWITCHES | OCS_PART_CABLES |
						  OCS_PART_HOSTS };
	struct ocs_link *links = NULL;
	struct ocs_file file;
	int err;

	err = ocs_file_read(call->options[OPT_LINKS], &file, &call->error);
	err = err ?: take(call, query);
	err = err
		      ?: ocs_links_parse(call->snapshot, &file, &links, &request->n_links,
					 &call->error);
	ocs_file_release(&file);
	request->links = links;
	return err;
}

static void put_end(struct call *call, struct ocs_end end, bool is_peer)
{
	const struct ocs_snapshot *snapshot = call->snapshot;
	uint32_t host = ocs_host_of(&snapshot->pod, end.chip);

	put_text(&call->out, is_peer ? "peer_host" : "host",
		 ocs_host_text(snapshot, end.cube, host).text);
	put_text(&call->out, is_peer ? "peer_interface" : "interface",
		 ocs_interface_text(snapshot, end).text);
}

void put_mac(struct call *call, const char *key, struct ocs_end end)
{
	const struct ocs_label *label = ocs_label_of(call->snapshot, end);

	put_text(&call->out, key, label && ocs_has_mac(label) ? ocs_mac_text(label).text : NULL);
}

static int slice_links(struct call *call)
{
	const struct ocs_query query = { .parts = OCS_PART_MEMBERS | OCS_PART_HOSTS |
						  OCS_PART_SWITCHES | OCS_PART_CABLES |
						  OCS_PART_WIRING,
					 .slice = *call->args };
	struct output *out = &call->out;
	struct ocs_link *links;
	size_t count;
	int err;

	err = take(call, query);
	if (!err)
		err = ocs_slice_links(call->snapshot, call->snapshot->slices, &links, &count,
				      &call->error);
	if (err)
		return err;
	begin_list(out);
	for (size_t i = 0; i < count; i++) {
		struct ocs_end across;

		begin_record(out);
		put_end(call, links[i].end, false);
		put_end(call, links[i].peer, true);
		put_text(out, "kind",
			 ocs_copper_peer(&call->snapshot->pod, links[i].end, &across) ? "copper"
										      : "optical");
		out->json_only = true;
		put_mac(call, "mac", links[i].end);
		put_mac(call, "peer_mac", links[i].peer);
		end_record(out);
	}
	end_list(out, "no links");
	free(links);
	return EXIT_DONE;
}

const struct command slice_link_commands[] = {
	{ "slice", "links", "NAME", 1, 1, .run = slice_links,
	  .summary = "List a slice's links, by host and interface", .example = "slice links train",
	  .details = "These are the links that it should have; 'slice verify' checks them.\n"
		     "'slice create --links' reads the list back." },
	{},
};
