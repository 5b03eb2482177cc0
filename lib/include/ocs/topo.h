/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * DOC: ocs/topo.h
 *
 * Slices as graphs: building them, measuring them and designing them.
 */
#ifndef OCS_TOPO_H
#define OCS_TOPO_H

#include <ocs/file.h>

#pragma GCC visibility push(default)
#ifdef __cplusplus
extern "C" {
#endif

/**
 * define OCS_MAX_GRAPH_CHIPS - the most chips in a graph
 */
#define OCS_MAX_GRAPH_CHIPS (OCS_MAX_CUBES * OCS_MAX_CUBE_CHIPS)

/**
 * define OCS_MAX_GRAPH_DEGREE - the most links of one chip
 */
#define OCS_MAX_GRAPH_DEGREE 64

/**
 * struct ocs_edge - a link of a graph
 * @chip: its two chips, as indices into the graph
 * @dir: the &enum ocs_dir in which it leaves each; %OCS_NONE if a file does not tell
 * @plane: that of its first end, counted over all three axes; %OCS_NONE for copper or unknown
 * @switch_id: its switch, or @plane where no cable names one
 * @optical: it is not copper
 */
struct ocs_edge {
	uint32_t chip[2];
	uint32_t dir[2];
	uint32_t plane;
	uint32_t switch_id;
	bool optical;
};

/**
 * struct ocs_arc - one direction of a link
 * @to: the chip that it leads to
 * @back: the arc of the other direction
 * @edge: the link
 */
struct ocs_arc {
	uint32_t to;
	uint32_t back;
	uint32_t edge;
};

/**
 * struct ocs_graph - chips and the links between them; read-only
 * @pod: the geometry of its cubes and hosts
 * @n_chips: the length of @chips
 * @n_edges: the length of @edges; @arcs is twice as long
 * @chips: by rank; ocs_host_of() gives the host of one
 * @edges: two chips may share several; a link from a chip to itself is left out
 * @first: the arcs that leave chip i are those from first[i] to below first[i + 1]
 * @arcs: by the chip that they leave
 */
struct ocs_graph {
	struct ocs_pod pod;
	uint32_t n_chips;
	uint32_t n_edges;
	struct ocs_chip *chips;
	struct ocs_edge *edges;
	uint32_t *first;
	struct ocs_arc *arcs;
};

/**
 * struct ocs_hops - the lengths of shortest paths
 * @connected: every chip reaches every other; if not, the rest covers the pairs that do
 * @diameter: the longest
 * @total: their sum over ordered pairs
 * @mean: over ordered pairs of different chips
 */
struct ocs_hops {
	bool connected;
	uint32_t diameter;
	uint64_t total;
	double mean;
};

/**
 * struct ocs_throughput - all-to-all throughput a chip, in link rates
 * @lower: a flow that was found reaches this
 * @upper: no flow passes this
 * @rounds: the rounds of routing that it took
 * @symmetry: the chips for each one that had to be routed to
 */
struct ocs_throughput {
	double lower;
	double upper;
	uint32_t rounds;
	double symmetry;
};

/**
 * struct ocs_effort - how far to narrow a bracket; the first limit that is met ends it
 * @width: (upper - lower) / upper; 0 for 1%
 * @rounds: 0 for no limit
 * @threads: 0 for one a CPU; the result does not depend on it
 * @progress: unless NULL, called after each round; false accepts the bracket as it is
 * @data: for @progress
 */
struct ocs_effort {
	double width;
	uint32_t rounds;
	unsigned int threads;
	bool (*progress)(void *data, const struct ocs_throughput *so_far);
	void *data;
};

/**
 * enum ocs_failure - what can fail
 * @OCS_FAIL_LINKS: links, copper or optical
 * @OCS_FAIL_HOSTS: hosts, with their chips
 * @OCS_FAIL_SWITCHES: switches, with their links
 */
enum ocs_failure {
	OCS_FAIL_LINKS,
	OCS_FAIL_HOSTS,
	OCS_FAIL_SWITCHES,
};

/**
 * struct ocs_damage - random failures
 * @kind: of what
 * @percent: how many, rounded up; with one seed, more failures include the fewer
 * @seed: chooses them
 * @failed: gets their number
 * @of: gets how many the graph has
 */
struct ocs_damage {
	enum ocs_failure kind;
	uint32_t percent;
	uint64_t seed;
	uint32_t failed;
	uint32_t of;
};

/**
 * struct ocs_design - a request for the wiring of a graph slice
 * @members: its chips; a cube stands at most once
 * @n_members: the length of @members
 * @seed: the links depend on this, @steps, @members and the cables, and on nothing else
 * @steps: the budget of the search; 0 for the default
 * @threads: 0 for one a CPU
 * @progress: unless NULL, called now and then on the caller's thread; false cancels
 * @data: for @progress
 * @stranded: unless NULL, gets for each member the chips that could not be joined to the rest
 */
struct ocs_design {
	const struct ocs_member *members;
	size_t n_members;
	uint64_t seed;
	uint32_t steps;
	unsigned int threads;
	bool (*progress)(void *data, uint32_t done, uint32_t steps);
	void *data;
	uint64_t *stranded;
};

/**
 * ocs_graph_of_members() - build the graph of some chips
 * @snapshot: the pod; its cables, if any, name the switches
 * @members: the chips, in the order of their ranks; they bring their copper links
 * @n_members: the length of @members
 * @links: the optical links; copper ones among them are passed over
 * @n_links: the length of @links
 * @graph: the result, for ocs_graph_free()
 * @error: why it failed
 */
int ocs_graph_of_members(const struct ocs_snapshot *snapshot, const struct ocs_member *members,
			 size_t n_members, const struct ocs_link *links, size_t n_links,
			 struct ocs_graph **graph, struct ocs_error *error);

/**
 * ocs_graph_of_slice() - build the graph of a slice of any topology
 * @snapshot: as for ocs_graph_of_members()
 * @slice: with its members
 * @links: as from ocs_slice_links()
 * @n_links: the length of @links
 * @graph: the result, for ocs_graph_free()
 * @error: why it failed
 */
int ocs_graph_of_slice(const struct ocs_snapshot *snapshot, const struct ocs_slice *slice,
		       const struct ocs_link *links, size_t n_links, struct ocs_graph **graph,
		       struct ocs_error *error);

/**
 * ocs_graph_of_live() - build the graph of a slice without its lost links
 * @snapshot: the pod, with its switches, cables, wiring and circuits
 * @slice: with its members
 * @graph: the result, for ocs_graph_free()
 * @error: why it failed
 */
int ocs_graph_of_live(const struct ocs_snapshot *snapshot, const struct ocs_slice *slice,
		      struct ocs_graph **graph, struct ocs_error *error);

/**
 * ocs_graph_of_shape() - build the graph of a torus or a mesh on the first cubes of a pod
 * @pod: the pod
 * @shape: its three sides
 * @twisted: whether its torus is twisted
 * @graph: the result, for ocs_graph_free()
 * @error: why it failed
 */
int ocs_graph_of_shape(const struct ocs_pod *pod, const uint32_t *shape, bool twisted,
		       struct ocs_graph **graph, struct ocs_error *error);

/**
 * ocs_graph_parse() - read a graph; cubes are taken to be 4x4x4, and hosts 2x2x1
 * @file: one link a line, as two chip numbers
 * @graph: the result, for ocs_graph_free()
 * @error: why it failed
 */
int ocs_graph_parse(const struct ocs_file *file, struct ocs_graph **graph, struct ocs_error *error);

/**
 * ocs_graph_free() - free a graph
 * @graph: the graph, or NULL
 */
void ocs_graph_free(struct ocs_graph *graph);

/**
 * ocs_graph_chip_number() - the number of a chip in a list of links
 * @graph: the graph
 * @chip: its rank
 *
 * Return: 64 x its cube + its number there.
 */
uint32_t ocs_graph_chip_number(const struct ocs_graph *graph, uint32_t chip);

/**
 * ocs_graph_hops() - measure the shortest paths of all pairs, exactly
 * @graph: the graph
 * @threads: 0 for one a CPU
 * @hops: the result
 * @error: why it failed
 */
int ocs_graph_hops(const struct ocs_graph *graph, unsigned int threads, struct ocs_hops *hops,
		   struct ocs_error *error);

/**
 * ocs_graph_throughput() - bracket the all-to-all throughput of a graph
 * @graph: the graph
 * @effort: when to stop
 * @throughput: the result; 0 for a graph in pieces, or of one chip
 * @error: why it failed
 *
 * Each direction of a link carries 1, and traffic may split over paths.
 *
 * Return: 0, %-E2BIG if even one round would take minutes, or another negative errno.
 */
int ocs_graph_throughput(const struct ocs_graph *graph, const struct ocs_effort *effort,
			 struct ocs_throughput *throughput, struct ocs_error *error);

/**
 * ocs_graph_bisect() - search for the narrowest cut into halves
 * @graph: the graph
 * @links: gets the links of the best cut found; the true one may be narrower
 * @error: why it failed
 */
int ocs_graph_bisect(const struct ocs_graph *graph, uint32_t *links, struct ocs_error *error);

/**
 * ocs_graph_damage() - let random parts of a graph fail, with nothing rewired
 * @graph: the graph
 * @damage: what fails; gets the counts
 * @rest: gets the largest piece that is left, for ocs_graph_free(); it has no chips if all
 *	hosts fail
 * @error: why it failed
 */
int ocs_graph_damage(const struct ocs_graph *graph, struct ocs_damage *damage,
		     struct ocs_graph **rest, struct ocs_error *error);

/**
 * ocs_graph_design() - choose the optical links that give the most all-to-all throughput
 * @snapshot: the pod, with its cables; to keep a link end out of use, leave its cable out
 * @design: the members, and how to search
 * @links: gets an array, for the caller to free()
 * @n_links: gets its length
 * @error: why it failed
 *
 * Return: 0, %-ENOLINK if some chips stay apart, %-ECANCELED if the progress callback says so, or
 * another negative errno.
 */
int ocs_graph_design(const struct ocs_snapshot *snapshot, const struct ocs_design *design,
		     struct ocs_link **links, size_t *n_links, struct ocs_error *error);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
