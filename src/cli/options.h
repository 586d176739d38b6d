/* Options are described once, in tables, for the parser and for each command's --help. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/shell.h"

/* Each kind fills a field of the type that is named beside it. A field starts as zero. */
enum option_kind {
	OPTION_FLAG,	      /* bool */
	OPTION_TEXT,	      /* const char * */
	OPTION_OPTIONAL_TEXT, /* const char *: "" if the option comes with no `=VALUE` */
	OPTION_COMMA_LIST,    /* const char *: repeats are joined by commas */
	OPTION_REPEATED,      /* struct word_list */
	OPTION_NUMBER,	      /* unsigned */
	OPTION_PERCENT,	      /* struct percent */
	OPTION_CHOICE,	      /* an enum: the word's position in `argument`, such as "auto|none" */
	OPTION_CONSTANT,      /* an enum: `constant`. Two for one field exclude each other */
};

struct percent {
	double value;
	bool is_set;
};

struct option_spec {
	char letter;	      /* 0 if there is no short form */
	const char *name;     /* the long form; null ends a table */
	const char *argument; /* as --help shows it; null if there is none */
	const char *help;
	size_t offset; /* of the field, in the group's struct */
	enum option_kind kind;
	unsigned constant;
};

/* The end of an option_spec: { 'k', "vmlinux", "FILE", "...", STORE(TEXT, struct x, vmlinux) }. */
#define STORE(how, type, field) .kind = OPTION_##how, .offset = offsetof(type, field)

struct option_group {
	const char *title; /* groups that follow each other with one title share a heading */
	const struct option_spec *specs;
};

/* A group, and where its struct is in a command's settings. A null group ends a list. */
struct option_binding {
	const struct option_group *group;
	size_t offset;
};

struct arena;
struct error;

struct parsed_options {
	struct word_list arguments; /* what is no option; a null follows the last */
	bool wants_help;
};

/* `argv[0]` is the command's name. What the settings point to is in `argv` or in the arena. */
struct error *options_parse(const struct option_binding *bindings, bool stops_at_argument, int argc,
			    char **argv, struct arena *arena, void *settings,
			    struct parsed_options *parsed);
