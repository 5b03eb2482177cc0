// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <error.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "page.h"

#define WIDTH 79
#define ITEM_COLUMN 24
#define VERBATIM "  "

enum block {
	NOTHING,
	HEADING,
	LABEL,
	TEXT,
	ITEM,
};

static void need_memory(bool got)
{
	if (!got)
		error(EXIT_FAILURE, 0, "out of memory");
}

static void put_escaped(const struct page *page, FILE *to, const char *text, size_t length)
{
	static const char *const roff[UCHAR_MAX + 1] = {
		['\\'] = "\\e",	 ['-'] = "\\-",	  ['\''] = "\\(aq", ['"'] = "\\(dq",
		['`'] = "\\(ga", ['^'] = "\\(ha", ['~'] = "\\(ti",
	};

	for (const char *c = text; c < text + length; c++) {
		if (page->format == PAGE_RST && strchr("\\*_|`-", *c))
			fputc('\\', to);
		if (page->format == PAGE_MAN && roff[(unsigned char)*c])
			fputs(roff[(unsigned char)*c], to);
		else
			fputc(*c, to);
	}
}

static void put_typed(const struct page *page, FILE *to, const char *text, size_t length)
{
	if (page->format == PAGE_RST) {
		fprintf(to, "``%.*s``", (int)length, text);
		return;
	}
	fputs("\\fB", to);
	put_escaped(page, to, text, length);
	fputs("\\fR", to);
}

static void mark_up(const struct page *page, FILE *to, const char *text, size_t length)
{
	for (const char *c = text, *end = text + length, *next; c < end; c = next) {
		bool starts = page->format != PAGE_HELP && (c == text || strchr("(\n ", c[-1]));
		const char *quote = starts && *c == '\'' ? memchr(c + 1, *c, end - c - 1) : NULL;

		if (quote) {
			put_typed(page, to, c + 1, quote - c - 1);
			next = quote + 1;
		} else if (starts && *c == '-' && isalpha((unsigned char)c[strspn(c, "-")])) {
			for (next = c; *next == '-' || isalpha((unsigned char)*next);)
				next++;
			put_typed(page, to, c, next - c);
		} else {
			put_escaped(page, to, c, 1);
			next = c + 1;
		}
	}
}

/* The line has reached @indent. reST is left unbroken, so that no line can look like a list. */
static void fill(const struct page *page, const char *text, size_t length, int indent)
{
	int width = page->format == PAGE_RST ? INT_MAX : WIDTH, at = indent;
	char *marked = NULL, *rest, *word;
	size_t size;
	FILE *to;

	to = open_memstream(&marked, &size);
	need_memory(to);
	mark_up(page, to, text, length);
	need_memory(!fclose(to));
	for (word = strtok_r(marked, "\n ", &rest); word; word = strtok_r(NULL, "\n ", &rest)) {
		if (at > indent && at + 1 + (int)strlen(word) > width)
			at = printf("\n%*s", indent, "") - 1;
		else if (at > indent)
			at += printf(" ");
		at += printf("%s%s", page->format == PAGE_MAN && *word == '.' ? "\\&" : "", word);
	}
	putchar('\n');
	free(marked);
}

static void begin(struct page *page, enum block block)
{
	bool follows = page->last == LABEL || (block == ITEM && page->last == ITEM);

	if (page->format == PAGE_RST || (page->format == PAGE_HELP && page->last && !follows))
		putchar('\n');
	else if (page->format == PAGE_MAN && block == ITEM)
		puts(".TP");
	else if (page->format == PAGE_MAN && block != HEADING && page->last != HEADING)
		puts(".PP");
	page->last = block;
}

/* Each line loses its first @skip bytes. */
static void verbatim(struct page *page, const char *lines, size_t length, size_t skip)
{
	bool is_man = page->format == PAGE_MAN;

	begin(page, TEXT);
	fputs(is_man ? ".RS 4\n.nf\n" : page->format == PAGE_RST ? "::\n\n" : "", stdout);
	for (const char *line = lines, *end; line < lines + length; line = end + 1) {
		end = strchrnul(line, '\n');
		line += skip;
		if (is_man) {
			fputs("\\&", stdout);
			put_escaped(page, stdout, line, end - line);
			putchar('\n');
		} else {
			printf(VERBATIM "%.*s\n", (int)(end - line), line);
		}
	}
	fputs(is_man ? ".fi\n.RE\n" : "", stdout);
}

