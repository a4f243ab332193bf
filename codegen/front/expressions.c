// Expressions, apart from operators and calls.
#include "codegen/front/evaluator.h"

static IrValue evaluate_range(Evaluator *evaluator, Node *node) {
    IrValue ends[2];
    for (size_t i = 0; i < 2; i++) {
        ends[i] = evaluate(evaluator, node->operands[i]);
        if (ends[i].kind != IR_VALUE_INTEGER) {
            return evaluator_mismatch(evaluator, evaluator_position(evaluator, node->operands[i]),
                                      "an integer", ends[i]);
        }
    }
    if (node->is_marked) {
        // A constant end may be 32768, which a 16-bit one could not.
        ends[1].expression = value_is_constant(ends[1]) ? NULL : ends[1].expression;
        ends[1] = operations_binary(evaluator, evaluator_position(evaluator, node), IR_ADD, ends[1],
                                    ir_number_value(1));
    }
    const IrSpan span = {ends[0], ends[1], false};
    return ends[1].kind == IR_VALUE_NONE
               ? NO_VALUE
               : (IrValue){IR_VALUE_RANGE, .span = ARENA_CLONE(evaluator->arena, &span)};
}

static IrValue evaluate_list(Evaluator *evaluator, Node *node) {
    IrValue *items = NULL;
    FOR_EACH_NODE (item, node->arguments) {
        const IrValue value = evaluate(evaluator, item);
        arrput(items, value);
    }
    return value_of_items(evaluator, items);
}

IrValue evaluate_condition(Evaluator *evaluator, Node *node) {
    const IrValue value = evaluate(evaluator, node);
    if (value.kind != IR_VALUE_INTEGER) {
        evaluator_mismatch(evaluator, evaluator_position(evaluator, node), "an integer", value);
        if (pixels_is_operand(value)) {
            diagnostics_cure(evaluator->diagnostics, "any(...) tells whether an element is not 0");
        }
        return NO_VALUE;
    }
    return value_is_constant(value) ? ir_number_value(value.number != 0) : value;
}

void evaluate_each(Evaluator *evaluator, Node *clause, IrValue items,
                   void (*visit)(Evaluator *evaluator, Node *clause, void *context),
                   void *context) {
    items = items.kind == IR_VALUE_STRING ? value_to_sequence(evaluator, clause->subject, items)
                                          : items;
    const int64_t length = value_length(items);
    if (length < 0) {
        evaluator_mismatch(evaluator, evaluator_position(evaluator, clause->subject),
                           "a constant range or a list", items);
    } else if (length > LIMIT_LIST) {
        evaluator_stop(evaluator, clause->subject,
                       "this loop has %" PRId64 " rounds, and the limit is %d", length, LIMIT_LIST);
    }
    // Later rounds would mostly repeat an error, and a long loop slowly.
    enum { ERRORS_BEFORE_LEAVING = 256 };
    const size_t last_error =
        diagnostics_error_count(evaluator->diagnostics) + ERRORS_BEFORE_LEAVING;
    const size_t outer_bindings = arrlenu(evaluator->bindings);
    for (int64_t i = 0;
         i < length && diagnostics_error_count(evaluator->diagnostics) < last_error &&
         evaluator_enter(evaluator, clause);
         i++) {
        names_bind(evaluator, clause->name, value_item(evaluator, clause->subject, items, i));
        visit(evaluator, clause, context);
        names_unbind_to(evaluator, outer_bindings);
        evaluator->depth--;
    }
}

typedef struct Comprehension {
    Node *item;
    IrValue *items;
    bool is_broken;
} Comprehension;

static void gather_after(Evaluator *evaluator, Node *clause, void *context);

static void gather(Evaluator *evaluator, Node *clause, Comprehension *comprehension) {
    for (; clause && clause->kind == NODE_IF; clause = clause->next) {
        int64_t is_kept = 0;
        comprehension->is_broken |=
            !value_to_number(evaluator, evaluator_position(evaluator, clause->subject),
                             evaluate_condition(evaluator, clause->subject), 0, 1, &is_kept);
        if (!is_kept) {
            return;
        }
    }
    if (clause) {
        const IrValue items = evaluate(evaluator, clause->subject);
        comprehension->is_broken |= items.kind != IR_VALUE_STRING && value_length(items) < 0;
        evaluate_each(evaluator, clause, items, gather_after, comprehension);
    } else if (arrlen(comprehension->items) == LIMIT_LIST) {
        evaluator_stop(evaluator, comprehension->item, "a list may have at most %d items",
                       LIMIT_LIST);
    } else {
        const IrValue item = evaluate(evaluator, comprehension->item);
        arrput(comprehension->items, item);
    }
}

static void gather_after(Evaluator *evaluator, Node *clause, void *context) {
    gather(evaluator, clause->next, context);
}

static IrValue evaluate_comprehension(Evaluator *evaluator, Node *node) {
    Comprehension comprehension = {.item = node->subject};
    gather(evaluator, node->arguments, &comprehension);
    if (comprehension.is_broken) {
        arrput(comprehension.items, NO_VALUE);
    }
    return value_of_items(evaluator, comprehension.items);
}

