#include "base/diagnostics.h"

#include "base/array.h"
#include "base/embedded.h"
#include "base/report.h"
#include "base/yaml.h"

enum { WARNING_LIMIT = 200 };

struct Diagnostics {
    Arena *arena;
    Report *reports;
    size_t printed;
    size_t error_count;
    size_t kept_errors;
    bool last_was_dropped;
    bool warnings_are_errors;
    const char **names;   // loaded on first use
    Severity *severities; // in step with names
    const char **meanings;
};

Diagnostics *diagnostics_create(Arena *arena) {
    Diagnostics *diagnostics = ARENA_NEW(arena, Diagnostics);
    diagnostics->arena = arena;
    ARENA_OWN_ARRAY(arena, diagnostics->reports);
    ARENA_OWN_ARRAY(arena, diagnostics->names);
    ARENA_OWN_ARRAY(arena, diagnostics->severities);
    ARENA_OWN_ARRAY(arena, diagnostics->meanings);
    return diagnostics;
}

static void load_names_from(Diagnostics *diagnostics, const char *path) {
    const YamlNode *table = yaml_built_in(diagnostics->arena, path);
    FOR_EACH (entry, table->children) {
        const char *level = yaml_get(entry, "level")->text;
        const Severity severity = strcmp(level, "hazard") == 0    ? SEVERITY_ERROR
                                  : strcmp(level, "warning") == 0 ? SEVERITY_WARNING
                                                                  : SEVERITY_OFF;
        arrput(diagnostics->names, entry->key);
        arrput(diagnostics->severities, severity);
        arrput(diagnostics->meanings, yaml_get(entry, "meaning")->text);
    }
}

const char *const *diagnostics_names(Diagnostics *diagnostics) {
    if (!diagnostics->names) {
        const char *const *paths = embedded_list(diagnostics->arena, "spec/diagnostics/");
        FOR_EACH (path, paths) {
            load_names_from(diagnostics, *path);
        }
    }
    return diagnostics->names;
}

void diagnostics_print_names(Diagnostics *diagnostics, FILE *stream) {
    const char *const *names = diagnostics_names(diagnostics);
    for (ptrdiff_t i = 0; i < arrlen(names); i++) {
        const Severity severity = diagnostics->severities[i];
        fprintf(stream, "%-22s %-8s %s\n", names[i],
                severity == SEVERITY_ERROR ? "hazard"
                : severity == SEVERITY_OFF ? "off"
                                           : "warning",
                diagnostics->meanings[i]);
    }
}

static Severity *find_severity(Diagnostics *diagnostics, const char *name) {
    const char *const *names = diagnostics_names(diagnostics);
    FOR_EACH (known, names) {
        if (strcmp(*known, name) == 0) {
            return &diagnostics->severities[known - names];
        }
    }
    return NULL;
}

static bool repeats(const Report *old, const Report *report) {
    const Position a = position_for_user(old->position);
    const Position b = position_for_user(report->position);
    if (old->severity != report->severity || a.offset != b.offset) {
        return false;
    }
    if (position_line(a) == 0 && position_line(b) == 0) {
        // Each position_of_file() has a source of its own.
        const bool is_same_file = a.source && b.source ? strcmp(a.source->path, b.source->path) == 0
                                                       : a.source == b.source;
        return is_same_file && strcmp(old->message, report->message) == 0;
    }
    if (a.source != b.source) {
        return false;
    }
    return old->name && report->name ? strcmp(old->name, report->name) == 0
                                     : old->name == report->name;
}

static void add(Diagnostics *diagnostics, Report report) {
    const bool is_error = report.severity == SEVERITY_ERROR;
    diagnostics->error_count += is_error;
    diagnostics->last_was_dropped = diagnostics_is_full(diagnostics) ||
                                    (!is_error && arrlen(diagnostics->reports) >= WARNING_LIMIT);
    FOR_EACH (old, diagnostics->reports) {
        diagnostics->last_was_dropped |= repeats(old, &report);
    }
    if (!diagnostics->last_was_dropped) {
        diagnostics->kept_errors += is_error;
        arrput(diagnostics->reports, report);
    }
}

#define FORMAT_MESSAGE(message, diagnostics, format)                                               \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    const char *message = arena_format_list((diagnostics)->arena, format, arguments);              \
    va_end(arguments)

void diagnostics_error(Diagnostics *diagnostics, Position position, const char *format, ...) {
    FORMAT_MESSAGE(message, diagnostics, format);
    add(diagnostics, (Report){SEVERITY_ERROR, position, .message = message});
}

