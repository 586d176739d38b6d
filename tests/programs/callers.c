/* pay() reaches take() through two frames, whose layouts tests/commands/callers.py knows. */

struct spinlock {
	int word;
};

struct account {
	long balance;
	struct spinlock lock;
};

void outer_relay(struct spinlock *lock);

#ifdef ONLY_DEBUG_FRAME
__asm__(".cfi_sections .debug_frame");
#endif

#ifdef __powerpc64__
#define RETURN "blr"
#else
#define RETURN "ret"
#endif

#define FUNCTION(name, body)                                                        \
	__asm__(".text\n.globl " #name "\n.type " #name ", %function\n" #name ":\n" \
		".cfi_startproc\n" body RETURN "\n.cfi_endproc\n.size " #name ", . - " #name)

/* The inner frame counts from the frame pointer, and the outer one from the stack pointer. */
#ifdef __aarch64__
FUNCTION(inner_relay, "paciasp\n.cfi_negate_ra_state\n"
		      "stp x29, x30, [sp, -16]!\nmov x29, sp\n"
		      ".cfi_def_cfa 29, 16\n.cfi_offset 29, -16\n.cfi_offset 30, -8\n"
		      "sub sp, sp, 32\nbl take\nmov sp, x29\nldp x29, x30, [sp], 16\nautiasp\n");
FUNCTION(outer_relay, "str x30, [sp, -32]!\n.cfi_def_cfa_offset 32\n.cfi_offset 30, -32\n"
		      "bl inner_relay\nldr x30, [sp], 32\n");
#elif defined(__powerpc64__)
FUNCTION(inner_relay, "mflr 0\nstd 0, 16(1)\nstd 31, -8(1)\nstdu 1, -48(1)\nmr 31, 1\n"
		      ".cfi_def_cfa 31, 48\n.cfi_offset 31, -8\n.cfi_offset 65, 16\n"
		      "bl take\nnop\naddi 1, 31, 48\nld 31, -8(1)\nld 0, 16(1)\nmtlr 0\n");
FUNCTION(outer_relay,
	 "mflr 0\nstd 0, 16(1)\nstdu 1, -32(1)\n.cfi_def_cfa_offset 32\n.cfi_offset 65, 16\n"
	 "bl inner_relay\nnop\naddi 1, 1, 32\nld 0, 16(1)\nmtlr 0\n");
#else
FUNCTION(inner_relay, "push %rbp\nmov %rsp, %rbp\n.cfi_def_cfa 6, 16\n.cfi_offset 6, -16\n"
		      "sub $32, %rsp\ncall take\nleave\n");
FUNCTION(outer_relay, "sub $24, %rsp\n.cfi_def_cfa_offset 32\ncall inner_relay\nadd $24, %rsp\n");
#endif

__attribute__((noinline)) void take(struct spinlock *lock)
{
#ifndef __x86_64__
	lock->word = 0;
#else
	/* Slow, so that real samples fall here. */
	__atomic_fetch_add(&lock->word, 1, __ATOMIC_RELAXED);
#endif
}

__attribute__((noinline)) void pay(struct account *account)
{
	outer_relay(&account->lock);
	account->balance++;
}

int main(int argument_count, char **arguments)
{
	static struct account account;
	(void)arguments;
	for (int left = argument_count > 1 ? 30000000 : 1; left; left--)
		pay(&account);
	return 0;
}
