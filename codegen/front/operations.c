// Operators on integers, reals and other plain values. pixels.c has those on regions.
#include "codegen/front/evaluator.h"

#include <math.h>

static IrValue reject(Evaluator *evaluator, Position position, IrOperator operation,
                      const IrValue operands[3]) {
    const char *spelling = IR_OPERATORS[operation].spelling;
    if (IR_OPERATORS[operation].operand_count == 1) {
        return evaluator_fail_at(evaluator, position, "'%s' cannot be applied to %s", spelling,
                                 value_describe(operands[0]));
    }
    const size_t first = operation == IR_CHOOSE;
    evaluator_fail_at(evaluator, position, "'%s' cannot join %s and %s", spelling,
                      value_describe(operands[first]), value_describe(operands[first + 1]));
    if (operands[0].kind == IR_VALUE_REAL || operands[1].kind == IR_VALUE_REAL) {
        diagnostics_cure(evaluator->diagnostics, "round(), floor() and ceil() make an integer");
    } else if (operands[0].kind == IR_VALUE_ADDRESS) {
        diagnostics_cure(evaluator->diagnostics,
                         "name the place itself: address(b[x, y]) or address(words(t, offset: n))");
    }
    return NO_VALUE;
}

static IrValue apply_to_constants(Evaluator *evaluator, Position position, IrOperator operation,
                                  const IrValue operands[3]) {
    const int64_t numbers[3] = {operands[0].number, operands[1].number, operands[2].number};
    int64_t result = 0;
    const char *problem = ir_apply(operation, numbers, &result);
    return problem ? evaluator_fail_at(evaluator, position, "%s", problem)
                   : ir_number_value(result);
}

static bool check_right_operand(Evaluator *evaluator, Position position,
                                const IrExpression *draft) {
    const IrOperator operation = draft->operation;
    const bool divides = operation == IR_DIVIDE || operation == IR_REMAINDER;
    const bool shifts = operation == IR_SHIFT_LEFT || operation == IR_SHIFT_RIGHT;
    const IrRange range = divides || shifts ? draft->operands[1]->range : (IrRange){1, 1};
    if (divides && range.low == 0 && range.high == 0) {
        evaluator_fail_at(evaluator, position, "division by zero");
        return false;
    }
    if (shifts && !draft->is_wide && (range.high < 0 || range.low > 15)) {
        evaluator_fail_at(evaluator, position, "a run-time shift count must be from 0 to 15");
        return false;
    }
    return true;
}

// A constant from $8000 to $ffff is a bit pattern, which is no good where the sign counts.
static bool ignores_sign(IrOperator operation) {
    return operation == IR_ADD || operation == IR_SUBTRACT || operation == IR_MULTIPLY ||
           operation == IR_SHIFT_LEFT || operation == IR_AND || operation == IR_OR ||
           operation == IR_XOR || operation == IR_EQUAL || operation == IR_NOT_EQUAL ||
           operation >= IR_LOGICAL_AND;
}

static IrValue apply_at_run_time(Evaluator *evaluator, Position position, IrOperator operation,
                                 const IrValue operands[3]) {
    IrExpression draft = {.operation = operation, .is_wide = evaluator->context.place == IN_TEST};
    for (size_t i = 0; i < IR_OPERATORS[operation].operand_count; i++) {
        draft.operands[i] = draft.is_wide ? value_to_element(evaluator, position, operands[i], NULL)
                                          : value_to_integer(evaluator, position, operands[i],
                                                             ignores_sign(operation));
        if (!draft.operands[i]) {
            return NO_VALUE;
        }
    }
    if (!check_right_operand(evaluator, position, &draft)) {
        return NO_VALUE;
    }
    if (draft.is_wide || (operation >= IR_DIVIDE && operation <= IR_SHIFT_RIGHT)) {
        draft.position = ARENA_CLONE(evaluator->arena, &position);
    }
    const IrExpression *result = ir_operation(evaluator->arena, draft);
    if (result->size > LIMIT_TREE) {
        evaluator_fail_at(evaluator, position, "a run-time expression may have at most %d parts",
                          LIMIT_TREE);
        diagnostics_cure(evaluator->diagnostics, "name some of them with `let`");
        return NO_VALUE;
    }
    return value_of_expression(result);
}

