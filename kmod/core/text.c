// SPDX-License-Identifier: GPL-2.0-only
/* Names and labels reach terminals, scripts and switches, so they are checked here once. */
#include <linux/ctype.h>
#include <linux/nls.h>

#include "netlink.h"

bool ocs_is_name(const char *name)
{
	size_t len = strlen(name);

	for (size_t i = 0; i < len; i++)
		if (!isascii(name[i]) || !(isalnum(name[i]) || (i && strchr("._-", name[i]))))
			return false;
	return len && len <= OCS_MAX_NAME;
}

/* Copy a new name to @name, which has OCS_NAME_SIZE bytes. */
int ocs_get_name(char *name, const struct nlattr *attr, struct netlink_ext_ack *extack)
{
	ssize_t len = nla_strscpy(name, attr, OCS_NAME_SIZE);

	if (len != strlen(name) || !ocs_is_name(name))
		return ocs_refuse(extack, attr, -EINVAL,
				  "a name is a letter or digit, then letters, digits, . _ or -");
	return 0;
}

int ocs_check_text(const struct nlattr *attr, struct netlink_ext_ack *extack)
{
	const u8 *text = nla_data(attr);
	int left = nla_len(attr) - 1;

	while (left) {
		unicode_t c;
		int len = utf8_to_utf32(text, left, &c);

		if (len < 0 || c < 0x20 || (c >= 0x7f && c < 0xa0))
			return ocs_refuse(extack, attr, -EINVAL,
					  "text must be UTF-8 with no control characters");
		text += len;
		left -= len;
	}
	return 0;
}
