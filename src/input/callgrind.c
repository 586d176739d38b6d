/*
 * Valgrind's callgrind format. A file is one or more parts, each a header and then a body:
 *
 *	positions: instr line		what starts a line of costs
 *	events: Ir Dr Dw ...		and what follows; missing costs are 0
 *	ob=(2) /usr/bin/program		an object, and a number that stands for it from here on
 *	0x1139 12 1 1			an ELF address in that object, a source line, costs
 *	+4 * 1 0 1			positions relative to the line before
 *	calls=1 0x1200 20		the next line has the callee's costs, counted elsewhere
 *	totals: 2 1 1			the sums of the part
 */
#include "input/callgrind.h"

#include <ctype.h>
#include <string.h>

#include "base/memory.h"
#include "input/common/lines.h"

static const char *const DATA_EVENTS[] = { "Dr", "Dw", "D1mr", "D1mw", "DLmr", "DLmw" };
static const char UNKNOWN_OBJECT[] = "???";
static const char HOW_TO_RECORD[] = "Record with `dtprof record --simulate`, or give callgrind "
				    "--dump-instr=yes --cache-sim=yes --skip-plt=no";

enum { MAX_COLUMNS = 64, SNIFFED_SIZE = 4096 };

struct column {
	bool is_counted;
	event_index event;
	uint64_t sum; /* in this part */
};

struct callgrind {
	struct tally *tally;
	struct line_reader lines;
	struct map objects;   /* from a number to a path */
	struct map build_ids; /* from the hash of a path */
	struct arena arena;
	const char *object;
	bool object_is_listed;
	struct hit hit; /* with the last address, and the part's context */
	struct column columns[MAX_COLUMNS];
	size_t column_count, position_count;
	uint64_t total;
	bool has_addresses, has_data_events, is_call_cost;
	bool part_is_open, is_cut, has_wrong_totals, lacks_counts;
};

static void callgrind_deinit(struct callgrind *file)
{
	line_reader_deinit(&file->lines);
	map_deinit(&file->objects);
	map_deinit(&file->build_ids);
	arena_deinit(&file->arena);
}

bool callgrind_is_present(struct source *source)
{
	static const char *const marks[] = { "# callgrind format", "creator: callgrind",
					     "\nevents: ", "\npositions: " };
	source_fill(source, SNIFFED_SIZE);
	size_t size = MIN(window_size(&source->window), SNIFFED_SIZE);
	for (size_t i = 0; i < ARRAY_SIZE(marks); i++)
		if (memmem(source->window.at, size, marks[i], strlen(marks[i])))
			return true;
	return false;
}

static const char *skip_space(const char *text)
{
	while (*text == ' ' || *text == '\t')
		text++;
	return text;
}

/* What follows the prefix, or null if the line starts otherwise. */
static const char *after(const char *line, const char *prefix)
{
	return text_starts_with(line, prefix) ? skip_space(line + strlen(prefix)) : NULL;
}

static bool parse_value(const char **text, uint64_t *value)
{
	if (!parse_number(text, parse_hex_prefix(text) ? 16 : 10, value) ||
	    (**text && !isblank((uint8_t) * *text)))
		return false;
	*text = skip_space(*text);
	return true;
}

static bool parse_position(const char **text, uint64_t *position)
{
	char sign = **text;
	uint64_t distance;
	if (sign == '*') {
		*text = skip_space(*text + 1);
		return true;
	}
	if (sign != '+' && sign != '-')
		return parse_value(text, position);
	++*text;
	if (!parse_value(text, &distance))
		return false;
	*position += sign == '+' ? distance : -distance;
	return true;
}

static void list_object(struct callgrind *file)
{
	bool is_known = strcmp(file->object, UNKNOWN_OBJECT) != 0;
	uint64_t key = map_hash_string(file->object);
	const struct build_id *id = map_get_pointer(&file->build_ids, key);
	const struct binary_identity identity = {
		.build_id = id ? *id : (struct build_id){ 0 },
		.path = is_known ? file->object : "[unknown]",
		.name = is_known ? basename(file->object) : "[unknown]",
		.kind = is_known ? BINARY_USER : BINARY_ANONYMOUS,
		.position_kind = POSITION_ADDRESS,
		.recorded_at = is_known ? file->lines.source->modified_at : 0,
	};
	file->hit.site.binary = tally_binary(
		file->tally, map_mix(key, map_hash(&identity.build_id, sizeof(*id))), &identity);
	file->object_is_listed = true;
}

