#include "recording_target.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	read_recording("", bytes, size, size % 16 == 8 ? "/proc/self/exe" : NULL);
	return 0;
}
