#include "cli/caller_options.h"

const struct option_group caller_option_group = {
	"Callers",
	(const struct option_spec[]){
		{ 'g', "frame-pointers", NULL, "follow frame pointers, in place of a stack dump",
		  STORE(FLAG, struct record_settings, uses_frame_pointers) },
		{ 0, "call-graph", "MODE", "as in perf: fp, lbr or dwarf,BYTES (default dwarf,512)",
		  STORE(TEXT, struct record_settings, call_graph) },
		{ 0, "no-callers", NULL, "take no call chains and no bytes of the stack",
		  STORE(FLAG, struct record_settings, has_no_callers) },
		{ 0 },
	},
};

const char *caller_options_misuse(const struct record_settings *settings)
{
	if (!settings->uses_frame_pointers && !settings->call_graph)
		return NULL;
	if (settings->simulate)
		return "--simulate records no callers, so it takes neither -g nor --call-graph";
	return settings->has_no_callers ? "--no-callers excludes -g and --call-graph" : NULL;
}
