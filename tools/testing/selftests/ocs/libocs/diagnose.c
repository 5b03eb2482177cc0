// SPDX-License-Identifier: GPL-2.0-only
/*
 * diagnose verify|audit|light CASES SEED
 *
 * Plants one to three random faults in the only simulated pod, has libocs look
 * for them, and prints the score as JSON. What was missed goes to stderr.
 */
#include <ocs/ocs.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_FAULTS 3

struct score {
	unsigned int faults, hidden, missed, findings, candidates, spurious, false_alarms;
};

static struct ocs_client *client;
static struct ocs_snapshot *pod;
static struct ocs_error error;
static struct score score;
static const char *mode;
static uint64_t seed;

static void must(int err)
{
	if (err) {
		fprintf(stderr, "%s\n", error.message);
		exit(1);
	}
}

static uint32_t roll(size_t limit)
{
	seed = seed * 6364136223846793005 + 1442695040888963407;
	return limit ? (seed >> 33) % limit : 0;
}

static bool is_verify(void)
{
	return !strcmp(mode, "verify");
}

static bool is_duplex(void)
{
	return pod->cables->port[OCS_SIDE_A] && pod->cables->port[OCS_SIDE_B];
}

static bool same(const struct ocs_port_name *one, const struct ocs_port_name *other)
{
	return !strcmp(one->sw, other->sw) && one->side == other->side &&
	       one->number == other->number;
}

static struct ocs_port_name port_named(const char *sw, enum ocs_side side, uint32_t number)
{
	struct ocs_port_name port = { .side = side, .number = number };

	snprintf(port.sw, sizeof(port.sw), "%s", sw);
	return port;
}

/* The port across the slice's circuit from @port; number 0 if it is in none. */
static struct ocs_port_name partner(const struct ocs_snapshot *slice,
				    const struct ocs_port_name *port)
{
	for (size_t i = 0; slice && i < slice->n_circuits; i++)
		if (slice->circuits[i].port[port->side] == port->number &&
		    !strcmp(slice->circuits[i].switch_name, port->sw))
			return port_named(port->sw, !port->side,
					  slice->circuits[i].port[!port->side]);
	return port_named(port->sw, !port->side, 0);
}

/* Half of the time on the switch @near, because faults there confuse each other the most. */
static struct ocs_port_name any_port(const struct ocs_snapshot *slice, const char *near)
{
	for (bool far = !near || roll(2);;) {
		const struct ocs_cable *cable = &pod->cables[roll(pod->n_cables)];
		enum ocs_side side = roll(2);
		struct ocs_port_name port =
			port_named(ocs_switch_by_id(pod, cable->switch_id)->name, side,
				   cable->port[side]);

		if (slice) {
			const struct ocs_circuit *circuit =
				&slice->circuits[roll(slice->n_circuits)];

			port = port_named(circuit->switch_name, side, circuit->port[side]);
		}
		if (port.number && (far || !strcmp(port.sw, near)))
			return port;
	}
}

static bool is_taken(const struct ocs_sim_fault_spec *faults, size_t count,
		     const struct ocs_port_name *port)
{
	for (size_t i = 0; i < count; i++)
		if (same(&faults[i].port, port) || same(&faults[i].peer, port))
			return true;
	return false;
}

static void invent(struct ocs_sim_fault_spec *faults, size_t count,
		   const struct ocs_snapshot *slice)
{
	static const enum ocs_sim_fault kinds[] = { OCS_SIM_FAULT_STUCK, OCS_SIM_FAULT_CUT,
						    OCS_SIM_FAULT_CUT,	 OCS_SIM_FAULT_DIRTY,
						    OCS_SIM_FAULT_DIRTY, OCS_SIM_FAULT_CROSS,
						    OCS_SIM_FAULT_CROSS, OCS_SIM_FAULT_CROSS,
						    OCS_SIM_FAULT_CROSS, OCS_SIM_FAULT_OFFLINE };
	struct ocs_sim_fault_spec *fault = &faults[count];

	do {
		*fault = (struct ocs_sim_fault_spec){
			.fault = kinds[roll(sizeof(kinds) / sizeof(*kinds))]
		};
		fault->port = any_port(slice, count ? faults->port.sw : NULL);
		/* An audit has no baseline, so it sees only a loss that is over the budget. */
		if (fault->fault == OCS_SIM_FAULT_DIRTY)
			fault->loss = (slice ? 100 : 230) + roll(500);
		if (fault->fault == OCS_SIM_FAULT_CROSS && is_duplex() && !roll(4))
			fault->peer = port_named(fault->port.sw, !fault->port.side,
						 fault->port.number);
		else if (fault->fault == OCS_SIM_FAULT_CROSS)
			fault->peer = any_port(roll(2) ? slice : NULL, fault->port.sw);
	} while (is_taken(faults, count, &fault->port) || same(&fault->port, &fault->peer) ||
		 (fault->peer.number && is_taken(faults, count, &fault->peer)));
}

static void check(struct ocs_verdict *verdict)
{
	const struct ocs_audit audit = { .light_only = !strcmp(mode, "light") };

	must(is_verify() ? ocs_slice_verify(client, NULL, "s", 0, verdict, &error)
			 : ocs_pod_audit(client, &audit, verdict, &error));
}

