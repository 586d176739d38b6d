/*
 * The records of a function's facts and lines. Reading has two steps, so that the first can run in
 * parallel: `get` checks all but the stored ids, and `resolve` turns those into a table's.
 */
#pragma once

#include "cache/dictionary.h"
#include "model/facts.h"
#include "model/lines.h"

void record_put_facts(byte_vector *bytes, const struct function_facts *facts,
		      struct importer *dictionary);
/* `start` and `size` must be set. After a failure too, the facts need their deinit. */
bool record_get_facts(struct byte_reader bytes, struct function_facts *facts);
void record_resolve_facts(struct function_facts *facts, struct dictionary_reader *dictionary);

void record_put_lines(byte_vector *bytes, const struct function_lines *lines,
		      struct importer *dictionary);
bool record_get_lines(struct byte_reader bytes, struct function_lines *lines);
void record_resolve_lines(struct function_lines *lines, struct dictionary_reader *dictionary);
