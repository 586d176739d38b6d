#include "flow/ssa/linkage.h"

void linkage_set_registers(const struct code *code, struct term *registers)
{
	const struct linkage_registers *linkage = code->convention->linkage;
	if (!linkage)
		return;
	/* A file can have several TOCs, so a global entry works out its own from this. */
	registers[linkage->entry] =
		term_of(ROOT_IMAGE, (int64_t)code->instructions.items[code->entry].address);
	if (binary_toc(code->binary))
		registers[linkage->toc] = term_of(ROOT_IMAGE, (int64_t)binary_toc(code->binary));
	registers[linkage->thread] = term_of(ROOT_THREAD, 0);
}

/* The descriptor starts at the thread pointer where the thread-local variables end at it. */
bool linkage_has_thread_descriptor(const struct arch *arch)
{
	return arch->thread_block_offset(1, 1) == -1;
}

bool linkage_is_image_address(const struct code *code, struct term term)
{
	if (term.value != ROOT_ZERO)
		return term.value == ROOT_IMAGE;
	if (!binary_has_fixed_addresses(code->binary))
		return false;
	/* Per-CPU variables can start at address 0, where every small number would be one. */
	enum { FIRST_PAGE = 4096 };
	uint64_t address = (uint64_t)term.offset;
	return address >= FIRST_PAGE && (binary_region_at(code->binary, address) != REGION_NONE ||
					 binary_symbol_at(code->binary, address));
}

static bool read_slot(const struct code *code, struct term address, enum region region,
		      struct slot *slot)
{
	return address.value == ROOT_IMAGE &&
	       binary_region_at(code->binary, (uint64_t)address.offset) == region &&
	       binary_slot_at(code->binary, (uint64_t)address.offset, slot);
}

/* A large code model keeps the addresses of variables in pools between the functions. */
static bool read_literal_pool(const struct code *code, struct term address, struct slot *slot)
{
	return read_slot(code, address, REGION_CODE, slot) &&
	       (slot->import ||
		linkage_is_image_address(code, term_of(ROOT_ZERO, (int64_t)slot->value)));
}

static struct term term_of_slot(struct values *values, const struct slot *slot)
{
	if (slot->import)
		return term_plus(values_import(values, slot->import), (int64_t)slot->value);
	return term_of(slot->kind == SLOT_ADDRESS ? ROOT_IMAGE : ROOT_THREAD_BLOCK,
		       (int64_t)slot->value);
}

static bool loads_per_cpu_base(const struct code *code, const struct values *values,
			       struct term address)
{
	if (address.value == ROOT_THREAD)
		return code->idioms->has_per_cpu_base_at &&
		       code->idioms->has_per_cpu_base_at(code, address.offset);
	enum value_kind kind = values_get(values, address.value)->kind;
	if (!code->idioms->holds_per_cpu_base || address.value == ROOT_FRAME ||
	    (kind != VALUE_ROOT && kind != VALUE_SUM && kind != VALUE_SCALED))
		return false;
	const struct symbol *symbol = binary_symbol_at(code->binary, (uint64_t)address.offset);
	return symbol && code->idioms->holds_per_cpu_base(symbol->name);
}

bool linkage_load(const struct code *code, struct values *values, struct term address,
		  struct term *loaded)
{
	struct slot slot;
	if (term_equal(address, term_of(ROOT_THREAD, 0)) &&
	    linkage_has_thread_descriptor(code->arch))
		*loaded = address;
	else if ((read_slot(code, address, REGION_GOT, &slot) ||
		  read_literal_pool(code, address, &slot)) &&
		 slot.kind != SLOT_THREAD_DESCRIPTOR)
		*loaded = term_of_slot(values, &slot);
	else if (loads_per_cpu_base(code, values, address))
		*loaded = term_of(ROOT_PER_CPU, 0);
	else
		return false;
	return true;
}

bool linkage_thread_lookup(const struct code *code, struct values *values,
			   const struct branch *call, struct term target, struct term argument,
			   struct term *variable)
{
	const struct value *pointer = values_get(values, target.value);
	struct slot slot;
	const char *callee = pointer->kind == VALUE_IMPORT ? pointer->import : call->callee_name;
	bool is_lookup = callee && text_starts_with(callee, "__tls_get_addr")
				 ? read_slot(code, argument, REGION_GOT, &slot) &&
					   slot.kind == SLOT_THREAD_MODULE
				 : pointer->kind == VALUE_LOAD &&
					   read_slot(code, pointer->address, REGION_GOT, &slot) &&
					   slot.kind == SLOT_THREAD_DESCRIPTOR;
	if (is_lookup)
		*variable = term_of_slot(values, &slot);
	return is_lookup;
}
