/* SPDX-License-Identifier: LGPL-2.1-or-later */
#ifndef OCS_FILE_LINKS_H
#define OCS_FILE_LINKS_H

#include "internal.h"

/**
 * struct ocs_wish - a link whose ends may be left open
 * @device: for each end, the chips that it may be on: one, those of a host, or a cube
 * @dir: for each end its direction, or %OCS_NONE for any
 * @line: where it was asked for
 */
struct ocs_wish {
	struct ocs_member device[2];
	uint32_t dir[2];
	uint32_t line;
};

/*
 * link_match.c: choose a link for each wish, no two with an end in common. It
 * sorts @wishes, so that their order does not change the choice.
 */
int ocs_match_links(const struct ocs_snapshot *snapshot, struct ocs_wish *wishes, size_t count,
		    struct ocs_link *links, const char *file, struct ocs_error *error);

/**
 * struct ocs_wish_list - a file of links that is being read
 * @file: the file
 * @error: for refusals
 * @roster: of the pod
 * @wishes: so far
 * @count: the length of @wishes
 */
struct ocs_wish_list {
	const struct ocs_file *file;
	struct ocs_error *error;
	struct ocs_roster roster;
	struct ocs_wish *wishes;
	size_t count;
};

/* links.c. @cells has %OCS_END_CELLS for each end. */
int ocs_wish_add(struct ocs_wish_list *list, const char *const *cells, uint32_t line);

/* link_lines.c */
int ocs_link_lines_read(struct ocs_wish_list *list);
/* Where the first line that is a link begins, if that could be a header or a title; or the size. */
size_t ocs_link_lines_start(struct ocs_wish_list *list);

#endif
