#include "tui/state.h"

#include <stdarg.h>

#include "base/memory.h"

/* Pages further back than this give up their sheets, so that a long walk takes little memory. */
enum { PAGES_WITH_SHEETS = 8 };

void viewer_push(struct viewer *viewer, struct page *page)
{
	if (viewer->pages.count >= PAGES_WITH_SHEETS)
		page_invalidate(viewer->pages.items[viewer->pages.count - PAGES_WITH_SHEETS]);
	vector_push(&viewer->pages, page);
	page_refresh(page);
}

void viewer_pop(struct viewer *viewer)
{
	page_destroy(vector_pop(&viewer->pages));
}

void viewer_invalidate(struct viewer *viewer)
{
	vector_for_each(page, &viewer->pages)
		page_invalidate(*page);
}

void viewer_say(struct viewer *viewer, const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	AUTO_FREE char *message = memory_format_list(format, arguments);
	va_end(arguments);
	text_truncate(&viewer->message, 0);
	text_append_printable(&viewer->message, message);
}

bool viewer_say_error(struct viewer *viewer, struct error *error)
{
	if (!error)
		return false;
	viewer_say(viewer, "%s", error->message);
	error_destroy(error);
	return true;
}

void viewer_toggle(struct viewer *viewer, bool *option, const char *if_set, const char *if_clear)
{
	*option = !*option;
	viewer_invalidate(viewer);
	viewer_say(viewer, "%s", *option ? if_set : if_clear);
}
