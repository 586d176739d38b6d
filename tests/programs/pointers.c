/* The ways in which C reaches a member. A `touches` comment lists all that a function must name. */
#include <stddef.h>
#include <stdlib.h>

#define KEEP __attribute__((noinline, used))
#define container_of(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))

struct link {
	struct link *next, *previous;
};

struct leaf {
	long depth, weight;
	int level;
};

struct cell {
	int key, value;
};

struct job {
	long id;
	struct leaf *leaf;
	void *context;
	struct link link;
	struct cell cells[8];
	struct leaf *(*pick)(struct job *job);

	long spent;
	short samples[];
};

void escape(void *pointer);
void weigh(struct leaf *leaf);
void *opaque(long key);

/* touches: job.leaf leaf.weight */
KEEP long chain(struct job *job)
{
	return job->leaf->weight;
}

/* touches: job.cells[].value */
KEEP int indexed(struct job *job, long i)
{
	return job->cells[i].value;
}

/* touches: job.cells[].key */
KEEP int index_less_one(struct job *job, long i)
{
	return job->cells[i - 1].key;
}

/* touches: job.samples[] */
KEEP int flexible(struct job *job, long i)
{
	return job->samples[i];
}

/* touches: leaf.level */
KEEP long strided(struct leaf *leaves, long count)
{
	long hash = 0;
	for (long i = 0; i < count; i++)
		hash = hash * 31 + leaves[i].level;
	return hash;
}

/* touches: job.spent */
KEEP long container(struct link *link)
{
	struct job *job = container_of(link, struct job, link);
	return job->spent;
}

/* touches: job.pick leaf.weight */
KEEP long indirect_result(struct job *job)
{
	return job->pick(job)->weight + 1;
}

/* touches: job.context leaf.weight */
KEEP void typed_by_argument(struct job *job)
{
	void *context = job->context;
	((struct leaf *)context)->weight = 1;
	weigh(context);
}

/* touches: leaf.weight job.leaf */
KEEP void typed_by_store(struct job *job)
{
	void *memory = opaque(1);
	((struct leaf *)memory)->weight = 1;
	job->leaf = memory;
}

/* touches: leaf.level */
KEEP struct leaf *typed_by_return(void)
{
	void *memory = opaque(2);
	((struct leaf *)memory)->level = 1;
	return memory;
}

/* touches: */
KEEP long never_typed(void)
{
	return ((long *)opaque(3))[5] + 1;
}

/* touches: */
KEEP long scrambled(struct job *job, long mask)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
	return *(long *)(((long)job ^ mask) + offsetof(struct job, spent));
}

/* touches: leaf.weight */
KEEP long on_the_stack(long a, long b, long c, long d, long e, long f, long g, long h,
		       struct leaf *leaf)
{
	return a + b + c + d + e + f + g + h + leaf->weight;
}

/* touches: job.leaf leaf.weight */
KEEP long spilled(struct job *job)
{
	struct leaf *volatile kept = job->leaf;
	opaque(4);
	return kept->weight;
}

/* touches: job.spent */
KEEP long after_alloca(struct job *job, long size)
{
	escape(alloca(size));
	return job->spent;
}

/* touches: leaf.level */
KEEP int realigned(void)
{
	_Alignas(64) struct leaf leaf;
	escape(&leaf);
	return leaf.level;
}

/* touches: job.id job.spent job.context job.leaf leaf.level leaf.depth job.link.next */
KEEP void jump_table(struct job *job, int kind)
{
	switch (kind) {
	case 0:
		job->id = 1;
		break;
	case 1:
		job->spent += 2;
		break;
	case 2:
		job->context = NULL;
		break;
	case 3:
		job->leaf->level = 4;
		break;
	case 4:
		job->leaf->depth--;
		break;
	case 5:
		escape(job->link.next);
		break;
	}
}

__attribute__((cold)) void complain(long number);

/* touches: job.leaf job.spent leaf.weight leaf.depth */
KEEP long cold_part(struct job *job)
{
	struct leaf *leaf = job->leaf;
	if (job->spent < 0) {
		complain(1);
		complain(leaf->depth);
	}
	return leaf->weight;
}

struct leaf shared_leaf;
struct cell table[64];
__thread struct leaf own_leaf;

/* touches: leaf.weight */
KEEP long global(void)
{
	return shared_leaf.weight;
}

/* touches: cell.value */
KEEP int global_array(long i)
{
	return table[i].value;
}

/* touches: leaf.level */
KEEP int thread_local(void)
{
	return own_leaf.level;
}

struct token {
	int kind;
	union {
		double real;
		struct leaf *leaf;
		short small;
	} as;
};

/* touches: token.as.real */
KEEP double arm_by_register(struct token *token)
{
	return token->as.real * 3;
}

/* touches: token.as.leaf leaf.weight */
KEEP long arm_by_use(struct token *token)
{
	return token->as.leaf->weight;
}

/* touches: token.as.small */
KEEP int arm_by_width(struct token *token)
{
	return token->as.small;
}

struct either {
	long tag;
	union {
		long left, right;
	} side;
};

/* touches: either.side */
KEEP long arms_tie(struct either *either)
{
	return either->side.right * 3;
}

union mailbox {
	struct {
		long sender;
		void *letter;
	} header;
	void *padding[8];
};

/* touches: mailbox.header.letter */
KEEP void *arm_beside_filler(union mailbox *mailbox)
{
	return mailbox->header.letter;
}

struct shape {
	long kind;
};

struct circle {
	struct shape shape;
	long radius;
};

/* touches: circle.radius */
KEEP long downcast(struct shape *shape)
{
	return ((struct circle *)shape)->radius;
}

