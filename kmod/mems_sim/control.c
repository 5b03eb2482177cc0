// SPDX-License-Identifier: GPL-2.0-only
/* The board's own record, and its faults, in debugfs. */
#include <linux/ctype.h>
#include <linux/debugfs.h>
#include <linux/seq_file.h>
#include <linux/uaccess.h>

#include "board.h"

#define MAX_DRIFT 100000

struct dentry *board_debugfs;

static int mirrors_show(struct seq_file *file, void *unused)
{
	struct board *board = file->private;
	const struct beam *beam = &board->beam;

	seq_puts(file, "port peer excess start writes readings joins strays violations\n");
	mutex_lock(&board->lock);
	for (u32 i = 0; i < 2 * beam->ports; i++) {
		const struct beam_mirror *mirror = &beam->mirrors[i];

		seq_printf(file, "%u%c %u %d %d %u %u %u %u %u\n", i % beam->ports + 1,
			   'A' + i / beam->ports, beam_peer(beam, mirror),
			   beam_excess(beam, mirror), mirror->start, mirror->writes,
			   mirror->readings, mirror->joins, mirror->strays, mirror->violations);
	}
	mutex_unlock(&board->lock);
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(mirrors);

static int break_port(struct board *board, const char *fault, u32 number, char side)
{
	u32 index = (side == 'B' ? board->beam.ports : 0) + number - 1;
	struct beam_mirror *mirror;

	if (!number || number > board->beam.ports || (side != 'A' && side != 'B'))
		return -EINVAL;
	mirror = &board->beam.mirrors[index];
	if (!strcmp(fault, "dead")) {
		mirror->dead = true;
	} else if (!strcmp(fault, "deaf")) {
		board->ports[index].deaf = true;
	} else if (!strcmp(fault, "dark") && side == 'A') {
		mirror->off = true;
	} else if (!strcmp(fault, "repair")) {
		mirror->dead = false;
		mirror->off = false;
		board->ports[index].deaf = false;
	} else {
		return -EINVAL;
	}
	return 0;
}

static int obey(struct board *board, const char *line)
{
	u32 number, every = 0;
	char word[8], side;

	if (sscanf(line, "drift %u %u", &number, &every) >= 1 && number <= MAX_DRIFT) {
		board->drift_left = every ? number : 0;
		board->drift_every = every;
		for (; !every && number; number--) {
			beam_drift(&board->beam);
			cond_resched();
		}
		return 0;
	}
	if (sscanf(line, "%7s %u%c", word, &number, &side) == 3)
		return break_port(board, word, number, toupper(side));
	return -EINVAL;
}

static ssize_t control_write(struct file *file, const char __user *text, size_t size,
			     loff_t *offset)
{
	struct board *board = file->private_data;
	char line[32] = "";
	int err;

	if (size >= sizeof(line))
		return -EINVAL;
	if (copy_from_user(line, text, size))
		return -EFAULT;
	mutex_lock(&board->lock);
	err = obey(board, line);
	mutex_unlock(&board->lock);
	return err ?: size;
}

static const struct file_operations control_fops = {
	.owner = THIS_MODULE,
	.open = simple_open,
	.write = control_write,
};

static void remove_files(void *folder)
{
	debugfs_remove(folder);
}

int board_add_files(struct device *dev, struct board *board)
{
	struct dentry *folder = debugfs_create_dir(dev_name(dev), board_debugfs);

	debugfs_create_file("mirrors", 0444, folder, board, &mirrors_fops);
	debugfs_create_file("control", 0200, folder, board, &control_fops);
	debugfs_create_bool("write_only", 0644, folder, &board->write_only);
	debugfs_create_bool("lying", 0644, folder, &board->beam.lying);
	debugfs_create_bool("powered", 0444, folder, &board->beam.powered);
	debugfs_create_u32("hasty", 0444, folder, &board->hasty);
	debugfs_create_u32("drift_left", 0444, folder, &board->drift_left);
	return devm_add_action_or_reset(dev, remove_files, folder);
}
