// Builds a plan's blocks, locals and buffers.
#include "codegen/portable/planner.h"

void planner_add(Planner *planner, Step step) {
    arrput(arrlast(planner->blocks).steps, step);
}

void planner_open(Planner *planner, Step header) {
    arrput(planner->blocks, (OpenBlock){.header = header});
}

void planner_open_if(Planner *planner, const Term *condition) {
    planner_open(planner, (Step){STEP_IF, .condition = condition});
}

void planner_otherwise(Planner *planner) {
    OpenBlock *block = &arrlast(planner->blocks);
    block->header.body = ARENA_FREEZE(planner->arena, block->steps);
    block->steps = NULL;
    block->is_otherwise = true;
}

const Step *planner_close_function(Planner *planner) {
    Step *steps = arrpop(planner->blocks).steps;
    return ARENA_FREEZE(planner->arena, steps);
}

void planner_close(Planner *planner) {
    OpenBlock block = arrlast(planner->blocks);
    *(block.is_otherwise ? &block.header.otherwise : &block.header.body) =
        planner_close_function(planner);
    planner_add(planner, block.header);
}

const Term *planner_new_local(Planner *planner, TermLocal local, const Term *like) {
    local.index = planner->plan->local_count++;
    return term_local(ARENA_CLONE(planner->arena, &local), like);
}

static bool is_plain(const Term *value) {
    if (value->kind == TERM_ADD && value->type == TERM_LONG) {
        return value->operands[0]->kind == TERM_LOCAL && is_plain(value->operands[0]) &&
               value->operands[1]->kind == TERM_CONSTANT;
    }
    return value->kind == TERM_CONSTANT || (value->kind == TERM_LOCAL && !value->local->is_mutable);
}

const Term *planner_let_in(Planner *planner, size_t block, const char *hint, const Term *value) {
    if (is_plain(value)) {
        return value;
    }
    const Term *local = planner_new_local(planner, (TermLocal){.hint = hint}, value);
    arrput(planner->blocks[block].steps, ((Step){STEP_DECLARE, .target = local, .value = value}));
    return local;
}

const Term *planner_let(Planner *planner, const char *hint, const Term *value) {
    return planner_let_in(planner, arrlenu(planner->blocks) - 1, hint, value);
}

static const Term *new_unknown(Planner *planner, TermLocal local, TermType type) {
    const Term unknown = {.type = type, .arena = planner->arena, INT32_MIN, INT32_MAX};
    return planner_new_local(planner, local, &unknown);
}

const Term *planner_variable(Planner *planner, const char *hint, const Term *value) {
    const Term *local = new_unknown(planner, (TermLocal){hint, .is_mutable = true}, value->type);
    planner_add(planner, (Step){STEP_DECLARE, .target = local, .value = value});
    return local;
}

void planner_assign(Planner *planner, const Term *target, const Term *value) {
    if (!term_equals(target, value)) {
        planner_add(planner, (Step){STEP_ASSIGN, .target = target, .value = value});
    }
}

const Term *planner_open_loop(Planner *planner, const char *hint, const Term *first,
                              const Term *end, const Term *step, const Term *is_backward) {
    const bool never_runs = first->low >= end->high;
    if (never_runs || (first->kind == TERM_CONSTANT && term_is(end, first->low + 1))) {
        planner_open_if(planner, term_long(planner->arena, !never_runs));
        return first;
    }
    const Term *counter = new_unknown(planner, (TermLocal){.hint = hint}, TERM_LONG);
    Step loop = {STEP_FOR, .target = counter, first, TERM(counter, LESS, end), step};
    if (is_backward && !term_is(is_backward, 0)) {
        const Term *rounds =
            TERM(TERM(TERM(TERM(end, SUBTRACT, first), ADD, step), SUBTRACT, 1), DIVIDE, step);
        const Term *past =
            planner_let(planner, "past", TERM(first, ADD, TERM(rounds, MULTIPLY, step)));
        const Term *stop = term_choose(is_backward, TERM(first, SUBTRACT, step), past);
        loop.value = term_choose(is_backward, TERM(past, SUBTRACT, step), first);
        loop.condition = TERM(counter, NOT_EQUAL, planner_let(planner, "stop", stop));
        loop.increment = planner_let(planner, "step",
                                     term_choose(is_backward, term_subtract_from(0, step), step));
    }
    planner_open(planner, loop);
    return term_within(counter, first->low, end->high - 1);
}

const Term *planner_open_count(Planner *planner, const char *hint, const Term *count,
                               const Term *is_backward) {
    return planner_open_loop(planner, hint, term_long(planner->arena, 0), count,
                             term_long(planner->arena, 1), is_backward);
}

IrBuffer *planner_add_buffer(Planner *planner, const char *hint, const IrBuffer *shape) {
    IrBuffer *buffer = ARENA_CLONE(planner->arena, shape);
    buffer->index = (uint32_t)arrlen(planner->plan->buffers);
    buffer->name = hint;
    buffer->storage = IR_STORAGE_ZEROED;
    buffer->is_internal = true;
    buffer->is_written = true;
    buffer->is_little_endian = true;
    buffer->copies = 1;
    arrput(planner->plan->buffers, buffer);
    return buffer;
}

const Term *planner_copy_start(Planner *planner, const IrBuffer *buffer) {
    if (buffer->storage == IR_STORAGE_PARAMETER) {
        return term_long(planner->arena, 0);
    }
    const int64_t count = term_unit_count(buffer);
    return TERM(term_leaf(planner->arena, TERM_HIDDEN, buffer), MULTIPLY, count);
}
