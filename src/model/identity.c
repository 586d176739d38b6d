#include "model/identity.h"

#include <string.h>

#include "base/map.h"

enum { USUAL_LINE_SIZE = 64 };

static const struct {
	const char *linux_name, *bsd_name, *triple;
	uint32_t line_size;
} MACHINES[MACHINE_OTHER + 1] = {
	[MACHINE_X86_64] = { "x86_64", "amd64", "x86_64-linux-gnu", USUAL_LINE_SIZE },
	[MACHINE_ARM64] = { "aarch64", "arm64", "aarch64-linux-gnu", USUAL_LINE_SIZE },
	[MACHINE_PPC64LE] = { "ppc64le", "powerpc64le", "powerpc64le-linux-gnu", 128 },
};

enum machine machine_named(const char *name)
{
	for (enum machine each = MACHINE_UNKNOWN + 1; each < MACHINE_OTHER; each++)
		if (strcmp(name, MACHINES[each].linux_name) == 0 ||
		    strcmp(name, MACHINES[each].bsd_name) == 0)
			return each;
	return *name ? MACHINE_OTHER : MACHINE_UNKNOWN;
}

uint32_t machine_line_size(enum machine machine)
{
	return MACHINES[machine].line_size ?: USUAL_LINE_SIZE;
}

const char *machine_triple(enum machine machine)
{
	return MACHINES[machine].triple;
}

uint64_t binary_identity_hash(const struct binary_identity *identity)
{
	const uint64_t what[] = { map_hash_string(identity->path ?: ""),
				  map_hash_string(identity->name ?: ""),
				  map_hash_string(identity->anchor ?: ""),
				  map_hash_string(identity->mismatch ?: ""),
				  identity->kind,
				  identity->machine,
				  identity->position_kind };
	uint64_t landmarks = 0;
	for (size_t i = 0; i < identity->landmark_count; i++)
		landmarks = map_mix(landmarks + identity->landmarks[i].line,
				    identity->landmarks[i].offset);
	const uint64_t which[] = { landmarks,
				   identity->device_major,
				   identity->device_minor,
				   identity->inode,
				   identity->generation,
				   (uint64_t)identity->recorded_at,
				   map_hash_string(identity->kernel_release ?: "") };
	const struct build_id *id = &identity->build_id;
	return map_mix(map_hash(what, sizeof(what)),
		       id->size ? map_hash(id->bytes, id->size) : map_hash(which, sizeof(which)));
}
