/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * DOC: ocs/fabric.h
 *
 * A model of networks for accelerators. Times are in seconds, and rates in bytes a second in one
 * direction. A hop is a link crossed, so one switch makes two.
 */
#ifndef OCS_FABRIC_H
#define OCS_FABRIC_H

#include <ocs/file.h>
#include <ocs/names.h>

#pragma GCC visibility push(default)
#ifdef __cplusplus
extern "C" {
#endif

/**
 * define OCS_FABRICS_FORMAT - the newest version of the file of fabrics
 */
#define OCS_FABRICS_FORMAT 1

/**
 * define OCS_MAX_FABRICS - the most fabrics in a file
 */
#define OCS_MAX_FABRICS 32

/**
 * define OCS_MAX_MESSAGES - the most message sizes in a file
 */
#define OCS_MAX_MESSAGES 12

/**
 * define OCS_MAX_FABRIC_CHIPS - the most chips that a fabric is built for
 */
#define OCS_MAX_FABRIC_CHIPS 1000000

/**
 * define OCS_NOTE_SIZE - the room for a note on what is uncertain
 */
#define OCS_NOTE_SIZE 512

/**
 * enum ocs_fabric_kind - how the chips of one domain are joined
 * @OCS_FABRIC_TORUS: cubes and optical switches, wired as the roundest torus
 * @OCS_FABRIC_TWISTED: likewise, as a twisted torus
 * @OCS_FABRIC_GRAPH: likewise, as a graph slice
 * @OCS_FABRIC_RINGS: a fixed torus with no switch
 * @OCS_FABRIC_SWITCHED: a rack in which every chip is linked to the switches
 * @OCS_FABRIC_FAT_TREE: one domain of any size
 */
enum ocs_fabric_kind {
	OCS_FABRIC_TORUS,
	OCS_FABRIC_TWISTED,
	OCS_FABRIC_GRAPH,
	OCS_FABRIC_RINGS,
	OCS_FABRIC_SWITCHED,
	OCS_FABRIC_FAT_TREE,
};

/**
 * struct ocs_links - the links of each chip into one network
 * @count: how many, unless the kind of the fabric says; 0 if there is no such network
 * @rates: of one, by axis; all the same unless the fabric is rings
 * @hop: the time to cross one
 * @radix: the ports of a switch, in a fat tree
 */
struct ocs_links {
	uint32_t count;
	double rates[3];
	double hop;
	uint32_t radix;
};

/**
 * struct ocs_fabric - the parameters of a fabric
 * @name: its name
 * @kind: of a domain
 * @max_chips: in a domain
 * @shape: of rings
 * @links: within a domain
 * @switches: of a rack; 0 if not known
 * @hops: between two chips of a rack
 * @all_to_all: the most that a chip of a rack can send to all the others; NAN for no limit
 * @scale_out: the fat trees that join domains
 * @uncertain: what is doubtful about all this; may be empty
 */
struct ocs_fabric {
	char name[OCS_NAME_SIZE];
	enum ocs_fabric_kind kind;
	uint32_t max_chips;
	uint32_t shape[3];
	struct ocs_links links;
	uint32_t switches;
	uint32_t hops;
	double all_to_all;
	struct ocs_links scale_out;
	char uncertain[OCS_NOTE_SIZE];
};

/**
 * struct ocs_message - a size at which to compare
 * @name: what it stands for
 * @bytes: that each chip puts in
 */
struct ocs_message {
	char name[OCS_NAME_SIZE];
	double bytes;
};

/**
 * struct ocs_fabrics - a file of fabrics
 * @fabrics: in its order
 * @messages: likewise
 * @n_fabrics: the length of @fabrics
 * @n_messages: the length of @messages
 * @uncertain: what is doubtful about all of them; may be empty
 */
struct ocs_fabrics {
	struct ocs_fabric fabrics[OCS_MAX_FABRICS];
	struct ocs_message messages[OCS_MAX_MESSAGES];
	size_t n_fabrics;
	size_t n_messages;
	char uncertain[OCS_NOTE_SIZE];
};

/**
 * struct ocs_tier - a domain, or the network between domains
 * @size: the chips of the domain, or the number of domains
 * @switches: how many; NAN if not known
 * @links: how many
 * @mean_hops: over the pairs of chips that it joins
 * @diameter: in hops
 * @latency: the time to cross it
 * @injection: the rate of all the links of a chip
 * @all_to_all: the rate at which each chip can send to all the others at once
 */
struct ocs_tier {
	uint32_t size;
	double switches;
	double links;
	double mean_hops;
	uint32_t diameter;
	double latency;
	double injection;
	double all_to_all;
};

/**
 * struct ocs_network - a fabric, built for a number of chips
 * @layout: in words
 * @doubt: for a graph, the fraction by which the best routes may beat its all-to-all rate
 * @domain: each of its domains
 * @between: what joins them; only its size is set if there is one domain
 * @whole: both together; its size is all the chips, which may be more than were asked for
 */
struct ocs_network {
	struct ocs_text layout;
	double doubt;
	struct ocs_tier domain;
	struct ocs_tier between;
	struct ocs_tier whole;
};

/**
 * ocs_default_fabrics() - the built-in file of fabrics
 *
 * Return: the file. Its data ends with a zero byte, and must not be released.
 */
struct ocs_file ocs_default_fabrics(void);

/**
 * ocs_fabrics_parse() - read a file of fabrics
 * @file: YAML, as from ocs_default_fabrics()
 * @fabrics: the result, which needs no release
 * @error: why it failed
 */
int ocs_fabrics_parse(const struct ocs_file *file, struct ocs_fabrics *fabrics,
		      struct ocs_error *error);

/**
 * ocs_fabric_build() - work out the network that a fabric makes of some chips
 * @fabric: its parameters
 * @chips: 2 to %OCS_MAX_FABRIC_CHIPS
 * @network: the result
 * @error: why it failed
 *
 * Return: 0, %-EDOM if @fabric cannot have that many chips, or another negative errno.
 */
int ocs_fabric_build(const struct ocs_fabric *fabric, uint32_t chips, struct ocs_network *network,
		     struct ocs_error *error);

/**
 * ocs_all_reduce_time() - model an all-reduce over all chips
 * @network: from ocs_fabric_build()
 * @bytes: that each chip puts in
 *
 * Return: its time in seconds.
 */
double ocs_all_reduce_time(const struct ocs_network *network, double bytes);

/**
 * ocs_all_to_all_time() - model an exchange between all pairs of chips
 * @network: from ocs_fabric_build()
 * @bytes: that each chip puts in
 *
 * Return: its time in seconds.
 */
double ocs_all_to_all_time(const struct ocs_network *network, double bytes);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
