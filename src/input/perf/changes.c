#include "input/perf/changes.h"

#include <sys/mman.h>

bool perf_change_is_type(uint32_t type)
{
	/* An exit changes nothing: a task is still sampled after it, on its way out. */
	return type == PERF_RECORD_MMAP || type == PERF_RECORD_MMAP2 || type == PERF_RECORD_COMM ||
	       type == PERF_RECORD_FORK || type == PERF_RECORD_KSYMBOL;
}

static struct mapping mapping_of(uint64_t start, uint64_t size, struct mapped_file *file)
{
	return (struct mapping){ .start = start,
				 .end = start + MIN(size, UINT64_MAX - start),
				 .file = file };
}

static void read_file_identity(struct record *record, struct binary_identity *identity)
{
	struct cursor *body = &record->body;
	if (record->misc & PERF_RECORD_MISC_MMAP_BUILD_ID) {
		const uint8_t *field = cursor_take(body, 1, 4 + BUILD_ID_CAPACITY);
		if (!field)
			return;
		identity->build_id.size = (uint8_t)MIN(field[0], BUILD_ID_CAPACITY);
		memcpy(identity->build_id.bytes, field + 4, identity->build_id.size);
	} else {
		identity->device_major = cursor_u32(body);
		identity->device_minor = cursor_u32(body);
		identity->inode = cursor_u64(body);
		identity->generation = cursor_u64(body);
	}
}

/* Anonymous shared memory has an inode too. The path is left out, since unlinking changes it. */
static uint64_t shared_object_of(const struct binary_identity *file)
{
	const uint64_t parts[] = { file->device_major, file->device_minor, file->inode };
	return map_hash(parts, sizeof(parts));
}

/*
 * Code that moved to huge pages before the recording began shows as anonymous memory which just
 * fills a gap in its file's image. perf lists mappings by address, so `above` comes last.
 */
static void close_gap_below(struct address_space *space, const struct mapping *above)
{
	const struct mapping *gap = address_space_find(space, above->start - 1);
	if (!gap || gap->file->identity.kind != BINARY_ANONYMOUS)
		return;
	const struct mapping *below = address_space_find(space, gap->start - 1);
	if (!below || below->file != above->file || below->to_position != above->to_position)
		return;
	struct mapping moved = *gap;
	moved.file = above->file;
	moved.to_position = above->to_position;
	address_space_map(space, &moved);
}

/*
 * The first file that a process runs is its program, which it never unloads. Anonymous memory in
 * that place holds a copy of the code, on huge pages; in a library's place it holds other code.
 */
static void map_in_process(struct address_space *space, const struct mapping *mapping, bool is_code)
{
	enum binary_kind kind = mapping->file->identity.kind;
	struct program_code *program = &space->program;
	address_space_map(space, mapping);
	if (kind == BINARY_USER)
		close_gap_below(space, mapping);
	if (kind == BINARY_USER && is_code && program->count < ARRAY_SIZE(program->segments) &&
	    (!program->count || program->segments[0].file == mapping->file))
		program->segments[program->count++] = *mapping;
	for (size_t i = 0; kind == BINARY_ANONYMOUS && i < program->count; i++) {
		struct mapping moved = program->segments[i];
		moved.start = MAX(moved.start, mapping->start);
		moved.end = MIN(moved.end, mapping->end);
		address_space_map(space, &moved);
	}
}

