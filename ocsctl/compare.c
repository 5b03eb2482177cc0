// SPDX-License-Identifier: GPL-2.0-only
/* Fabrics side by side. */
#include <math.h>

#include "ocsctl.h"

#define MODEL "This is a model, not a measurement: it counts hops and link rates, and no software."
/* Closer than this, the model cannot tell two fabrics apart. */
#define TIE 1.01

static const struct {
	const char *name;
	const char *key;
	double (*time)(const struct ocs_network *network, double bytes);
} collectives[] = {
	{ "All-reduce", "all_reduce", ocs_all_reduce_time },
	{ "All-to-all", "all_to_all", ocs_all_to_all_time },
};

/**
 * struct comparison - the fabrics, built for one number of chips
 * @file: their parameters
 * @networks: one for each
 * @absent: why one cannot be built; an empty message if it can
 */
struct comparison {
	struct ocs_fabrics file;
	struct ocs_network networks[OCS_MAX_FABRICS];
	struct ocs_error absent[OCS_MAX_FABRICS];
};

#define for_each_built(i, comparison) \
	for (size_t(i) = 0; ((i) = next_built(comparison, i)) < (comparison)->file.n_fabrics; (i)++)

static size_t next_built(const struct comparison *comparison, size_t i)
{
	while (i < comparison->file.n_fabrics && *comparison->absent[i].message)
		i++;
	return i;
}

static void put_formatted(struct output *out, const char *key, double value, int decimals)
{
	char text[48];

	snprintf(text, sizeof(text), "%.*f", decimals, value);
	put_figure(out, key, value, text);
}

static void put_rate(struct output *out, const char *key, double rate)
{
	char text[sizeof(struct ocs_text) + sizeof("/s")];

	snprintf(text, sizeof(text), "%s/s", ocs_size_text(rate).text);
	put_figure(out, key, rate, text);
}

static struct json_object *times_json(const struct ocs_fabrics *file,
				      const struct ocs_network *network)
{
	struct json_object *array = must(json_object_new_array());

	for (const struct ocs_message *m = file->messages; m < file->messages + file->n_messages;
	     m++) {
		struct json_object *object = append(array, json_object_new_object());

		add_text(object, "message", m->name);
		add_figure(object, "bytes", m->bytes);
		for (size_t i = 0; i < ARRAY_SIZE(collectives); i++)
			add_figure(object, collectives[i].key,
				   collectives[i].time(network, m->bytes));
	}
	return array;
}

static void put_fabric(struct output *out, const struct comparison *comparison, size_t i)
{
	const struct ocs_fabrics *file = &comparison->file;
	const struct ocs_network *network = &comparison->networks[i];
	const char *absent = comparison->absent[i].message;
	const struct ocs_tier *whole = &network->whole;
	struct json_object *notes = must(json_object_new_array());
	double built = *absent ? NAN : 1;

	begin_record(out);
	put_text(out, "fabric", file->fabrics[i].name);
	put_text(out, "layout", *absent ? NULL : network->layout.text);
	put_maybe(out, "chips", !*absent, whole->size);
	put_formatted(out, "switches", built * whole->switches, 0);
	put_formatted(out, "links", built * whole->links, 0);
	put_formatted(out, "mean_hops", built * whole->mean_hops, 2);
	put_maybe(out, "diameter", !*absent, whole->diameter);
	put_rate(out, "chip_rate", built * whole->injection);
	put_rate(out, "all_to_all_rate", built * whole->all_to_all);
	out->json_only = true;
	put_figure(out, "all_to_all_doubt", built * network->doubt, "");
	put_json(out, "times", *absent ? NULL : times_json(file, network));
	put_text(out, "absent", *absent ? absent : NULL);
	put_text(out, "model", MODEL);
	if (*file->uncertain)
		append(notes, json_object_new_string(file->uncertain));
	if (*file->fabrics[i].uncertain)
		append(notes, json_object_new_string(file->fabrics[i].uncertain));
	put_json(out, "uncertain", notes);
	end_record(out);
}

static void print_times(struct output *out, const struct comparison *comparison, size_t which)
{
	const struct ocs_fabrics *file = &comparison->file;
	double (*time)(const struct ocs_network *network, double bytes) = collectives[which].time;

	printf("\n%s; * marks the fastest, within 1%%:\n", collectives[which].name);
	begin_list(out);
	for_each_built(i, comparison) {
		begin_record(out);
		put_text(out, "fabric", file->fabrics[i].name);
		for (size_t m = 0; m < file->n_messages; m++) {
			double bytes = file->messages[m].bytes, best = INFINITY;
			double seconds = time(&comparison->networks[i], bytes);
			char text[sizeof(struct ocs_text) + 2];

			for_each_built(j, comparison)
				best = fmin(best, time(&comparison->networks[j], bytes));
			snprintf(text, sizeof(text), "%s%s", seconds <= best * TIE ? "* " : "",
				 ocs_seconds_text(seconds).text);
			put_figure(out, file->messages[m].name, seconds, text);
		}
		end_record(out);
	}
	end_list(out, "no fabric can be built");
}

