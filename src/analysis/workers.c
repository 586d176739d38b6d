#include "analysis/workers.h"

#include <stdatomic.h>
#include <string.h>

#include "analysis/guard.h"
#include "analysis/load.h"
#include "base/faults.h"
#include "base/heap.h"
#include "base/memory.h"
#include "base/parallel.h"

enum {
	/*
	 * Each thread that shares a unit reads it again. So a batch may be this fraction of a
	 * thread's part of the code that is left, and only the last ones are small.
	 */
	BATCHES_A_THREAD = 4,
	SMALLEST_SHARE = 8 << 10,
	/* With fewer batches, the workers hold too little for a thread to be worth freeing it. */
	MANY_BATCHES = 32,
	/* libdw keeps all that it has read of a unit until its handle ends. */
	UNITS_A_HANDLE = 256,
	LINE_TABLES_A_HANDLE = 16,
	/* This many of a kernel's units map tens of MB of its file. */
	UNITS_A_RELEASE = 64,
	/* The flow can need 2 KB for each byte of code, so larger functions run one at a time. */
	HUGE_FUNCTION = 48 << 10,
	/* A .cold part is analysed with its whole function, which is about this much larger. */
	WHOLE_TO_COLD = 4,
};

struct task {
	uint64_t huge_size; /* 0 unless it is huge */
	uint64_t unit;
	const struct symbol *symbol;
	struct cache_item *item;
	struct worker *worker; /* null until it is done */
};

struct batch {
	uint64_t order;
	size_t first, end; /* in the tasks */
};

struct job {
	struct analysis *analysis;
	enum cache_part part;
	struct worker *workers;
	VECTOR(struct task) tasks;
	VECTOR(struct batch) batches;
	atomic_size_t done_count;
	atomic_bool is_stopped;
};

void worker_open(struct worker *worker, struct analysis *analysis)
{
	if (worker->provider)
		return;
	worker->provider = analysis->source->open(analysis->source);
	worker->flow =
		flow_create(analysis->binary, analysis->arch, worker->provider, &worker->types);
}

static void worker_close(struct worker *worker)
{
	if (!worker->provider)
		return;
	flow_destroy(TAKE(worker->flow));
	worker->provider->operations->close(worker->provider);
	worker->provider = NULL;
	worker->units_read = 0;
}

void worker_deinit(struct worker *worker)
{
	worker_close(worker);
	type_table_deinit(&worker->types);
}

/* The largest go first, while the other workers still hold little. */
static int compare_tasks(const void *left, const void *right)
{
	const struct task *a = left, *b = right;
	return COMPARE(b->huge_size, a->huge_size)
		       ?: COMPARE(a->unit, b->unit)
				  ?: COMPARE(a->symbol->address, b->symbol->address);
}

static uint64_t size_if_huge(const struct symbol *function)
{
	uint64_t size = function->size * (strstr(function->name, ".cold") ? WHOLE_TO_COLD : 1);
	return size > HUGE_FUNCTION ? size : 0;
}

static void divide(struct job *job, uint64_t size_left)
{
	uint64_t size = 0;
	for (size_t i = 0; i < job->tasks.count; i++) {
		const struct task *task = &job->tasks.items[i];
		uint64_t share = MAX(size_left / job->analysis->options.threads / BATCHES_A_THREAD,
				     SMALLEST_SHARE);
		if (!i || (!task->huge_size &&
			   (task[-1].huge_size || task->unit != task[-1].unit || size >= share))) {
			vector_push(&job->batches, (struct batch){ .order = 1, .first = i });
			size = 0;
		}
		size += task->symbol->size;
		vector_last(&job->batches)->end = i + 1;
		/* A large function that came last would leave the other threads idle. */
		if (task->huge_size || task->symbol->size > 2 * share)
			vector_last(&job->batches)->order = 0;
		size_left -= task->symbol->size;
	}
	vector_sort_by_key(&job->batches);
}

static void plan(struct job *job, const item_vector *items)
{
	struct analysis *analysis = job->analysis;
	faults_watch();
	worker_open(job->workers, analysis);
	struct type_provider *provider = job->workers->provider;
	uint64_t total_size = 0;
	vector_for_each(item, items) {
		uint64_t start = (*item)->facts.start;
		const struct symbol *symbol = binary_function_at(analysis->binary, start);
		vector_push(&job->tasks,
			    (struct task){ job->part == CACHE_FACTS ? size_if_huge(symbol) : 0,
					   PROVIDER_ASK(provider, unit_key, 0, provider, start),
					   symbol, .item = *item });
		total_size += symbol->size;
	}
	guard_note_library_fault(analysis);
	vector_sort(&job->tasks, compare_tasks);
	divide(job, total_size);
}

