// SPDX-License-Identifier: GPL-2.0-only
/* The options, and one description for both --help and the man page. */
#include "config.h"
#include "db.h"
#include "help.h"
#include "page/page.h"

#define USAGE "ocsd --config FILE [--check]\nocsd --resign"
#define KEY_COLUMN 18

const struct option long_options[] = {
	{ "config", required_argument, NULL, 'c' },
	{ "check", no_argument, NULL, 'k' },
	{ "resign", no_argument, NULL, 'r' },
	{ "help", no_argument, NULL, 'h' },
	{ "version", no_argument, NULL, 'V' },
	{ "manual", required_argument, NULL, 'm' },
	{},
};

static void describe_keys(struct page *page, const struct config_keys *keys)
{
	for (size_t i = 0; i < keys->count; i++)
		page_item(page, keys->names[i], keys->help[i] ?: "");
}

static void describe(struct page *page)
{
	page_text(page,
		  "ocsd saves every change, gives the state back after a crash or a reboot, heals\n"
		  "slices, ends leases, and drives the switches that FILE lists. It stays in the\n"
		  "foreground and logs to standard error; the line 'ocsd: ready' says that it takes\n"
		  "changes.\n\n"
		  "SIGTERM or SIGINT stops it, which moves no mirror; the kernel then refuses\n"
		  "changes until it is back.");
	page_section(page, "Options");
	page_item(page, "-c, --config FILE", "the configuration");
	page_item(page, "--check", "only check FILE and its password files");
	page_item(page, "--resign", "with ocsd stopped, let the kernel take changes unsaved");
	page_item(page, "-h, --help", "print the help");
	page_item(page, "-V, --version", "print the version");

	page->column = KEY_COLUMN;
	page_section(page, "Configuration");
	page_text(page,
		  "FILE is YAML, and is read at the start. A time is seconds, or a number and ms, s,\n"
		  "m, h or d. A relative path starts from the folder of FILE. Defaults are in brackets.");
	describe_keys(page, &config_top_keys);
	page_label(page, "Each of the switches has");
	describe_keys(page, &config_switch_keys);
	page_section(page, "Example");
	page_text(page, "  state: " DB_DEFAULT_PATH "\n"
			"  switches:\n"
			"    - {name: ocs0, driver: polatis-scpi, address: 192.0.2.7}\n"
			"    - {name: ocs1, driver: calient-tl1, address: 192.0.2.8, user: admin,\n"
			"       password-file: /etc/ocs/ocs1.secret}");
}

void print_help(void)
{
	struct page page = {};

	page_usage(&page, USAGE);
	describe(&page);
}

bool print_manual(const char *format)
{
	struct page page;

	if (!page_open(&page, format, "ocsd", "save and heal slices, and drive optical switches"))
		return false;
	page_section(&page, "Synopsis");
	page_usage(&page, USAGE);
	page_section(&page, "Description");
	describe(&page);
	page_section(&page, "Exit status");
	page_item(&page, "0", "stopped by a signal, or --check or --resign succeeded");
	page_item(&page, "1", "it cannot go on, as when the state file is damaged or too new");
	page_item(&page, "2", "bad usage or a bad configuration");
	page_section(&page, "Files");
	page_item(&page, DB_DEFAULT_PATH,
		  "the usual state file, an SQLite database that only its owner can read");
	page_item(&page, DB_DEFAULT_PATH ".TIME",
		  "the state file as it was, kept when not all of it could be restored");
	page_section(&page, "See also");
	page_text(&page, "ocsctl(8)");
	return true;
}
