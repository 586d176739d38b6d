/* Stands for a C library with no debug information. See owned.c. */
#include <stddef.h>

#include "opaque.h"

OPAQUE void library_lock(void *mutex)
{
	*(int *)mutex = 1;
}

void library_lock_second(void *first, void *second)
{
	(void)first;
	library_lock(second);
}

static void copy_bytes(void *to, const void *from, size_t size)
{
	for (size_t i = 0; i < size; i++)
		((char *)to)[i] = ((const char *)from)[i];
}

static __typeof__(&copy_bytes) choose_copy(void)
{
	return copy_bytes;
}

void library_copy(void *to, const void *from, size_t size) __attribute__((ifunc("choose_copy")));

size_t library_size(const size_t *block)
{
	return block[-1];
}

/* Like glibc's strcmp, it has a rare path on which the two strings change places. */
#ifdef __x86_64__
#define COMPARE                                                                                \
	"cmpb $0, (%rdi); cmpb $0, (%rsi); js 2f; 1: movzbl (%rsi), %eax; ret; 2: xchg %rsi, " \
	"%rdi; jmp 1b"
#elif defined(__powerpc64__)
#define COMPARE \
	"lbz 5, 0(3); lbz 5, 0(4); cmpwi 5, 0; beq 2f; 1: lbz 3, 0(4); blr; 2: mr 4, 3; b 1b"
#else
#define COMPARE \
	"ldrb w2, [x0]; ldrb w2, [x1]; cbz w2, 2f; 1: ldrb w0, [x1]; ret; 2: mov x1, x0; b 1b"
#endif
#define COMPARISON(name)                                                                 \
	".globl " name "; .type " name ", %function; " name ": " COMPARE "; .size " name \
	", . - " name "\n"
__asm__(".text\n" COMPARISON("strcmp") COMPARISON("library_compare"));

void library_clear(void *bytes, size_t size)
{
	/* Unrolled, so that the last store has a displacement. */
	for (volatile char *at = bytes; at < (char *)bytes + size; at += 2) {
		at[0] = 0;
		at[1] = 0;
	}
}

size_t strlen(const char *string)
{
	size_t length = 0;
	while (string[length])
		length++;
	return length;
}
