// The built-in functions on numbers and lists.
#include "base/random.h"
#include "codegen/front/evaluator.h"

#include <math.h>

static IrValue real_result(FunctionContext *context, const IrCall *call, double result) {
    return isfinite(result) ? (IrValue){IR_VALUE_REAL, .real = result}
                            : evaluator_fail_at(evaluator_of(context), call->position,
                                                "%s has no value for this argument",
                                                BUILTINS[call->builtin].name);
}

IrValue function_of_real(FunctionContext *context, const IrCall *call) {
    static double (*const FUNCTIONS[BUILTIN_COUNT])(double x) = {
        [BUILTIN_SIN] = sin,   [BUILTIN_COS] = cos,   [BUILTIN_TAN] = tan,
        [BUILTIN_ASIN] = asin, [BUILTIN_ACOS] = acos, [BUILTIN_ATAN] = atan,
        [BUILTIN_SQRT] = sqrt, [BUILTIN_EXP] = exp,   [BUILTIN_LOG] = log,
    };
    return real_result(context, call, FUNCTIONS[call->builtin](call->arguments[0].value.real));
}

IrValue function_of_two_reals(FunctionContext *context, const IrCall *call) {
    return real_result(context, call,
                       (call->builtin == BUILTIN_POW ? pow : atan2)(call->arguments[0].value.real,
                                                                    call->arguments[1].value.real));
}

IrValue function_rounding(FunctionContext *context, const IrCall *call) {
    const IrArgument *x = &call->arguments[0];
    if (x->value.kind != IR_VALUE_REAL) {
        return x->value.kind == IR_VALUE_INTEGER
                   ? x->value
                   : evaluator_mismatch(evaluator_of(context), x->position, "a number", x->value);
    }
    const double whole = (call->builtin == BUILTIN_ROUND   ? round
                          : call->builtin == BUILTIN_FLOOR ? floor
                                                           : ceil)(x->value.real);
    return fabs(whole) < 0x1p63 ? ir_number_value((int64_t)whole)
                                : evaluator_fail_at(evaluator_of(context), call->position,
                                                    "the result does not fit in 64 bits");
}

IrValue function_abs(FunctionContext *context, const IrCall *call) {
    const IrValue operands[3] = {call->arguments[0].value};
    return operations_apply(evaluator_of(context), call->position, IR_ABSOLUTE, operands);
}

IrValue function_extreme(FunctionContext *context, const IrCall *call) {
    Evaluator *evaluator = evaluator_of(context);
    const IrValue *values = call->arguments[0].value.items;
    values = arrlen(values) == 1 && values[0].kind == IR_VALUE_SEQUENCE ? values[0].items : values;
    if (!values) {
        return evaluator_fail_at(evaluator, call->position, "%s needs at least one number",
                                 BUILTINS[call->builtin].name);
    }
    IrValue extreme = values[0];
    evaluator->pass->steps += arrlenu(values);
    for (ptrdiff_t i = 1; i < arrlen(values); i++) {
        extreme = operations_binary(evaluator, call->position,
                                    call->builtin == BUILTIN_MIN ? IR_MINIMUM : IR_MAXIMUM, extreme,
                                    values[i]);
    }
    return extreme;
}

IrValue function_clamp(FunctionContext *context, const IrCall *call) {
    Evaluator *evaluator = evaluator_of(context);
    const IrValue raised = operations_binary(evaluator, call->position, IR_MAXIMUM,
                                             *ir_value(call, "x"), *ir_value(call, "low"));
    return operations_binary(evaluator, call->position, IR_MINIMUM, raised,
                             *ir_value(call, "high"));
}

IrValue function_scale(FunctionContext *context, const IrCall *call) {
    const IrValue operands[3] = {*ir_value(call, "a"), *ir_value(call, "b"),
                                 *ir_value(call, "shift")};
    return operations_apply(evaluator_of(context), call->position, IR_MULTIPLY_SHIFT, operands);
}

IrValue function_noise(FunctionContext *context, const IrCall *call) {
    (void)context;
    Random random = {(uint64_t)ir_number(call, "seed")};
    random.state = random_next(&random) + (uint64_t)ir_number(call, "index");
    return ir_number_value((int64_t)(random_next(&random) % (uint64_t)ir_number(call, "count")));
}

IrValue function_rgb(FunctionContext *context, const IrCall *call) {
    (void)context;
    const IrArgument *parts = call->arguments;
    return ir_color_value((uint32_t)(parts[0].value.number << 16 | parts[1].value.number << 8 |
                                     parts[2].value.number));
}

IrValue function_len(FunctionContext *context, const IrCall *call) {
    const IrArgument *list = &call->arguments[0];
    const IrSurface *column = regions_column(evaluator_of(context), list->value);
    const int64_t length = column ? column->height : value_length(list->value);
    return length >= 0 ? ir_number_value(length)
                       : evaluator_mismatch(evaluator_of(context), list->position,
                                            "a list, a table or a slot", list->value);
}

IrValue function_loop(FunctionContext *context, const IrCall *call) {
    const IrArgument *range = &call->arguments[0];
    if (range->value.kind != IR_VALUE_RANGE) {
        return evaluator_mismatch(evaluator_of(context), range->position, "a range", range->value);
    }
    IrSpan *span = ARENA_CLONE(context->arena, range->value.span);
    span->is_looped = true;
    return (IrValue){IR_VALUE_RANGE, .span = span};
}
