// Warns of a fill whose outline leaves rows with an odd number of dots, which streak to the left.
// It looks at the lines and edges that stand right before the fill, in the same block.
#include "base/array.h"
#include "codegen/blitter/blitter.h"

static bool calls(const IrStatement *statement, BuiltinId builtin) {
    return statement->kind == IR_BUILTIN && statement->call->builtin == builtin;
}

static const IrBuffer *buffer_of(const IrCall *call) {
    return ir_value(call, "into")->region->surface->buffer;
}

// Takes the row out of the stb_ds array if it is there, and else puts it in.
static void toggle(const IrExpression ***rows, const IrExpression *row) {
    for (ptrdiff_t i = 0; i < arrlen(*rows); i++) {
        if (ir_expressions_equal((*rows)[i], row)) {
            arrdelswap(*rows, i);
            return;
        }
    }
    arrput(*rows, row);
}

static void check_fill(Diagnostics *diagnostics, const IrStatement *block,
                       const IrStatement *fill) {
    const IrExpression **loose_ends = NULL;
    const IrStatement *first = fill, *line = NULL;
    for (; first > block && (calls(first - 1, BUILTIN_EDGE) || calls(first - 1, BUILTIN_LINE) ||
                             first[-1].kind == IR_LET);
         first--) {
        const IrStatement *earlier = first - 1;
        if (earlier->kind == IR_LET || buffer_of(earlier->call) != buffer_of(fill->call)) {
            continue;
        }
        if (calls(earlier, BUILTIN_LINE)) {
            line = ir_expressions_equal(ir_integer(earlier->call, "x0"),
                                        ir_integer(earlier->call, "x1"))
                       ? line
                       : earlier;
        } else {
            toggle(&loose_ends, ir_integer(earlier->call, "y0"));
            toggle(&loose_ends, ir_integer(earlier->call, "y1"));
        }
    }
    // Only after an assignment, or at the start, is it sure that no other edges came before.
    const bool is_all = first == block || first[-1].kind == IR_ASSIGNMENT;
    if (line) {
        diagnostics_named(
            diagnostics, fill->position, "open-outline",
            "this fills an outline made by line(), which may have any number of dots in a row");
        diagnostics_note(diagnostics, line->position, "drawn here");
        diagnostics_cure(diagnostics, "draw it with edge(), or use polygon()");
    } else if (is_all && arrlen(loose_ends) > 0) {
        diagnostics_named(
            diagnostics, fill->position, "open-outline",
            "the edges before this fill do not close, so some rows have an odd number of dots");
    }
    arrfree(loose_ends);
}

static void check_block(Diagnostics *diagnostics, const IrStatement *block) {
    FOR_EACH (statement, block) {
        if (calls(statement, BUILTIN_FILL)) {
            check_fill(diagnostics, block, statement);
        }
    }
}

static void check_inner_blocks(void *context, const IrStatement *statement) {
    if (statement->kind == IR_IF) {
        check_block(context, statement->branch.then);
        check_block(context, statement->branch.otherwise);
    } else if (statement->kind == IR_FOR) {
        check_block(context, statement->loop.body);
    } else if (statement->kind == IR_EVERY_FRAME) {
        check_block(context, statement->frames.body);
    } else if (statement->kind == IR_BUILTIN) {
        check_block(context, statement->call->body);
    }
}

static void check_body(Diagnostics *diagnostics, const IrStatement *body) {
    check_block(diagnostics, body);
    ir_walk(body, check_inner_blocks, diagnostics);
}

void blitter_check_outlines(Diagnostics *diagnostics, const IrProgram *program) {
    FOR_EACH (routine, program->routines) {
        check_body(diagnostics, (*routine)->body);
    }
    FOR_EACH (list, program->lists) {
        check_body(diagnostics, (*list)->body);
    }
    if (program->demo) {
        check_body(diagnostics, program->demo->body);
    }
}
