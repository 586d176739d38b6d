/* Code that is no part of the binary has no types, so the record's name before a brace has to do.
 */
#pragma once

#include "patch/findings.h"

/* Takes the name of any type's declaration, if that is the record and a list can fill it. */
void mentions_add_name(struct uses *uses, CXCursor declaration);
/* Lists such places in the code that `#if` leaves out of a unit. */
void mentions_list_skipped(struct uses *uses, CXTranslationUnit unit);
/* Lists those in the sources below the current folder that are not among the units. */
void mentions_list_unbuilt(struct uses *uses);
