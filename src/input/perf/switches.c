#include "input/perf/switches.h"

#include "base/memory.h"

/* A live view gets a trace after the switches of its time: a second's worth on a busy server. */
enum { REMEMBERED_TURNS = 8192 };

struct turn {
	uint64_t since;
	uint32_t pid, tid;
};

struct processor {
	VECTOR(struct turn) turns;
	bool has_forgotten_turns;
};

void switches_deinit(struct switches *switches)
{
	for (size_t i = 0; i < switches->by_cpu.capacity; i++) {
		struct processor *processor = switches->by_cpu.entries[i].pointer;
		if (processor)
			vector_deinit(&processor->turns);
		free(processor);
	}
	map_deinit(&switches->by_cpu);
}

/* The start of a trace tells of a thread that was running already. */
bool switches_take_type(uint32_t type)
{
	return type == PERF_RECORD_SWITCH || type == PERF_RECORD_SWITCH_CPU_WIDE ||
	       type == PERF_RECORD_ITRACE_START;
}

static void add_turn(struct switches *switches, uint32_t cpu, struct turn turn)
{
	struct processor *processor = map_get_pointer(&switches->by_cpu, cpu);
	if (!processor) {
		processor = ALLOCATE(struct processor, 1);
		map_put_pointer(&switches->by_cpu, cpu, processor);
	}
	if (processor->turns.count == (size_t)2 * REMEMBERED_TURNS) {
		memcpy(processor->turns.items, processor->turns.items + REMEMBERED_TURNS,
		       REMEMBERED_TURNS * sizeof(turn));
		processor->turns.count = REMEMBERED_TURNS;
		processor->has_forgotten_turns = true;
	}
	vector_push(&processor->turns, turn);
}

void switches_apply(struct switches *switches, const struct perf_events *events,
		    struct record record)
{
	const struct record_origin origin = perf_events_origin_of(events, &record.body);
	struct turn turn = { origin.time, origin.pid, origin.tid };
	bool is_out = record.misc & PERF_RECORD_MISC_SWITCH_OUT;
	/* Where only some threads are traced, nothing is sampled until the next one comes in. */
	if (is_out && record.type == PERF_RECORD_SWITCH)
		return;
	if (is_out || record.type == PERF_RECORD_ITRACE_START) {
		turn.pid = cursor_u32(&record.body);
		turn.tid = cursor_u32(&record.body);
	}
	add_turn(switches, origin.cpu, turn);
}

/* Null if the processor had no switch by then. */
static const struct turn *turn_at(const struct switches *switches, uint32_t cpu, uint64_t time)
{
	static const struct turn forgotten = { 0, UINT32_MAX, UINT32_MAX };
	const struct processor *processor = map_get_pointer(&switches->by_cpu, cpu);
	if (!processor)
		return NULL;
	size_t count = sorted_count_up_to(processor->turns.items, processor->turns.count,
					  sizeof(struct turn), time);
	if (count)
		return &processor->turns.items[count - 1];
	return processor->has_forgotten_turns ? &forgotten : NULL;
}

void switches_find_thread(const struct switches *switches, const struct tasks *tasks,
			  struct timed_entry *sample)
{
	const struct thread *thread = map_get_pointer(&tasks->threads, sample->tid);
	sample->pid = thread ? thread->pid : sample->tid ? UINT32_MAX : 0;
	if (sample->thread_source == THREAD_BY_TID ||
	    (sample->thread_source == THREAD_BY_TID_ELSE_SWITCHES && sample->pid != UINT32_MAX))
		return;
	const struct turn *turn = turn_at(switches, sample->cpu, sample->time);
	if (turn) {
		sample->pid = turn->pid;
		sample->tid = turn->tid;
	}
}
