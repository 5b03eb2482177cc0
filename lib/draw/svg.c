// SPDX-License-Identifier: LGPL-2.1-or-later
#include <math.h>
#include <stdarg.h>

#include "svg.h"

void ocs_svg_begin(FILE *out, int width, int height)
{
	fprintf(out, "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' ", width,
		height);
	fprintf(out, "viewBox='0 0 %d %d' font-family='sans-serif' font-size='13'>\n", width,
		height);
	ocs_svg_box(out, 0, 0, width, height, "white");
}

void ocs_svg_box(FILE *out, double x, double y, double width, double height, const char *colour)
{
	fprintf(out, "<rect x='%.0f' y='%.0f' width='%.0f' height='%.0f' fill='%s'/>\n", round(x),
		y, round(x + width) - round(x), height, colour);
}

void ocs_svg_label(FILE *out, double x, double y, const char *attributes, const char *format, ...)
{
	char text[512];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	fprintf(out, "<text x='%.0f' y='%.0f' %s>", x, y, attributes);
	ocs_put_words(out, OCS_PICTURE_SVG, text);
	fputs("</text>\n", out);
}

int ocs_close_text(FILE *out, char **text, struct ocs_error *error)
{
	bool failed = ferror(out);

	if (!fclose(out) && !failed && *text)
		return 0;
	free(*text);
	*text = NULL;
	return ocs_no_memory(error);
}
