// SPDX-License-Identifier: LGPL-2.1-or-later
/* Around the drawing, in each format: the heading with its count of faults, the key, the notes. */
#include "picture.h"

#define MIN_WIDTH 760
#define LINE_HEIGHT 19
/* Of an average character at the usual size, with some to spare. */
#define CHARACTER_WIDTH 7
#define DOT_COLUMNS 100

static struct ocs_text count_text(const struct ocs_picture *picture, enum ocs_sign sign)
{
	uint32_t count = picture->counts[sign];

	return ocs_text("%u %s", count, ocs_looks[sign].noun[count != 1]);
}

/* Gets each paragraph under the drawing. @look is NULL for the key; @number may be 0. */
typedef void (*paragraph_fn)(struct ocs_picture *picture, const struct ocs_look *look,
			     uint32_t number, const char *text, void *data);

static void each_paragraph(struct ocs_picture *picture, const char *key, paragraph_fn put,
			   void *data)
{
	const struct ocs_note *notes = picture->notes;

	if (key)
		put(picture, NULL, 0, key, data);
	for (size_t first = 0, count; first < picture->n_notes; first += count) {
		enum ocs_sign sign = notes[first].sign;
		bool numbered = picture->slice && sign == OCS_SIGN_LOST;

		for (count = 0; first + count < picture->n_notes; count++) {
			if (notes[first + count].sign != sign)
				break;
			if (count < OCS_NOTES_SHOWN)
				put(picture, &ocs_looks[sign], numbered ? count + 1 : 0,
				    notes[first + count].text, data);
		}
		if (count > OCS_NOTES_SHOWN)
			put(picture, &ocs_looks[sign], 0,
			    ocs_text("and %zu more, which the JSON lists", count - OCS_NOTES_SHOWN)
				    .text,
			    data);
	}
}

/* Copies the next line of *@text, and moves past it. */
static bool next_line(const char **text, uint32_t columns, struct ocs_error *line)
{
	size_t size = ocs_line_length(*text, columns);

	ocs_error_set(line, "%.*s", (int)size, *text);
	*text += size + strspn(*text + size, " ");
	return size;
}

static void begin_text(struct ocs_picture *picture)
{
	ocs_paragraph(picture, 2, picture->title.message);
	ocs_paragraph(picture, 2, picture->summary.message);
	for (int sign = 0; sign < OCS_SIGNS; sign++) {
		if (!picture->counts[sign])
			continue;
		ocs_flow(picture, 0, ocs_looks[sign].terminal,
			 ocs_text("[%c] %s", ocs_looks[sign].glyph, count_text(picture, sign).text)
				 .text);
		ocs_write(picture, NULL, "  ");
	}
	if (!picture->n_notes)
		ocs_write(picture, NULL, "no known faults");
	ocs_new_line(picture);
	ocs_new_line(picture);
}

static void text_paragraph(struct ocs_picture *picture, const struct ocs_look *look,
			   uint32_t number, const char *text, void *data)
{
	if (look)
		ocs_write(picture, look->terminal, ocs_text("[%c] ", look->glyph).text);
	ocs_paragraph(picture, picture->column, text);
	if (!look && picture->n_notes)
		ocs_new_line(picture);
}

static void svg_badge(FILE *out, double x, double y, const struct ocs_look *look, uint32_t number)
{
	fprintf(out, "<circle cx='%.0f' cy='%.0f' r='8' fill='%s' stroke='white'/>", x, y,
		look->fill);
	ocs_svg_label(out, x, y + 4,
		      ocs_text("fill='%s' font-size='11' font-weight='bold' text-anchor='middle'",
			       look->ink)
			      .text,
		      "%c", number && number <= OCS_NOTES_SHOWN ? '0' + (int)number : look->glyph);
}

void ocs_svg_badge(struct ocs_picture *picture, double x, double y, enum ocs_sign sign,
		   uint32_t number)
{
	svg_badge(picture->out, x, y, &ocs_looks[sign], number);
}

/**
 * struct page - where the lines under an SVG drawing go
 * @out: NULL to learn only their height
 * @columns: their length
 * @y: of the last
 */
struct page {
	FILE *out;
	uint32_t columns;
	int y;
};

static void svg_paragraph(struct ocs_picture *picture, const struct ocs_look *look, uint32_t number,
			  const char *text, void *data)
{
	struct page *page = data;
	struct ocs_error line;

	if (page->out && look)
		svg_badge(page->out, OCS_MARGIN + 8, page->y + LINE_HEIGHT - 4, look, number);
	while (next_line(&text, page->columns, &line)) {
		page->y += LINE_HEIGHT;
		if (page->out)
			ocs_svg_label(page->out, OCS_MARGIN + (look ? 23 : 0), page->y,
				      look ? "class='note'" : "font-size='12' fill='" OCS_GREY "'",
				      "%s", line.message);
	}
	page->y += look ? 0 : 8;
}

static int pill_width(const struct ocs_picture *picture, enum ocs_sign sign)
{
	return picture->counts[sign] ? 46 + 8 * (int)strlen(count_text(picture, sign).text) : 0;
}

static int page_width(const struct ocs_picture *picture, int drawing)
{
	int pills = 0, title = 10 * (int)ocs_columns(picture->title.message);
	int summary = CHARACTER_WIDTH * (int)ocs_columns(picture->summary.message);

	for (int sign = 0; sign < OCS_SIGNS; sign++)
		pills += pill_width(picture, sign);
	return MAX(MAX(MAX(drawing, pills), MAX(title, summary)) + 2 * OCS_MARGIN, MIN_WIDTH);
}

