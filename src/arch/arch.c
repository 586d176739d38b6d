#include "arch/arch.h"

#include <Zydis/Zydis.h>

#include "arch/arm64/arm64.h"
#include "arch/ppc64/ppc64.h"
#include "arch/x86_64/x86_64.h"

const struct arch *arch_for_machine(enum machine machine)
{
	static const struct arch *const descriptors[] = { &arch_x86_64, &arch_arm64,
							  &arch_ppc64le };
	for (size_t i = 0; i < ARRAY_SIZE(descriptors); i++)
		if (descriptors[i]->machine == machine)
			return descriptors[i];
	return NULL;
}

uint64_t arch_decoder_version(void)
{
	return ZydisGetVersion();
}
