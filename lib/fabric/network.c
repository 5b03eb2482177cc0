// SPDX-License-Identifier: LGPL-2.1-or-later
/* Fabrics by formula, and the time that a collective operation takes on one. */
#include "internal.h"

struct ocs_tier ocs_torus_tier(const uint32_t *shape, const double *rates)
{
	struct ocs_tier tier = { .size = ocs_volume(shape), .all_to_all = INFINITY };
	double others = (tier.size - 1.0) / tier.size;

	for (int i = 0; i < OCS_AXES; i++) {
		double side = shape[i], mean = floor(side * side / 4) / side;

		if (shape[i] == 1)
			continue;
		tier.links += tier.size;
		tier.mean_hops += mean / others;
		tier.diameter += shape[i] / 2;
		tier.injection += 2 * rates[i];
		/* On this axis a byte crosses @mean links, and each chip adds two. */
		tier.all_to_all = MIN(tier.all_to_all, others * 2 * rates[i] / mean);
	}
	return tier;
}

static double pairs_within(uint64_t chips, uint64_t group)
{
	uint64_t rest = chips % group;

	return (double)((chips - rest) * (group - 1) + rest * rest - rest);
}

/* A tree with no oversubscription for each link of a chip. A domain's own pairs keep out of it. */
static struct ocs_tier fat_tree_tier(const struct ocs_links *links, uint32_t chips, uint32_t domain)
{
	double own = pairs_within(chips, domain), all = pairs_within(chips, chips), counted = own;
	struct ocs_tier tier = { .size = chips / domain };
	uint64_t half = links->radix / 2;

	for (uint64_t group = half; counted < all; group *= half) {
		/* The top level has no ports going up, so it reaches twice as far. */
		bool top = 2 * group >= chips;
		double pairs = top ? all : MAX(pairs_within(chips, group), counted);

		tier.diameter += 2;
		tier.mean_hops += tier.diameter * (pairs - counted) / (all - own);
		tier.switches += ceil((double)chips / (double)(top ? 2 * half : half)) *
				 links->count;
		tier.links += (double)chips * links->count;
		counted = pairs;
	}
	tier.injection = links->count * *links->rates;
	tier.all_to_all = tier.injection;
	return tier;
}

static struct ocs_tier rack_tier(const struct ocs_fabric *fabric, uint32_t chips)
{
	double injection = fabric->links.count * *fabric->links.rates;

	return (struct ocs_tier){ .size = chips,
				  .switches = fabric->switches ? (double)fabric->switches : NAN,
				  .links = (double)chips * fabric->links.count,
				  .mean_hops = fabric->hops,
				  .diameter = fabric->hops,
				  .injection = injection,
				  .all_to_all = fmin(injection, fabric->all_to_all) };
}

static int build_domain(const struct ocs_fabric *fabric, uint32_t chips,
			struct ocs_network *network, struct ocs_error *error)
{
	struct ocs_tier *tier = &network->domain;

	switch (fabric->kind) {
	case OCS_FABRIC_RINGS:
		*tier = ocs_torus_tier(fabric->shape, fabric->links.rates);
		network->layout = ocs_shape_text(fabric->shape);
		return 0;
	case OCS_FABRIC_SWITCHED:
		*tier = rack_tier(fabric, chips);
		network->layout = ocs_text("%u chip%s", chips, ocs_plural(chips));
		return 0;
	case OCS_FABRIC_FAT_TREE:
		*tier = fat_tree_tier(&fabric->links, chips, 1);
		network->layout = ocs_text("%u level%s", tier->diameter / 2,
					   ocs_plural(tier->diameter / 2));
		return 0;
	default:
		return ocs_optical_domain(fabric, chips, network, error);
	}
}

/* An all-to-all uses both tiers at once, and the slower sets its pace. */
static void join_domains(const struct ocs_fabric *fabric, struct ocs_network *network)
{
	const struct ocs_tier *domain = &network->domain;
	struct ocs_tier *between = &network->between, *whole = &network->whole;
	uint32_t count = between->size;
	double near;

	whole->size *= count;
	near = (domain->size - 1.0) / (whole->size - 1.0);
	*between = fat_tree_tier(&fabric->scale_out, whole->size, domain->size);
	between->latency = between->diameter * fabric->scale_out.hop;
	whole->switches = count * domain->switches + between->switches;
	whole->links = count * domain->links + between->links;
	whole->mean_hops = near * domain->mean_hops + (1 - near) * between->mean_hops;
	whole->diameter = MAX(domain->diameter, between->diameter);
	whole->latency = MAX(domain->latency, between->latency);
	whole->injection += between->injection;
	whole->all_to_all = 1 / MAX(near / domain->all_to_all, (1 - near) / between->all_to_all);
	network->layout = ocs_text("%u of %s", count, network->layout.text);
}

int ocs_fabric_build(const struct ocs_fabric *fabric, uint32_t chips, struct ocs_network *network,
		     struct ocs_error *error)
{
	uint32_t count = howmany(chips, fabric->max_chips);
	int err;

	*network = (struct ocs_network){ .between.size = count };
	if (chips < 2 || chips > OCS_MAX_FABRIC_CHIPS)
		return ocs_fail(error, -EINVAL, "a fabric has 2 to %d chips", OCS_MAX_FABRIC_CHIPS);
	if (count > 1 && !fabric->scale_out.count)
		return ocs_fail(error, -EDOM, "it ends at %u chips, and has no scale-out",
				fabric->max_chips);
	err = build_domain(fabric, howmany(chips, count), network, error);
	if (err)
		return err;
	network->domain.latency = network->domain.diameter * fabric->links.hop;
	network->whole = network->domain;
	if (count > 1)
		join_domains(fabric, network);
	return 0;
}

/* A reduce-scatter and then an all-gather, each across the whole tier and on all its links. */
static double reduce_time(const struct ocs_tier *tier, double bytes)
{
	if (tier->size == 1)
		return 0;
	return 2 * (tier->latency + bytes * (tier->size - 1) / tier->size / tier->injection);
}

double ocs_all_reduce_time(const struct ocs_network *network, double bytes)
{
	return reduce_time(&network->domain, bytes) +
	       reduce_time(&network->between, bytes / network->domain.size);
}

double ocs_all_to_all_time(const struct ocs_network *network, double bytes)
{
	const struct ocs_tier *whole = &network->whole;

	return whole->latency + bytes * (whole->size - 1) / whole->size / whole->all_to_all;
}
