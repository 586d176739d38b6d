#include "patch/go_patch.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/path.h"
#include "model/go_names.h"
#include "record/child.h"

/* A temporary folder with the Go program and what it writes. */
struct workshop {
	char *folder, *source, *result;
};

static void workshop_deinit(struct workshop *workshop)
{
	if (workshop->source) {
		unlink(workshop->source);
		unlink(workshop->result);
		rmdir(workshop->folder);
	}
	free(workshop->source);
	free(workshop->result);
	free(workshop->folder);
}

static struct error *workshop_init(struct workshop *workshop)
{
	const char *parent = getenv("TMPDIR");
	parent = parent && *parent ? parent : P_tmpdir;
	*workshop = (struct workshop){ .folder = memory_format("%s/dtprof-go-XXXXXX", parent) };
	if (mkdtemp(workshop->folder)) {
		workshop->source = memory_format("%s/go_patch.go", workshop->folder);
		workshop->result = memory_format("%s/result", workshop->folder);
		FILE *file = fopen(workshop->source, "we");
		bool is_written = file && fputs(go_patch_source, file) >= 0;
		if (file && fclose(file) == 0 && is_written)
			return NULL;
	}
	return error_create("cannot write in %s: %s; set TMPDIR to another folder", parent,
			    strerror(errno));
}

/* Go's debug information has no place for a type, so the search starts from the main package. */
static void add_main_files(struct command_line *line, const struct build *build)
{
	AUTO_TEXT files = { 0 };
	vector_for_each(unit, &build->units)
		for (size_t i = 0;
		     strcmp(basename(unit->path), "main") == 0 && i < unit->file_count; i++)
			text_append_format(&files, "%s\n", unit->files[i]);
	COMMAND_LINE_ADD(line, text_string(&files));
}

static void add_order(struct command_line *line, const struct proposal *proposal)
{
	uint64_t end = 0;
	for (uint32_t i = 0; i <= proposal->member_count; i++) {
		bool is_end = i == proposal->member_count;
		struct position at = is_end ? proposal->end : proposal->members[i].position;
		uint32_t number = is_end ? i : proposal->members[i].number;
		const struct member *member = is_end ? NULL : proposal_member(proposal, number);
		AUTO_FREE char *word =
			memory_format("%s:%" PRIu32 ":%" PRIu64,
				      member ? type_table_text(proposal->table, member->name) : "",
				      number, at.spelled_alignment ? at.bit / 8 - end : 0);
		COMMAND_LINE_ADD(line, word);
		end = at.bit / 8 + (member ? member->size : 0);
	}
}

static struct error *take_result(const struct text *result, const char *type, struct edits *edits)
{
	enum { KIND, PATH, START, END, TEXT, PART_COUNT };
	const char *at = text_string(result), *end = at + result->length;
	while (at < end) {
		const char *parts[PART_COUNT];
		for (int i = 0; i < PART_COUNT; i++) {
			parts[i] = MIN(at, end);
			at = parts[i] + strlen(parts[i]) + 1;
		}
		if (strcmp(parts[KIND], "refusal") == 0)
			return error_create("%s:%s: %s cannot be reordered: %s", parts[PATH],
					    parts[START], type, parts[TEXT]);
		AUTO_FREE char *path = path_resolved(parts[PATH]);
		if (strcmp(parts[KIND], "edit") == 0)
			edits_add(edits, path, strtoul(parts[START], NULL, 10),
				  strtoul(parts[END], NULL, 10), parts[TEXT]);
		else
			print_warning("%s:%s: %s", path, parts[START], parts[TEXT]);
	}
	return NULL;
}

struct error *go_patch(const struct program *program, const struct proposal *proposal,
		       struct edits *edits)
{
	const char *type = type_table_name(proposal->table, proposal->type);
	if (!program_exists("go"))
		return error_create("a patch of %s needs go; install it, or put it in PATH", type);
	CLEANUP(workshop_deinit) struct workshop workshop;
	TRY(workshop_init(&workshop));
	AUTO_FREE char *declared = memory_format("%.*s", (int)go_name_declared_length(type), type);
	AUTO_COMMAND_LINE line = { 0 };
	/* Whatever the user's settings, it is built for this machine and fetches nothing. */
	COMMAND_LINE_ADD(&line, "env", "GO111MODULE=off", "GOTOOLCHAIN=local",
			 "GOFLAGS=", "GOOS=", "GOARCH=", "go", "run", workshop.source,
			 workshop.result, declared);
	add_main_files(&line, &program->build);
	add_order(&line, proposal);
	AUTO_TEXT complaints = { 0 };
	if (!child_try(&line, &complaints))
		return error_create("cannot patch %s: %.*s", type,
				    (int)strcspn(text_string(&complaints), "\n"),
				    text_string(&complaints));
	AUTO_TEXT result = { 0 };
	TRY(source_read(workshop.result, &result));
	return take_result(&result, type, edits);
}