static bool take_costs(struct callgrind *file, const char *line)
{
	uint64_t cost, unused = 0;
	/* Callgrind counts the next relative position from the line before a call's. */
	if (file->is_call_cost) {
		file->is_call_cost = false;
		return true;
	}
	for (size_t i = 0; i < file->position_count; i++)
		if (!parse_position(&line, i ? &unused : &file->hit.site.position))
			return false;
	for (size_t i = 0; *line; i++) {
		struct column *column = &file->columns[i];
		if (i == file->column_count || !parse_value(&line, &cost))
			return false;
		if (!cost || !column->is_counted)
			continue;
		if (cost > MAX_TOTAL_COUNT - file->total)
			return false;
		file->total += cost;
		column->sum += cost;
		if (!file->object_is_listed)
			list_object(file);
		file->hit.event = column->event;
		file->hit.samples = file->hit.period = cost;
		hit_table_add(&file->tally->hits, &file->hit);
	}
	return true;
}

/* Splits "(NUMBER) NAME", where either may be missing. Without a number it gives UINT64_MAX. */
static const char *split_name(const char *text, uint64_t *number)
{
	const char *at = text + 1;
	if (text[0] == '(' && parse_number(&at, 10, number) && *at == ')')
		return skip_space(at + 1);
	*number = UINT64_MAX;
	return text;
}

const char *callgrind_defined_object(const char *line)
{
	const char *text = after(line, "ob=") ?: after(line, "cob=");
	uint64_t number;
	const char *name = text ? split_name(text, &number) : "";
	return *name && strcmp(name, UNKNOWN_OBJECT) != 0 ? name : NULL;
}

/* Null if the number was never defined. */
static const char *take_object_name(struct callgrind *file, const char *text)
{
	uint64_t number;
	const char *name = split_name(text, &number);
	if (*name)
		map_put_pointer(&file->objects, number, (void *)tally_string(file->tally, name));
	return map_get_pointer(&file->objects, number);
}

static bool take_events(struct callgrind *file, const char *names)
{
	file->is_cut |= file->part_is_open;
	file->part_is_open = true;
	file->has_data_events = false;
	for (file->column_count = 0; *names; file->column_count++) {
		size_t length = strcspn(names, " \t");
		if (file->column_count == MAX_COLUMNS)
			return false;
		struct column *column = &file->columns[file->column_count];
		*column = (struct column){ 0 };
		for (size_t i = 0; i < ARRAY_SIZE(DATA_EVENTS); i++) {
			const struct event event = { .name = DATA_EVENTS[i], .is_simulated = true };
			if (strlen(event.name) != length || !text_starts_with(names, event.name))
				continue;
			column->event = tally_event(file->tally, &event, 0);
			column->is_counted = file->has_data_events = true;
		}
		names = skip_space(names + length);
	}
	return true;
}

static void take_positions(struct callgrind *file, const char *names)
{
	file->has_addresses = text_starts_with(names, "instr");
	for (file->position_count = 0; *names; file->position_count++)
		names = skip_space(names + strcspn(names, " \t"));
}

static void take_totals(struct callgrind *file, const char *totals)
{
	for (size_t i = 0; i < file->column_count; i++) {
		uint64_t total = 0;
		parse_value(&totals, &total);
		file->has_wrong_totals |=
			file->columns[i].is_counted && total != file->columns[i].sum;
		file->columns[i].sum = 0;
	}
	file->part_is_open = false;
}

static void take_build_id(struct callgrind *file, const char *text)
{
	struct build_id *id = ARENA_NEW(&file->arena, struct build_id, 1);
	*id = parse_build_id(&text);
	if (*text == ' ')
		map_put_pointer(&file->build_ids, map_hash_string(text + 1), id);
}

