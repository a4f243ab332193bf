// The table of subcommands and options, which parsing and --help both read.
#pragma once

#include "cli/command.h"

typedef struct Subcommand {
    const char *name;
    ExitStatus (*run)(Command *command);
    const char *operands;
    const char *about;
} Subcommand;

// Fills in the command. Gives NULL, and sets *status, if there is nothing to run: after --help,
// --version or a usage error.
const Subcommand *options_parse(Command *command, int count, char **words, ExitStatus *status);
