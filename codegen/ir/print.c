// The IR as text, for --dump-ir. It looks like the language, but is not meant to be read back.
#include "codegen/ir/ir.h"

#include "base/array.h"

#include <ctype.h>
#include <inttypes.h>

static void print_block(Text *text, const IrStatement *block, int depth);

static void print_surface(Text *text, const IrSurface *surface) {
    const char *name = surface->buffer->name;
    if (surface->slot) {
        text_format(text, "%s.%s", name, surface->slot->name);
    } else if (surface->kind == IR_SURFACE_COLUMN && surface->stride != surface->depth / 8) {
        text_format(text, "words(%s, %u, %u)", name, surface->offset, surface->stride);
    } else if (surface->kind == IR_SURFACE_PLANE) {
        text_format(text, "%s.plane(%u)", name, surface->plane);
    } else {
        text_format(text, "%s%s", name, surface->kind == IR_SURFACE_MASK ? ".mask" : "");
    }
}

static void print_expressions(Text *text, const char *open, const IrExpression *const *expressions,
                              size_t count, const char *close) {
    text_append(text, open);
    for (size_t i = 0; i < count; i++) {
        text_append(text, i ? ", " : "");
        ir_print_expression(text, expressions[i]);
    }
    text_append(text, close);
}

static void print_operation(Text *text, const IrExpression *expression) {
    const IrOperatorFacts *facts = &IR_OPERATORS[expression->operation];
    if (facts->operand_count == 1 || isalpha((uint8_t)facts->spelling[0])) {
        text_append(text, facts->spelling);
        print_expressions(text, "(", expression->operands, facts->operand_count, ")");
        return;
    }
    for (size_t i = 0; i < facts->operand_count; i++) {
        text_format(text, i ? " %s " : "%s", i == 0 ? "(" : i == 1 ? facts->spelling : ":");
        ir_print_expression(text, expression->operands[i]);
    }
    text_append(text, ")");
}

void ir_print_expression(Text *text, const IrExpression *expression) {
    switch (expression->kind) {
    case IR_EXPRESSION_CONSTANT:
        text_format(text, "%" PRId64, ir_constant_value(expression));
        break;
    case IR_EXPRESSION_VARIABLE:
        text_append(text, expression->variable->name);
        break;
    case IR_EXPRESSION_OPERATION:
        print_operation(text, expression);
        break;
    case IR_EXPRESSION_ELEMENT: {
        const size_t skipped = expression->surface->kind == IR_SURFACE_COLUMN;
        print_surface(text, expression->surface);
        print_expressions(text, "[", expression->operands + skipped, 2 - skipped, "]");
    }
    }
}

static void print_region(Text *text, const IrRegion *region) {
    const IrExpression *const figures[] = {region->x, region->y, region->width, region->height};
    text_append(text, region->is_tiled ? "tile(" : "");
    print_surface(text, region->surface);
    print_expressions(text, "[", figures, region->width ? 4 : 2, region->is_tiled ? "])" : "]");
}

static void print_pixels(Text *text, const IrPixel *pixels) {
    static const char *const NAMES[] = {
        [IR_PIXEL_OLD] = "old",
        [IR_PIXEL_NOT] = "not",
        [IR_PIXEL_AND] = "and",
        [IR_PIXEL_OR] = "or",
        [IR_PIXEL_XOR] = "xor",
        [IR_PIXEL_SHIFT_LEFT] = "left",
        [IR_PIXEL_SHIFT_RIGHT] = "right",
        [IR_PIXEL_SELECT] = "select",
        [IR_PIXEL_ADD_TO_OLD] = "add_to_old",
    };
    if (pixels->kind == IR_PIXEL_REGION) {
        print_region(text, pixels->region);
    } else if (pixels->kind == IR_PIXEL_INTEGER) {
        ir_print_expression(text, pixels->integer);
    } else {
        text_append(text, NAMES[pixels->kind]);
    }
    const size_t count = ir_pixel_operand_count(pixels->kind);
    for (size_t i = 0; i < count; i++) {
        text_append(text, i ? ", " : "(");
        print_pixels(text, pixels->operands[i]);
    }
    if (pixels->shift) {
        text_format(text, ", %u", pixels->shift);
    }
    text_append(text, count ? ")" : "");
}

