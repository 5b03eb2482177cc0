// SPDX-License-Identifier: GPL-2.0-only
#include <assert.h>

#include "rig.h"

#define CHANNELS (BEAM_ELECTRODES + 1)

struct iio_channel {
	struct beam_mirror *mirror;
	int electrode;
};

static struct rig *rig_of(struct mems_array *array)
{
	return (struct rig *)array;
}

int mems_io_write(struct mems_array *array, const struct mems_electrode *electrode, s32 code)
{
	assert(code >= 0 && code <= BEAM_DAC_MAX);
	beam_write(&rig_of(array)->beam, electrode->channel->mirror, electrode->channel->electrode,
		   code);
	return 0;
}

int mems_io_read(struct mems_array *array, const struct mems_electrode *electrode, s32 *code)
{
	*code = electrode->channel->mirror->codes[electrode->channel->electrode];
	return 0;
}

int mems_io_power(struct mems_array *array, const struct mems_mirror *mirror, s32 *power)
{
	*power = beam_read(&rig_of(array)->beam, mirror->monitor->mirror);
	return 0;
}

void mems_io_settle(struct mems_array *array)
{
	rig_of(array)->settles++;
}

static void wire(struct rig *rig, u32 index)
{
	struct iio_channel *channels = &rig->channels[CHANNELS * index];
	struct mems_mirror *mirror = &rig->array.mirrors[index];

	*mirror = (struct mems_mirror){
		.monitor = &channels[BEAM_ELECTRODES],
		.side = index / rig->beam.ports,
		.number = index % rig->beam.ports + 1,
		.bias = BEAM_BIAS,
		.park = { BEAM_PARK, BEAM_PARK },
	};
	for (int i = 0; i < CHANNELS; i++)
		channels[i] = (struct iio_channel){ &rig->beam.mirrors[index], i };
	for (int i = 0; i < BEAM_ELECTRODES; i++)
		mirror->electrodes[i / 2][i % 2] = (struct mems_electrode){
			&channels[i],
			{ 0, BEAM_DAC_MAX },
			{ 0, (s64)BEAM_FULL_SCALE * BEAM_DAC_MAX >> BEAM_DAC_BITS },
		};
	mirror->reach = mems_reach(mirror, beam_limit(mirror->number));
}

struct rig *rig_create(u32 ports, s32 noise, s32 excess, u64 seed)
{
	struct rig *rig = calloc(1, sizeof(*rig));
	const s32 centre[MEMS_AXES] = {};

	assert(rig);
	rig->beam = (struct beam){
		.ports = ports,
		.noise = noise,
		.excess = excess,
		.random = seed,
		.mirrors = calloc(2 * ports, sizeof(struct beam_mirror)),
	};
	rig->channels = calloc(2 * ports, CHANNELS * sizeof(*rig->channels));
	rig->array = (struct mems_array){
		.name = "rig",
		.n_mirrors = { ports, ports },
		.mirrors = calloc(2 * ports, sizeof(struct mems_mirror)),
		.paths = calloc(ports, sizeof(struct mems_path)),
	};
	assert(rig->beam.mirrors && rig->channels && rig->array.mirrors && rig->array.paths);
	beam_init(&rig->beam);
	rig->array.columns = rig->beam.columns;
	rig->array.width = rig->beam.width;
	for (u32 i = 0; i < 2 * ports; i++) {
		wire(rig, i);
		mems_design(&rig->array, &rig->array.mirrors[i], centre, rig->beam.pitch);
	}
	rig_park(rig);
	beam_power(&rig->beam, true);
	return rig;
}

void rig_free(struct rig *rig)
{
	free(rig->array.paths);
	free(rig->array.mirrors);
	free(rig->channels);
	free(rig->beam.mirrors);
	free(rig);
}

void rig_rebind(struct rig *rig)
{
	mems_for_each_mirror(mirror, &rig->array) {
		struct mems_mirror old = *mirror;

		wire(rig, mirror - rig->array.mirrors);
		memcpy(mirror->lines, old.lines, sizeof(old.lines));
	}
	mems_adopt(&rig->array);
}

void rig_join(struct rig *rig, const u32 *peers)
{
	struct mems_array *array = &rig->array;

	array->n_paths = 0;
	for (u32 i = 0; i < rig->beam.ports; i++) {
		struct mems_mirror *a = &array->mirrors[i], *b = mems_mirror(array, 1, peers[i]);

		a->peer = b;
		b->peer = a;
		mems_send(array, a);
		mems_send(array, b);
		mems_add_path(array, a);
	}
	mems_move(array);
	mems_tune(array);
	mems_for_each_path(path, array)
		mems_hold(path);
}

void rig_park(struct rig *rig)
{
	mems_for_each_mirror(mirror, &rig->array) {
		mirror->peer = NULL;
		mems_send(&rig->array, mirror);
	}
	mems_move(&rig->array);
}
