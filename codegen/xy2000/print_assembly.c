// The plan as XY-2000 assembly. The PPU is taken to keep every register, as the published pixel
// routine does, so from one stroke to the next only what differs is set.
#include "base/array.h"
#include "codegen/xy2000/plan.h"

enum { BYTES_A_LINE = 16, SIGN = 0x8000 };

typedef struct Holding {
    bool is_known;
    XyValue value;
} Holding;

typedef struct AssemblyPrinter {
    const Build *build;
    const XyPlan *plan;
    const char *const *words;
    const char *prefix; // of the labels that blitc makes
    Text text;
    Holding registers[128]; // by letter
} AssemblyPrinter;

const char *xy_symbol(const Build *build, const IrRoutine *routine) {
    const char *prefix = build->options->symbol_prefix ? build->options->symbol_prefix : "";
    return routine ? arena_format(build->arena, "%s%s", prefix,
                                  ir_symbol(build->arena, build->program, routine->name))
                   : arena_format(build->arena, "%s%s_init", prefix, build->program->module);
}

static void set_register(AssemblyPrinter *printer, char letter, XyValue value) {
    Holding *holding = &printer->registers[(size_t)letter];
    if (holding->is_known && xy_values_equal(holding->value, value)) {
        return;
    }
    if (!value.variable) {
        text_format(&printer->text, "    LD%c #%d\n", letter, (uint16_t)value.offset);
    } else if (!holding->is_known || holding->value.variable != value.variable) {
        text_format(&printer->text, "    LD%c [@%s_v%u]\n", letter, printer->prefix,
                    value.variable);
        holding->value.offset = 0;
    }
    const int32_t change = value.variable ? value.offset - holding->value.offset : 0;
    if (change) {
        text_format(&printer->text, "    %s %c, #%d\n",
                    change > 0 ? "ADD" : printer->words[PPU_SUBTRACT], letter,
                    (uint16_t)(change > 0 ? change : -change));
    }
    *holding = (Holding){true, value};
}

static void set_registers(AssemblyPrinter *printer, const char *letters, const XyValue *values,
                          size_t count) {
    for (size_t i = 0; i < count; i++) {
        set_register(printer, letters[i], values[i]);
    }
}

static void store(AssemblyPrinter *printer, char letter, uint32_t variable) {
    text_format(&printer->text, "    ST%c [@%s_v%u]\n", letter, printer->prefix, variable);
}

static void print_line(AssemblyPrinter *printer, const XyValue values[5]) {
    const PpuProfile *profile = printer->plan->profile;
    if (!xy_values_equal(values[0], values[2]) || !xy_values_equal(values[1], values[3])) {
        set_registers(printer, profile->line_registers, values, 5);
        text_append(&printer->text, "    PLINE\n");
        return;
    }
    set_registers(printer, PPU_PIXEL_REGISTERS, (XyValue[]){values[0], values[1], values[4]}, 3);
    if (profile->plots_by_interrupt) {
        text_format(&printer->text, "    LDA $%04X\n    INT $%02X\n", PPU_PLOT_PIXEL,
                    PPU_INTERRUPT);
        printer->registers['A'].is_known = false;
    } else {
        text_append(&printer->text, "    PPIXEL\n");
    }
}

static void print_call(AssemblyPrinter *printer, const IrRoutine *routine, const XyValue *values) {
    set_registers(printer, XY_PARAMETER_REGISTERS, values, arrlenu(routine->parameters));
    text_format(&printer->text, "    %s @%s\n", printer->words[PPU_CALL],
                xy_symbol(printer->build, routine));
    memset(printer->registers, 0, sizeof printer->registers);
}

static void print_strokes(AssemblyPrinter *printer, const XyOrder *order) {
    const XyValue x = order->values[0], y = order->values[1];
    text_format(&printer->text, "    ; %zu call%s\n", arrlenu(order->strokes),
                text_plural(arrlen(order->strokes)));
    FOR_EACH (stroke, order->strokes) {
        const XyValue color =
            stroke->ink == XY_LATE_INK ? order->values[2] : (XyValue){0, stroke->ink};
        const XyValue line[] = {{x.variable, x.offset + stroke->x0},
                                {y.variable, y.offset + stroke->y0},
                                {x.variable, x.offset + stroke->x1},
                                {y.variable, y.offset + stroke->y1},
                                color};
        if (order->routine) {
            print_call(printer, order->routine, line);
        } else {
            print_line(printer, line);
        }
    }
}

// CMP and SHR take numbers as unsigned, and adding SIGN puts signed ones in that order.
static XyValue biased(XyValue value) {
    return (XyValue){value.variable, value.offset + SIGN};
}

