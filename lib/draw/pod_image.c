// SPDX-License-Identifier: LGPL-2.1-or-later
/* The map of a pod as SVG and as DOT. */
#include "tiles.h"

#define WIDTH 64
#define HEIGHT 40
#define GAP 4
#define NAME_COLUMNS 10

static const char *colour_of(const struct ocs_share *share)
{
	/* Seven, so that no row has the colours of the one above it. */
	static const char *const pale[] = { "#b6d7f2", "#c3e6c0", "#d5d0f0", "#aee3df",
					    "#dbe8f8", "#dfeec4", "#c2cbdb" };

	return pale[share->number % ARRAY_SIZE(pale)];
}

static uint32_t tiles_across(uint32_t n_cubes)
{
	if (n_cubes <= 64)
		return 8;
	return n_cubes <= 144 ? 12 : 16 << (n_cubes > 512);
}

static struct ocs_text tile_name(const struct ocs_tile *tile)
{
	if (tile->n_shares > 1)
		return ocs_text("%u slices", tile->n_shares);
	if (tile->shares)
		return ocs_shorten(tile->shares->slice->name, NAME_COLUMNS);
	return ocs_text("%s", tile->signs ? "" : "free");
}

static void svg_tooltip(struct ocs_picture *picture, uint32_t cube, const struct ocs_tile *tile)
{
	fprintf(picture->out, "<title>c%u", cube);
	for (const struct ocs_share *share = tile->shares; share; share = share->next) {
		fputc('\n', picture->out);
		ocs_put(picture, share->slice->name);
		fprintf(picture->out, ": %s, %s%s", ocs_slice_kind_text(share->slice).text,
			ocs_slice_state_name(share->slice->state),
			*share->slice->owner ? ", owner " : "");
		ocs_put(picture, share->slice->owner);
	}
	fputs("</title>\n", picture->out);
}

/* Each slice colours as much of the tile as it has of the cube, unless a fault takes all. */
static void svg_ground(struct ocs_picture *picture, const struct ocs_tile *tile)
{
	double scale = (double)WIDTH / ocs_chips_a_cube(&picture->snapshot->pod), x = 0;

	if (tile->signs) {
		ocs_svg_box(picture->out, 0, 0, WIDTH, HEIGHT, ocs_look_of(tile->signs)->fill);
		return;
	}
	for (const struct ocs_share *share = tile->shares; share; share = share->next) {
		ocs_svg_box(picture->out, x, 0, scale * share->chips, HEIGHT, colour_of(share));
		x += scale * share->chips;
	}
	fprintf(picture->out, "<rect width='%d' height='%d' fill='none' stroke='#d0d7de'/>\n",
		WIDTH, HEIGHT);
}

static void svg_tile(struct ocs_picture *picture, uint32_t cube, const struct ocs_tile *tile)
{
	const struct ocs_look *look = ocs_look_of(tile->signs);
	const char *ink = tile->shares ? "black" : "#8c959f";
	int x = WIDTH - 10;

	svg_tooltip(picture, cube, tile);
	svg_ground(picture, tile);
	ocs_svg_label(picture->out, 4, 14,
		      ocs_text("font-size='10' fill='%s'", look ? look->ink : OCS_GREY).text, "c%u",
		      cube);
	ocs_svg_label(picture->out, WIDTH / 2.0, 32,
		      ocs_text("font-size='11' text-anchor='middle' fill='%s'",
			       look ? look->ink : ink)
			      .text,
		      "%s", tile_name(tile).text);
	/* Two have room. */
	for (unsigned int signs = tile->signs; signs && x > WIDTH / 2; signs &= signs - 1, x -= 15)
		ocs_svg_badge(picture, x, 10, ocs_lowest(signs), 0);
}

void ocs_pod_svg(struct ocs_picture *picture, const struct ocs_tile *tiles)
{
	uint32_t n_cubes = picture->snapshot->n_cubes, across = tiles_across(n_cubes);
	int width = (int)across * (WIDTH + GAP) - GAP;
	int height = (int)howmany(n_cubes, across) * (HEIGHT + GAP);

	ocs_frame_begin(picture, width, height, NULL);
	for (uint32_t i = 0; i < n_cubes; i++) {
		fprintf(picture->out, "<g id='c%u' class='cube", i);
		ocs_put_sign_names(picture, tiles[i].signs);
		fprintf(picture->out, "' transform='translate(%u %u)'>",
			OCS_MARGIN + i % across * (WIDTH + GAP),
			OCS_TOP + i / across * (HEIGHT + GAP));
		svg_tile(picture, i, &tiles[i]);
		fputs("</g>\n", picture->out);
	}
	ocs_frame_end(picture, width, height, NULL);
}

void ocs_pod_dot(struct ocs_picture *picture, const struct ocs_tile *tiles)
{
	uint32_t n_cubes = picture->snapshot->n_cubes, across = tiles_across(n_cubes);

	ocs_frame_begin(picture, 0, 0, NULL);
	fprintf(picture->out, "\tnode [width=%.3f, height=%.3f]\n", WIDTH / 72.0, HEIGHT / 72.0);
	for (uint32_t i = 0; i < n_cubes; i++) {
		const struct ocs_tile *tile = &tiles[i];
		const struct ocs_look *look = ocs_look_of(tile->signs);
		const char *fill = tile->shares ? colour_of(tile->shares) : "white";

		fprintf(picture->out, "\tc%u [pos=\"%u,-%u\", label=\"%s\\n", i,
			i % across * (WIDTH + GAP), i / across * (HEIGHT + GAP),
			ocs_cell_text(ocs_text("c%u", i).text, tile->signs).text);
		ocs_put(picture, tile_name(tile).text);
		fprintf(picture->out, "\", fillcolor=\"%s\", fontcolor=\"%s\", class=\"cube",
			look ? look->fill : fill, look ? look->ink : "black");
		ocs_put_sign_names(picture, tile->signs);
		fputs("\"]\n", picture->out);
	}
	ocs_frame_end(picture, 0, 0, NULL);
}
