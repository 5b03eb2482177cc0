// SPDX-License-Identifier: LGPL-2.1-or-later
/* Judging each site for each workload. NAN carries what is unknown through the arithmetic. */
#include <math.h>
#include <ocs/place.h>
#include <ocs/shape.h>
#include <ocs/siting.h>

#include "model/util.h"

/* Ask placement, and if @take is set, keep the chips from later workloads. */
static int judge_room(const struct ocs_workload *workload, const struct ocs_siting_site *site,
		      bool take, struct ocs_ruling *verdict)
{
	const struct ocs_limits anywhere = {};
	struct ocs_slice slice = {};
	struct ocs_error refusal;
	int err;

	if (!site->snapshot) {
		*verdict = ocs_ruling("room", OCS_NOT_KNOWN, "the site names no pod");
		return 0;
	}
	memcpy(slice.shape, workload->shape, sizeof(slice.shape));
	err = ocs_place(site->snapshot, workload->twisted, &anywhere, &slice, &refusal);
	if (err) {
		*verdict = ocs_ruling("room", OCS_NOT_MET, "%s", refusal.message);
		return err == -ENOMEM ? err : 0;
	}
	*verdict = ocs_ruling("room", OCS_MET, "%s fits pod %s, on %u of its %u cubes",
			      ocs_shape_text(slice.shape).text, site->snapshot->pod.name,
			      slice.n_members, site->snapshot->pod.n_cubes);
	for (uint32_t i = 0; take && i < slice.n_members; i++)
		site->snapshot->cubes[slice.members[i].cube].used |= slice.members[i].chips;
	free(slice.members);
	return 0;
}

/* One user who is too far decides it; short of that, one who is not measured leaves it open. */
static struct ocs_ruling judge_latency(const struct ocs_siting *siting,
				       const struct ocs_workload *workload, struct ocs_offer *offer)
{
	const char *farthest = NULL, *missing = NULL;
	double longest = -1;

	for (uint64_t users = workload->users; users; users &= users - 1) {
		double trip = offer->site->round_trips[ocs_lowest(users)];

		if (isnan(trip)) {
			missing = missing ?: siting->users[ocs_lowest(users)];
		} else if (trip > longest) {
			longest = trip;
			farthest = siting->users[ocs_lowest(users)];
		}
	}
	offer->round_trip = farthest && !missing ? longest : NAN;
	/* 0.05 s and 50 ms may differ in their last bit. */
	if (longest > workload->latency * (1 + 1 / 1e12))
		return ocs_ruling("latency", OCS_NOT_MET,
				  "%s is %g ms away, over the %g ms allowed", farthest,
				  longest * 1e3, workload->latency * 1e3);
	if (isnan(offer->round_trip))
		return ocs_ruling("latency", OCS_NOT_KNOWN, "the site gives no round trip to %s",
				  missing ?: "any user");
	return ocs_ruling("latency", OCS_MET,
			  "%s, the farthest, is %g ms away, within the %g ms allowed", farthest,
			  longest * 1e3, workload->latency * 1e3);
}

static struct ocs_ruling judge_pin(const struct ocs_workload *workload,
				   const struct ocs_siting_site *site)
{
	if (site == workload->pin)
		return ocs_ruling("pin", OCS_MET, "it is pinned here");
	if (workload->n_sites > 1)
		return ocs_ruling("pin", OCS_MET, "only one of its sites must be %s",
				  workload->pin->name);
	return ocs_ruling("pin", OCS_NOT_MET, "it is pinned to %s", workload->pin->name);
}

static int make_offer(const struct ocs_siting *siting, const struct ocs_workload *workload,
		      struct ocs_offer *offer)
{
	const struct ocs_siting_site *site = offer->site;
	struct ocs_ruling latency = judge_latency(siting, workload, offer);
	double gap = site->egress - site->private_egress;
	int err;

