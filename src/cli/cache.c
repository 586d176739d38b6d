#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "cache/folder.h"
#include "cache/health.h"
#include "cache/inventory.h"
#include "cli/command.h"
#include "cli/common_options.h"
#include "render/json.h"

struct cache_settings {
	struct output_settings output;
	const char *limit;
	bool is_verbose;
};

struct visit {
	const struct cache_settings *settings;
	const char *folder;
	uint64_t limit;
	struct inventory inventory;
	uint64_t entry_counts[ENTRY_HEALTH_COUNT];
	uint64_t function_count;
	json_t *listing; /* null unless JSON is wanted */
};

static const char *const health_names[ENTRY_HEALTH_COUNT] = { "sound", "stale", "damaged" };

static const struct option_group cache_option_group = {
	"Cache",
	(const struct option_spec[]){
		{ 0, "limit", "SIZE", "prune down to this size, such as 200M",
		  STORE(TEXT, struct cache_settings, limit) },
		{ 'v', "verbose", NULL, "list the entries",
		  STORE(FLAG, struct cache_settings, is_verbose) },
		{ 0 },
	},
};

static struct size_text {
	char digits[sizeof("1023.0 bytes")];
} size_text(uint64_t bytes)
{
	static const char *const units[] = { "bytes", "KB", "MB", "GB", "TB", "PB", "EB" };
	size_t unit = 0;
	while (bytes >> 10 * unit >= 1024)
		unit++;
	double size = (double)bytes / (double)(UINT64_C(1) << 10 * unit);
	struct size_text text;
	snprintf(text.digits, sizeof(text.digits), "%.*f %s", unit > 0, size, units[unit]);
	return text;
}

static void list_entry(struct visit *visit, const struct cache_file *file,
		       const struct entry_details *details)
{
	const char *health = health_names[details->health];
	if (visit->listing) {
		json_array_append_new(
			visit->listing,
			json_pack("{so so so so ss}", "file", json_text(file->path), "binary",
				  details->binary ? json_text(details->binary) : json_null(),
				  "bytes", json_count(file->size), "functions",
				  json_count(details->function_count), "state", health));
	} else if (visit->settings->is_verbose || details->health == ENTRY_DAMAGED) {
		bool names_binary = details->binary && details->health != ENTRY_DAMAGED;
		AUTO_FREE char *name = text_printable(names_binary ? details->binary : file->path);
		printf("%-7s %10s %8" PRIu64 " functions  %s\n", health,
		       size_text(file->size).digits, details->function_count, name);
	}
}

/* Counts and lists the entries, the most recently used first. */
static struct error *examine(struct visit *visit, bool is_thorough, bool removes_unsound)
{
	for (size_t i = visit->inventory.files.count; i-- > 0;) {
		struct cache_file *file = &visit->inventory.files.items[i];
		if (file->is_temporary)
			continue;
		struct entry_details details = cache_examine(visit->folder, file, is_thorough);
		visit->entry_counts[details.health]++;
		visit->function_count += details.function_count;
		list_entry(visit, file, &details);
		free(details.binary);
		if (removes_unsound && details.health != ENTRY_SOUND)
			TRY(inventory_remove(&visit->inventory, file));
	}
	return NULL;
}

static void print_state(const struct visit *visit)
{
	const uint64_t *counts = visit->entry_counts;
	if (visit->listing) {
		json_print(json_pack("{si so so so so sO}", "version", JSON_FORMAT_VERSION,
				     "folder", json_text(visit->folder), "bytes",
				     json_count(visit->inventory.size), "limit",
				     json_count(visit->limit), "functions",
				     json_count(visit->function_count), "entries", visit->listing),
			   stdout);
		return;
	}
	AUTO_FREE char *folder = text_printable(visit->folder);
	printf("Folder:     %s\n", folder);
	printf("Size:       %s of %s\n", size_text(visit->inventory.size).digits,
	       size_text(visit->limit).digits);
	printf("Entries:    %" PRIu64 " sound, %" PRIu64 " stale, %" PRIu64 " damaged\n",
	       counts[ENTRY_SOUND], counts[ENTRY_STALE], counts[ENTRY_DAMAGED]);
	printf("Functions:  %" PRIu64 "\n", visit->function_count);
}

