// SPDX-License-Identifier: LGPL-2.1-or-later
/* Which shapes a pod can hold, and the nearest to one that it cannot. */
#include "internal.h"

#define SUGGESTIONS 3

struct nearest {
	const struct ocs_pod *pod;
	const uint32_t *wanted;
	bool twisted;
	size_t count;
	struct {
		uint32_t shape[OCS_AXES];
		double distance;
	} best[SUGGESTIONS + 1];
};

void ocs_roundest_grid(uint32_t count, uint32_t axes, uint32_t *grid)
{
	uint32_t dimensions = ocs_popcount(axes), sides[OCS_AXES] = { 1, 1, count };

	for (uint32_t a = 1; a * a * a <= count && (a == 1 || dimensions > 2); a++)
		for (uint32_t b = a; a * b * b <= count && dimensions > 1; b++)
			if (count % (a * b) == 0 &&
			    a + b + count / a / b < sides[0] + sides[1] + sides[2])
				memcpy(sides, (uint32_t[]){ a, b, count / a / b }, sizeof(sides));
	for (int i = OCS_AXES - 1, next = i; i >= 0; i--)
		grid[i] = axes & 1U << i ? sides[next--] : 1;
}

static bool fits_in_cube(const struct ocs_pod *pod, const uint32_t *shape)
{
	const uint32_t *cube = pod->cube_size;

	for (int order = 0; order < OCS_AXIS_ORDERS; order++) {
		const uint32_t *axes = ocs_axis_orders[order];

		if (shape[0] <= cube[axes[0]] && shape[1] <= cube[axes[1]] &&
		    shape[2] <= cube[axes[2]])
			return true;
	}
	return false;
}

/* Returns NULL, or what stands in the way. */
static const char *try_fit(const struct ocs_pod *pod, const uint32_t *shape, bool twisted,
			   struct ocs_fitting *fitting)
{
	struct ocs_torus torus;

	if (ocs_volume(shape) < ocs_chips_a_cube(pod) && fits_in_cube(pod, shape)) {
		*fitting = (struct ocs_fitting){ OCS_TOPOLOGY_MESH, 1, 0 };
		return twisted ? "a shape smaller than a cube has no wrap to twist" : NULL;
	}
	if (ocs_volume(shape) > (uint64_t)pod->n_cubes * ocs_chips_a_cube(pod))
		return "it is larger than the pod";

	switch (ocs_torus_fit(&torus, pod->cube_size, pod->cabled, shape, twisted)) {
	case OCS_FIT_NOT_CUBES:
		return "it is neither whole cubes nor within one";
	case OCS_FIT_NOT_CABLED:
		return "it needs cables on more axes than the cubes have";
	case OCS_FIT_NOT_TWISTABLE:
		return "a twisted torus is k x k x 2k, k x 2k x 2k or k x 2k";
	case OCS_FIT_OK:
		break;
	}
	*fitting = (struct ocs_fitting){ twisted ? OCS_TOPOLOGY_TWISTED : OCS_TOPOLOGY_TORUS,
					 torus.n_cubes, torus.wired };
	return NULL;
}

bool ocs_largest_shape(const struct ocs_pod *pod, uint32_t n_cubes, uint32_t *shape)
{
	struct ocs_fitting fitting;

	for (; n_cubes && pod->cabled; n_cubes--) {
		uint64_t longest = 1, filled = 1;

		ocs_roundest_grid(n_cubes, pod->cabled, shape);
		for (int i = 0; i < OCS_AXES; i++) {
			longest = MAX(longest, shape[i]);
			shape[i] *= pod->cube_size[i];
		}
		for (uint32_t i = 0; i < ocs_popcount(pod->cabled); i++)
			filled *= longest;
		/* Pass over counts, such as primes, that make only a long thin ring. */
		if (filled <= 16 * (uint64_t)n_cubes && !try_fit(pod, shape, false, &fitting))
			return true;
	}
	return false;
}