static void print_value(Text *text, const IrValue *value);

static void print_values(Text *text, const IrValue *values) {
    text_append(text, "(");
    FOR_EACH (value, values) {
        text_append(text, value == values ? "" : ", ");
        print_value(text, value);
    }
    text_append(text, ")");
}

static const char *name_of(const IrValue *value) {
    // clang-format off
    switch (value->kind) {
    case IR_VALUE_STRING:  return value->string;
    case IR_VALUE_BUFFER:  return value->buffer->name;
    case IR_VALUE_PALETTE: return value->palette->name ? value->palette->name : "[colours]";
    case IR_VALUE_COPPER:  return value->list->name;
    case IR_VALUE_SLOT:    return value->slot->name;
    case IR_VALUE_ROUTINE: return value->routine->name;
    default:               return "...";
    }
    // clang-format on
}

static void print_value(Text *text, const IrValue *value) {
    if (value->kind == IR_VALUE_INTEGER && value->expression) {
        ir_print_expression(text, value->expression);
    } else if (value->kind == IR_VALUE_INTEGER) {
        text_format(text, "%" PRId64, value->number);
    } else if (value->kind == IR_VALUE_REAL) {
        text_format(text, "%g", value->real);
    } else if (value->kind == IR_VALUE_COLOR) {
        text_format(text, "#%06x", value->color);
    } else if (value->kind == IR_VALUE_SEQUENCE) {
        print_values(text, value->items);
    } else if (value->kind == IR_VALUE_REGION || value->kind == IR_VALUE_ADDRESS) {
        print_region(text, value->region);
    } else if (value->kind == IR_VALUE_PIXELS) {
        print_pixels(text, value->pixels);
    } else {
        text_append_comment(text, name_of(value), strlen(name_of(value)));
    }
}

static void print_call(Text *text, const IrCall *call, int depth) {
    const char *separator = "";
    text_format(text, "%s(", BUILTINS[call->builtin].name);
    FOR_EACH (argument, call->arguments) {
        if (argument->is_given) {
            text_format(text, "%s%s: ", separator, argument->name);
            print_value(text, &argument->value);
            separator = ", ";
        }
    }
    text_append(text, ")");
    if (BUILTINS[call->builtin].form == BUILTIN_FORM_BLOCK) {
        print_block(text, call->body, depth);
    }
}

static void print_assignment(Text *text, const IrAssignment *assignment) {
    print_region(text, &assignment->destination);
    text_append(text, " = ");
    print_pixels(text, assignment->value);
    if (assignment->through) {
        text_append(text, " through ");
        print_pixels(text, assignment->through);
    }
    const IrRectangle *clip = assignment->clip;
    if (clip) {
        const IrExpression *const figures[] = {clip->x, clip->y, clip->width, clip->height};
        print_expressions(text, " clip [", figures, 4, "]");
    }
}

static void print_variable(Text *text, const IrVariable *variable) {
    text_format(text, "%s in %" PRId64 "..=%" PRId64, variable->name, variable->range.low,
                variable->range.high);
}

static void print_definition(Text *text, const char *keyword, const IrVariable *variable) {
    if (variable) {
        text_format(text, "%s ", keyword);
        print_variable(text, variable);
        text_append(text, " = ");
    }
}

