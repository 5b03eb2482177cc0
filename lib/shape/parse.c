// SPDX-License-Identifier: LGPL-2.1-or-later
/* Shapes as people write them, and as accelerator types imply them. */
#include "internal.h"

#define CUBE_SIDE 4
#define CUBE_CHIPS 64

/**
 * struct generation - a family of accelerator types
 * @prefix: what its names start with
 * @per_chip: what the number in a name counts, for each chip
 * @min_chips: its smallest slice
 * @max_chips: its largest
 * @flat: its slices have two dimensions
 */
struct generation {
	const char *prefix;
	uint32_t per_chip;
	uint32_t min_chips;
	uint32_t max_chips;
	bool flat;
};

static const struct generation generations[] = {
	{ "v4-", 2, 4, 4096, false },	   { "v5p-", 2, 4, 8960, false },
	{ "tpu7x-", 2, 1, 9216, false },   { "v5e-", 1, 1, 256, true },
	{ "v5litepod-", 1, 1, 256, true }, { "v6e-", 1, 1, 256, true },
};

int ocs_parse_shape(const char *text, uint32_t *shape, struct ocs_error *error)
{
	const char *rest = text;
	int sides = 0;

	shape[1] = 1;
	shape[2] = 1;
	while (sides < OCS_AXES && ocs_scan_number(&rest, UINT32_MAX, &shape[sides++])) {
		if (*rest == 'x' || *rest == 'X') {
			rest++;
		} else if (*rest) {
			break;
		} else if (ocs_shape_in_range(shape)) {
			return 0;
		} else {
			return ocs_fail(error, -EINVAL, "no shape %.80s: a side has 1 to %d chips",
					text, OCS_MAX_CUBES * OCS_MAX_CUBE_CHIPS);
		}
	}
	return ocs_fail(error, -EINVAL, "'%.80s' is not a shape; write one like 4x4x8 or 8x16",
			text);
}

struct ocs_text ocs_shape_text(const uint32_t *shape)
{
	return ocs_text("%ux%ux%u", shape[0], shape[1], shape[2]);
}

/* False if the generation has no slice of that many chips. */
static bool shape_of(const struct generation *generation, uint32_t chips, uint32_t *shape)
{
	if (chips < generation->min_chips || chips > generation->max_chips)
		return false;
	if (!generation->flat && chips >= CUBE_CHIPS) {
		ocs_roundest_grid(chips / CUBE_CHIPS, 7, shape);
		for (int i = 0; i < OCS_AXES; i++)
			shape[i] *= CUBE_SIDE;
		return chips % CUBE_CHIPS == 0;
	}
	/* One host is 2x2x1. */
	ocs_roundest_grid(chips, generation->flat || chips == 4 ? 3 : 7, shape);
	return powerof2(chips) && chips != 2;
}

static int no_such_size(const struct generation *generation, const char *text, uint32_t count,
			struct ocs_error *error)
{
	uint32_t per_chip = generation->per_chip, shape[OCS_AXES];
	uint32_t below = MIN(count / per_chip, generation->max_chips), above = below + 1;
	const char *lead = "try";

	while (below && !shape_of(generation, below, shape))
		below--;
	while (above <= generation->max_chips && !shape_of(generation, above, shape))
		above++;
	ocs_error_set(error, "no type %.80s: its number counts %s;", text,
		      per_chip == 1 ? "chips" : "cores, two a chip");
	for (int i = 0; i < 2; i++) {
		uint32_t chips = i ? above : below;

		if (!shape_of(generation, chips, shape))
			continue;
		ocs_error_add(error, " %s %s%u (%u chips, %s)", lead, generation->prefix,
			      chips * per_chip, chips, ocs_shape_text(shape).text);
		lead = "or";
	}
	return -EINVAL;
}

int ocs_parse_type(const char *text, uint32_t *shape, struct ocs_error *error)
{
	for (size_t i = 0; i < ARRAY_SIZE(generations); i++) {
		const struct generation *generation = &generations[i];
		size_t length = strlen(generation->prefix);
		const char *rest;
		uint32_t count;

		if (strncasecmp(text, generation->prefix, length))
			continue;
		rest = text + length;
		if (strpbrk(rest, "xX"))
			return ocs_parse_shape(rest, shape, error);
		if (!ocs_scan_number(&rest, UINT32_MAX, &count) || *rest)
			break;
		if (count % generation->per_chip ||
		    !shape_of(generation, count / generation->per_chip, shape))
			return no_such_size(generation, text, count, error);
		return 0;
	}
	return ocs_fail(error, -EINVAL,
			"'%.80s' is not a type; write one like v4-512, v5p-1024, tpu7x-256 or v6e-64",
			text);
}

int ocs_type_text(const char *given, uint32_t chips, struct ocs_text *type, struct ocs_error *error)
{
	uint32_t shape[OCS_AXES] = {};

	for (size_t i = 0; i < ARRAY_SIZE(generations); i++) {
		const struct generation *generation = &generations[i];
		size_t length = strlen(generation->prefix) - 1;

		if (strncasecmp(given, generation->prefix, length) || !strchr("-", given[length]))
			continue;
		/* What Google sells as v5e, its runtime calls v5litepod. */
		*type = ocs_text("%s%u",
				 strcmp(generation->prefix, "v5e-") ? generation->prefix
								    : "v5litepod-",
				 chips * generation->per_chip);
		if (!given[length])
			return 0;
		if (ocs_parse_type(given, shape, error))
			return -EINVAL;
		if (ocs_volume(shape) == chips)
			return 0;
		return ocs_fail(error, -EINVAL, "%.80s has %llu chips, and the slice has %u: %s",
				given, ocs_volume(shape), chips, type->text);
	}
	return ocs_fail(error, -EINVAL,
			"'%.80s' is not a generation like v5p, or a type like v4-256", given);
}
