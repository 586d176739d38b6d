#include "advice/sharing/overlap.h"

#include "base/memory.h"

enum {
	RHYTHM_GAPS = 5,
	/* A gap of this many median gaps is a pause. Gaps at random reach it one time in eight. */
	PAUSE_FACTOR = 3,
	/* In a thread's own samples. Touches further apart say nothing about the time between. */
	WIDEST_BRACKET = 128,
	/* How many of its later samples a visitor counts as contended, while its rival runs. */
	CREDIT = 32,
	MOST_RIVALS = 256,
	MAX_RUNNERS = 1 << 16,
	/* In nanoseconds. A longer step back in time is the start of another recording. */
	MOST_DISORDER = 10000000,
};

struct rhythm {
	uint64_t last, beats;
	uint32_t gaps[RHYTHM_GAPS];
};

struct runner {
	struct rhythm rhythm;
	uint64_t paused_at; /* the last beat before its latest pause */
	bool had_company;   /* another thread was sampled between its last two beats */
};

/* Those of one place form a list, the latest first. Links count from 1. */
struct visitor {
	struct touch touch; /* the latest */
	struct rhythm rhythm;
	uint64_t runner_beats; /* at the latest touch */
	uint64_t last_write;   /* or 0 */
	uint32_t earlier, later;
	struct claim {
		uint64_t rival; /* a thread */
		uint32_t tag;
		uint8_t credit;
		bool is_counted;
	} claims[SHARING_KIND_COUNT];
};

static uint64_t median_gap(const struct rhythm *rhythm)
{
	size_t count = MIN(rhythm->beats - 1, RHYTHM_GAPS);
	uint32_t median = UINT32_MAX;
	for (size_t i = 0; i < count; i++) {
		size_t no_larger = 0;
		for (size_t j = 0; j < count; j++)
			no_larger += rhythm->gaps[j] <= rhythm->gaps[i];
		if (2 * no_larger >= count)
			median = MIN(median, rhythm->gaps[i]);
	}
	return median;
}

/* Whether a beat now would come in time. Until there is a rhythm, none does. */
static bool rhythm_holds(const struct rhythm *rhythm, uint64_t time)
{
	return rhythm->beats >= 2 && time - rhythm->last <= PAUSE_FACTOR * median_gap(rhythm);
}

/* Returns whether the beat comes in time. */
static bool rhythm_beat(struct rhythm *rhythm, uint64_t time)
{
	uint64_t gap = time - rhythm->last;
	bool is_in_time = rhythm_holds(rhythm, time);
	if (rhythm->beats)
		rhythm->gaps[(rhythm->beats - 1) % RHYTHM_GAPS] = (uint32_t)MIN(gap, UINT32_MAX);
	rhythm->beats++;
	rhythm->last = time;
	return is_in_time;
}

void overlap_detector_deinit(struct overlap_detector *detector)
{
	vector_deinit(&detector->runners);
	vector_deinit(&detector->visitors);
	map_deinit(&detector->runner_numbers);
	map_deinit(&detector->visitor_numbers);
	map_deinit(&detector->latest_at_place);
}

static void start_afresh(struct overlap_detector *detector)
{
	overlap_detector_deinit(detector);
	*detector = (struct overlap_detector){ .listener = detector->listener };
}

static struct runner *runner_of(struct overlap_detector *detector, uint64_t thread)
{
	uint64_t number = map_get(&detector->runner_numbers, thread);
	if (!number) {
		vector_push(&detector->runners, (struct runner){ 0 });
		number = detector->runners.count;
		map_put(&detector->runner_numbers, thread, number);
	}
	return &detector->runners.items[number - 1];
}

/* Null unless the thread is running now. */
static const struct runner *running(const struct overlap_detector *detector, uint64_t thread)
{
	uint64_t number = map_get(&detector->runner_numbers, thread);
	const struct runner *runner = number ? &detector->runners.items[number - 1] : NULL;
	return runner && rhythm_holds(&runner->rhythm, detector->time) ? runner : NULL;
}

