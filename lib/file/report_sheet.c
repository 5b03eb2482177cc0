// SPDX-License-Identifier: LGPL-2.1-or-later
/* Neighbour reports from CSV. */
#include "internal.h"

enum column {
	PEER = OCS_END_CELLS,
	DESCRIPTION = PEER + OCS_END_CELLS,
	MAC,
	HEARD,
	TIME,
	COLUMNS,
};

static const char *const columns[COLUMNS] = {
	OCS_REPORTER_COLUMNS,
	[PEER + OCS_CELL_CUBE] = "peercube",
	[PEER + OCS_CELL_HOST] = "peer peerhost peerdevice",
	[PEER + OCS_CELL_CHIP] = "peerchip",
	[PEER + OCS_CELL_INTERFACE] = "peerinterface peerdir peerdirection peerport",
	[DESCRIPTION] = "peerdescription",
	[MAC] = "peermac peermacaddress",
	[HEARD] = "heard hears",
	[TIME] = OCS_TIME_COLUMN,
};

static bool is_header(uint32_t found)
{
	return found & 1U << OCS_CELL_INTERFACE &&
	       found & (1U << HEARD | 1U << (PEER + OCS_CELL_INTERFACE) | 1U << DESCRIPTION |
			1U << MAC);
}

static bool names_device(const char *const *cells)
{
	return *cells[OCS_CELL_CUBE] || *cells[OCS_CELL_HOST] || strchr(cells[OCS_CELL_CHIP], '/');
}

static bool names_peer(const char *const *cells)
{
	return names_device(cells + PEER) || *cells[MAC];
}

static int read_heard(const char *const *cells, enum ocs_heard *heard, struct ocs_error *error)
{
	static const char *const words[] = {
		[OCS_HEARD_NOBODY] = "nobody",
		[OCS_HEARD_PEER] = "peer",
		[OCS_HEARD_LIGHT] = "light",
		[OCS_HEARD_IDLE] = "off",
	};
	const char *word = *cells[HEARD] ? cells[HEARD] : words[OCS_HEARD_PEER];

	for (*heard = 0; *heard < ARRAY_SIZE(words); ++*heard) {
		if (!ocs_is_one_of(word, words[*heard]))
			continue;
		if (*heard != OCS_HEARD_PEER && names_peer(cells))
			return ocs_invalid(error, "the row says '%.80s', yet names a peer", word);
		return 0;
	}
	return ocs_invalid(error, "heard is peer, nobody, light or off, not '%.80s'", word);
}

/* The link end that a row is about. Returns -ENOENT if the pod has no such end. */
int ocs_find_reporter(const struct ocs_roster *roster, const char *const *cells, const char *host,
		      struct ocs_end *end, struct ocs_error *error)
{
	const char *own[OCS_END_CELLS];

	memcpy(own, cells, sizeof(own));
	if (!names_device(own)) {
		if (!host)
			return ocs_invalid(error, "the row names no host; add one, or use --host");
		own[OCS_CELL_HOST] = host;
	}
	return ocs_find_end_in_row(roster, own, end, error) ? -ENOENT : 0;
}

static int take_row(void *data, const char *const *cells, uint32_t found, uint32_t line)
{
	struct ocs_hearing *hearing = data;
	struct ocs_claim claim = { .neighbour.time = hearing->file->time, .line = line };
	struct ocs_neighbour *report = &claim.neighbour;
	struct ocs_error *error = hearing->error;
	int err;

	if (read_heard(cells, &report->heard, error) ||
	    (found & 1U << TIME && ocs_parse_time(cells[TIME], &report->time, error)))
		return -EINVAL;
	err = ocs_find_reporter(&hearing->roster, cells, hearing->host, &report->link.end, error);
	if (err == -ENOENT)
		ocs_hearing_skip(hearing, line);
	if (err)
		return err == -ENOENT ? 0 : err;
	if (report->heard == OCS_HEARD_PEER && !names_peer(cells))
		claim.unclear =
			ocs_invalid(error, "no peer; if it hears none, say 'nobody' under 'heard'");
	else if (report->heard == OCS_HEARD_PEER)
		claim.unclear = ocs_find_peer(hearing, cells + PEER, cells[MAC], cells[DESCRIPTION],
					      &report->link.peer);
	return ocs_hearing_add(hearing, &claim);
}

int ocs_report_sheet_read(struct ocs_hearing *hearing)
{
	static const struct ocs_sheet sheet = {
		columns, COLUMNS, is_header,
		"the columns host, interface, peer and peer-interface, or else be from 'lldpctl -f json'",
		take_row
	};

	return ocs_sheet_read(&sheet, hearing->file, hearing, hearing->error);
}
