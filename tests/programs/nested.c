/* A struct that is hit on its own, inside others, and through a cast that leaves no variable. */
#define KEPT __attribute__((noinline, used))

typedef struct product_s {
	long id, price;
	short stock;
	double weight;
} product;

typedef product *product_handle;

struct entry {
	struct entry *next;
	product product;
};

struct size {
	int width, height;
};

struct shelf {
	struct size size;
	long capacity;
	struct entry entries[4];
};

KEPT long get_id(product_handle item)
{
	return item->id;
}

KEPT long get_entry_price(const struct entry *entry)
{
	return entry->product.price;
}

KEPT long get_shelf_price(const struct shelf *shelf)
{
	return shelf->entries[2].product.price;
}

KEPT int get_height(const struct shelf *shelf)
{
	return shelf->size.height;
}

KEPT long get_through_cast(struct size *size)
{
	return size->width + ((struct shelf *)size)->capacity;
}

struct flags {
	long owner;
	unsigned char open : 4, dirty : 4;
};

KEPT void reset_flags(struct flags *flags)
{
	flags->open = 1;
	flags->dirty = 2;
}

int main(void)
{
	return 0;
}
