/* The type flow: from a function's code and debug information to its facts. */
#pragma once

#include "arch/arch.h"
#include "base/text.h"
#include "binary/binary.h"
#include "flow/pass.h"
#include "model/facts.h"
#include "types/provider.h"

/* One thread's analyser. The ids in its facts refer to `types`. */
struct flow;
struct flow *flow_create(const struct binary *binary, const struct arch *arch,
			 struct type_provider *provider, struct type_table *types);
void flow_destroy(struct flow *flow);

/* Analyses a function symbol. The result depends on nothing that was analysed before. */
void flow_analyse(struct flow *flow, const struct symbol *function, struct function_facts *facts);

/* Appends what a pass found, as lines of text. Only FLOW_RESOLVE reads `address`. */
void flow_dump(struct flow *flow, const struct symbol *function, enum flow_pass pass,
	       uint64_t address, struct text *text);
