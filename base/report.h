// One diagnostic as the user sees it, in text or JSON.
#pragma once

#include "base/diagnostics.h"

typedef enum Severity { SEVERITY_OFF, SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR } Severity;

typedef struct Report {
    Severity severity;
    Position position;
    const char *message;
    const char *name;    // of a named warning or hazard
    const char *cure;    // may be NULL
    struct Report *note; // the first of a chain
} Report;

void report_print(const Report *report, FILE *stream, DiagnosticsStyle style);
