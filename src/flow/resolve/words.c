#include "flow/resolve/words.h"

#include <ctype.h>

/* A capital starts a word after a small letter, or before one: the O of ASCIIObject. */
static bool starts_word(const unsigned char *letter)
{
	return isupper(letter[0]) && (islower(letter[-1]) || islower(letter[1]));
}

uint64_t words_next(const char **name)
{
	const unsigned char *letter = (const unsigned char *)*name;
	uint64_t hash = 0;
	while (*letter == '_' || *letter == '.')
		letter++;
	for (; *letter && *letter != '_' && *letter != '.' && !(hash && starts_word(letter));
	     letter++)
		hash = hash * 131 + (uint8_t)tolower(*letter); /* a prime above every letter */
	*name = (const char *)letter;
	return hash;
}

bool words_include(const char *name, uint64_t word)
{
	for (uint64_t own; (own = words_next(&name));)
		if (own == word)
			return true;
	return false;
}
