// The command line, parsed once for all subcommands.
#pragma once

#include "codegen/backend.h"

struct CopperWatch;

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
    bool has_frames;
    uint32_t frames; // 0 if not given
    const char **loads;
    const char **calls;
    const char **dumps;
    DiagnosticsStyle style;
    Build *current; // the build that command_new_build made
    Text summary;   // the line that main prints on success, unless --quiet
} Command;

// Prints the message and a pointer to --help, and returns EXIT_STATUS_USAGE.
ExitStatus command_usage_error(const char *format, ...) PRINTF_LIKE(1);

// A build of the command's file, not yet started; see codegen/pipeline.h.
Build *command_new_build(Command *command);

// Compiles a .blit, or loads a .fsb. False after errors.
bool command_open_program(Build *build);

// Whether the command's file is a copper list written by hand, and not a program.
bool command_has_foreign_list(const Command *command);
// Checks that list; `observe` gets its frames, and may be NULL. False after errors.
bool command_run_foreign_list(Command *command, FrameObserver observe, void *context,
                              const struct CopperWatch **watch);

// Does the command's --load, runs MODULE_init, and makes its --call. False after errors.
bool command_prepare_device(Command *command, Build *build, Device *device);

ExitStatus command_build(Command *command);
ExitStatus command_check(Command *command);
ExitStatus command_run(Command *command);
ExitStatus command_profile(Command *command);
ExitStatus command_asm(Command *command);
ExitStatus command_disasm(Command *command);
