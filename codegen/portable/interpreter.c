#include "codegen/portable/interpreter.h"

#include "base/array.h"

#include <inttypes.h>

static uint64_t fail(Interpreter *interpreter, const char *format, ...) PRINTF_LIKE(2);

static uint64_t fail(Interpreter *interpreter, const char *format, ...) {
    if (!interpreter->has_failed) {
        DeviceFault *fault = interpreter->fault;
        *fault = (DeviceFault){.position = interpreter->position};
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(fault->message, sizeof fault->message, format, arguments);
        va_end(arguments);
    }
    interpreter->has_failed = true;
    return 0;
}

static uint32_t bits_of(const Interpreter *interpreter, TermType type) {
    return type == TERM_WORD ? interpreter->word_bits : type == TERM_UINT64 ? 64 : 32;
}

static uint64_t evaluate_uncut(Interpreter *interpreter, const Term *term);

static uint64_t fail_range(Interpreter *interpreter, const Term *term, uint64_t value) {
    return fail(interpreter, "%s is %" PRId64 ", outside its range of %" PRId64 " to %" PRId64,
                term->kind == TERM_LOCAL ? term->local->hint : "a value", (int64_t)value, term->low,
                term->high);
}

// Most terms are leaves, which take no call.
static inline uint64_t evaluate(Interpreter *interpreter, const Term *term) {
    if (term->kind == TERM_CONSTANT && term->type != TERM_WORD) {
        return (uint64_t)term->low;
    }
    const uint64_t value = term->kind == TERM_LOCAL ? interpreter->locals[term->local->index]
                                                    : evaluate_uncut(interpreter, term);
    if (term->type != TERM_LONG) {
        return bits_of(interpreter, term->type) == 32 ? (uint32_t)value : value;
    }
    const bool is_in_range = (int64_t)value >= term->low && (int64_t)value <= term->high;
    return is_in_range ? value : fail_range(interpreter, term, value);
}

// The units that a load or a store moves.
typedef struct Span {
    uint8_t *bytes; // NULL after a failure
    uint32_t size, unit_size;
} Span;

static Span span_of(Interpreter *interpreter, const Term *load) {
    const Storage *storage = &interpreter->storage[load->buffer->index];
    const int64_t index = (int64_t)evaluate(interpreter, load->operands[0]);
    const uint32_t size =
        load->kind == TERM_UNIT ? storage->unit_size : bits_of(interpreter, load->type) / 8;
    if (index < 0 || index * storage->unit_size + size > storage->count * storage->unit_size) {
        fail(interpreter, "the code reaches element %" PRId64 " of '%s', which has %" PRId64, index,
             load->buffer->name, storage->count);
        return (Span){0};
    }
    return (Span){storage->bytes + index * storage->unit_size, size, storage->unit_size};
}

// What turns the place of a byte in memory into its place in the value.
static uint32_t lane_swap(const Interpreter *interpreter, Span span) {
    return interpreter->is_little_endian ? 0 : span.size - span.unit_size;
}

static uint64_t load(Interpreter *interpreter, const Term *term) {
    const Span span = span_of(interpreter, term);
    const uint32_t swap = lane_swap(interpreter, span);
    uint64_t value = 0;
    for (uint32_t i = 0; i < span.size; i++) {
        value |= (uint64_t)span.bytes[i] << 8 * (i ^ swap);
    }
    return value;
}

static void store(Interpreter *interpreter, const Term *term, uint64_t value) {
    const Span span = span_of(interpreter, term);
    const uint32_t swap = lane_swap(interpreter, span);
    for (uint32_t i = 0; i < span.size; i++) {
        span.bytes[i] = (uint8_t)(value >> 8 * (i ^ swap));
    }
    const Storage *storage = &interpreter->storage[term->buffer->index];
    if (storage->buffer->kind == IR_BUFFER_BITMAP && !storage->buffer->is_internal) {
        interpreter->last_written = storage->buffer;
        interpreter->last_copy = storage->copy + storage->hidden;
    }
}

static uint64_t shift(Interpreter *interpreter, const Term *term, uint64_t a, uint64_t count) {
    const uint32_t bits = bits_of(interpreter, term->type);
    if (term->kind == TERM_ROTATE) {
        return a << (count & (bits - 1)) | a >> ((0 - count) & (bits - 1));
    }
    if (count >= bits) {
        return fail(interpreter, "the code shifts by %" PRId64, (int64_t)count);
    }
    return term->kind == TERM_SHIFT_LEFT ? a << count
           : term->type == TERM_LONG     ? (uint64_t)((int64_t)a >> count)
                                         : a >> count;
}

static uint64_t operate(Interpreter *interpreter, const Term *term) {
    const uint64_t a = evaluate(interpreter, term->operands[0]);
    const uint64_t b = evaluate(interpreter, term->operands[1]);
    const bool is_less = term->operands[0]->type == TERM_LONG ? (int64_t)a < (int64_t)b : a < b;
    switch (term->kind) {
    case TERM_ADD:
        return a + b;
    case TERM_SUBTRACT:
        return a - b;
    case TERM_MULTIPLY:
        return a * b;
    case TERM_DIVIDE:
        return b ? (uint64_t)((int32_t)a / (int32_t)b) : fail(interpreter, "the code divides by 0");
    case TERM_REMAINDER:
        return b ? (uint64_t)((int32_t)a % (int32_t)b) : fail(interpreter, "the code divides by 0");
    case TERM_AND:
        return a & b;
    case TERM_OR:
        return a | b;
    case TERM_XOR:
        return a ^ b;
    case TERM_MINIMUM:
        return is_less ? a : b;
    case TERM_MAXIMUM:
        return is_less ? b : a;
    case TERM_EQUAL:
        return a == b;
    case TERM_NOT_EQUAL:
        return a != b;
    case TERM_LESS:
        return is_less;
    case TERM_LESS_EQUAL:
        return is_less || a == b;
    default:
        return shift(interpreter, term, a, b);
    }
}

