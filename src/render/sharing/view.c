#include "render/sharing/view.h"

#include <inttypes.h>

#include "base/memory.h"
#include "model/member_path.h"
#include "model/spelling.h"
#include "profile/sites.h"
#include "render/code/text.h"
#include "render/format.h"
#include "render/paragraph.h"
#include "render/sharing/words.h"
#include "render/summary.h"

/* Text shows the busiest of each list; JSON has them all. */
enum { SHOWN_THREADS = 4, SHOWN_CALLERS = 5, SHOWN_SITES = 3, TITLE_PARTIES = 4 };

static void describe_party(const struct finding *finding, const struct party *party,
			   struct text *text)
{
	const struct profile_type *type = party->site->type;
	if (type && *party->name) {
		member_path_append(text, party->name);
		if (type == finding->type)
			return;
		text_append(text, " (");
	} else {
		text_append(text, type ? "(a whole " : "(unknown type, in ");
	}
	spelling_append(text, type ? type->name : site_function_name(party->site));
	text_append(text, ")");
}

static void print_title(const struct sharing *sharing, const struct finding *finding, FILE *stream,
			bool has_color)
{
	AUTO_TEXT title = { 0 };
	text_append(&title,
		    finding->kind == SHARING_TRUE ? "True sharing in " : "False sharing in ");
	spelling_append(&title, sharing_type_name(finding->type));
	text_append(&title, ": ");
	for (size_t i = 0; i < MIN(finding->parties.count, TITLE_PARTIES); i++) {
		text_append(&title, i ? ", " : "");
		describe_party(finding, &finding->parties.items[i], &title);
	}
	text_append(&title, finding->parties.count > TITLE_PARTIES ? ", ..." : "");
	AUTO_FREE char *printable = text_printable(text_string(&title));
	style_print_line(stream, has_color, STYLE_TITLE, printable);
	fprintf(stream, "%s%% of samples; the threads overlapped %s times",
		format_percent(sharing_percent(sharing, finding)).text,
		format_number(finding->overlaps).text);
	if (finding->traffic.hitm)
		fprintf(stream, "; %s HITM", format_number(finding->traffic.hitm).text);
	fputs("\n\n", stream);
}

static void add_row(struct sheet *sheet, unsigned depth, const struct traffic *traffic,
		    const char *text)
{
	sheet_add_row(sheet, ROW_ENTRY, depth);
	const uint64_t figures[] = { traffic->reads, traffic->writes, traffic->hitm };
	size_t last = sheet->columns.count - 1;
	for (size_t i = 0; i < MIN(last, ARRAY_SIZE(figures)); i++)
		sheet_set(sheet, i, figures[i] ? format_number(figures[i]).text : ".");
	sheet_set(sheet, last, text);
}

static void add_rest(struct sheet *sheet, size_t count, size_t shown, const char *noun)
{
	if (count <= shown)
		return;
	sheet_add_row(sheet, ROW_COLD, 1);
	sheet_set_format(sheet, sheet->columns.count - 1, "and %zu more %s%s", count - shown, noun,
			 format_plural(count - shown));
}

static void describe_site(const struct profile_site *site, struct text *text)
{
	struct own_source source = sharing_own_source(site);
	spelling_append(text, sharing_function_name(site, source.inner));
	if (!source.inner)
		return;
	text_append(text, "  ");
	sharing_describe_place(site, source.inner, text);
	if (source.outer == source.inner)
		return;
	text_append(text, ", inlined in ");
	spelling_append(text, sharing_function_name(site, source.outer));
	text_append(text, "  ");
	sharing_describe_place(site, source.outer, text);
}

static void add_site(struct sheet *sheet, const struct party_site *entry)
{
	const struct profile_site *site = entry->site;
	struct profile_site owner = site_owner(site);
	AUTO_TEXT text = { 0 };
	if (site->call_count)
		text_append(&text, "from ");
	else
		text_append_format(&text, "at %#" PRIx64 " in ", site->address);
	describe_site(&owner, &text);
	code_text_append_callees(&text, site, 0);
	if (site_is_guessed(site))
		text_append(&text, "  " GUESS_MARK);
	add_row(sheet, 1, &entry->traffic, text_string(&text));
}

