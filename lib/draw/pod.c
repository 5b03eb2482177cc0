// SPDX-License-Identifier: LGPL-2.1-or-later
/* The map of a pod: who has each cube, and what is wrong with it. */
#include <ocs/shape.h>

#include "model/capacity.h"
#include "tiles.h"

static void pod_json(struct ocs_picture *picture, const struct ocs_tile *tiles)
{
	const struct ocs_snapshot *snapshot = picture->snapshot;
	FILE *out = picture->out;

	ocs_frame_begin(picture, 0, 0, NULL);
	fputs(",\"cubes\":[", out);
	for (uint32_t i = 0; i < snapshot->n_cubes; i++) {
		const struct ocs_cube *cube = &snapshot->cubes[i];

		fprintf(out, "%s\n{\"cube\":%u,\"state\":\"%s\",", i ? "," : "", i,
			ocs_cube_kind_name(ocs_cube_kind(cube)));
		fprintf(out, "\"used\":%u,\"failed\":%u,\"drained\":%u,\"slices\":[",
			ocs_popcount(cube->used), ocs_popcount(cube->failed),
			ocs_popcount(cube->drained));
		for (const struct ocs_share *share = tiles[i].shares; share; share = share->next) {
			fputc('"', out);
			ocs_put(picture, share->slice->name);
			fputs(share->next ? "\"," : "\"", out);
		}
		fputs("],", out);
		ocs_json_signs(picture, tiles[i].signs);
		fputc('}', out);
	}
	fputc(']', out);
	ocs_frame_end(picture, 0, 0, NULL);
}

/* Backwards, which leaves the shares of each cube in the order of their slices. */
static void share_out(const struct ocs_snapshot *snapshot, uint32_t n_slices,
		      struct ocs_share *share, struct ocs_tile *tiles)
{
	for (size_t i = snapshot->n_slices; i--;) {
		const struct ocs_slice *slice = &snapshot->slices[i];

		if (!ocs_is_in_pod(snapshot, slice))
			continue;
		n_slices--;
		for (uint32_t j = 0; j < slice->n_members; j++, share++) {
			struct ocs_tile *tile = &tiles[slice->members[j].cube];

			*share = (struct ocs_share){ slice, n_slices,
						     ocs_popcount(slice->members[j].chips),
						     tile->shares };
			tile->shares = share;
			tile->n_shares++;
		}
	}
}

static void write_heading(struct ocs_picture *picture, uint32_t n_slices)
{
	const struct ocs_pod *pod = &picture->snapshot->pod;
	uint32_t chips[OCS_CHIP_KINDS] = {}, cubes[OCS_CUBE_KINDS] = {};

	ocs_count_chips(picture->snapshot, chips);
	ocs_count_cubes(picture->snapshot, cubes);
	ocs_error_set(&picture->title, "pod %s", pod->name);
	ocs_error_set(&picture->summary, "%u cube%s of %s, %u free; %u of %u chips in %u slice%s",
		      pod->n_cubes, ocs_plural(pod->n_cubes), ocs_shape_text(pod->cube_size).text,
		      cubes[OCS_CUBE_FREE], chips[OCS_CHIP_USED],
		      pod->n_cubes * ocs_chips_a_cube(pod), n_slices, ocs_plural(n_slices));
}

typedef void (*writer_fn)(struct ocs_picture *picture, const struct ocs_tile *tiles);

static void draw(struct ocs_picture *picture)
{
	static const writer_fn writers[] = { ocs_pod_text, ocs_pod_svg, ocs_pod_dot, pod_json };
	const struct ocs_snapshot *snapshot = picture->snapshot;
	struct ocs_tile *tiles = calloc(snapshot->n_cubes, sizeof(*tiles));
	uint32_t n_slices = 0, n_shares = 0;
	struct ocs_share *shares;

	for (size_t i = 0; i < snapshot->n_slices; i++) {
		n_slices += ocs_is_in_pod(snapshot, &snapshot->slices[i]);
		n_shares += snapshot->slices[i].n_members;
	}
	shares = calloc(n_shares + 1, sizeof(*shares));
	if (tiles && shares) {
		share_out(snapshot, n_slices, shares, tiles);
		for (uint32_t i = 0; i < snapshot->n_cubes; i++)
			tiles[i].signs = ocs_signs_of(picture,
						      (struct ocs_member){ i, UINT64_MAX }) |
					 ocs_cube_is_held(&snapshot->cubes[i]) << OCS_SIGN_HELD;
		write_heading(picture, n_slices);
		writers[picture->style.format](picture, tiles);
	} else {
		picture->no_memory = true;
	}
	free(shares);
	free(tiles);
}

int ocs_draw_pod(const struct ocs_snapshot *snapshot, const struct ocs_picture_style *style,
		 char **result, struct ocs_error *error)
{
	struct ocs_picture picture;
	int err = ocs_picture_open(&picture, snapshot, NULL, style, result, error);

	if (!err)
		draw(&picture);
	return ocs_picture_close(&picture, err, error);
}