static uint64_t evaluate_uncut(Interpreter *interpreter, const Term *term) {
    const Term *const *operands = term->operands;
    switch (term->kind) {
    case TERM_CONSTANT:
        return (uint64_t)term->low;
    case TERM_HIDDEN:
        return interpreter->storage[term->buffer->index].hidden;
    case TERM_WORD_BITS:
        return interpreter->word_bits;
    case TERM_IS_LITTLE_ENDIAN:
        return interpreter->is_little_endian;
    case TERM_UNIT:
    case TERM_PAIR:
    case TERM_UNITS:
        return load(interpreter, term);
    case TERM_CAST:
        return evaluate(interpreter, operands[0]);
    case TERM_COMPLEMENT:
        return ~evaluate(interpreter, operands[0]);
    case TERM_ABSOLUTE: {
        const uint64_t value = evaluate(interpreter, operands[0]);
        return (int64_t)value < 0 ? 0 - value : value;
    }
    case TERM_BOTH:
        return evaluate(interpreter, operands[0]) && evaluate(interpreter, operands[1]);
    case TERM_EITHER:
        return evaluate(interpreter, operands[0]) || evaluate(interpreter, operands[1]);
    case TERM_CHOOSE:
        return evaluate(interpreter, operands[evaluate(interpreter, operands[0]) ? 1 : 2]);
    default:
        return operate(interpreter, term);
    }
}

static void assign(Interpreter *interpreter, const Term *target, uint64_t value) {
    if (target->kind == TERM_LOCAL) {
        interpreter->locals[target->local->index] = value;
    } else if (target->kind == TERM_HIDDEN) {
        interpreter->storage[target->buffer->index].hidden = (uint32_t)value;
    } else {
        store(interpreter, target, value);
    }
}

void interpreter_point(Interpreter *interpreter, const IrBuffer *parameter, Storage whole,
                       uint32_t copy) {
    whole.bytes += (size_t)copy * parameter->size;
    whole.count = term_unit_count(parameter);
    whole.copy += copy;
    whole.hidden = 0;
    interpreter->storage[parameter->index] = whole;
}

static void call(Interpreter *interpreter, const Step *step) {
    const PortableFunction *function = &interpreter->plan->functions[step->routine->index];
    for (size_t i = 0; i < arrlenu(step->arguments); i++) {
        const Term *argument = step->arguments[i];
        if (function->parameters[i]) {
            assign(interpreter, function->parameters[i], evaluate(interpreter, argument));
        } else {
            const uint64_t start = evaluate(interpreter, argument->operands[0]);
            interpreter_point(interpreter, step->routine->parameters[i].buffer,
                              interpreter->storage[argument->buffer->index],
                              (uint32_t)(start / term_unit_count(argument->buffer)));
        }
    }
    interpreter_run(interpreter, function);
    if (step->target) {
        assign(interpreter, step->target, (uint64_t)(int64_t)interpreter->result);
    }
}

static void run_steps(Interpreter *interpreter, const Step *steps);

static void run_loop(Interpreter *interpreter, const Step *step) {
    uint64_t *counter = &interpreter->locals[step->target->local->index];
    *counter = evaluate(interpreter, step->value);
    while (evaluate(interpreter, step->condition) && !interpreter->has_failed) {
        run_steps(interpreter, step->body);
        *counter += evaluate(interpreter, step->increment);
    }
}

static void run_steps(Interpreter *interpreter, const Step *steps) {
    const Step *end = END_OF(steps);
    for (const Step *step = steps; step != end && !interpreter->has_failed; step++) {
        if (--interpreter->steps_left < 0) {
            fail(interpreter, "the call takes too many steps to be checked");
        }
        switch (step->kind) {
        case STEP_DECLARE:
        case STEP_ASSIGN:
            assign(interpreter, step->target, evaluate(interpreter, step->value));
            break;
        case STEP_IF:
            run_steps(interpreter,
                      evaluate(interpreter, step->condition) ? step->body : step->otherwise);
            break;
        case STEP_FOR:
            run_loop(interpreter, step);
            break;
        case STEP_CALL:
            interpreter->position = step->position;
            call(interpreter, step);
            break;
        case STEP_RETURN:
            interpreter->result = (int32_t)evaluate(interpreter, step->value);
            break;
        case STEP_SOURCE:
            interpreter->position = step->position;
            run_steps(interpreter, step->body);
        }
    }
}

bool interpreter_run(Interpreter *interpreter, const PortableFunction *function) {
    FOR_EACH (parameter, function->parameters) {
        if (*parameter) {
            evaluate(interpreter, *parameter);
        }
    }
    run_steps(interpreter, function->body);
    return !interpreter->has_failed;
}
