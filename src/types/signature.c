#include "types/signature.h"

const struct signature *source_type_signature(struct source_type *function)
{
	if (!function->signature)
		function->signature = function->provider->operations->signature(function);
	return function->signature;
}

struct source_type *source_type_virtual_function(struct source_type *class, uint64_t slot)
{
	/* A class shares its vtable with the base at its start, and with that one's. */
	for (unsigned depth = 0; class && depth < SOURCE_MAX_DEPTH; depth++) {
		struct source_type *method = PROVIDER_ASK(class->provider, virtual_function, NULL,
							  class->unaliased, slot);
		if (method)
			return method;
		uint32_t count;
		struct source_field *fields = source_type_fields(class, &count);
		struct source_type *derived = class;
		class = NULL;
		for (uint32_t i = 0; i < count && !fields[i].offset && !class; i++)
			if (fields[i].role == MEMBER_BASE &&
			    source_field_size(derived, &fields[i]) > 1)
				class = source_field_type(derived, &fields[i]);
	}
	return NULL;
}
