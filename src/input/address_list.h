/*
 * Text with one address a line:
 *
 *	ADDRESS [COUNT]			hexadecimal, and decimal
 *	COUNT 0xADDRESS			from uniq -c
 *	@name[ADDRESS]: COUNT		a map of bpftrace's: decimal, unless it has 0x
 *	ADDRESS FUNCTION START END	from pmcstat -m
 */
#pragma once

#include "input/common/source.h"
#include "input/common/tally.h"

MUST_USE struct error *address_list_read(struct tally *tally, struct source *source,
					 const char *binary_path);
