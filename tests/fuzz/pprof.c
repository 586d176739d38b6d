#include "recording_target.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	read_recording("", bytes, size, size % 2 ? "/proc/self/exe" : NULL);
	return 0;
}
