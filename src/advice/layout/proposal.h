/* A better order for one record's members, with the reason for each move. */
#pragma once

#include "advice/layout/moves.h"

/* With an obstacle, or nothing to gain, it describes the present layout. */
struct proposal {
	const struct type_table *table;
	type_id type;
	enum obstacle obstacle;
	bool is_change;
	bool is_packed;
	bool aligns_to_line;
	struct proposed_member *members; /* all of the type's, in their new order */
	uint32_t member_count;
	struct position end;
	struct measures before, after; /* with an obstacle, only the sizes */
};

struct proposal_request {
	const struct type_table *table;
	type_id type;
	const struct usage *usage;	     /* settled */
	const char *kept;		     /* names of members, with commas between; or null */
	uint32_t line_size;		     /* a power of two */
	const struct restraints *restraints; /* or null */
};

/* What a proposal for the type would meet. With an obstacle, it makes no use of the usage. */
enum obstacle proposal_obstacle(const struct type_table *table, type_id id);

void proposal_init(struct proposal *proposal, const struct proposal_request *request);
/* Describes the present layout. */
void proposal_init_present(struct proposal *proposal, const struct type_table *table, type_id id);
void proposal_deinit(struct proposal *proposal);

static inline enum language proposal_language(const struct proposal *proposal)
{
	return type_table_type(proposal->table, proposal->type)->language;
}

static inline const struct member *proposal_member(const struct proposal *proposal, uint32_t number)
{
	return &type_table_members(proposal->table, proposal->type)[number];
}
