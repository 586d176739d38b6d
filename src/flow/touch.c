#include "flow/touch.h"

bool touch_find(const struct procedure *procedure, position at, unsigned half, struct touch *touch)
{
	const struct instruction *instruction = &procedure->code.instructions.items[at];
	const struct operands *operands = procedure_operands(procedure, at);
	bool is_pair = operands->data[1].value != UNDEFINED;
	uint32_t size = instruction->memory.size / (is_pair ? 2 : 1);
	*touch = (struct touch){ term_plus(operands->address, (int64_t)half * size),
				 operands->data[half], at, size };
	return operands->address.value != UNDEFINED && (!half || is_pair);
}

struct probe touch_probe(const struct procedure *procedure, const struct touch *touch)
{
	const struct value *data = procedure_value(procedure, touch->data.value);
	struct probe probe = { .size = touch->size,
			       .data = procedure->code.instructions.items[touch->at].memory.data,
			       .uses = data->uses };
	if (data->kind == VALUE_NARROW || data->kind == VALUE_SCALED)
		probe.uses |= USE_INTEGER;
	if (data->kind == VALUE_SUM || (touch->data.offset && touch->data.value != ROOT_ZERO))
		probe.uses |= USE_ADDEND;
	return probe;
}