static IrValue apply_to_reals(Evaluator *evaluator, Position position, IrOperator operation,
                              const IrValue operands[3]) {
    const double a =
        operands[0].kind == IR_VALUE_REAL ? operands[0].real : (double)operands[0].number;
    const double b =
        operands[1].kind == IR_VALUE_REAL ? operands[1].real : (double)operands[1].number;
    if (operation >= IR_EQUAL && operation <= IR_GREATER_EQUAL) {
        const IrValue order[3] = {ir_number_value((a > b) - (a < b)), ir_number_value(0)};
        return apply_to_constants(evaluator, position, operation, order);
    }
    double result = 0;
    // clang-format off
    switch (operation) {
    case IR_NEGATE:    result = -a;         break;
    case IR_ABSOLUTE:  result = fabs(a);    break;
    case IR_ADD:       result = a + b;      break;
    case IR_SUBTRACT:  result = a - b;      break;
    case IR_MULTIPLY:  result = a * b;      break;
    case IR_DIVIDE:    result = a / b;      break;
    case IR_REMAINDER: result = fmod(a, b); break;
    case IR_MINIMUM:   result = fmin(a, b); break;
    case IR_MAXIMUM:   result = fmax(a, b); break;
    default:           return reject(evaluator, position, operation, operands);
    }
    // clang-format on
    return isfinite(result)
               ? (IrValue){IR_VALUE_REAL, .real = result}
               : evaluator_fail_at(evaluator, position,
                                   b == 0 ? "division by zero" : "the result is too large");
}

static IrValue concatenate(Evaluator *evaluator, Position position, IrValue a, IrValue b) {
    const bool are_strings = a.kind == IR_VALUE_STRING;
    const size_t length =
        are_strings ? strlen(a.string) + strlen(b.string) : arrlenu(a.items) + arrlenu(b.items);
    if (length > LIMIT_LIST || arena_size(evaluator->arena) + length * sizeof a > LIMIT_MEMORY) {
        return evaluator_fail_at(evaluator, position, "this list or string is too long to hold");
    }
    evaluator->pass->steps += length;
    if (are_strings) {
        a.string = arena_format(evaluator->arena, "%s%s", a.string, b.string);
        return a;
    }
    IrValue *items = NULL;
    FOR_EACH (item, a.items) {
        arrput(items, *item);
    }
    FOR_EACH (item, b.items) {
        arrput(items, *item);
    }
    return value_of_items(evaluator, items);
}

static IrValue apply_to_others(Evaluator *evaluator, Position position, IrOperator operation,
                               const IrValue operands[3]) {
    const IrValue a = operands[0];
    const IrValue b = operands[1];
    const bool compares = operation == IR_EQUAL || operation == IR_NOT_EQUAL;
    uint32_t colors[2];
    if (operation == IR_ADD && a.kind == b.kind &&
        (a.kind == IR_VALUE_SEQUENCE || a.kind == IR_VALUE_STRING)) {
        return concatenate(evaluator, position, a, b);
    }
    if (compares && a.kind == IR_VALUE_STRING && b.kind == IR_VALUE_STRING) {
        return ir_number_value((strcmp(a.string, b.string) == 0) == (operation == IR_EQUAL));
    }
    if (compares && (a.kind == IR_VALUE_COLOR || b.kind == IR_VALUE_COLOR)) {
        return value_to_color(evaluator, position, a, &colors[0]) &&
                       value_to_color(evaluator, position, b, &colors[1])
                   ? ir_number_value((colors[0] == colors[1]) == (operation == IR_EQUAL))
                   : NO_VALUE;
    }
    return reject(evaluator, position, operation, operands);
}

// A colour beside a run-time integer becomes what its destination holds, or else $RGB.
static IrValue as_element(Evaluator *evaluator, Position position, IrValue color, IrValue other) {
    const bool is_read = other.kind == IR_VALUE_INTEGER && other.expression &&
                         other.expression->kind == IR_EXPRESSION_ELEMENT;
    const IrSurface *surface = is_read ? other.expression->surface : evaluator->context.destination;
    return surface ? value_of_expression(value_to_element(evaluator, position, color, surface))
                   : ir_number_value(ir_color_to_12_bits(color.color));
}

static IrValue apply_with_colors(Evaluator *evaluator, Position position, IrOperator operation,
                                 const IrValue operands[3]) {
    IrValue converted[3];
    for (size_t i = 0; i < 3; i++) {
        converted[i] = operands[i].kind == IR_VALUE_COLOR
                           ? as_element(evaluator, position, operands[i], operands[i == 0])
                           : operands[i];
    }
    return operations_apply(evaluator, position, operation, converted);
}

