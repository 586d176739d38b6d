#include "binary/elf/writer.h"

#include "binary/elf/file.h"

void elf_writer_deinit(struct elf_writer *writer)
{
	text_deinit(&writer->bytes);
	text_deinit(&writer->names);
	vector_deinit(&writer->sections);
}

static void start(struct elf_writer *writer)
{
	text_append_bytes(&writer->bytes, (const char *)&(Elf64_Ehdr){ 0 }, sizeof(Elf64_Ehdr));
	text_append_bytes(&writer->names, "\0.shstrtab", sizeof("\0.shstrtab"));
	vector_push(&writer->sections, (Elf64_Shdr){ 0 });
}

static void append(struct elf_writer *writer, Elf64_Shdr header, const void *bytes)
{
	header.sh_offset = writer->bytes.length;
	vector_push(&writer->sections, header);
	if (header.sh_type != SHT_NOBITS && header.sh_size)
		text_append_bytes(&writer->bytes, bytes, header.sh_size);
	while (writer->bytes.length % _Alignof(Elf64_Shdr))
		text_append_bytes(&writer->bytes, "", 1);
}

void elf_writer_add(struct elf_writer *writer, const char *name, Elf64_Shdr header,
		    const void *bytes)
{
	if (!writer->sections.count)
		start(writer);
	header.sh_name = (Elf64_Word)writer->names.length;
	text_append_bytes(&writer->names, name, strlen(name) + 1);
	append(writer, header, bytes);
}

struct elf_file *elf_writer_finish(struct elf_writer *writer, Elf64_Half machine, const char *name)
{
	if (!writer->sections.count)
		start(writer);
	append(writer,
	       (Elf64_Shdr){ .sh_name = 1, .sh_type = SHT_STRTAB, .sh_size = writer->names.length },
	       writer->names.bytes);
	const Elf64_Ehdr header = {
		.e_ident = { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB,
			     EV_CURRENT },
		.e_type = ET_EXEC,
		.e_machine = machine,
		.e_version = EV_CURRENT,
		.e_shoff = writer->bytes.length,
		.e_ehsize = sizeof(Elf64_Ehdr),
		.e_shentsize = sizeof(Elf64_Shdr),
		.e_shnum = (Elf64_Half)writer->sections.count,
		.e_shstrndx = (Elf64_Half)(writer->sections.count - 1),
	};
	memcpy(writer->bytes.bytes, &header, sizeof(header));
	text_append_bytes(&writer->bytes, (const char *)writer->sections.items,
			  writer->sections.count * sizeof(Elf64_Shdr));
	return elf_file_from_memory(name, writer->bytes.bytes, writer->bytes.length);
}
