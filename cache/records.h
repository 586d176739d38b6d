/*
 * The records of a function's facts and lines. Reading has two steps, so that the first can run in
 * parallel: record_get_*() checks all but the stored ids, and function_*_import() translates those.
 */
#pragma once

#include "cache/bytes.h"
#include "model/facts.h"
#include "model/lines.h"

void record_put_facts(byte_vector *bytes, const struct function_facts *facts,
		      struct importer *dictionary);
/* `start` and `size` must be set. After a failure too, the facts need their deinit. */
bool record_get_facts(struct byte_reader bytes, struct function_facts *facts);
/* Likewise, but it reads only the accesses that the excerpter will examine, and no calls. */
bool record_get_excerpt(struct byte_reader bytes, struct function_facts *facts,
			const struct excerpter *excerpter);

void record_put_lines(byte_vector *bytes, const struct function_lines *lines,
		      struct importer *dictionary);
bool record_get_lines(struct byte_reader bytes, struct function_lines *lines);
