// SPDX-License-Identifier: LGPL-2.1-or-later
/* The life of a picture, and the look of its signs. */
#include <ocs/shape.h>

#include "picture.h"

#define USUAL_COLUMNS 80
#define MIN_COLUMNS 40

/* Warm and strong colours are for faults alone. Each sign has a glyph, so none needs its colour. */
/* clang-format off */
const struct ocs_look ocs_looks[OCS_SIGNS] = {
	{ "switch-down", '~', "#7b2cbf", "white", "1;35", { "switch down", "switches down" } },
	{ "failed", 'X', "#c1121f", "white", "1;37;41", { "failed chip", "failed chips" } },
	{ "lost-link", '!', "#ff8c00", "black", "1;30;43", { "lost link", "lost links" } },
	{ "slice", '*', "#f6d5d5", "black", "1", { "unhealthy slice", "unhealthy slices" } },
	{ "drained", 'D', "#ffe066", "black", "1;33", { "drained chip", "drained chips" } },
	{ "held", 'H', "#46505a", "white", "7", { "held cube", "held cubes" } },
};

/* clang-format on */

const struct ocs_look *ocs_look_of(unsigned int signs)
{
	return signs ? &ocs_looks[ocs_lowest(signs)] : NULL;
}

void ocs_put(struct ocs_picture *picture, const char *text)
{
	ocs_put_words(picture->out, picture->style.format, text);
}

void ocs_put_sign_names(struct ocs_picture *picture, unsigned int signs)
{
	for (; signs; signs &= signs - 1)
		fprintf(picture->out, " %s", ocs_look_of(signs)->name);
}

struct ocs_text ocs_slice_kind_text(const struct ocs_slice *slice)
{
	if (slice->topology == OCS_TOPOLOGY_GRAPH)
		return ocs_text("graph");
	return ocs_text("%s %s%s", ocs_shape_text(slice->shape).text,
			ocs_topology_name(slice->topology),
			slice->topology == OCS_TOPOLOGY_TWISTED ? " torus" : "");
}

/* The parts of a snapshot are read one after the other, and a pod can shrink between two. */
static bool is_whole(const struct ocs_snapshot *snapshot, const struct ocs_slice *slices,
		     size_t count)
{
	for (const struct ocs_slice *slice = slices; count--; slice++) {
		if (strcmp(slice->pod, snapshot->pod.name))
			continue;
		for (uint32_t i = 0; i < slice->n_members; i++)
			if (!slice->members || slice->members[i].cube >= snapshot->n_cubes)
				return false;
	}
	for (size_t i = 0; i < snapshot->n_cables; i++)
		if (snapshot->cables[i].end.cube >= snapshot->n_cubes)
			return false;
	return snapshot->n_cubes && snapshot->n_cubes == snapshot->pod.n_cubes;
}

int ocs_picture_open(struct ocs_picture *picture, const struct ocs_snapshot *snapshot,
		     const struct ocs_slice *slice, const struct ocs_picture_style *style,
		     char **result, struct ocs_error *error)
{
	*result = NULL;
	*picture = (struct ocs_picture){ .snapshot = snapshot,
					 .slice = slice,
					 .style = *style,
					 .result = result };
	picture->style.columns = MAX(style->columns ?: USUAL_COLUMNS, MIN_COLUMNS);
	if (style->format > OCS_PICTURE_JSON)
		return ocs_fail(error, -EINVAL, "no format of a picture has the number %u",
				style->format);
	if (!is_whole(snapshot, slice ?: snapshot->slices, slice ? 1 : snapshot->n_slices))
		return ocs_fail(error, -EAGAIN,
				"the pod changed while it was read, or its cubes or members were not");

	picture->utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
	if (!picture->utf8)
		return ocs_fail(error, -EILSEQ, "the locale C.UTF-8 is missing");
	picture->before = uselocale(picture->utf8);
	picture->out = open_memstream(result, &picture->size);
	picture->lost = calloc(snapshot->n_cubes, sizeof(*picture->lost));
	picture->losses = calloc(snapshot->n_cables + 1, sizeof(*picture->losses));
	if (!picture->out || !picture->lost || !picture->losses ||
	    ocs_portmap_init(&picture->map, snapshot, error))
		return ocs_no_memory(error);
	ocs_take_notes(picture);
	return 0;
}

int ocs_picture_close(struct ocs_picture *picture, int err, struct ocs_error *error)
{
	if (!err && picture->no_memory)
		err = ocs_no_memory(error);
	if (picture->out && ocs_close_text(picture->out, picture->result, error))
		err = -ENOMEM;
	if (err) {
		free(*picture->result);
		*picture->result = NULL;
	}
	if (picture->utf8) {
		uselocale(picture->before);
		freelocale(picture->utf8);
	}
	while (picture->n_notes)
		free(picture->notes[--picture->n_notes].text);
	free(picture->notes);
	free(picture->lost);
	free(picture->losses);
	ocs_portmap_release(&picture->map);
	return err;
}
