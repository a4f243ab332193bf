// Errors and warnings for the user. They are collected, and printed by diagnostics_flush.
// A second report at one position is dropped with its notes, so a loop does not repeat itself.
#pragma once

#include "base/source.h"

#include <stdio.h>

enum { DIAGNOSTICS_ERROR_LIMIT = 50 };

typedef struct Diagnostics Diagnostics;

typedef enum DiagnosticsStyle {
    DIAGNOSTICS_PLAIN,
    DIAGNOSTICS_COLORED,
    DIAGNOSTICS_JSON,
} DiagnosticsStyle;

Diagnostics *diagnostics_create(Arena *arena);

void diagnostics_error(Diagnostics *diagnostics, Position position, const char *format, ...)
    PRINTF_LIKE(3);

// Reports a warning or hazard that spec/diagnostics names, unless allow() or -Wno- permits it.
// Returns whether it counts as an error.
bool diagnostics_named(Diagnostics *diagnostics, Position position, const char *name,
                       const char *format, ...) PRINTF_LIKE(4);
bool diagnostics_is_allowed(Diagnostics *diagnostics, Position position, const char *name);

// Both add to the last report.
void diagnostics_note(Diagnostics *diagnostics, Position position, const char *format, ...)
    PRINTF_LIKE(3);
void diagnostics_cure(Diagnostics *diagnostics, const char *format, ...) PRINTF_LIKE(2);

// Counts dropped repeats too, so comparing two counts tells whether a step failed.
size_t diagnostics_error_count(const Diagnostics *diagnostics);

// Whether so many errors were reported that work should stop.
bool diagnostics_is_full(const Diagnostics *diagnostics);

// Forgets all that was reported since the mark, for work that is tried and then done again.
typedef struct DiagnosticsMark {
    size_t reports;
    size_t errors;
} DiagnosticsMark;
DiagnosticsMark diagnostics_mark(const Diagnostics *diagnostics);
void diagnostics_rewind(Diagnostics *diagnostics, DiagnosticsMark mark);
// Puts what was reported since the mark in the order of the source.
void diagnostics_sort(Diagnostics *diagnostics, DiagnosticsMark mark);

// Takes what follows -W: NAME, no-NAME, error, error=NAME or all. False if it is none of these.
bool diagnostics_configure(Diagnostics *diagnostics, const char *option);

// The names in spec/diagnostics, as an stb_ds array.
const char *const *diagnostics_names(Diagnostics *diagnostics);
// A line for each: its name, its level and its meaning.
void diagnostics_print_names(Diagnostics *diagnostics, FILE *stream);

// Prints what has not been printed yet.
void diagnostics_flush(Diagnostics *diagnostics, FILE *stream, DiagnosticsStyle style);
