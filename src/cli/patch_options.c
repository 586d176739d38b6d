#include "cli/patch_options.h"

#include <string.h>

#include "patch/patch.h"

const struct option_group patch_option_group = {
	"Patch",
	(const struct option_spec[]){
		{ 0, "patch", NULL, "print a diff of the source, for `patch -p1` in this folder",
		  STORE(FLAG, struct patch_settings, is_wanted) },
		{ 0, "cflags", "FLAGS", "parse the source with these -D and -I options too",
		  STORE(TEXT, struct patch_settings, flags) },
		{ 0 },
	},
};

const char *patch_settings_misuse(const struct patch_settings *settings,
				  const struct output_settings *output)
{
	if (!settings->is_wanted)
		return settings->flags ? "--cflags serves only --patch" : NULL;
	return output->format == FORMAT_JSON || output->format == FORMAT_CSV
		       ? "--patch prints a diff; leave out --json and --csv"
		       : NULL;
}

static struct error *add_hottest(struct edits *edits, const struct layout *layout,
				 const struct patch_options *options)
{
	const struct layout_advice *hottest = layout->advice.items;
	vector_for_each(advice, &layout->advice)
		hottest = advice->share > hottest->share ? advice : hottest;
	if (layout->advice.count > 1)
		print_notice("%zu types have that name; the patch is for the hottest",
			     layout->advice.count);
	return hottest ? patch_add(edits, layout, hottest, options) : NULL;
}

/* Instances of one template have one source, which can take only one order. */
static bool repeats_template(const struct layout *layout, const struct layout_advice *advice)
{
	const char *name = advice->record->name;
	for (const struct layout_advice *other = layout->advice.items; other < advice; other++)
		if (other->proposal.aligns_to_line &&
		    strncmp(other->record->name, name, strcspn(name, "<") + 1) == 0) {
			print_notice("%s is left out, as it may share its source with %s", name,
				     other->record->name);
			return true;
		}
	return false;
}

/* One type that cannot be patched does not keep the others from it. */
static struct error *add_contended(struct edits *edits, const struct layout *layout,
				   const struct patch_options *options)
{
	struct error *error = NULL;
	bool is_any = false;
	vector_for_each(advice, &layout->advice) {
		if (!advice->proposal.aligns_to_line || repeats_template(layout, advice))
			continue;
		if (error)
			print_warning("%s", error->message);
		error_destroy(error);
		error = patch_add(edits, layout, advice, options);
		is_any = true;
	}
	if (!is_any)
		print_notice("no struct has false sharing that its layout can mend; `dtprof "
			     "sharing` gives the remedies for arrays and variables");
	if (!error || !edits->files.count)
		return error;
	print_warning("%s", error->message);
	error_destroy(error);
	return NULL;
}

struct error *patch_settings_print(const struct patch_settings *settings,
				   const struct layout *layout,
				   const struct layout_options *options)
{
	struct patch_options patch = { .kept = options->kept, .flags = settings->flags };
	CLEANUP(edits_deinit) struct edits edits = { 0 };
	TRY(options->type ? add_hottest(&edits, layout, &patch)
			  : add_contended(&edits, layout, &patch));
	return edits_print(&edits, stdout);
}
