// SPDX-License-Identifier: GPL-2.0-only
/* Health marks. */
#include "soak.h"

enum outcome mark_chips(struct ocs_member chips, enum ocs_health health, unsigned int flags)
{
	struct ocs_mark mark = { .what = chips, .health = health, .reason = "soak" };
	const struct cube *cube = &model.cubes[chips.cube];
	uint64_t failed = cube->failed, drained = cube->drained;
	enum outcome outcome;

	ocs_copy_name(mark.pod, model.pod.name);
	note("mark %#llx of c%u %s flags %#x", (unsigned long long)chips.chips, chips.cube,
	     ocs_health_name(health), flags);
	outcome = judge(ocs_mark_set(soak.client, &mark, flags, &soak.error), 0, false, flags);
	if (outcome != DONE)
		return outcome;
	model_mark(chips, health);
	return cube->failed == failed && cube->drained == drained ? SAME : DONE;
}

/* A chip, a host or a cube. */
static enum outcome mark_some(uint32_t cube, uint64_t among, enum ocs_health health)
{
	uint32_t chip = choose_chip(among), size = roll(3);
	struct ocs_member chips = { cube, size ? model.whole : BIT64(chip) };

	if (size == 1)
		chips.chips = ocs_host_chips(&model.pod, ocs_host_of(&model.pod, chip));
	return mark_chips(chips, health, choose_flags());
}

enum outcome op_chip_fail(void)
{
	return mark_some(roll(model.pod.n_cubes), model.whole, OCS_HEALTH_FAILED);
}

enum outcome op_chip_drain(void)
{
	return mark_some(roll(model.pod.n_cubes), model.whole, OCS_HEALTH_DRAINED);
}

enum outcome op_chip_repair(void)
{
	uint32_t marked = 0, cube;

	for (cube = 0; cube < model.pod.n_cubes; cube++)
		marked |= !!(model.cubes[cube].failed | model.cubes[cube].drained) << cube;
	if (!marked)
		return SKIPPED;
	cube = choose_chip(marked);
	if (one_in(2))
		return mark_chips((struct ocs_member){ cube, model.whole }, OCS_HEALTH_HEALTHY,
				  choose_flags());
	return mark_some(cube, model.cubes[cube].failed | model.cubes[cube].drained,
			 OCS_HEALTH_HEALTHY);
}
