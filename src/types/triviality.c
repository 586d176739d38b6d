#include "types/triviality.h"

/* A walk visits no more classes than this, since each level of nesting can multiply the work. */
enum { MAX_VISITS = 512 };

static enum triviality triviality_within(struct source_type *type, unsigned *visits)
{
	struct source_type *class = source_type_element(type)->unaliased;
	if (!source_type_is_record(class) || class->language != LANGUAGE_CXX)
		return TRIVIAL;
	struct copy_rules rules = class->provider->operations->copy_rules(class);
	if (rules.is_stated)
		return rules.triviality;
	if (class->is_incomplete || ++*visits > MAX_VISITS)
		return TRIVIALITY_UNKNOWN;
	enum triviality triviality = rules.triviality;
	/* GCC does not always see that a class with an uncopyable part cannot be copied either. */
	if (rules.is_uncopyable)
		triviality = *visits > 1 ? TRIVIALITY_UNKNOWN : NON_TRIVIAL;
	uint32_t count;
	struct source_field *fields = source_type_fields(class, &count);
	for (uint32_t i = 0; i < count && triviality != NON_TRIVIAL; i++) {
		enum triviality part =
			triviality_within(source_field_type(class, &fields[i]), visits);
		triviality = MAX(triviality, part);
	}
	return triviality;
}

enum triviality triviality_of(struct source_type *type)
{
	return triviality_within(type, &(unsigned){ 0 });
}
