#include "render/json.h"
#include "base/memory.h"
#include "profile/sites.h"
#include "render/code/view.h"

static void set_name(json_t *object, const char *key, const struct type_table *table,
		     string_id name)
{
	if (name)
		json_object_set_new(object, key, json_text(type_table_text(table, name)));
}

static void set_access(json_t *object, const struct type_table *table, const struct access *access,
		       enum reason reason)
{
	if (access) {
		json_object_set_new(object, "access", json_string(access_kind_name(access->kind)));
		json_object_set_new(object, "size", json_count(access->size));
	}
	if (!access || access->type == TYPE_NONE) {
		json_object_set_new(object, "reason", json_string(reason_name(reason)));
		return;
	}
	json_object_set_new(object, "type", json_text(type_table_name(table, access->type)));
	json_object_set_new(object, "offset", json_count(access->offset));
	set_name(object, "member", table, access->member);
	set_name(object, "var", table, access->variable);
	if (access->is_guessed)
		json_object_set_new(object, "guessed", json_true());
}

static void set_owned(json_t *object, const struct annotation *annotation,
		      const struct instruction_facts *instruction)
{
	CLEANUP(arena_deinit) struct arena arena = { 0 };
	CLEANUP(vector_deinit) owned_access_list accesses = { 0 };
	annotation_list_owned(annotation, instruction, 0, &arena, &accesses);
	if (!accesses.count)
		return;
	json_t *owned = json_array();
	vector_for_each(access, &accesses) {
		const struct profile_site *site = access->site;
		json_t *entry =
			json_pack("{so so so}", "dso", json_text(site->binary->identity->name),
				  "address", json_address(site->address), "function",
				  json_text(site_function_name(site)));
		json_set_counts(entry, annotation->annotator->profile, access->counts);
		set_access(entry, analysis_types(site->binary->analysis), site->access,
			   site->reason);
		json_set_calls(entry, site);
		json_array_append_new(owned, entry);
	}
	json_object_set_new(object, "owned", owned);
}

static void set_place(json_t *object, const struct annotation *annotation,
		      const struct source_place *place)
{
	set_name(object, "file", annotation->table, place->file);
	json_object_set_new(object, "line", json_count(place->line));
	if (place->caller != NO_CALLER)
		set_name(object, "inlined", annotation->table, place->function);
}

static void set_cycles(json_t *object, const struct instruction_cycles *cycles)
{
	if (cycles->ipc > 0)
		json_object_set_new(object, "ipc", json_real(cycles->ipc));
	if (cycles->runs)
		json_object_set_new(object, "cycles",
				    json_pack("{so sf so so}", "runs", json_count(cycles->runs),
					      "mean", (double)cycles->cycles / (double)cycles->runs,
					      "min", json_count(cycles->min_cycles), "max",
					      json_count(cycles->max_cycles)));
}

static json_t *json_instruction(const struct annotation *annotation, uint32_t number,
				enum syntax syntax)
{
	const struct profile *profile = annotation->annotator->profile;
	const struct instruction_facts *instruction = &annotation->function->instructions[number];
	AUTO_TEXT text = { 0 };
	annotation_disassemble(annotation, instruction, syntax, &text);
	json_t *object = json_pack("{so so}", "address",
				   json_address(annotation_address(annotation, instruction)),
				   "text", json_text(text_string(&text)));
	AUTO_FREE struct counts *counts = ALLOCATE(struct counts, profile->events.count);
	annotation_count(annotation, instruction, counts);
	json_set_counts(object, profile, counts);
	if (instruction->target)
		json_object_set_new(object, "target", json_address(instruction->target));
	set_access(object, annotation->table,
		   function_facts_access(annotation->function, instruction), instruction->reason);
	set_owned(object, annotation, instruction);
	const struct source_place *place = annotation_place(annotation, instruction, true);
	if (place)
		set_place(object, annotation, place);
	if (annotation->cycles)
		set_cycles(object, &annotation->cycles[number]);
	return object;
}

/* Prints and releases an object, and leaves it open at a last key whose value is a list. */
static void print_list_start(json_t *object, const char *key, FILE *stream)
{
	fputc('{', stream);
	json_dumpf(object, stream, JSON_EMBED);
	json_decref(object);
	fprintf(stream, ", \"%s\": [\n", key);
}

void code_json_print(const struct annotation *annotation, const struct code_options *options,
		     FILE *stream)
{
	const struct function_facts *function = annotation->function;
	json_t *object =
		json_pack("{so so so so}", "name",
			  json_text(type_table_text(annotation->table, function->name)), "dso",
			  json_text(annotation->binary->identity->name), "address",
			  json_address(function->start), "size", json_count(function->size));
	json_set_counts(object, annotation->annotator->profile, annotation->counts);
	print_list_start(object, "instructions", stream);
	for (uint32_t i = 0; i < function->instruction_count; i++) {
		fputs(i ? "," : "", stream);
		json_print(json_instruction(annotation, i, options->syntax), stream);
	}
	fputs("]}\n", stream);
}

void code_json_print_start(const struct profile *profile, FILE *stream)
{
	print_list_start(json_report_of(profile), "functions", stream);
}