static bool names(const struct ocs_finding *finding, const struct ocs_port_name *port, bool whole)
{
	size_t length = strlen(port->sw);

	if (whole)
		return !strncmp(finding->kind, "switch-", 7) &&
		       !strncmp(finding->message, port->sw, length) &&
		       finding->message[length] == ' ';
	for (size_t i = 0; i < finding->n_ports; i++)
		if (same(&finding->ports[i], port))
			return true;
	return false;
}

static bool is_named(const struct ocs_verdict *verdict, const struct ocs_port_name *port,
		     bool whole)
{
	for (size_t i = 0; i < verdict->n_findings; i++)
		if (names(&verdict->findings[i], port, whole))
			return true;
	return false;
}

/* Can light pass this port at all, so that a fault of its fibre could show? */
static bool is_testable(const struct ocs_sim_fault_spec *faults, size_t count,
			const struct ocs_snapshot *slice, const struct ocs_port_name *port)
{
	struct ocs_port_name across = partner(slice, port);

	for (size_t i = 0; i < count; i++)
		if ((faults[i].fault == OCS_SIM_FAULT_OFFLINE &&
		     !strcmp(faults[i].port.sw, port->sw)) ||
		    (faults[i].fault == OCS_SIM_FAULT_STUCK && same(&faults[i].port, &across)))
			return false;
	return port->number && (!slice || across.number);
}

static void plant_all(const struct ocs_sim_fault_spec *faults, size_t count,
		      const struct ocs_sim_fault_spec *except)
{
	struct ocs_transaction transaction;

	for (const struct ocs_sim_fault_spec *f = faults; f < faults + count; f++) {
		/* A stuck mirror shows only when it has to move. */
		bool must_move = f->fault == OCS_SIM_FAULT_STUCK && is_verify();

		if (f == except)
			continue;
		if (must_move)
			ocs_circuit_delete(client, &f->port, OCS_FORCE, &transaction, &error);
		must(ocs_sim_plant(client, f, 0, &error));
	}
	for (const struct ocs_sim_fault_spec *f = faults; f < faults + count; f++)
		if (f->fault == OCS_SIM_FAULT_STUCK && is_verify())
			ocs_switch_sync(client, f->port.sw, 0, &transaction, &error);
}

static void repair_all(const struct ocs_sim_fault_spec *faults, size_t count)
{
	for (size_t i = 0; i < 2 * count; i++) {
		struct ocs_port_name sw = i % 2 ? faults[i / 2].peer : faults[i / 2].port;

		sw.number = 0;
		must(*sw.sw ? ocs_sim_repair(client, &sw, 0, &error) : 0);
	}
}

/* A hash of all that a verification can see, with the faults but @except in place. */
static uint64_t evidence(const struct ocs_sim_fault_spec *faults, size_t count,
			 const struct ocs_sim_fault_spec *except)
{
	const struct ocs_query query = { .parts = OCS_PART_WIRING | OCS_PART_NEIGHBOURS };
	struct ocs_snapshot *seen;
	uint64_t hash = 0;

	repair_all(faults, count);
	plant_all(faults, count, except);
	must(ocs_snapshot_take(client, &query, &seen, &error));
	for (const struct ocs_circuit *c = seen->wiring; c < seen->wiring + seen->n_wiring; c++)
		hash = ((hash * 31 + c->cause) * 31 + c->no_source) * 1000003 + c->loss;
	for (size_t i = 0; i < seen->n_neighbours; i++) {
		const struct ocs_end *peer = &seen->neighbours[i].link.peer;

		hash = (hash * 31 + seen->neighbours[i].heard) * 1000003 +
		       (peer->cube * 64 + peer->chip) * 6 + peer->dir;
	}
	ocs_snapshot_free(seen);
	return hash;
}

/*
 * A fault is hidden if the evidence is the same without it, or without both it and another, as
 * when two crossings cancel.
 */
static bool is_hidden(const struct ocs_sim_fault_spec *faults, size_t count,
		      const struct ocs_sim_fault_spec *fault)
{
	struct ocs_sim_fault_spec others[MAX_FAULTS];
	size_t n_others = 0;
	uint64_t with;

	/* Light alone cannot tell one sender from another. */
	if (!is_verify())
		return !strcmp(mode, "light") && is_duplex() && fault->peer.number &&
		       fault->port.side == OCS_SIDE_A && fault->peer.side == OCS_SIDE_A;
	for (size_t i = 0; i < count; i++)
		if (&faults[i] != fault)
			others[n_others++] = faults[i];
	with = evidence(faults, count, NULL);
	if (with == evidence(faults, count, fault))
		return true;
	for (size_t i = 0; i < n_others; i++)
		if (with == evidence(others, n_others, &others[i]))
			return true;
	return false;
}