static bool is_verbatim(const char *line)
{
	return !strncmp(line, VERBATIM, strlen(VERBATIM));
}

void page_text(struct page *page, const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	need_memory(vasprintf(&text, format, args) >= 0);
	va_end(args);
	for (const char *block = text, *end; *block; block = end + strspn(end, "\n")) {
		end = strchrnul(block, '\n');
		while (*end && end[1] && end[1] != '\n' &&
		       is_verbatim(end + 1) == is_verbatim(block))
			end = strchrnul(end + 1, '\n');
		if (is_verbatim(block)) {
			verbatim(page, block, end - block, strlen(VERBATIM));
		} else {
			begin(page, TEXT);
			fill(page, block, end - block, 0);
		}
	}
	free(text);
}

void page_usage(struct page *page, const char *lines)
{
	if (page->format != PAGE_HELP) {
		verbatim(page, lines, strlen(lines), 0);
		return;
	}
	begin(page, TEXT);
	fputs("Usage: ", stdout);
	for (const char *c = lines; *c; c++)
		printf("%c%s", *c, *c == '\n' ? "       " : "");
	putchar('\n');
}

void page_item(struct page *page, const char *term, const char *text)
{
	int indent = page->column ?: ITEM_COLUMN, at;

	begin(page, ITEM);
	if (page->format == PAGE_HELP) {
		at = printf("  %s  ", term);
		printf("%s%*s", at > indent ? "\n" : "", at > indent ? indent : indent - at, "");
	} else {
		put_typed(page, stdout, term, strlen(term));
		indent = printf(page->format == PAGE_RST ? "\n  " : "\n") - 1;
	}
	fill(page, text, strlen(text), indent);
}

static void underline(const char *title, char rule)
{
	printf("%s\n", title);
	for (size_t i = strlen(title); i; i--)
		putchar(rule);
	putchar('\n');
}

void page_label(struct page *page, const char *title)
{
	begin(page, LABEL);
	printf(page->format == PAGE_MAN ? ".I %s:\n" : "%s:\n", title);
}

void page_section(struct page *page, const char *title)
{
	if (page->format == PAGE_HELP) {
		page_label(page, title);
		return;
	}
	begin(page, HEADING);
	if (page->format == PAGE_RST) {
		underline(title, '=');
		return;
	}
	fputs(".SH ", stdout);
	for (const char *c = title; *c; c++)
		putchar(toupper((unsigned char)*c));
	putchar('\n');
}

void page_subsection(struct page *page, const char *title)
{
	begin(page, HEADING);
	if (page->format == PAGE_RST)
		underline(title, '-');
	else
		printf(page->format == PAGE_MAN ? ".SS %s\n" : "%s:\n", title);
}

bool page_open(struct page *page, const char *format, const char *program, const char *summary)
{
	const char *epoch = getenv("SOURCE_DATE_EPOCH");
	time_t now = epoch ? strtoll(epoch, NULL, 10) : time(NULL);
	struct tm day = {};
	char text[64];

	if (strcmp(format, "man") && strcmp(format, "rst"))
		return false;
	*page = (struct page){ .format = strcmp(format, "man") ? PAGE_RST : PAGE_MAN };
	if (page->format == PAGE_RST) {
		snprintf(text, sizeof(text), "%s(8)", program);
		underline(text, '#');
		page_text(page, "%s: %s.", program, summary);
		return true;
	}
	gmtime_r(&now, &day);
	strftime(text, sizeof(text), "%F", &day);
	fputs(".TH ", stdout);
	for (const char *c = program; *c; c++)
		putchar(toupper((unsigned char)*c));
	/* A hyphen or a stretched space would change what is to be typed. */
	printf(" 8 %s \"ocs " OCS_VERSION "\"\n.nh\n.ad l\n", text);
	page_section(page, "Name");
	page_text(page, "%s - %s", program, summary);
	return true;
}
