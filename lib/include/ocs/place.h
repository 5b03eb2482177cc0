/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * DOC: ocs/place.h
 *
 * Choosing chips. A snapshot needs its pod and cubes; with its slices, refusals name them.
 */
#ifndef OCS_PLACE_H
#define OCS_PLACE_H

#include <ocs/topo.h>

#pragma GCC visibility push(default)
#ifdef __cplusplus
extern "C" {
#endif

/**
 * struct ocs_limits - where a placement may go
 * @on: only here, with cubes taken in this order; anywhere if @n_on is 0
 * @n_on: the length of @on
 * @avoid: not here
 * @n_avoid: the length of @avoid
 * @quiet: to save time, any lack of room is %-ENOSPC with no message
 */
struct ocs_limits {
	struct ocs_member *on;
	size_t n_on;
	struct ocs_member *avoid;
	size_t n_avoid;
	bool quiet;
};

/**
 * struct ocs_move - a member of a slice and its replacement
 * @from: the member
 * @to: its replacement
 * @retire: the chips of @from to mark as swapped out
 */
struct ocs_move {
	struct ocs_member from;
	struct ocs_member to;
	uint64_t retire;
};

/**
 * struct ocs_mending - a graph after some of its hosts are replaced
 * @moves: one for each host that leaves; those that were asked for come first
 * @n_moves: the length of @moves
 * @members: its members
 * @n_members: the length of @members
 * @links: all its optical links
 * @n_links: the length of @links
 */
struct ocs_mending {
	struct ocs_move *moves;
	size_t n_moves;
	struct ocs_member *members;
	uint32_t n_members;
	struct ocs_link *links;
	size_t n_links;
};

/**
 * struct ocs_layout - what a graph slice is made of; both arrays come from malloc()
 * @members: in the order of their ranks
 * @n_members: the length of @members
 * @links: those that need circuits
 * @n_links: the length of @links
 * @n_unusable: link ends that have no link because their port or switch is out of order
 */
struct ocs_layout {
	struct ocs_member *members;
	size_t n_members;
	struct ocs_link *links;
	size_t n_links;
	uint32_t n_unusable;
};

/**
 * ocs_place() - choose the members of a new slice
 * @snapshot: the pod
 * @twisted: whether its torus is twisted
 * @limits: where it may go
 * @slice: has its shape; gets topology, axes, chip count and members, which the caller frees
 * @error: why not
 *
 * A torus takes the lowest free healthy cubes. A mesh takes as few hosts as it
 * can: in a damaged cube if possible, else in the fullest split one.
 *
 * Return: 0, %-EINVAL if it can never fit, or %-ENOSPC if it does not now.
 */
int ocs_place(const struct ocs_snapshot *snapshot, bool twisted, const struct ocs_limits *limits,
	      struct ocs_slice *slice, struct ocs_error *error);

/**
 * ocs_place_links() - lay out a graph whose links are given
 * @snapshot: the pod, with its switches and cables too
 * @links: optical ones, and copper ones, which are checked and need no circuit
 * @count: the length of @links
 * @limits: where it may go
 * @layout: gets every host that a link ends on; the caller frees its arrays, even after a failure
 * @error: why not; its item is the link to blame, if one is
 *
 * Return: 0, %-EINVAL if it can never be wired, or %-ENOSPC if its hosts are not free now.
 */
int ocs_place_links(const struct ocs_snapshot *snapshot, const struct ocs_link *links, size_t count,
		    const struct ocs_limits *limits, struct ocs_layout *layout,
		    struct ocs_error *error);

/**
 * ocs_place_swap() - choose the replacements for members of a slice
 * @snapshot: the pod; for a graph, which keeps its links, with switches, cables and wiring
 *	too
 * @slice: with its members
 * @limits: where the replacements may be
 * @moves: each comes from a member of @slice, and gets where it goes to
 * @count: the length of @moves
 * @error: why it failed
 *
 * Return: 0, or %-ENOSPC.
 */
int ocs_place_swap(const struct ocs_snapshot *snapshot, const struct ocs_slice *slice,
		   const struct ocs_limits *limits, struct ocs_move *moves, size_t count,
		   struct ocs_error *error);

/**
 * ocs_move_hosts() - say which host takes over from which
 * @pod: the pod
 * @slice: before the move
 * @move: of one of its members
 * @pairs: gets the numbers of an old and a new host, at most %OCS_MAX_CUBE_CHIPS times
 *
 * Return: the number of pairs.
 */
size_t ocs_move_hosts(const struct ocs_pod *pod, const struct ocs_slice *slice,
		      const struct ocs_move *move, uint32_t pairs[][2]);

/**
 * ocs_place_graph() - choose the hosts of a new graph
 * @snapshot: the pod, with its cables; with switches and ports, it keeps off those that are down
 * @limits: where it may go
 * @slice: has its chip count; gets topology and members, which the caller frees
 * @error: why not
 *
 * It takes whole healthy hosts: of damaged cubes, then of split ones, then of
 * whole ones. It skips those that copper and cables cannot join to the rest.
 * Without ports in @snapshot, it skips a cube that has a blocked or failed one.
 *
 * Return: 0, %-EINVAL if it can never fit, or %-ENOSPC if it does not now.
 */
int ocs_place_graph(const struct ocs_snapshot *snapshot, const struct ocs_limits *limits,
		    struct ocs_slice *slice, struct ocs_error *error);

/**
 * ocs_slice_is_designed() - whether a slice is a graph that was asked for by its chip count
 * @slice: the slice
 *
 * Return: true if so; then any links will do, and it is swapped by hosts.
 */
bool ocs_slice_is_designed(const struct ocs_slice *slice);

/**
 * ocs_wire_graph() - ocs_graph_design() without the link ends that are out of order
 * @snapshot: as for ocs_place_graph()
 * @design: the members, and how to search
 * @links: gets an array, for the caller to free()
 * @n_links: gets its length
 * @n_unusable: gets the number of link ends left out because of their port or switch
 * @error: why it failed
 */
int ocs_wire_graph(const struct ocs_snapshot *snapshot, const struct ocs_design *design,
		   struct ocs_link **links, size_t *n_links, uint32_t *n_unusable,
		   struct ocs_error *error);

/**
 * ocs_place_spares() - choose spare hosts for a graph whose links are not known
 * @snapshot: as for ocs_place_graph()
 * @slice: the graph, taken to have every link that its members allow
 * @limits: where the spares may be
 * @moves: each comes from one host of @slice, and gets the host that it goes to
 * @count: the length of @moves
 * @error: why not
 *
 * A spare must be joined by copper or by link ends that are loose, since no
 * other circuit may move. The one with the most links is taken; a whole cube is
 * split only if that gives each chip of the spare a link, and nothing else does.
 *
 * Return: 0, or %-ENOSPC.
 */
int ocs_place_spares(const struct ocs_snapshot *snapshot, const struct ocs_slice *slice,
		     const struct ocs_limits *limits, struct ocs_move *moves, size_t count,
		     struct ocs_error *error);

/**
 * ocs_mend_graph() - replace hosts of a graph, and rejoin its loose link ends
 * @snapshot: as for ocs_place_graph()
 * @slice: the graph, which is whole hosts
 * @links: its optical links
 * @n_links: the length of @links
 * @limits: where the spares may be
 * @moves: each comes from another host of @slice
 * @count: the length of @moves
 * @mending: the result, for ocs_mending_release() even after a failure
 * @error: why there is none
 *
 * Spares are chosen as by ocs_place_spares(). Every link between hosts that stay
 * is kept, and the result is connected: a healthy host that is cut off, and that
 * no loose end reaches, is replaced too.
 *
 * Return: 0, or %-ENOSPC.
 */
int ocs_mend_graph(const struct ocs_snapshot *snapshot, const struct ocs_slice *slice,
		   const struct ocs_link *links, size_t n_links, const struct ocs_limits *limits,
		   const struct ocs_move *moves, size_t count, struct ocs_mending *mending,
		   struct ocs_error *error);

/**
 * ocs_mending_release() - free what ocs_mend_graph() made
 * @mending: its result
 */
void ocs_mending_release(struct ocs_mending *mending);

/**
 * ocs_move_members() - the members of a graph after some moves
 * @slice: the graph, with its members
 * @moves: each replaces some of its chips
 * @count: the length of @moves
 * @n_members: gets the length of the result
 *
 * A new member follows the one that it relieves, so that few ranks change.
 *
 * Return: an array for the caller to free(), or NULL if out of memory.
 */
struct ocs_member *ocs_move_members(const struct ocs_slice *slice, const struct ocs_move *moves,
				    size_t count, uint32_t *n_members);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
