/* Bit-fields that share bytes. A `touches` comment lists all that a function must name. */
#define KEEP __attribute__((noinline, used))

struct flags {
	long id;
	unsigned ready : 1, dirty : 1, colour : 3, level : 3;
	unsigned kind : 4, pinned : 1, spare : 2, last : 1;
	int delta : 5;
	unsigned count : 11;
};

void act(void);

/* touches: flags.ready */
KEEP int read_first(const struct flags *flags)
{
	return flags->ready;
}

/* touches: flags.colour */
KEEP int read_middle(const struct flags *flags)
{
	return flags->colour;
}

/* touches: flags.level */
KEEP int read_highest(const struct flags *flags)
{
	return flags->level;
}

/* touches: flags.level */
KEEP int compare(const struct flags *flags)
{
	return flags->level == 5;
}

/* touches: flags.delta */
KEEP int read_signed(const struct flags *flags)
{
	return flags->delta;
}

/* touches: flags.count */
KEEP int read_across_bytes(const struct flags *flags)
{
	return flags->count;
}

/* touches: flags.pinned */
KEEP void test(const struct flags *flags)
{
	if (flags->pinned)
		act();
}

/* touches: flags.last */
KEEP void test_sign_bit(const struct flags *flags)
{
	if (flags->last)
		act();
}

/* touches: flags.dirty */
KEEP void set(struct flags *flags)
{
	flags->dirty = 1;
}

/* touches: flags.pinned */
KEEP void clear(struct flags *flags)
{
	flags->pinned = 0;
}

/* touches: flags.level */
KEEP void assign_constant(struct flags *flags)
{
	flags->level = 5;
}

/* touches: flags.colour */
KEEP void assign(struct flags *flags, unsigned colour)
{
	flags->colour = colour;
}

/* touches: flags.count */
KEEP void increment(struct flags *flags)
{
	flags->count++;
}