struct object {
	long count;
	struct object *kind;
};

/* Inheritance as C has it. Nothing tells which of these an access just after the base is for. */
#define EXTEND(name, ...)           \
	typedef struct {            \
		struct object base; \
		__VA_ARGS__;        \
	} name;                     \
	name *some_##name
EXTEND(integer, long value);
EXTEND(text, long length, hash);
EXTEND(list, long size, room);
EXTEND(pair, struct object *first, *second);
EXTEND(box, struct object *content);
EXTEND(wide, long id, words[4], last);

/* touches: */
KEEP long one_of_a_family(struct object *object)
{
	return ((text *)object)->hash;
}

/* touches: wide.last */
KEEP long only_one_fits(struct object *object)
{
	return ((wide *)object)->last;
}

struct node {
	long number, size, owner, group, times[4];
	void *private;
};

struct file_node {
	int blocks, flags;
	struct node node;
};

/* touches: file_node.flags */
KEEP int container_with_no_variable(struct node *node)
{
	return container_of(node, struct file_node, node)->flags;
}

struct __attribute__((packed)) string_header {
	unsigned short length, room;
	unsigned char kind;
	char text[];
};

/* touches: string_header.length */
KEEP int header_before_text(const char *text)
{
	return ((const struct string_header *)(text - sizeof(struct string_header)))->length;
}

/* touches: string_header.length string_header.kind */
KEEP int byte_of_packed_header(const char *text)
{
	return ((const struct string_header *)text - 1)->length *
	       ((const struct string_header *)text - 1)->kind;
}

/* touches: */
KEEP int byte_before_text(const char *text)
{
	return text[-1];
}

typedef const char *label;
typedef char *Sheet;

struct label_hdr {
	unsigned char length, flags;
	short room;
	char text[];
};

struct SheetHeader {
	int checksum;
	short lower, upper;
	int slots[];
};

/* touches: label_hdr.length */
KEEP int header_before_named_buffer(label text)
{
	return ((struct label_hdr *)text - 1)->length * text[0];
}

/* NOLINTBEGIN(readability-non-const-parameter) */
/* touches: SheetHeader.upper SheetHeader.slots[] */
KEEP int header_in_named_buffer(Sheet sheet, long i)
{
	return ((struct SheetHeader *)sheet)->upper * ((struct SheetHeader *)sheet)->slots[i];
}

/* touches: */
KEEP int body_of_named_buffer(Sheet sheet, long i)
{
	return sheet[i] * *(int *)(sheet + 8) * *(int *)(sheet + 64);
}
/* NOLINTEND(readability-non-const-parameter) */

struct xml_Parser;

struct Parser {
	long line, column;
};

struct xml_Stream {
	int status, flags;
};

struct Stream {
	long start, unread[8], end;
};

/* touches: Parser.column */
KEEP long behind_a_handle(struct xml_Parser *parser)
{
	return ((struct Parser *)parser)->column;
}

/* touches: */
KEEP long handle_of_another_layout(struct xml_Stream *stream)
{
	return ((struct Stream *)stream)->end;
}

struct table_header {
	short count, mode;
};

/* touches: */
KEEP int array_after_header(const struct table_header *header, long i)
{
	const char *entry = (const char *)(header + 1) + 4 * i;
	return *(const short *)entry + entry[2] * entry[3];
}

/* touches: */
KEEP void tagged(unsigned long word)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
	void *pointer = (void *)(word & ~3UL);
	weigh(word & 1 ? *(void **)pointer : pointer);
	escape(NULL);
}

void read_cell(struct cell *cell);

/* touches: */
KEEP void header_before_items(char *buffer)
{
	if (*(int *)(buffer + 4))
		read_cell((struct cell *)(buffer + 8));
}

struct undefined;
void flush(struct undefined *whole);

/* touches: */
KEEP void beside_a_part(struct undefined *whole)
{
	read_cell((struct cell *)((char *)whole + 16));
	((int *)whole)[7] = 1;
	flush(whole);
}

enum __attribute__((packed)) kind { KIND_LEAF, KIND_JOB };

KEEP long beyond_a_tag(enum kind *tag)
{
	return ((long *)tag)[3];
}

/* GCC folds equal functions, and leaves one of them without locations. */
/* touches: cell.value */
KEEP int twin(struct cell *cell)
{
	return cell->value;
}

/* touches: cell.value */
KEEP int other_twin(struct cell *cell)
{
	return cell->value;
}

/* touches: leaf.weight cell.value */
KEEP long slot_of_two_scopes(int which)
{
	if (which) {
		struct leaf leaf;
		escape(&leaf);
		return leaf.weight;
	}
	struct cell cells[3];
	escape(cells);
	return cells[1].value;
}

typedef unsigned char byte;

struct page {
	int used;
	byte *data;
};

unsigned long ticks;
extern unsigned long ticks_alias __attribute__((alias("ticks")));

KEEP long scalar_global(void)
{
	return (long)ticks;
}

KEEP long scalar_by_alias(void)
{
	return (long)ticks_alias;
}

KEEP int scalar_through_member(struct page *page, long i)
{
	return page->data[i];
}

static inline int byte_at(const unsigned char *p, long i)
{
	return p[i];
}

KEEP int scalar_through_helper(struct page *page, long i)
{
	return byte_at(page->data, i);
}

KEEP int scalar_of_parameter(const unsigned char *record, long i)
{
	return byte_at(record, i);
}

KEEP void wide_copy(struct leaf *to, const struct leaf *from)
{
	__builtin_memcpy(to, from, 2 * sizeof(long));
}
