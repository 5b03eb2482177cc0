// SPDX-License-Identifier: GPL-2.0-only
/* Version 0.0.4 of Prometheus's text format. */
#include "metrics.h"

struct metric metric_begin(FILE *out, const char *name, const char *type, const char *help)
{
	fprintf(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
	return (struct metric){ out, name };
}

/* The kernel has made sure that users' text is UTF-8. */
static void put_escaped(FILE *out, const char *text)
{
	for (; *text; text++) {
		if (strchr("\\\"\n", *text))
			putc_unlocked('\\', out);
		putc_unlocked(*text == '\n' ? 'n' : *text, out);
	}
}

void metric_put(struct metric metric, const char *const *labels, double value)
{
	fputs(metric.name, metric.out);
	for (const char *const *label = labels; label && *label; label += 2) {
		fprintf(metric.out, "%c%s=\"", label == labels ? '{' : ',', *label);
		put_escaped(metric.out, label[1]);
		fputs(label[2] ? "\"" : "\"}", metric.out);
	}
	fprintf(metric.out, " %.15g\n", value);
}
