// SPDX-License-Identifier: LGPL-2.1-or-later
/* Charts as SVG. The only text from outside is a pod's name, and that is escaped. */
#include "draw/svg.h"
#include "internal.h"

#define WIDTH 820
#define LEFT 70
#define SPAN 720
#define PLOT_HEIGHT 220
#define BAR_PITCH 34
#define MAX_TICKS 8

/* Both sets can be told apart without red-green vision. */
static const char *const policy_colours[OCS_POLICIES] = { "#d55e00", "#0072b2", "#009e73" };
static const char *const use_colours[OCS_USES] = { "#34568b", "#9fc5e8", "#f0d264", "#d9d9d9",
						   "#a63a50" };

static void legend(FILE *out, int index, int y, const char *colour, const char *name)
{
	ocs_svg_box(out, LEFT + 110 * index, y - 11, 12, 12, colour);
	ocs_svg_label(out, LEFT + 110 * index + 17, y, "", "%s", name);
}

static FILE *begin(char **svg, size_t *size, int height)
{
	FILE *out = open_memstream(svg, size);

	if (out)
		ocs_svg_begin(out, WIDTH, height);
	return out;
}

static int end(FILE *out, char **svg, struct ocs_error *error)
{
	fputs("</svg>\n", out);
	return ocs_close_text(out, svg, error);
}

static void share_axis(FILE *out, int top)
{
	for (int percent = 0; percent <= 100; percent += 25) {
		double y = top + PLOT_HEIGHT * (1 - percent / 100.0);

		ocs_svg_box(out, LEFT, y, SPAN, 1, percent ? "#e4e4e4" : "#777777");
		ocs_svg_label(out, LEFT - 8, y + 5, "text-anchor='end'", "%d%%", percent);
	}
}

static void draw_bars(FILE *out, int top, const struct ocs_tally *tallies, size_t count)
{
	for (int use = 0; use < OCS_USES; use++)
		legend(out, use, top, use_colours[use], ocs_use_name(use));
	for (size_t i = 0; i < count; i++) {
		double x = LEFT, y = top + 14 + BAR_PITCH * (double)i;

		ocs_svg_label(out, LEFT - 8, y + 18, "text-anchor='end'", "%s",
			      ocs_policy_name(tallies[i].policy));
		for (int use = 0; use < OCS_USES; use++) {
			double share = tallies[i].shares[use];
			bool dark = use == OCS_USE_GOODPUT || use == OCS_USE_FAILED;

			ocs_svg_box(out, x, y, SPAN * share, 26, use_colours[use]);
			if (SPAN * share > 46)
				ocs_svg_label(out, x + SPAN * share / 2, y + 18,
					      dark ? "text-anchor='middle' fill='white'"
						   : "text-anchor='middle'",
					      "%.1f%%", 100 * share);
			x += SPAN * share;
		}
	}
}

static void time_axis(FILE *out, int y, double length)
{
	bool days = length >= 3 * OCS_DAY;
	double unit = days ? OCS_DAY : OCS_HOUR;
	double step = pow(10, floor(log10(length / unit / MAX_TICKS)));

	for (int i = 0; length / unit / step > MAX_TICKS; i++)
		step *= i == 1 ? 2.5 : 2;
	for (int i = 0; i * step * unit <= length; i++) {
		double x = LEFT + SPAN * i * step * unit / length;

		ocs_svg_box(out, x, y, 1, 5, "#777777");
		ocs_svg_label(out, x, y + 20, "text-anchor='middle'", "%g", i * step);
	}
	ocs_svg_label(out, LEFT + SPAN / 2.0, y + 38, "text-anchor='middle'", "%s",
		      days ? "days" : "hours");
}

static void begin_line(FILE *out, enum ocs_policy policy, int width)
{
	fprintf(out,
		"<polyline fill='none' stroke='%s' stroke-width='%d' stroke-linejoin='round' points='",
		policy_colours[policy], width);
}

static void point(FILE *out, int top, double along, double share)
{
	fprintf(out, "%.0f,%.0f ", LEFT + SPAN * along, top + PLOT_HEIGHT * (1 - share));
}

static void draw_history(FILE *out, int top, const struct ocs_tally *tallies, size_t count)
{
	double length = 1;

	for (size_t i = 0; i < count; i++)
		length = MAX(length, tallies[i].elapsed);
	share_axis(out, top);
	time_axis(out, top + PLOT_HEIGHT, length);
	for (const struct ocs_tally *tally = tallies; tally < tallies + count; tally++) {
		legend(out, (int)(tally - tallies), top - 14, policy_colours[tally->policy],
		       ocs_policy_name(tally->policy));
		begin_line(out, tally->policy, 2);
		for (size_t i = 0; i < tally->n_periods; i++)
			point(out, top,
			      MIN(((double)i + 0.5) * tally->period, tally->elapsed) / length,
			      tally->busy[i]);
		fputs("'/>\n", out);
	}
}

int ocs_tally_chart(const struct ocs_pod *pod, const struct ocs_tally *tallies, size_t count,
		    char **svg, struct ocs_error *error)
{
	int middle = 104 + BAR_PITCH * (int)count;
	size_t size;
	FILE *out = begin(svg, &size, middle + PLOT_HEIGHT + 92);

	if (!out)
		return ocs_no_memory(error);
	ocs_svg_label(out, LEFT, 28, "font-size='16' font-weight='bold'",
		      "Where the time of the %u chips of %s went",
		      pod->n_cubes * ocs_chips_a_cube(pod), pod->name);
	draw_bars(out, 54, tallies, count);
	ocs_svg_label(out, LEFT, middle, "font-size='16' font-weight='bold'",
		      "Chips that jobs used");
	draw_history(out, middle + 40, tallies, count);
	return end(out, svg, error);
}

int ocs_usable_chart(const struct ocs_pod *pod, const struct ocs_usable *rows, size_t count,
		     char **svg, struct ocs_error *error)
{
	double pitch = SPAN / (double)MAX(count, 1), width = MIN(pitch / (OCS_POLICIES + 1), 60);
	const int top = 68;
	size_t size;
	FILE *out = begin(svg, &size, top + PLOT_HEIGHT + 52);

	if (!out)
		return ocs_no_memory(error);
	ocs_svg_label(out, LEFT, 28, "font-size='16' font-weight='bold'",
		      "Share of the %u chips of %s that slices of one size can use",
		      pod->n_cubes * ocs_chips_a_cube(pod), pod->name);
	share_axis(out, top);
	for (int policy = 0; policy < OCS_POLICIES; policy++)
		legend(out, policy, top - 14, policy_colours[policy], ocs_policy_name(policy));
	for (size_t i = 0; i < count; i++) {
		double x = LEFT + pitch * ((double)i + 0.5);

		for (int policy = 0; policy < OCS_POLICIES; policy++) {
			double height = round(PLOT_HEIGHT * rows[i].shares[policy]);

			ocs_svg_box(out, x + width * (policy - OCS_POLICIES / 2.0),
				    top + PLOT_HEIGHT - height, width, height,
				    policy_colours[policy]);
		}
		ocs_svg_label(out, x, top + PLOT_HEIGHT + 20, "text-anchor='middle'", "%u",
			      rows[i].chips);
	}
	ocs_svg_label(out, LEFT + SPAN / 2.0, top + PLOT_HEIGHT + 38, "text-anchor='middle'",
		      "chips in a slice");
	return end(out, svg, error);
}
