/* A kernel whose idioms must be known from BTF alone. With -DMODULE, a module of it. */
#include "opaque.h"

struct list_head {
	struct list_head *next, *prev;
};

struct sk_buff {
	char cb[48];
	unsigned short network_header;
	unsigned char *head;
};

#ifdef MODULE
struct ring {
	long count;
	struct sk_buff *first;
};

__attribute__((section(".modinfo"))) const char version[] = "vermagic=9.9 SMP";

unsigned char *first_head(struct ring *ring);

unsigned char *first_head(struct ring *ring)
{
	return ring->first->head;
}
#else
struct tcp_skb_cb {
	unsigned seq, end_seq;
} tcp_block;

struct inet_skb_parm {
	unsigned iif, flags;
} ip_block;

struct iphdr {
	unsigned char tos, ttl;
} ip_header;

struct ipv6hdr {
	unsigned char nexthdr, hop_limit;
} ipv6_header;

struct paravirt_patch_template {
	void (*irq_disable)(void), (*irq_enable)(void);
} pv_ops;

struct list_head devices = { &devices, &devices };

#define FUNCTION(name, value)                 \
	long name(struct sk_buff *skb);       \
	OPAQUE long name(struct sk_buff *skb) \
	{                                     \
		(void)skb;                    \
		return (long)(value);         \
	}

FUNCTION(tcp_end, ((struct tcp_skb_cb *)skb->cb)->end_seq)
FUNCTION(skip_end, ((unsigned *)skb->cb)[1])
FUNCTION(ip_hops, ((struct iphdr *)(skb->head + skb->network_header))->ttl)
FUNCTION(ip6_hops, ((struct ipv6hdr *)(skb->head + skb->network_header))->hop_limit)
FUNCTION(enabler, pv_ops.irq_enable)
FUNCTION(last_device, devices.prev)
#endif
