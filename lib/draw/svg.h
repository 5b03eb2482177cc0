/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What pictures and charts share: writing users' text, and the plain shapes of SVG. */
#ifndef OCS_SVG_H
#define OCS_SVG_H

#include <ocs/draw.h>
#include <stdio.h>

#include "model/util.h"

/* words.c. Each follows the thread's locale, and takes what cannot be printed there for a '?'. */
void ocs_put_words(FILE *out, enum ocs_picture_format format, const char *text);
uint32_t ocs_columns(const char *text);
/* The bytes of @text that fit a line, which ends before a space if it can. */
size_t ocs_line_length(const char *text, uint32_t columns);
/* @text if it fits. Otherwise its start and its end, since names often differ only there. */
struct ocs_text ocs_shorten(const char *text, uint32_t columns);

/* svg.c. Coordinates are rounded, so that no locale can put a comma in one. */
void ocs_svg_begin(FILE *out, int width, int height);
void ocs_svg_box(FILE *out, double x, double y, double width, double height, const char *colour);
void ocs_svg_label(FILE *out, double x, double y, const char *attributes, const char *format, ...)
	OCS_PRINTF(5);
/* Close the open_memstream() of *@text, which is freed and NULL after a failure. */
int ocs_close_text(FILE *out, char **text, struct ocs_error *error);

#endif
