#include "render/report/html_heat_map.h"

#include <inttypes.h>

#include "model/member_path.h"
#include "model/spelling.h"
#include "render/declaration.h"
#include "render/format.h"
#include "render/report/html.h"

/* A type of up to this many lines is drawn whole; of a larger one, the lines that have hits. */
enum { MAX_LINES_DRAWN_WHOLE = 8 };
enum { MAX_DRAWN_LINES = 256 };

struct hot_line {
	uint64_t number;
	uint64_t cost; /* of the accesses that start in it */
};

typedef VECTOR(struct hot_line) hot_line_list;

struct bar {
	FILE *stream;
	const struct profile_type *type;
	uint64_t start, size;
};

static void print_cell(const struct bar *bar, const struct member *member,
		       const struct member_node *node, uint64_t offset)
{
	const struct member_tree *tree = &bar->type->members;
	uint64_t start = MAX(offset, bar->start);
	uint64_t end = MIN(offset + member->size, bar->start + bar->size);
	double percent = node ? counts_percent(node->counts, bar->type->counts) : 0;
	AUTO_TEXT full = { 0 };
	if (!member->name)
		declaration_append(&full, tree->table, member);
	else if (node)
		member_node_path(tree, node, &full);
	else
		text_append(&full, type_table_text(tree->table, member->name));
	AUTO_TEXT name = { 0 };
	(member->name ? member_path_append : spelling_append)(&name, text_string(&full));

	fputs("<a", bar->stream);
	if (node) {
		fputs(" href=\"#", bar->stream);
		html_print_anchor(bar->stream, bar->type, node);
		fputc('"', bar->stream);
	}
	fprintf(bar->stream, " style=\"left:%.3f%%;width:%.3f%%;z-index:%d;",
		100.0 * (double)(start - bar->start) / (double)bar->size,
		100.0 * (double)(end - start) / (double)bar->size,
		node ? 1 + (int)(percent * 100) : 0);
	html_print_heat(bar->stream, percent);
	fputs("\" title=\"", bar->stream);
	html_print_text(bar->stream, text_string(&name));
	fprintf(bar->stream, ": offset %" PRIu64 ", size %" PRIu64 ", %s%%\">", offset,
		member->size, format_percent(percent).text);
	html_print_text(bar->stream, text_string(&name));
	fputs("</a>", bar->stream);
}

/* A member with hits below it is drawn too: it shows where it has no member, or more elements. */
static void print_cells(const struct bar *bar, const struct member_node *parent)
{
	const struct type_table *table = bar->type->members.table;
	const struct type *record = type_table_type(table, parent->member.record);
	for (uint32_t i = 0; i < record->member_count; i++) {
		const struct member *member = &type_table_members(table, parent->member.record)[i];
		const struct member_node *node = member_node_child(parent, i);
		uint64_t offset = parent->offset + member->offset;
		if (offset >= bar->start + bar->size || offset + member->size <= bar->start ||
		    !member->size ||
		    (!node && member_is_library_tag(table, parent->member.record, member)))
			continue;
		if (node && node->children && !member->is_array && record->kind != TYPE_UNION &&
		    type_table_type(table, member->record)->kind != TYPE_UNION)
			print_cells(bar, node);
		else
			print_cell(bar, member, node, offset);
	}
}

static void print_bar(const struct bar *bar, const struct hot_line *line)
{
	struct counts counts = { .cost = line->cost };
	fprintf(bar->stream, "<div class=line><span>line %" PRIu64 "</span><span>%s%%</span>",
		line->number, format_percent(counts_percent(&counts, bar->type->counts)).text);
	uint64_t used = MIN(bar->size, bar->type->size - MIN(bar->start, bar->type->size));
	fprintf(bar->stream, "<div><i style=\"width:%.3f%%\"></i>",
		100.0 * (double)used / (double)bar->size);
	print_cells(bar, bar->type->members.root);
	fputs("</div></div>\n", bar->stream);
}

static void find_lines(const struct profile_type *type, uint64_t line_size, hot_line_list *lines)
{
	AUTO_VECTOR(struct hot_line) touches = { 0 };
	vector_for_each(site, &type->sites)
		if ((*site)->offset < type->size)
			vector_push(&touches, (struct hot_line){ (*site)->offset / line_size,
								 (*site)->counts->cost });
	if (type->size <= MAX_LINES_DRAWN_WHOLE * line_size)
		for (uint64_t number = 0; number * line_size < type->size; number++)
			vector_push(&touches, (struct hot_line){ number, 0 });
	vector_sort_by_key(&touches);
	vector_for_each(touch, &touches) {
		if (lines->count && vector_last(lines)->number == touch->number)
			vector_last(lines)->cost += touch->cost;
		else
			vector_push(lines, *touch);
	}
}

static void print_gap(FILE *stream, uint64_t count, const char *what)
{
	if (count)
		fprintf(stream, "<div class=gap>%s line%s %s</div>\n", format_number(count).text,
			format_plural(count), what);
}

void html_print_heat_map(FILE *stream, const struct profile *profile,
			 const struct profile_type *type)
{
	if (!type_table_type(type->members.table, type->id)->member_count || !type->size)
		return;
	uint64_t line_size = profile->recording->cache_line_size, next = 0;
	CLEANUP(vector_deinit) hot_line_list lines = { 0 };
	find_lines(type, line_size, &lines);
	fputs("<div class=map>\n", stream);
	for (size_t i = 0; i < MIN(lines.count, MAX_DRAWN_LINES); i++) {
		const struct hot_line *line = &lines.items[i];
		print_gap(stream, line->number - next, "in which no access starts");
		print_bar(&(struct bar){ stream, type, line->number * line_size, line_size }, line);
		next = line->number + 1;
	}
	print_gap(stream, (type->size - 1) / line_size + 1 - next,
		  lines.count > MAX_DRAWN_LINES ? "not drawn" : "in which no access starts");
	fputs("</div>\n", stream);
}