static void print_removals(const struct visit *visit)
{
	const struct inventory *inventory = &visit->inventory;
	if (visit->listing)
		json_print(json_pack("{si so so so so}", "version", JSON_FORMAT_VERSION, "folder",
				     json_text(visit->folder), "bytes", json_count(inventory->size),
				     "removed_files", json_count(inventory->removed_count),
				     "removed_bytes", json_count(inventory->removed_size)),
			   stdout);
	else
		printf("Removed %" PRIu64 " file%s (%s); the cache holds %s\n",
		       inventory->removed_count, inventory->removed_count == 1 ? "" : "s",
		       size_text(inventory->removed_size).digits,
		       size_text(inventory->size).digits);
}

static struct error *show_stats(struct visit *visit)
{
	TRY(examine(visit, false, false));
	print_state(visit);
	return NULL;
}

static struct error *verify(struct visit *visit)
{
	TRY(examine(visit, true, false));
	print_state(visit);
	if (!visit->entry_counts[ENTRY_DAMAGED])
		return NULL;
	return error_create("the cache %s has damaged entries, which reports pass over; "
			    "`dtprof cache prune` removes them",
			    visit->folder);
}

static struct error *prune(struct visit *visit)
{
	TRY(examine(visit, true, true));
	TRY(inventory_trim(&visit->inventory, visit->limit));
	print_removals(visit);
	return NULL;
}

static struct error *clear(struct visit *visit)
{
	vector_for_each(file, &visit->inventory.files)
		TRY(inventory_remove(&visit->inventory, file));
	print_removals(visit);
	return NULL;
}

static const struct action {
	const char *name;
	struct error *(*run)(struct visit *visit);
} actions[] = {
	{ "stats", show_stats }, { "verify", verify }, { "prune", prune }, { "clear", clear }
};

static struct error *perform(const struct action *action, struct visit *visit)
{
	AUTO_FREE char *folder = NULL;
	TRY(cache_folder_find(&folder));
	visit->folder = folder;
	visit->listing = visit->settings->output.format == FORMAT_JSON ? json_array() : NULL;
	struct error *error = inventory_read(&visit->inventory, folder) ?: action->run(visit);
	json_decref(visit->listing);
	inventory_deinit(&visit->inventory);
	return error;
}

static int run(void *parsed, struct word_list arguments)
{
	const struct cache_settings *settings = parsed;
	const struct action *action = NULL;
	for (size_t i = 0; arguments.count == 1 && i < ARRAY_SIZE(actions); i++)
		if (strcmp(actions[i].name, arguments.items[0]) == 0)
			action = &actions[i];
	if (!action)
		return command_misuse(&cache_command,
				      "cache takes one of stats, verify, prune and clear");
	if (settings->limit && action->run != prune)
		return command_misuse(&cache_command, "--limit goes with prune");
	struct visit visit = { settings, .limit = cache_size_limit() };
	if (settings->limit && !cache_parse_size(settings->limit, &visit.limit))
		return command_misuse(&cache_command, "--limit takes a size such as 200M, not '%s'",
				      settings->limit);
	return command_finish(perform(action, &visit));
}

const struct command cache_command = {
	.name = "cache",
	.summary = "show, check or empty the cache of analysed functions",
	.usage = "[OPTION...] stats|verify|prune|clear",
	.description =
		"stats shows the cache's folder and size, and verify reads all of it. prune\n"
		"removes what is stale, damaged or over the limit; clear removes every entry.",
	.examples = "dtprof cache stats -v\n"
		    "dtprof cache prune --limit 200M",
	.options =
		(const struct option_binding[]){
			{ &cache_option_group, 0 },
			{ &json_option_group, offsetof(struct cache_settings, output) },
			{ 0 },
		},
	.settings_size = sizeof(struct cache_settings),
	.run = run,
};
