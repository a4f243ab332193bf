// Diagnostics about the current line.
#include "asm/assembly/assembly.h"

#include <inttypes.h>

// Trails are made only when something points into a frame, which few macro calls see.
static const Trail *trail_of(Assembly *assembly, size_t depth) {
    Frame *frame = &assembly->frames[depth];
    if (!frame->trail && depth > 0) {
        frame->trail = trail_of(assembly, depth - 1);
        if (frame->trail_text) {
            Trail trail = {TRAIL_EXPANSION, frame->trail_text, frame->caller};
            trail.position.trail = frame->trail;
            frame->trail = ARENA_CLONE(assembly->arena, &trail);
        }
    }
    return frame->trail;
}

Position asm_position_in_line(const Assembly *assembly, Span span) {
    const Statement *statement = &assembly->statement;
    Position position = statement->position;
    // Past a macro argument the columns have moved, so the rest of the line is marked.
    const uint32_t start = MINIMUM(span.start, statement->exact_length);
    position.offset += start;
    position.length =
        span.end <= statement->exact_length ? span.end - start : position.length - start;
    return position;
}

Position asm_position(Assembly *assembly, Span span) {
    Position position = asm_position_in_line(assembly, span);
    if (arrlen(assembly->frames) > 0) {
        position.trail = trail_of(assembly, arrlenu(assembly->frames) - 1);
    }
    return position;
}

static void note_expansion(Assembly *assembly) {
    const Statement *statement = &assembly->statement;
    if (statement->exact_length < statement->position.length) {
        Span line = {0, statement->length};
        while (line.start < line.end && statement->text[line.start] <= ' ') {
            line.start++;
        }
        diagnostics_note(assembly->diagnostics, (Position){0},
                         "with its arguments, the line is: %.*s", SPAN_TEXT(assembly, line));
    }
}

enum { KEPT_FAULT_LIMIT = 20000 };

// A source can repeat one fault millions of times.
static bool may_report(Assembly *assembly) {
    return !assembly->is_abandoned && !diagnostics_is_full(assembly->diagnostics) &&
           assembly->pass.report_count++ < REPORT_LIMIT;
}

bool asm_error(Assembly *assembly, Span span, const char *format, ...) {
    Statement *statement = &assembly->statement;
    const bool is_kept = assembly->options->keeps_faults;
    if (is_kept && !statement->fault && assembly->pass.report_count++ >= KEPT_FAULT_LIMIT) {
        asm_refuse(assembly, span, "lines that do not assemble", KEPT_FAULT_LIMIT);
    }
    if (is_kept ? statement->fault != NULL : !may_report(assembly)) {
        return false;
    }
    va_list arguments;
    va_start(arguments, format);
    const char *message =
        arena_format_list(is_kept ? assembly->arena : assembly->scratch, format, arguments);
    va_end(arguments);
    if (is_kept) {
        statement->fault = message;
        statement->mapped_position = asm_position(assembly, span);
        return false;
    }
    diagnostics_error(assembly->diagnostics, asm_position(assembly, span), "%s", message);
    note_expansion(assembly);
    return true;
}

bool asm_warn(Assembly *assembly, Span span, const char *name, const char *format, ...) {
    if (assembly->pass.warning_count++ >= REPORT_LIMIT) {
        return false;
    }
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_format_list(assembly->scratch, format, arguments);
    va_end(arguments);
    diagnostics_named(assembly->diagnostics, asm_position(assembly, span), name, "%s", message);
    return true;
}

void asm_refuse(Assembly *assembly, Span span, const char *what, uint64_t limit) {
    if (!assembly->is_abandoned) {
        // The pass stops short, so names further down would seem undefined.
        diagnostics_rewind(assembly->diagnostics, assembly->mark);
        diagnostics_error(assembly->diagnostics, asm_position(assembly, span),
                          "this passes the limit of %" PRIu64 " %s", limit, what);
    }
    assembly->is_abandoned = true;
}
