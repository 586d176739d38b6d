/* One function's instructions, joined with their hits, cycles and source lines. */
#pragma once

#include "profile/block_cycles.h"
#include "profile/profile.h"
#include "profile/source_file.h"

typedef VECTOR(struct timed_run) run_list;

/* A site with an owner, under one of the calls on the way to it. */
struct owned_site {
	uint64_t call; /* its address */
	const struct profile_site *site;
	uint32_t number; /* in the site's `calls` */
};

typedef VECTOR(struct owned_site) owned_site_list;

/* The accesses to one member that a call leads to, in one function. */
struct owned_access {
	const struct profile_site *site; /* the hottest */
	uint32_t call;			 /* in its `calls` */
	struct counts *counts;
};

typedef VECTOR(struct owned_access) owned_access_list;

/* What the annotations of one profile share. */
struct annotator {
	const struct profile *profile;
	struct source_files sources;
	run_list *runs; /* for each binary, by their branches; null with no branch stacks */
	VECTOR(owned_site_list) owned; /* for each binary, by the call and then hottest first */
};

struct annotation {
	struct annotator *annotator;
	const struct profile_binary *binary;
	const struct type_table *table;
	const struct function_facts *function;
	const struct function_lines *lines; /* or null */
	const uint8_t *code;		    /* or null */
	struct counts *counts;		    /* of the whole function */
	struct counts *owned_counts;	    /* of the owned accesses that its calls lead to */
	struct instruction_cycles *cycles;  /* for each instruction, or null */
};

void annotator_init(struct annotator *annotator, const struct profile *profile,
		    const struct source_options *options);
/* Moves to the next profile of a live recording, which has no branch stacks. */
void annotator_follow(struct annotator *annotator, const struct profile *profile);
void annotator_deinit(struct annotator *annotator);

/* For the function that holds the address. After a failure there is nothing to release. */
MUST_USE struct error *annotation_init(struct annotation *annotation, struct annotator *annotator,
				       const struct profile_binary *binary, uint64_t address);
void annotation_deinit(struct annotation *annotation);

static inline uint64_t annotation_address(const struct annotation *annotation,
					  const struct instruction_facts *instruction)
{
	return annotation->function->start + instruction->offset;
}

/* An instruction has a site for each reason that its samples are counted under. */
struct profile_site *const *annotation_sites(const struct annotation *annotation,
					     const struct instruction_facts *instruction,
					     size_t *count);
/* Fills `counts` with the sum of those sites. */
void annotation_count(const struct annotation *annotation,
		      const struct instruction_facts *instruction, struct counts *counts);
/* Whether it has sites, or is a call that leads to owned ones. */
bool annotation_is_hit(const struct annotation *annotation,
		       const struct instruction_facts *instruction);
/* Fills an empty list with the owned accesses that a call leads to, hottest by `event` first. */
void annotation_list_owned(const struct annotation *annotation,
			   const struct instruction_facts *instruction, size_t event,
			   struct arena *arena, owned_access_list *accesses);
/* The innermost place, of the user's own code unless `shows_library`; null if the line is unknown.
 */
const struct source_place *annotation_place(const struct annotation *annotation,
					    const struct instruction_facts *instruction,
					    bool shows_library);
void annotation_disassemble(const struct annotation *annotation,
			    const struct instruction_facts *instruction, enum syntax syntax,
			    struct text *text);

/* Calls `say` with a sentence for what is missing or out of date: debug information or source. */
void annotation_find_problems(const struct annotation *annotation, bool wants_source,
			      void (*say)(void *context, const char *sentence), void *context);