	err = judge_room(workload, site, false, &offer->verdicts[offer->n_verdicts++]);
	if (workload->pin)
		offer->verdicts[offer->n_verdicts++] = judge_pin(workload, site);
	if (!isnan(workload->latency))
		offer->verdicts[offer->n_verdicts++] = latency;
	offer->answer = ocs_worst_answer(offer->verdicts, offer->n_verdicts);
	offer->staging = workload->data / site->link;
	offer->cost = workload->data * site->egress;
	offer->saving = workload->data * gap;
	offer->break_even = gap > 0 ? site->private_link / gap : NAN;
	return err;
}

/* The lower first, and the unknown last. */
static int compare_figures(double one, double other)
{
	return !!isnan(one) - !!isnan(other) ?: (one > other) - (one < other);
}

static int compare_offers(const void *left, const void *right, void *pin)
{
	const struct ocs_offer *one = left, *other = right;
	const int order[] = {
		(int)other->answer - (int)one->answer,
		(other->site == pin) - (one->site == pin),
		compare_figures(one->cost, other->cost),
		compare_figures(one->staging, other->staging),
		compare_figures(one->round_trip, other->round_trip),
	};

	for (size_t i = 0; i < ARRAY_SIZE(order); i++)
		if (order[i])
			return order[i];
	return (int)(one->site - other->site);
}

static struct ocs_ruling judge_sites(const struct ocs_workload *workload, size_t n_offers)
{
	uint32_t counts[OCS_MET + 1] = {}, wanted = workload->n_sites;
	enum ocs_answer answer = OCS_NOT_MET, at_pin = OCS_MET;

	for (const struct ocs_offer *o = workload->offers; o < workload->offers + n_offers; o++) {
		counts[o->answer]++;
		if (o->site == workload->pin)
			at_pin = o->answer;
	}
	if (counts[OCS_MET] + counts[OCS_NOT_KNOWN] >= wanted)
		answer = counts[OCS_MET] >= wanted ? OCS_MET : OCS_NOT_KNOWN;
	if (at_pin != OCS_MET && at_pin <= answer)
		return ocs_ruling("sites", at_pin, "it is pinned to %s, which %s",
				  workload->pin->name,
				  at_pin == OCS_NOT_MET ? "does not suit it" : "may not suit it");
	return ocs_ruling("sites", answer, "it needs %u site%s, and %u suit%s it%s", wanted,
			  ocs_plural(wanted), counts[OCS_MET], counts[OCS_MET] == 1 ? "s" : "",
			  counts[OCS_NOT_KNOWN]
				  ? ocs_text("; %u more may", counts[OCS_NOT_KNOWN]).text
				  : "");
}

static int rank_workload(const struct ocs_siting *siting, struct ocs_workload *workload)
{
	struct ocs_offer *offers = calloc(siting->n_sites, sizeof(*offers));
	int err = offers ? 0 : -ENOMEM;

	workload->offers = offers;
	for (size_t i = 0; i < siting->n_sites && !err; i++) {
		offers[i].site = &siting->sites[i];
		err = make_offer(siting, workload, &offers[i]);
	}
	if (err)
		return err;
	qsort_r(offers, siting->n_sites, sizeof(*offers), compare_offers, (void *)workload->pin);
	workload->verdict = judge_sites(workload, siting->n_sites);
	for (size_t i = 0; workload->verdict.answer == OCS_MET && i < workload->n_sites && !err;
	     i++) {
		offers[i].chosen = true;
		err = judge_room(workload, offers[i].site, true, offers[i].verdicts);
	}
	return err;
}

int ocs_siting_rank(struct ocs_siting *siting, struct ocs_error *error)
{
	for (int pinned = 1; pinned >= 0; pinned--)
		for (size_t i = 0; i < siting->n_workloads; i++)
			if (!!siting->workloads[i].pin == pinned &&
			    rank_workload(siting, &siting->workloads[i]))
				return ocs_no_memory(error);
	return 0;
}
