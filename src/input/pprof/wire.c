#include "input/pprof/wire.h"

#include "base/leb128.h"

enum wire_type { WIRE_VARINT = 0, WIRE_64_BITS = 1, WIRE_BYTES = 2, WIRE_32_BITS = 5 };
enum { TYPE_BITS = 3, TYPE_MASK = (1 << TYPE_BITS) - 1 };

static uint64_t give_up(struct cursor *bytes)
{
	bytes->left = 0;
	bytes->has_overrun = true;
	return 0;
}

uint64_t wire_varint(struct cursor *bytes)
{
	uint64_t value;
	const uint8_t *next = leb128_read(bytes->at, bytes->at + bytes->left, &value);
	if (!next)
		return give_up(bytes);
	cursor_take(bytes, (size_t)(next - bytes->at), 1);
	return value;
}

bool wire_next(struct cursor *message, struct wire_field *field)
{
	if (!message->left)
		return false;
	uint64_t key = wire_varint(message), type = key & TYPE_MASK;
	*field = (struct wire_field){ key >> TYPE_BITS, type == WIRE_BYTES, .bytes = *message };
	if (type == WIRE_VARINT) {
		field->value = wire_varint(message);
		field->bytes.left -= message->left;
	} else if (type == WIRE_BYTES) {
		field->bytes = cursor_part(message, wire_varint(message));
	} else if (type == WIRE_64_BITS || type == WIRE_32_BITS) {
		field->bytes = cursor_part(message, type == WIRE_64_BITS ? 8 : 4);
	} else {
		give_up(message);
	}
	if (!field->number)
		give_up(message);
	return !message->has_overrun;
}

void wire_integers(struct cursor message, uint64_t *values, size_t count)
{
	memset(values, 0, count * sizeof(*values));
	for (struct wire_field field; wire_next(&message, &field);)
		if (field.number < count)
			values[field.number] = field.value;
}
