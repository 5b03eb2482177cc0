/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Writes one description of a program as its --help, its man page or its page of the manual.
 *
 * Text is plain. An empty line ends a paragraph, and a line that starts with two spaces is shown
 * as it stands. Options and whatever is 'quoted' are set off as things to type.
 */
#ifndef OCS_PAGE_H
#define OCS_PAGE_H

#include <stdbool.h>

enum page_format {
	PAGE_HELP,
	PAGE_MAN,
	PAGE_RST,
};

/**
 * struct page - goes to standard output; all zeros is a --help
 * @format: how to write it
 * @column: where --help starts the text of an item; 0 for the usual place
 * @last: private
 */
struct page {
	enum page_format format;
	int column;
	int last;
};

/* Starts a page of section 8. False, with nothing written, unless @format is "man" or "rst". */
bool page_open(struct page *page, const char *format, const char *program, const char *summary);
void page_section(struct page *page, const char *title);
void page_subsection(struct page *page, const char *title);
/* A heading too small for a table of contents. */
void page_label(struct page *page, const char *title);
/* The ways to call a program, one a line. */
void page_usage(struct page *page, const char *lines);
void page_text(struct page *page, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* An entry of a list: @term as it is typed, and one paragraph. */
void page_item(struct page *page, const char *term, const char *text);

#endif
