// The built-in statements that the front end acts on itself, or adds to.
#include "codegen/front/evaluator.h"

enum { DC_WORDS_PER_MOVE = 2 };

static bool check_flipped(Evaluator *evaluator, Position position, const IrBuffer *buffer) {
    if (buffer->copies < 2) {
        evaluator_fail_at(evaluator, position, "'%s' has one buffer, so there is nothing to flip",
                          buffer->name);
        diagnostics_cure(evaluator->diagnostics, "declare it with `buffers: 2`");
    }
    return buffer->copies >= 2;
}

// What was saved from a buffer is turned with it.
static bool complete_flip(Evaluator *evaluator, IrCall *call) {
    IrArgument *argument = (IrArgument *)ir_argument(call, "buffers");
    IrValue *all = NULL;
    bool is_well = true;
    FOR_EACH (item, argument->value.items) {
        is_well &= check_flipped(evaluator, argument->position, item->buffer);
        arrput(all, *item);
        FOR_EACH (companion, evaluator->pass->companions) {
            if (companion->leader == item->buffer) {
                arrput(all, ((IrValue){IR_VALUE_BUFFER, .buffer = companion->follower}));
            }
        }
    }
    if (!all) {
        evaluator_fail_at(evaluator, call->position,
                          "flip needs a bitmap, a table or a copper list");
    }
    is_well &= all != NULL;
    argument->value = value_of_items(evaluator, all);
    return is_well;
}

static bool note_result(Evaluator *evaluator, const IrCall *call) {
    const Context *context = &evaluator->context;
    if (context->is_expanded) {
        return false;
    }
    if (context->block_depth > 1 || context->routine->has_result) {
        evaluator_fail_at(evaluator, call->position,
                          "result() must be its routine's last statement");
        diagnostics_cure(evaluator->diagnostics, "choose between values with ?:");
        return false;
    }
    context->routine->has_result = true;
    return true;
}

// The slot becomes its column of words, which is what the back end and the model write to.
static bool complete_point(Evaluator *evaluator, IrCall *call) {
    IrArgument *pointers = (IrArgument *)ir_argument(call, "pointers");
    const IrArgument *to = ir_argument(call, "to");
    const IrSurface *column = regions_column(evaluator, pointers->value);
    if (to->value.kind != IR_VALUE_ADDRESS) {
        evaluator_mismatch(evaluator, to->position, "address(...)", to->value);
        return false;
    }
    if (column->height == 0 || column->height % 2 != 0) {
        evaluator_fail_at(evaluator, pointers->position,
                          "a pointer takes two words, and this slot has %u", column->height);
        diagnostics_cure(evaluator->diagnostics, "declare it as in `slot %s: BPL1PT = address(b)`",
                         column->slot->name);
        return false;
    }
    regions_mark_written(column);
    pointers->value =
        (IrValue){IR_VALUE_ADDRESS, .region = regions_whole(evaluator, column).region};
    return regions_check_inside(evaluator, ir_argument(call, "index")->position,
                                ir_integer(call, "index"), column->height / 2);
}

bool directives_accept(Evaluator *evaluator, IrCall *call) {
    switch (call->builtin) {
    case BUILTIN_REQUIRE:
        if (!ir_number(call, "condition")) {
            evaluator_fail_at(evaluator, call->position, "%s", ir_value(call, "message")->string);
        }
        return false;
    case BUILTIN_FLIP:
        return complete_flip(evaluator, call);
    case BUILTIN_POINT:
        return complete_point(evaluator, call);
    case BUILTIN_RESULT:
        return note_result(evaluator, call);
    case BUILTIN_DC:
        if (evaluator->context.slot) {
            evaluator->context.slot->count +=
                (uint32_t)arrlen(ir_value(call, "words")->items) / DC_WORDS_PER_MOVE;
        }
        return true;
    default:
        return true;
    }
}