IrValue operations_apply(Evaluator *evaluator, Position position, IrOperator operation,
                         const IrValue operands[3]) {
    uint32_t kinds = 0;
    bool is_run_time = false;
    bool is_variable = false;
    bool has_pixels = false;
    for (size_t i = 0; i < IR_OPERATORS[operation].operand_count; i++) {
        const bool is_integer = operands[i].kind == IR_VALUE_INTEGER;
        kinds |= 1U << operands[i].kind;
        is_run_time |= is_integer && operands[i].expression;
        is_variable |= is_integer && operands[i].expression && !value_is_constant(operands[i]);
        has_pixels |= !is_integer && pixels_is_operand(operands[i]);
    }
    if (kinds == 1U << IR_VALUE_INTEGER) {
        return (is_run_time ? apply_at_run_time : apply_to_constants)(evaluator, position,
                                                                      operation, operands);
    }
    if (kinds & 1U << IR_VALUE_NONE) {
        return NO_VALUE;
    }
    if (has_pixels) {
        return pixels_apply(evaluator, position, operation, operands);
    }
    const uint32_t others = kinds & ~(1U << IR_VALUE_INTEGER);
    if (others == 1U << IR_VALUE_COLOR && is_variable) {
        return apply_with_colors(evaluator, position, operation, operands);
    }
    return (others == 1U << IR_VALUE_REAL && !is_variable ? apply_to_reals : apply_to_others)(
        evaluator, position, operation, operands);
}

IrValue operations_binary(Evaluator *evaluator, Position position, IrOperator operation, IrValue a,
                          IrValue b) {
    const IrValue operands[3] = {a, b};
    return operations_apply(evaluator, position, operation, operands);
}

// An even condition is true between integers, as in C, but false between an assignment's regions.
// In a fn the second branch is looked at only if it has to be, since it may be a recursion.
static IrValue choose_by_even(Evaluator *evaluator, Node *node, IrValue condition) {
    const Context *context = &evaluator->context;
    const IrValue first = evaluate(evaluator, node->operands[1]);
    if (!pixels_is_operand(first) && context->first_visible != context->destination_scope) {
        return first;
    }
    const IrValue second = evaluate(evaluator, node->operands[2]);
    if (!pixels_is_operand(first) && !pixels_is_operand(second)) {
        return first;
    }
    return operations_apply(evaluator, evaluator_position(evaluator, node), IR_CHOOSE,
                            (const IrValue[3]){condition, first, second});
}

// With a constant first operand, && || and ?: leave the operand that they skip unevaluated.
static IrValue evaluate_shortcut(Evaluator *evaluator, Node *node, bool is_true) {
    if (node->operation == IR_CHOOSE) {
        return evaluate(evaluator, node->operands[is_true ? 1 : 2]);
    }
    if (is_true == (node->operation == IR_LOGICAL_OR)) {
        return ir_number_value(is_true);
    }
    return operations_binary(evaluator, evaluator_position(evaluator, node), IR_NOT_EQUAL,
                             evaluate_condition(evaluator, node->operands[1]), ir_number_value(0));
}

static bool is_plain_number(const IrValue *value) {
    return value->kind == IR_VALUE_INTEGER && !value->expression;
}

// A picture drawn by a formula spends its time here.
static IrValue evaluate_binary(Evaluator *evaluator, Node *node) {
    const IrValue a = evaluate(evaluator, node->operands[0]);
    const IrValue b = evaluate(evaluator, node->operands[1]);
    int64_t result = 0;
    if (is_plain_number(&a) && is_plain_number(&b) &&
        !ir_apply(node->operation, (const int64_t[3]){a.number, b.number}, &result)) {
        return ir_number_value(result);
    }
    return operations_binary(evaluator, evaluator_position(evaluator, node), node->operation, a, b);
}

IrValue operations_evaluate(Evaluator *evaluator, Node *node) {
    const IrOperator operation = node->operation;
    if (operation < IR_LOGICAL_AND && node->operands[1]) {
        return evaluate_binary(evaluator, node);
    }
    const bool may_skip = operation >= IR_LOGICAL_AND;
    IrValue operands[3] = {evaluate(evaluator, node->operands[0])};
    if (may_skip && operands[0].kind == IR_VALUE_NONE) {
        return NO_VALUE; // evaluating both sides might recurse without end
    }
    if (may_skip && value_is_constant(operands[0])) {
        const int64_t number = operands[0].number;
        return operation == IR_CHOOSE && number && number % 2 == 0 && evaluator->context.destination
                   ? choose_by_even(evaluator, node, operands[0])
                   : evaluate_shortcut(evaluator, node, number != 0);
    }
    const bool was_guarded = evaluator->context.is_guarded;
    evaluator->context.is_guarded |= may_skip;
    for (size_t i = 1; i < 3 && node->operands[i]; i++) {
        operands[i] = evaluate(evaluator, node->operands[i]);
    }
    evaluator->context.is_guarded = was_guarded;
    return operations_apply(evaluator, evaluator_position(evaluator, node), operation, operands);
}
