#include "profile/keys.h"

#include <inttypes.h>
#include <string.h>

#include "model/member_path.h"
#include "model/spelling.h"
#include "profile/sites.h"

/* A hit, as a key sees it. */
struct subject {
	const struct profile *profile;
	const struct profile_site *site;
	const struct context *context;
	bool is_for_people;
};

struct key {
	const char *name, *title;
	const char *alias; /* perf's other name for it, or null */
	void (*describe)(const struct subject *subject, struct text *text);
	/* Null if equal text makes one row. */
	uint64_t (*identify)(const struct subject *subject);
	unsigned context_field;
	bool needs_facts;
};

static void append_name(const struct subject *subject, struct text *text, const char *name)
{
	(subject->is_for_people ? spelling_append : text_append)(text, name);
}

static void describe_type(const struct subject *subject, struct text *text)
{
	if (subject->site->type)
		text_append(text, subject->is_for_people ? subject->site->type->short_label
							 : subject->site->type->label);
	else
		text_append_format(text, "(%s)", reason_name(subject->site->reason));
}

static uint64_t identify_type(const struct subject *subject)
{
	return subject->site->type ? subject->site->type->identity : subject->site->reason;
}

static void describe_offset(const struct subject *subject, struct text *text)
{
	const struct profile_site *site = subject->site;
	describe_type(subject, text);
	if (!site_has_members(site))
		return;
	text_append_format(text, " +0x%" PRIx64, site->access->offset);
	if (!site->access->member)
		return;
	text_append(text, " (");
	(subject->is_for_people ? member_path_append
				: text_append)(text, site_text(site, site->access->member));
	text_append(text, ")");
}

static uint64_t identify_offset(const struct subject *subject)
{
	const struct profile_site *site = subject->site;
	if (!site_has_members(site))
		return identify_type(subject);
	return map_mix(site->type->identity + site->access->offset,
		       map_hash_string(site_text(site, site->access->member)));
}

static uint64_t cache_line_of(const struct subject *subject)
{
	return site_has_members(subject->site)
		       ? subject->site->access->offset /
				 subject->profile->recording->cache_line_size
		       : 0;
}

static void describe_cache_line(const struct subject *subject, struct text *text)
{
	describe_type(subject, text);
	if (site_has_members(subject->site))
		text_append_format(text, ": cache-line %" PRIu64, cache_line_of(subject));
}

static uint64_t identify_cache_line(const struct subject *subject)
{
	return map_mix(identify_type(subject), cache_line_of(subject));
}

static void describe_variable(const struct subject *subject, struct text *text)
{
	const struct profile_site *site = subject->site;
	if (!site->type)
		describe_type(subject, text);
	else if (site->access->variable)
		append_name(subject, text, site_text(site, site->access->variable));
	else
		text_append(text, "(unnamed)");
}

static void describe_symbol(const struct subject *subject, struct text *text)
{
	append_name(subject, text, site_function_name(subject->site));
}

static uint64_t identify_binary(const struct subject *subject)
{
	return map_hash_string(subject->site->binary->identity->name);
}

static uint64_t identify_symbol(const struct subject *subject)
{
	uint64_t offset;
	const char *name = site_symbol(subject->site, &offset);
	if (!name)
		return identify_binary(subject);
	return map_mix(identify_binary(subject) + subject->site->address - offset,
		       map_hash_string(name));
}

static void describe_caller(const struct subject *subject, struct text *text)
{
	struct profile_site owner = site_owner(subject->site);
	append_name(subject, text, site_function_name(&owner));
}

static uint64_t identify_caller(const struct subject *subject)
{
	struct profile_site owner = site_owner(subject->site);
	return identify_symbol(&(struct subject){ .site = &owner });
}

static void describe_place(const struct subject *subject, struct text *text)
{
	uint64_t offset;
	const char *name = site_symbol(subject->site, &offset);
	if (!name)
		return text_append_format(text, "0x%" PRIx64, subject->site->address);
	append_name(subject, text, name);
	text_append_format(text, "+0x%" PRIx64, offset);
}

static uint64_t identify_place(const struct subject *subject)
{
	return map_mix(identify_symbol(subject), subject->site->address);
}

