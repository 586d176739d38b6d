#include "btf/graph.h"

#include <bpf/libbpf.h>
#include <limits.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/library.h"
#include "base/memory.h"
#include "types/source_type.h"

/* The kernel's types nest about 30 deep, counting typedefs. The bound also ends cycles. */
enum { MAX_HEIGHT = 200 };
enum { MAX_NATURAL_ALIGNMENT = 16 };

static struct library libbpf = { "libbpf.so.1", .package = "libbpf1" };

/* Before version 1.4, libbpf reads split BTF only from a file. */
static struct btf *parse_split(const uint8_t *bytes, size_t size, struct btf *base)
{
	int descriptor = memfd_create("btf", MFD_CLOEXEC);
	if (descriptor < 0)
		return NULL;
	AUTO_FREE char *path = memory_format("/proc/self/fd/%d", descriptor);
	struct btf *btf = write(descriptor, bytes, size) == (ssize_t)size
				  ? LIBRARY_CALL(&libbpf, btf__parse_raw_split)(path, base)
				  : NULL;
	close(descriptor);
	return btf;
}

static bool parse(struct btf_graph *graph, const struct binary *binary)
{
	size_t size, base_size;
	const uint8_t *bytes = binary_btf(binary, &size);
	const uint8_t *base = binary_base_btf(binary, &base_size);
	if (!base)
		graph->own = LIBRARY_CALL(&libbpf, btf__new)(bytes, (uint32_t)size);
	else if ((graph->base = LIBRARY_CALL(&libbpf, btf__new)(base, (uint32_t)base_size)))
		graph->own = parse_split(bytes, size, graph->base);
	return graph->own;
}

static bool exists(const struct btf_graph *graph, btf_id id, uint32_t name)
{
	return id < graph->count && graph->name_by_offset(graph->own, name);
}

static bool has_valid_references(const struct btf_graph *graph, const struct btf_type *type)
{
	bool is_sized = btf_is_int(type) || btf_is_float(type) || btf_is_any_enum(type) ||
			btf_is_composite(type) || btf_is_datasec(type) || btf_is_fwd(type);
	btf_id target = btf_is_array(type) ? btf_array(type)->type : type->type;
	bool is_valid = exists(graph, is_sized ? BTF_VOID : target, type->name_off);
	for (unsigned i = 0; is_valid && i < btf_vlen(type); i++) {
		if (btf_is_composite(type))
			is_valid = exists(graph, btf_members(type)[i].type,
					  btf_members(type)[i].name_off) &&
				   btf_member_bit_offset(type, i) / CHAR_BIT <= type->size;
		else if (btf_is_func_proto(type))
			is_valid = exists(graph, btf_params(type)[i].type,
					  btf_params(type)[i].name_off);
		else if (btf_is_enum(type))
			is_valid = exists(graph, BTF_VOID, btf_enum(type)[i].name_off);
		else if (btf_is_enum64(type))
			is_valid = exists(graph, BTF_VOID, btf_enum64(type)[i].name_off);
	}
	return is_valid && (!btf_is_func(type) || btf_is_func_proto(btf_graph_type(graph, target)));
}

static bool measure(struct btf_graph *graph, btf_id id, unsigned depth);

static bool measure_part(struct btf_graph *graph, struct btf_node *whole, btf_id id, unsigned depth)
{
	if (!measure(graph, id, depth + 1))
		return false;
	whole->alignment = MAX(whole->alignment, graph->nodes[id].alignment);
	whole->height = (uint8_t)MAX(whole->height, graph->nodes[id].height + 1);
	return whole->height <= MAX_HEIGHT;
}

