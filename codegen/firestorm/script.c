// Writes the script: what the CPU works out and patches before it submits descriptors.
#include "codegen/firestorm/compiler.h"

#include "base/array.h"

static const struct {
    FsbCode code;
    bool may_overflow;
} OPERATORS[IR_OPERATOR_COUNT] = {
    [IR_ADD] = {FSB_ADD, true},
    [IR_SUBTRACT] = {FSB_SUBTRACT, true},
    [IR_MULTIPLY] = {FSB_MULTIPLY, true},
    [IR_DIVIDE] = {FSB_DIVIDE, true},
    [IR_REMAINDER] = {FSB_REMAINDER, false},
    [IR_SHIFT_LEFT] = {FSB_SHIFT_LEFT, true},
    [IR_SHIFT_RIGHT] = {FSB_SHIFT_RIGHT, false},
    [IR_AND] = {FSB_AND, false},
    [IR_OR] = {FSB_OR, false},
    [IR_XOR] = {FSB_XOR, false},
    [IR_MINIMUM] = {FSB_MINIMUM, false},
    [IR_MAXIMUM] = {FSB_MAXIMUM, false},
    [IR_EQUAL] = {FSB_EQUAL, false},
    [IR_NOT_EQUAL] = {FSB_NOT_EQUAL, false},
    [IR_LESS] = {FSB_LESS, false},
    [IR_LESS_EQUAL] = {FSB_LESS_EQUAL, false},
    [IR_GREATER] = {FSB_GREATER, false},
    [IR_GREATER_EQUAL] = {FSB_GREATER_EQUAL, false},
    // These three take a constant as their second operand.
    [IR_NEGATE] = {FSB_MULTIPLY, true},
    [IR_COMPLEMENT] = {FSB_XOR, false},
    [IR_NOT] = {FSB_EQUAL, false},
    [IR_ABSOLUTE] = {FSB_ABSOLUTE, true},
    [IR_MULTIPLY_SHIFT] = {FSB_SHIFT_RIGHT, true},
};

size_t storm_emit(Compiler *compiler, FsbCode code, uint32_t a, uint32_t b) {
    const uint32_t index = storm_record_count(compiler, FSB_SCRIPT);
    if (index == STORM_SCRIPT_LIMIT) {
        storm_error(compiler, "the run-time arithmetic takes more than %d instructions",
                    STORM_SCRIPT_LIMIT);
        compiler->is_past_limit = true;
    }
    storm_add_record(compiler, FSB_SCRIPT, (uint32_t[]){code, a, b});
    return index;
}

void storm_land_jump(Compiler *compiler, size_t jump) {
    uint8_t *script = (uint8_t *)compiler->sections[FSB_SCRIPT].characters;
    bytes_write_little(script + 4 * (jump * FSB_INSTRUCTION_WORDS + FSB_INSTRUCTION_A), 4,
                       storm_record_count(compiler, FSB_SCRIPT));
}

uint32_t storm_cell_of(Compiler *compiler, const IrVariable *variable) {
    uint32_t *cell = &compiler->cells[variable->index];
    *cell = *cell ? *cell : ++compiler->cell_count;
    return *cell - 1;
}

static void push(Compiler *compiler, int64_t value) {
    storm_emit(compiler, FSB_PUSH, (uint32_t)value, 0);
}

// `depth` is how many values already lie on the stack.
static void emit_expression(Compiler *compiler, const IrExpression *expression, uint32_t depth);

static void emit_term(Compiler *compiler, Term term, uint32_t depth);

// words() is big-endian, so a word of a table of bytes is two pieces, the high one first.
static uint32_t piece_size(const IrSurface *column) {
    return MINIMUM(column->depth / 8, ir_buffer_byte_swap(column->buffer) + 1);
}

static Term piece_offset(Compiler *compiler, const IrSurface *column, const IrExpression *index,
                         uint32_t piece) {
    const Term row = storm_term_binary(compiler->arena, IR_MULTIPLY, storm_term(compiler, index),
                                       term_constant(column->stride));
    const Term offset = term_plus(row, column->offset + piece);
    const uint32_t swap = ir_buffer_byte_swap(column->buffer) + 1 - piece_size(column);
    return swap ? storm_term_binary(compiler->arena, IR_XOR, offset, term_constant(swap)) : offset;
}

void storm_emit_store(Compiler *compiler, const IrStore *store) {
    const uint32_t size = piece_size(store->column);
    const uint32_t total = store->column->depth / 8;

    // Both offsets and the value are worked out before the table changes.
    for (uint32_t piece = 0; piece < total; piece += size) {
        emit_term(compiler, piece_offset(compiler, store->column, store->index, piece), 2 * piece);
        emit_expression(compiler, store->value, 2 * piece + 1);
        if (piece + size < total) {
            push(compiler, 8);
            storm_emit(compiler, FSB_SHIFT_RIGHT, 0, 0);
        }
    }
    for (uint32_t piece = 0; piece < total; piece += size) {
        storm_emit(compiler, FSB_WRITE, store->column->buffer->index, size);
    }
}

