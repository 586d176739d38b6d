/* Prints --help from the tables of commands and options. */
#pragma once

#include <stdio.h>

#include "cli/command.h"

void help_print_command(FILE *stream, const struct command *command);
/* A null ends the list. */
void help_print_overview(FILE *stream, const struct command *const *commands);