static void add_sites(struct sheet *sheet, const struct party *party)
{
	for (size_t i = 0; i < MIN(party->callers.count, SHOWN_CALLERS); i++)
		add_site(sheet, &party->callers.items[i]);
	add_rest(sheet, party->callers.count, SHOWN_CALLERS, "caller");
	size_t count = 0;
	vector_for_each(entry, &party->sites)
		if (!entry->site->call_count && count++ < SHOWN_SITES)
			add_site(sheet, entry);
	add_rest(sheet, count, SHOWN_SITES, "instruction");
}

static void add_party(struct sheet *sheet, const struct finding *finding, const struct party *party)
{
	AUTO_TEXT text = { 0 };
	describe_party(finding, party, &text);
	if (party->site->type && party->site->node->parent)
		text_append_format(&text, ", at offset %" PRIu64, party->offset);
	add_row(sheet, 0, &party->traffic, text_string(&text));
	for (size_t i = 0; i < MIN(party->threads.count, SHOWN_THREADS); i++) {
		const struct party_thread *thread = &party->threads.items[i];
		AUTO_FREE char *name = thread->tid == UINT32_MAX
					       ? memory_copy_string("by threads with no id")
					       : memory_format("by thread %" PRIu32 " (%s)",
							       thread->tid, thread->comm);
		add_row(sheet, 1, &thread->traffic, name);
	}
	add_rest(sheet, party->threads.count, SHOWN_THREADS, "thread");
	add_sites(sheet, party);
}

static void print_finding(const struct sharing *sharing, const struct finding *finding,
			  FILE *stream, bool has_color)
{
	print_title(sharing, finding, stream, has_color);
	AUTO_SHEET sheet = { 0 };
	sheet_add_column(&sheet, "Read", false);
	sheet_add_column(&sheet, "Write", false);
	if (finding->traffic.hitm)
		sheet_add_column(&sheet, "HITM", false);
	sheet_add_column(&sheet, "Member", true);
	vector_for_each(party, &finding->parties)
		add_party(&sheet, finding, party);
	sheet_print(&sheet, stream, has_color);
	fputc('\n', stream);
	AUTO_TEXT remedy = { 0 };
	sharing_describe_remedy(sharing, finding, &remedy);
	paragraph_print(stream, "Remedy: ", text_string(&remedy));
	fputc('\n', stream);
}

/* A load that takes a modified line proves a writer, even where the writer was never sampled. */
static void print_stray_hitm(const struct sharing *sharing, FILE *stream)
{
	uint64_t found = 0;
	vector_for_each(finding, &sharing->findings)
		found += finding->traffic.hitm;
	if (found >= sharing->hitm_samples)
		return;
	AUTO_FREE char *text = memory_format(
		"%s of %s HITM samples are in no finding: their data was handed over, or its "
		"writer was not sampled. `dtprof report -s snoop,typeoff` lists them.",
		format_number(sharing->hitm_samples - found).text,
		format_number(sharing->hitm_samples).text);
	paragraph_print(stream, "", text);
}

void sharing_view_print(const struct sharing *sharing, double percent_limit, FILE *stream,
			bool has_color)
{
	summary_print_head(sharing->profile, stream, has_color);
	size_t hidden = 0;
	vector_for_each(finding, &sharing->findings)
		if (sharing_percent(sharing, finding) >= percent_limit)
			print_finding(sharing, finding, stream, has_color);
		else
			hidden++;
	if (hidden)
		fprintf(stream, "--percent-limit leaves out %zu finding%s.\n", hidden,
			format_plural(hidden));
	if (sharing_doubt(sharing))
		paragraph_print(stream, "", sharing_doubt(sharing));
	else if (!sharing->findings.count)
		fputs("No contention found: no two threads were seen on one cache line at the "
		      "same\n"
		      "time with one of them writing.\n",
		      stream);
	print_stray_hitm(sharing, stream);
	fprintf(stream, "Threads ran at once, and so could contend, in %s%% of the samples.\n",
		format_percent(100 * (double)sharing->concurrent_samples /
			       (double)MAX(sharing->samples, 1))
			.text);
	if (!sharing->knows_cpus)
		fputs("The recording does not say on which processors, so threads that took short "
		      "turns\n"
		      "on one count too. `perf record --sample-cpu` tells them apart.\n",
		      stream);
	if (sharing->threadless_samples)
		fprintf(stream, "%s samples are left out, since their thread is not known.\n",
			format_number(sharing->threadless_samples).text);
	fprintf(stream, "The data address is known for %s of %s samples.\n",
		format_number(sharing->addressed_samples).text,
		format_number(sharing->samples).text);
}
