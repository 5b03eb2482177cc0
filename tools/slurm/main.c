// SPDX-License-Identifier: GPL-2.0-only
/* ocs-slurm, which runs beside slurmctld: its command line, and its calls from Slurm. */
#include <getopt.h>

#include "slurm.h"

#define EXIT_USAGE 2
#define DEFAULT_INTERVAL "30s"

static const char usage[] =
	"Usage: ocs-slurm config slurm.conf|topology.conf|topology.yaml [--pod NAME]\n"
	"       ocs-slurm sync [--dry-run]\n"
	"       ocs-slurm watch [--interval TIME] [--dry-run]\n"
	"\n"
	"Gives each Slurm job a slice. slurmctld runs it with no arguments, as both\n"
	"PrologSlurmctld and EpilogSlurmctld. Changes need CAP_NET_ADMIN.\n"
	"\n"
	"  config           print the pods' part of a file of Slurm; topology.yaml is untested\n"
	"  sync             drain the cubes that cannot join a slice, and resume those that can;\n"
	"                   delete the slices of ended jobs; requeue jobs whose slices broke\n"
	"  watch            sync at each event, and every TIME (" DEFAULT_INTERVAL ")\n"
	"  --pod NAME       only this pod\n"
	"  --dry-run        say what would happen; change nothing\n"
	"  -h, --help       print this help\n"
	"  -V, --version    print the version\n"
	"\n"
	"Example:\n"
	"  ocs-slurm config topology.conf >/etc/slurm/topology.conf\n";

static int run_hook(struct cluster *cluster, const char *context)
{
	const char *text = getenv("SLURM_JOB_ID") ?: "";
	uint32_t id;

	/* slurmctld throws away what its scripts print. */
	use_syslog = true;
	if (!ocs_scan_number(&text, UINT32_MAX, &id) || *text)
		return ocs_fail(&cluster->error, -EINVAL, "SLURM_JOB_ID is not a job id");
	if (set_owner(cluster, getenv("SLURM_CLUSTER_NAME") ?: ""))
		return -EINVAL;
	if (!strcmp(context, "prolog_slurmctld"))
		return prolog(cluster, id);
	if (!strcmp(context, "epilog_slurmctld"))
		return delete_slices_of(cluster, id);
	return ocs_fail(&cluster->error, -EINVAL,
			"this is for PrologSlurmctld and EpilogSlurmctld, not for %.40s", context);
}

static int config(struct cluster *cluster, const char *name, const char *pod)
{
	int err = take_pods(cluster, OCS_PART_HOSTS);

	if (err || !pod)
		return err
			       ?: print_config(stdout, name, cluster->pods, cluster->n_pods,
					       &cluster->error);
	for (size_t i = 0; i < cluster->n_pods; i++)
		if (!strcmp(cluster->pods[i]->pod.name, pod))
			return print_config(stdout, name, cluster->pods + i, 1, &cluster->error);
	return ocs_fail(&cluster->error, -EINVAL, "there is no pod '%.80s'", pod);
}

static int start_watch(struct cluster *cluster, const char *interval)
{
	uint64_t ms;

	if (ocs_parse_duration(interval, &ms, &cluster->error))
		return -EINVAL;
	if (ms < 1000)
		return ocs_fail(&cluster->error, -EINVAL, "--interval is at least 1s");
	return watch(cluster, ms);
}

static int dispatch(struct cluster *cluster, int argc, char **argv)
{
	static const struct option options[] = {
		{ "pod", required_argument, NULL, 'p' },
		{ "interval", required_argument, NULL, 'i' },
		{ "dry-run", no_argument, NULL, 'n' },
		{ "help", no_argument, NULL, 'h' },
		{ "version", no_argument, NULL, 'V' },
		{},
	};
	const char *context = getenv("SLURM_SCRIPT_CONTEXT"), *pod = NULL, *interval = NULL, *verb;
	int code;

	if (argc <= 1 && context)
		return run_hook(cluster, context);
	while ((code = getopt_long(argc, argv, "hV", options, NULL)) != -1) {
		if (code == 'h' || code == 'V') {
			fputs(code == 'h' ? usage : "ocs-slurm " OCS_VERSION "\n", stdout);
			return 0;
		}
		if (code == 'p')
			pod = optarg;
		else if (code == 'i')
			interval = optarg;
		else if (code == 'n')
			cluster->dry_run = true;
		else
			return EXIT_USAGE;
	}
	verb = optind < argc ? argv[optind++] : "";
	if (!strcmp(verb, "config") && argc - optind == 1 && !interval)
		return config(cluster, argv[optind], pod);
	if (!strcmp(verb, "sync") && argc == optind && !pod && !interval)
		return sync_all(cluster);
	if (!strcmp(verb, "watch") && argc == optind && !pod)
		return start_watch(cluster, interval ?: DEFAULT_INTERVAL);
	fputs(usage, stderr);
	return EXIT_USAGE;
}

int main(int argc, char **argv)
{
	struct cluster cluster = {};
	int status = dispatch(&cluster, argc, argv);

	if ((fflush(stdout) || ferror(stdout)) && !status)
		status = ocs_fail(&cluster.error, -EIO, "cannot write the output: %s",
				  strerror(errno));
	close_cluster(&cluster);
	if (status >= 0)
		return status;
	say("%s", cluster.error.message);
	return status == -EINVAL ? EXIT_USAGE : EXIT_FAILURE;
}