static void print_note(const char *name, const char *note)
{
	int column = *note ? printf("  %s:", name) : 0;

	while (*note) {
		int length = (int)strcspn(note, "\n ");

		if (column + length >= 80)
			column = printf("\n   ") - 1;
		column += printf(" %.*s", length, note);
		note += length + strspn(note + length, "\n ");
	}
	if (column)
		putchar('\n');
}

static void print_rest(struct output *out, struct comparison *comparison)
{
	struct ocs_fabrics *file = &comparison->file;
	bool has_notes = *file->uncertain;

	for (size_t i = 0; i < file->n_fabrics; i++) {
		print_note(file->fabrics[i].name, comparison->absent[i].message);
		if (comparison->networks[i].doubt > 2 * (TIE - 1))
			printf("  %s: the best routes may raise all-to-all by up to %.1f%%\n",
			       file->fabrics[i].name, 100 * comparison->networks[i].doubt);
		has_notes |= *file->fabrics[i].uncertain;
	}
	printf("\nEach chip puts in");
	for (size_t m = 0; m < file->n_messages; m++)
		printf("%s %s for %s", m ? "," : "", ocs_size_text(file->messages[m].bytes).text,
		       file->messages[m].name);
	printf(".\n");
	for (size_t i = 0; i < ARRAY_SIZE(collectives); i++)
		print_times(out, comparison, i);
	printf("\n%s\n%s", MODEL, has_notes ? "Uncertain inputs (see --print-fabrics):\n" : "");
	make_printable(file->uncertain);
	print_note("all", file->uncertain);
	for_each_built(i, comparison) {
		make_printable(file->fabrics[i].uncertain);
		print_note(file->fabrics[i].name, file->fabrics[i].uncertain);
	}
}

static int compare_file(struct call *call, const struct ocs_file *file,
			struct comparison *comparison)
{
	uint32_t chips = 0;
	int err;

	err = number_option(call, OPT_CHIPS, 2, OCS_MAX_FABRIC_CHIPS, &chips);
	if (!err && !chips)
		return fail(call, -EINVAL, "say for how many chips, as in --chips 1024");
	err = err ?: ocs_fabrics_parse(file, &comparison->file, &call->error);
	for (size_t i = 0; !err && i < comparison->file.n_fabrics; i++) {
		err = ocs_fabric_build(&comparison->file.fabrics[i], chips,
				       &comparison->networks[i], &call->error);
		if (err == -EDOM) {
			comparison->absent[i] = call->error;
			err = 0;
		}
	}
	if (err)
		return err;
	begin_list(&call->out);
	for (size_t i = 0; i < comparison->file.n_fabrics; i++)
		put_fabric(&call->out, comparison, i);
	end_list(&call->out, "");
	if (!call->out.json)
		print_rest(&call->out, comparison);
	return EXIT_DONE;
}

static int print_fabrics(struct call *call)
{
	const char *text = ocs_default_fabrics().data;

	if (call->options[OPT_FABRICS] || call->options[OPT_CHIPS])
		return fail(call, -EINVAL, "--print-fabrics goes with no other option");
	if (!call->out.json) {
		fputs(text, stdout);
		return EXIT_DONE;
	}
	begin_record(&call->out);
	put_text(&call->out, "yaml", text);
	end_record(&call->out);
	return EXIT_DONE;
}

static int compare(struct call *call)
{
	const char *path = call->options[OPT_FABRICS];
	struct ocs_file file = ocs_default_fabrics();
	struct comparison *comparison;
	int err;

	if (call->options[OPT_PRINT_FABRICS])
		return print_fabrics(call);
	comparison = must(calloc(1, sizeof(*comparison)));
	err = path ? ocs_file_read(path, &file, &call->error) : 0;
	err = err ?: compare_file(call, &file, comparison);
	if (path)
		ocs_file_release(&file);
	free(comparison);
	return err;
}

const struct command compare_commands[] = {
	{ "topo", "compare", "", 0, 0, TAKES(OPT_CHIPS, OPT_FABRICS, OPT_PRINT_FABRICS), compare,
	  .summary = "Model tori, graphs, fat trees and racks side by side",
	  .example = "topo compare --chips 1024", .offline = true,
	  .details =
		  "Gives switches, links and hops, and modelled times for all-reduce and all-to-all.\n"
		  "To change a rate or a message size, or to add a fabric, edit what --print-fabrics\n"
		  "prints and pass it with --fabrics.",
	  .meanings = MEANINGS({ OPT_CHIPS, "size each fabric for this many chips" }) },
	{},
};
