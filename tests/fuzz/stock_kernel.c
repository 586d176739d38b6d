/* A symbol list, then a null byte, then a boot image. */
#include "binary/kernel/arm64_image.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	size_t length = size ? strnlen((const char *)bytes, size) : 0;
	AUTO_KALLSYMS list = { 0 };
	FILE *stream = length ? fmemopen((void *)bytes, length, "r") : NULL;
	if (stream) {
		error_destroy(kallsyms_parse(&list, stream));
		fclose(stream);
	}
	if (length == size || !is_packed(bytes + length + 1, size - length - 1))
		return 0;
	CLEANUP(vector_deinit) byte_vector payload = { 0 };
	struct error *error = unpack(bytes + length + 1, size - length - 1, &payload);
	if (!error && is_arm64_image(payload.items, payload.count))
		error = arm64_image_convert(&payload, &list);
	error_destroy(error);
	return 0;
}
