// SPDX-License-Identifier: LGPL-2.1-or-later
/* Filling in a verdict. */
#include <stdarg.h>
#include <stdio.h>

#include "survey.h"

static const char *const kinds[] = {
	[OCS_KIND_SWITCH_FAILED] = "switch-failed",
	[OCS_KIND_SWITCH_UNREACHABLE] = "switch-unreachable",
	[OCS_KIND_CHIP_FAILED] = "chip-failed",
	[OCS_KIND_UNBUILT] = "unbuilt",
	[OCS_KIND_CONFLICT] = "conflict",
	[OCS_KIND_LAYOUT] = "layout",
	[OCS_KIND_DISCONNECTED] = "disconnected",
	[OCS_KIND_MIRROR] = "mirror",
	[OCS_KIND_MISSING] = "missing",
	[OCS_KIND_EXTRA] = "extra",
	[OCS_KIND_BLOCKED] = "blocked",
	[OCS_KIND_CROSSED] = "crossed",
	[OCS_KIND_MISWIRED] = "miswired",
	[OCS_KIND_POLARITY] = "polarity",
	[OCS_KIND_DARK] = "dark",
	[OCS_KIND_LOSS] = "loss",
	[OCS_KIND_DRIFT] = "drift",
	[OCS_KIND_LINK_DOWN] = "link-down",
	[OCS_KIND_UNCHECKED] = "unchecked",
};

const char *ocs_evidence_name(enum ocs_evidence evidence)
{
	switch (evidence) {
	case OCS_EVIDENCE_CIRCUITS:
		return "circuits";
	case OCS_EVIDENCE_LIGHT:
		return "light";
	case OCS_EVIDENCE_NEIGHBOURS:
		return "neighbours";
	}
	return NULL;
}

__attribute__((format(printf, 3, 0))) static void set_message(struct ocs_survey *survey,
							      char **message, const char *format,
							      va_list args)
{
	if (vasprintf(message, format, args) < 0) {
		*message = NULL;
		survey->out_of_memory = true;
	}
}

void ocs_find(struct ocs_survey *survey, enum ocs_kind kind, const uint32_t *ports, size_t n_ports,
	      const char *format, ...)
{
	struct ocs_verdict *verdict = survey->verdict;
	struct ocs_finding *finding;
	bool is_new = !n_ports;
	va_list args;

	for (size_t i = 0; i < n_ports; i++) {
		is_new |= !(survey->blamed[ports[i]] & 1U << kind);
		survey->blamed[ports[i]] |= 1U << kind;
	}
	if (!is_new)
		return;
	finding = OCS_PUSH(verdict->findings, verdict->n_findings);
	if (finding)
		finding->ports = calloc(n_ports + 1, sizeof(*finding->ports));
	if (!finding || !finding->ports) {
		survey->out_of_memory = true;
		return;
	}
	finding->kind = kinds[kind];
	finding->miswired = kind == OCS_KIND_CROSSED || kind == OCS_KIND_MISWIRED ||
			    kind == OCS_KIND_POLARITY || kind == OCS_KIND_LINK_DOWN;
	for (; finding->n_ports < n_ports; finding->n_ports++)
		finding->ports[finding->n_ports] = ocs_portmap_name(&survey->map,
								    ports[finding->n_ports]);
	va_start(args, format);
	set_message(survey, &finding->message, format, args);
	va_end(args);
}

/* A switch that is not up is one finding, however many circuits go through it. */
void ocs_find_switch(struct ocs_survey *survey, const struct ocs_switch *sw, uint32_t n_circuits)
{
	struct ocs_text cost = {};

	if (survey->switch_blamed[sw->id])
		return;
	survey->switch_blamed[sw->id] = true;
	if (n_circuits)
		cost = ocs_text(" (%u circuit%s)", n_circuits, ocs_plural(n_circuits));
	if (sw->state == OCS_SWITCH_STATE_FAILED)
		ocs_find(survey, OCS_KIND_SWITCH_FAILED, NULL, 0,
			 "%s is dark%s; restore its power, and its circuits come back by themselves",
			 sw->name, cost.text);
	else
		ocs_find(survey, OCS_KIND_SWITCH_UNREACHABLE, NULL, 0,
			 "%s does not answer%s; its light is presumed on; check it and its driver",
			 sw->name, cost.text);
	ocs_add_gap(survey, sw->name, "it could not be read back");
}

void ocs_add_gap(struct ocs_survey *survey, const char *subject, const char *format, ...)
{
	struct ocs_gap *gap = OCS_PUSH(survey->verdict->gaps, survey->verdict->n_gaps);
	va_list args;

	if (!gap) {
		survey->out_of_memory = true;
		return;
	}
	gap->subject = ocs_text("%s", subject);
	va_start(args, format);
	set_message(survey, &gap->message, format, args);
	va_end(args);
}

struct ocs_error ocs_socket_text(const struct ocs_survey *survey, uint32_t port)
{
	const struct ocs_cable *cable = ocs_cable_on(&survey->map, port);
	struct ocs_error text;

	ocs_error_set(&text, "%s", ocs_portmap_text(&survey->map, port).text);
	if (cable)
		ocs_error_add(&text, " (%s)",
			      ocs_end_text(&survey->map.snapshot->pod, cable->end).text);
	return text;
}

void ocs_verdict_release(struct ocs_verdict *verdict)
{
	for (size_t i = 0; i < verdict->n_findings; i++) {
		free(verdict->findings[i].message);
		free(verdict->findings[i].ports);
	}
	for (size_t i = 0; i < verdict->n_gaps; i++)
		free(verdict->gaps[i].message);
	free(verdict->findings);
	free(verdict->gaps);
	*verdict = (struct ocs_verdict){};
}
