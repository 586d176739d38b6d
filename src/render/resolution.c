#include "render/resolution.h"

#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "render/format.h"
#include "render/json.h"

static const char *text_of(const struct resolution *resolution, string_id id)
{
	return type_table_text(resolution->types, id);
}

/* Null after the last. The caller frees it. */
static char *next_step(const char **evidence)
{
	if (!*evidence || !**evidence)
		return NULL;
	const char *start = *evidence, *end = strchrnul(start, '\n');
	*evidence = end + (*end != '\0');
	return memory_format("%.*s", (int)(end - start), start);
}

static void describe_target(const struct resolution *resolution, struct text *line)
{
	const struct access *access = resolution->access;
	if (resolution->reason || !access) {
		text_append_format(line, "(%s", reason_name(resolution->reason));
		if (access && resolution->reason == REASON_UNKNOWN_TYPE && access->cause)
			text_append_format(line, ": %s", unknown_cause_meaning(access->cause));
		text_append(line, ")");
		return;
	}
	text_append(line, type_table_name(resolution->types, access->type));
	if (access->member || access->offset)
		text_append_format(line, " +%" PRIu64, access->offset);
	if (access->member)
		text_append_format(line, "  %s", text_of(resolution, access->member));
	if (access->variable)
		text_append_format(line, "  (via %s)", text_of(resolution, access->variable));
	if (access->is_guessed)
		text_append(line, "  " GUESS_MARK);
}

void resolution_print_text(const struct resolution *resolution, FILE *stream)
{
	AUTO_TEXT line = { 0 };
	text_append_format(&line, "0x%" PRIx64 "  ", resolution->address);
	if (resolution->function)
		text_append_format(&line, "%s+0x%" PRIx64 "  ",
				   text_of(resolution, resolution->function->name),
				   resolution->address - resolution->function->start);
	if (resolution->access)
		text_append_format(&line, "%s %" PRIu32 "  ",
				   access_kind_name(resolution->access->kind),
				   resolution->access->size);
	describe_target(resolution, &line);
	AUTO_TEXT shown = { 0 };
	text_append_printable(&shown, text_string(&line));
	const char *evidence = resolution->evidence;
	for (char *step; (step = next_step(&evidence)); free(step)) {
		text_append(&shown, "\n    ");
		text_append_printable(&shown, step);
	}
	fprintf(stream, "%s\n", text_string(&shown));
}

static void set_text(json_t *row, const char *key, const char *text)
{
	if (*text)
		json_object_set_new_nocheck(row, key, json_text(text));
}

void resolution_print_json(const struct resolution *resolution, FILE *stream)
{
	const struct access *access = resolution->access;
	json_t *row = json_object();
	json_object_set_new_nocheck(row, "address", json_address(resolution->address));
	if (resolution->function)
		json_object_set_new_nocheck(
			row, "function",
			json_text(text_of(resolution, resolution->function->name)));
	if (access) {
		set_text(row, "access", access_kind_name(access->kind));
		json_object_set_new_nocheck(row, "size", json_count(access->size));
	}
	if (access && !resolution->reason) {
		set_text(row, "type", type_table_name(resolution->types, access->type));
		json_object_set_new_nocheck(row, "offset", json_count(access->offset));
		set_text(row, "member", text_of(resolution, access->member));
		set_text(row, "var", text_of(resolution, access->variable));
		if (access->is_guessed)
			json_object_set_new_nocheck(row, "guessed", json_true());
	} else {
		set_text(row, "reason", reason_name(resolution->reason));
	}
	if (access && resolution->reason == REASON_UNKNOWN_TYPE && access->cause)
		set_text(row, "cause", unknown_cause_name(access->cause));
	if (resolution->evidence) {
		json_t *steps = json_array();
		const char *evidence = resolution->evidence;
		for (char *step; (step = next_step(&evidence)); free(step))
			json_array_append_new(steps, json_text(step));
		json_object_set_new_nocheck(row, "evidence", steps);
	}
	json_print(row, stream);
}
