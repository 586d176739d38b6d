/* A loop with a branch, an inlined store and a call, for the tests of annotation and the viewer. */
#define KEPT __attribute__((noinline, used))

struct peer {
	long address, port, opened, closed;
	long weight;
};

struct stats {
	long sent, received;
};

struct conn {
	struct conn *next;
	int fd;
	long idle[2];
	long timeout, deadline, retries, backoff;
	struct stats stats;
	struct peer *peer;
};

long rounds;

static inline void bump(struct stats *stats, long bytes)
{
	stats->sent = bytes;
}

KEPT long weigh(const struct peer *peer)
{
	return peer->weight;
}

KEPT long walk(struct conn *conn, long bytes)
{
	long total = 0;
	for (; conn; conn = conn->next) {
		if (conn->fd < 0)
			continue;
		bump(&conn->stats, bytes);
		total += weigh(conn->peer);
	}
	return total;
}

KEPT long get_sent(const struct conn *conn)
{
	return conn->stats.sent;
}

KEPT long get_rounds(void)
{
	return rounds;
}

int main(void)
{
	return 0;
}