/* Returns the height of the whole picture. */
static int svg_foot(struct ocs_picture *picture, FILE *out, int width, int height, const char *key)
{
	struct page page = { out, (page_width(picture, width) - 3 * OCS_MARGIN) / CHARACTER_WIDTH,
			     OCS_TOP + height + 4 };

	each_paragraph(picture, key, svg_paragraph, &page);
	return page.y + OCS_MARGIN;
}

static void begin_svg(struct ocs_picture *picture, int width, int height, const char *key)
{
	FILE *out = picture->out;
	int x = OCS_MARGIN;

	ocs_svg_begin(out, page_width(picture, width), svg_foot(picture, NULL, width, height, key));
	ocs_svg_label(out, x, 32, "font-size='17' font-weight='bold'", "%s",
		      picture->title.message);
	ocs_svg_label(out, x, 53, "fill='" OCS_GREY "'", "%s", picture->summary.message);
	for (int sign = 0; sign < OCS_SIGNS; x += pill_width(picture, sign++)) {
		if (!picture->counts[sign])
			continue;
		fprintf(out, "<rect x='%d' y='65' width='%d' height='24' rx='12' fill='%s'/>", x,
			pill_width(picture, sign) - 8, ocs_looks[sign].fill);
		ocs_svg_badge(picture, x + 13, 77, sign, 0);
		ocs_svg_label(out, x + 26, 82,
			      ocs_text("font-weight='bold' fill='%s'", ocs_looks[sign].ink).text,
			      "%s", count_text(picture, sign).text);
	}
	if (!picture->n_notes)
		ocs_svg_label(out, x, 82, "font-weight='bold' fill='#1a7f37'", "no known faults");
}

/* Graphviz limits the length of a string, but not of a sum of them. */
static void dot_paragraph(struct ocs_picture *picture, const struct ocs_look *look, uint32_t number,
			  const char *text, void *data)
{
	struct ocs_error line;

	for (bool first = true; next_line(&text, DOT_COLUMNS, &line); first = false) {
		fputs(" +\n\t\t\"", picture->out);
		if (look && first)
			fprintf(picture->out, "[%c] ", number ? '0' + (int)number : look->glyph);
		ocs_put(picture, line.message);
		fputs("\\l\"", picture->out);
	}
}

/* Every position is given, so that Graphviz has nothing to search for at any size. */
static void begin_dot(struct ocs_picture *picture, const char *key)
{
	fputs("graph ocs {\n\tlayout=nop2; outputorder=edgesfirst; pad=0.3\n"
	      "\tfontname=\"sans-serif\"; labelloc=t; labeljust=l\n\tlabel=\"\"",
	      picture->out);
	dot_paragraph(picture, NULL, 0, picture->title.message, NULL);
	dot_paragraph(picture, NULL, 0, picture->summary.message, NULL);
	each_paragraph(picture, picture->n_notes ? key : "no known faults", dot_paragraph, NULL);
	fputs(" + \"\\l\"\n\tnode [shape=box, style=filled, fixedsize=true, color=\"#8c959f\",\n"
	      "\t\tfontname=\"sans-serif\", fontsize=10]\n",
	      picture->out);
}

void ocs_json_text(struct ocs_picture *picture, const char *key, const char *text)
{
	fprintf(picture->out, "\"%s\":\"", key);
	ocs_put(picture, text);
	fputc('"', picture->out);
}

void ocs_json_signs(struct ocs_picture *picture, unsigned int signs)
{
	fputs("\"signs\":[", picture->out);
	for (; signs; signs &= signs - 1)
		fprintf(picture->out, "\"%s\"%s", ocs_look_of(signs)->name,
			signs & (signs - 1) ? "," : "");
	fputc(']', picture->out);
}

static void end_json(struct ocs_picture *picture)
{
	fputs(",\n\"faults\":[", picture->out);
	for (size_t i = 0; i < picture->n_notes; i++) {
		fprintf(picture->out, "%s\n{\"sign\":\"%s\",", i ? "," : "",
			ocs_looks[picture->notes[i].sign].name);
		ocs_json_text(picture, "message", picture->notes[i].text);
		fputc('}', picture->out);
	}
	fputs("]}\n", picture->out);
}

void ocs_frame_begin(struct ocs_picture *picture, int width, int height, const char *key)
{
	if (picture->style.format == OCS_PICTURE_TEXT) {
		begin_text(picture);
	} else if (picture->style.format == OCS_PICTURE_SVG) {
		begin_svg(picture, width, height, key);
	} else if (picture->style.format == OCS_PICTURE_DOT) {
		begin_dot(picture, key);
	} else {
		fputc('{', picture->out);
		ocs_json_text(picture, "pod", picture->snapshot->pod.name);
	}
}

void ocs_frame_end(struct ocs_picture *picture, int width, int height, const char *key)
{
	if (picture->style.format == OCS_PICTURE_TEXT) {
		ocs_new_line(picture);
		each_paragraph(picture, key, text_paragraph, NULL);
	} else if (picture->style.format == OCS_PICTURE_SVG) {
		svg_foot(picture, picture->out, width, height, key);
		fputs("</svg>\n", picture->out);
	} else if (picture->style.format == OCS_PICTURE_DOT) {
		fputs("}\n", picture->out);
	} else {
		end_json(picture);
	}
}
