/* A loop with a branch, an inlined store and a call, for the tests of annotation and the viewer. */
#define KEPT __attribute__((noinline, used))

typedef long i64;

struct peer {
	i64 address, port, opened, closed;
	i64 weight;
};

struct stats {
	i64 sent, received;
};

struct conn {
	struct conn *next;
	int fd;
	i64 idle[2];
	i64 timeout, deadline, retries, backoff;
	struct stats stats;
	struct peer *peer;
};

i64 rounds;

static inline void bump(struct stats *stats, i64 bytes)
{
	stats->sent = bytes;
}

KEPT i64 weigh(const struct peer *peer)
{
	return peer->weight;
}

KEPT i64 walk(struct conn *conn, i64 bytes)
{
	i64 total = 0;
	for (; conn; conn = conn->next) {
		if (conn->fd < 0)
			continue;
		bump(&conn->stats, bytes);
		total += weigh(conn->peer);
	}
	return total;
}

KEPT i64 get_sent(const struct conn *conn)
{
	return conn->stats.sent;
}

KEPT i64 get_rounds(void)
{
	return rounds;
}

int main(void)
{
	return 0;
}
