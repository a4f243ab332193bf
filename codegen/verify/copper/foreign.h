// Copper lists written by hand, as a binary or as assembly source.
#pragma once

#include "codegen/verify/device.h"

typedef struct ForeignList {
    Files *files;
    const Target *target;
    const char *path;     // assembly if it ends in .s, .asm or .i; otherwise a binary
    const char *label;    // where the list starts. NULL is the file's first byte
    const char **defines; // NAME=VALUE, for assembly; stb_ds array
    uint32_t origin;      // of a binary whose pointers refer to itself, if has_origin
    bool has_origin;
    uint32_t frames;       // 0 for as few as show a finished picture
    FrameObserver observe; // may be NULL
    void *context;
    bool ignores_case; // of the names in assembly
    // If set, it gets the machine and its last frame. They last as long as the files' arena.
    const struct CopperWatch **watch;
} ForeignList;

// Runs the list, reports its hazards by source line, and appends to the summary line.
// False after errors; the frames are observed even then, if the list could be loaded.
bool copper_check_foreign(const ForeignList *list, Text *summary);
