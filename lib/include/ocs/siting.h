/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * DOC: ocs/siting.h
 *
 * Which site should run a job. Sizes are in bytes, times in seconds and money in the currency of
 * the file. A figure that is not known is NAN.
 */
#ifndef OCS_SITING_H
#define OCS_SITING_H

#include <ocs/file.h>
#include <ocs/units.h>
#include <ocs/verdict.h>

#pragma GCC visibility push(default)
#ifdef __cplusplus
extern "C" {
#endif

/**
 * define OCS_SITING_FORMAT - the newest version of the file of sites
 */
#define OCS_SITING_FORMAT 1

/**
 * define OCS_MAX_SITES - the most sites in a file
 */
#define OCS_MAX_SITES 128

/**
 * define OCS_MAX_WORKLOADS - the most workloads in a file
 */
#define OCS_MAX_WORKLOADS 256

/**
 * define OCS_MAX_USERS - the most places that a file has users in
 */
#define OCS_MAX_USERS 64

/**
 * struct ocs_siting_site - a place that has a pod
 * @name: its name
 * @line: in the file
 * @pod: a preset or the path of a pod description, or NULL
 * @busy: its cubes and hosts that are not to be had, or NULL
 * @link: the rate at which data reaches it
 * @egress: the price of sending it a byte over the internet
 * @private_egress: the same over a private link
 * @private_link: what that link costs a month
 * @round_trips: to each of the users
 * @snapshot: its pod, from ocs_siting_load(), or NULL
 */
struct ocs_siting_site {
	char name[OCS_NAME_SIZE];
	uint32_t line;
	char *pod;
	char *busy;
	double link;
	double egress;
	double private_egress;
	double private_link;
	double round_trips[OCS_MAX_USERS];
	struct ocs_snapshot *snapshot;
};

/**
 * struct ocs_offer - what one site means for one workload
 * @site: the site
 * @chosen: the workload should run here
 * @answer: the worst of @verdicts
 * @verdicts: on room, and on the pin and the latency budget if there are any
 * @n_verdicts: the length of @verdicts
 * @round_trip: the longest to a user of the workload
 * @staging: the time to bring its data here
 * @cost: of that, over the internet
 * @saving: with a private link, before its fee
 * @break_even: the bytes a month from which that link pays
 */
struct ocs_offer {
	const struct ocs_siting_site *site;
	bool chosen;
	enum ocs_answer answer;
	struct ocs_ruling verdicts[3];
	size_t n_verdicts;
	double round_trip;
	double staging;
	double cost;
	double saving;
	double break_even;
};

/**
 * struct ocs_workload - a job that needs sites
 * @name: its name
 * @shape: of its slice at each site
 * @twisted: whether that is twisted
 * @data: the size of its data set
 * @latency: the longest round trip that its users accept
 * @users: a bit for each
 * @pin: a site that it must run at, or NULL
 * @n_sites: how many it runs at
 * @offers: from ocs_siting_rank(): one for each site, the best first
 * @verdict: likewise: whether it got its sites
 */
struct ocs_workload {
	char name[OCS_NAME_SIZE];
	uint32_t shape[3];
	bool twisted;
	double data;
	double latency;
	uint64_t users;
	const struct ocs_siting_site *pin;
	uint32_t n_sites;
	struct ocs_offer *offers;
	struct ocs_ruling verdict;
};

/**
 * struct ocs_siting - the sites and workloads of a file
 * @file: its name
 * @currency: of its prices; empty if it has none
 * @users: the places that round trips are given to
 * @sites: in the order of the file
 * @workloads: likewise
 * @n_users: the length of @users
 * @n_sites: the length of @sites
 * @n_workloads: the length of @workloads
 */
struct ocs_siting {
	const char *file;
	char currency[OCS_CURRENCY_SIZE];
	char users[OCS_MAX_USERS][OCS_NAME_SIZE];
	struct ocs_siting_site *sites;
	struct ocs_workload *workloads;
	size_t n_users;
	size_t n_sites;
	size_t n_workloads;
};

/**
 * ocs_siting_parse() - read a file of sites and workloads
 * @file: from ocs_file_read()
 * @siting: the result, for ocs_siting_release() even after a failure
 * @error: why it failed
 *
 * Then call ocs_siting_load() and ocs_siting_rank(), once each.
 */
int ocs_siting_parse(const struct ocs_file *file, struct ocs_siting *siting,
		     struct ocs_error *error);

/**
 * ocs_siting_load() - read the pods of the sites
 * @siting: from ocs_siting_parse()
 * @error: why it failed
 *
 * A relative path starts from the folder of the file.
 */
int ocs_siting_load(struct ocs_siting *siting, struct ocs_error *error);

/**
 * ocs_siting_rank() - give each workload its offers and its sites
 * @siting: from ocs_siting_load()
 * @error: why it failed
 *
 * Pinned workloads choose first, then the others in order; each takes room from the later.
 */
int ocs_siting_rank(struct ocs_siting *siting, struct ocs_error *error);

/**
 * ocs_siting_release() - free the sites, their pods, the workloads and their offers
 * @siting: from ocs_siting_parse()
 */
void ocs_siting_release(struct ocs_siting *siting);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
