/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * DOC: ocs/verify.h
 *
 * Judging what the hardware reports. client.h has the calls that gather it and judge it.
 */
#ifndef OCS_VERIFY_H
#define OCS_VERIFY_H

#include <ocs/names.h>

#pragma GCC visibility push(default)
#ifdef __cplusplus
extern "C" {
#endif

/**
 * enum ocs_evidence - a kind of evidence
 * @OCS_EVIDENCE_CIRCUITS: the circuits that the switches read back
 * @OCS_EVIDENCE_LIGHT: power and loss
 * @OCS_EVIDENCE_NEIGHBOURS: whom each link end hears
 */
enum ocs_evidence {
	OCS_EVIDENCE_CIRCUITS = 1 << 0,
	OCS_EVIDENCE_LIGHT = 1 << 1,
	OCS_EVIDENCE_NEIGHBOURS = 1 << 2,
};

/**
 * struct ocs_finding - one fault, by its root cause
 * @kind: a word from the list in Documentation/faults.rst
 * @message: what is wrong and what to do
 * @ports: the fewest ports that can be to blame
 * @n_ports: the length of @ports
 * @miswired: only link ends can see it, and it takes links down
 */
struct ocs_finding {
	const char *kind;
	char *message;
	struct ocs_port_name *ports;
	size_t n_ports;
	bool miswired;
};

/**
 * struct ocs_gap - something that could not be checked
 * @subject: a kind of evidence, a switch or a cube
 * @message: why not
 */
struct ocs_gap {
	struct ocs_text subject;
	char *message;
};

/**
 * struct ocs_verdict - the result of a verification or an audit
 * @evidence: the kinds of evidence that it had, for at least one link
 * @lacking: the kinds that it lacked, for at least one
 * @findings: the faults; none means that it passed
 * @n_findings: the length of @findings
 * @gaps: what it could not check
 * @n_gaps: the length of @gaps
 * @n_chips: the chips that it covered
 * @n_links: the links, copper and optical, that a slice really has
 * @n_circuits: the circuits that it checked
 * @n_settings: how many settings of the switches it looked at
 * @diameter: that of a graph or a sound shape; in a damaged shape, the most hops from rank 0
 * @hop_sum: hops from rank 0 to all chips, added up; 0 if some cannot be reached
 */
struct ocs_verdict {
	unsigned int evidence;
	unsigned int lacking;
	struct ocs_finding *findings;
	size_t n_findings;
	struct ocs_gap *gaps;
	size_t n_gaps;
	uint32_t n_chips;
	uint32_t n_links;
	uint32_t n_circuits;
	uint32_t n_settings;
	uint32_t diameter;
	uint64_t hop_sum;
};

/**
 * ocs_evidence_name() - the word for one kind of evidence
 * @evidence: the kind
 *
 * Return: a static string such as "light", or NULL.
 */
const char *ocs_evidence_name(enum ocs_evidence evidence);

/**
 * ocs_verify() - compare a slice with what the hardware reports
 * @snapshot: pod, switches, cables, circuits, hosts, marks and neighbours; wiring for a graph
 * @slice: with its members
 * @required: the kinds of evidence whose lack is a fault
 * @verdict: the result, for ocs_verdict_release()
 * @error: why there is none
 *
 * The parts for the slice alone show whether there is a fault. Those for the
 * whole pod, with the wiring, narrow down its cause.
 *
 * Return: 0, even with faults, or a negative errno.
 */
int ocs_verify(const struct ocs_snapshot *snapshot, const struct ocs_slice *slice,
	       unsigned int required, struct ocs_verdict *verdict, struct ocs_error *error);

/**
 * ocs_verdict_release() - free the findings and gaps of a verdict
 * @verdict: from a verification or an audit
 */
void ocs_verdict_release(struct ocs_verdict *verdict);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
