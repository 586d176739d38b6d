/* A report as a file for other programs. A failed write shows in the stream's error flag. */
#pragma once

#include "render/report/contents.h"

/* One page that loads nothing and runs no script. It needs the lines of its types' sites. */
void export_html(const struct report *report, FILE *stream);
/* A gzipped profile.proto, whose stacks go from type to member to function. */
void export_pprof(const struct report *report, FILE *stream);

/* Whether a file that starts with these bytes is such an export. Every export is longer. */
enum { EXPORT_START_SIZE = 48 };
bool export_starts_html(const char start[EXPORT_START_SIZE]);
bool export_starts_pprof(const char start[EXPORT_START_SIZE]);
