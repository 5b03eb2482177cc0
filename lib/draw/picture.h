/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What every picture has: a heading, signs for what is wrong, and a note on each fault. */
#ifndef OCS_PICTURE_H
#define OCS_PICTURE_H

#include <locale.h>

#include "model/portmap.h"
#include "svg.h"

#define OCS_MARGIN 20
/* The y at which the drawing of an SVG picture starts. */
#define OCS_TOP 104
#define OCS_GREY "#59636e"
/* In &ocs_picture.losses: the link is lost because its whole switch is down. */
#define OCS_SWITCH_DOWN UINT32_MAX
/* People get this many notes of one sign. */
#define OCS_NOTES_SHOWN 9

/* The gravest first. A set of them is a mask. */
enum ocs_sign {
	OCS_SIGN_SWITCH,
	OCS_SIGN_FAILED,
	OCS_SIGN_LOST,
	OCS_SIGN_SLICE,
	OCS_SIGN_DRAINED,
	OCS_SIGN_HELD,
	OCS_SIGNS,
};

/**
 * struct ocs_look - how a sign shows
 * @name: for programs
 * @glyph: with or without colour
 * @fill: its colour
 * @ink: that of text on it
 * @terminal: the parameters of its escape sequence
 * @noun: one of what it counts, and several
 */
struct ocs_look {
	const char *name;
	char glyph;
	const char *fill;
	const char *ink;
	const char *terminal;
	const char *noun[2];
};

extern const struct ocs_look ocs_looks[OCS_SIGNS];

/**
 * struct ocs_note - a fault in words
 * @sign: its kind
 * @text: what it is about, a colon and a space, and what is wrong
 */
struct ocs_note {
	enum ocs_sign sign;
	char *text;
};

/**
 * struct ocs_picture - one in the making
 * @snapshot: what it shows
 * @slice: the part of that, or NULL for the whole pod
 * @style: how
 * @out: its text so far
 * @result: where that goes
 * @size: and its size
 * @utf8: the locale of the thread meanwhile
 * @before: the one to put back
 * @map: of the ports
 * @title: its first line
 * @summary: its second
 * @counts: of what each sign stands for
 * @notes: by sign
 * @n_notes: the length of @notes
 * @lost: for each cube, the chips at an end of a link that is lost by itself
 * @losses: for each cable, the number of the note on its lost link from 1, %OCS_SWITCH_DOWN or 0
 * @column: of text, where the line has got to
 * @blanks: spaces that are written only if more follows
 * @no_memory: some is missing
 */
struct ocs_picture {
	const struct ocs_snapshot *snapshot;
	const struct ocs_slice *slice;
	struct ocs_picture_style style;
	FILE *out;
	char **result;
	size_t size;
	locale_t utf8;
	locale_t before;
	struct ocs_portmap map;
	struct ocs_error title;
	struct ocs_error summary;
	uint32_t counts[OCS_SIGNS];
	struct ocs_note *notes;
	size_t n_notes;
	uint64_t *lost;
	uint32_t *losses;
	uint32_t column;
	uint32_t blanks;
	bool no_memory;
};

/* picture.c. Close it even after a failure, with that as @err. @slice is NULL for the whole pod. */
int ocs_picture_open(struct ocs_picture *picture, const struct ocs_snapshot *snapshot,
		     const struct ocs_slice *slice, const struct ocs_picture_style *style,
		     char **result, struct ocs_error *error);
int ocs_picture_close(struct ocs_picture *picture, int err, struct ocs_error *error);
/* Text in the format of the picture. */
void ocs_put(struct ocs_picture *picture, const char *text);
/* The gravest of @signs, or NULL. */
const struct ocs_look *ocs_look_of(unsigned int signs);
void ocs_put_sign_names(struct ocs_picture *picture, unsigned int signs);
/* For example "4x4x8 twisted torus". */
struct ocs_text ocs_slice_kind_text(const struct ocs_slice *slice);

/* notes.c */
void ocs_take_notes(struct ocs_picture *picture);
unsigned int ocs_signs_of(const struct ocs_picture *picture, struct ocs_member chips);
/* A chip, a host or a cube; a server with no name of its own goes by its cube. */
struct ocs_text ocs_part_name(const struct ocs_snapshot *snapshot, struct ocs_member chips);

/* terminal.c: lines of text. @colour is as &ocs_look.terminal, or NULL. */
void ocs_write(struct ocs_picture *picture, const char *colour, const char *text);
void ocs_tab(struct ocs_picture *picture, uint32_t column);
void ocs_new_line(struct ocs_picture *picture);
/* Start another line at @indent if @text would not fit this one. */
void ocs_flow(struct ocs_picture *picture, uint32_t indent, const char *colour, const char *text);
/* Likewise for each word, and end the line. */
void ocs_paragraph(struct ocs_picture *picture, uint32_t indent, const char *text);
/* " name ", or with signs "[nameX]". */
struct ocs_text ocs_cell_text(const char *name, unsigned int signs);
const char *ocs_cell_colour(unsigned int signs);

/* frame.c: what comes before and after the drawing. An SVG drawing has this size, from OCS_TOP. */
void ocs_frame_begin(struct ocs_picture *picture, int width, int height, const char *key);
void ocs_frame_end(struct ocs_picture *picture, int width, int height, const char *key);
void ocs_svg_badge(struct ocs_picture *picture, double x, double y, enum ocs_sign sign,
		   uint32_t number);
void ocs_json_text(struct ocs_picture *picture, const char *key, const char *text);
void ocs_json_signs(struct ocs_picture *picture, unsigned int signs);

#endif
