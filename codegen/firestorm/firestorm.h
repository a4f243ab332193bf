// What the command line needs of the FireStorm target, besides FIRESTORM_BACKEND.
// Each gives false or NULL after reporting an error.
#pragma once

#include "codegen/backend.h"

#include <jansson.h>

// Stands in for pipeline_compile when build->options->path is a .fsb. It sets the back end, the
// product, and a program that has the file's buffers and graphs but no statements.
bool firestorm_load(Build *build);

// Stands in for pipeline_verify after firestorm_load: what can be checked without the source.
bool firestorm_check(Build *build, Text *summary);

bool firestorm_disassemble(Arena *arena, Diagnostics *diagnostics, const char *path, Bytes file,
                           Bytes *text);

// The counters of the last graph that ran on the device; if none has, it runs one frame first.
// Appends the table to `text`. The caller owns the JSON, which docs/firestorm.md describes.
json_t *firestorm_profile(Build *build, Device *device, Text *text);