static bool is_same_cpu(uint32_t left, uint32_t right)
{
	return left == right && left != UINT32_MAX;
}

bool overlap_detector_tick(struct overlap_detector *detector, uint64_t thread, uint32_t cpu,
			   uint64_t time)
{
	if ((time < detector->time && detector->time - time > MOST_DISORDER) ||
	    detector->runners.count >= MAX_RUNNERS)
		start_afresh(detector);
	detector->time = MAX(detector->time, time);
	struct runner *runner = runner_of(detector, thread);
	bool is_in_time = rhythm_beat(&runner->rhythm, detector->time);
	if (!is_in_time)
		runner->paused_at = runner->rhythm.beats - 1;
	bool follows_other = thread != detector->thread && !is_same_cpu(cpu, detector->cpu);
	if (follows_other)
		detector->other_thread = detector->thread;
	detector->thread = thread;
	detector->cpu = cpu;
	runner->had_company = is_in_time && follows_other;
	/* A thread that is sampled less often is between few of this one's beats. */
	const struct runner *other = running(detector, detector->other_thread);
	return runner->had_company || (other && other->had_company);
}

static struct visitor *visitor_at(const struct overlap_detector *detector, uint64_t link)
{
	return link ? &detector->visitors.items[link - 1] : NULL;
}

static uint64_t visitor_key(uint64_t thread, const struct touch *touch)
{
	return map_mix(map_mix(map_mix(thread, touch->place), touch->address), touch->subject);
}

static void make_latest(struct overlap_detector *detector, uint32_t link)
{
	struct visitor *visitor = visitor_at(detector, link);
	uint32_t latest = (uint32_t)map_get(&detector->latest_at_place, visitor->touch.place);
	if (latest == link)
		return;
	if (visitor->later)
		visitor_at(detector, visitor->later)->earlier = visitor->earlier;
	if (visitor->earlier)
		visitor_at(detector, visitor->earlier)->later = visitor->later;
	if (latest)
		visitor_at(detector, latest)->later = link;
	visitor->earlier = latest;
	visitor->later = 0;
	map_put(&detector->latest_at_place, visitor->touch.place, link);
}

static uint32_t add_visitor(struct overlap_detector *detector, struct visitor visitor)
{
	visitor.earlier = visitor.later = 0;
	vector_push(&detector->visitors, visitor);
	uint32_t link = (uint32_t)detector->visitors.count;
	map_put(&detector->visitor_numbers, visitor_key(visitor.touch.thread, &visitor.touch),
		link);
	make_latest(detector, link);
	return link;
}

static int compare_last_touches(const void *left, const void *right)
{
	const struct visitor *a = left, *b = right;
	return COMPARE(a->rhythm.last, b->rhythm.last) ?: COMPARE(a->touch.thread, b->touch.thread) ?:
	       COMPARE(a->touch.address, b->touch.address);
}

static void forget_older_half(struct overlap_detector *detector)
{
	size_t count = detector->visitors.count;
	vector_sort(&detector->visitors, compare_last_touches);
	map_deinit(&detector->visitor_numbers);
	map_deinit(&detector->latest_at_place);
	detector->visitor_numbers = detector->latest_at_place = (struct map){ 0 };
	detector->visitors.count = 0;
	for (size_t i = count / 2; i < count; i++)
		add_visitor(detector, detector->visitors.items[i]);
}

/* The visitor that is `thread` at the bytes of `other`. */
static const struct visitor *counterpart(const struct overlap_detector *detector, uint64_t thread,
					 const struct visitor *other)
{
	uint64_t key = visitor_key(thread, &other->touch);
	return visitor_at(detector, map_get(&detector->visitor_numbers, key));
}