static double ratio(double one, double other)
{
	return one > other ? one / other : other / one;
}

static bool is_turned(const uint32_t *one, const uint32_t *other)
{
	for (int order = 0; order < OCS_AXIS_ORDERS; order++) {
		const uint32_t *axes = ocs_axis_orders[order];

		if (one[0] == other[axes[0]] && one[1] == other[axes[1]] &&
		    one[2] == other[axes[2]])
			return true;
	}
	return false;
}

/* Keep the best few, each in the axis order that is closest to what was asked. */
static void consider(struct nearest *nearest, const uint32_t *shape)
{
	double distance = ratio((double)ocs_volume(shape), (double)ocs_volume(nearest->wanted));
	struct ocs_fitting fitting;
	size_t i;

	for (i = 0; i < OCS_AXES; i++)
		distance *= ratio(shape[i], nearest->wanted[i]);
	for (i = 0; i < nearest->count && !is_turned(shape, nearest->best[i].shape); i++)
		;
	i = MIN(i, SUGGESTIONS - 1);
	if ((i < nearest->count && nearest->best[i].distance <= distance) ||
	    try_fit(nearest->pod, shape, nearest->twisted, &fitting))
		return;

	nearest->count = MAX(nearest->count, i + 1);
	for (; i && nearest->best[i - 1].distance > distance; i--)
		nearest->best[i] = nearest->best[i - 1];
	memcpy(nearest->best[i].shape, shape, sizeof(nearest->best[i].shape));
	nearest->best[i].distance = distance;
}

/* Every box of at most @count units of size @unit. */
static void consider_boxes(struct nearest *nearest, const uint32_t *unit, uint32_t count)
{
	for (uint32_t x = 1; x <= count; x++)
		for (uint32_t y = 1; x * y <= count; y++)
			for (uint32_t z = 1; x * y * z <= count; z++)
				consider(nearest,
					 (uint32_t[]){ x * unit[0], y * unit[1], z * unit[2] });
}

static void suggest(const struct ocs_pod *pod, const uint32_t *shape, bool twisted,
		    struct ocs_error *error)
{
	struct nearest nearest = { .pod = pod, .wanted = shape, .twisted = twisted };
	const uint32_t *cube = pod->cube_size;
	bool is_cubic = cube[0] == cube[1] && cube[1] == cube[2];

	consider_boxes(&nearest, (uint32_t[]){ 1, 1, 1 }, ocs_chips_a_cube(pod) - 1);
	for (int order = 0; order < (is_cubic ? 1 : OCS_AXIS_ORDERS); order++) {
		const uint32_t *axes = ocs_axis_orders[order];

		consider_boxes(&nearest,
			       (uint32_t[]){ cube[axes[0]], cube[axes[1]], cube[axes[2]] },
			       pod->n_cubes);
	}
	for (size_t i = 0; i < nearest.count; i++)
		ocs_error_add(error, "%s%s (%llu chips)", i ? ", " : "\n  nearest that can: ",
			      ocs_shape_text(nearest.best[i].shape).text,
			      ocs_volume(nearest.best[i].shape));
}

int ocs_shape_fit(const struct ocs_pod *pod, const uint32_t *shape, bool twisted,
		  struct ocs_fitting *fitting, struct ocs_error *error)
{
	const char *obstacle;

	if (!ocs_shape_in_range(shape))
		return ocs_fail(error, -EINVAL, "%s is not a shape", ocs_shape_text(shape).text);
	obstacle = try_fit(pod, shape, twisted, fitting);
	if (!obstacle)
		return 0;
	ocs_error_set(error, "%s%s (%llu chips) can never fit pod %s (%u cube%s of %s): %s",
		      twisted ? "twisted " : "", ocs_shape_text(shape).text, ocs_volume(shape),
		      pod->name, pod->n_cubes, ocs_plural(pod->n_cubes),
		      ocs_shape_text(pod->cube_size).text, obstacle);
	suggest(pod, shape, twisted, error);
	return -EINVAL;
}
