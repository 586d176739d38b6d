/* Takes a census of a whole binary, which is not cached. */
#include "analysis/analysis.h"
#include "analysis/guard.h"
#include "analysis/load.h"
#include "analysis/workers.h"
#include "base/faults.h"
#include "base/memory.h"
#include "types/export.h"
#include "types/globals.h"

static uint64_t code_size(const struct binary *binary)
{
	size_t count;
	const struct symbol *symbols = binary_symbols(binary, &count);
	uint64_t size = 0;
	for (size_t i = 0; i < count; i++)
		size += symbol_has_code(&symbols[i]) ? symbols[i].size : 0;
	return size;
}

/* The record that the global at the address is, or is an array of; or TYPE_NONE. */
static type_id record_at(struct worker *worker, uint64_t address)
{
	struct global global;
	if (!globals_variable_at(worker->provider, address, &global))
		return TYPE_NONE;
	struct source_type *type = source_type_element(global.type);
	return source_type_is_record(type) ? source_type_export(type, &worker->types) : TYPE_NONE;
}

/* No instruction takes an address that the linker puts in a global, or gives to another binary. */
static void examine_object(struct worker *worker, const struct binary *binary,
			   const struct symbol *object, struct census *census)
{
	uint64_t address;
	type_id record = object->is_local ? TYPE_NONE : record_at(worker, object->address);
	if (record && binary_find_exports(binary, object->name, &address, 1))
		census_expose(census, record, EXPOSURE_FOREIGN);
	struct slot slot;
	for (address = object->address;
	     address - object->address + sizeof(uint64_t) <= object->size &&
	     binary_slot_at(binary, address, &slot);
	     address += sizeof(uint64_t))
		if (slot.kind == SLOT_ADDRESS && !slot.import &&
		    binary_region_at(binary, slot.value) == REGION_DATA)
			census_expose(census, record_at(worker, slot.value),
				      EXPOSURE_STATIC_POINTER);
}

static bool examine_symbols(struct analysis *analysis, const struct symbol *symbols, size_t count,
			    struct census *census)
{
	const struct analysis_options *options = &analysis->options;
	struct worker *worker = &analysis->explainer;
	for (size_t i = 0; i < count && !census_is_settled(census); i++) {
		faults_watch();
		census->witness = symbols[i].address;
		if (!symbol_has_code(&symbols[i]))
			examine_object(worker, analysis->binary, &symbols[i], census);
		else if (!binary_is_in_stub(analysis->binary, symbols[i].address))
			flow_take_census(worker->flow, &symbols[i], census);
		guard_note_library_fault(analysis);
		if (options->progress && !options->progress(options->progress_context,
							    analysis_path(analysis), i, count))
			return false;
	}
	if (options->progress && count)
		options->progress(options->progress_context, analysis_path(analysis), count, count);
	return true;
}

static enum exposure examine_binary(struct analysis *analysis, uint64_t most_code,
				    struct census *census)
{
	if (analysis->failure || analysis->has_only_btf || !analysis_load(analysis))
		return EXPOSURE_UNANALYSED;
	const struct binary *binary = analysis->binary;
	if (binary_is_kernel(binary) || binary_exports_functions(binary))
		return EXPOSURE_EXPORTS;
	if (code_size(binary) > most_code)
		return EXPOSURE_TOO_LARGE;
	worker_open(&analysis->explainer, analysis);
	census->table = &analysis->explainer.types;
	size_t count, nameless_count;
	const struct symbol *symbols = binary_symbols(binary, &count);
	const struct symbol *nameless = binary_nameless_functions(binary, &nameless_count);
	if (!examine_symbols(analysis, symbols, count, census) ||
	    !examine_symbols(analysis, nameless, nameless_count, census) || !guard_check(analysis))
		return EXPOSURE_UNANALYSED;
	census_finish(census);
	return EXPOSURE_NONE;
}

void analysis_take_census(struct analysis *analysis, uint64_t most_code, struct census *census)
{
	enum exposure exposure = examine_binary(analysis, most_code, census);
	census->witness = 0;
	if (exposure)
		census_expose_all(census, exposure);
}
