#include <inttypes.h>

#include "base/memory.h"
#include "profile/sites.h"
#include "render/code/view.h"
#include "render/csv.h"

void code_csv_print_titles(FILE *stream)
{
	fputs("function,dso,address,text,file,line,access,type,var,member,offset,event,samples,"
	      "period,percent,guessed,caller,call\n",
	      stream);
}

static void write_instruction(struct csv *csv, const struct annotation *annotation,
			      const struct profile_site *site, enum syntax syntax)
{
	csv_text(csv, site_function_name(site));
	csv_text(csv, annotation->binary->identity->name);
	AUTO_FREE char *address = memory_format("0x%" PRIx64, site->address);
	csv_text(csv, address);
	AUTO_TEXT text = { 0 };
	if (site->instruction)
		annotation_disassemble(annotation, site->instruction, syntax, &text);
	csv_text(csv, text_string(&text));
	const struct source_place *place = site_source_place(site, NULL);
	csv_text(csv, place ? site_text(site, place->file) : "");
	csv_number(csv, place ? place->line : 0);
}

static void write_access(struct csv *csv, const struct profile_site *site)
{
	csv_text(csv, site->access ? access_kind_name(site->access->kind) : "");
	if (!site->type || !site->access) {
		fprintf(csv->stream, ",(%s),,,", reason_name(site->reason));
		return;
	}
	csv_text(csv, site->type->name);
	csv_text(csv, site_text(site, site->access->variable));
	csv_text(csv, site_text(site, site->access->member));
	csv_number(csv, site->access->offset);
}

static void write_owner(struct csv *csv, const struct profile_site *site)
{
	struct profile_site owner = site_owner(site);
	csv_text(csv, site_function_name(&owner));
	AUTO_FREE char *address = memory_format("0x%" PRIx64, owner.address);
	csv_text(csv, site->call_count ? address : "");
}

void code_csv_print(const struct annotation *annotation, const struct code_options *options,
		    FILE *stream)
{
	const struct profile *profile = annotation->annotator->profile;
	const struct function_facts *function = annotation->function;
	struct csv csv = { .stream = stream };
	size_t count;
	struct profile_site *const *sites =
		sites_in_range(profile, annotation->binary, function->start,
			       function->start + function->size, &count);
	for (size_t i = 0; i < count; i++) {
		for (size_t event = 0; event < profile->events.count; event++) {
			const struct counts *counts = &sites[i]->counts[event];
			if (!counts->samples)
				continue;
			write_instruction(&csv, annotation, sites[i], options->syntax);
			write_access(&csv, sites[i]);
			csv_text(&csv, profile->events.items[event].name);
			csv_number(&csv, counts->samples);
			csv_number(&csv, counts->period);
			csv_decimal(&csv, counts_percent(counts, &profile->total[event]));
			csv_number(&csv, counts->guessed);
			write_owner(&csv, sites[i]);
			csv_end_row(&csv);
		}
	}
}
