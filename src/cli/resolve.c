#include <errno.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "cli/command.h"
#include "cli/common_options.h"
#include "cli/progress.h"
#include "input/common/lines.h"
#include "render/resolution.h"

enum {
	/* A program that waits for its answers gets them once it has been silent this long. */
	PAUSE_MILLISECONDS = 20,
	READ_SIZE = 64 << 10,
	MAX_WORD_LENGTH = 64 << 10,
	MAX_BATCH = 1 << 22,
	/* Every program has some start-up code with no debug information. */
	START_UP_ACCESSES = 64,
};

struct resolve_settings {
	struct analysis_options analysis;
	struct output_settings output;
	bool takes_all, explains;
	enum flow_pass dump;
};

struct resolver {
	const struct resolve_settings *settings;
	struct analysis *analysis;
	VECTOR(uint64_t) addresses; /* that have no answer yet */
	uint64_t answer_count, lacking_count;
	uint64_t dumped_end; /* of the function that was dumped last */
	bool has_advised;
};

static const struct option_group question_option_group = {
	"Instructions",
	(const struct option_spec[]){
		{ 0, "all", NULL, "every instruction that touches memory",
		  STORE(FLAG, struct resolve_settings, takes_all) },
		{ 0, "explain", NULL, "show the evidence for each answer",
		  STORE(FLAG, struct resolve_settings, explains) },
		{ 0, "dump", "none|code|cfg|ssa|arguments|claims",
		  "show each function after this pass of the analysis",
		  STORE(CHOICE, struct resolve_settings, dump) },
		{ 0 },
	},
};

/* Says once why answers lack debug information, if more than `tolerated` do. */
static void advise(struct resolver *resolver, uint64_t tolerated)
{
	if (resolver->has_advised ||
	    (!analysis_problem(resolver->analysis) && resolver->lacking_count <= tolerated))
		return;
	print_warning("%s", analysis_remedy(resolver->analysis, REASON_NO_DEBUGINFO));
	resolver->has_advised = true;
}

static void answer(struct resolver *resolver, uint64_t address)
{
	struct resolution resolution = {
		.address = address,
		.types = analysis_types(resolver->analysis),
		.function = analysis_code_at(resolver->analysis, address),
		.reason = REASON_NO_SYMBOL,
		.explains = resolver->settings->explains,
	};
	const struct function_facts *function = resolution.function;
	const struct instruction_facts *instruction =
		function ? function_facts_instruction_at(function, address) : NULL;
	if (instruction) {
		resolution.access = function_facts_access(function, instruction);
		resolution.reason = instruction->reason;
	} else if (function) {
		resolution.reason = function->reason ?: REASON_UNKNOWN_TYPE;
	}
	const struct resolve_settings *settings = resolver->settings;
	AUTO_TEXT evidence = { 0 };
	if (settings->explains && resolution.access)
		analysis_explain(resolver->analysis, function->start + instruction->offset,
				 FLOW_RESOLVE, &evidence);
	if (settings->dump && function &&
	    function->start + function->size != resolver->dumped_end) {
		analysis_explain(resolver->analysis, function->start, settings->dump, &evidence);
		resolver->dumped_end = function->start + function->size;
	}
	resolution.evidence = settings->explains || settings->dump ? text_string(&evidence) : NULL;
	resolver->answer_count++;
	resolver->lacking_count += resolution.reason == REASON_NO_DEBUGINFO;
	(settings->output.format == FORMAT_JSON ? resolution_print_json
						: resolution_print_text)(&resolution, stdout);
}

static struct error *answer_pending(struct resolver *resolver)
{
	TRY(analysis_require(resolver->analysis, resolver->addresses.items,
			     resolver->addresses.count));
	vector_for_each(address, &resolver->addresses)
		answer(resolver, *address);
	resolver->addresses.count = 0;
	advise(resolver, 0);
	return output_flush_standard();
}

static struct error *answer_all(struct resolver *resolver)
{
	size_t count;
	AUTO_FREE uint64_t *starts = analysis_list_functions(resolver->analysis, &count);
	if (!count)
		return error_create("%s", analysis_remedy(resolver->analysis, REASON_NO_SYMBOL));
	TRY(analysis_require(resolver->analysis, starts, count));
	for (size_t i = 0; i < count && !ferror(stdout); i++) {
		const struct function_facts *function =
			analysis_function_at(resolver->analysis, starts[i]);
		for (uint32_t j = 0; function && j < function->instruction_count; j++)
			if (function->instructions[j].access != NO_ACCESS)
				answer(resolver,
				       function->start + function->instructions[j].offset);
	}
	advise(resolver, START_UP_ACCESSES + resolver->answer_count / 20);
	return NULL;
}

static struct error *add_word(struct resolver *resolver, const char *word)
{
	const char *plus = strrchr(word, '+');
	uint64_t start = 0, offset;
	if (!parse_address(plus ? plus + 1 : word, &offset))
		return error_create("'%.80s' is no address; write it in hex, as 0x11c4, or as "
				    "FUNCTION+0x14",
				    word);
	AUTO_FREE char *name = plus ? memory_format("%.*s", (int)(plus - word), word) : NULL;
	if (name && !analysis_find_function(resolver->analysis, name, &start)) {
		/* This fails if the binary was overwritten, which is then the cause. */
		TRY(analysis_require(resolver->analysis, NULL, 0));
		return error_create("%s has no function '%.80s'; `nm -C` lists those that it has",
				    analysis_path(resolver->analysis), name);
	}
	vector_push(&resolver->addresses, start + offset);
	return NULL;
}

