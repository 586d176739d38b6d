/* A sampled record's definition in the source, held against its debug information. */
#pragma once

#include "advice/layout/proposal.h"
#include "advice/layout/restraints.h"
#include "patch/program.h"

struct source_record {
	const struct type_table *table;
	type_id type;
	struct parsed_unit parsed; /* a unit that defines it */
	CXCursor cursor; /* the definition; for an instance of a template, the template's */
	char *path;	 /* of the file that holds it, absolute and without links */
	/*
	 * By number in the type: its FieldDecl, or the StructDecl or UnionDecl of an anonymous
	 * member. A base and the vtable pointer have the null cursor.
	 */
	CXCursor *members;
	uint32_t member_count;
	bool is_measured; /* libclang gave its offsets; for a template it may give only names */
	CXFileUniqueID file_id;	 /* the same in every unit */
	unsigned offset, length; /* from its name to its end */
	struct restraints restraints;
};

/* It may add to the program's guessed flags. Release the result whatever happens. */
MUST_USE struct error *source_record_init(struct source_record *record, struct program *program,
					  const struct type_table *table, type_id type);
void source_record_deinit(struct source_record *record);

/* Whether a cursor of any unit is the record's definition, or an instance of it. */
bool source_record_is(const struct source_record *record, CXCursor cursor);

/* These restrain the proposal, and tell the user why: "it is ...". */
void source_record_pin(struct source_record *record, uint32_t member, const char *why);
void source_record_keep_order(struct source_record *record, uint32_t one, uint32_t other,
			      const char *why);

/*
 * Fails unless the edited source compiles as well as before, and has the proposal's offsets.
 * With `expects_errors`, uses are left for the user to mend, so only the layout counts.
 */
MUST_USE struct error *source_record_verify(const struct source_record *record,
					    const struct program *program,
					    const struct proposal *proposal,
					    const struct edits *edits, bool expects_errors);
