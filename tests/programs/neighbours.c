/* Each `void *` here has a type only in another function. See pointers.c for `touches`. */
#ifdef __clang__
#define KEEP __attribute__((noinline, used))
#else
#define KEEP __attribute__((noipa, used))
#endif

struct order {
	long number, price;
	int count;
};

struct quote {
	long bid, ask;
};

struct block {
	struct block *next;
	long size;
};

struct book {
	long version;
	struct order best;
	struct order *last;
	struct quote *quote;
	struct block *free_list;
	void *note;
};

/* touches: order.price */
KEEP static long callers_agree(void *item)
{
	return item ? ((struct order *)item)->price : 0;
}

/* touches: */
KEEP static long callers_disagree(void *item)
{
	return ((struct order *)item)->price;
}

/* touches: */
KEEP static long a_caller_is_silent(void *item)
{
	return ((struct order *)item)->price;
}

/* touches: */
KEEP static long caller_does_not_fit(void *item)
{
	return ((struct order *)item)->price + ((struct order *)item)->count;
}

/* touches: */
KEEP long callers_elsewhere(void *item)
{
	return ((struct order *)item)->price;
}

KEEP long first_caller(struct book *book, void *unknown)
{
	return callers_agree(book->last) + callers_agree(0) + callers_disagree(book->last) +
	       a_caller_is_silent(book->last) + a_caller_is_silent(unknown) +
	       caller_does_not_fit(book->quote) + callers_elsewhere(book->last);
}

KEEP long second_caller(struct book *book)
{
	return callers_disagree(book->quote) ? callers_agree(&book->best) : 0;
}

KEEP static void *last_order(struct book *book)
{
	return book->version ? book->last : 0;
}

/* touches: order.count */
KEEP int typed_by_result(struct book *book)
{
	return ((struct order *)last_order(book))->count;
}

KEEP static void *allocate(struct book *book)
{
	struct block *block = book->free_list;
	book->free_list = block->next;
	return block;
}

/* touches: */
KEEP void result_from_free_list(struct book *book)
{
	((struct quote *)allocate(book))->ask = 1;
}

KEEP static void cancel(void *item)
{
	struct order *order = item;
	order->count = 0;
}

/* touches: book.note order.price */
KEEP void typed_by_callee(struct book *book)
{
	void *note = book->note;
	cancel(note);
	((struct order *)note)->price = 0;
}
