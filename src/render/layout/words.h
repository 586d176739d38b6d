/* The sentences of a layout proposal, which text and JSON share. They may hold any bytes. */
#pragma once

#include "advice/layout/ranking.h"

/* About two lines of names. JSON has them all. */
enum { MAX_NAMED_MEMBERS = 12 };

#define LAYOUT_WITHOUT_SOURCES                                                                     \
	"\"Never\" is said of the machine code alone, since the sources were not all found. They " \
	"may read such a member where the compiler had its value at hand."

/* Its name, or what it is if it has none. */
const char *layout_member_name(const struct layout_advice *advice, uint32_t number);
/* Appends why a member moves. */
void layout_describe_move(const struct layout_advice *advice, const struct proposed_member *member,
			  struct text *text);

/* Gives each assumption, and each thing to check before a change. */
void layout_visit_notes(const struct layout *layout, const struct layout_advice *advice,
			void (*visit)(void *context, const char *note), void *context);
