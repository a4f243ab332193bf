// The model's integers.
#include "codegen/verify/model/state.h"

#include <inttypes.h>

static Position position_of(const Model *model, const IrExpression *expression) {
    return expression->position ? *expression->position
           : model->statement   ? model->statement->position
                                : (Position){0};
}

static int64_t read_element(Model *model, const IrExpression *expression) {
    const IrSurface *surface = expression->surface;
    const int64_t x = model_evaluate(model, expression->operands[0]);
    const int64_t y = model_evaluate(model, expression->operands[1]);
    const ModelView view = model_whole_view(model, surface);
    if (!model_view_holds(&view, x, y)) {
        return surface->kind == IR_SURFACE_COLUMN
                   ? model_fail(model, position_of(model, expression),
                                "index %" PRId64 " is outside the %u elements of '%s'", y,
                                surface->height, surface->buffer->name)
                   : model_fail(model, position_of(model, expression),
                                "pixel (%" PRId64 ", %" PRId64 ") is outside '%s'", x, y,
                                surface->buffer->name);
    }
    model_depend_on(model, surface->buffer);
    int64_t value = model_view_get(&view, (int32_t)x, (int32_t)y);
    if (surface->is_signed && value >> (surface->depth - 1)) {
        value -= (int64_t)1 << surface->depth;
    }
    return expression->is_wide ? value : (int16_t)value;
}

static int64_t operate(Model *model, const IrExpression *expression) {
    const IrOperator operation = expression->operation;
    int64_t operands[3] = {model_evaluate(model, expression->operands[0])};
    if (operation == IR_CHOOSE) {
        model_survey_note(model, operands[0] != 0);
        return model_evaluate(model, expression->operands[operands[0] ? 1 : 2]);
    }
    if (operation >= IR_LOGICAL_AND && (operands[0] != 0) == (operation == IR_LOGICAL_OR)) {
        return operands[0] != 0;
    }
    for (size_t i = 1; i < IR_OPERATORS[operation].operand_count; i++) {
        operands[i] = model_evaluate(model, expression->operands[i]);
    }
    const bool shifts = operation == IR_SHIFT_LEFT || operation == IR_SHIFT_RIGHT;
    if (shifts && !expression->is_wide && (operands[1] < 0 || operands[1] > 15)) {
        return model_fail(model, position_of(model, expression),
                          "the shift count %" PRId64 " is outside 0 to 15", operands[1]);
    }
    if (operation >= IR_MINIMUM && operation <= IR_GREATER_EQUAL) {
        model_survey_note(model, (operands[0] > operands[1]) - (operands[0] < operands[1]));
    }
    int64_t result = 0;
    const char *problem = ir_apply(operation, operands, &result);
    if (problem) {
        return model_fail(model, position_of(model, expression), "%s", problem);
    }
    return expression->is_wide ? result : (int16_t)result;
}

int64_t model_evaluate(Model *model, const IrExpression *expression) {
    switch (expression->kind) {
    case IR_EXPRESSION_CONSTANT:
        return ir_constant_value(expression);
    case IR_EXPRESSION_VARIABLE:
        return model->variables[expression->variable->index];
    case IR_EXPRESSION_ELEMENT:
        return read_element(model, expression);
    default:
        model->work++;
        return operate(model, expression);
    }
}

int64_t model_integer(Model *model, const IrCall *call, const char *name) {
    const IrExpression *expression = ir_integer(call, name);
    return expression ? model_evaluate(model, expression) : 0;
}
