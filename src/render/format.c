#include "render/format.h"

#include <locale.h>
#include <string.h>
#include <wchar.h>

#include "base/macros.h"

struct number_text format_number(uint64_t number)
{
	struct number_text result;
	char *end = result.text + sizeof(result.text), *next = end;
	*--next = '\0';
	for (unsigned digits = 0; number || !digits; number /= 10, digits++) {
		if (digits && digits % 3 == 0)
			*--next = ',';
		*--next = (char)('0' + number % 10);
	}
	memmove(result.text, next, (size_t)(end - next));
	return result;
}

struct number_text format_percent(double percent)
{
	struct number_text result;
	snprintf(result.text, sizeof(result.text), "%.2f", percent);
	return result;
}

const char *format_plural(uint64_t count)
{
	return count == 1 ? "" : "s";
}

static size_t width_beyond_ascii(const char *printable)
{
	locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
	locale_t previous = uselocale(utf8);
	size_t width = 0;
	for (size_t left = strlen(printable); left;) {
		wchar_t character;
		size_t length = mbrtowc(&character, printable, left, &(mbstate_t){ 0 });
		if (length > left)
			break;
		width += (size_t)MAX(wcwidth(character), 0);
		printable += length;
		left -= length;
	}
	uselocale(previous);
	if (utf8)
		freelocale(utf8);
	return width;
}

size_t format_width(const char *printable)
{
	size_t width = 0;
	while (printable[width] && (unsigned char)printable[width] <= '~')
		width++;
	return printable[width] ? width + width_beyond_ascii(printable + width) : width;
}

enum style style_of_percent(double percent)
{
	return percent >= 5 ? STYLE_HOT : percent >= 0.5 ? STYLE_WARM : STYLE_PLAIN;
}

void style_print_line(FILE *stream, bool has_color, enum style style, const char *printable)
{
	static const char *const codes[] = {
		[STYLE_TITLE] = "1", [STYLE_FAINT] = "2",   [STYLE_WARM] = "32",
		[STYLE_HOT] = "31",  [STYLE_NOTICE] = "35",
	};
	if (has_color && style != STYLE_PLAIN)
		fprintf(stream, "\033[%sm%s\033[m", codes[style], printable);
	else
		fputs(printable, stream);
	fputc('\n', stream);
}
