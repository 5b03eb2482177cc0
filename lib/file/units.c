// SPDX-License-Identifier: LGPL-2.1-or-later
/* Numbers with units. What could be read in two ways is refused, never guessed. */
#include <math.h>
#include <ocs/units.h>

#include "internal.h"

#define PREFIXES "kMGTP"
#define MAX_VALUE 1e24

static const char *const examples[] = {
	[OCS_QUANTITY_NUMBER] = "a number",
	[OCS_QUANTITY_SIZE] = "a size like 300 TB or 64 KiB",
	[OCS_QUANTITY_RATE] = "a rate like 10 Gb/s or 50 GB/s",
	[OCS_QUANTITY_TIME] = "a time like 50 ms, 10 min, 4 h or 2 d",
	[OCS_QUANTITY_SHARE] = "a percentage from 0 to 100",
	[OCS_QUANTITY_PRICE] = "a price like 0.09 USD/GB",
	[OCS_QUANTITY_FEE] = "a fee like 1500 USD/month",
};

/* "m" is left out: after a round trip it is a slip for ms as often as it is a minute. */
static const struct {
	const char *words[4];
	double seconds;
} times[] = {
	{ { "ns" }, 1 / 1e9 },
	{ { "us", "\xc2\xb5s", "\xce\xbcs" }, 1 / 1e6 },
	{ { "ms" }, 1 / 1e3 },
	{ { "s", "sec", "second", "seconds" }, 1 },
	{ { "min", "minute", "minutes" }, 60 },
	{ { "h", "hour", "hours" }, OCS_HOUR },
	{ { "d", "day", "days" }, OCS_DAY },
};

static const char *skip_spaces(const char *text)
{
	for (;; text++) {
		if (!strncmp(text, "\xc2\xa0", 2))
			text++;
		else if (*text != ' ' && *text != '\t')
			return text;
	}
}

/*
 * The scanners move past what they read and return NULL, or return what is wrong; an empty
 * string where an example says enough. Unlike strtod(), this one does not heed the locale.
 */
static const char *scan_decimal(const char **text, double *value)
{
	const char *at = *text;
	size_t whole = strspn(at, OCS_DIGITS), decimals = 0;
	uint32_t power = 0;
	int exponent;

	if (at[whole] == '.' || at[whole] == ',')
		decimals = strspn(at + whole + 1, OCS_DIGITS);
	if (!whole && !decimals)
		return "";
	if (at[whole] == ',' && decimals == 3 && whole && whole <= 3 && *at != '0')
		return "the comma may mark thousands or decimals; leave it out, or use a point";
	*value = 0;
	for (size_t i = 0; i < whole + decimals; i++)
		*value = *value * 10 + (at[i + (i >= whole)] - '0');
	at += whole + decimals + !!decimals;
	exponent = -(int)MIN(decimals, 999);
	if (tolower((unsigned char)*at) == 'e') {
		const char *digits = at + 1 + (at[1] == '+' || at[1] == '-');

		if (!ocs_scan_number(&digits, 99, &power))
			return "";
		exponent += at[1] == '-' ? -(int)power : (int)power;
		at = digits;
	}
	if (exponent)
		*value = exponent < 0 ? *value / pow(10, -exponent) : *value * pow(10, exponent);
	*text = skip_spaces(at);
	return NULL;
}

static bool skip_word(const char **text, const char *word)
{
	if (strncasecmp(*text, word, strlen(word)))
		return false;
	*text += strlen(word);
	return true;
}

static const char *scan_bytes(const char **text, bool may_be_bits, double *bytes)
{
	const char *at = *text, *prefix = *at ? strchr(PREFIXES, *at == 'K' ? 'k' : *at) : NULL;
	bool binary = prefix && at[1] == 'i', bits;

	if (*at && strchr("mgtp", *at))
		return "case matters here: GB is gigabytes, Gb gigabits and GiB gibibytes";
	if (*at == 'K' && at[1] == 'B')
		return "KB may be 1,000 or 1,024 bytes; write kB or KiB";
	*bytes = prefix ? pow(binary ? 1024 : 1000, (double)(prefix - PREFIXES + 1)) : 1;
	at += !!prefix + binary;
	bits = *at == 'b';
	if (!strncasecmp(at, "bit", 3) || !strncasecmp(at, "byte", 4)) {
		bits = skip_word(&at, "bit") || !skip_word(&at, "byte");
		at += *at == 's';
	} else if (bits || *at == 'B') {
		at++;
	} else {
		return prefix ? "it does not say bits (b) or bytes (B)" : "";
	}
	if (bits && !may_be_bits)
		return "a small b means bits, and data is counted in bytes, as in GB or GiB";
	*bytes /= bits ? 8 : 1;
	*text = at;
	return NULL;
}