static void print_calculation(AssemblyPrinter *printer, const XyOrder *order) {
    const char *const names[] = {[XY_ADD] = "ADD",
                                 [XY_SUBTRACT] = printer->words[PPU_SUBTRACT],
                                 [XY_MULTIPLY] = "MUL",
                                 [XY_AND] = "AND"};
    set_register(printer, 'A',
                 order->kind == XY_SHIFT_RIGHT ? biased(order->values[0]) : order->values[0]);
    if (order->kind == XY_SHIFT_RIGHT) {
        for (int32_t i = 0; i < order->values[1].offset; i++) {
            text_append(&printer->text, "    SHR A\n");
        }
        text_format(&printer->text, "    %s A, #%d\n", names[XY_SUBTRACT],
                    SIGN >> order->values[1].offset);
    } else if (order->kind != XY_SET) {
        set_register(printer, 'B', order->values[1]);
        text_format(&printer->text, "    %s A, B\n", names[order->kind]);
    }
    store(printer, 'A', order->target);
}

static void print_jump(AssemblyPrinter *printer, const XyOrder *order) {
    const char *name = printer->words[PPU_JUMP];
    if (order->kind != XY_JUMP) {
        const bool is_ordered = order->kind == XY_JUMP_UNLESS_LESS;
        set_register(printer, 'A', is_ordered ? biased(order->values[0]) : order->values[0]);
        set_register(printer, 'B', is_ordered ? biased(order->values[1]) : order->values[1]);
        text_append(&printer->text, "    CMP A, B\n");
        name = is_ordered ? "JC" : "JNZ";
    }
    text_format(&printer->text, "    %s @%s_l%u\n", name, printer->prefix, order->target);
}

static void print_order(AssemblyPrinter *printer, const XyOrder *order) {
    Text *text = &printer->text;
    memset(printer->registers, 0, sizeof printer->registers);
    switch (order->kind) {
    case XY_LABEL:
        text_format(text, "%s_l%u:\n", printer->prefix, order->target);
        break;
    case XY_JUMP:
    case XY_JUMP_UNLESS_LESS:
    case XY_JUMP_UNLESS_EQUAL:
        print_jump(printer, order);
        break;
    case XY_CALL:
        print_call(printer, order->routine, order->values);
        if (order->target) {
            store(printer, XY_RESULT_REGISTER, order->target);
        }
        break;
    case XY_RESULT:
        set_register(printer, XY_RESULT_REGISTER, order->values[0]);
        break;
    case XY_LINE:
        print_line(printer, order->values);
        break;
    case XY_STROKES:
        print_strokes(printer, order);
        break;
    case XY_COPY:
        set_registers(printer, printer->plan->profile->copy_registers, order->values, 5);
        text_append(text, "    MEMCOPY\n");
        break;
    case XY_SOURCE: {
        const char *label =
            position_label(printer->build->arena, position_for_user(order->position));
        text_append(text, "    ; ");
        text_append_comment(text, label, strlen(label));
        text_append(text, "\n");
        break;
    }
    default:
        print_calculation(printer, order);
    }
}

static void print_routine(AssemblyPrinter *printer, const XyRoutine *planned) {
    const IrRoutine *routine = planned->routine;
    text_format(&printer->text, "\n%s:", xy_symbol(printer->build, routine));
    for (size_t i = 0; i < arrlenu(routine->parameters); i++) {
        text_format(&printer->text, "%s %c = %s", i ? "," : " ;", XY_PARAMETER_REGISTERS[i],
                    routine->parameters[i].name);
    }
    text_append(&printer->text, "\n");
    for (uint32_t i = 0; i < arrlenu(routine->parameters); i++) {
        store(printer, XY_PARAMETER_REGISTERS[i], planned->first_parameter + i);
    }
    FOR_EACH (order, planned->orders) {
        print_order(printer, order);
    }
    text_append(&printer->text, "    RET\n");
}

static void print_block(AssemblyPrinter *printer, const XyBlock *block) {
    Text *text = &printer->text;
    text_format(text, "\n; %s: %u bytes at $%06X\n",
                block->buffer ? block->buffer->name : "a picture", block->size, block->address);
    if (!block->bytes) {
        return;
    }
    text_format(text, "    %s $%06X", printer->words[PPU_ORIGIN], block->address);
    for (uint32_t i = 0; i < block->size; i++) {
        if (i % BYTES_A_LINE) {
            text_append(text, ",");
        } else {
            text_format(text, "\n    %s", printer->words[PPU_BYTES]);
        }
        text_format(text, " $%02X", block->bytes[i]);
    }
    text_append(text, "\n");
}

const char *xy_print_assembly(const Build *build, const XyPlan *plan) {
    AssemblyPrinter printer = {build, plan, plan->profile->words, .prefix = xy_symbol(build, NULL)};
    Text *text = &printer.text;
    const char *name = path_base_name(plan->program->source->path);
    text_append(text, "; Made by blitc from ");
    text_append_comment(text, name, strlen(name));
    text_append(
        text,
        ". Do not edit.\n; Provisional: it rests on the assumptions in the target's profile.\n");
    text_format(text, "\n%s:\n    RET\n", printer.prefix);
    FOR_EACH (routine, plan->routines) {
        print_routine(&printer, routine);
    }
    for (uint32_t variable = 1; variable <= plan->variable_count; variable++) {
        text_format(text, "%s%s_v%u: %s $00, $00\n", variable == 1 ? "\n" : "", printer.prefix,
                    variable, printer.words[PPU_BYTES]);
    }
    FOR_EACH (block, plan->blocks) {
        print_block(&printer, block);
    }
    return text_finish(text, build->arena);
}
