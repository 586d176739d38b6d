#include "patch/instances.h"

#include "base/memory.h"

void instances_add_probe(const struct source_record *record, struct edits *edits)
{
	for (uint32_t i = 0; i < record->member_count; i++)
		if (CLANG(getCXXAccessSpecifier)(record->members[i]) > CX_CXXPublic)
			return;
	AUTO_EXCERPT text;
	excerpt_init(&text, record->parsed.unit, cursor_place(record->cursor),
		     cursor_end(record->cursor));
	for (size_t i = 0; i < text.tokens.count; i++)
		if (excerpt_has(&text, i, "{"))
			return edits_add(edits, record->path, text.tokens.items[i].end,
					 text.tokens.items[i].end,
					 "public: enum class dtprof_probe {} dtprof_probe_member;");
}

/* What an error and its notes say. */
struct verdict {
	bool is_probed, is_instance;
	struct file_place place; /* the innermost in the user's code */
};

static void read_diagnostic(struct verdict *verdict, CXDiagnostic diagnostic)
{
	AUTO_FREE char *text = libclang_string(CLANG(getDiagnosticSpelling)(diagnostic));
	verdict->is_probed |= strstr(text, "dtprof_probe") || strstr(text, " decomposes into ") ||
			      strstr(text, " binds to ");
	verdict->is_instance |= text_starts_with(text, "in instantiation of");
	CXSourceLocation location = CLANG(getDiagnosticLocation)(diagnostic);
	if (!verdict->place.file && !text_starts_with(text, "in file included from") &&
	    !CLANG(Location_isInSystemHeader)(location))
		verdict->place = file_place_of(location);
	CXDiagnosticSet notes = CLANG(getChildDiagnostics)(diagnostic);
	for (unsigned i = 0; i < CLANG(getNumDiagnosticsInSet)(notes); i++)
		read_diagnostic(verdict, CLANG(getDiagnosticInSet)(notes, i));
}

void instances_list(struct uses *uses, const struct parsed_unit *probed)
{
	for (unsigned i = 0; i < CLANG(getNumDiagnostics)(probed->unit); i++) {
		CXDiagnostic diagnostic = CLANG(getDiagnostic)(probed->unit, i);
		struct verdict verdict = { 0 };
		read_diagnostic(&verdict, diagnostic);
		CLANG(disposeDiagnostic)(diagnostic);
		if (verdict.is_probed && verdict.is_instance && verdict.place.file)
			uses_list(uses, verdict.place,
				  "a template takes the members by position, and is not rewritten");
	}
}
