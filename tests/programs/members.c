/* One function for each kind of access that reports must show. The tests choose the samples. */
#define KEPT __attribute__((noinline, used))

struct stats {
	long sent, received;
};

struct conn {
	struct conn *next;
	int fd;
	long idle[2];
	long timeout, deadline, retries, backoff;
	struct stats stats;
	union {
		long cookie;
		double ratio;
	};
	struct {
		int key, value;
	} entries[4];
	int *counter;
	char state;
};

struct pair {
	long first, second;
};

#ifdef REORDERED
struct order {
	long price, padding[15], id;
};
#else
struct order {
	long id, price;
};
#endif

struct huge {
	long head;
	char bulk[1 << 30];
	long tail;
};

KEPT struct conn *get_next(struct conn *conn)
{
	return conn->next;
}

KEPT void set_sent(struct conn *conn, long sent)
{
	conn->stats.sent = sent;
}

KEPT double get_ratio(struct conn *conn)
{
	return conn->ratio;
}

KEPT int get_value(struct conn *conn, long index)
{
	return conn->entries[index].value;
}

KEPT int get_count(struct conn *conn)
{
	return *conn->counter;
}

KEPT void touch_two(volatile struct conn *conn)
{
	(void)conn->stats.received;
	(void)conn->fd;
}

KEPT void clear_pair(struct pair *pair)
{
	*pair = (struct pair){ 0, 0 };
}

KEPT long get_id(struct order *order)
{
	return order->id;
}

KEPT long get_price(struct order *order)
{
	return order->price;
}

KEPT long get_tail(struct huge *huge)
{
	return huge->tail;
}

KEPT char get_bulk(struct huge *huge, long index)
{
	return huge->bulk[index];
}

KEPT long twice(long number)
{
	return number * 2;
}

struct slot {
	long flags;
	union {
		struct {
			long first, last;
		} range;
		struct {
			long count, limit;
		} usage;
	};
};

KEPT long get_limit(struct slot *slot)
{
	return slot->usage.limit;
}

int main(void)
{
	return 0;
}
