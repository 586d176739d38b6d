/* What libstdc++ and libc++ put into names that their users never wrote. */
#pragma once

#include "base/text.h"

/*
 * Rewrites the name from `start` to the end of the text, whose arguments are rewritten already.
 * With `is_scope`, "::" and a member will follow.
 */
void library_name_rewrite(struct text *text, size_t start, bool is_scope);
/* The length of the inline and private namespaces that `rest` starts with, inside `scope`. */
size_t library_hidden_scopes(const char *scope, const char *rest);
bool library_has(const char *name);
/* Whether the full name is of a class that users do not name, such as "std::_Vector_base<int>". */
bool library_class_is_private(const char *name);

enum node_role { NOT_OF_NODE, WHOLE_NODE, PART_OF_NODE };

/* What a class is to a container's node, by its rewritten name. */
enum node_role library_node_role(const char *name);