static void emit_variable(Compiler *compiler, const IrVariable *variable) {
    const uint32_t cell = storm_cell_of(compiler, variable);
    Inputs *inputs = compiler->graph.inputs;
    storm_emit(compiler, FSB_LOAD, cell, 0);
    if (inputs && cell < compiler->graph.job_cells) {
        FOR_EACH (known, inputs->cells) {
            if (*known == cell) {
                return;
            }
        }
        arrput(inputs->cells, cell);
    }
}

static void emit_element(Compiler *compiler, const IrExpression *element, uint32_t depth) {
    const IrSurface *column = element->surface;
    const IrBuffer *table = column->buffer;
    storm_note_look_up(compiler, column);
    const uint32_t size = piece_size(column);
    for (uint32_t piece = 0; piece < column->depth / 8; piece += size) {
        if (piece > 0) {
            push(compiler, 8);
            storm_emit(compiler, FSB_SHIFT_LEFT, 0, 0);
        }
        emit_term(compiler, piece_offset(compiler, column, element->operands[1], piece),
                  depth + piece);
        storm_emit(compiler, FSB_READ, table->index, size);
        if (piece > 0) {
            storm_emit(compiler, FSB_OR, 0, 0);
        }
    }
    if (column->depth > 8 || column->is_signed) {
        storm_emit(compiler, FSB_WRAP, MINIMUM(column->depth, 16), 0);
    }
}

// One arm of a choice. The arm that `&&` or `||` evaluates becomes 0 or 1; the other is `fixed`.
static void emit_arm(Compiler *compiler, const IrExpression *choice, bool is_true, uint32_t depth) {
    if (choice->operation == IR_CHOOSE) {
        emit_expression(compiler, choice->operands[is_true ? 1 : 2], depth);
    } else if (is_true == (choice->operation == IR_LOGICAL_AND)) {
        emit_expression(compiler, choice->operands[1], depth);
        push(compiler, 0);
        storm_emit(compiler, FSB_NOT_EQUAL, 0, 0);
    } else {
        push(compiler, is_true);
    }
}

static void emit_operation(Compiler *compiler, const IrExpression *expression, uint32_t depth) {
    const IrOperator operation = expression->operation;
    emit_expression(compiler, expression->operands[0], depth);
    if (operation == IR_CHOOSE || operation == IR_LOGICAL_AND || operation == IR_LOGICAL_OR) {
        const size_t to_false = storm_emit(compiler, FSB_JUMP_IF_ZERO, 0, 0);
        emit_arm(compiler, expression, true, depth);
        const size_t to_end = storm_emit(compiler, FSB_JUMP, 0, 0);
        storm_land_jump(compiler, to_false);
        emit_arm(compiler, expression, false, depth);
        storm_land_jump(compiler, to_end);
        return;
    }
    if (IR_OPERATORS[operation].operand_count > 1) {
        emit_expression(compiler, expression->operands[1], depth + 1);
    } else if (operation != IR_ABSOLUTE) {
        push(compiler, operation == IR_NOT ? 0 : -1);
    }
    if (operation == IR_MULTIPLY_SHIFT) {
        storm_emit(compiler, FSB_MULTIPLY, 0, 0);
        push(compiler, ir_constant_value(expression->operands[2]));
    }
    storm_emit(compiler, OPERATORS[operation].code, 0, 0);
    if (OPERATORS[operation].may_overflow) {
        storm_emit(compiler, FSB_WRAP, 16, 0);
    }
}

static void emit_expression(Compiler *compiler, const IrExpression *expression, uint32_t depth) {
    if (compiler->is_past_limit) {
        return;
    }
    if (depth + 4 > FSB_STACK_SIZE) { // room for a constant operand, and for a statement's own use
        storm_error(compiler, "this run-time expression nests too deeply for the loader's stack");
        diagnostics_cure(compiler->diagnostics, "give a part of it a name with let");
    } else if (expression->kind == IR_EXPRESSION_CONSTANT) {
        push(compiler, ir_constant_value(expression));
    } else if (expression->kind == IR_EXPRESSION_VARIABLE) {
        emit_variable(compiler, expression->variable);
    } else if (expression->kind == IR_EXPRESSION_ELEMENT) {
        emit_element(compiler, expression, depth);
    } else {
        emit_operation(compiler, expression, depth);
    }
}

static void emit_term(Compiler *compiler, Term term, uint32_t depth) {
    const TermNode *node = term.node;
    if (node && node->kind == TERM_EXPRESSION) {
        emit_expression(compiler, node->expression, depth);
    } else if (node && node->kind == TERM_LOOK_UP) {
        emit_term(compiler, node->operands[0], depth);
        storm_emit(compiler, FSB_READ, node->buffer, 4);
    } else if (node) {
        emit_term(compiler, node->operands[0], depth);
        emit_term(compiler, node->operands[1], depth + 1);
        storm_emit(compiler, OPERATORS[node->operation].code, 0, 0);
    }
    if (!node || term.offset != 0) {
        push(compiler, term.offset);
    }
    if (node && term.offset != 0) {
        storm_emit(compiler, FSB_ADD, 0, 0);
    }
}

void storm_emit_term(Compiler *compiler, Term term) {
    emit_term(compiler, term, 0);
}
