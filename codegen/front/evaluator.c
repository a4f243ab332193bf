// The evaluator's state: its errors, its limits, and the block that it appends to.
#include "codegen/front/evaluator.h"

Evaluator *evaluator_create(Files *files, Syntax *syntax) {
    Arena *arena = files->arena;
    Evaluator *evaluator = ARENA_NEW(arena, Evaluator);
    evaluator->functions = (FunctionContext){arena, files->diagnostics, files, NULL};
    evaluator->arena = arena;
    evaluator->diagnostics = files->diagnostics;
    evaluator->syntax = syntax;
    evaluator->signatures = ARENA_ARRAY(arena, const struct Signature *, BUILTIN_COUNT);
    evaluator->constants = ARENA_ARRAY(arena, const IrExpression *, UINT16_MAX + 1);
    ARENA_OWN_ARRAY(arena, evaluator->bindings);
    return evaluator;
}

Position evaluator_position(const Evaluator *evaluator, const Node *node) {
    return (Position){node->source, evaluator->context.trail, node->span.start,
                      node->span.end - node->span.start};
}

static void report(Evaluator *evaluator, Position position, const char *format, va_list arguments) {
    // A mistake inside a long loop is met again on every round, and must not make that slow.
    enum { STEPS_FOR_AN_ERROR = 100 };
    if (!evaluator->is_stopped) {
        diagnostics_error(evaluator->diagnostics, position, "%s",
                          arena_format_list(evaluator->arena, format, arguments));
    }
    evaluator->pass->steps += STEPS_FOR_AN_ERROR;
    evaluator->is_stopped |= diagnostics_is_full(evaluator->diagnostics);
}

IrValue evaluator_fail(Evaluator *evaluator, const Node *node, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(evaluator, evaluator_position(evaluator, node), format, arguments);
    va_end(arguments);
    return NO_VALUE;
}

IrValue evaluator_fail_at(Evaluator *evaluator, Position position, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(evaluator, position, format, arguments);
    va_end(arguments);
    return NO_VALUE;
}

void evaluator_stop(Evaluator *evaluator, const Node *node, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(evaluator, evaluator_position(evaluator, node), format, arguments);
    va_end(arguments);
    evaluator->is_stopped = true;
}

const char *value_describe(IrValue value) {
    static const char *const KINDS[] = {
        [IR_VALUE_NONE] = "nothing",
        [IR_VALUE_INTEGER] = "an integer",
        [IR_VALUE_REAL] = "a real",
        [IR_VALUE_COLOR] = "a colour",
        [IR_VALUE_STRING] = "a string",
        [IR_VALUE_SEQUENCE] = "a list",
        [IR_VALUE_RANGE] = "a range",
        [IR_VALUE_BUFFER] = "a bitmap",
        [IR_VALUE_REGION] = "a region",
        [IR_VALUE_PIXELS] = "an expression of regions",
        [IR_VALUE_ADDRESS] = "an address",
        [IR_VALUE_PALETTE] = "a palette",
        [IR_VALUE_COPPER] = "a copper list",
        [IR_VALUE_SLOT] = "a slot",
        [IR_VALUE_ROUTINE] = "a routine",
        [IR_VALUE_REGISTER] = "a chip register",
        [IR_VALUE_CALLABLE] = "a function or macro that is not called",
    };
    if (value.kind == IR_VALUE_INTEGER && !value_is_constant(value)) {
        return "a run-time integer";
    }
    const bool is_table = value.kind == IR_VALUE_BUFFER && value.buffer->kind == IR_BUFFER_TABLE;
    return is_table ? "a table" : KINDS[value.kind];
}

IrValue evaluator_mismatch(Evaluator *evaluator, Position position, const char *wanted,
                           IrValue value) {
    if (value.kind == IR_VALUE_NONE) {
        return NO_VALUE;
    }
    evaluator_fail_at(evaluator, position, "expected %s, but this is %s", wanted,
                      value_describe(value));
    if (value.kind == IR_VALUE_ADDRESS && evaluator->context.place & IN_CODE) {
        diagnostics_cure(evaluator->diagnostics,
                         "point(list.slot, address(...)) patches a pointer");
    }
    if (value.kind == IR_VALUE_REAL && strstr(wanted, "integer")) {
        diagnostics_cure(evaluator->diagnostics, "round(), floor() and ceil() make an integer");
    } else if (value.kind == IR_VALUE_PALETTE) {
        diagnostics_cure(evaluator->diagnostics,
                         "a palette is no buffer; `table t: u16 = %s` holds its colours",
                         value.palette->name ? value.palette->name : "NAME");
    }
    return NO_VALUE;
}

bool evaluator_check_limits(Evaluator *evaluator, const Node *node) {
    if (evaluator->depth >= LIMIT_DEPTH) {
        evaluator_stop(evaluator, node,
                       "calls and expressions are nested more than %d deep here; does a recursion "
                       "never end?",
                       LIMIT_DEPTH);
    } else if (evaluator->pass->steps > LIMIT_STEPS) {
        evaluator_stop(evaluator, node, "the program takes more than %d steps to evaluate",
                       LIMIT_STEPS);
    } else if (arena_size(evaluator->arena) > LIMIT_MEMORY) {
        evaluator_stop(evaluator, node, "the program takes more than %d MiB to evaluate",
                       LIMIT_MEMORY >> 20);
    }
    return !evaluator->is_stopped;
}

void evaluator_emit(Evaluator *evaluator, const Node *node, IrStatement statement) {
    if (node) {
        statement.position = evaluator_position(evaluator, node);
    }
    if (++evaluator->pass->statement_count > LIMIT_STATEMENTS) {
        evaluator_fail_at(evaluator, statement.position,
                          "the program expands to more than %d statements", LIMIT_STATEMENTS);
        evaluator->is_stopped = true;
    }
    arrput(evaluator->context.block, statement);
}

IrVariable *evaluator_new_variable(Evaluator *evaluator, const char *name, IrRange range) {
    const IrVariable variable = {name, evaluator->pass->program->variable_count++, range};
    return ARENA_CLONE(evaluator->arena, &variable);
}

const Trail *evaluator_new_trail(Evaluator *evaluator, TrailKind kind, const char *text,
                                 const Node *node) {
    const Trail trail = {kind, text, evaluator_position(evaluator, node)};
    return ARENA_CLONE(evaluator->arena, &trail);
}

bool evaluator_check_place(Evaluator *evaluator, const Node *node, const char *what,
                           IrPlace places) {
    // In the order of IrPlace's bits.
    static const char *const PLACES[] = {"a blit",  "a demo", "a copper list", "a job",
                                         "a graph", "a c2p",  "a test",        "the top of a file"};
    if (evaluator->context.place & places) {
        return true;
    }
    const uint32_t foreign = evaluator->target->family == FAMILY_AMIGA ? IN_JOB | IN_GRAPH
                             : evaluator->target->family == FAMILY_FIRESTORM
                                 ? IN_DEMO | IN_COPPER
                                 : IN_JOB | IN_GRAPH | IN_DEMO | IN_COPPER;
    if (places & ~foreign) {
        places &= ~foreign;
    }
    Text list = {0};
    for (size_t i = 0; i < COUNT_OF(PLACES); i++) {
        const char *joint = !text_length(&list) ? "" : places >> (i + 1) ? ", " : " or ";
        if (places >> i & 1) {
            text_format(&list, "%s%s", joint, PLACES[i]);
        }
    }
    evaluator_fail(evaluator, node, "%s belongs in %s", what, text_finish(&list, evaluator->arena));
    return false;
}
