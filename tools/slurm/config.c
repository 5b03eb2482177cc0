// SPDX-License-Identifier: GPL-2.0-only
/* Slurm's view of the pods: a node for each host, a leaf or a block for each cube. */
#include "slurm.h"

static void print_cube(FILE *file, const struct ocs_snapshot *pod, uint32_t cube)
{
	size_t count = ocs_hosts_a_cube(&pod->pod);

	print_hostlist(file, pod->hosts + cube * count, count);
}

static void print_partition(FILE *file, const struct ocs_snapshot *pod)
{
	fputs("NodeName=", file);
	print_hostlist(file, pod->hosts, pod->n_hosts);
	fprintf(file, "\nPartitionName=%s Nodes=", pod->pod.name);
	print_hostlist(file, pod->hosts, pod->n_hosts);
	fprintf(file, " MinNodes=%u OverSubscribe=EXCLUSIVE\n", ocs_hosts_a_cube(&pod->pod));
}

static void print_tree(FILE *file, const struct ocs_snapshot *pod)
{
	const char *name = pod->pod.name;

	for (uint32_t cube = 0; cube < pod->pod.n_cubes; cube++) {
		fprintf(file, "SwitchName=%s-c%u Nodes=", name, cube);
		print_cube(file, pod, cube);
		fputc('\n', file);
	}
	fprintf(file, "SwitchName=%s-pod Switches=%s-c[0-%u]\n", name, name, pod->pod.n_cubes - 1);
}

static void print_blocks(FILE *file, const struct ocs_snapshot *pod)
{
	fprintf(file,
		"- topology: \"%s\"\n  cluster_default: false\n  block:\n"
		"    block_sizes: [%u]\n    blocks:\n",
		pod->pod.name, ocs_hosts_a_cube(&pod->pod));
	for (uint32_t cube = 0; cube < pod->pod.n_cubes; cube++) {
		fprintf(file, "      - block: \"%s-c%u\"\n        nodes: \"", pod->pod.name, cube);
		print_cube(file, pod, cube);
		fputs("\"\n", file);
	}
}

static const struct format {
	const char *name;
	const char *head;
	void (*print)(FILE *file, const struct ocs_snapshot *pod);
} formats[] = {
	{ "slurm.conf", "# Include it after a NodeName=DEFAULT line that describes a host.\n",
	  print_partition },
	{ "topology.conf", "# No switch joins two pods, so no job spans them.\n", print_tree },
	{ "topology.yaml",
	  "# For Slurm 25.05 or later, and UNTESTED: no Slurm has read this format from us.\n"
	  "# Add Topology=POD to the partition of each pod.\n"
	  "---\n- topology: \"_flat\"\n  cluster_default: true\n  flat: true\n",
	  print_blocks },
};

static int check_pod(const struct ocs_snapshot *pod, struct hostlist *all, struct ocs_error *error)
{
	size_t n_hosts = (size_t)pod->pod.n_cubes * ocs_hosts_a_cube(&pod->pod);

	if (pod->n_hosts < n_hosts)
		return ocs_fail(error, -EINVAL,
				"%zu hosts of pod %s have no name; give their node names as host-names in its description",
				n_hosts - pod->n_hosts, pod->pod.name);
	if (!strcasecmp(pod->pod.name, "default"))
		return ocs_fail(error, -EINVAL, "Slurm allows no partition called %s",
				pod->pod.name);
	for (size_t i = 0; i < n_hosts; i++) {
		const char *name = pod->hosts[i].name;

		if (!strcasecmp(name, "default") || !strcasecmp(name, "all"))
			return ocs_fail(error, -EINVAL, "Slurm allows no node called %s", name);
		if (!OCS_PUSH(all->names, all->count))
			return ocs_no_memory(error);
		ocs_copy_name(all->names[all->count - 1].text, name);
	}
	return 0;
}

static int check_pods(struct ocs_snapshot *const *pods, size_t count, struct ocs_error *error)
{
	struct hostlist all = {};
	int err = count ? 0 : ocs_fail(error, -ENODEV, "there is no pod");

	for (size_t i = 0; i < count && !err; i++)
		err = check_pod(pods[i], &all, error);
	sort_hostlist(&all);
	for (size_t i = 1; i < all.count && !err; i++)
		if (!strcmp(all.names[i - 1].text, all.names[i].text))
			err = ocs_fail(error, -EINVAL, "two pods have a host called %s",
				       all.names[i].text);
	free(all.names);
	return err;
}

int print_config(FILE *file, const char *name, struct ocs_snapshot *const *pods, size_t count,
		 struct ocs_error *error)
{
	for (const struct format *it = formats; it < formats + ARRAY_SIZE(formats); it++) {
		int err;

		if (strcmp(it->name, name))
			continue;
		err = check_pods(pods, count, error);
		if (err)
			return err;
		fprintf(file, "# Made by 'ocs-slurm config %s'.\n%s", name, it->head);
		for (size_t i = 0; i < count; i++)
			it->print(file, pods[i]);
		return 0;
	}
	return ocs_fail(error, -EINVAL, "'%.40s' is not slurm.conf, topology.conf or topology.yaml",
			name);
}
