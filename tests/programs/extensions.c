/* Casts from a base to what extends it. A `touches` comment lists all that a function must name. */
#define KEEP __attribute__((noinline, used))
#define INLINE static inline __attribute__((always_inline))

typedef struct {
	long count;
	void *kind;
} VmObject;

#define EXTEND(name, ...)      \
	typedef struct {       \
		VmObject base; \
		__VA_ARGS__;   \
	} name;                \
	name *some_##name
EXTEND(VmIntObject, long value);
EXTEND(VmTextObject, long length, hash);
EXTEND(VmTextViewObject, long start, end);
EXTEND(VmListObject, long size, room);
EXTEND(VmMethodObject, long flags, arity);
EXTEND(VmTupleObject, int size, items[1]);

void VmList_Sort(VmObject *object);
VmObject *VmText_New(void);
VmObject *VmObject_CallMethod(void);

/* touches: VmTextObject.hash */
KEEP long text_hash(VmObject *self)
{
	return ((VmTextObject *)self)->hash;
}

/* touches: VmListObject.room */
KEEP long named_by_variable(VmObject *list)
{
	return ((VmListObject *)list)->room;
}

/* touches: VmListObject.size */
KEEP long named_by_callee(VmObject *object)
{
	VmList_Sort(object);
	return ((VmListObject *)object)->size;
}

/* touches: VmTextObject.length */
KEEP long named_by_maker(void)
{
	return ((VmTextObject *)VmText_New())->length;
}

INLINE long VmText_GET_LENGTH(VmObject *object)
{
	return ((VmTextObject *)object)->length * 3;
}

/* touches: VmTextObject.length */
KEEP long list_width_of(VmObject *object)
{
	return VmText_GET_LENGTH(object);
}

/* touches: */
KEEP long list_rank_of_second(long rank, VmObject *object)
{
	return rank + ((VmIntObject *)object)->value;
}

/* touches: */
KEEP long named_in_passing(void)
{
	return ((VmIntObject *)VmObject_CallMethod())->value;
}

/* touches: */
KEEP long text_or_list(VmObject *list)
{
	return ((VmListObject *)list)->size;
}

/* touches: VmTupleObject.items[] */
KEEP int indexed(VmObject *object, long index)
{
	return ((VmTupleObject *)object)->items[index];
}

/* touches: VmListObject.size */
KEEP long before_an_extension(VmListObject *list)
{
	return list->size + ((long *)list)[-2];
}

EXTEND(VmCellObject, long id, serial, stamp; VmObject * content);
EXTEND(VmDateObject, long year, month, day, hour);

void release(VmObject *object);

/* touches: VmCellObject.content */
KEEP void told_by_what_it_holds(VmObject *object)
{
	release(((VmCellObject *)object)->content);
}

struct buffer {
	long size;
	union {
		void *any;
		unsigned short *units;
	} data;
};

void print_units(unsigned short *text);
void wipe(void *data);

/* touches: buffer.data */
KEEP void cast_of_the_untyped_arm(struct buffer *buffer)
{
	void *data = buffer->data.any;
	print_units(data);
	wipe(data);
}

struct spare {
	int uses;
	struct spare *next;
	int size;
	char *text;
	int flags;
	long born, freed;
};

struct callback {
	void (*run)(void);
	long serial;
	struct callback *older;
	long period, due, calls, argument;
};

struct spare *spares;
struct callback *callbacks;

/* touches: callback.run callback.argument callback.older callback.due */
KEEP void block_from_a_free_list(void (*run)(void), long argument)
{
	void *block = spares;
	((struct callback *)block)->run = run;
	((struct callback *)block)->argument = argument;
	((struct callback *)block)->older = callbacks;
	((struct callback *)block)->due = 0;
	callbacks = block;
}

struct node {
	int tag;
};

struct call {
	int tag, result;
};

struct constant {
	int tag, width;
};

void check_call(struct call *call);

/* touches: node.tag */
KEEP int cast_on_another_path(struct node *node)
{
	if (node->tag == 1)
		return ((struct constant *)node)->width;
	check_call((struct call *)node);
	return 0;
}
