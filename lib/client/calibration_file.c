// SPDX-License-Identifier: LGPL-2.1-or-later
/* From the sysfs files of ocs_mems.ko to the calibration file that it loads. */
#include <fcntl.h>
#include <glob.h>
#include <libgen.h>
#include <ocs/calibrate.h>
#include <ocs/file.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "internal.h"

#define DEVICES "/sys/bus/platform/drivers/ocs_mems/"
#define FIRMWARE "/lib/firmware/"

/* Release @file even after a failure. */
static int read_attribute(const char *device, const char *name, struct ocs_file *file,
			  struct ocs_error *error)
{
	char path[PATH_MAX];
	int err;

	snprintf(path, sizeof(path), "%s/%s", device, name);
	err = ocs_file_read(path, file, error);
	file->name = NULL;
	return err ? -EIO : 0;
}

static bool has_label(const char *device, const char *label)
{
	struct ocs_error ignored;
	struct ocs_file file;
	bool same;

	same = !read_attribute(device, "label", &file, &ignored) &&
	       file.size == strlen(label) + 1 && !memcmp(file.data, label, file.size - 1);
	ocs_file_release(&file);
	return same;
}

/* Put the sysfs folder of @sw in @device, and its file in @path if that is empty. */
int ocs_mems_find(const char *sw, char *device, char *path, struct ocs_error *error)
{
	struct ocs_file name;
	glob_t labels = {};
	int err;

	*device = '\0';
	glob(DEVICES "*/label", 0, NULL, &labels);
	for (size_t i = 0; i < labels.gl_pathc && !*device; i++) {
		const char *folder = dirname(labels.gl_pathv[i]);

		if (has_label(folder, sw))
			snprintf(device, PATH_MAX, "%s", folder);
	}
	globfree(&labels);
	if (!*device)
		return ocs_fail(error, -EOPNOTSUPP,
				"%s cannot be calibrated: ocs_mems is not its driver", sw);
	if (*path)
		return 0;
	err = read_attribute(device, "firmware_name", &name, error);
	if (!err)
		snprintf(path, PATH_MAX, FIRMWARE "%.*s", (int)name.size - 1, name.data);
	ocs_file_release(&name);
	return err;
}

/* sysfs gives a page at a time, and another client may be measuring in between. */
static int read_calibration(const char *device, struct ocs_file *file, struct ocs_error *error)
{
	struct ocs_file again = {};
	int err;

	err = read_attribute(device, "calibration", file, error);
	err = err ?: read_attribute(device, "calibration", &again, error);
	if (!err && (again.size != file->size || memcmp(again.data, file->data, file->size)))
		err = ocs_fail(error, -EAGAIN, "another calibration of the switch is under way");
	ocs_file_release(&again);
	return err;
}

static void make_folders(char *path)
{
	for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
		*slash = '\0';
		mkdir(path, 0755);
	}
}

/* A damaged file would fail the next probe, so a crash must leave the old one or the new. */
static int replace(const char *path, const struct ocs_file *file)
{
	char temporary[PATH_MAX + 8];
	struct stat old;
	int fd, err = 0;

	/* Renaming over a device, such as /dev/stdout, would remove it. */
	if (!stat(path, &old) && !S_ISREG(old.st_mode))
		return S_ISDIR(old.st_mode) ? EISDIR : ENOTSUP;
	snprintf(temporary, sizeof(temporary), "%s.XXXXXX", path);
	make_folders(temporary);
	fd = mkostemp(temporary, O_CLOEXEC);
	if (fd < 0)
		return errno;
	/* A short write sets no errno. */
	errno = ENOSPC;
	if (write(fd, file->data, file->size) != (ssize_t)file->size || fchmod(fd, 0644) ||
	    fsync(fd) || rename(temporary, path)) {
		err = errno;
		unlink(temporary);
	}
	close(fd);
	return err;
}

int ocs_mems_save(const char *device, const char *path, struct ocs_error *error)
{
	struct ocs_file file;
	int err = read_calibration(device, &file, error);
	int reason = err ? 0 : replace(path, &file);

	ocs_file_release(&file);
	if (reason)
		return ocs_fail(error, -EIO,
				"cannot write %s: %s\n  the driver uses the new calibration; copy it from %s/calibration",
				path, strerror(reason), device);
	return err;
}