bool diagnostics_is_allowed(Diagnostics *diagnostics, Position position, const char *name) {
    const Severity *severity = find_severity(diagnostics, name);
    if (!severity) {
        FAULT("spec/diagnostics does not name '%s'", name);
    }
    return *severity == SEVERITY_OFF || position_allows(position, name);
}

bool diagnostics_named(Diagnostics *diagnostics, Position position, const char *name,
                       const char *format, ...) {
    if (diagnostics_is_allowed(diagnostics, position, name)) {
        diagnostics->last_was_dropped = true;
        return false;
    }
    const Severity severity =
        diagnostics->warnings_are_errors ? SEVERITY_ERROR : *find_severity(diagnostics, name);
    FORMAT_MESSAGE(message, diagnostics, format);
    add(diagnostics, (Report){severity, position, .message = message, .name = name});
    return severity == SEVERITY_ERROR;
}

void diagnostics_note(Diagnostics *diagnostics, Position position, const char *format, ...) {
    if (diagnostics->last_was_dropped) {
        return;
    }
    FORMAT_MESSAGE(message, diagnostics, format);
    Report *last = &arrlast(diagnostics->reports);
    while (last->note) {
        last = last->note;
    }
    const Report note = {SEVERITY_NOTE, position, .message = message};
    last->note = ARENA_CLONE(diagnostics->arena, &note);
}

void diagnostics_cure(Diagnostics *diagnostics, const char *format, ...) {
    if (!diagnostics->last_was_dropped) {
        FORMAT_MESSAGE(cure, diagnostics, format);
        arrlast(diagnostics->reports).cure = cure;
    }
}

size_t diagnostics_error_count(const Diagnostics *diagnostics) {
    return diagnostics->error_count;
}

bool diagnostics_is_full(const Diagnostics *diagnostics) {
    return diagnostics->kept_errors >= DIAGNOSTICS_ERROR_LIMIT;
}

DiagnosticsMark diagnostics_mark(const Diagnostics *diagnostics) {
    return (DiagnosticsMark){arrlenu(diagnostics->reports), diagnostics->error_count};
}

void diagnostics_rewind(Diagnostics *diagnostics, DiagnosticsMark mark) {
    while (arrlenu(diagnostics->reports) > mark.reports) {
        diagnostics->kept_errors -= arrpop(diagnostics->reports).severity == SEVERITY_ERROR;
    }
    diagnostics->error_count = mark.errors;
    diagnostics->last_was_dropped = true;
}

// Reports are few, and those of different files keep their order.
void diagnostics_sort(Diagnostics *diagnostics, DiagnosticsMark mark) {
    Report *reports = diagnostics->reports;
    for (size_t next = mark.reports; next < arrlenu(reports); next++) {
        const Report report = reports[next];
        const Position position = position_for_user(report.position);
        size_t at = next;
        for (; at > mark.reports; at--) {
            const Position before = position_for_user(reports[at - 1].position);
            if (before.source != position.source || before.offset <= position.offset) {
                break;
            }
            reports[at] = reports[at - 1];
        }
        reports[at] = report;
    }
    diagnostics->last_was_dropped = true;
}

static void enable(Severity *severity) {
    *severity = *severity == SEVERITY_OFF ? SEVERITY_WARNING : *severity;
}

bool diagnostics_configure(Diagnostics *diagnostics, const char *option) {
    if (strcmp(option, "error") == 0 || strcmp(option, "no-error") == 0) {
        diagnostics->warnings_are_errors = option[0] == 'e';
        return true;
    }
    if (strcmp(option, "all") == 0) {
        diagnostics_names(diagnostics);
        FOR_EACH (severity, diagnostics->severities) {
            enable(severity);
        }
        return true;
    }
    const bool is_off = strncmp(option, "no-", 3) == 0;
    const bool is_error = strncmp(option, "error=", 6) == 0;
    Severity *severity = find_severity(diagnostics, option + (is_off ? 3 : is_error ? 6 : 0));
    if (severity && (is_off || is_error)) {
        *severity = is_off ? SEVERITY_OFF : SEVERITY_ERROR;
    } else if (severity) {
        enable(severity);
    }
    return severity != NULL;
}

void diagnostics_flush(Diagnostics *diagnostics, FILE *stream, DiagnosticsStyle style) {
    const bool has_news = diagnostics->printed < arrlenu(diagnostics->reports);
    for (; diagnostics->printed < arrlenu(diagnostics->reports); diagnostics->printed++) {
        report_print(&diagnostics->reports[diagnostics->printed], stream, style);
    }
    if (has_news && diagnostics_is_full(diagnostics)) {
        const Report stop = {SEVERITY_NOTE, .message = "there are too many errors to go on"};
        report_print(&stop, stream, style);
    }
    diagnostics->last_was_dropped = true;
}
