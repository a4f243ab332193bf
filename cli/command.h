// The command line, parsed once for all subcommands.
#pragma once

#include "codegen/backend.h"

// Strings are NULL where the flag is not given, and lists are stb_ds arrays.
typedef struct Command {
    Arena *arena;
    Diagnostics *diagnostics;  // main prints them
    Files *files;              // main commits the staged outputs if the subcommand succeeds
    BuildOptions build;        // build.path is the first operand
    const char **output_paths; // -o
    const char *emit;
    const char *map;
    const char *depfile;
    const char *format;
    const char *cpu;
    const char *listing;
    const char *label; // of a hand-written copper list
    bool shortens_branches;
    bool is_json;
    bool is_watching;
    uint32_t frames; // 0 if not given
    const char **loads;
    const char **calls;
    const char **dumps;
    Text summary; // the line that main prints on success, unless --quiet
} Command;

// Prints the message and a pointer to --help, and returns EXIT_STATUS_USAGE.
ExitStatus command_usage_error(const char *format, ...) PRINTF_LIKE(1);

// A build of the command's file, not yet started; see codegen/pipeline.h.
Build *command_new_build(Command *command);

ExitStatus command_build(Command *command);
ExitStatus command_check(Command *command);
ExitStatus command_run(Command *command);
ExitStatus command_profile(Command *command);
ExitStatus command_asm(Command *command);
ExitStatus command_disasm(Command *command);
