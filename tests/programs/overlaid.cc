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
