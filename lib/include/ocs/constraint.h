/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * DOC: ocs/constraint.h
 *
 * Verdicts on the constraints of a placement: "on", "avoid" and "spares".
 */
#ifndef OCS_CONSTRAINT_H
#define OCS_CONSTRAINT_H

#include <ocs/place.h>
#include <ocs/verdict.h>

#pragma GCC visibility push(default)
#ifdef __cplusplus
extern "C" {
#endif

/**
 * define OCS_MAX_CONSTRAINTS - the constraints that one placement can have
 */
#define OCS_MAX_CONSTRAINTS 3

/**
 * struct ocs_rulings - a verdict for each constraint that was given
 * @count: the length of @list
 * @list: in the order on, avoid, spares
 */
struct ocs_rulings {
	size_t count;
	struct ocs_ruling list[OCS_MAX_CONSTRAINTS];
};

/**
 * struct ocs_constrained - a placement and its constraints
 * @snapshot: the pod and its cubes, as they are before it
 * @before: the slice whose chips it replaces, or NULL
 * @limits: where it may go
 * @spares: how many whole healthy cubes must be free afterwards
 * @place: places it within other limits, as ocs_place() does. The caller frees the members
 *	of the zeroed slice, even after a failure.
 * @data: for @place
 */
struct ocs_constrained {
	const struct ocs_snapshot *snapshot;
	const struct ocs_slice *before;
	struct ocs_limits limits;
	uint32_t spares;
	int (*place)(const struct ocs_constrained *placement, const struct ocs_limits *limits,
		     struct ocs_slice *slice, struct ocs_error *error);
	void *data;
};

/**
 * ocs_rulings_open() - make each verdict unknown, for a request that has not been placed
 * @rulings: gets one for each constraint that is given
 * @on: the request says where to go
 * @avoid: it says where not to
 * @spares: it holds cubes back
 */
void ocs_rulings_open(struct ocs_rulings *rulings, bool on, bool avoid, bool spares);

/**
 * ocs_judge_members() - say which constraints the members of a slice meet
 * @placement: the constraints
 * @slice: with its members
 * @rulings: gets the verdicts
 */
void ocs_judge_members(const struct ocs_constrained *placement, const struct ocs_slice *slice,
		       struct ocs_rulings *rulings);

/**
 * ocs_constrain() - hold back the spares, and give the verdicts on a placement
 * @placement: what was tried
 * @err: what came of it
 * @slice: where it went, unless @err is set
 * @rulings: the verdicts
 * @error: the reason for @err, and then for what this returns
 *
 * After a refusal it tries each set of the constraints. One is not met if it is in
 * a set that fails, and that works without any one of its members. If the placement
 * fails with none, they are unknown, apart from those that fail whatever happens.
 *
 * Return: @err; or if too few spares are left %-ENOSPC, and %-EINVAL if that is always so.
 */
int ocs_constrain(const struct ocs_constrained *placement, int err, const struct ocs_slice *slice,
		  struct ocs_rulings *rulings, struct ocs_error *error);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