/* Whether `user` would lose the line to `writer`'s thread just the same, were the two apart. */
static bool is_explained(const struct overlap_detector *detector, const struct visitor *writer,
			 const struct visitor *user)
{
	const struct visitor *also_writes = counterpart(detector, writer->touch.thread, user);
	return also_writes && also_writes->last_write &&
	       counterpart(detector, user->touch.thread, writer);
}

static void settle_claim(struct overlap_detector *detector, struct visitor *visitor,
			 enum sharing_kind kind)
{
	struct claim *claim = &visitor->claims[kind];
	if (!claim->credit || claim->is_counted || !running(detector, claim->rival))
		return;
	claim->credit--;
	claim->is_counted = true;
	detector->listener.count(detector->listener.context, claim->tag, &visitor->touch);
}

static void grant_claim(struct overlap_detector *detector, struct visitor *visitor,
			enum sharing_kind kind, uint32_t tag, uint64_t rival)
{
	visitor->claims[kind].rival = rival;
	visitor->claims[kind].tag = tag;
	visitor->claims[kind].credit = CREDIT;
	settle_claim(detector, visitor, kind);
}

static void meet(struct overlap_detector *detector, struct visitor *visitor, struct visitor *rival,
		 uint64_t since)
{
	const struct touch *a = &visitor->touch, *b = &rival->touch;
	bool writes = visitor->last_write >= since, rival_writes = rival->last_write > since;
	if (a->thread == b->thread || is_same_cpu(a->cpu, b->cpu) || (!writes && !rival_writes))
		return;
	bool same_bytes = a->address - b->address < b->size || b->address - a->address < a->size ||
			  (a->lock && a->lock == b->lock);
	enum sharing_kind kind = same_bytes ? SHARING_TRUE : SHARING_FALSE;
	bool explained = !same_bytes && (!writes || is_explained(detector, visitor, rival)) &&
			 (!rival_writes || is_explained(detector, rival, visitor));
	uint32_t tag =
		detector->listener.overlap(detector->listener.context, kind, a, b, explained);
	if (tag) {
		grant_claim(detector, visitor, kind, tag, b->thread);
		grant_claim(detector, rival, kind, tag, a->thread);
	}
}

static void meet_rivals(struct overlap_detector *detector, struct visitor *visitor, uint64_t since)
{
	struct visitor *rival = visitor_at(detector, visitor->earlier);
	for (int i = 0; i < MOST_RIVALS && rival && rival->rhythm.last > since; i++) {
		meet(detector, visitor, rival, since);
		rival = visitor_at(detector, rival->earlier);
	}
}

void overlap_detector_touch(struct overlap_detector *detector, const struct touch *touch)
{
	if (detector->visitors.count == OVERLAP_MAX_VISITORS)
		forget_older_half(detector);
	uint32_t link =
		(uint32_t)map_get(&detector->visitor_numbers, visitor_key(touch->thread, touch))
			?: add_visitor(detector, (struct visitor){ .touch = *touch });
	make_latest(detector, link);

	struct visitor *visitor = visitor_at(detector, link);
	const struct runner *runner = runner_of(detector, touch->thread);
	uint64_t since = visitor->rhythm.last;
	bool is_bracket = rhythm_beat(&visitor->rhythm, detector->time) &&
			  visitor->runner_beats > runner->paused_at &&
			  runner->rhythm.beats - visitor->runner_beats <= WIDEST_BRACKET;
	visitor->touch = *touch;
	visitor->runner_beats = runner->rhythm.beats;
	if (touch->is_write)
		visitor->last_write = detector->time;
	for (enum sharing_kind kind = 0; kind < SHARING_KIND_COUNT; kind++)
		visitor->claims[kind].is_counted = false;
	if (is_bracket)
		meet_rivals(detector, visitor, since);
	for (enum sharing_kind kind = 0; kind < SHARING_KIND_COUNT; kind++)
		settle_claim(detector, visitor, kind);
}
