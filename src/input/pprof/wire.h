/* The wire format of protocol buffers: a message is a run of numbered fields. */
#pragma once

#include "input/common/cursor.h"

struct wire_field {
	uint64_t number;
	bool has_bytes;
	uint64_t value;	     /* of an integer */
	struct cursor bytes; /* of a string, a message or packed integers; or the integer's own */
};

uint64_t wire_varint(struct cursor *bytes);
/* False at the end, and at damage, which sets `has_overrun`. */
bool wire_next(struct cursor *message, struct wire_field *field);
/* Puts each integer field at its number, if that is below `count`. */
void wire_integers(struct cursor message, uint64_t *values, size_t count);