static void report_progress(struct job *job)
{
	const struct analysis_options *options = &job->analysis->options;
	if (options->progress &&
	    !options->progress(options->progress_context, binary_path(job->analysis->binary),
			       atomic_load(&job->done_count), job->tasks.count))
		atomic_store(&job->is_stopped, true);
}

static void run_batch(void *context, size_t batch, unsigned worker_number)
{
	struct job *job = context;
	struct worker *worker = &job->workers[worker_number];
	struct task *task = &job->tasks.items[job->batches.items[batch].first];
	const struct task *end = &job->tasks.items[job->batches.items[batch].end];
	if (worker->unit != task->unit) {
		if (++worker->units_read >
		    (job->part == CACHE_FACTS ? UNITS_A_HANDLE : LINE_TABLES_A_HANDLE))
			worker_close(worker);
		/* Units are taken in order, so few of the pages that were read are needed again. */
		if (!worker_number && job->part == CACHE_FACTS &&
		    worker->units_read % UNITS_A_RELEASE == UNITS_A_RELEASE - 1)
			binary_release_debug_pages(job->analysis->binary);
	}
	worker->unit = task->unit;
	for (; task < end && !atomic_load(&job->is_stopped); task++) {
		faults_watch();
		worker_open(worker, job->analysis);
		if (job->part == CACHE_FACTS)
			flow_analyse(worker->flow, task->symbol, &task->item->facts);
		else if (worker->provider->operations->read_lines)
			worker->provider->operations->read_lines(worker->provider, task->symbol,
								 &worker->types.strings,
								 &task->item->lines);
		guard_note_library_fault(job->analysis);
		/* The huge functions are one batch, and each uses the pages of the one before. */
		if (task->huge_size && task + 1 == end) {
			worker_close(worker);
			heap_release();
		}
		task->worker = worker;
		atomic_fetch_add(&job->done_count, 1);
		if (!worker_number)
			report_progress(job);
	}
}

static void collect(struct job *job, struct worker *worker)
{
	CLEANUP(importer_deinit) struct importer importer;
	importer_init(&importer, &job->analysis->types, &worker->types);
	vector_for_each(task, &job->tasks) {
		if (task->worker != worker)
			continue;
		if (job->part == CACHE_FACTS)
			function_facts_import(&task->item->facts, &importer);
		else
			function_lines_import(&task->item->lines, &importer);
		*item_has(task->item, job->part) = true;
	}
}

static void close_workers(struct analysis *analysis)
{
	for (unsigned i = 0; i < analysis->options.threads; i++)
		worker_close(&analysis->retirement.workers[i]);
}

static void close_in_background(void *context)
{
	struct analysis *analysis = context;
	close_workers(analysis);
	binary_release_debug_pages(analysis->binary);
}

void workers_await_retirement(struct analysis *analysis)
{
	if (!analysis->retirement.workers)
		return;
	background_join(&analysis->retirement.thread);
	free(TAKE(analysis->retirement.workers));
}

static void retire(struct analysis *analysis, struct worker *workers, bool is_worth_a_thread)
{
	analysis->retirement.workers = workers;
	if (is_worth_a_thread &&
	    background_start(&analysis->retirement.thread, close_in_background, analysis))
		return;
	close_workers(analysis);
	free(TAKE(analysis->retirement.workers));
}

bool workers_fill(struct analysis *analysis, enum cache_part part, const item_vector *items)
{
	if (!items->count)
		return true;
	workers_await_retirement(analysis);
	unsigned threads = analysis->options.threads;
	struct worker *workers = ALLOCATE(struct worker, threads);
	struct job job = { .analysis = analysis, .part = part, .workers = workers };
	plan(&job, items);
	parallel_for(job.batches.count, threads, run_batch, &job);
	report_progress(&job);
	bool is_sound = guard_check(analysis);
	for (unsigned i = 0; i < threads; i++) {
		if (is_sound)
			collect(&job, &workers[i]);
		type_table_deinit(&workers[i].types);
	}
	retire(analysis, workers, threads > 1 && job.batches.count > MANY_BATCHES);
	vector_deinit(&job.tasks);
	vector_deinit(&job.batches);
	return is_sound && job.done_count == items->count;
}
