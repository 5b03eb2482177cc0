// SPDX-License-Identifier: LGPL-2.1-or-later
/* Lengths of time as people write them. */
#include <ctype.h>

#include "util.h"

#define DAY_MS UINT64_C(86400000)
#define MAX_DAYS 3650
#define MILLION 1000000

static const struct {
	const char *suffix;
	uint64_t ms;
} units[] = {
	{ "", 1000 }, { "ms", 1 }, { "s", 1000 }, { "m", 60000 }, { "h", 3600000 }, { "d", DAY_MS },
};

int ocs_parse_duration(const char *text, uint64_t *ms, struct ocs_error *error)
{
	const char *rest = text + strspn(text, " ");
	uint64_t millionths = 0;
	uint32_t whole;
	bool valid = ocs_scan_number(&rest, UINT32_MAX, &whole);

	if (valid && *rest == '.' && isdigit((unsigned char)rest[1]))
		for (uint64_t unit = MILLION / 10; isdigit((unsigned char)*++rest); unit /= 10)
			millionths += unit * (*rest - '0');
	rest += strspn(rest, " ");
	/* A capital M could be meant as months. */
	for (size_t i = 0; valid && i < ARRAY_SIZE(units); i++) {
		if (strcasecmp(rest, units[i].suffix) || !strcmp(rest, "M"))
			continue;
		*ms = whole * units[i].ms + (millionths * units[i].ms + MILLION / 2) / MILLION;
		if (*ms > MAX_DAYS * DAY_MS)
			return ocs_fail(error, -EINVAL, "'%.40s' is longer than %d days", text,
					MAX_DAYS);
		return 0;
	}
	return ocs_fail(error, -EINVAL,
			"'%.40s' is not a length of time; write seconds, or one like 500ms, 90s, 15m, 1.5h or 2d",
			text);
}
