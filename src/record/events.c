#include "record/events.h"

#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/text.h"

/* An Intel processor has one kind of core, or two. */
static const char *const CORE_UNITS[] = { "cpu", "cpu_core", "cpu_atom" };

void event_choices_deinit(struct event_choices *choices)
{
	vector_deinit(&choices->all);
	arena_deinit(&choices->arena);
}

static void add(struct event_choices *choices, const char *events, const char *description,
		enum sampling_kind kind)
{
	if (*events)
		vector_push(&choices->all,
			    (struct event_choice){ arena_copy_string(&choices->arena, events),
						   description, kind });
}

long kernel_setting(const char *path, long fallback)
{
	char line[32];
	FILE *file = fopen(path, "re");
	if (!file)
		return fallback;
	long value = fgets(line, sizeof(line), file) ? strtol(line, NULL, 10) : fallback;
	fclose(file);
	return value;
}

/* perf looks for sysfs in the same way. */
static char *unit_path(const char *unit, const char *file)
{
	return memory_format("%s/bus/event_source/devices/%s/%s", getenv("SYSFS_PATH") ?: "/sys",
			     unit, file);
}

static bool unit_has(const char *unit, const char *file)
{
	AUTO_FREE char *path = unit_path(unit, file);
	return access(path, F_OK) == 0;
}

static void start_event(struct text *events)
{
	if (events->length)
		text_append(events, ",");
}

/* Loads that take under 30 cycles are left out, as in `perf mem record`. */
static void add_intel(struct event_choices *choices)
{
	AUTO_TEXT events = { 0 };
	for (size_t i = 0; i < ARRAY_SIZE(CORE_UNITS); i++) {
		const char *unit = CORE_UNITS[i];
		if (!unit_has(unit, "events/mem-loads") || !unit_has(unit, "format/ldlat"))
			continue;
		start_event(&events);
		/* From Sapphire Rapids on, loads have a data source only behind this leader. */
		if (unit_has(unit, "events/mem-loads-aux"))
			text_append_format(&events, "{%s/mem-loads-aux/,%s/mem-loads,ldlat=30/}:P",
					   unit, unit);
		else
			text_append_format(&events, "%s/mem-loads,ldlat=30/P", unit);
		if (unit_has(unit, "events/mem-stores"))
			text_append_format(&events, ",%s/mem-stores/P", unit);
	}
	add(choices, text_string(&events), "precise memory sampling (Intel PEBS)", SAMPLING_MEMORY);
}

static void add_amd(struct event_choices *choices)
{
	static const char description[] = "precise memory sampling (AMD IBS)";
	if (unit_has("ibs_op", "type"))
		add(choices, "ibs_op//", description, SAMPLING_MEMORY);
	/* IBS cannot leave out the kernel, so an ordinary user needs the kernel's own filter. */
	if (unit_has("ibs_op", "format/swfilt"))
		add(choices, "ibs_op/swfilt=1/u", description, SAMPLING_MEMORY);
}

static void add_arm(struct event_choices *choices)
{
	AUTO_FREE char *pattern = unit_path("arm_spe_*", "type");
	glob_t found = { 0 };
	if (glob(pattern, 0, NULL, &found) == 0)
		add(choices, "arm_spe/ts_enable=1,load_filter=1,store_filter=1,jitter=1/",
		    "precise memory sampling (Arm SPE)", SAMPLING_TRACE);
	globfree(&found);
}

/* perf accepts cycles:P anywhere, and then takes what there is, so sysfs must be asked. */
static void add_precise_cycles(struct event_choices *choices)
{
	for (size_t i = 0; i < ARRAY_SIZE(CORE_UNITS); i++) {
		AUTO_FREE char *path = unit_path(CORE_UNITS[i], "caps/max_precise");
		if (kernel_setting(path, 0) > 0) {
			add(choices, "cycles:P", "precise cycles", SAMPLING_PLAIN);
			return;
		}
	}
}

void event_choices_discover(struct event_choices *choices)
{
	add_intel(choices);
	add_amd(choices);
	add_arm(choices);
	add_precise_cycles(choices);
	add(choices, "cpu-clock", "the timer and the user registers", SAMPLING_TIMER);
}

void event_choices_given(struct event_choices *choices, const char *events)
{
	static const struct {
		const char *word;
		enum sampling_kind kind;
	} hints[] = {
		{ "arm_spe", SAMPLING_TRACE },	   { "mem-loads", SAMPLING_MEMORY },
		{ "mem-stores", SAMPLING_MEMORY }, { "ibs_op", SAMPLING_MEMORY },
		{ "-clock", SAMPLING_TIMER },	   { "faults", SAMPLING_FAULTS },
	};
	size_t i = 0;
	while (i < ARRAY_SIZE(hints) && !strstr(events, hints[i].word))
		i++;
	add(choices, events, "the events that were asked for",
	    i < ARRAY_SIZE(hints) ? hints[i].kind : SAMPLING_PLAIN);
}
