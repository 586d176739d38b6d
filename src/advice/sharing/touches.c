#include "advice/sharing/touches.h"

#include "profile/join.h"
#include "profile/sites.h"

struct replay {
	struct touches *touches;
	struct overlap_detector *lines, *objects;
};

bool touches_are_recorded(const struct profile *profile)
{
	vector_for_each(event, &profile->events)
		if (event->recorded->has_data_address || event->recorded->has_registers)
			return true;
	return false;
}

void touches_deinit(struct touches *touches)
{
	subjects_deinit(&touches->subjects);
}

/* No register counts as 0. False if the sample lacks it. */
static bool read_register(const struct sample *sample, sampled_register number, uint64_t *value)
{
	*value = 0;
	if (number == SAMPLED_REGISTER_NONE)
		return true;
	if (number >= ARRAY_SIZE(sample->registers) || !(sample->register_mask >> number & 1))
		return false;
	*value = sample->registers[number];
	return true;
}

/* 0 if it cannot be known. */
static uint64_t address_of(const struct sample *sample, const struct placed_sample *placed)
{
	if (sample->data_address)
		return sample->data_address;
	if (!placed->origin.access || placed->origin.is_one_of_several)
		return 0;
	const struct address_expression *expression = &placed->origin.access->address;
	if (expression->form == ADDRESS_IMAGE)
		return placed->load_bias + (uint64_t)expression->displacement;
	uint64_t base, index;
	if (expression->form != ADDRESS_REGISTERS || expression->is_overwritten ||
	    !read_register(sample, expression->base, &base) ||
	    !read_register(sample, expression->index, &index))
		return 0;
	if (expression->index_is_narrow)
		index = expression->index_is_signed ? (uint64_t)(int32_t)index : (uint32_t)index;
	return base + index * expression->scale + (uint64_t)expression->displacement;
}

enum { NO_THREAD = 0 };

/*
 * An idle processor runs thread 0, whichever processor it is, and Arm SPE may give no thread at
 * all. The processor then stands in for it.
 */
static uint64_t thread_of(const struct context *context)
{
	if (context->tid && context->tid != UINT32_MAX)
		return context->tid;
	return context->cpu == CPU_UNKNOWN ? NO_THREAD : (UINT64_C(1) << 32) + context->cpu;
}

/* With no process, equal addresses in user space need not be the same bytes. */
static bool has_known_owner(const struct context *context, uint64_t address)
{
	bool is_in_kernel = address >> 63;
	return thread_of(context) != NO_THREAD && (context->pid != UINT32_MAX || is_in_kernel);
}

static uint64_t object_of(const struct profile_site *site, uint64_t address)
{
	return address - (site->type && site->access ? site->access->offset : 0);
}

static uint64_t lock_of(const struct subject *subject, const struct profile_site *site,
			uint64_t address)
{
	return subject->is_lock
		       ? address - (site_offset_in(site, subject->node) - subject->node->offset)
		       : 0;
}

static void feed(const struct replay *replay, const struct sample *sample,
		 const struct placed_sample *placed, struct data_location data)
{
	struct touches *touches = replay->touches;
	const struct profile_site *site = placed->site;
	uint32_t number = subjects_accessor(&touches->subjects, site);
	const struct accessor *accessor = &touches->subjects.accessors.items[number];
	struct touch touch = {
		.place = map_mix(data.memory,
				 data.address / touches->profile->recording->cache_line_size),
		.address = data.address,
		.thread = thread_of(&sample->context),
		.size = site->access ? MAX(site->access->size, 1) : 1,
		.subject = accessor->subject,
		.cpu = sample->context.cpu,
		.is_write = accessor->is_write ||
			    (data_source_access(sample->context.data_source) & ACCESS_WRITE),
		.lock = lock_of(&touches->subjects.list.items[accessor->subject], site,
				data.address),
		.accessor = number,
		.event = placed->event,
		.tid = sample->context.tid,
		.comm = sample->context.comm,
		.period = sample->period,
		.weight = sample->weight,
		.data_source = sample->context.data_source,
	};
	overlap_detector_touch(replay->lines, &touch);
	if (!replay->objects || !site->type || !site->node->parent)
		return;
	touch.place =
		map_mix(data.memory, map_mix(site->type->identity, object_of(site, data.address)));
	overlap_detector_touch(replay->objects, &touch);
}

static void visit(void *context, const struct sample *sample)
{
	const struct replay *replay = context;
	uint64_t thread = thread_of(&sample->context);
	uint32_t cpu = sample->context.cpu;
	bool is_concurrent = overlap_detector_tick(replay->lines, thread, cpu, sample->time);
	if (replay->objects)
		overlap_detector_tick(replay->objects, thread, cpu, sample->time);
	replay->touches->knows_cpus |= cpu != CPU_UNKNOWN;
	replay->touches->is_usable |=
		sample->time && (sample->data_address || sample->register_mask);
	struct placed_sample placed;
	if (!profile_place_sample(replay->touches->profile, sample, &placed))
		return;
	replay->touches->samples++;
	replay->touches->concurrent_samples += is_concurrent;
	enum reason reason = placed.site->reason;
	if (!sample->time || reason == REASON_STACK || reason == REASON_TABLE ||
	    reason == REASON_NOT_MEMORY || reason == REASON_CALL_WAIT)
		return;
	/* It would pass for a use of the first member, and so for true sharing of that. */
	if (site_is_nil_check(placed.site))
		return;
	uint64_t address = address_of(sample, &placed);
	if (!address)
		return;
	replay->touches->addressed_samples++;
	replay->touches->hitm_samples += data_source_is_hitm(sample->context.data_source);
	if (has_known_owner(&sample->context, address))
		feed(replay, sample, &placed, sample_locate(sample, address));
	else
		replay->touches->threadless_samples++;
}

struct error *touches_replay(struct touches *touches, struct profile *profile,
			     struct overlap_detector *lines, struct overlap_detector *objects)
{
	touches->profile = profile;
	touches->subjects.arena = &profile->arena;
	return recording_replay(profile->recording, visit,
				&(struct replay){ touches, lines, objects });
}

enum sharing_scope touches_scope(const struct touches *touches, const struct touch *a,
				 const struct touch *b)
{
	if (object_of(touches_site(touches, a), a->address) >
	    object_of(touches_site(touches, b), b->address))
		return touches_scope(touches, b, a);
	const struct profile_site *low = touches_site(touches, a), *high = touches_site(touches, b);
	const struct subject *low_subject = &touches->subjects.list.items[a->subject];
	const struct subject *high_subject = &touches->subjects.list.items[b->subject];
	uint64_t gap = object_of(high, b->address) - object_of(low, a->address);
	if (!gap)
		return SCOPE_MEMBERS;
	if (!low->type)
		return SCOPE_OBJECTS;
	if (low->type != high->type)
		return gap < low->type->size + high_subject->slack ? SCOPE_MEMBERS : SCOPE_OBJECTS;
	if (*low->type->variable && !low->node->parent)
		return SCOPE_ELEMENTS;
	if (gap > high_subject->slack)
		return SCOPE_OBJECTS;
	return low_subject->array == high_subject->array ? SCOPE_ELEMENTS : SCOPE_MEMBERS;
}
