#include "input/hwpmc/records.h"

enum { HEADER_SIZE = 16, MAGIC = 0xee };
/* Before FreeBSD 12 a header had no padding; a 32-bit machine's time of day is shorter. */
enum { OLD_HEADER_SIZE = 12, INITIALIZE_SIZE_ON_I386 = 104 };
enum { VERSION_OF_FREEBSD_13 = 9, VERSION_OF_FREEBSD_14 = 10 };
/* The second byte of a kind of processor. A generic one has only software events. */
enum { FAMILY_X86 = 0, FAMILY_GENERIC = 4, FAMILY_ARMV8 = 6 };

bool hwpmc_is_present(struct source *source)
{
	if (!source_fill(source, sizeof(uint32_t)))
		return false;
	const uint8_t *start = source->window.at;
	return !start[1] && start[2] == HWPMC_INITIALIZE && start[3] == MAGIC;
}

struct error *hwpmc_log_init(struct hwpmc_log *log, struct source *source)
{
	size_t size = load_u16(source->window.at, false);
	if (!source_fill(source, size) || size < OLD_HEADER_SIZE + 2 * sizeof(uint32_t)) {
		TRY(source_error(source));
		return error_create("%s is a hwpmc log that is cut or damaged in its first record. "
				    "Copy it again, or make a new one",
				    source->name);
	}
	struct cursor body = { .at = source->window.at, .left = size };
	cursor_take(&body, 1, size % sizeof(uint64_t) ? OLD_HEADER_SIZE : HEADER_SIZE);
	uint32_t version = cursor_u32(&body), processor = cursor_u32(&body);
	if (version >> 24 != VERSION_OF_FREEBSD_13 && version >> 24 != VERSION_OF_FREEBSD_14)
		return error_create(
			"%s is a hwpmc log of version %u.%u (0x%08x), but dtprof knows only 9 and "
			"10, of FreeBSD 13 and 14. Make a list of addresses with `pmcstat -R LOG "
			"-m LIST`, and give that with --binary",
			source->name, version >> 24, version >> 16 & 0xff, version);
	uint32_t family = processor >> 8;
	if (size == INITIALIZE_SIZE_ON_I386 ||
	    (family != FAMILY_X86 && family != FAMILY_GENERIC && family != FAMILY_ARMV8))
		return error_create("%s is a hwpmc log from a machine that dtprof does not know "
				    "(processor 0x%x). Record on amd64 or arm64",
				    source->name, processor);
	*log = (struct hwpmc_log){ .source = source,
				   .machine = family == FAMILY_X86     ? MACHINE_X86_64
					      : family == FAMILY_ARMV8 ? MACHINE_ARM64
								       : MACHINE_UNKNOWN,
				   .stamps_a_second = cursor_u64(&body),
				   .first_offset = size };
	source->window.at += size;
	return NULL;
}

bool hwpmc_log_next(struct hwpmc_log *log, struct hwpmc_record *record)
{
	struct source *source = log->source;
	if (!source_fill(source, HEADER_SIZE))
		return false;
	const uint8_t *header = source->window.at;
	size_t size = load_u16(header, false);
	/* The stamps and pids of a second log would be mixed up with those of the first. */
	log->is_damaged = header[3] != MAGIC || size < HEADER_SIZE || header[2] == HWPMC_INITIALIZE;
	if (log->is_damaged || !source_fill(source, size))
		return false;
	header = source->window.at;
	*record = (struct hwpmc_record){
		.moment = { load_u64(header + sizeof(uint64_t), false), source_offset(source) },
		.type = (enum hwpmc_type)header[2],
		.body = { .at = header + HEADER_SIZE, .left = size - HEADER_SIZE },
	};
	source->window.at += size;
	return true;
}
