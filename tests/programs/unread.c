/*
 * Each struct has a member that sample_NAME() reads, and one that it writes. Only in `plain`,
 * `nested` and `global` does nothing read the second: every other struct has its own way to.
 */
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/uio.h>

#define KEPT __attribute__((noinline, used))
#define RECORD(name)                                 \
	struct name {                                \
		long read, written, untouched, last; \
	};                                           \
	long sample_##name(struct name *record);     \
	KEPT long sample_##name(struct name *record) \
	{                                            \
		long read = record->read;            \
		record->written = read;              \
		return read + record->last;          \
	}
#define NEW(name) struct name *name = calloc(count, sizeof(struct name))

RECORD(plain)
RECORD(nested)
RECORD(global)
RECORD(rarely_read)
RECORD(read_in_outer)
RECORD(copied)
RECORD(to_file)
RECORD(hashed)
RECORD(hashed_inline)
RECORD(lent)
RECORD(stored)
RECORD(returned)
RECORD(chosen)
RECORD(gathered)
RECORD(punned)
RECORD(in_union)
RECORD(in_buffer)
RECORD(mapped)
RECORD(pointed_at)
RECORD(variadic)
RECORD(seventh)
RECORD(by_value)
RECORD(by_offset)
RECORD(as_number)

struct outer {
	long tag;
	struct nested nested;
	struct read_in_outer inner;
};

struct twin {
	long first, second;
};

union either {
	struct in_union record;
	long words[4];
};

struct global globals[8];
struct pointed_at target;
long *static_pointer = &target.written, *saved;
size_t saved_number;
char *buffer;

KEPT long read_rarely(const struct rarely_read *record)
{
	return record->written;
}

KEPT long read_outer(const struct outer *outer)
{
	return outer->inner.written;
}

KEPT void copy(struct copied *to, const struct copied *from)
{
	*to = *from;
}

KEPT long hash(const void *bytes, size_t size)
{
	long sum = 0;
	for (size_t i = 0; i < size; i++)
		sum = sum * 31 + ((const unsigned char *)bytes)[i];
	return sum;
}

KEPT long hash_inline(const struct hashed_inline *record)
{
	long sum = 0;
	for (size_t i = 0; i < sizeof(*record); i++)
		sum = sum * 31 + ((const unsigned char *)record)[i];
	return sum;
}

KEPT long load(const long *pointer)
{
	return *pointer;
}

KEPT void store_address(struct stored *record)
{
	saved = &record->written;
}

KEPT long *return_address(struct returned *record)
{
	return &record->written;
}

KEPT long choose(struct chosen *record, const long *other, size_t count)
{
	return *(count > 3 ? &record->written : other);
}

KEPT long gather(struct gathered *record)
{
	struct iovec piece = { record, sizeof(*record) };
	return writev(1, &piece, 1);
}

KEPT long read_twin(const struct twin *twin)
{
	return twin->second;
}

KEPT long read_word(const union either *either, size_t number)
{
	return either->words[number];
}

KEPT void *reserve(size_t offset)
{
	return buffer + offset;
}

KEPT long hash_next(size_t size, ...)
{
	va_list arguments;
	va_start(arguments, size);
	long sum = hash(va_arg(arguments, void *), size);
	va_end(arguments);
	return sum;
}

KEPT long hash_seventh(long a, long b, long c, long d, long e, size_t size, const void *bytes)
{
	return a + b + c + d + e + hash(bytes, size);
}

KEPT long take_value(struct by_value record)
{
	return record.written;
}

KEPT long read_at(const struct by_offset *record, size_t offset)
{
	return *(const long *)((const char *)record + offset);
}

KEPT void store_number(const struct as_number *record)
{
	saved_number = (size_t)record;
}

KEPT long use_unread(size_t count)
{
	NEW(plain);
	NEW(outer);
	long sum = sample_plain(plain) + sample_nested(&outer->nested) +
		   sample_global(&globals[count]) + sample_read_in_outer(&outer->inner) +
		   read_outer(outer);
	free(plain);
	free(outer);
	return sum;
}

#define USE(name, reading)                      \
	KEPT long use_##name(size_t count)      \
	{                                       \
		NEW(name);                      \
		long sum = sample_##name(name); \
		sum += (long)(reading);         \
		free(name);                     \
		return sum;                     \
	}

USE(rarely_read, read_rarely(rarely_read))
USE(copied, (copy(copied + 1, copied), 0))
USE(to_file, fwrite(to_file, sizeof(*to_file), count, stdout))
USE(hashed, hash(hashed, count * sizeof(*hashed)))
USE(hashed_inline, hash_inline(hashed_inline))
USE(lent, load(&lent->written))
USE(stored, (store_address(stored), *saved))
USE(returned, *return_address(returned))
USE(chosen, choose(chosen, saved, count))
USE(gathered, gather(gathered))
USE(punned, read_twin((struct twin *)punned))
USE(variadic, hash_next(sizeof(*variadic), variadic))
USE(seventh, hash_seventh(sum, sum, sum, sum, sum, count, seventh))
USE(by_value, take_value(*by_value))
USE(by_offset, read_at(by_offset, count))
/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
USE(as_number, (store_number(as_number), hash((void *)saved_number, count)))

KEPT long use_union(union either *either, size_t count)
{
	return sample_in_union(&either->record) + read_word(either, count);
}

KEPT long use_buffer(size_t count)
{
	return sample_in_buffer(reserve(count)) + hash(buffer, count);
}

KEPT long use_mapped(int file)
{
	return sample_mapped(mmap(NULL, sizeof(struct mapped), PROT_WRITE, MAP_SHARED, file, 0)) +
	       1;
}

int main(int count, char **arguments)
{
	(void)arguments;
	return (int)(use_unread((size_t)count) + sample_pointed_at(&target) + *static_pointer);
}