/* Where the sampled function is all the library's, the nearest call to it from the user's code. */
static struct profile_site site_for_line(const struct profile_site *site, bool shows_library)
{
	for (uint32_t i = site->call_count + 1; site->call_count && !shows_library && i-- > 0;) {
		struct profile_site frame = i < site->call_count ? site_at_call(site, i) : *site;
		const struct function_lines *lines;
		const struct source_place *place = site_shown_place(&frame, false, &lines);
		if (place && source_place_is_own(analysis_types(frame.binary->analysis), place))
			return frame;
	}
	return *site;
}

static void append_line(const struct profile_site *site, bool shows_library, struct text *text)
{
	size_t start = text->length;
	site_describe_line(site, shows_library, text);
	if (text->length == start)
		text_append(text, "??:0");
}

/* Files of one base name in different folders stay apart. */
static uint64_t hash_line(const struct profile_site *site, bool shows_library)
{
	const struct function_lines *lines;
	const struct source_place *place = site_shown_place(site, shows_library, &lines);
	if (!place || !place->file)
		return 0;
	return map_mix(map_hash_string(site_text(site, place->file)), place->line);
}

#define LINE_KEY(name, shows_library)                                                   \
	static void describe_##name(const struct subject *subject, struct text *text)   \
	{                                                                               \
		struct profile_site site = site_for_line(subject->site, shows_library); \
		append_line(&site, shows_library, text);                                \
	}                                                                               \
	static uint64_t identify_##name(const struct subject *subject)                  \
	{                                                                               \
		struct profile_site site = site_for_line(subject->site, shows_library); \
		return hash_line(&site, shows_library);                                 \
	}
LINE_KEY(line, true)
LINE_KEY(own_line, false)

static void describe_binary(const struct subject *subject, struct text *text)
{
	text_append(text, subject->site->binary->identity->name);
}

static void describe_comm(const struct subject *subject, struct text *text)
{
	string_id comm = subject->context->comm;
	text_append(text, comm ? string_table_text(&subject->profile->recording->strings, comm)
			       : "[unknown]");
}

static void describe_cgroup(const struct subject *subject, struct text *text)
{
	text_append(text, recording_cgroup(subject->profile->recording, subject->context->cgroup)
				  ?: "[unknown]");
}

/* An unknown number is all ones, which shows as -1, as in perf. */
#define NUMBER_KEY(field)                                                              \
	static void describe_##field(const struct subject *subject, struct text *text) \
	{                                                                              \
		text_append_format(text, "%d", (int)subject->context->field);          \
	}                                                                              \
	static uint64_t identify_##field(const struct subject *subject)                \
	{                                                                              \
		return subject->context->field;                                        \
	}
NUMBER_KEY(pid)
NUMBER_KEY(tid)
NUMBER_KEY(cpu)

#define DATA_SOURCE_KEY(part)                                                         \
	static void describe_##part(const struct subject *subject, struct text *text) \
	{                                                                             \
		data_source_describe_##part(subject->context->data_source, text);     \
	}
DATA_SOURCE_KEY(operation)
DATA_SOURCE_KEY(level)
DATA_SOURCE_KEY(snoop)
DATA_SOURCE_KEY(tlb)

