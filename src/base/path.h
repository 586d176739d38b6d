/* File names. */
#pragma once

/* Without symbolic links, if the file exists. The caller frees these. */
char *path_resolved(const char *path);
char *path_folder(const char *path);
