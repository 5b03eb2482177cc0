// SPDX-License-Identifier: GPL-2.0-only
/* What every command does alike: look, succeed and fail. */
#include <locale.h>
#include <stdarg.h>
#include <wchar.h>
#include <wctype.h>

#include "ocsctl.h"
#include "verdict.h"

#define APPEND(message, format) \
	do { \
		size_t used = strlen(message); \
		va_list args; \
\
		va_start(args, format); \
		vsnprintf((message) + used, sizeof(message) - used, format, args); \
		va_end(args); \
	} while (0)

void set_error(struct call *call, const char *format, ...)
{
	*call->error.message = '\0';
	APPEND(call->error.message, format);
}

void add_error(struct call *call, const char *format, ...)
{
	APPEND(call->error.message, format);
}

/* A message may quote bad input, which must harm neither a terminal nor a JSON parser. */
void make_printable(char *text)
{
	setlocale(LC_CTYPE, "C.UTF-8");
	while (*text) {
		mbstate_t state = {};
		wchar_t c;
		ssize_t length = (ssize_t)mbrtowc(&c, text, strnlen(text, MB_CUR_MAX), &state);

		if (length < 0 || (iswcntrl(c) && c != '\n'))
			*text++ = '?';
		else
			text += length;
	}
}

int report_failure(struct call *call, int err)
{
	struct ocs_rulings *rulings = &call->rulings;

	if (err == -ENODEV)
		add_error(call, "; make one with 'ocsctl pod load' or 'ocsctl sim create'");
	else if (err == -ENOTUNIQ)
		add_error(call, " with --pod");
	make_printable(call->error.message);
	for (size_t i = 0; i < rulings->count; i++)
		make_printable(rulings->list[i].reason);

	if (call->out.json) {
		struct output out = { .json = true, .file = stderr };

		begin_record(&out);
		put_text(&out, "error", strerrorname_np(-err));
		put_text(&out, "message", call->error.message);
		if (rulings->count)
			put_json(&out, "verdicts", verdicts_json(rulings->list, rulings->count));
		end_record(&out);
	} else {
		fprintf(stderr, "ocsctl: %s\n", call->error.message);
		print_verdicts(stderr, "  ", rulings->list, rulings->count);
	}

	if (err == -EINVAL || err == -ENOENT || err == -ENOTUNIQ || err == -ERANGE)
		return EXIT_USAGE;
	return err == -ENOSPC ? EXIT_NO_ROOM : EXIT_REFUSED;
}

int take(struct call *call, struct ocs_query query)
{
	ocs_snapshot_free(call->snapshot);
	query.pod = query.pod ?: call->options[OPT_POD];
	return ocs_snapshot_take(call->client, &query, &call->snapshot, &call->error);
}

int choose_switches(struct call *call, bool *chosen)
{
	int err;

	memset(chosen, !call->options[OPT_POD], OCS_MAX_SWITCHES);
	if (!call->options[OPT_POD])
		return 0;
	err = take(call, (struct ocs_query){ .parts = OCS_PART_CABLES });
	for (size_t i = 0; !err && i < call->snapshot->n_cables; i++)
		chosen[call->snapshot->cables[i].switch_id] = true;
	return err;
}

void put_transaction(struct output *out, const struct ocs_transaction *transaction)
{
	put_maybe(out, "transaction", transaction->id, transaction->id);
	put_flag(out, "changed", transaction->id && !transaction->repeated);
	put_number(out, "added", transaction->added);
	put_number(out, "removed", transaction->removed);
	put_text(out, "warning",
		 transaction->faults.count ? ocs_faults_text(&transaction->faults).message : NULL);
}

int done(struct call *call, const struct ocs_transaction *transaction, const char *format, ...)
{
	char message[sizeof(call->error.message)] = "";
	struct output *out = &call->out;

	APPEND(message, format);
	make_printable(message);
	if (!out->json) {
		printf("%s%s\n", call->flags & OCS_DRY_RUN ? "dry run: " : "", message);
		if (transaction && transaction->faults.count)
			printf("  but %s\n", ocs_faults_text(&transaction->faults).message);
		return EXIT_DONE;
	}
	begin_record(out);
	put_text(out, "message", message);
	put_flag(out, "dry_run", call->flags & OCS_DRY_RUN);
	if (transaction)
		put_transaction(out, transaction);
	end_record(out);
	return EXIT_DONE;
}
