/* How the samples fared in the analysis: how many got a type, and why and where others did not. */
#pragma once

#include "render/json.h"
#include "render/view.h"

struct type_stat {
	const struct profile *profile;
	struct counts *with_member, *with_record, *with_scalar; /* the samples with a type */
	struct counts *causes[CAUSE_COUNT];			/* those of REASON_UNKNOWN_TYPE */
	site_list unknown_sites;				/* hottest first */
	struct arena arena;
};

void type_stat_init(struct type_stat *stat, const struct profile *profile);
void type_stat_deinit(struct type_stat *stat);

/* Each fills an empty sheet. */
void type_stat_build_outcomes(struct sheet *sheet, const struct type_stat *stat,
			      const struct view_options *options);
void type_stat_build_sites(struct sheet *sheet, const struct type_stat *stat,
			   const struct view_options *options);
json_t *type_stat_json(const struct type_stat *stat);
