/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * DOC: ocs/route.h
 *
 * Forwarding tables. A channel is one virtual channel of one direction of a link. Each has a place
 * in an order, and a packet only ever moves on to a later one, so no cycle of channels can wait for
 * each other.
 */
#ifndef OCS_ROUTE_H
#define OCS_ROUTE_H

#include <ocs/topo.h>
#include <stdio.h>

#pragma GCC visibility push(default)
#ifdef __cplusplus
extern "C" {
#endif

/**
 * define OCS_ROUTES_VERSION - the version of the text that forwarding tables are written as
 */
#define OCS_ROUTES_VERSION 1

/**
 * define OCS_MAX_ROUTE_VCS - the most virtual channels that a link has
 */
#define OCS_MAX_ROUTE_VCS 16

/**
 * enum ocs_router - a way to choose paths
 * @OCS_ROUTER_DEFAULT: dimension order for a shape that it can serve, else balanced
 * @OCS_ROUTER_DIMENSION: shortest paths axis by axis, with detours round lost links
 * @OCS_ROUTER_BALANCED: one path a pair, chosen to even out the load of all-to-all traffic
 * @OCS_ROUTER_SPRAYPOINT: a first hop anywhere, then hashed hops through waypoints
 */
enum ocs_router {
	OCS_ROUTER_DEFAULT,
	OCS_ROUTER_DIMENSION,
	OCS_ROUTER_BALANCED,
	OCS_ROUTER_SPRAYPOINT,
};

/**
 * struct ocs_routing - a request for tables; the same request gives the same tables
 * @router: the way to choose paths
 * @vcs: the most virtual channels that a link has; 0 for as few as serve well
 * @rounds: how often to improve the balance; 0 for as often as the size allows
 */
struct ocs_routing {
	enum ocs_router router;
	uint32_t vcs;
	uint32_t rounds;
};

/**
 * struct ocs_routes - the tables of a graph, which must outlive them; read-only
 * @graph: the graph
 * @router: how the paths were chosen
 * @vcs: the virtual channels that they need
 * @period: moving chip and destination on by this many ranks leaves an entry as it is
 * @throughput: of all-to-all traffic on these paths, a chip, in link rates
 * @mean_hops: of that traffic
 * @tables: private
 */
struct ocs_routes {
	const struct ocs_graph *graph;
	enum ocs_router router;
	uint32_t vcs;
	uint32_t period;
	double throughput;
	double mean_hops;
	struct ocs_tables *tables;
};

/**
 * struct ocs_channel - a channel that leaves a chip
 * @name: for example "x+/1", or "p3/1" where the direction is not known
 * @port: which link of the chip, from 0
 * @vc: which virtual channel of it
 * @peer: the rank of the chip that it leads to
 * @order: its place in the order of channels
 */
struct ocs_channel {
	char name[8];
	uint32_t port;
	uint32_t vc;
	uint32_t peer;
	uint32_t order;
};

/**
 * define OCS_MAX_CHIP_CHANNELS - the most channels that leave a chip
 */
#define OCS_MAX_CHIP_CHANNELS (OCS_MAX_GRAPH_DEGREE * OCS_MAX_ROUTE_VCS)

/**
 * define OCS_MAX_ENTRY_TEXT - the room that ocs_routes_entry() needs
 */
#define OCS_MAX_ENTRY_TEXT (8 * OCS_MAX_CHIP_CHANNELS)

/**
 * ocs_routes_make() - compute forwarding tables that cannot deadlock
 * @graph: the graph, which must outlive them
 * @routing: how to choose paths
 * @routes: the result, for ocs_routes_release() only after a success
 * @error: why it failed
 *
 * Return: 0, %-ENOLINK if some pair has no path, %-E2BIG if the tables would not fit in memory, or
 * another negative errno.
 */
int ocs_routes_make(const struct ocs_graph *graph, const struct ocs_routing *routing,
		    struct ocs_routes *routes, struct ocs_error *error);

/**
 * ocs_routes_release() - free what ocs_routes_make() made
 * @routes: the tables
 */
void ocs_routes_release(struct ocs_routes *routes);

/**
 * ocs_router_name() - the word for a way to choose paths
 * @router: the way
 *
 * Return: a static string; NULL for the default and past the last.
 */
const char *ocs_router_name(enum ocs_router router);

/**
 * ocs_routes_channels() - list the channels that leave a chip, earliest first
 * @routes: the tables
 * @chip: its rank
 * @channels: has room for %OCS_MAX_CHIP_CHANNELS
 *
 * Return: their number.
 */
uint32_t ocs_routes_channels(const struct ocs_routes *routes, uint32_t chip,
			     struct ocs_channel *channels);

/**
 * ocs_routes_use() - look a channel up in an entry of a table
 * @routes: the tables
 * @chip: the rank whose table it is
 * @destination: the rank that the entry is for
 * @channel: from ocs_routes_channels()
 *
 * A packet takes the earliest channel of the entry that is later than the one on which it came.
 * Under Spraypoint it first picks one of their ports by a hash, and at its source any port.
 *
 * Return: true if the entry has it.
 */
bool ocs_routes_use(const struct ocs_routes *routes, uint32_t chip, uint32_t destination,
		    const struct ocs_channel *channel);

/**
 * ocs_routes_entry() - write an entry of a table as the names of its channels
 * @routes: the tables
 * @chip: the rank whose table it is
 * @destination: the rank that the entry is for
 * @channels: from ocs_routes_channels()
 * @count: the length of @channels
 * @text: has room for %OCS_MAX_ENTRY_TEXT bytes
 *
 * Return: @text.
 */
char *ocs_routes_entry(const struct ocs_routes *routes, uint32_t chip, uint32_t destination,
		       const struct ocs_channel *channels, uint32_t count, char *text);

/**
 * ocs_routes_write_head() - write the lines that describe all tables
 * @routes: the tables
 * @file: gets the text of Documentation/graphs.rst; check it with ferror()
 */
void ocs_routes_write_head(const struct ocs_routes *routes, FILE *file);

/**
 * ocs_routes_write_chip() - write the table of one chip
 * @routes: the tables
 * @chip: its rank
 * @file: as for ocs_routes_write_head()
 */
void ocs_routes_write_chip(const struct ocs_routes *routes, uint32_t chip, FILE *file);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
