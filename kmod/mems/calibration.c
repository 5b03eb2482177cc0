// SPDX-License-Identifier: GPL-2.0-only
/* The calibration: its file, which mems.rst lays out, and its fit to measurements. */
#include "array.h"

#define MAGIC "OCSMEMS"
#define VERSION 1

#define AT_VERSION 8
#define AT_COUNTS 12
#define AT_COLUMNS 20
#define AT_NAME 24
#define AT_RECORDS (AT_NAME + MEMS_NAME_SIZE)
#define RECORD_SIZE 16
#define CHECKSUM_SIZE 4

/* Fewer could tilt a line so far that the next measurement finds no light. */
#define LEAST_SAMPLES 4

static u32 get_word(const u8 *data)
{
	return data[0] | data[1] << 8 | data[2] << 16 | (u32)data[3] << 24;
}

static void put_word(u8 *data, u32 word)
{
	for (int i = 0; i < 4; i++)
		data[i] = word >> 8 * i;
}

/* As zlib's crc32(). */
static u32 checksum(const u8 *data, size_t size)
{
	return ~crc32_le(~0U, data, size - CHECKSUM_SIZE);
}

static size_t record_of(const struct mems_array *array, const struct mems_mirror *mirror)
{
	return AT_RECORDS + RECORD_SIZE * (mirror - array->mirrors);
}

size_t mems_file_size(const struct mems_array *array)
{
	return AT_RECORDS + RECORD_SIZE * mems_count(array) + CHECKSUM_SIZE;
}

void mems_file_write(const struct mems_array *array, u8 *data)
{
	size_t size = mems_file_size(array);

	memcpy(data, MAGIC, sizeof(MAGIC));
	put_word(data + AT_VERSION, VERSION);
	put_word(data + AT_COUNTS, array->n_mirrors[0]);
	put_word(data + AT_COUNTS + 4, array->n_mirrors[1]);
	put_word(data + AT_COLUMNS, array->columns);
	memcpy(data + AT_NAME, array->name, MEMS_NAME_SIZE);
	mems_for_each_mirror(mirror, array) {
		u8 *record = data + record_of(array, mirror);

		for (int axis = 0; axis < MEMS_AXES; axis++, record += 8) {
			put_word(record, mirror->lines[axis].origin);
			put_word(record + 4, mirror->lines[axis].step);
		}
	}
	put_word(data + size - CHECKSUM_SIZE, checksum(data, size));
}

static const char *check_header(const struct mems_array *array, const u8 *data, size_t size)
{
	if (size < sizeof(MAGIC) || memcmp(data, MAGIC, sizeof(MAGIC)))
		return "it is not a calibration file";
	if (size < AT_RECORDS + CHECKSUM_SIZE)
		return "it is cut short";
	if (get_word(data + AT_VERSION) != VERSION)
		return "its version is not 1, the one that this driver reads";
	if (get_word(data + size - CHECKSUM_SIZE) != checksum(data, size))
		return size < mems_file_size(array) ? "it is cut short, or its checksum is wrong"
						    : "its checksum is wrong";
	if (memcmp(data + AT_NAME, array->name, MEMS_NAME_SIZE))
		return "it is for a switch of another name";
	if (get_word(data + AT_COUNTS) != array->n_mirrors[0] ||
	    get_word(data + AT_COUNTS + 4) != array->n_mirrors[1] ||
	    get_word(data + AT_COLUMNS) != array->columns || size != mems_file_size(array))
		return "it is for another number of mirrors or columns";
	return NULL;
}

static void get_lines(const u8 *record, struct mems_line *lines)
{
	for (int axis = 0; axis < MEMS_AXES; axis++, record += 8)
		lines[axis] = (struct mems_line){ get_word(record), get_word(record + 4) };
}

/* Take all of a file or none. Returns why not, and the mirror to blame if there is one. */
const char *mems_file_read(struct mems_array *array, const u8 *data, size_t size,
			   const struct mems_mirror **culprit)
{
	const char *why = check_header(array, data, size);

	*culprit = NULL;
	if (why)
		return why;
	mems_for_each_mirror(mirror, array) {
		struct mems_line lines[MEMS_AXES];

		get_lines(data + record_of(array, mirror), lines);
		why = mems_check_lines(array, mirror, lines);
		if (why) {
			*culprit = mirror;
			return why;
		}
	}
	mems_for_each_mirror(mirror, array)
		get_lines(data + record_of(array, mirror), mirror->lines);
	return NULL;
}

/* Least squares. A slight pull towards the old step keeps it if all samples share a cell. */
static struct mems_line fit(const struct mems_mirror *mirror, int axis)
{
	s64 n = clamp_t(u32, mirror->n_samples, 1, MEMS_SAMPLES), x = 0, xx = 0, y = 0, xy = 0,
	    step;

	for (int i = 0; i < n; i++) {
		s64 cell = mirror->samples[i].cell[axis];

		x += cell;
		xx += cell * cell;
		y += mirror->samples[i].position[axis];
		xy += cell * mirror->samples[i].position[axis];
	}
	step = mems_divide(n * xy - x * y + mirror->lines[axis].step, n * xx - x * x + 1);
	return (struct mems_line){
		.origin = clamp_t(s64, mems_divide(y - step * x, n), -MEMS_MAX_MICROVOLT,
				  MEMS_MAX_MICROVOLT),
		.step = clamp_t(s64, step, 0, MEMS_MAX_MICROVOLT),
	};
}

/* @mirror is at the peak of the path to its peer. A fit that a file could not hold is dropped. */
void mems_learn(const struct mems_array *array, struct mems_mirror *mirror)
{
	struct mems_sample *sample = &mirror->samples[mirror->n_samples++ % MEMS_SAMPLES];
	struct mems_line lines[MEMS_AXES];

	for (int axis = 0; axis < MEMS_AXES; axis++) {
		sample->cell[axis] = mems_cell(array, mirror->peer, axis);
		sample->position[axis] = mirror->aim[axis];
	}
	if (mirror->n_samples < LEAST_SAMPLES)
		return;
	for (int axis = 0; axis < MEMS_AXES; axis++)
		lines[axis] = fit(mirror, axis);
	if (!mems_check_lines(array, mirror, lines))
		memcpy(mirror->lines, lines, sizeof(lines));
}
