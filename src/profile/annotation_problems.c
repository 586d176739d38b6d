/* What an annotation lacks, or has out of date, in sentences. */
#include <sys/stat.h>

#include "base/path.h"
#include "profile/annotation.h"

/* The files of one function that have the same fault are said in one sentence. */
struct faulty_files {
	const struct source_file *first;
	const char *compiled_path; /* of the first */
	size_t others;
};

static void add_faulty_file(struct faulty_files *files, const struct source_file *file,
			    const char *compiled_path)
{
	if (files->first)
		files->others++;
	else
		*files = (struct faulty_files){ file, compiled_path, 0 };
}

static bool is_newer(const struct source_file *file, const struct stat *binary)
{
	return (COMPARE(file->modified.tv_sec, binary->st_mtim.tv_sec)
			?: COMPARE(file->modified.tv_nsec, binary->st_mtim.tv_nsec)) > 0;
}

static void check_files(const struct annotation *annotation, struct faulty_files *missing,
			struct faulty_files *newer)
{
	struct stat binary;
	const char *path = analysis_path(annotation->binary->analysis);
	bool has_time = path_stat(path, &binary) == 0;
	CLEANUP(map_deinit) struct map seen = { 0 };
	for (uint32_t i = 0; i < annotation->function->instruction_count; i++) {
		const struct source_place *place =
			annotation_place(annotation, &annotation->function->instructions[i], false);
		if (!place || map_get(&seen, place->file))
			continue;
		map_put(&seen, place->file, true);
		const char *compiled_path = type_table_text(annotation->table, place->file);
		const struct source_file *file =
			source_files_get(&annotation->annotator->sources, path, compiled_path);
		if (file->problem)
			add_faulty_file(missing, file, compiled_path);
		else if (has_time && is_newer(file, &binary))
			add_faulty_file(newer, file, compiled_path);
	}
}

static void append_files(struct text *text, const struct faulty_files *files)
{
	text_append(text, files->first->path);
	if (files->others)
		text_append_format(text, " and %zu more", files->others);
}

static bool has_filtered_branches(const struct profile *profile)
{
	vector_for_each(event, &profile->events)
		if (event->recorded->has_filtered_branches)
			return true;
	return false;
}

void annotation_find_problems(const struct annotation *annotation, bool wants_source,
			      void (*say)(void *context, const char *sentence), void *context)
{
	enum reason reason = annotation->function->reason;
	if (reason >= REASON_NO_BINARY)
		say(context, analysis_remedy(annotation->binary->analysis, reason));
	if (has_filtered_branches(annotation->annotator->profile) && !annotation->cycles)
		say(context, "No cycles or IPC: the branch records are filtered. `perf record -b` "
			     "keeps every taken branch");
	if (!wants_source)
		return;
	struct faulty_files missing = { 0 }, newer = { 0 };
	check_files(annotation, &missing, &newer);
	AUTO_TEXT sentence = { 0 };
	if (missing.first) {
		text_append(&sentence, "Missing source: ");
		append_files(&sentence, &missing);
		text_append_format(&sentence, " (%s); ", missing.first->problem);
		unsigned strip;
		if (source_files_suggest_strip(&annotation->annotator->sources,
					       analysis_path(annotation->binary->analysis),
					       missing.compiled_path, &strip))
			text_append_format(&sentence, "try --prefix-strip %u", strip);
		else
			text_append(&sentence, "--prefix DIR says where it is");
		say(context, text_string(&sentence));
	}
	if (newer.first) {
		text_truncate(&sentence, 0);
		text_append(&sentence, "Source is newer than the binary, so lines may not match: ");
		append_files(&sentence, &newer);
		say(context, text_string(&sentence));
	}
}