static void tell(const struct ocs_sim_fault_spec *faults, size_t count,
		 const struct ocs_verdict *verdict, const char *what)
{
	fprintf(stderr, "%s:", what);
	for (const struct ocs_sim_fault_spec *f = faults; f < faults + count; f++)
		fprintf(stderr, " [fault %d %s %s]", f->fault,
			ocs_port_text(f->port.sw, f->port.side, f->port.number).text,
			f->peer.number
				? ocs_port_text(f->peer.sw, f->peer.side, f->peer.number).text
				: "");
	for (size_t i = 0; i < verdict->n_findings; i++)
		fprintf(stderr, "\n  %s", verdict->findings[i].message);
	fputc('\n', stderr);
}

static void judge_faults(const struct ocs_sim_fault_spec *faults, size_t count,
			 const struct ocs_snapshot *slice, const struct ocs_verdict *verdict)
{
	for (const struct ocs_sim_fault_spec *f = faults; f < faults + count; f++) {
		bool whole = f->fault == OCS_SIM_FAULT_OFFLINE, shows = whole;
		bool found = !whole || is_named(verdict, &f->port, true);

		for (int i = 0; i < 2 && !whole; i++) {
			const struct ocs_port_name *port = i ? &f->peer : &f->port;

			if (!is_testable(faults, count, slice, port))
				continue;
			shows = true;
			found &= is_named(verdict, port, false);
		}
		if (!found && is_hidden(faults, count, f)) {
			found = true;
			shows = false;
		}
		score.faults++;
		score.hidden += !shows;
		score.missed += !found;
		if (!found)
			tell(faults, count, verdict, "missed");
	}
}

static void judge_findings(const struct ocs_sim_fault_spec *faults, size_t count,
			   const struct ocs_verdict *verdict)
{
	for (const struct ocs_finding *finding = verdict->findings;
	     finding < verdict->findings + verdict->n_findings; finding++) {
		bool true_one = false;

		for (const struct ocs_sim_fault_spec *f = faults; f < faults + count; f++)
			true_one |= names(finding, &f->port, f->fault == OCS_SIM_FAULT_OFFLINE) ||
				    names(finding, &f->peer, false);
		score.findings++;
		score.candidates += finding->n_ports ?: 1;
		score.spurious += !true_one;
		if (!true_one)
			tell(faults, count, verdict, "spurious");
	}
}

/* A random torus on random cubes. Returns its circuits. */
static struct ocs_snapshot *make_slice(void)
{
	const struct ocs_query query = { .parts = OCS_PART_CIRCUITS, .slice = "s" };
	struct ocs_request request = { .name = "s" };
	struct ocs_snapshot *slice;
	struct ocs_result result;
	char on[256];
	int err;

	do {
		for (uint32_t i = 0, used = 0; i < 24; i++)
			used += snprintf(on + used, sizeof(on) - used, "c%u,",
					 roll(pod->pod.n_cubes));
		for (int i = 0; i < 3; i++)
			request.shape[i] = pod->pod.cube_size[i] * (1 + roll(4));
		request.twisted = !roll(3);
		request.on = on;
		err = ocs_slice_create(client, &request, &result, &error);
		if (!err && !result.transaction.added)
			err = ocs_slice_delete(client, &request, &result.transaction, &error) ?: -1;
		ocs_result_release(&result);
	} while (err);
	must(ocs_snapshot_take(client, &query, &slice, &error));
	return slice;
}

static void run_case(bool check_healthy)
{
	struct ocs_snapshot *slice = is_verify() ? make_slice() : NULL;
	struct ocs_sim_fault_spec faults[MAX_FAULTS];
	size_t count = 1 + roll(MAX_FAULTS);
	struct ocs_transaction transaction;
	struct ocs_verdict verdict;

	if (check_healthy) {
		check(&verdict);
		score.false_alarms += !!verdict.n_findings;
		ocs_verdict_release(&verdict);
	}
	for (size_t i = 0; i < count; i++)
		invent(faults, i, slice);
	plant_all(faults, count, NULL);
	check(&verdict);
	judge_faults(faults, count, slice, &verdict);
	judge_findings(faults, count, &verdict);
	ocs_verdict_release(&verdict);

	repair_all(faults, count);
	must(ocs_slice_delete(client, &(struct ocs_request){ .name = "s" }, &transaction, &error));
	ocs_snapshot_free(slice);
}

int main(int argc, char **argv)
{
	const struct ocs_query query = { .parts = OCS_PART_CABLES | OCS_PART_SWITCHES };
	unsigned long cases;

	if (argc != 4)
		return 2;
	mode = argv[1];
	cases = strtoul(argv[2], NULL, 10);
	seed = strtoull(argv[3], NULL, 10);
	must(ocs_open(&client, &error));
	must(ocs_snapshot_take(client, &query, &pod, &error));
	/* Every slice is new, while every audit of the healthy pod would be the same. */
	for (unsigned long i = 0; i < cases; i++)
		run_case(is_verify() || !i || i == cases - 1);
	printf("{\"cases\": %lu, \"faults\": %u, \"hidden\": %u, \"missed\": %u, ", cases,
	       score.faults, score.hidden, score.missed);
	printf("\"findings\": %u, \"candidates\": %u, ", score.findings, score.candidates);
	printf("\"spurious\": %u, \"false_alarms\": %u}\n", score.spurious, score.false_alarms);
	return 0;
}
