#include "model/identity.h"

#include "base/map.h"

uint64_t binary_identity_hash(const struct binary_identity *identity)
{
	const uint64_t what[] = { map_hash_string(identity->path ?: ""),
				  map_hash_string(identity->name ?: ""),
				  map_hash_string(identity->anchor ?: ""),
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
