#include "cli/options.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <string.h>

#include "base/arena.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/text.h"
#include "base/vector.h"

/* getopt_long() reports a long option as this plus its position, clear of every letter. */
enum { FIRST_LONG_CODE = UCHAR_MAX + 1 };

struct bound_option {
	const struct option_spec *spec;
	void *field;
	bool was_given;
};

struct parser {
	VECTOR(struct bound_option) options;
	VECTOR(struct option) long_forms;
	struct text short_forms;
	struct arena *arena;
};

static void parser_deinit(struct parser *parser)
{
	vector_deinit(&parser->options);
	vector_deinit(&parser->long_forms);
	text_deinit(&parser->short_forms);
}

static void add_option(struct parser *parser, const struct option_spec *spec, void *field)
{
	int need = spec->argument ? required_argument : no_argument;
	if (spec->kind == OPTION_OPTIONAL_TEXT)
		need = optional_argument;
	int code = FIRST_LONG_CODE + (int)parser->options.count;
	vector_push(&parser->long_forms, (struct option){ spec->name, need, NULL, code });
	vector_push(&parser->options, (struct bound_option){ .spec = spec, .field = field });
	if (spec->letter)
		text_append_format(&parser->short_forms, "%c%.*s", spec->letter, need, "::");
}

static struct bound_option *option_for_code(const struct parser *parser, int code)
{
	if (code >= FIRST_LONG_CODE)
		return &parser->options.items[code - FIRST_LONG_CODE];
	vector_for_each(option, &parser->options)
		if (code && option->spec->letter == code)
			return option;
	return NULL;
}

static struct error *store_number(const struct option_spec *spec, const char *value,
				  unsigned *field)
{
	char *end;
	errno = 0;
	unsigned long number = strtoul(value, &end, 10);
	if (!isdigit((unsigned char)*value) || *end || errno || number > UINT_MAX)
		return error_create("--%s takes a whole number, not '%s'", spec->name, value);
	*field = (unsigned)number;
	return NULL;
}

static struct error *store_percent(const struct option_spec *spec, const char *value,
				   struct percent *field)
{
	char *end;
	double number = strtod(value, &end);
	if ((!isdigit((unsigned char)*value) && *value != '.') || end == value ||
	    (*end && strcmp(end, "%") != 0))
		return error_create("--%s takes a percentage such as 0.5, not '%s'", spec->name,
				    value);
	*field = (struct percent){ .value = number, .is_set = true };
	return NULL;
}

static struct error *store_choice(const struct option_spec *spec, const char *value,
				  unsigned *field)
{
	unsigned position = 0;
	for (const char *word = spec->argument; *word; position++) {
		size_t length = strcspn(word, "|");
		if (strlen(value) == length && strncasecmp(word, value, length) == 0) {
			*field = position;
			return NULL;
		}
		word += length + (word[length] == '|');
	}
	return error_create("--%s takes one of %s, not '%s'", spec->name, spec->argument, value);
}

static struct error *store_constant(const struct parser *parser, const struct bound_option *option)
{
	vector_for_each(other, &parser->options)
		if (other->was_given && other->field == option->field &&
		    other->spec->constant != option->spec->constant)
			return error_create("--%s and --%s exclude each other", other->spec->name,
					    option->spec->name);
	*(unsigned *)option->field = option->spec->constant;
	return NULL;
}

static void append_to_comma_list(struct arena *arena, const char *value, const char **field)
{
	AUTO_FREE char *joined = memory_format("%s%s%s", *field ?: "", *field ? "," : "", value);
	*field = arena_copy_string(arena, joined);
}

static struct error *store(struct parser *parser, struct bound_option *option, const char *value,
			   size_t word_count)
{
	option->was_given = true;
	switch (option->spec->kind) {
	case OPTION_FLAG:
		*(bool *)option->field = true;
		break;
	case OPTION_TEXT:
	case OPTION_OPTIONAL_TEXT:
		*(const char **)option->field = value;
		break;
	case OPTION_COMMA_LIST:
		append_to_comma_list(parser->arena, value, option->field);
		break;
	case OPTION_REPEATED: {
		struct word_list *list = option->field;
		list->items = list->items ?: ARENA_NEW(parser->arena, const char *, word_count);
		list->items[list->count++] = value;
		break;
	}
	case OPTION_NUMBER:
		return store_number(option->spec, value, option->field);
	case OPTION_PERCENT:
		return store_percent(option->spec, value, option->field);
	case OPTION_CHOICE:
		return store_choice(option->spec, value, option->field);
	case OPTION_CONSTANT:
		return store_constant(parser, option);
	}
	return NULL;
}

static struct error *explain_refusal(const struct parser *parser, const char *word)
{
	const struct bound_option *option = option_for_code(parser, optopt);
	if (option && option->spec->argument)
		return error_create("--%s needs a value: %s", option->spec->name,
				    option->spec->argument);
	if (option)
		return error_create("--%s takes no value", option->spec->name);
	if (optopt)
		return error_create("unknown option -%c", optopt);
	return error_create("unknown or ambiguous option %s", word);
}

struct error *options_parse(const struct option_binding *bindings, bool stops_at_argument, int argc,
			    char **argv, struct arena *arena, void *settings,
			    struct parsed_options *parsed)
{
	static const struct option_spec help = { 'h', "help", .kind = OPTION_FLAG };
	CLEANUP(parser_deinit) struct parser parser = { .arena = arena };
	*parsed = (struct parsed_options){ 0 };
	text_append(&parser.short_forms, stops_at_argument ? "+:" : ":");
	add_option(&parser, &help, &parsed->wants_help);
	for (const struct option_binding *binding = bindings; binding && binding->group; binding++)
		for (const struct option_spec *spec = binding->group->specs; spec->name; spec++)
			add_option(&parser, spec,
				   (char *)settings + binding->offset + spec->offset);
	vector_push(&parser.long_forms, (struct option){ 0 });

	optind = 0;
	for (int code; (code = getopt_long(argc, argv, text_string(&parser.short_forms),
					   parser.long_forms.items, NULL)) != -1;) {
		struct bound_option *option = option_for_code(&parser, code);
		if (!option)
			return explain_refusal(&parser, argv[optind - 1]);
		TRY(store(&parser, option, optarg ?: "", (size_t)argc));
	}
	parsed->arguments.items = (const char **)argv + optind;
	parsed->arguments.count = (size_t)(argc - optind);
	return NULL;
}
