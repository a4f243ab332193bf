// The models of the built-ins that every target has, and of writes to registers.
#include "base/array.h"
#include "codegen/verify/model/state.h"

#include <stdlib.h>

bool model_nothing(Model *model, const IrCall *call) {
    (void)model;
    (void)call;
    return true;
}

bool model_body(Model *model, const IrCall *call) {
    return model_run(model, call->body);
}

bool model_result(Model *model, const IrCall *call) {
    model->result = model_integer(model, call, "value");
    return !model->has_failed;
}

bool model_flip(Model *model, const IrCall *call) {
    FOR_EACH (item, ir_value(call, "buffers")->items) {
        uint32_t *hidden = model_hidden(model, item->buffer);
        *hidden = (*hidden + 1) % item->buffer->copies;
    }
    FOR_EACH (list, model->program->lists) {
        model_loosen(model, (*list)->buffer); // its pointers follow the flip
    }
    return true;
}

void model_write(Model *model, const IrWrite *write) {
    enum { BLTSIZE = 0x058, BLTSIZH = 0x05e, WRITE_LIMIT = 1 << 16 };
    const IrValue *value = &write->value;
    // A blit started by hand, register by register, could write anywhere.
    model->is_lost |= !model->survey && (write->offset == BLTSIZE || write->offset == BLTSIZH);
    const int64_t number = value->kind == IR_VALUE_COLOR ? ir_color_to_12_bits(value->color)
                           : value->kind == IR_VALUE_ADDRESS
                               ? model_address(model, value->region)
                               : model_evaluate(model, value->expression);
    for (int half = 0; half <= write->is_pair && arrlen(model->writes) < WRITE_LIMIT; half++) {
        arrput(model->writes,
               ((ModelWrite){&model->statement->position, (uint16_t)(write->offset + 2 * half),
                             (uint16_t)(half < write->is_pair ? number >> 16 : number)}));
    }
}

typedef struct Visitor {
    void (*visit)(void *context, const IrBuffer *buffer);
    void *context;
} Visitor;

static void visit_written(void *context, const IrStatement *statement) {
    const Visitor *visitor = context;
    if (statement->kind == IR_ASSIGNMENT) {
        visitor->visit(visitor->context, statement->assignment->destination.surface->buffer);
    } else if (statement->kind == IR_BUILTIN && statement->call->builtin == BUILTIN_CHAIN) {
        visitor->visit(visitor->context, ir_value(statement->call, "planes")->buffer);
    } else if (statement->kind == IR_BUILTIN &&
               BUILTINS[statement->call->builtin].places & IN_CODE) {
        FOR_EACH (argument, statement->call->arguments) {
            const IrValue *value = &argument->value;
            if (value->kind == IR_VALUE_REGION || value->kind == IR_VALUE_ADDRESS) {
                visitor->visit(visitor->context, value->region->surface->buffer);
            }
        }
    }
}

void model_each_written_by_copper(const IrProgram *program,
                                  void (*visit)(void *context, const IrBuffer *buffer),
                                  void *context) {
    FOR_EACH (list, program->lists) {
        ir_walk((*list)->body, visit_written, &(Visitor){visit, context});
    }
}

void model_trace_line(int32_t x0, int32_t y0, int32_t x1, int32_t y1,
                      void (*plot)(void *context, int32_t x, int32_t y), void *context) {
    const int64_t across = abs(x1 - x0);
    const int64_t down = abs(y1 - y0);
    const int64_t length = MAXIMUM(MAXIMUM(across, down), 1);
    // Each pixel is the one nearest to the true line, and a tie goes towards the far end.
    for (int64_t step = 0; step <= MAXIMUM(across, down); step++) {
        const int32_t x = (int32_t)((2 * step * across + length) / (2 * length));
        const int32_t y = (int32_t)((2 * step * down + length) / (2 * length));
        plot(context, x1 < x0 ? x0 - x : x0 + x, y1 < y0 ? y0 - y : y0 + y);
    }
}

typedef struct Pen {
    ModelView view;
    uint32_t color;
    uint16_t pattern;
    bool inverts;
    uint32_t count;
} Pen;

static void plot_with_pen(void *context, int32_t x, int32_t y) {
    Pen *pen = context;
    if (pen->pattern >> (15 - pen->count++ % 16) & 1 && model_view_holds(&pen->view, x, y)) {
        const uint32_t old = pen->inverts ? model_view_get(&pen->view, x, y) : 0;
        model_view_set(&pen->view, x, y, old ^ pen->color);
    }
}

bool model_line(Model *model, const IrCall *call) {
    Pen pen = {model_view(model, ir_value(call, "into")->region),
               (uint32_t)model_integer(model, call, "color"),
               (uint16_t)model_integer(model, call, "pattern"), ir_word_is(call, "mode", "xor"), 0};
    model_trace_line((int32_t)model_integer(model, call, "x0"),
                     (int32_t)model_integer(model, call, "y0"),
                     (int32_t)model_integer(model, call, "x1"),
                     (int32_t)model_integer(model, call, "y1"), plot_with_pen, &pen);
    model->work += 4 * (uint64_t)pen.count;
    return !model->has_failed;
}