static void print_statement(Text *text, const IrStatement *statement, int depth) {
    switch (statement->kind) {
    case IR_ASSIGNMENT:
        print_assignment(text, statement->assignment);
        break;
    case IR_ANY:
        print_definition(text, "any", statement->any->result);
        print_pixels(text, statement->any->value);
        break;
    case IR_STORE:
        print_surface(text, statement->store.column);
        print_expressions(text, "[", &statement->store.index, 1, "] = ");
        ir_print_expression(text, statement->store.value);
        break;
    case IR_LET:
        print_definition(text, "let", statement->let.variable);
        ir_print_expression(text, statement->let.value);
        break;
    case IR_IF:
        print_expressions(text, "if ", &statement->branch.condition, 1, "");
        print_block(text, statement->branch.then, depth);
        text_append(text, " else");
        print_block(text, statement->branch.otherwise, depth);
        break;
    case IR_FOR:
        print_definition(text, "for", statement->loop.counter);
        print_expressions(text, "", &statement->loop.first, 1, "..");
        ir_print_expression(text, statement->loop.end);
        print_block(text, statement->loop.body, depth);
        break;
    case IR_INVOCATION:
        print_definition(text, "let", statement->invocation->result);
        print_definition(text, "cycles", statement->invocation->cycles);
        text_append(text, statement->invocation->routine->name);
        print_values(text, statement->invocation->arguments);
        break;
    case IR_BUILTIN:
        print_call(text, statement->call, depth);
        break;
    case IR_WRITE:
        text_format(text, "register $%03x = ", statement->write->offset);
        print_value(text, &statement->write->value);
        break;
    case IR_SLOT:
        text_format(text, "slot %s", statement->slot.slot->name);
        print_block(text, statement->slot.body, depth);
        break;
    case IR_EVERY_FRAME:
        text_append(text, "every frame");
        print_block(text, statement->frames.body, depth);
        break;
    case IR_EXPECT:
        print_expressions(text, "expect ", &statement->expected, 1, "");
    }
}

static void print_block(Text *text, const IrStatement *block, int depth) {
    text_append(text, " {\n");
    FOR_EACH (statement, block) {
        text_format(text, "%*s", 4 * (depth + 1), "");
        print_statement(text, statement, depth + 1);
        text_append(text, "\n");
    }
    text_format(text, "%*s}", 4 * depth, "");
}

static void print_buffer(Text *text, const IrBuffer *buffer) {
    if (buffer->kind == IR_BUFFER_COPPER || buffer->storage == IR_STORAGE_PARAMETER) {
        return;
    }
    if (buffer->kind == IR_BUFFER_BITMAP) {
        text_format(text, "bitmap %s: %ux%ux%u %s, stride %u", buffer->name, buffer->width,
                    buffer->height, buffer->depth, IR_FORMATS[buffer->format].name, buffer->stride);
    } else {
        text_format(text, "table %s: %c%u[%u]", buffer->name, buffer->is_signed ? 'i' : 'u',
                    buffer->element_size * 8, buffer->count);
    }
    text_format(text, ", %u x %u bytes%s\n", buffer->copies, buffer->size,
                ir_buffer_is_constant(buffer) ? ", constant" : "");
}

static void print_routine(Text *text, const IrRoutine *routine) {
    static const char *const KEYWORDS[] = {"blit", "c2p", "graph", "demo", "test", "extern blit"};
    text_format(text, "\n%s ", KEYWORDS[routine->kind]);
    text_append_comment(text, routine->name, strlen(routine->name));
    text_append(text, "(");
    FOR_EACH (parameter, routine->parameters) {
        text_append(text, parameter == routine->parameters ? "" : ", ");
        if (parameter->variable) {
            print_variable(text, parameter->variable);
        } else {
            text_format(text, "%s like %s", parameter->name, parameter->buffer->like->name);
        }
    }
    text_append(text, ")");
    print_block(text, routine->body, 0);
    FOR_EACH (job, routine->jobs) {
        text_format(text, "\n    job %s", job->name);
        FOR_EACH (earlier, job->after) {
            text_format(text, " after %s", routine->jobs[*earlier].name);
        }
        print_block(text, job->body, 1);
    }
    text_append(text, "\n");
}

void ir_print_program(Text *text, const IrProgram *program) {
    FOR_EACH (buffer, program->buffers) {
        print_buffer(text, *buffer);
    }
    FOR_EACH (list, program->lists) {
        text_format(text, "\ncopper %s", (*list)->name);
        print_block(text, (*list)->body, 0);
        text_append(text, "\n");
    }
    FOR_EACH (routine, program->routines) {
        print_routine(text, *routine);
    }
    if (program->demo) {
        print_routine(text, program->demo);
    }
    FOR_EACH (test, program->tests) {
        print_routine(text, *test);
    }
}
