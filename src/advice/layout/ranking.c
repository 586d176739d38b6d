#include "advice/layout/ranking.h"

#include <string.h>

#include "advice/layout/authorship.h"
#include "advice/layout/observe.h"
#include "base/memory.h"
#include "base/parallel.h"

/* The most code that is searched for unread members. A megabyte takes about a second. */
enum { RANKING_MOST_CODE = 1 << 20, TYPE_MOST_CODE = 16 << 20 };

/* A type at the limit must save this part of itself. At the default, less would print as 0.00. */
#define LEAST_SAVING 0.05

struct work {
	struct layout *layout;
	const struct layout_options *options;
	const struct contention *contention;
};

static double part_saved(double before, double after)
{
	return after < before ? 1 - after / before : 0;
}

static double gain_of(const struct layout_advice *advice)
{
	const struct proposal *proposal = &advice->proposal;
	if (proposal->aligns_to_line)
		return advice->share;
	double visits = part_saved(proposal->before.line_visits, proposal->after.line_visits);
	double bytes = part_saved((double)proposal->before.size, (double)proposal->after.size);
	return advice->share * MAX(visits, bytes);
}

static void advise(void *context, size_t item, unsigned worker)
{
	(void)worker;
	const struct work *work = context;
	const struct profile *profile = work->layout->profile;
	struct layout_advice *advice = &work->layout->advice.items[item];
	/* Observing costs sites times members, and a record that gets no order needs no usage. */
	if (!proposal_obstacle(advice->record->table, advice->record->id))
		observe_usage(&advice->usage, profile, advice->record, work->contention,
			      work->layout->line_size);
	proposal_init(&advice->proposal,
		      &(struct proposal_request){ advice->record->table, advice->record->id,
						  &advice->usage, work->options->kept,
						  work->layout->line_size, NULL });
	advice->gain = gain_of(advice);
	advice->has_gain = advice->gain > work->options->percent_limit * LEAST_SAVING;
	if (work->options->wants_hints)
		splits_find(&advice->splits, profile, advice->record, &advice->proposal,
			    &advice->usage, work->layout->line_size);
}

static int compare_advice(const void *left, const void *right)
{
	const struct layout_advice *a = left, *b = right;
	return COMPARE(b->gain, a->gain) ?: COMPARE(b->proposal.is_change, a->proposal.is_change) ?:
	       COMPARE(a->record, b->record);
}

static bool has_member(const struct sampled_records *records, const char *name)
{
	vector_for_each(record, &records->list) {
		const struct type_table *table = record->table;
		for (uint32_t i = 0; i < type_table_type(table, record->id)->member_count; i++) {
			const struct member *member = &type_table_members(table, record->id)[i];
			if (!strcmp(type_table_text(table, member->name), name))
				return true;
		}
	}
	return false;
}

/* A misspelt name would let a member move that must not. */
static struct error *check_kept(const struct sampled_records *records,
				const struct layout_options *options)
{
	AUTO_FREE char *names = memory_copy_string(options->kept ?: "");
	char *rest = names;
	for (const char *name; (name = strsep(&rest, ", "));)
		if (*name && !has_member(records, name))
			return error_create("--keep: no member of %s is called '%s'; "
					    "`dtprof report --type` lists the members",
					    options->type ?: "any sampled type", name);
	return NULL;
}

static bool is_worth_ranking(const struct sampled_record *record)
{
	return type_table_type(record->table, record->id)->kind == TYPE_STRUCT &&
	       record_may_be_users(record);
}

static void consider(struct layout *layout, const struct sampled_record *record,
		     const struct layout_options *options)
{
	struct layout_advice advice = { .record = record,
					.share = observe_share(layout->profile, record->counts) };
	if (!options->type && !is_worth_ranking(record))
		return;
	if (!options->type && advice.share < options->percent_limit)
		layout->below_limit++;
	else
		vector_push(&layout->advice, advice);
}

static void find_unread(struct layout *layout, uint64_t most_code)
{
	AUTO_VECTOR(struct unread *) all = { 0 };
	vector_for_each(advice, &layout->advice) {
		advice->unread.record = advice->record;
		vector_push(&all, &advice->unread);
	}
	unread_find(all.items, all.count, most_code);
}

static void advice_deinit(struct layout_advice *advice)
{
	usage_deinit(&advice->usage);
	proposal_deinit(&advice->proposal);
	splits_deinit(&advice->splits);
	unread_deinit(&advice->unread);
}

/* Headers are looked up last, since that reads debug information. */
static void keep_useful(struct layout *layout)
{
	size_t kept = 0;
	vector_for_each(advice, &layout->advice) {
		bool is_useful = advice->has_gain || layout_advice_has_hints(advice);
		if (is_useful && !record_is_in_system_header(advice->record)) {
			layout->advice.items[kept++] = *advice;
			continue;
		}
		if (!is_useful)
			++*(advice->proposal.obstacle ? &layout->with_obstacle
						      : &layout->without_gain);
		advice_deinit(advice);
	}
	layout->advice.count = kept;
}

struct error *layout_init(struct layout *layout, struct profile *profile,
			  const struct layout_options *options)
{
	*layout = (struct layout){ .profile = profile,
				   .line_size = alignment_dividing(
					   profile->recording->cache_line_size, 0) };
	TRY(sampled_records_init(&layout->records, profile, options->type));
	TRY(check_kept(&layout->records, options));
	CLEANUP(contention_deinit) struct contention contention;
	TRY(contention_init(&contention, profile));
	layout->knows_threads =
		2 * contention.touches.threadless_samples < contention.touches.addressed_samples;

	vector_for_each(record, &layout->records.list)
		consider(layout, record, options);
	parallel_for(layout->advice.count,
		     profile->options.analysis.threads ?: parallel_processors(), advise,
		     &(struct work){ layout, options, &contention });
	if (options->wants_hints)
		find_unread(layout, options->type ? TYPE_MOST_CODE : RANKING_MOST_CODE);
	if (!options->type)
		keep_useful(layout);
	vector_sort(&layout->advice, compare_advice);
	return NULL;
}

void layout_deinit(struct layout *layout)
{
	vector_for_each(advice, &layout->advice)
		advice_deinit(advice);
	vector_deinit(&layout->advice);
	sampled_records_deinit(&layout->records);
}
