/* Enables interrupts as a kernel does that can run under a hypervisor. */
struct paravirt_patch_template {
	struct {
		void (*irq_disable)(void);
		void (*irq_enable)(void);
	} irq;
} pv_ops;

int preempt_count;

void unlock(void);
void unlock(void)
{
	pv_ops.irq.irq_enable();
	preempt_count--;
}

void lock(void);
void lock(void)
{
	pv_ops.irq.irq_disable();
	preempt_count++;
}

void start_kernel(void);
__attribute__((section(".init.text"))) void start_kernel(void)
{
}

int main(void)
{
	return 0;
}
