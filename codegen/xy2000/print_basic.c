// The plan as BASIC subroutines. A picture is DATA: a count, then x0, y0, x1, y1 and the colour of
// each stroke, which one shared loop draws. It is printed twice, first to learn the line numbers.
#include "base/array.h"
#include "codegen/xy2000/plan.h"

enum { FIRST_LINE_NUMBER = 10000, STROKES_A_LINE = 4, BYTES_A_LINE = 16 };

typedef struct PictureLine {
    const Stroke *key;
    int32_t value;
} PictureLine;

typedef struct BasicPrinter {
    const Build *build;
    const XyPlan *plan;
    const char *const *words;
    Text text;
    XyBasic result;
    int32_t draw_line, cut_line; // of the loops
    int32_t *label_lines, *block_lines;
    PictureLine *pictures; // stb_ds map
} BasicPrinter;

static int32_t next_line(const BasicPrinter *printer) {
    return printer->result.last_line + 1;
}

static void line(BasicPrinter *printer, const char *format, ...) PRINTF_LIKE(2);

static void line(BasicPrinter *printer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *statement = arena_format_list(printer->build->arena, format, arguments);
    va_end(arguments);
    text_format(&printer->text, "%s%d %s", text_length(&printer->text) ? "\n" : "",
                ++printer->result.last_line, statement);
}

static const char *sum(const BasicPrinter *printer, XyValue value) {
    Arena *arena = printer->build->arena;
    return !value.variable ? arena_format(arena, "%d", value.offset)
           : value.offset  ? arena_format(arena, "V%u%+d", value.variable, value.offset)
                           : arena_format(arena, "V%u", value.variable);
}

static const char *factor(const BasicPrinter *printer, XyValue value) {
    const bool is_plain = value.variable ? value.offset == 0 : value.offset >= 0;
    return arena_format(printer->build->arena, is_plain ? "%s" : "(%s)", sum(printer, value));
}

static void print_command(BasicPrinter *printer, PpuWord word, const XyValue *values,
                          size_t count) {
    line(printer, "%s", printer->words[word]);
    for (size_t i = 0; i < count; i++) {
        text_format(&printer->text, "%s%s", i ? "," : " ", sum(printer, values[i]));
    }
}

static void print_calculation(BasicPrinter *printer, const XyOrder *order) {
    static const char *const SIGNS[] = {
        [XY_ADD] = "+", [XY_SUBTRACT] = "-", [XY_MULTIPLY] = "*", [XY_AND] = " AND "};
    const uint32_t target = order->target;
    const XyValue *values = order->values;
    if (order->kind == XY_SET) {
        line(printer, "V%u=%s", target, sum(printer, values[0]));
    } else if (order->kind == XY_SHIFT_RIGHT) {
        line(printer, "V%u=INT(%s/%d)", target, factor(printer, values[0]), 1 << values[1].offset);
    } else {
        line(printer, "V%u=%s%s%s", target, factor(printer, values[0]), SIGNS[order->kind],
             factor(printer, values[1]));
    }
    if (order->may_wrap) {
        text_format(&printer->text, ":V%u=V%u-INT((V%u+32768)/65536)*65536", target, target,
                    target);
    }
}

static void print_call(BasicPrinter *printer, const XyOrder *order) {
    for (size_t i = 0; i < arrlenu(order->routine->parameters); i++) {
        line(printer, "P%zu=%s", i + 1, sum(printer, order->values[i]));
    }
    line(printer, "GOSUB %d", printer->result.routine_lines[order->routine->index]);
    if (order->target) {
        text_format(&printer->text, ":V%u=R", order->target);
    }
}

static void print_order(BasicPrinter *printer, const XyOrder *order) {
    const XyValue *values = order->values;
    switch (order->kind) {
    case XY_LABEL:
        printer->label_lines[order->target] = next_line(printer);
        break;
    case XY_JUMP:
        line(printer, "GOTO %d", printer->label_lines[order->target]);
        break;
    case XY_JUMP_UNLESS_LESS:
    case XY_JUMP_UNLESS_EQUAL:
        line(printer, "IF %s%s%s THEN GOTO %d", sum(printer, values[0]),
             order->kind == XY_JUMP_UNLESS_LESS ? ">=" : "<>", sum(printer, values[1]),
             printer->label_lines[order->target]);
        break;
    case XY_CALL:
        print_call(printer, order);
        break;
    case XY_RESULT:
        line(printer, "R=%s", sum(printer, values[0]));
        break;
    case XY_LINE:
    case XY_COPY:
        print_command(printer, order->kind == XY_LINE ? PPU_BASIC_LINE : PPU_BASIC_COPY, values, 5);
        break;
    case XY_STROKES: {
        const int32_t data_line = hmget(printer->pictures, order->strokes);
        hmput(printer->pictures, order->strokes, data_line);
        line(printer, "X=%s:Y=%s:K=%s:RESTORE %d:GOSUB %d", sum(printer, values[0]),
             sum(printer, values[1]), sum(printer, values[2]), data_line,
             order->routine ? printer->cut_line : printer->draw_line);
        break;
    }
    case XY_SOURCE:
        break;
    default:
        print_calculation(printer, order);
    }
}

