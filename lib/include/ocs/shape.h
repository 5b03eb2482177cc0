/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * DOC: ocs/shape.h
 *
 * Shapes: three sides, in chips.
 */
#ifndef OCS_SHAPE_H
#define OCS_SHAPE_H

#include <ocs/names.h>

#pragma GCC visibility push(default)
#ifdef __cplusplus
extern "C" {
#endif

/**
 * struct ocs_fitting - how a shape lies on a pod
 * @topology: torus, twisted or mesh
 * @n_cubes: the cubes that it needs; 1 for a mesh
 * @wired: a bit for each axis of a cube that must be cabled
 */
struct ocs_fitting {
	enum ocs_topology topology;
	uint32_t n_cubes;
	uint32_t wired;
};

/**
 * ocs_parse_shape() - read a shape
 * @text: like "4x4x8"; sides that are left out are 1
 * @shape: gets the three sides
 * @error: why it failed
 */
int ocs_parse_shape(const char *text, uint32_t *shape, struct ocs_error *error);

/**
 * ocs_parse_type() - turn an accelerator type into its shape
 * @text: like "v5p-1024" or "tpu7x-4x4x12"
 * @shape: gets the three sides
 * @error: why it failed
 */
int ocs_parse_type(const char *text, uint32_t *shape, struct ocs_error *error);

/**
 * ocs_shape_text() - write a shape
 * @shape: its three sides
 *
 * Return: for example "4x4x8".
 */
struct ocs_text ocs_shape_text(const uint32_t *shape);

/**
 * ocs_shape_fit() - see how a shape would lie on an empty pod
 * @pod: the pod
 * @shape: its three sides
 * @twisted: whether its torus is twisted
 * @fitting: the result
 * @error: why it cannot, with the nearest shapes that can
 *
 * Return: 0, or %-EINVAL if @pod could never hold it.
 */
int ocs_shape_fit(const struct ocs_pod *pod, const uint32_t *shape, bool twisted,
		  struct ocs_fitting *fitting, struct ocs_error *error);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
