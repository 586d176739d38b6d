/*
 * compare_dies FILE: walks all DIEs with dwarf/die.h and with libdw, side by side, those of split
 * units and of a dwz file too. Prints how many there are, or exits with 1 at the first difference.
 */
#include <err.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "dwarf/die.h"

#define EXPECT(die, condition)                                                   \
	do {                                                                     \
		if (!(condition))                                                \
			errx(EXIT_FAILURE, "DIE %#" PRIx64 ": not true that %s", \
			     dwarf_dieoffset(DIE_HANDLE(die)), #condition);      \
	} while (0)

struct attribute_walk {
	const struct die *die;
	unsigned count;
};

static int compare_attribute(Dwarf_Attribute *theirs, void *context)
{
	struct attribute_walk *walk = context;
	const struct die *die = walk->die;
	walk->count++;

	Dwarf_Attribute ours;
	EXPECT(die, die_attribute(die, theirs->code, &ours));
	EXPECT(die, ours.form == theirs->form && ours.valp == theirs->valp);

	uint64_t our_number, their_number;
	bool is_number = dwarf_formudata(theirs, &their_number) == 0;
	EXPECT(die, die_number(die, theirs->code, &our_number) == is_number);
	EXPECT(die, !is_number || our_number == their_number);

	struct die our_target;
	Dwarf_Die their_target;
	bool is_reference = dwarf_formref_die(theirs, &their_target);
	EXPECT(die, die_reference(die, theirs->code, &our_target) == is_reference);
	EXPECT(die, !is_reference || our_target.at == their_target.addr);
	return DWARF_CB_OK;
}

/* Gives the number of DIEs in the tree. */
static size_t compare_tree(const struct die *ours, Dwarf_Die *theirs)
{
	EXPECT(ours, ours->at == theirs->addr);
	EXPECT(ours, die_tag(ours) == dwarf_tag(theirs));
	EXPECT(ours, die_name(ours) == dwarf_diename(theirs));
	EXPECT(ours, die_inherits(ours, DW_AT_type) == dwarf_hasattr_integrate(theirs, DW_AT_type));

	struct attribute_walk walk = { .die = ours };
	EXPECT(ours, dwarf_getattrs(theirs, compare_attribute, &walk, 0) == 1);
	EXPECT(ours, walk.count == ours->shape->count);

	size_t count = 1;
	Dwarf_Die their_child;
	bool libdw_has_more = dwarf_child(theirs, &their_child) == 0;
	die_for_each_child(child, ours) {
		EXPECT(child, libdw_has_more);
		count += compare_tree(child, &their_child);
		libdw_has_more = dwarf_siblingof(&their_child, &their_child) == 0;
	}
	EXPECT(ours, !libdw_has_more);
	return count;
}

static size_t compare_file(struct die_store *store, Dwarf *file)
{
	size_t count = 0;
	Dwarf_CU *unit = NULL;
	uint8_t kind;
	Dwarf_Die theirs, split;
	while (dwarf_get_units(file, unit, &unit, NULL, &kind, &theirs, &split) == 0) {
		struct die ours;
		if (!die_from_handle(store, &theirs, &ours))
			errx(EXIT_FAILURE, "unit %#" PRIx64 ": not read", dwarf_dieoffset(&theirs));
		count += compare_tree(&ours, &theirs);
		if (kind == DW_UT_skeleton && split.cu)
			count += compare_file(store, dwarf_cu_getdwarf(split.cu));
	}
	return count;
}

int main(int argc, char **argv)
{
	if (argc != 2)
		errx(EXIT_FAILURE, "usage: compare_dies FILE");
	int descriptor = open(argv[1], O_RDONLY);
	if (descriptor < 0)
		err(EXIT_FAILURE, "%s", argv[1]);
	Dwarf *file = dwarf_begin(descriptor, DWARF_C_READ);
	if (!file)
		errx(EXIT_FAILURE, "%s: %s", argv[1], dwarf_errmsg(-1));

	struct die_store store = { 0 };
	size_t count = compare_file(&store, file);
	Dwarf *common = dwarf_getalt(file);
	if (common)
		count += compare_file(&store, common);
	printf("%zu\n", count);

	die_store_deinit(&store);
	dwarf_end(file);
	close(descriptor);
	return 0;
}
