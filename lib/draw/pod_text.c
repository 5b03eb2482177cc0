// SPDX-License-Identifier: LGPL-2.1-or-later
/* The map of a pod for a terminal. A slice goes by a key of small letters, which no sign has. */
#include "tiles.h"

#define LETTERS 26
#define MARGIN 6
#define ARROW " <<"
/* More slices than this get only a key and a name. */
#define SLICES_IN_FULL 16

/* a to z, then aa. */
static struct ocs_text key_of(uint32_t number)
{
	char key[8] = "", *start = key + sizeof(key) - 1;

	for (number++; number; number = (number - 1) / LETTERS)
		*--start = (char)('a' + (number - 1) % LETTERS);
	return ocs_text("%s", start);
}

static const char *colour_of(uint32_t number)
{
	static const char *const cool[] = { "36", "32", "94" };

	return cool[number % ARRAY_SIZE(cool)];
}

static struct ocs_text tile_key(const struct ocs_tile *tile)
{
	if (tile->n_shares == 1)
		return key_of(tile->shares->number);
	return ocs_text("%c", tile->n_shares ? '+' : '.');
}

static void write_row(struct ocs_picture *picture, const struct ocs_tile *tiles, uint32_t count,
		      uint32_t pitch)
{
	unsigned int signs = 0;

	for (uint32_t i = 0; i < count; i++) {
		const struct ocs_tile *tile = &tiles[i];
		const char *colour = tile->n_shares == 1 ? colour_of(tile->shares->number) : NULL;

		ocs_tab(picture, MARGIN + i * pitch);
		ocs_write(picture, ocs_cell_colour(tile->signs) ?: colour,
			  ocs_cell_text(tile_key(tile).text, tile->signs).text);
		signs |= tile->signs;
	}
	ocs_tab(picture, MARGIN + count * pitch);
	ocs_write(picture, "1", signs ? ARROW : "");
	ocs_new_line(picture);
}

static void write_map(struct ocs_picture *picture, const struct ocs_tile *tiles)
{
	uint32_t n_cubes = picture->snapshot->n_cubes, pitch = 4, across = 20;

	for (uint32_t i = 0; i < n_cubes; i++)
		pitch = MAX(pitch, ocs_columns(tile_key(&tiles[i]).text) + 3);
	/* Rows of 20, 10, 5 or 2 keep the numbers of the cubes easy to work out. */
	while (across > 2 && MARGIN + across * pitch + ocs_columns(ARROW) > picture->style.columns)
		across /= 2;
	for (uint32_t i = 0; i < MIN(across, n_cubes); i++) {
		ocs_tab(picture, MARGIN + i * pitch);
		ocs_write(picture, NULL, ocs_text("+%u", i).text);
	}
	ocs_new_line(picture);
	for (uint32_t first = 0; first < n_cubes; first += across) {
		ocs_write(picture, NULL, ocs_text("c%u", first).text);
		write_row(picture, tiles + first, MIN(across, n_cubes - first), pitch);
	}
}

static void describe(struct ocs_picture *picture, const struct ocs_slice *slice)
{
	struct ocs_error line;

	ocs_error_set(&line, "%s: %s, %u chip%s, %s", slice->name, ocs_slice_kind_text(slice).text,
		      slice->n_chips, ocs_plural(slice->n_chips),
		      ocs_slice_state_name(slice->state));
	if (*slice->owner)
		ocs_error_add(&line, ", owner %s", slice->owner);
	ocs_paragraph(picture, MARGIN, line.message);
}

static bool has_key(const struct ocs_tile *tiles, const struct ocs_slice *slice)
{
	for (uint32_t i = 0; i < slice->n_members; i++)
		if (tiles[slice->members[i].cube].n_shares == 1)
			return true;
	return false;
}

static void write_keys(struct ocs_picture *picture, const struct ocs_tile *tiles)
{
	const struct ocs_snapshot *snapshot = picture->snapshot;
	uint32_t count = 0, pitch = 0, number = 0;

	for (size_t i = 0; i < snapshot->n_slices; i++) {
		const struct ocs_slice *slice = &snapshot->slices[i];

		if (ocs_is_in_pod(snapshot, slice) && has_key(tiles, slice)) {
			count++;
			pitch = MAX(pitch,
				    ocs_columns(key_of(i).text) + ocs_columns(slice->name) + 3);
		}
	}
	for (size_t i = 0; i < snapshot->n_slices; i++) {
		const struct ocs_slice *slice = &snapshot->slices[i];
		struct ocs_text key;

		if (!ocs_is_in_pod(snapshot, slice))
			continue;
		key = key_of(number++);
		if (!has_key(tiles, slice))
			continue;
		if (count <= SLICES_IN_FULL) {
			ocs_write(picture, colour_of(number - 1),
				  ocs_text(" %-2s ", key.text).text);
			describe(picture, slice);
		} else {
			ocs_tab(picture, roundup(picture->column, pitch));
			ocs_flow(picture, 0, colour_of(number - 1),
				 ocs_text("%s %s ", key.text, slice->name).text);
		}
	}
	if (picture->column)
		ocs_new_line(picture);
}

static void write_shared(struct ocs_picture *picture, const struct ocs_tile *tiles)
{
	for (uint32_t i = 0; i < picture->snapshot->n_cubes; i++) {
		if (tiles[i].n_shares < 2)
			continue;
		ocs_write(picture, NULL, ocs_text(" +  c%u: ", i).text);
		for (const struct ocs_share *share = tiles[i].shares; share; share = share->next)
			ocs_flow(picture, MARGIN, NULL,
				 ocs_text("%s%s", share->slice->name, share->next ? ", " : "")
					 .text);
		ocs_new_line(picture);
	}
}

void ocs_pod_text(struct ocs_picture *picture, const struct ocs_tile *tiles)
{
	ocs_frame_begin(picture, 0, 0, NULL);
	write_map(picture, tiles);
	ocs_new_line(picture);
	write_keys(picture, tiles);
	write_shared(picture, tiles);
	ocs_paragraph(picture, MARGIN, " .  in no slice");
	ocs_frame_end(picture, 0, 0, NULL);
}
