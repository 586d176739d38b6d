/* A kernel as a distribution ships it, or with -DMODULE one of its modules. */
struct packet {
	long length, checksum;
};

#ifdef MODULE
__attribute__((section(".modinfo"))) const char version[] = "vermagic=9.9 SMP";

long packet_length(const struct packet *packet);

long packet_length(const struct packet *packet)
{
	return packet->length;
}
#else
#ifdef SWAPPED
#define FIRST ".text.b"
#define SECOND ".text.a"
#else
#define FIRST ".text.a"
#define SECOND ".text.b"
#endif

struct socket {
	long state, backlog;
};

const char linux_banner[] = "Linux version 9.9 (test)";

long socket_backlog(const struct socket *socket);
long packet_checksum(const struct packet *packet);
long socket_state(const struct socket *socket);
void start_kernel(void);

/* The two have one size, so another order moves nothing else. */
__attribute__((section(FIRST))) long socket_backlog(const struct socket *socket)
{
	return socket->backlog;
}

__attribute__((section(SECOND))) long packet_checksum(const struct packet *packet)
{
	return packet->checksum;
}

/* Only the table of static keys leads to the access. */
long socket_state(const struct socket *socket)
{
	__asm__ goto("1: nop\n"
		     ".pushsection __jump_table, \"a\"\n"
		     ".long 1b - ., %l0 - ., 0, 0\n"
		     ".popsection" :: ::enabled);
	return 0;
enabled:
	return socket->state;
}

__attribute__((section(".init.text"))) void start_kernel(void)
{
}

__asm__(".pushsection .rodata\n"
	"1: .asciz \"packet_checksum\"\n"
	".section __ksymtab, \"a\"\n"
	".balign 4\n"
	".long packet_checksum - ., 1b - ., 0\n"
	".section .head.text, \"ax\"\n"
	".skip 0x38\n"
	".ascii \"ARM\\x64\"\n"
	".section .BTF, \"a\"\n"
	".incbin \"kernel.btf\"\n"
	".popsection");
#endif
