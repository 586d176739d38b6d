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

/* The calls that the instruction can make are those from the result up to `*end`. */
static const struct call_facts *calls_of(const struct resolution *resolution,
					 const struct call_facts **end)
{
	const struct function_facts *function = resolution->function;
	const struct call_facts *first = function_facts_call_at(function, resolution->address);
	*end = first;
	while (first && *end < function->calls + function->call_count &&
	       (*end)->offset == first->offset)
		++*end;
	return first;
}

static void describe_relative(struct argument_offset relative, struct text *text)
{
	text_append_format(text, "argument %u %+" PRId32 "%s", relative.number + 1U,
			   relative.offset,
			   relative.relation == RELATION_LIKELY	  ? " or another argument"
			   : relative.relation == RELATION_ONWARD ? " or further on"
								  : "");
}

static void describe_argument(const struct resolution *resolution,
			      const struct call_argument *argument, struct text *text)
{
	const struct place *place = &argument->place;
	text_append_format(text, "  argument %u is ", argument->number + 1U);
	if (place->type) {
		text_append_printable(text, type_table_name(resolution->types, place->type));
		text_append_format(text, " +%" PRIu64 "%s", place->offset,
				   place->is_indexed ? " with an index" : "");
	}
	if (place->variable) {
		text_append(text, " (via ");
		text_append_printable(text, text_of(resolution, place->variable));
		text_append(text, place->is_element ? "[])" : ")");
	}
	if (place->is_guessed)
		text_append(text, " " GUESS_MARK);
	if (argument->argument.relation) {
		text_append(text, place->type ? ", and its own " : "its own ");
		describe_relative(argument->argument, text);
	}
}

static void describe_call(const struct resolution *resolution, const struct call_facts *call,
			  struct text *text)
{
	const struct function_facts *function = resolution->function;
	text_append(text, call->is_tail ? "\n    it goes on to " : "\n    it calls ");
	if (call->import)
		text_append_printable(text, text_of(resolution, call->import));
	else if (call->target)
		text_append_format(text, "%#" PRIx64, call->target);
	else if (call->load_offset != NO_LOAD)
		text_append_format(text, "the pointer that is loaded at %#" PRIx64,
				   function->start + call->load_offset);
	else
		text_append(text, "a computed address");
	for (uint32_t i = 0; i < call->argument_count; i++) {
		text_append(text, "\n    ");
		describe_argument(resolution, &function->arguments[call->first_argument + i], text);
	}
}

/* The facts from which a caller can be found to own an access. */
static void describe_arguments(const struct resolution *resolution, struct text *text)
{
	const struct access *access = resolution->access;
	if (access && access->argument.relation) {
		text_append(text, "\n    the address is ");
		describe_relative(access->argument, text);
	}
	if (access && access->source.relation) {
		text_append(text, "\n    it copies from ");
		describe_relative(access->source, text);
	}
	if (!resolution->function)
		return;
	for (const struct call_facts *end, *call = calls_of(resolution, &end); call != end; call++)
		describe_call(resolution, call, text);
}

void resolution_print_text(const struct resolution *resolution, FILE *stream)
{
	AUTO_TEXT line = { 0 };
	text_append_format(&line, "0x%" PRIx64 "  ", resolution->address);
	if (resolution->function && resolution->function->name)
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
	if (resolution->explains)
		describe_arguments(resolution, &shown);
	fprintf(stream, "%s\n", text_string(&shown));
}

static void set_text(json_t *row, const char *key, const char *text)
{
	if (*text)
		json_object_set_new_nocheck(row, key, json_text(text));
}

static void set_flag(json_t *row, const char *key, bool is_set)
{
	if (is_set)
		json_object_set_new_nocheck(row, key, json_true());
}

static void set_relative(json_t *row, const char *key, struct argument_offset relative)
{
	if (!relative.relation)
		return;
	json_t *object =
		json_pack("{sisi}", "argument", relative.number + 1, "offset", relative.offset);
	set_flag(object, "onward", relative.relation != RELATION_EXACT);
	set_flag(object, "guessed", relative.relation == RELATION_LIKELY);
	json_object_set_new_nocheck(row, key, object);
}

static json_t *argument_as_json(const struct resolution *resolution,
				const struct call_argument *argument)
{
	const struct place *place = &argument->place;
	json_t *object = json_pack("{si}", "argument", argument->number + 1);
	if (place->type) {
		set_text(object, "type", type_table_name(resolution->types, place->type));
		json_object_set_new_nocheck(object, "offset", json_count(place->offset));
	}
	set_text(object, "var", text_of(resolution, place->variable));
	set_flag(object, "element", place->is_element);
	set_flag(object, "indexed", place->is_indexed);
	set_flag(object, "guessed", place->is_guessed);
	set_relative(object, "relative_to", argument->argument);
	return object;
}

static json_t *call_as_json(const struct resolution *resolution, const struct call_facts *call)
{
	const struct function_facts *function = resolution->function;
	json_t *object = json_object(), *arguments = json_array();
	if (call->target)
		json_object_set_new_nocheck(object, "target", json_address(call->target));
	set_text(object, "import", text_of(resolution, call->import));
	if (call->load_offset != NO_LOAD)
		json_object_set_new_nocheck(object, "loaded_at",
					    json_address(function->start + call->load_offset));
	set_flag(object, "tail", call->is_tail);
	for (uint32_t i = 0; i < call->argument_count; i++)
		json_array_append_new(
			arguments,
			argument_as_json(resolution,
					 &function->arguments[call->first_argument + i]));
	json_object_set_new_nocheck(object, "arguments", arguments);
	return object;
}

static void set_arguments(const struct resolution *resolution, json_t *row)
{
	if (resolution->access) {
		set_relative(row, "relative_to", resolution->access->argument);
		set_relative(row, "source_relative_to", resolution->access->source);
	}
	if (!resolution->function)
		return;
	const struct call_facts *end, *call = calls_of(resolution, &end);
	if (!call)
		return;
	json_t *calls = json_array();
	for (; call != end; call++)
		json_array_append_new(calls, call_as_json(resolution, call));
	json_object_set_new_nocheck(row, "calls", calls);
}

void resolution_print_json(const struct resolution *resolution, FILE *stream)
{
	const struct access *access = resolution->access;
	json_t *row = json_object();
	json_object_set_new_nocheck(row, "address", json_address(resolution->address));
	if (resolution->function && resolution->function->name)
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
		set_flag(row, "guessed", access->is_guessed);
	} else {
		set_text(row, "reason", reason_name(resolution->reason));
	}
	if (access && resolution->reason == REASON_UNKNOWN_TYPE && access->cause)
		set_text(row, "cause", unknown_cause_name(access->cause));
	if (resolution->explains)
		set_arguments(resolution, row);
	if (resolution->evidence) {
		json_t *steps = json_array();
		const char *evidence = resolution->evidence;
		for (char *step; (step = next_step(&evidence)); free(step))
			json_array_append_new(steps, json_text(step));
		json_object_set_new_nocheck(row, "evidence", steps);
	}
	json_print(row, stream);
}