/* False if the type is too deep or too large to be real. */
static bool measure(struct btf_graph *graph, btf_id id, unsigned depth)
{
	if (graph->nodes[id].height)
		return true;
	if (depth > MAX_HEIGHT)
		return false;
	const struct btf_type *type = btf_graph_type(graph, id);
	struct btf_node node = { type, .alignment = 1, .height = 1 };
	if (btf_is_composite(type)) {
		node.size = type->size;
		for (unsigned i = 0; i < btf_vlen(type); i++)
			if (!measure_part(graph, &node, btf_members(type)[i].type, depth))
				return false;
		while (node.size % node.alignment) /* it is packed */
			node.alignment /= 2;
	} else if (btf_is_array(type) || btf_is_mod(type) || btf_is_typedef(type)) {
		btf_id part = btf_is_array(type) ? btf_array(type)->type : type->type;
		uint64_t count = btf_is_array(type) ? btf_array(type)->nelems : 1;
		if (!measure_part(graph, &node, part, depth) ||
		    __builtin_mul_overflow(graph->nodes[part].size, count, &node.size))
			return false;
	} else if (btf_is_ptr(type)) {
		node.size = node.alignment = BTF_POINTER_SIZE;
	} else if (btf_is_int(type) || btf_is_float(type) || btf_is_any_enum(type)) {
		node.size = type->size;
		node.alignment = (uint8_t)MIN(node.size & -node.size, MAX_NATURAL_ALIGNMENT) ?: 1;
	}
	graph->nodes[id] = node;
	return node.size <= SOURCE_MAX_SIZE;
}

static struct error *damaged(const struct btf_graph *graph, const struct binary *binary, btf_id id,
			     const char *fault)
{
	return error_create(
		"%s has damaged BTF%s: type %u %s; install the file again, or its debug "
		"package",
		binary_path(binary), graph->base ? ", or that of another kernel" : "", id, fault);
}

struct error *btf_graph_init(struct btf_graph *graph, const struct binary *binary)
{
	*graph = (struct btf_graph){ 0 };
	TRY(library_load(&libbpf));
	LIBRARY_CALL(&libbpf, libbpf_set_print)(NULL);
	graph->name_by_offset = LIBRARY_CALL(&libbpf, btf__name_by_offset);
	if (!parse(graph, binary))
		return error_create(
			"%s has BTF that is damaged, or too new for libbpf; install the "
			"file again, a newer libbpf, or the file's debug package",
			binary_path(binary));
	graph->first_own = graph->base ? LIBRARY_CALL(&libbpf, btf__type_cnt)(graph->base) : 1;
	graph->count = LIBRARY_CALL(&libbpf, btf__type_cnt)(graph->own);
	graph->nodes = ALLOCATE(struct btf_node, graph->count);
	__auto_type type_by_id = LIBRARY_CALL(&libbpf, btf__type_by_id);
	for (btf_id id = 0; id < graph->count; id++)
		graph->nodes[id].type = type_by_id(graph->own, id);
	for (btf_id id = 1; id < graph->count; id++)
		if (!has_valid_references(graph, btf_graph_type(graph, id)))
			return damaged(graph, binary, id, "has a wrong id, name or offset");
	for (btf_id id = 0; id < graph->count; id++)
		if (!measure(graph, id, 0))
			return damaged(graph, binary, id, "contains itself, or is too large");
	return NULL;
}

void btf_graph_deinit(struct btf_graph *graph)
{
	if (graph->own)
		LIBRARY_CALL(&libbpf, btf__free)(graph->own);
	if (graph->base)
		LIBRARY_CALL(&libbpf, btf__free)(graph->base);
	free(graph->nodes);
}

const char *btf_graph_name(const struct btf_graph *graph, uint32_t offset)
{
	const char *name = graph->name_by_offset(graph->own, offset);
	return name && *name ? name : NULL;
}

btf_id btf_graph_strip(const struct btf_graph *graph, btf_id id)
{
	while (btf_is_mod(btf_graph_type(graph, id)) || btf_is_typedef(btf_graph_type(graph, id)))
		id = btf_graph_type(graph, id)->type;
	return id;
}
