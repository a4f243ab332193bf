// From a .blit file to verified output. Each step gives false after reporting errors.
#pragma once

#include "codegen/backend.h"

// Parses, evaluates and compiles, setting the build's program, back end and product.
bool pipeline_compile(Build *build);

// Does nothing under --no-verify but say so.
bool pipeline_verify(Build *build, Text *summary);

// All of it: compiles, verifies, and stages the outputs.
bool pipeline_build(Build *build, Text *summary);

typedef struct OutputFacts {
    const char *name;   // for --emit
    const char *ending; // NULL if no file ending picks the kind
} OutputFacts;

extern const OutputFacts OUTPUT_KINDS[OUTPUT_KIND_COUNT];
