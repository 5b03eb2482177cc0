// SPDX-License-Identifier: LGPL-2.1-or-later
/* Files, and the words, numbers and times in them. */
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>

#include "internal.h"

/* Twice a NetBox export of the largest pod. */
#define MAX_MIB 128
#define FIRST_ROOM 65536
#define BOM "\xef\xbb\xbf"
/* September 2001. Anything less is more likely a spreadsheet's count of days. */
#define MIN_SECONDS 1000000000ULL

void ocs_locate(struct ocs_error *error, const char *file, uint32_t line)
{
	if (line)
		ocs_error_prefix(error, "%.300s:%u", file, line);
	else
		ocs_error_prefix(error, "%.300s", file);
}

static int read_stream(FILE *stream, struct ocs_file *file, struct ocs_error *error)
{
	struct stat status;

	for (size_t room = FIRST_ROOM; !feof(stream); room *= 2) {
		char *data;

		if (room > MAX_MIB << 20)
			return ocs_invalid(error, "the file must be smaller than %d MiB", MAX_MIB);
		data = realloc(file->data, room);
		if (!data)
			return ocs_no_memory(error);
		file->data = data;
		file->size += fread(data + file->size, 1, room - file->size, stream);
		if (ferror(stream))
			return ocs_invalid(error, "%s", strerror(errno));
	}
	if (!fstat(fileno(stream), &status) && S_ISREG(status.st_mode))
		file->time = MAX(status.st_mtime * 1000 + status.st_mtim.tv_nsec / 1000000, 1);
	return 0;
}

int ocs_file_read(const char *path, struct ocs_file *file, struct ocs_error *error)
{
	bool is_stdin = !strcmp(path, "-");
	FILE *stream = is_stdin ? stdin : fopen(path, "re");
	int err;

	*file = (struct ocs_file){ .name = is_stdin ? "standard input" : path };
	if (!stream)
		return ocs_invalid_at(path, 0, error, "%s", strerror(errno));
	err = read_stream(stream, file, error);
	if (!is_stdin)
		fclose(stream);
	return ocs_at(err, file->name, 0, error);
}

void ocs_file_release(struct ocs_file *file)
{
	free(file->data);
	*file = (struct ocs_file){};
}

struct ocs_file ocs_without_bom(const struct ocs_file *file)
{
	struct ocs_file rest = *file;

	if (rest.size >= strlen(BOM) && !memcmp(rest.data, BOM, strlen(BOM))) {
		rest.data += strlen(BOM);
		rest.size -= strlen(BOM);
	}
	return rest;
}

const char *ocs_next_line(const char *at, const char *end)
{
	while (at < end && *at != '\n' && *at != '\r')
		at++;
	if (end - at > 1 && at[0] == '\r' && at[1] == '\n')
		at++;
	return at + (at < end);
}

bool ocs_is_one_of(const char *text, const char *words)
{
	while (*words) {
		const char *rest = text;

		for (; *rest; rest++) {
			if (isascii(*rest) && !isalnum(*rest))
				continue;
			if (tolower((unsigned char)*rest) != *words)
				break;
			words++;
		}
		if (!*rest && (!*words || *words == ' '))
			return true;
		words += strcspn(words, " ");
		words += !!*words;
	}
	return false;
}

bool ocs_whole_number(const char *text, uint32_t max, uint32_t *number)
{
	if (!ocs_scan_number(&text, max, number))
		return false;
	/* Three zeros may be a thousands group. */
	return !*text ||
	       (strchr(".,", *text) && (!strcmp(text + 1, "0") || !strcmp(text + 1, "00")));
}

int ocs_check_name(const char *name, struct ocs_error *error)
{
	bool valid = *name;

	if (strlen(name) > OCS_MAX_NAME)
		return ocs_invalid(error, "the name '%.20s...' is longer than %d bytes", name,
				   OCS_MAX_NAME);
	for (const char *c = name; *c; c++)
		valid &= isascii(*c) && (isalnum(*c) || (c > name && strchr("._-", *c)));
	if (!valid)
		return ocs_invalid(error,
				   "'%s' is not a name: a letter or digit, then letters, digits, . _ or -",
				   name);
	return 0;
}

/* Moves past a decimal fraction, if there is one, and returns it in thousandths. */
static uint32_t scan_fraction(const char **text)
{
	uint32_t thousandths = 0;

	if (**text != '.' && **text != ',')
		return 0;
	for (uint32_t unit = 100; isdigit((unsigned char)*++*text); unit /= 10)
		thousandths += unit * (**text - '0');
	return thousandths;
}

static bool scan_date(const char *text, uint64_t *time)
{
	struct tm tm = {}, zone = {};
	int64_t ms;
	int day;

	text = strptime(text, "%Y-%m-%d", &tm);
	if (!text || !*text || !strchr("Tt ", *text))
		return false;
	text = strptime(text + 1, "%H:%M:%S", &tm);
	if (!text)
		return false;
	ms = scan_fraction(&text);
	text += strspn(text, " ");
	if (strcasecmp(text, "UTC") && strcasecmp(text, "Z")) {
		text = strptime(text, "%z", &zone);
		if (!text || *text)
			return false;
	}
	day = tm.tm_mday;
	ms += (timegm(&tm) - zone.tm_gmtoff) * 1000;
	*time = ms;
	return ms > 0 && tm.tm_mday == day;
}

static bool scan_epoch(const char *text, uint64_t *time)
{
	size_t digits = strspn(text, OCS_DIGITS);
	uint64_t number = strtoull(text, NULL, 10);
	uint32_t fraction;

	text += digits;
	fraction = scan_fraction(&text);
	*time = digits == 10 ? number * 1000 + fraction : number;
	return !*text && (digits == 10 || digits == 13) && *time >= MIN_SECONDS * 1000;
}

int ocs_parse_time(const char *text, uint64_t *time, struct ocs_error *error)
{
	if (scan_epoch(text, time) || scan_date(text, time))
		return 0;
	return ocs_invalid(error,
			   "'%.80s' is not a time with a zone; write one like 2026-03-01T09:30:00Z, or seconds since 1970",
			   text);
}
