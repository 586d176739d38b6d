/* The arm64 kernel's ways to reach `current` and per-CPU variables, and its patched jumps. */
#define KEPT __attribute__((noinline, used))
/* NOLINTBEGIN(performance-no-int-to-ptr): the kernel keeps these addresses as numbers. */

struct account {
	long user_time, system_time;
};

struct task_struct {
	long flags;
	struct account *account;
	long stack_canary;
};

struct queue {
	long running;
	struct task_struct *idle;
};

struct zone {
	long pages;
	struct account *per_cpu_account;
};

__attribute__((section(".data..percpu"))) struct queue queues;
__attribute__((section(".modinfo"))) const char licence[] = "license=GPL";

static inline struct task_struct *current_task(void)
{
	unsigned long task;
	__asm__("mrs %0, sp_el0" : "=r"(task));
	return (struct task_struct *)task;
}

static inline unsigned long cpu_offset(void)
{
	unsigned long offset;
	__asm__("mrs %0, tpidr_el1" : "=r"(offset));
	return offset;
}

/* The kernel hides the address from the compiler in this way. */
#define THIS_CPU(pointer)                                     \
	({                                                    \
		unsigned long hidden;                         \
		__asm__("" : "=r"(hidden) : "0"(pointer));    \
		(__typeof__(pointer))(hidden + cpu_offset()); \
	})

/* At boot, the instruction at 1 gives way to `size` bytes at 2, or to a no-op. */
#define ALTERNATIVE(size)                        \
	".pushsection .altinstructions, \"a\"\n" \
	".word 1b - ., 2b - .\n.hword 1\n.byte 4, " #size "\n.popsection"

KEPT long of_current(void)
{
	return current_task()->account->system_time;
}

KEPT long of_this_cpu(void)
{
	return THIS_CPU(&queues)->idle->flags;
}

KEPT long of_allocated_per_cpu(const struct zone *zone)
{
	return THIS_CPU(zone->per_cpu_account)->system_time;
}

KEPT long jumped_over(const struct queue *queue)
{
	long *time = &queue->idle->account->system_time, value, failed;
	__asm__ volatile(".arch_extension lse\n"
			 "2: 1: b 3f\n"
			 "stadd %3, %0\n"
			 "4: b 5f\n"
			 "3: ldxr %1, %0\n"
			 "add %1, %1, %3\n"
			 "stxr %w2, %1, %0\n"
			 "cbnz %w2, 3b\n"
			 "b 4b\n"
			 "5:\n" ALTERNATIVE(0)
			 : "+Q"(*time), "=&r"(value), "=&r"(failed)
			 : "r"(1L));
	return 0;
}

/* Its type is nowhere in this function's debug information. */
KEPT long of_unnamed_current(void)
{
	long flags, canary;
	__asm__ volatile("mrs %1, sp_el0\nldr %0, [%1]\nldr %1, [%1, 16]"
			 : "=r"(flags), "=r"(canary));
	return flags + canary;
}

KEPT long jumped_to(const struct queue *queue)
{
	long *time = &queue->idle->account->system_time;
	__asm__("" : "+r"(time));
	__asm__ goto("1: nop\n.subsection 1\n2: b %l0\n.previous\n" ALTERNATIVE(4)
		     :
		     :
		     :
		     : with_feature);
	return 0;
with_feature:
	return *time;
}

__attribute__((section(".init.text"))) void start_kernel(void)
{
}
/* NOLINTEND(performance-no-int-to-ptr) */
