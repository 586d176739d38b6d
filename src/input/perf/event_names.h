/* Names for the events of a recording that ended before perf wrote them down. */
#pragma once

#include <stdint.h>

/* The name that perf would give to these attributes. The caller frees it. */
char *perf_event_default_name(uint32_t type, uint64_t config, uint64_t flags);
