// SPDX-License-Identifier: LGPL-2.1-or-later
#include <ocs/verdict.h>
#include <stdarg.h>
#include <stdio.h>

#include "util.h"

struct ocs_ruling ocs_ruling(const char *constraint, enum ocs_answer answer, const char *format,
			     ...)
{
	struct ocs_ruling verdict = { .constraint = constraint, .answer = answer };
	va_list args;

	va_start(args, format);
	vsnprintf(verdict.reason, sizeof(verdict.reason), format, args);
	va_end(args);
	verdict.reason[strcspn(verdict.reason, "\n")] = '\0';
	return verdict;
}

enum ocs_answer ocs_worst_answer(const struct ocs_ruling *verdicts, size_t count)
{
	enum ocs_answer worst = OCS_MET;

	for (size_t i = 0; i < count; i++)
		worst = MIN(worst, verdicts[i].answer);
	return worst;
}

const char *ocs_answer_name(enum ocs_answer answer)
{
	if (answer == OCS_MET)
		return "met";
	return answer == OCS_NOT_MET ? "not met" : "unknown";
}