static const struct key all_keys[KEY_COUNT] = {
	[KEY_TYPE] = { "type", "Data type", NULL, describe_type, identify_type, 0, true },
	[KEY_TYPEOFF] = { "typeoff", "Member", NULL, describe_offset, identify_offset, 0, true },
	[KEY_TYPECLN] = { "typecln", "Cache line", NULL, describe_cache_line, identify_cache_line,
			  0, true },
	[KEY_VAR] = { "var", "Variable", NULL, describe_variable, NULL, 0, true },
	[KEY_SYM] = { "sym", "Symbol", "symbol", describe_symbol, identify_symbol, 0, true },
	[KEY_SYMOFF] = { "symoff", "Instruction", NULL, describe_place, identify_place, 0, true },
	[KEY_SRCLINE] = { "srcline", "Source line", NULL, describe_line, identify_line, 0, true },
	[KEY_OWNLINE] = { "ownline", "Source line", NULL, describe_own_line, identify_own_line, 0,
			  true },
	[KEY_CALLER] = { "caller", "Caller", NULL, describe_caller, identify_caller, 0, true },
	[KEY_DSO] = { "dso", "Binary", NULL, describe_binary, identify_binary, 0, false },
	[KEY_COMM] = { "comm", "Command", NULL, describe_comm, NULL, CONTEXT_COMM, false },
	[KEY_PID] = { "pid", "Process", "tgid", describe_pid, identify_pid, CONTEXT_PID, false },
	[KEY_TID] = { "tid", "Thread", NULL, describe_tid, identify_tid, CONTEXT_TID, false },
	[KEY_CPU] = { "cpu", "CPU", NULL, describe_cpu, identify_cpu, CONTEXT_CPU, false },
	[KEY_CGROUP] = { "cgroup", "Cgroup", NULL, describe_cgroup, NULL, CONTEXT_CGROUP, false },
	[KEY_OP] = { "op", "Operation", NULL, describe_operation, NULL, 0, false },
	[KEY_MEM] = { "mem", "Memory access", NULL, describe_level, NULL, 0, false },
	[KEY_SNOOP] = { "snoop", "Snoop", NULL, describe_snoop, NULL, 0, false },
	[KEY_TLB] = { "tlb", "TLB access", NULL, describe_tlb, NULL, 0, false },
};

static bool is_word(const char *word, size_t length, const char *name)
{
	return name && strlen(name) == length && strncasecmp(word, name, length) == 0;
}

static struct error *find_key(const char *word, size_t length, enum key_id *key)
{
	AUTO_TEXT known = { 0 };
	for (*key = 0; *key < KEY_COUNT; ++*key) {
		if (is_word(word, length, all_keys[*key].name) ||
		    is_word(word, length, all_keys[*key].alias))
			return NULL;
		text_append_format(&known, " %s", all_keys[*key].name);
	}
	return error_create("'%.*s' is not a sort key; the keys are:%s", (int)length, word,
			    text_string(&known));
}

struct error *key_list_parse(const char *names, struct key_list *keys)
{
	*keys = (struct key_list){ 0 };
	names += strspn(names, ", ");
	do {
		size_t length = strcspn(names, ", ");
		enum key_id key;
		TRY(find_key(names, length, &key));
		if (!key_list_has(keys, key))
			keys->items[keys->count++] = key;
		names += length + strspn(names + length, ", ");
	} while (*names);
	return NULL;
}

bool key_list_has(const struct key_list *keys, enum key_id key)
{
	for (size_t i = 0; i < keys->count; i++)
		if (keys->items[i] == key)
			return true;
	return false;
}

void key_list_prefer_own_lines(struct key_list *keys)
{
	for (size_t i = 0; i < keys->count; i++)
		if (keys->items[i] == KEY_SRCLINE && !key_list_has(keys, KEY_OWNLINE))
			keys->items[i] = KEY_OWNLINE;
}

void key_list_prepare(const struct key_list *keys, struct profile_options *options)
{
	options->skips_analysis = true;
	for (size_t i = 0; i < keys->count; i++) {
		options->recording.context_fields |= all_keys[keys->items[i]].context_field;
		options->skips_analysis &= !all_keys[keys->items[i]].needs_facts;
	}
}

const char *key_keyword(enum key_id key)
{
	return all_keys[key].name;
}

const char *key_title(enum key_id key)
{
	return all_keys[key].title;
}

void key_describe(enum key_id key, const struct profile *profile, const struct profile_hit *hit,
		  struct text *text)
{
	all_keys[key].describe(
		&(struct subject){ profile, hit->site, &hit->recorded->context, false }, text);
}

void key_show(enum key_id key, const struct profile *profile, const struct profile_hit *hit,
	      struct text *text)
{
	all_keys[key].describe(
		&(struct subject){ profile, hit->site, &hit->recorded->context, true }, text);
}

uint64_t key_identify(enum key_id key, const struct profile *profile, const struct profile_hit *hit)
{
	if (all_keys[key].identify)
		return all_keys[key].identify(
			&(struct subject){ profile, hit->site, &hit->recorded->context, false });
	AUTO_TEXT value = { 0 };
	key_describe(key, profile, hit, &value);
	return map_hash_string(text_string(&value));
}
