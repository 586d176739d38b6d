#include "recording_target.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	read_recording("", bytes, size, "/proc/self/exe");
	return 0;
}
