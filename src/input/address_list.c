#include "input/address_list.h"

#include <errno.h>
#include <string.h>

#include "base/memory.h"
#include "input/common/lines.h"

enum { MAX_FIELDS = 4 };

struct fields {
	const char *text[MAX_FIELDS];
	size_t count;	/* more than MAX_FIELDS if there are too many */
	bool has_cells; /* it is a row of a table, in which an empty cell is a missing value */
};

struct listed_address {
	uint64_t address, count;
};

static struct fields split_fields(char *line)
{
	struct fields fields = { .has_cells = strcspn(line, ",;|") < strcspn(line, "#") };
	for (char *rest, *field = strtok_r(line, " \t,;|\"'", &rest); field && field[0] != '#';
	     field = strtok_r(NULL, " \t,;|\"'", &rest)) {
		if (fields.count < MAX_FIELDS)
			fields.text[fields.count] = field;
		fields.count++;
	}
	return fields;
}

static bool parse_count(const char *text, uint64_t *count)
{
	return parse_number(&text, 10, count) && !*text;
}

static bool parse_map_entry(const char *line, struct listed_address *entry)
{
	const char *at = strchr(line, '[');
	if (!at)
		return false;
	at++;
	unsigned base = parse_hex_prefix(&at) ? 16 : 10;
	/* A kernel address is negative to those versions that take it for a signed number. */
	bool is_negative = base == 10 && *at == '-';
	at += is_negative;
	if (!parse_number(&at, base, &entry->address) || !text_starts_with(at, "]:"))
		return false;
	if (is_negative)
		entry->address = -entry->address;
	at += strlen("]:");
	return parse_count(at + strspn(at, " \t"), &entry->count);
}

static bool is_from_pmcstat(const struct fields *fields)
{
	uint64_t number;
	return fields->count == 4 && !strchr("0123456789", fields->text[1][0]) &&
	       parse_address(fields->text[2], &number) && parse_address(fields->text[3], &number);
}

static bool parse_fields(const struct fields *fields, struct listed_address *entry)
{
	const char *first = fields->text[0], *second = fields->text[1];
	entry->count = 1;
	if ((fields->count == 1 && !fields->has_cells) || is_from_pmcstat(fields))
		return parse_address(first, &entry->address);
	if (fields->count != 2)
		return false;
	if (parse_hex_prefix(&second))
		return parse_count(first, &entry->count) && parse_address(second, &entry->address);
	return parse_address(first, &entry->address) && parse_count(second, &entry->count);
}

/* A title, the names of the columns, or bpftrace's greeting: no mistyped address looks like it. */
static bool is_heading(const struct fields *fields)
{
	uint64_t address;
	return !strpbrk(fields->text[0], "0123456789") && !parse_address(fields->text[0], &address);
}

/* A line that holds no address leaves the count 0. */
static bool parse_line(const char *line, bool may_be_heading, struct listed_address *entry)
{
	*entry = (struct listed_address){ 0 };
	if (line[0] == '@')
		return parse_map_entry(line, entry);
	AUTO_FREE char *copy = memory_copy_string(line);
	struct fields fields = split_fields(copy);
	return !fields.count || (may_be_heading && is_heading(&fields)) ||
	       parse_fields(&fields, entry);
}

static struct error *count_lines(struct tally *tally, struct line_reader *lines, struct hit hit)
{
	uint64_t total = 0;
	for (const char *line; (line = line_reader_next(lines));) {
		struct listed_address entry;
		if (!parse_line(line, !total, &entry))
			return line_reader_error(
				lines, "expected a hexadecimal address, and after it at most a "
				       "count in plain digits. Start a comment with #");
		if (entry.count > MAX_TOTAL_COUNT - total)
			return line_reader_error(lines, "the counts add up to more than 2^53. "
							"The address comes first, then the count");
		total += entry.count;
		hit.site.position = entry.address;
		hit.samples = hit.period = entry.count;
		if (entry.count)
			hit_table_add(&tally->hits, &hit);
	}
	TRY(line_reader_failure(lines));
	if (!total)
		return error_create("%s: there are no addresses in it. Each line needs a "
				    "hexadecimal address, and may have a count",
				    lines->source->name);
	return NULL;
}

struct error *address_list_read(struct tally *tally, struct source *source, const char *binary_path)
{
	AUTO_FREE char *path = realpath(binary_path, NULL);
	if (!path)
		return error_create("%s: %s. Give --binary the program that the addresses are from",
				    binary_path, strerror(errno));
	const struct binary_identity identity = { .path = path,
						  .name = basename(path),
						  .kind = BINARY_USER,
						  .position_kind = POSITION_ADDRESS };
	const struct hit hit = {
		.site.binary = tally_binary(tally, 0, &identity),
		.context = { .comm = string_table_intern(&tally->recording->strings, identity.name),
			     .cpu = CPU_UNKNOWN },
		.event = tally_event(tally, &(struct event){ .name = UNNAMED_EVENT }, 0),
	};
	CLEANUP(line_reader_deinit) struct line_reader lines = { .source = source };
	return count_lines(tally, &lines, hit);
}
