// SPDX-License-Identifier: LGPL-2.1-or-later
/* The words for the values of enums, in their order. */
#include "util.h"

#define WORDS(function, type, ...) \
	const char *function(enum type value) \
	{ \
		static const char *const words[] = { __VA_ARGS__ }; \
\
		return (size_t)value < ARRAY_SIZE(words) ? words[value] : "unknown"; \
	}

/* clang-format off */
WORDS(ocs_cause_name, ocs_cause, "none", "unreachable", "switch-failed", "mirror", "refused",
      "occupied", "missing", "blocked", "dark", "loss")
WORDS(ocs_cause_text, ocs_cause, "all is well", "the switch does not answer", "the switch is dark",
      "the mirror does not move", "the switch reported an error", "another circuit is in the way",
      "the switch does not have the circuit", "the port is blocked", "no light gets through",
      "the loss is over budget")
WORDS(ocs_change_name, ocs_change, "slice-create", "slice-swap", "slice-delete", "circuit-add",
      "circuit-delete", "port-block", "port-unblock", "port-replace", "switch-read", "switch-sync",
      "slice-relink")
WORDS(ocs_dir_name, ocs_dir, "x+", "x-", "y+", "y-", "z+", "z-")
WORDS(ocs_health_name, ocs_health, "healthy", "drained", "failed")
WORDS(ocs_origin_name, ocs_origin, "slice", "operator", "foreign", "leftover")
WORDS(ocs_outcome_name, ocs_outcome, "running", "done", "undone", "failed")
WORDS(ocs_override_name, ocs_override, "normal", "force_blocked")
WORDS(ocs_slice_state_name, ocs_slice_state, "activating", "active", "degraded", "deactivating",
      "failed")
WORDS(ocs_status_name, ocs_status, "blocked", "tuning", "tuned", "failed")
WORDS(ocs_switch_state_name, ocs_switch_state, "up", "unreachable", "failed")
WORDS(ocs_topology_name, ocs_topology, "torus", "twisted", "mesh", "graph")
/* clang-format on */
