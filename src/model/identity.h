/* What a recording knows about a file whose code ran. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum machine { MACHINE_UNKNOWN, MACHINE_X86_64, MACHINE_ARM64, MACHINE_PPC64LE, MACHINE_OTHER };

enum binary_kind {
	BINARY_USER, /* a program or a shared library */
	BINARY_KERNEL,
	BINARY_MODULE,
	BINARY_VDSO,
	BINARY_ANONYMOUS, /* JIT code, or an address in no mapping: there is no file */
};

enum { BUILD_ID_CAPACITY = 20 };

struct build_id {
	uint8_t size; /* 0 if unknown */
	uint8_t bytes[BUILD_ID_CAPACITY];
};

/* How a recording's positions in a binary become ELF virtual addresses. */
enum position_kind {
	POSITION_FILE_OFFSET,
	POSITION_ADDRESS,     /* they are addresses already */
	POSITION_FROM_ANCHOR, /* a distance from `anchor`, or from the start of a module's code */
};

/* The source line that Go's runtime gave for an offset in the file. */
struct landmark {
	uint64_t offset, line;
	const char *function;
};

/* Zero means unknown in each number. */
struct binary_identity {
	const char *path; /* as recorded */
	const char *name; /* the base name that reports show */
	enum binary_kind kind;
	enum machine machine; /* of the recording */
	enum position_kind position_kind;
	const char *anchor;	    /* the kernel symbol that undoes KASLR, such as _text */
	const char *kernel_release; /* null if unknown */
	struct build_id build_id;
	bool is_id_by_local_path;  /* perf read it at its end, from this machine's file at `path` */
	struct build_id kernel_id; /* of a module's kernel */
	bool is_freebsd;	   /* it ran there, so none of Linux's places has it */
	bool is_named;		   /* `path` is the user's, and not under --symfs */
	const char *mismatch;	   /* how the recording contradicts the file found; a constant */
	uint32_t device_major, device_minor;
	uint32_t pid; /* of a process that mapped it; another may have that pid by now */
	uint64_t inode, generation;
	int64_t recorded_at; /* nanoseconds since 1970; a file written later has changed */
	uint64_t copy_key;   /* with no build id: names the copy that `dtprof record` kept */
	const struct landmark *landmarks; /* by offset */
	size_t landmark_count;
};

/* Equal for two identities of one build at one path, even from different recordings. */
uint64_t binary_identity_hash(const struct binary_identity *identity);

/* From what `uname -m` prints. */
enum machine machine_named(const char *name);
/* The size of a cache line on most of its processors. */
uint32_t machine_line_size(enum machine machine);
/* What a compiler for Linux calls it; null if the machine is not supported. */
const char *machine_triple(enum machine machine);