/* The lines that say who ran and on what. None of them is needed. */
static void take_description(struct callgrind *file, const char *line)
{
	struct context *context = &file->hit.context;
	const char *text;
	uint64_t number;
	if ((text = after(line, "pid:")) && parse_value(&text, &number)) {
		context->pid = context->tid = (uint32_t)number;
	} else if ((text = after(line, "thread:")) && parse_value(&text, &number)) {
		context->tid = (uint32_t)number;
	} else if ((text = after(line, "cmd:"))) {
		AUTO_FREE char *program = memory_format("%.*s", (int)strcspn(text, " "), text);
		context->comm =
			string_table_intern(&file->tally->recording->strings, basename(program));
	} else if ((text = after(line, "desc: D1 cache:")) && (text = strchr(text, ','))) {
		text = skip_space(text + 1);
		if (parse_value(&text, &number))
			tally_cache_line_size(file->tally, number);
	} else if ((text = after(line, CALLGRIND_BUILD_ID_NOTE))) {
		take_build_id(file, text);
		file->object_is_listed = false;
	} else if (after(line, CALLGRIND_INCOMPLETE_NOTE)) {
		file->lacks_counts = true;
	}
}

/* False if the line is damaged. */
static bool take_declaration(struct callgrind *file, const char *line)
{
	const char *text;
	if ((text = after(line, "ob="))) {
		file->object_is_listed = false;
		return (file->object = take_object_name(file, text));
	}
	if ((text = after(line, "cob=")))
		return take_object_name(file, text);
	if ((text = after(line, "events:")))
		return take_events(file, text);
	if (after(line, "calls="))
		file->is_call_cost = true;
	else if ((text = after(line, "positions:")))
		take_positions(file, text);
	else if ((text = after(line, "totals:")))
		take_totals(file, text);
	else
		take_description(file, line);
	return true;
}

static struct error *take_line(struct callgrind *file, const char *line)
{
	bool is_cost = isdigit((uint8_t)line[0]) || (line[0] && strchr("+-*", line[0]));
	if (is_cost && !(file->has_addresses && file->has_data_events))
		return error_create(
			"%s: this callgrind file has no %s. %s", file->lines.source->name,
			file->has_addresses ? "counts of data accesses" : "instruction addresses",
			HOW_TO_RECORD);
	if (is_cost ? take_costs(file, line) : take_declaration(file, line))
		return NULL;
	return line_reader_error(&file->lines, "this callgrind file is damaged here. Copy it "
					       "again, or make a new one");
}

static void finish(struct callgrind *file, size_t first_binary)
{
	struct recording *recording = file->tally->recording;
	const char *name = file->lines.source->name;
	for (size_t i = first_binary; i < recording->binaries.count; i++) {
		struct binary_identity *binary = &recording->binaries.items[i];
		const struct build_id *id =
			map_get_pointer(&file->build_ids, map_hash_string(binary->path));
		if (id && !binary->build_id.size)
			binary->build_id = *id;
	}
	recording->is_incomplete |=
		file->is_cut || file->part_is_open || file->has_wrong_totals || file->lacks_counts;
	if (file->is_cut || file->part_is_open)
		tally_warn(file->tally,
			   "%s was cut short: it has no totals. Every whole line in it is used",
			   name);
	else if (file->has_wrong_totals)
		tally_warn(file->tally,
			   "%s: the counts do not add up to its totals, so it may be damaged. "
			   "Copy it again, or make a new one",
			   name);
	else if (file->lacks_counts)
		tally_warn(file->tally,
			   "%s lacks the counts of a process that did not run to its end", name);
}

struct error *callgrind_read(struct tally *tally, struct source *source)
{
	CLEANUP(callgrind_deinit)
	struct callgrind file = { .tally = tally,
				  .lines = { .source = source },
				  .object = UNKNOWN_OBJECT,
				  .hit = { .context.cpu = CPU_UNKNOWN, .is_exact = true } };
	size_t first_binary = tally->recording->binaries.count;
	for (const char *line; (line = line_reader_next(&file.lines));) {
		/* The last number of an unfinished line may have lost digits. */
		if (file.lines.is_unterminated && !after(line, "totals:"))
			break;
		TRY(take_line(&file, line));
	}
	TRY(line_reader_failure(&file.lines));
	finish(&file, first_binary);
	return NULL;
}