static void apply_mapping(struct tasks *tasks, struct mapped_files *files, struct record record,
			  uint64_t time)
{
	struct cursor *body = &record.body;
	uint32_t pid = cursor_u32(body), tid = cursor_u32(body);
	uint64_t start = cursor_u64(body), size = cursor_u64(body), offset = cursor_u64(body);
	struct binary_identity recorded = { 0 };
	bool is_shared = false, is_code = !(record.misc & PERF_RECORD_MISC_MMAP_DATA);
	if (record.type == PERF_RECORD_MMAP2) {
		read_file_identity(&record, &recorded);
		is_code = cursor_u32(body) & PROT_EXEC;
		is_shared = cursor_u32(body) & MAP_SHARED;
	}
	recorded.path = cursor_text(body);
	unsigned mode = record_mode(record.misc);
	if (body->has_overrun || mode == PERF_RECORD_MISC_GUEST_KERNEL ||
	    mode == PERF_RECORD_MISC_GUEST_USER)
		return;

	bool is_kernel = mode == PERF_RECORD_MISC_KERNEL;
	/* For the kernel, the offset is the address of the symbol that ends its name. */
	struct mapped_file *file = is_kernel ? mapped_files_kernel(files, &recorded, offset)
					     : mapped_files_user(files, &recorded, pid, time);
	struct mapping mapping = mapping_of(start, size, file);
	if (file->identity.kind == BINARY_KERNEL) {
		mapping.to_position = -offset;
		tasks->kernel_start = start;
	} else if (file->identity.kind == BINARY_MODULE) {
		mapping.to_position = -start;
	} else if (file->identity.kind != BINARY_ANONYMOUS) {
		mapping.to_position = offset - start;
	}
	if (file->is_unplaced_kernel && !size)
		mapping.end = UINT64_MAX;
	if (is_shared && (recorded.device_major || recorded.device_minor)) {
		mapping.shared_object = shared_object_of(&recorded);
		mapping.to_offset = offset - start;
	}
	if (is_kernel)
		address_space_map(&tasks->kernel, &mapping);
	else
		map_in_process(tasks_thread(tasks, pid, tid)->space, &mapping, is_code);
}

static void apply_name(struct tasks *tasks, struct record record)
{
	uint32_t pid = cursor_u32(&record.body), tid = cursor_u32(&record.body);
	if (record.body.has_overrun)
		return;
	struct thread *thread = tasks_thread(tasks, pid, tid);
	tasks_rename(tasks, thread, cursor_text(&record.body));
	if (record.misc & PERF_RECORD_MISC_COMM_EXEC)
		address_space_deinit(thread->space);
}

static void apply_fork(struct tasks *tasks, struct record record)
{
	struct cursor *body = &record.body;
	uint32_t pid = cursor_u32(body), parent_pid = cursor_u32(body);
	uint32_t tid = cursor_u32(body), parent_tid = cursor_u32(body);
	/* perf flags the forks that it makes up for running processes; their mappings follow. */
	if (!body->has_overrun)
		tasks_fork(tasks, tasks_thread(tasks, parent_pid, parent_tid), pid, tid,
			   !(record.misc & PERF_RECORD_MISC_FORK_EXEC));
}

static void apply_exit(struct tasks *tasks, struct cursor body)
{
	cursor_u64(&body); /* the process, and its parent */
	uint32_t tid = cursor_u32(&body);
	if (!body.has_overrun)
		tasks_exit(tasks, tid);
}

/* BPF programs and trampolines. */
static void apply_kernel_symbol(struct tasks *tasks, struct mapped_files *files, struct cursor body)
{
	uint64_t start = cursor_u64(&body), size = cursor_u32(&body);
	cursor_u16(&body); /* its kind */
	if (cursor_u16(&body) & PERF_RECORD_KSYMBOL_FLAGS_UNREGISTER || !*cursor_text(&body))
		return;
	struct mapping mapping =
		mapping_of(start, size, mapped_files_anonymous(files, cursor_text(&body)));
	address_space_map(&tasks->kernel, &mapping);
}

void perf_change_apply(struct tasks *tasks, struct mapped_files *files, struct record record,
		       uint64_t time)
{
	if (record.type == PERF_RECORD_COMM)
		apply_name(tasks, record);
	else if (record.type == PERF_RECORD_FORK)
		apply_fork(tasks, record);
	else if (record.type == PERF_RECORD_EXIT)
		apply_exit(tasks, record.body);
	else if (record.type == PERF_RECORD_KSYMBOL)
		apply_kernel_symbol(tasks, files, record.body);
	else
		apply_mapping(tasks, files, record, time);
}
