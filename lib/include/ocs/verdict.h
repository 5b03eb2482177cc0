/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * DOC: ocs/verdict.h
 *
 * Whether a constraint holds, and why.
 */
#ifndef OCS_VERDICT_H
#define OCS_VERDICT_H

#include <stddef.h>

#pragma GCC visibility push(default)
#ifdef __cplusplus
extern "C" {
#endif

/**
 * enum ocs_answer - worst first, so that a verdict left zeroed never passes
 * @OCS_NOT_MET: the constraint is broken
 * @OCS_NOT_KNOWN: a fact that would decide it is missing
 * @OCS_MET: it holds
 */
enum ocs_answer {
	OCS_NOT_MET,
	OCS_NOT_KNOWN,
	OCS_MET,
};

/**
 * struct ocs_ruling - the verdict on one constraint
 * @constraint: its name, a string that is never freed
 * @answer: whether it holds
 * @reason: one line, also when it is met
 */
struct ocs_ruling {
	const char *constraint;
	enum ocs_answer answer;
	char reason[256];
};

/**
 * ocs_ruling() - make a verdict
 * @constraint: its name, a string that is never freed
 * @answer: whether it holds
 * @format: as for printf(); the reason is the first line of what it gives
 * @...: its arguments
 *
 * Return: the verdict.
 */
struct ocs_ruling ocs_ruling(const char *constraint, enum ocs_answer answer, const char *format,
			     ...) __attribute__((format(printf, 3, 4)));

/**
 * ocs_worst_answer() - sum up verdicts
 * @verdicts: on the constraints of one thing
 * @count: the length of @verdicts
 *
 * Return: the worst of their answers; %OCS_MET if there are none.
 */
enum ocs_answer ocs_worst_answer(const struct ocs_ruling *verdicts, size_t count);

/**
 * ocs_answer_name() - the words for an answer
 * @answer: the answer
 *
 * Return: "met", "not met" or "unknown".
 */
const char *ocs_answer_name(enum ocs_answer answer);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
