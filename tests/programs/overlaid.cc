// Empty members that take no room, in a struct with holes.
struct Hash {
};
struct Equal {
};

struct Table {
	[[no_unique_address]] Hash hash;
	char open;
	long count;
	[[no_unique_address]] Equal equal;
	char dirty;
};

extern "C" long get_count(const Table *table)
{
	return table->count;
}

// A member that lends its tail padding to the next.
struct Cursor {
	Cursor();
	long position;
	char state;
};

struct Reader {
	char open;
	[[no_unique_address]] Cursor cursor;
	char mode;
	long total;
	char dirty;
};

extern "C" long get_total(const Reader *reader)
{
	return reader->total;
}
