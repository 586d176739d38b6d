#include "abi/abi.h"

extern const struct convention convention_system_v, convention_system_v_rust;
extern const struct convention convention_aapcs64, convention_aapcs64_rust;
extern const struct convention convention_elfv2, convention_elfv2_rust;
extern const struct convention convention_go_x86_64, convention_go_arm64, convention_go_ppc64le;

const struct convention *abi_convention(const struct arch *arch, enum language language)
{
	static const struct convention *const conventions[][LANGUAGE_COUNT] = {
		[MACHINE_X86_64][LANGUAGE_C] = &convention_system_v,
		[MACHINE_X86_64][LANGUAGE_RUST] = &convention_system_v_rust,
		[MACHINE_X86_64][LANGUAGE_GO] = &convention_go_x86_64,
		[MACHINE_ARM64][LANGUAGE_C] = &convention_aapcs64,
		[MACHINE_ARM64][LANGUAGE_RUST] = &convention_aapcs64_rust,
		[MACHINE_ARM64][LANGUAGE_GO] = &convention_go_arm64,
		[MACHINE_PPC64LE][LANGUAGE_C] = &convention_elfv2,
		[MACHINE_PPC64LE][LANGUAGE_RUST] = &convention_elfv2_rust,
		[MACHINE_PPC64LE][LANGUAGE_GO] = &convention_go_ppc64le,
	};
	return conventions[arch->machine][language] ?: conventions[arch->machine][LANGUAGE_C];
}

register_set abi_local_clobbers(const struct convention *convention, const struct arch *arch,
				const struct source_type *result)
{
	if (convention->has_unspecified_results)
		return convention->clobbers;
	register_set clobbers = convention->clobbers & arch->float_registers;
	if (result->kind != SOURCE_VOID && result->kind != SOURCE_FLOAT)
		clobbers |= register_bit(convention->integer_results.ids[0]);
	if (result->size > WORD)
		clobbers |= register_bit(convention->integer_results.ids[1]);
	return clobbers;
}
