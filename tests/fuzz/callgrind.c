#include "recording_target.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	read_recording("# callgrind format\n", bytes, size, NULL);
	return 0;
}
