/* The advice on a record that goes beyond its order: unread members, cold ones and sparse loops. */
#pragma once

#include <jansson.h>

#include "advice/layout/ranking.h"

/* Gives a few sentences for each. They may hold any bytes. */
void layout_visit_hints(const struct layout_advice *advice,
			void (*visit)(void *context, const char *hint), void *context);
void layout_add_hints_to_json(const struct layout_advice *advice, json_t *object);
