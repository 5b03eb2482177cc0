// SPDX-License-Identifier: LGPL-2.1-or-later
/* The words for the values of enums, in their order. */
#include "util.h"

#define WORD(value, ...) \
	({ \
		static const char *const words[] = { __VA_ARGS__ }; \
\
		(size_t)(value) < ARRAY_SIZE(words) ? words[value] : "unknown"; \
	})

const char *ocs_cause_name(enum ocs_cause cause)
{
	return WORD(cause, "none", "unreachable", "switch-failed", "mirror", "refused", "occupied",
		    "missing", "blocked", "dark", "loss", "miswired");
}

const char *ocs_cause_text(enum ocs_cause cause)
{
	return WORD(cause, "all is well", "the switch does not answer", "the switch is dark",
		    "the mirror does not move", "the switch reported an error",
		    "another circuit is in the way", "the switch does not have the circuit",
		    "the port is blocked", "no light gets through", "the loss is over budget",
		    "its ends do not hear each other");
}

const char *ocs_change_name(enum ocs_change change)
{
	return WORD(change, "slice-create", "slice-swap", "slice-delete", "circuit-add",
		    "circuit-delete", "port-block", "port-unblock", "port-replace", "switch-read",
		    "switch-sync", "slice-set", "slice-renew", "pod-set", "pod-delete", "mark-set",
		    "switch-fence", "switch-delete", "switch-calibrate");
}

const char *ocs_dir_name(enum ocs_dir dir)
{
	return WORD(dir, "x+", "x-", "y+", "y-", "z+", "z-");
}

const char *ocs_health_name(enum ocs_health health)
{
	return WORD(health, "healthy", "drained", "failed");
}

const char *ocs_origin_name(enum ocs_origin origin)
{
	return WORD(origin, "slice", "operator", "foreign", "leftover");
}

const char *ocs_outcome_name(enum ocs_outcome outcome)
{
	return WORD(outcome, "running", "done", "undone", "failed");
}

const char *ocs_override_name(enum ocs_override override)
{
	return WORD(override, "normal", "force_blocked");
}

const char *ocs_slice_state_name(enum ocs_slice_state state)
{
	return WORD(state, "activating", "active", "degraded", "deactivating", "failed");
}

const char *ocs_status_name(enum ocs_status status)
{
	return WORD(status, "blocked", "tuning", "tuned", "failed");
}

const char *ocs_switch_state_name(enum ocs_switch_state state)
{
	return WORD(state, "up", "unreachable", "failed");
}

const char *ocs_topology_name(enum ocs_topology topology)
{
	return WORD(topology, "torus", "twisted", "mesh", "graph");
}
