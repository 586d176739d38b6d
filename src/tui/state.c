#include "tui/state.h"

#include <stdarg.h>

#include "base/clock.h"
#include "base/memory.h"

enum { PROGRESS_MILLISECONDS = 100 };

void viewer_delay_progress(struct viewer *viewer)
{
	viewer->next_progress = milliseconds_now() + PROGRESS_MILLISECONDS;
}

enum scope viewer_scope(const struct viewer *viewer, enum scope of_page)
{
	return viewer->start->live ? of_page | SCOPE_LIVE : of_page;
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

void viewer_link_site(struct viewer *viewer, const struct profile_site *site)
{
	if (site->type)
		viewer->link = (struct member_link){ analysis_types(site->binary->analysis),
						     site->access };
	else
		viewer_say(viewer, "No type (%s): %s", reason_name(site->reason),
			   reason_meaning(site->reason));
}