static IrValue index_list(Evaluator *evaluator, Node *node, IrValue list, IrValue index) {
    const Position position = evaluator_position(evaluator, node->arguments);
    const int64_t length = value_length(list);
    if (length < 0) {
        evaluator_mismatch(evaluator, evaluator_position(evaluator, node->subject),
                           "a list or a table", list);
        if (regions_is_region(list)) {
            diagnostics_cure(evaluator->diagnostics,
                             "a region takes [x, y] or [x, y, width, height]");
        }
        return NO_VALUE;
    }
    if (!value_is_constant(index)) {
        evaluator_mismatch(evaluator, position, "a constant integer", index);
        if (index.kind == IR_VALUE_INTEGER) {
            diagnostics_cure(evaluator->diagnostics, "a `table` can be looked up at run time");
        }
        return NO_VALUE;
    }
    if (index.number < 0 || index.number >= length) {
        return evaluator_fail_at(evaluator, position,
                                 "index %" PRId64 " is outside the %" PRId64 " items", index.number,
                                 length);
    }
    return value_item(evaluator, node, list, index.number);
}

static IrValue index_once(Evaluator *evaluator, Node *node, IrValue subject, IrValue index) {
    const Position position = evaluator_position(evaluator, node->arguments);
    const IrSurface *column = regions_column(evaluator, subject);
    int64_t number = 0;
    if (column) {
        const IrExpression *row = value_to_element(evaluator, position, index, NULL);
        return row ? regions_element(evaluator, position, column, value_constant(evaluator, 0), row)
                   : NO_VALUE;
    }
    if (subject.kind == IR_VALUE_REGISTER) {
        return value_to_number(evaluator, position, index, INT64_MIN, INT64_MAX, &number)
                   ? names_index_register(evaluator, node, subject.inner, number)
                   : NO_VALUE;
    }
    return index_list(evaluator, node, subject, index);
}

IrValue evaluate_index(Evaluator *evaluator, Node *node, IrValue subject) {
    IrValue figures[4];
    size_t count = 0;
    FOR_EACH_NODE (figure, node->arguments) {
        figures[count++ % COUNT_OF(figures)] = evaluate(evaluator, figure);
    }
    if (count == 1) {
        return index_once(evaluator, node, subject, figures[0]);
    }
    const IrRegion *whole =
        regions_convert(evaluator, evaluator_position(evaluator, node->subject), subject);
    return whole
               ? regions_part(evaluator, evaluator_position(evaluator, node), whole, figures, count)
               : NO_VALUE;
}

static IrValue evaluate_old(Evaluator *evaluator, Node *node) {
    const IrSurface *destination = evaluator->context.destination;
    // Outside an assignment, as in a `let`, it must do for any destination.
    const IrPixel old = {IR_PIXEL_OLD, .bits = (uint8_t)(destination ? destination->depth : 32)};
    const IrPixel *pixels = pixels_combine(evaluator, evaluator_position(evaluator, node), old);
    return (IrValue){IR_VALUE_PIXELS, .pixels = pixels};
}

static IrValue evaluate_literal(Evaluator *evaluator, Node *node) {
    (void)evaluator;
    return node->kind == NODE_REAL    ? (IrValue){IR_VALUE_REAL, .real = node->real}
           : node->kind == NODE_COLOR ? ir_color_value((uint32_t)node->number)
                                      : (IrValue){IR_VALUE_STRING, .string = node->string};
}

static IrValue evaluate_name(Evaluator *evaluator, Node *node) {
    return names_look_up(evaluator, node);
}

static IrValue evaluate_call(Evaluator *evaluator, Node *node) {
    return calls_evaluate(evaluator, node, false);
}

static IrValue evaluate_indexed(Evaluator *evaluator, Node *node) {
    return evaluate_index(evaluator, node, evaluate(evaluator, node->subject));
}

static IrValue evaluate_member(Evaluator *evaluator, Node *node) {
    return calls_member(evaluator, node, NULL);
}

static IrValue reject_named(Evaluator *evaluator, Node *node) {
    return evaluator_fail(evaluator, node, "expected a value here");
}

static IrValue (*const EVALUATORS[])(Evaluator *evaluator, Node *node) = {
    [NODE_REAL] = evaluate_literal,
    [NODE_COLOR] = evaluate_literal,
    [NODE_STRING] = evaluate_literal,
    [NODE_NAME] = evaluate_name,
    [NODE_OLD] = evaluate_old,
    [NODE_OPERATION] = operations_evaluate,
    [NODE_RANGE] = evaluate_range,
    [NODE_LIST] = evaluate_list,
    [NODE_COMPREHENSION] = evaluate_comprehension,
    [NODE_CALL] = evaluate_call,
    [NODE_INDEX] = evaluate_indexed,
    [NODE_MEMBER] = evaluate_member,
    [NODE_NAMED] = reject_named,
    [NODE_RANGED] = reject_named,
    [NODE_LIKE] = reject_named,
    [NODE_DEFAULTED] = reject_named,
};

IrValue evaluate_nested(Evaluator *evaluator, Node *node) {
    if (!evaluator_enter(evaluator, node)) {
        return NO_VALUE;
    }
    const IrValue value = EVALUATORS[node->kind](evaluator, node);
    evaluator->depth--;
    return value;
}
