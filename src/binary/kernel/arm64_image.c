#include "binary/kernel/arm64_image.h"

#include "binary/elf/build_id.h"
#include "binary/elf/file.h"
#include "binary/elf/writer.h"

/* Where Linux 6.5 and later link _text. The code runs at any address, and so for every boot. */
static const uint64_t LINK_ADDRESS = 0xffff800080000000;
enum {
	HEAD_SIZE = 0x10000, /* from _text, which not every list has, to _stext */
	/* An ELF file within the image, such as the vdso, has its own note in its first page. */
	NOTE_REACH = 4096,
};

struct build_id_note {
	Elf64_Nhdr header;
	char name[sizeof(ELF_NOTE_GNU)];
	uint8_t id[BUILD_ID_CAPACITY];
};

/* Each lies between two symbols. Those with no flags are within another. */
static const struct part {
	const char *name, *start, *end;
	Elf64_Word type;
	Elf64_Xword flags;
} parts[] = {
	{ ".text", "_stext", "_etext", SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR },
	{ ".rodata", "_etext", "_sinittext", SHT_PROGBITS, SHF_ALLOC },
	{ "__ksymtab", "__start___ksymtab", "__stop___ksymtab", SHT_PROGBITS, 0 },
	{ "__ksymtab_gpl", "__start___ksymtab_gpl", "__stop___ksymtab_gpl", SHT_PROGBITS, 0 },
	{ ".notes", "__start_notes", "__stop_notes", SHT_NOTE, 0 },
	{ ".BTF", "__start_BTF", "__stop_BTF", SHT_PROGBITS, 0 },
	{ ".init.text", "_sinittext", "_einittext", SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR },
	{ ".altinstructions", "__alt_instructions", "__alt_instructions_end", SHT_PROGBITS,
	  SHF_ALLOC },
	{ ".data..percpu", "__per_cpu_start", "__per_cpu_end", SHT_NOBITS, SHF_ALLOC | SHF_WRITE },
	{ ".data", "_sdata", "_end", SHT_NOBITS, SHF_ALLOC | SHF_WRITE },
};

struct build_id arm64_image_build_id(const byte_vector *image)
{
	struct build_id_note note = { { sizeof(ELF_NOTE_GNU), BUILD_ID_CAPACITY, NT_GNU_BUILD_ID },
				      .name = ELF_NOTE_GNU };
	const uint8_t *end = image->items + image->count;
	for (const uint8_t *at = image->items;
	     (at = memmem(at, (size_t)(end - at), &note, offsetof(struct build_id_note, id)));
	     at++) {
		size_t reach = MIN((size_t)(at - image->items), (size_t)NOTE_REACH);
		if ((size_t)(end - at) >= sizeof(note) &&
		    !memmem(at - reach, reach, ELFMAG, SELFMAG))
			return build_id_from_bytes(at + offsetof(struct build_id_note, id),
						   sizeof(note.id));
	}
	return (struct build_id){ 0 };
}

static void add_part(struct elf_writer *writer, const struct part *part, const byte_vector *image,
		     const struct kallsyms *list, uint64_t base)
{
	const struct kallsyms_entry *start = kallsyms_find(list, part->start);
	const struct kallsyms_entry *end = kallsyms_find(list, part->end);
	bool has_bytes = part->type != SHT_NOBITS;
	if (!start || !end || start->address < base || end->address < start->address ||
	    (has_bytes && end->address - base > image->count))
		return;
	elf_writer_add(writer, part->name,
		       (Elf64_Shdr){ .sh_type = part->type,
				     .sh_flags = part->flags,
				     .sh_addr = LINK_ADDRESS + (start->address - base),
				     .sh_size = end->address - start->address },
		       has_bytes ? image->items + (start->address - base) : NULL);
}

struct error *arm64_image_convert(byte_vector *image, const struct kallsyms *list)
{
	TRY(kallsyms_check_whole(list));
	const struct kallsyms_entry *head = kallsyms_find(list, "_text");
	const struct kallsyms_entry *code = kallsyms_find(list, "_stext");
	AUTO_ELF_WRITER writer = { 0 };
	for (size_t i = 0; i < ARRAY_SIZE(parts); i++)
		add_part(&writer, &parts[i], image, list,
			 head ? head->address : code->address - HEAD_SIZE);
	struct elf_file *file = elf_writer_finish(&writer, EM_AARCH64, "");
	struct build_id id = arm64_image_build_id(image);
	bool fits =
		file && build_id_equals(&file->build_id, &id) && elf_file_section(file, ".text");
	elf_file_destroy(file);
	if (!fits)
		return error_create("it is from another build, or the image is cut short");
	image->count = writer.bytes.length;
	vector_reserve(image, image->count);
	memcpy(image->items, writer.bytes.bytes, image->count);
	return NULL;
}
