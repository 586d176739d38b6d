/* The ppc64le kernel's ways to reach `current` and per-CPU variables: through the paca in r13. */
#define KEPT __attribute__((noinline, used))
/* NOLINTBEGIN(performance-no-int-to-ptr): the kernel keeps these addresses as numbers. */

struct account {
	long user_time, system_time;
};

struct task_struct {
	long flags;
	struct account *account;
};

struct paca_struct {
	unsigned long data_offset;
	struct task_struct *current;
	unsigned long canary;
	unsigned char irq_soft_mask;
};

struct queue {
	long running;
	struct task_struct *idle;
};

struct zone {
	long pages;
	struct account *per_cpu_account;
};

struct paca_struct boot_paca;
__attribute__((section(".data..percpu"))) struct queue queues;
__attribute__((section(".modinfo"))) const char licence[] = "license=GPL";

/* As in the kernel, assembly code reads it, so no variable says what r13 points to. */
#define PACA(load, member)                                                               \
	({                                                                               \
		unsigned long value;                                                     \
		__asm__ volatile(load " %0, %1(13)"                                      \
				 : "=r"(value)                                           \
				 : "i"(__builtin_offsetof(struct paca_struct, member))); \
		value;                                                                   \
	})

#define THIS_CPU(pointer)                                                \
	({                                                               \
		unsigned long hidden;                                    \
		__asm__("" : "=r"(hidden) : "0"(pointer));               \
		(__typeof__(pointer))(hidden + PACA("ld", data_offset)); \
	})

KEPT long of_current(void)
{
	return ((struct task_struct *)PACA("ld", current))->account->system_time;
}

KEPT long of_this_cpu(void)
{
	return THIS_CPU(&queues)->idle->flags;
}

KEPT long of_allocated_per_cpu(const struct zone *zone)
{
	return THIS_CPU(zone->per_cpu_account)->system_time;
}

KEPT unsigned long of_paca(void)
{
	return PACA("lbz", irq_soft_mask) + PACA("ld", canary);
}

__attribute__((section(".init.text"))) void start_kernel(void)
{
}
/* NOLINTEND(performance-no-int-to-ptr) */
