/* Needs no library, so it links as FreeBSD's programs, libraries, kernel and modules do. */

struct latch {
	int word;
};

struct socket {
	long received;
	struct latch latch;
};

#define FUNCTION __attribute__((noinline, visibility("protected")))

#ifdef REBUILT
FUNCTION long added(long first, long second)
{
	return first / second + first % (second + 1);
}
#endif

FUNCTION long peek(volatile struct socket *socket)
{
	return socket->received;
}

FUNCTION void take(volatile struct latch *latch)
{
	latch->word = 0;
}

FUNCTION void receive(struct socket *socket)
{
	take(&socket->latch);
	socket->received++;
}

FUNCTION void drain(struct socket *socket)
{
	receive(socket);
	socket->received *= 3;
	receive(socket);
	socket->received ^= 5;
	receive(socket);
	socket->received <<= 1;
	receive(socket);
	socket->received -= 9;
	receive(socket);
	socket->received = peek(socket) + 7;
}
