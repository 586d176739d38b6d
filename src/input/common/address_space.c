#include "input/common/address_space.h"

#include "base/map.h"
#include "base/memory.h"

struct mapping_node {
	struct mapping mapping;
	struct mapping_node *lower, *higher;
	uint32_t priority, references;
};

static struct mapping_node *create_node(const struct mapping *mapping)
{
	struct mapping_node *node = ALLOCATE(struct mapping_node, 1);
	node->mapping = *mapping;
	/* A hash of the node's own address, so that no file can choose the shape of the tree. */
	node->priority = (uint32_t)map_mix((uintptr_t)node, mapping->start);
	node->references = 1;
	return node;
}

static struct mapping_node *share(struct mapping_node *node)
{
	if (node)
		node->references++;
	return node;
}

static void release(struct mapping_node *node)
{
	while (node && !--node->references) {
		struct mapping_node *higher = node->higher;
		release(node->lower);
		free(node);
		node = higher;
	}
}

/* Trades a reference for a node that nobody else sees. */
static struct mapping_node *unshare(struct mapping_node *node)
{
	if (node->references == 1)
		return node;
	node->references--;
	struct mapping_node *copy = ALLOCATE(struct mapping_node, 1);
	*copy = (struct mapping_node){ node->mapping, share(node->lower), share(node->higher),
				       node->priority, 1 };
	return copy;
}

/* Every mapping of `lower` lies below every one of `higher`. */
static struct mapping_node *join(struct mapping_node *lower, struct mapping_node *higher)
{
	struct mapping_node *root = NULL, **link = &root;
	while (lower && higher) {
		if (lower->priority > higher->priority) {
			*link = unshare(lower);
			link = &(*link)->higher;
			lower = *link;
		} else {
			*link = unshare(higher);
			link = &(*link)->lower;
			higher = *link;
		}
	}
	*link = lower ?: higher;
	return root;
}

/* Parts a tree at an address, cutting the mapping that spans it in two. */
static void split(struct mapping_node *node, uint64_t address, struct mapping_node **lower,
		  struct mapping_node **higher)
{
	struct mapping_node *remainder = NULL, **higher_root = higher;
	while (node) {
		node = unshare(node);
		if (node->mapping.start >= address) {
			*higher = node;
			higher = &node->lower;
			node = node->lower;
			continue;
		}
		if (node->mapping.end > address) {
			struct mapping rest = node->mapping;
			rest.start = node->mapping.end = address;
			remainder = create_node(&rest);
		}
		*lower = node;
		lower = &node->higher;
		node = node->higher;
	}
	*lower = *higher = NULL;
	*higher_root = join(remainder, *higher_root);
}

void address_space_deinit(struct address_space *space)
{
	release(TAKE(space->root));
	space->program.count = 0;
}

void address_space_copy(struct address_space *space, const struct address_space *original)
{
	struct mapping_node *root = share(original->root);
	release(space->root);
	space->root = root;
	space->program = original->program;
}

void address_space_map(struct address_space *space, const struct mapping *mapping)
{
	if (mapping->start >= mapping->end)
		return;
	struct mapping_node *below, *rest, *covered, *above;
	split(space->root, mapping->start, &below, &rest);
	split(rest, mapping->end, &covered, &above);
	release(covered);
	space->root = join(join(below, create_node(mapping)), above);
}

const struct mapping *address_space_find(const struct address_space *space, uint64_t address)
{
	const struct mapping_node *node = space->root;
	while (node && (address < node->mapping.start || address >= node->mapping.end))
		node = address < node->mapping.start ? node->lower : node->higher;
	return node ? &node->mapping : NULL;
}
