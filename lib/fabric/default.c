// SPDX-License-Identifier: LGPL-2.1-or-later
/* The built-in fabrics, which are the file beside this one. */
#include "internal.h"

#define FILE_AND_ZERO ".incbin \"lib/fabric/fabrics.yaml\"; .byte 0"

asm(".pushsection .rodata; ocs_fabrics_yaml: " FILE_AND_ZERO "; .popsection");

struct ocs_file ocs_default_fabrics(void)
{
	return (struct ocs_file){ "the built-in fabrics", (char *)ocs_fabrics_yaml,
				  strlen(ocs_fabrics_yaml), 0 };
}