static const char *scan_rate(const char **text, double *rate)
{
	const char *problem = scan_bytes(text, true, rate);

	if (problem)
		return problem;
	if (!strcmp(*text, "PS") || !strcmp(*text, "/S"))
		return "in capitals it may be bits or bytes; write Gb/s or GB/s";
	return skip_word(text, "/sec") || skip_word(text, "/s") || skip_word(text, "ps") ? NULL
											 : "";
}

static const char *scan_time(const char **text, double *seconds)
{
	for (size_t i = 0; i < ARRAY_SIZE(times); i++) {
		for (size_t j = 0; j < ARRAY_SIZE(times->words); j++) {
			if (!times[i].words[j] || strcasecmp(*text, times[i].words[j]))
				continue;
			*seconds = times[i].seconds;
			*text += strlen(*text);
			return NULL;
		}
	}
	return "";
}

static const char *scan_money(const char **text, enum ocs_quantity kind, char *code, double *unit)
{
	const char *problem;

	for (int i = 0; i < OCS_CURRENCY_SIZE - 1; i++) {
		if (!isascii(**text) || !isalpha(**text))
			return "";
		code[i] = (char)toupper(*(*text)++);
	}
	*text = skip_spaces(*text);
	if (!skip_word(text, "/") && !skip_word(text, "per ") && !skip_word(text, "a "))
		return "";
	*text = skip_spaces(*text);
	if (kind == OCS_QUANTITY_FEE)
		return skip_word(text, "month") ? NULL : "";
	problem = scan_bytes(text, false, unit);
	*unit = 1 / *unit;
	return problem;
}

static const char *scan_unit(const char **text, enum ocs_quantity kind, char *code, double *unit)
{
	switch (kind) {
	case OCS_QUANTITY_SIZE:
		return scan_bytes(text, false, unit);
	case OCS_QUANTITY_RATE:
		return scan_rate(text, unit);
	case OCS_QUANTITY_TIME:
		return scan_time(text, unit);
	case OCS_QUANTITY_SHARE:
		skip_word(text, "%");
		*unit = 0.01;
		return NULL;
	case OCS_QUANTITY_PRICE:
	case OCS_QUANTITY_FEE:
		return scan_money(text, kind, code, unit);
	default:
		return NULL;
	}
}

int ocs_parse_quantity(const char *text, enum ocs_quantity kind, double *value, char *currency,
		       struct ocs_error *error)
{
	const char *rest = skip_spaces(text), *problem;
	char code[OCS_CURRENCY_SIZE] = "";
	double number = 0, unit = 1;

	problem = scan_decimal(&rest, &number);
	/* Nothing is nothing in any unit. */
	if (!problem && (number != 0 || *rest))
		problem = scan_unit(&rest, kind, code, &unit);
	if (!problem && (*skip_spaces(rest) || (kind == OCS_QUANTITY_SHARE && number > 100)))
		problem = "";
	*value = number * unit;
	if (!problem && !(*value < MAX_VALUE && (*value == 0 || *value > 1 / MAX_VALUE)))
		problem = "it is out of range";
	if (problem)
		return ocs_invalid(error, "'%.80s' is not %s%s%s", text, examples[kind],
				   *problem ? ": " : "", problem);
	if (!*code || !currency)
		return 0;
	if (*currency && strcmp(currency, code))
		return ocs_invalid(error, "'%.80s' is not in %s like the prices before it", text,
				   currency);
	memcpy(currency, code, sizeof(code));
	return 0;
}

struct ocs_text ocs_size_text(double bytes)
{
	size_t prefix = 0;

	if (isnan(bytes))
		return ocs_text("-");
	for (; bytes >= 999.5 && prefix < strlen(PREFIXES); prefix++)
		bytes /= 1000;
	return ocs_text("%.3g %.*sB", bytes, !!prefix, &PREFIXES[prefix - !!prefix]);
}

struct ocs_text ocs_seconds_text(double seconds)
{
	size_t i = ARRAY_SIZE(times) - 1;

	if (isnan(seconds) || seconds == 0)
		return ocs_text(isnan(seconds) ? "-" : "0 s");
	while (i && seconds < times[i].seconds)
		i--;
	seconds /= times[i].seconds;
	return ocs_text("%.*f %s", seconds < 100 && fabs(seconds - round(seconds)) > 1 / 1e9,
			seconds, *times[i].words);
}
