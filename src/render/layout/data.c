/* Proposals as JSON and CSV. */
#include "advice/layout/definition.h"
#include "render/csv.h"
#include "render/json.h"
#include "render/layout/hints.h"
#include "render/layout/view.h"
#include "render/layout/words.h"

/* A bit-field can come to span more or fewer bytes. */
static uint64_t size_at(const struct member *member, uint64_t bit)
{
	return member->bit_size ? (bit % 8 + member->bit_size + 7) / 8 : member->size;
}

static json_t *json_of_member(const struct layout_advice *advice,
			      const struct proposed_member *proposed)
{
	const struct proposal *proposal = &advice->proposal;
	const struct member *member = proposal_member(proposal, proposed->number);
	uint64_t bit = proposed->position.bit;
	json_t *object =
		json_pack("{so so so so sb}", "name",
			  json_text(type_table_text(proposal->table, member->name)), "offset",
			  json_count(bit / 8), "size", json_count(size_at(member, bit)),
			  "offset_before", json_count(member->offset), "hot", proposed->is_hot);
	if (member->bit_size) {
		json_object_set_new(object, "bit_offset", json_count(bit % 8));
		json_object_set_new(object, "bit_size", json_count(member->bit_size));
	}
	if (member->role != MEMBER_DATA)
		json_object_set_new(object, "implicit", json_true());
	if (proposed->anchor)
		json_object_set_new(object, "kept", json_string(anchor_name(proposed->anchor)));
	if (proposed->reason) {
		AUTO_TEXT evidence = { 0 };
		layout_describe_move(advice, proposed, &evidence);
		json_object_set_new(object, "move",
				    json_string(move_reason_name(proposed->reason)));
		json_object_set_new(object, "evidence", json_text(text_string(&evidence)));
	}
	return object;
}

static void append_note(void *notes, const char *note)
{
	json_array_append_new(notes, json_text(note));
}

static json_t *json_of_advice(const struct layout *layout, const struct layout_advice *advice)
{
	const struct proposal *proposal = &advice->proposal;
	json_t *members = json_array(), *notes = json_array();
	for (uint32_t i = 0; i < proposal->member_count; i++)
		json_array_append_new(members, json_of_member(advice, &proposal->members[i]));
	layout_visit_notes(layout, advice, append_note, notes);
	json_t *object = json_pack(
		"{so so so sb sf sf so so}", "name", json_text(advice->record->name), "size_before",
		json_count(proposal->before.size), "size_after", json_count(proposal->after.size),
		"changed", proposal->is_change, "percent", advice->share, "gain", advice->gain,
		"members", members, "notes", notes);
	layout_add_hints_to_json(advice, object);
	if (proposal->obstacle) {
		json_object_set_new(object, "obstacle",
				    json_string(obstacle_name(proposal->obstacle)));
		append_note(notes, obstacle_meaning(proposal->obstacle));
		return object;
	}
	json_object_set_new(object, "hot_lines_before", json_count(proposal->before.hot_lines));
	json_object_set_new(object, "hot_lines_after", json_count(proposal->after.hot_lines));
	if (proposal->is_change) {
		AUTO_TEXT declaration = { 0 };
		definition_append(&declaration, proposal, layout->line_size);
		json_object_set_new(object, "declaration", json_string(text_string(&declaration)));
	}
	return object;
}

json_t *layout_view_json(const struct layout *layout)
{
	json_t *report = json_report_of(layout->profile), *types = json_array();
	vector_for_each(advice, &layout->advice)
		json_array_append_new(types, json_of_advice(layout, advice));
	json_object_set_new(report, "line_size", json_count(layout->line_size));
	json_object_set_new(report, "types", types);
	return report;
}

static void put_member(struct csv *csv, const struct layout_advice *advice,
		       const struct proposed_member *proposed)
{
	const struct proposal *proposal = &advice->proposal;
	const struct member *member = proposal_member(proposal, proposed->number);
	csv_text(csv, advice->record->name);
	csv_decimal(csv, advice->gain);
	csv_number(csv, proposal->before.size);
	csv_number(csv, proposal->after.size);
	csv_text(csv, layout_member_name(advice, proposed->number));
	csv_number(csv, member->offset);
	csv_number(csv, proposed->position.bit / 8);
	csv_number(csv, size_at(member, proposed->position.bit));
	csv_number(csv, proposed->is_hot);
	csv_text(csv, proposed->reason ? move_reason_name(proposed->reason) : "");
	csv_end_row(csv);
}

void layout_view_print_csv(const struct layout *layout, FILE *stream)
{
	fputs("type,gain,size_before,size_after,member,offset_before,offset,size,hot,move\n",
	      stream);
	vector_for_each(advice, &layout->advice)
		for (uint32_t i = 0; i < advice->proposal.member_count; i++)
			put_member(&(struct csv){ .stream = stream }, advice,
				   &advice->proposal.members[i]);
}
