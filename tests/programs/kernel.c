/* Idioms of the x86-64 Linux kernel. It is linked at a kernel's address, and never run. */
struct sk_buff {
	unsigned char *head;
	unsigned end;
	unsigned short network_header, transport_header;
};

struct skb_shared_info {
	long count;
	struct {
		void *page;
		unsigned size, offset;
	} frags[17];
};

struct iphdr {
	unsigned long front;
	unsigned char ttl, protocol;
};

struct tcphdr {
	unsigned short source, dest;
};

struct udphdr {
	unsigned short source, dest;
};

struct page {
	unsigned long flags, index;
};

struct run_queue {
	long clock, running;
} run_queues;

unsigned long __per_cpu_offset[64]; /* NOLINT(bugprone-reserved-identifier) */
unsigned char cpu_features;
extern unsigned long jiffies;

__asm__(".data; .globl jiffies_64; .type jiffies_64, @object; .size jiffies_64, 8\n"
	"jiffies_64: .quad 0; .text");

unsigned long now(void)
{
	return jiffies;
}

unsigned fragment_size(struct sk_buff *skb, long i)
{
	return ((struct skb_shared_info *)(skb->head + skb->end))->frags[i].size;
}

static inline struct iphdr *ip_hdr(const struct sk_buff *skb)
{
	return (struct iphdr *)(skb->head + skb->network_header);
}

static inline struct tcphdr *tcp_hdr(const struct sk_buff *skb)
{
	return (struct tcphdr *)(skb->head + skb->transport_header);
}

static inline struct udphdr *udp_hdr(const struct sk_buff *skb)
{
	return (struct udphdr *)(skb->head + skb->transport_header);
}

int time_to_live(struct sk_buff *skb)
{
	return ip_hdr(skb)->ttl;
}

int either_port(struct sk_buff *stream, struct sk_buff *datagram)
{
	return tcp_hdr(stream)->dest + udp_hdr(datagram)->dest;
}

unsigned long tail_flags(struct page *page)
{
	return page[1].flags;
}

unsigned long by_feature(void **slot)
{
	struct page *volatile page = *slot;
	__asm__ goto("jmp 1f; .pushsection .altinstr_aux, \"ax\"\n"
		     "1: testb $1, cpu_features(%%rip); jne %l[has]; jmp %l[lacks]; .popsection"
		     :
		     :
		     :
		     : has, lacks);
lacks:
	return page->index;
has:
	return page->flags;
}

long queued_on(int cpu)
{
	unsigned long address;
	__asm__("" : "=r"(address) : "0"(&run_queues));
	/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
	return ((struct run_queue *)(address + __per_cpu_offset[cpu]))->running;
}

__attribute__((section(".init.text"))) void start_kernel(void)
{
}