static void print_routine(BasicPrinter *printer, const XyRoutine *planned) {
    const IrRoutine *routine = planned->routine;
    printer->result.routine_lines[routine->index] = next_line(printer);
    line(printer, "REM %s", routine->name);
    for (uint32_t i = 0; i < arrlenu(routine->parameters); i++) {
        line(printer, "V%u=P%u:REM %s", planned->first_parameter + i, i + 1,
             routine->parameters[i].name);
    }
    FOR_EACH (order, planned->orders) {
        print_order(printer, order);
    }
    line(printer, "RETURN");
}

static void start_data(BasicPrinter *printer, bool starts_line, const char *separator) {
    if (starts_line) {
        line(printer, "DATA ");
    } else {
        text_append(&printer->text, separator);
    }
}

static void print_loops(BasicPrinter *printer) {
    printer->draw_line = next_line(printer);
    line(printer, "READ N:FOR I=1 TO N:READ A,B,D,E,C:IF C=%d THEN C=K", XY_LATE_INK);
    line(printer, "IF A=D AND B=E THEN %s X+A,Y+B,C:GOTO %d", printer->words[PPU_BASIC_PIXEL],
         next_line(printer) + 2);
    line(printer, "%s X+A,Y+B,X+D,Y+E,C", printer->words[PPU_BASIC_LINE]);
    line(printer, "NEXT I:RETURN");
    const IrRoutine *cutter = printer->plan->cutter;
    if (cutter) {
        printer->cut_line = next_line(printer);
        line(printer, "READ N:FOR I=1 TO N:READ A,B,D,E,P5:IF P5=%d THEN P5=K", XY_LATE_INK);
        line(printer, "P1=X+A:P2=Y+B:P3=X+D:P4=Y+E:GOSUB %d:NEXT I:RETURN",
             printer->result.routine_lines[cutter->index]);
    }
}

static void print_pictures(BasicPrinter *printer) {
    for (PictureLine *picture = printer->pictures;
         picture < printer->pictures + hmlen(printer->pictures); picture++) {
        picture->value = next_line(printer);
        line(printer, "DATA %zu", arrlenu(picture->key));
        FOR_EACH (stroke, picture->key) {
            start_data(printer, (stroke - picture->key) % STROKES_A_LINE == 0, ", ");
            text_format(&printer->text, "%d,%d,%d,%d,%d", stroke->x0, stroke->y0, stroke->x1,
                        stroke->y1, stroke->ink);
        }
    }
}

static void print_init(BasicPrinter *printer) {
    printer->result.init_line = next_line(printer);
    line(printer, "REM %s", xy_symbol(printer->build, NULL));
    FOR_EACH (block, printer->plan->blocks) {
        const uint32_t first = block->address % PPU_BANK_SIZE;
        if (block->bytes) {
            line(printer, "RESTORE %d:FOR I=%u TO %u:READ C:%s %u,I,C:NEXT I",
                 printer->block_lines[block - printer->plan->blocks], first,
                 first + block->size - 1, printer->words[PPU_BASIC_POKE],
                 block->address / PPU_BANK_SIZE);
        }
    }
    line(printer, "RETURN");
}

static void print_blocks(BasicPrinter *printer) {
    FOR_EACH (block, printer->plan->blocks) {
        printer->block_lines[block - printer->plan->blocks] = next_line(printer);
        for (uint32_t i = 0; block->bytes && i < block->size; i++) {
            start_data(printer, i % BYTES_A_LINE == 0, ",");
            text_format(&printer->text, "%u", block->bytes[i]);
        }
    }
}

static void print_program(BasicPrinter *printer) {
    text_discard(&printer->text);
    printer->result.last_line = FIRST_LINE_NUMBER - 1;
    line(printer,
         "REM Made by blitc. Provisional: it rests on the assumptions in the target's profile.");
    line(printer, "REM GOSUB %d once, first", printer->result.init_line);
    FOR_EACH (routine, printer->plan->program->routines) {
        line(printer, "REM GOSUB %d for %s", printer->result.routine_lines[(*routine)->index],
             (*routine)->name);
    }
    print_init(printer);
    FOR_EACH (routine, printer->plan->routines) {
        print_routine(printer, routine);
    }
    if (hmlen(printer->pictures)) {
        print_loops(printer);
        print_pictures(printer);
    }
    print_blocks(printer);
    text_append(&printer->text, "\n");
}

XyBasic xy_print_basic(const Build *build, const XyPlan *plan) {
    Arena *arena = build->arena;
    BasicPrinter printer = {build, plan, .words = plan->profile->words};
    printer.result.routine_lines = ARENA_ARRAY(arena, int32_t, arrlenu(plan->routines) + 1);
    printer.label_lines = ARENA_ARRAY(arena, int32_t, plan->label_count + 1);
    printer.block_lines = ARENA_ARRAY(arena, int32_t, arrlenu(plan->blocks) + 1);
    print_program(&printer);
    print_program(&printer);
    hmfree(printer.pictures);
    printer.result.text = text_finish(&printer.text, arena);
    return printer.result;
}
