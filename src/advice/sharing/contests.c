#include "advice/sharing/contests.h"

/* One or two can be a single short visit, as when a thread looks at another's progress. */
enum { LEAST_OVERLAPS = 4 };

static uint32_t note_overlap(void *context, enum sharing_kind kind, const struct touch *a,
			     const struct touch *b, bool is_explained)
{
	struct contests *contests = context;
	struct contest added = {
		.kind = kind,
		.scope = kind == SHARING_TRUE ? SCOPE_MEMBERS
					      : touches_scope(contests->touches, a, b),
		.subjects = { MIN(a->subject, b->subject), MAX(a->subject, b->subject) },
	};
	const uint32_t parts[] = { kind, added.scope, added.subjects[0], added.subjects[1] };
	uint64_t key = map_hash(parts, sizeof(parts));
	uint32_t tag = (uint32_t)map_get(&contests->contest_numbers, key);
	if (!tag) {
		vector_push(&contests->list, added);
		tag = (uint32_t)contests->list.count;
		map_put(&contests->contest_numbers, key, tag);
	}
	struct contest *contest = &contests->list.items[tag - 1];
	contest->overlaps += !is_explained;
	contest->explained_overlaps += is_explained;
	return is_explained ? 0 : tag;
}

static void count_touch(void *context, uint32_t tag, const struct touch *touch)
{
	struct contests *contests = context;
	struct profile *profile = contests->touches->profile;
	const uint32_t parts[] = { tag, touch->accessor, touch->tid };
	uint64_t key = map_hash(parts, sizeof(parts));
	uint64_t number = map_get(&contests->stake_numbers, key);
	if (!number) {
		vector_push(&contests->stakes,
			    (struct stake){ .contest = tag - 1,
					    .accessor = touch->accessor,
					    .tid = touch->tid,
					    .counts = profile_new_counts(profile) });
		number = contests->stakes.count;
		map_put(&contests->stake_numbers, key, number);
	}
	struct stake *stake = &contests->stakes.items[number - 1];
	stake->comm = touch->comm;
	stake->writes += touch->is_write;
	stake->hitm += data_source_is_hitm(touch->data_source);
	const struct hit hit = { .context.data_source = touch->data_source,
				 .samples = 1,
				 .period = touch->period,
				 .weight = touch->weight };
	const struct profile_hit counted = { touches_site(contests->touches, touch), &hit,
					     touch->event };
	profile_count_hit(profile, &counted, stake->counts);
}

void contests_init(struct contests *contests, const struct touches *touches)
{
	*contests =
		(struct contests){ .touches = touches,
				   .detector.listener = { note_overlap, count_touch, contests } };
}

void contests_deinit(struct contests *contests)
{
	overlap_detector_deinit(&contests->detector);
	vector_deinit(&contests->list);
	vector_deinit(&contests->stakes);
	map_deinit(&contests->contest_numbers);
	map_deinit(&contests->stake_numbers);
}

bool contest_is_proven(const struct contest *contest)
{
	return contest->overlaps >= LEAST_OVERLAPS &&
	       contest->overlaps > contest->explained_overlaps;
}