/* Splits standard input into words. */
struct scanner {
	struct text word;
	uint64_t line;
	bool is_in_comment;
};

static struct error *scan(struct resolver *resolver, struct scanner *scanner, char byte)
{
	static const char byte_order_mark[] = "\xef\xbb\xbf";
	if (!byte || scanner->word.length > MAX_WORD_LENGTH)
		return error_create("it is not plain text; give addresses in hex, one a line");
	scanner->is_in_comment = byte != '\n' && (scanner->is_in_comment || byte == '#');
	if (!scanner->is_in_comment && !strchr(" \t\r\n,", byte)) {
		text_append_bytes(&scanner->word, &byte, 1);
		if (strcmp(scanner->word.bytes, byte_order_mark) == 0)
			text_truncate(&scanner->word, 0);
	} else if (scanner->word.length) {
		TRY(add_word(resolver, scanner->word.bytes));
		text_truncate(&scanner->word, 0);
	}
	scanner->line += byte == '\n';
	return NULL;
}

static bool input_has_paused(void)
{
	struct pollfd input = { .fd = STDIN_FILENO, .events = POLLIN };
	return poll(&input, 1, PAUSE_MILLISECONDS) == 0;
}

static struct error *answer_input(struct resolver *resolver)
{
	struct scanner scanner = { .line = 1 };
	AUTO_FREE char *bytes = ALLOCATE(char, READ_SIZE);
	struct error *error = NULL, *bad_input = NULL;
	for (ssize_t size = 1; size && !error && !bad_input;) {
		size = read(STDIN_FILENO, bytes, READ_SIZE);
		if (size < 0)
			bad_input = error_create("%s", strerror(errno));
		for (ssize_t i = 0; i < size && !bad_input; i++)
			bad_input = scan(resolver, &scanner, bytes[i]);
		if (!size)
			bad_input = scan(resolver, &scanner, '\n');
		if (!size || bad_input || resolver->addresses.count >= MAX_BATCH ||
		    input_has_paused())
			error = answer_pending(resolver);
	}
	if (bad_input && !error)
		error = error_create("standard input, line %ju: %s", (uintmax_t)scanner.line,
				     bad_input->message);
	error_destroy(bad_input);
	text_deinit(&scanner.word);
	return error;
}

static int resolve(struct resolver *resolver, struct word_list words)
{
	enum reason problem = analysis_problem(resolver->analysis);
	if (problem == REASON_UNSUPPORTED_ARCH || analysis_has_unreadable_btf(resolver->analysis))
		return command_finish(
			error_create("%s", analysis_remedy(resolver->analysis, problem)));
	for (size_t i = 0; i < words.count; i++) {
		struct error *error = add_word(resolver, words.items[i]);
		if (error)
			return command_refuse(&resolve_command, error);
	}
	if (resolver->settings->takes_all)
		return command_finish(answer_all(resolver));
	return command_finish(words.count ? answer_pending(resolver) : answer_input(resolver));
}

static int run(void *parsed, struct word_list arguments)
{
	struct resolve_settings *settings = parsed;
	if (!arguments.count)
		return command_misuse(&resolve_command, "resolve needs a binary");
	if (settings->takes_all && arguments.count > 1)
		return command_misuse(&resolve_command, "--all takes no addresses");
	struct progress progress;
	progress_init(&progress, &settings->analysis);
	struct resolver resolver = { .settings = settings };
	struct error *error = analysis_create_for_path(arguments.items[0], &settings->analysis,
						       &resolver.analysis);
	if (error)
		return command_finish(error);
	int status =
		resolve(&resolver, (struct word_list){ arguments.items + 1, arguments.count - 1 });
	vector_deinit(&resolver.addresses);
	analysis_destroy(resolver.analysis);
	return status;
}

const struct command resolve_command = {
	.name = "resolve",
	.summary = "name the member that an instruction touches",
	.usage = "[OPTION...] BINARY [ADDRESS...]\n"
		 "[OPTION...] --all BINARY",
	.description =
		"What addr2line is to lines, for members. An address is an ELF virtual address\n"
		"in hex, or FUNCTION+OFFSET. With none, they are read from standard input.",
	.examples = "dtprof resolve ./server 0x11c4\n"
		    "dtprof resolve --explain ./server send+0x14\n"
		    "dtprof resolve --dump=ssa ./server send+0\n"
		    "dtprof resolve --all --json vmlinux",
	.options =
		(const struct option_binding[]){
			{ &question_option_group, 0 },
			{ &analysis_option_group, offsetof(struct resolve_settings, analysis) },
			{ &json_option_group, offsetof(struct resolve_settings, output) },
			{ 0 },
		},
	.settings_size = sizeof(struct resolve_settings),
	.run = run,
};
