/* SPDX-License-Identifier: GPL-2.0-only OR BSD-3-Clause */
/* The directions of the cables of an "ocs,pod"; the values of enum ocs_dir. */
#ifndef _DT_BINDINGS_OCS_H
#define _DT_BINDINGS_OCS_H

#define OCS_X_PLUS 0
#define OCS_X_MINUS 1
#define OCS_Y_PLUS 2
#define OCS_Y_MINUS 3
#define OCS_Z_PLUS 4
#define OCS_Z_MINUS 5

#endif
