/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The logic of an audit: which links to make in each setting, and what came of them. */
#ifndef OCS_AUDIT_H
#define OCS_AUDIT_H

#include "survey.h"

/**
 * struct ocs_auditor - an audit under way
 * @snapshot: the pod, its cubes, cables and switches before the audit
 * @survey: the evidence
 * @light_only: link ends will not say whom they hear
 * @members: the cubes to audit
 * @n_members: the length of @members
 * @ends: the indexes of their cables, by switch, then kind of fibre, then at random
 * @n_ends: the length of @ends
 * @links: those of the current setting
 * @n_links: the length of @links
 * @n_bits: with @light_only, the settings in one round
 * @n_settings: in all
 */
struct ocs_auditor {
	const struct ocs_snapshot *snapshot;
	struct ocs_survey survey;
	bool light_only;
	struct ocs_member *members;
	size_t n_members;
	struct ocs_audit_end *ends;
	size_t n_ends;
	struct ocs_link *links;
	size_t n_links;
	uint32_t n_bits;
	uint32_t n_settings;
};

/* Release the auditor even if this fails. */
int ocs_auditor_init(struct ocs_auditor *auditor, const struct ocs_snapshot *snapshot,
		     bool light_only, struct ocs_verdict *verdict, struct ocs_error *error);
void ocs_auditor_release(struct ocs_auditor *auditor);
/* Fill in the links of a setting. What is seen with them goes to ocs_auditor_observe(). */
void ocs_auditor_set(struct ocs_auditor *auditor, uint32_t setting);
bool ocs_auditor_has_reports(const struct ocs_auditor *auditor, const struct ocs_snapshot *seen);
int ocs_auditor_observe(struct ocs_auditor *auditor, const struct ocs_snapshot *seen,
			struct ocs_error *error);
int ocs_auditor_judge(struct ocs_auditor *auditor, unsigned int required, struct ocs_error *error);

#endif
