// SPDX-License-Identifier: GPL-2.0-only
/* The calibration file of ocs_mems.ko. Whatever is accepted reads back the same, and is safe. */
#include "fuzz.h"

#include "../mems/rig.h"

#define PORTS 3

static void try_file(struct rig *rig, const u8 *data, size_t size)
{
	static const u32 peers[PORTS] = { 3, 1, 2 };
	const struct mems_mirror *culprit;
	u8 *again;

	if (mems_file_read(&rig->array, data, size, &culprit))
		return;
	again = malloc(mems_file_size(&rig->array));
	mems_file_write(&rig->array, again);
	assert(size == mems_file_size(&rig->array) && !memcmp(again, data, size));
	free(again);

	rig_join(rig, peers);
	rig_rebind(rig);
	rig_park(rig);
	assert(!rig_total(rig, violations));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct rig *rig = rig_create(PORTS, 500, 3000, 1);
	struct ocs_file input = input_file(data, size);
	size_t length = mems_file_size(&rig->array);
	u8 *file = malloc(length);
	u32 crc;

	try_file(rig, (u8 *)input.data, input.size);

	/* No guess gets past a checksum. So spoil a good file from its end, and seal it anew. */
	mems_file_write(&rig->array, file);
	for (size_t i = 0; i < MIN(input.size, length - sizeof(crc)); i++)
		file[length - sizeof(crc) - 1 - i] ^= input.data[i];
	crc = htole32(~crc32_le(~0U, file, length - sizeof(crc)));
	memcpy(file + length - sizeof(crc), &crc, sizeof(crc));
	try_file(rig, file, length);

	free(file);
	rig_free(rig);
	return 0;
}
