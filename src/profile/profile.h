/*
 * A recording's hits, joined with the facts about their instructions:
 *
 *	hit (one event and context) -> site (one instruction) -> member node -> type
 *
 * Every sample that the selection takes is in one site, and so under one type or one reason.
 * Nothing is ordered by an id or a pointer, so a profile is the same whatever the cache held.
 */
#pragma once

#include "input/recording.h"
#include "profile/analyses.h"
#include "profile/member_tree.h"
#include "profile/selection.h"

struct profile_event {
	const char *name;
	const struct event *recorded; /* its sums are from before the selection */
	bool has_latency;
	bool is_weighted; /* its cost is latency */
	bool is_timer;
};

struct profile_binary {
	const struct binary_identity *identity;
	struct analysis *analysis;	/* null if no selected sample or its caller is in it */
	bool has_callers;		/* a walk to an owner has looked into it */
	struct running_kernel *running; /* for a kernel or module with no code; else null */
};

/* A call, or a tail call's jump, on the way from an owner down to an access. */
struct site_call {
	const struct profile_binary *binary;
	uint64_t address; /* ELF virtual, of the instruction itself */
	const struct function_facts *function;
	const struct instruction_facts *instruction;
};

/*
 * The samples that are put down to one instruction, for one reason and one owner. With an owner,
 * `access` is the instruction's own but for its type, offset, member, route and variable, which are
 * the owner's. Its ids are still those of `binary`.
 */
struct profile_site {
	const struct profile_binary *binary;
	uint64_t address; /* ELF virtual, after the late-sample move; with no file, the position */
	const struct function_facts *function;	     /* null if none is known */
	const struct instruction_facts *instruction; /* likewise */
	const struct access *access;		     /* null if the samples touch no memory */
	enum reason reason;			     /* REASON_NONE if there is a type */
	struct profile_type *type;
	const struct member_node *node; /* where the access's route ends */
	uint64_t offset;		/* of the access, in `type` */
	const char *member;		/* its path in `type`; null with no type */
	const struct site_call *calls;	/* the owner's first; the last leads to `function` */
	uint32_t call_count;		/* 0 with no owner */
	struct counts *counts;
};

typedef VECTOR(const struct profile_site *) site_list;

/* A member of another type, through which a type was hit. */
struct type_host {
	const struct profile_type *type;
	const char *member;
	struct counts *counts;
};

/* One type, from every binary that has it. A scalar or an owned lock is one for each variable. */
struct profile_type {
	const char *name;
	const char *variable;	 /* of a scalar or a lock; else empty */
	const char *label;	 /* the name, and a scalar's variable: "u8 (*MemPage.aData)" */
	const char *short_label; /* for people; see model/spelling.h */
	uint64_t identity, size;
	type_id id; /* in `members.table` */
	bool is_lock;
	struct member_tree members;
	struct counts *counts;		/* the root's */
	site_list sites;		/* by binary and address */
	VECTOR(struct type_host) hosts; /* hottest first; only in a gathered type */
};

struct profile_hit {
	const struct profile_site *site;
	const struct hit *recorded;
	uint32_t event; /* in the profile's `events` */
};

/* Samples that a missing, changed or stripped file kept from having a type. */
struct profile_problem {
	const struct profile_binary *binary;
	enum reason reason;
	const char *remedy;
	struct counts *counts;
};

struct profile_options {
	struct recording_options recording;
	struct analysis_options analysis;
	struct selection selection;
	bool needs_only_sites; /* loads only the instructions that were hit, which is faster */
	bool skips_analysis; /* for tables of contexts alone: sites have no function and no type */
};

enum { EVENT_LEFT_OUT = UINT32_MAX };

struct profile {
	struct profile_options options;
	struct recording *recording;
	struct analyses *analyses;
	bool owns_sources; /* the recording and the analyses end with the profile */
	VECTOR(struct profile_event) events; /* those that are selected, and sampled or simulated */
	struct counts *total;
	struct counts *reasons[REASON_COUNT];	      /* REASON_NONE sums the samples with a type */
	struct profile_binary *binaries;	      /* one for each of the recording's */
	VECTOR(struct profile_type *) types;	      /* hottest first */
	VECTOR(struct profile_type *) gathered_types; /* see inner_types.h */
	VECTOR(struct profile_site *) sites;	      /* by binary, address, reason and calls */
	VECTOR(struct profile_hit) hits;	      /* in no order */
	VECTOR(struct profile_problem) problems;      /* largest first */
	uint32_t *event_numbers;		      /* in `events`, for each of the recording's */
	struct map sites_by_place, types_by_identity;
	struct map owners; /* see owners.h */
	struct arena arena;
};

/* Adds to the options for reading what the selection and the analysis need. */
void profile_options_complete(struct profile_options *options);

/* Takes null too. */
void profile_destroy(struct profile *profile);
/* Whether the filters pass a sample of that recorded event and context. */
bool profile_takes(const struct profile *profile, event_index event, const struct context *context);

static inline void profile_release(struct profile **profile)
{
	profile_destroy(*profile);
}
#define AUTO_PROFILE CLEANUP(profile_release) struct profile

/* Zeroed, and as long-lived as the profile. */
struct counts *profile_new_counts(struct profile *profile);
/* Adds a hit to its event's entry in `counts`. */
void profile_count_hit(const struct profile *profile, const struct profile_hit *hit,
		       struct counts *counts);

/* Whether the site has a type, and that rests on a guess. */
bool site_is_guessed(const struct profile_site *site);
