/* The type flow: from a function's code and debug information to its facts. */
#pragma once

#include "arch/arch.h"
#include "base/text.h"
#include "binary/binary.h"
#include "flow/pass.h"
#include "model/census.h"
#include "types/provider.h"

/* One thread's analyser. The ids in its facts refer to `types`. */
struct flow;
struct flow *flow_create(const struct binary *binary, const struct arch *arch,
			 struct type_provider *provider, struct type_table *types);
void flow_destroy(struct flow *flow);

/* Analyses a function symbol. The result depends on nothing that was analysed before. */
void flow_analyse(struct flow *flow, const struct symbol *function, struct function_facts *facts);

/* Adds a function to a census whose table is the flow's. */
void flow_take_census(struct flow *flow, const struct symbol *function, struct census *census);
/* The record of that identity which the instruction at the address uses, or null. */
struct source_type *flow_find_record(struct flow *flow, const struct symbol *function,
				     uint64_t address, uint64_t identity);

/* Appends what a pass found, as lines of text. Only FLOW_RESOLVE reads `address`. */
void flow_dump(struct flow *flow, const struct symbol *function, enum flow_pass pass,
	       uint64_t address, struct text *text);
