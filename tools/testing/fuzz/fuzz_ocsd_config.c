// SPDX-License-Identifier: GPL-2.0-only
/* The configuration of ocsd. */
#include "../../ocsd/ocsd.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct ocs_file file = input_file(data, size);
	struct ocs_error error;
	struct config config;
	int err = config_parse(&file, &config, &error);

	assert(!err || !strncmp(error.message, "input:", strlen("input:")));
	assert(err || !config.metrics.any.sa_family || config.metrics.v4.sin_port);
	for (size_t i = 0; i < config.n_switches && !err; i++) {
		const struct switch_config *sw = &config.switches[i];

		assert(*sw->name && *sw->host && sw->port && sw->driver < DRIVERS);
		assert(sw->timeout_ms && sw->poll_ms && sw->loss_budget >= 0);
		assert(!sw->user || !strpbrk(sw->user, ":;\r\n"));
	}
	config_release(&config);
	return 0;
}
