// GCC plugin: notes, for each machine instruction that the compiler generated for a struct member
// access, which member that was. The answer comes from the compiler's own alias information
// (MEM_EXPR), so it owes nothing to DWARF or to type flow. It adds labels but no instructions.
//
// Each note in section .truth is an address followed by a string:
//   BASE <tab> LEVEL <tab> LEVEL ...     innermost struct first
//   BASE  = pointer | global | local
//   LEVEL = names of the struct (tag and typedefs, comma-separated) : member : first byte : end
//   byte
#define INCLUDE_STRING
#define INCLUDE_SET
// GCC's headers need this order.
// clang-format off
#include "gcc-plugin.h"
#include "plugin-version.h"
#include "backend.h"
#include "rtl.h"
#include "tree.h"
#include "memmodel.h"
#include "emit-rtl.h"
#include "rtl-iter.h"
#include "context.h"
#include "tree-pass.h"
// clang-format on

int plugin_is_GPL_compatible;

namespace
{

constexpr long unbounded = 1L << 40; // the extent of an array that ends its struct

// The one memory operand of insn, or null where it has none or several.
const_rtx only_mem(rtx_insn *insn)
{
	const_rtx found = nullptr, callee = nullptr;
	subrtx_iterator::array_type array;
	FOR_EACH_SUBRTX(it, array, PATTERN(insn), ALL)
	{
		if (GET_CODE(*it) == CALL)
			callee = XEXP(*it, 0);
		if (!MEM_P(*it) || *it == callee)
			continue;
		if (found && !rtx_equal_p(XEXP(found, 0), XEXP(*it, 0)))
			return nullptr;
		found = *it;
	}
	return found;
}

std::string names_of(tree record)
{
	std::set<std::string> names;
	for (tree t = TYPE_MAIN_VARIANT(record); t; t = TYPE_NEXT_VARIANT(t))
		if (tree id = TYPE_IDENTIFIER(t))
			names.insert(IDENTIFIER_POINTER(id));
	std::string out;
	for (const auto &name : names)
		out += (out.empty() ? "" : ",") + name;
	return out;
}

bool ends_its_struct(tree field)
{
	for (tree next = DECL_CHAIN(field); next; next = DECL_CHAIN(next))
		if (TREE_CODE(next) == FIELD_DECL)
			return false;
	return true;
}

// The note for mem, or "" where the compiler no longer knows a member.
std::string describe(const_rtx mem)
{
	tree ref = MEM_EXPR(mem);
	if (!ref || !MEM_OFFSET_KNOWN_P(mem) || maybe_lt(MEM_OFFSET(mem), 0) ||
	    maybe_ge(MEM_OFFSET(mem), int_size_in_bytes(TREE_TYPE(ref))))
		return "";

	std::string levels;
	long first = 0, size = -1; // size < 0: the next member is taken whole
	for (; handled_component_p(ref); ref = TREE_OPERAND(ref, 0)) {
		if (TREE_CODE(ref) != COMPONENT_REF) {
			first = 0, size = -1;
			continue;
		}
		tree field = TREE_OPERAND(ref, 1);
		if (DECL_BIT_FIELD_TYPE(field) || !tree_fits_shwi_p(DECL_FIELD_OFFSET(field)) ||
		    (levels.empty() && !DECL_NAME(field)))
			return "";
		if (size < 0) {
			bool open =
				TREE_CODE(TREE_TYPE(field)) == ARRAY_TYPE && ends_its_struct(field);
			size = open ? unbounded : int_size_in_bytes(TREE_TYPE(field));
		}
		first += int_byte_position(field);
		levels += "\t" + names_of(TREE_TYPE(TREE_OPERAND(ref, 0))) + ":" +
			  (DECL_NAME(field) ? IDENTIFIER_POINTER(DECL_NAME(field)) : "") + ":" +
			  std::to_string(first) + ":" + std::to_string(first + size);
	}
	if (levels.empty())
		return "";

	tree base = get_base_address(ref);
	if (!base || !DECL_P(base))
		return "pointer" + levels;
	if (DECL_ARTIFICIAL(base) || DECL_IGNORED_P(base))
		return ""; // a temporary: no debug information describes it
	return (is_global_var(base) ? "global" : "local") + levels;
}

const pass_data note_pass_data = { RTL_PASS, "truth", OPTGROUP_NONE, TV_NONE, 0, 0, 0, 0, 0 };

struct note_pass : rtl_opt_pass {
	note_pass() : rtl_opt_pass(note_pass_data, g)
	{
	}

	unsigned int execute(function *) override
	{
		for (rtx_insn *insn = get_insns(); insn; insn = NEXT_INSN(insn)) {
			if (!NONDEBUG_INSN_P(insn) || GET_CODE(PATTERN(insn)) == USE ||
			    GET_CODE(PATTERN(insn)) == CLOBBER)
				continue;
			const_rtx mem = only_mem(insn);
			std::string note = mem ? describe(mem) : "";
			if (note.empty())
				continue;
			std::string text =
				"97531:.pushsection .truth,\"?\",%progbits;.quad 97531b;.asciz \"" +
				note + "\";.popsection";
			emit_insn_before(gen_rtx_ASM_INPUT_loc(VOIDmode, ggc_strdup(text.c_str()),
							       BUILTINS_LOCATION),
					 insn);
		}
		return 0;
	}
};

} // namespace

int plugin_init(plugin_name_args *info, plugin_gcc_version *version)
{
	if (!plugin_default_version_check(version, &gcc_version))
		return 1;
	register_pass_info pass = { new note_pass, "shorten", 1, PASS_POS_INSERT_BEFORE };
	register_callback(info->base_name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &pass);
	return 0;
}
