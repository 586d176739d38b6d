#include "cli/common_options.h"

#include "profile/source_file.h"

const struct option_group analysis_option_group = {
	"Binaries and analysis",
	(const struct option_spec[]){
		{ 'k', "vmlinux", "FILE", "the kernel: a vmlinux, or a compressed image",
		  STORE(TEXT, struct analysis_options, vmlinux) },
		{ 0, "kallsyms", "FILE", "its symbols: a copy of /proc/kallsyms, or System.map",
		  STORE(TEXT, struct analysis_options, kallsyms) },
		{ 0, "symfs", "DIR", "look for the recorded paths under DIR",
		  STORE(TEXT, struct analysis_options, symfs) },
		{ 0, "debug-dir", "DIR", "look for debug files in DIR, in place of /usr/lib/debug",
		  STORE(TEXT, struct analysis_options, debug_dir) },
		{ 'j', "threads", "N", "analyse on N threads (default: one a processor)",
		  STORE(NUMBER, struct analysis_options, threads) },
		{ 0, "no-cache", NULL, "neither read nor write the cache",
		  STORE(FLAG, struct analysis_options, no_cache) },
		{ 'v', "verbose", NULL, "say how many functions were cached and analysed",
		  STORE(FLAG, struct analysis_options, verbose) },
		{ 0 },
	},
};

const struct option_group source_option_group = {
	"Source",
	(const struct option_spec[]){
		{ 0, "prefix", "DIR", "look for source files under DIR",
		  STORE(TEXT, struct source_options, prefix) },
		{ 0, "prefix-strip", "N", "with --prefix, drop the first N folders of their paths",
		  STORE(NUMBER, struct source_options, prefix_strip) },
		{ 0 },
	},
};

#define STORE_FORMAT(value) STORE(CONSTANT, struct output_settings, format), .constant = (value)

const struct option_group json_option_group = {
	"Output",
	(const struct option_spec[]){
		{ 0, "json", NULL, "print JSON", STORE_FORMAT(FORMAT_JSON) },
		{ 0 },
	},
};

const struct option_group csv_option_group = {
	"Output",
	(const struct option_spec[]){
		{ 0, "csv", NULL, "print comma-separated values", STORE_FORMAT(FORMAT_CSV) },
		{ 0 },
	},
};

const struct option_group text_option_group = {
	"Output",
	(const struct option_spec[]){
		{ 0, "stdio", NULL, "print text", STORE_FORMAT(FORMAT_TEXT) },
		{ 0, "color", "auto|always|never", "colour the text (default: on a terminal)",
		  STORE(CHOICE, struct output_settings, color) },
		{ 0 },
	},
};

const struct option_group viewer_option_group = {
	"Output",
	(const struct option_spec[]){
		{ 0, "tui", NULL, "open the viewer (the default on a terminal)",
		  STORE_FORMAT(FORMAT_VIEWER) },
		{ 0 },
	},
};
