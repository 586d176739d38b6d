#include "binary/kernel/sysfs.h"

#include <elf.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "binary/elf/build_id.h"

enum {
	MAX_FILE_SIZE = 1 << 28, /* the largest is the kernel's BTF, of under 10 MB */
	NOTE_ALIGNMENT = 4,
};

bool sysfs_read(const char *path, struct text *contents)
{
	FILE *stream = fopen(path, "re");
	if (!stream)
		return false;
	char block[BUFSIZ];
	while (!feof(stream) && !ferror(stream) && contents->length < MAX_FILE_SIZE)
		text_append_bytes(contents, block, fread(block, 1, sizeof(block), stream));
	bool is_whole = feof(stream);
	fclose(stream);
	return is_whole;
}

char *sysfs_notes_path(const char *root, const char *module)
{
	return module ? memory_format("%s/sys/module/%s/notes/.note.gnu.build-id", root, module)
		      : memory_format("%s/sys/kernel/notes", root);
}

static size_t padded(size_t size)
{
	return (size + NOTE_ALIGNMENT - 1) / NOTE_ALIGNMENT * NOTE_ALIGNMENT;
}

struct build_id sysfs_build_id(const char *root, const char *module)
{
	AUTO_FREE char *path = sysfs_notes_path(root, module);
	AUTO_TEXT notes = { 0 };
	sysfs_read(path, &notes);
	Elf64_Nhdr note;
	for (size_t at = 0; at + sizeof(note) <= notes.length;) {
		memcpy(&note, notes.bytes + at, sizeof(note));
		const char *name = notes.bytes + at + sizeof(note);
		at += sizeof(note) + padded(note.n_namesz) + padded(note.n_descsz);
		if (at <= notes.length && note.n_type == NT_GNU_BUILD_ID &&
		    note.n_namesz == sizeof(ELF_NOTE_GNU) &&
		    memcmp(name, ELF_NOTE_GNU, sizeof(ELF_NOTE_GNU)) == 0)
			return build_id_from_bytes(name + sizeof(ELF_NOTE_GNU), note.n_descsz);
	}
	return (struct build_id){ 0 };
}

uint64_t sysfs_section_address(const char *root, const char *module, const char *section)
{
	AUTO_FREE char *path = memory_format("%s/sys/module/%s/sections/%s", root, module, section);
	AUTO_TEXT address = { 0 };
	return sysfs_read(path, &address) ? strtoull(text_string(&address), NULL, 16) : 0;
}
