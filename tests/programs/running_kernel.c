/* A kernel and a module to be read from a stand-in for /proc/kcore. They are never run. */
struct socket {
	long state, bytes;
};

#ifdef MODULE
struct socket *find_socket(void);

struct pacer {
	long rate, gain;
};

long pacer_gain(struct pacer *pacer)
{
	return pacer->gain;
}

long found_bytes(void)
{
	return find_socket()->bytes;
}
#else
char live_secret[] = "a secret of the running kernel";
__attribute__((section(".data..ro_after_init"))) char boot_secret[] = "a secret from the boot";
struct socket *first_socket;

struct socket *find_socket(void)
{
	return first_socket;
}

/* Its first five bytes are where ftrace puts a call. */
__attribute__((patchable_function_entry(5))) long socket_bytes(struct socket *socket)
{
	return socket->bytes;
}

long socket_state(struct socket *socket)
{
	return socket->state;
}
#endif
