// Prints a design's loops, with their set-up and their first and last turns.
#include "codegen/c2p/routine.h"
#include "base/array.h"
#include "codegen/m68k/m68k.h"

// The longwords of the stack frame that lie above the spills.
typedef enum Slot { SLOT_COUNTER, SLOT_ROWS, SLOT_CHUNKY, SLOT_PLANES, SLOT_COUNT } Slot;

enum { A1 = C2P_A0 + 1, SHORT_BRANCH_BYTES = 128 };

typedef struct Printer {
    Text *text;
    C2pMemory memory;
    uint32_t spill_words;
    const C2pPass *pass;
    uint32_t number; // of the pass, from 1
} Printer;

static const char *const REGISTERS[] = {"d0", "d1", "d2", "d3", "d4", "d5", "d6", "d7",
                                        "a0", "a1", "a2", "a3", "a4", "a5", "a6", "sp"};

static uint32_t slot_offset(const Printer *printer, Slot slot) {
    return 4 * (printer->spill_words + slot);
}

static void print_operand(Text *text, C2pOperand operand) {
    if (operand.kind == C2P_COUNT) {
        text_format(text, "#%u", operand.number);
    } else if (operand.kind == C2P_IMMEDIATE) {
        text_format(text, "#$%08x", operand.number);
    } else if (operand.kind == C2P_REGISTER) {
        text_append(text, REGISTERS[operand.base]);
    } else if (operand.number) {
        text_format(text, "%d(%s)", (int32_t)operand.number, REGISTERS[operand.base]);
    } else {
        text_format(text, "(%s)%s", REGISTERS[operand.base],
                    operand.kind == C2P_INCREMENTED ? "+" : "");
    }
}

static const char *mnemonic_of(const C2pInstruction *instruction) {
    static const char *const MNEMONICS[] = {
        [C2P_MOVE] = "move.l", [C2P_MOVE_WORD] = "move.w", [C2P_AND] = "and.l", [C2P_OR] = "or.l",
        [C2P_EOR] = "eor.l",   [C2P_ADD] = "add.l",        [C2P_LSL] = "lsl.l", [C2P_LSR] = "lsr.l",
        [C2P_ROL] = "rol.l",   [C2P_ROR] = "ror.l",        [C2P_SWAP] = "swap", [C2P_EXG] = "exg",
        [C2P_LEA] = "lea"};
    const bool is_to_address =
        instruction->target.kind == C2P_REGISTER && instruction->target.base >= C2P_A0;
    if (is_to_address && instruction->operation <= C2P_ADD) {
        return instruction->operation == C2P_ADD ? "adda.l" : "movea.l";
    }
    const bool is_immediate =
        instruction->operation == C2P_AND && instruction->source.kind == C2P_IMMEDIATE;
    return is_immediate ? "andi.l" : MNEMONICS[instruction->operation];
}

static void print_remark(const Printer *printer, const C2pInstruction *instruction, bool is_first) {
    if (instruction->is_chip_write) {
        text_format(printer->text, "\t; %s %u%s",
                    printer->memory.destination ? "for plane" : "plane", instruction->node,
                    instruction->is_carried ? " of the group before" : "");
        return;
    }
    const C2pNode *node = is_first ? &printer->pass->network->nodes[instruction->node] : NULL;
    if (node && node->distance) {
        text_format(printer->text, "\t; %smerge by %u", node->kind == C2P_MERGE ? "" : "half ",
                    node->distance);
    } else if (node && node->kind == C2P_GATHER) {
        text_append(printer->text, "\t; gather");
    }
}

// Prints those of the loop's instructions, from `first` to before `end`, that are of the wanted
// kinds.
static void print_part(const Printer *printer, uint32_t first, uint32_t end, bool wants_own,
                       bool wants_carried) {
    uint32_t node = C2P_NODE_LIMIT;
    for (uint32_t i = first; i < end; i++) {
        const C2pInstruction *instruction = &printer->pass->loop.instructions[i];
        if (instruction->is_carried ? !wants_carried : !wants_own) {
            continue;
        }
        text_format(printer->text, "\t%s\t", mnemonic_of(instruction));
        if (instruction->source.kind != C2P_NOTHING) {
            print_operand(printer->text, instruction->source);
            text_append(printer->text, ",");
        }
        print_operand(printer->text, instruction->target);
        const bool has_node = !instruction->is_chip_write && instruction->node != C2P_NODE_LIMIT;
        print_remark(printer, instruction, has_node && instruction->node != node);
        node = has_node ? instruction->node : node;
        text_append(printer->text, "\n");
    }
}

static void print_sum(const Printer *printer, uint32_t to, uint32_t from, int64_t offset) {
    const bool is_short = offset >= INT16_MIN && offset <= INT16_MAX;
    if (offset && is_short) {
        text_format(printer->text, "\tlea\t%d(%s),%s\n", (int)offset, REGISTERS[from],
                    REGISTERS[to]);
    } else if (to != from) {
        text_format(printer->text, "\tmovea.l\t%s,%s\n", REGISTERS[from], REGISTERS[to]);
    }
    if (!is_short) {
        text_format(printer->text, "\tadda.l\t#%d,%s\n", (int)offset, REGISTERS[to]);
    }
}

static void print_set_up(const Printer *printer) {
    const C2pPass *pass = printer->pass;
    const uint32_t *words = pass->network->stream_words;
    if (printer->number > 1 && words[C2P_CHUNKY]) {
        text_format(printer->text, "\tmovea.l\t%u(sp),a0\n", slot_offset(printer, SLOT_CHUNKY));
    }
    if (words[C2P_CHUNKY]) {
        print_sum(printer, C2P_A0, C2P_A0, pass->frame->chunky_start);
    }
    if (printer->memory.destination) {
        text_format(printer->text, "\tlea\t(%s).l,a1\n", printer->memory.destination);
    } else if (printer->number > 1) {
        text_format(printer->text, "\tmovea.l\t%u(sp),a1\n", slot_offset(printer, SLOT_PLANES));
    }
    if (words[C2P_SCRATCH]) {
        text_format(printer->text, "\tlea\t(%s).l,%s\n", printer->memory.scratch,
                    REGISTERS[pass->stream_registers[C2P_SCRATCH]]);
    }
    for (uint32_t i = pass->pointer_count; i-- > 0;) {
        print_sum(printer, pass->pointer_registers[i], A1,
                  pass->frame->planes_start + pass->pointer_offsets[i]);
    }
    for (const C2pResident *resident = pass->residents;
         resident < pass->residents + pass->resident_count; resident++) {
        text_format(printer->text, "\t%s\t#$%08x,%s\n",
                    resident->home < C2P_A0 ? "move.l" : "movea.l", resident->mask,
                    REGISTERS[resident->home]);
    }
    if (pass->frame->rows > 1) {
        text_format(printer->text, "\tmove.w\t#%u,%u(sp)\n", pass->frame->rows,
                    slot_offset(printer, SLOT_ROWS));
    }
}

static void print_row_start(const Printer *printer) {
    const C2pPass *pass = printer->pass;
    const uint32_t *words = pass->network->stream_words;
    const uint32_t groups = pass->frame->groups;
    if (pass->choices->loop == C2P_LOOP_COMPARE) {
        const uint32_t step = 4 * words[words[C2P_CHUNKY] ? C2P_CHUNKY : C2P_SCRATCH];
        print_sum(printer, pass->loop_register, C2P_A0, (int64_t)groups * step);
    } else if (pass->choices->loop == C2P_LOOP_DBRA) {
        text_format(printer->text, "\t%s\t#%u,%s\n", groups <= 128 ? "moveq" : "move.w", groups - 1,
                    REGISTERS[pass->loop_register]);
    } else {
        text_format(printer->text, "\tmove.l\t#%u,%u(sp)\n", groups,
                    slot_offset(printer, SLOT_COUNTER));
    }
}

static void print_loop_end(const Printer *printer) {
    const C2pPass *pass = printer->pass;
    if (pass->choices->loop == C2P_LOOP_DBRA) {
        text_format(printer->text, "\tdbra\t%s,.pass%u\n", REGISTERS[pass->loop_register],
                    printer->number);
        return;
    }
    if (pass->choices->loop == C2P_LOOP_COMPARE) {
        text_format(printer->text, "\tcmpa.l\ta0,%s\n", REGISTERS[pass->loop_register]);
    } else {
        text_format(printer->text, "\tsubq.l\t#1,%u(sp)\n", slot_offset(printer, SLOT_COUNTER));
    }
    text_format(printer->text, "\tbne.%c\t.pass%u\n",
                pass->cost.bytes <= SHORT_BRANCH_BYTES ? 's' : 'w', printer->number);
}

static void print_next_row(const Printer *printer) {
    const C2pPass *pass = printer->pass;
    if (pass->network->stream_words[C2P_CHUNKY]) {
        print_sum(printer, C2P_A0, C2P_A0, pass->frame->chunky_gap);
    }
    for (uint32_t i = 0; i < pass->pointer_count; i++) {
        print_sum(printer, pass->pointer_registers[i], pass->pointer_registers[i],
                  pass->frame->planes_gap);
    }
    print_row_start(printer);
    text_format(printer->text, "\tsubq.w\t#1,%u(sp)\n\tbne.w\t.pass%u\n",
                slot_offset(printer, SLOT_ROWS), printer->number);
}

// The first turn has nothing carried to write, and the last leaves it to be written afterwards.
static void print_pass(const Printer *printer) {
    const C2pCode *loop = &printer->pass->loop;
    uint32_t entry = loop->count;
    while (entry > 0 && !loop->instructions[entry - 1].is_carried) {
        entry--;
    }
    print_set_up(printer);
    print_row_start(printer);
    if (entry) {
        print_part(printer, 0, entry, true, false);
        text_format(printer->text, "\tbra.w\t.enter%u\n", printer->number);
    }
    text_format(printer->text, ".pass%u:\n", printer->number);
    print_part(printer, 0, entry, true, true);
    if (entry) {
        text_format(printer->text, ".enter%u:\n", printer->number);
    }
    print_part(printer, entry, loop->count, true, true);
    print_loop_end(printer);
    if (printer->pass->frame->rows > 1) {
        print_next_row(printer);
    }
    print_part(printer, 0, entry, false, true);
}

static void print_saving(Text *text, uint16_t registers, bool restores) {
    if (registers) {
        Arena *arena = arena_create();
        const char *mnemonic = registers & (registers - 1)    ? "movem.l"
                               : restores && registers > 0xff ? "movea.l"
                                                              : "move.l";
        text_format(text, restores ? "\t%s\t(sp)+,%s\n" : "\t%s\t%s,-(sp)\n", mnemonic,
                    m68k_register_list(arena, registers));
        arena_destroy(arena);
    }
}

void c2p_print_routine(Text *text, const C2pDesign *design, C2pMemory memory) {
    Printer printer = {text, .memory = memory};
    uint16_t saved = 0;
    bool has_slots = design->pass_count > 1;
    for (uint32_t i = 0; i < design->pass_count; i++) {
        const C2pPass *pass = design->passes[i];
        saved |= pass->used_registers & (uint16_t)~M68K_SCRATCH_REGISTERS;
        printer.spill_words = MAXIMUM(printer.spill_words, pass->stack_words);
        has_slots |= pass->frame->rows > 1 || pass->choices->loop == C2P_LOOP_STACK;
    }
    const int64_t frame_bytes = slot_offset(&printer, has_slots ? SLOT_COUNT : 0);
    print_saving(text, saved, false);
    print_sum(&printer, C2P_SP, C2P_SP, -frame_bytes);
    if (design->pass_count > 1) {
        text_format(text, "\tmovem.l\ta0-a1,%u(sp)\n", slot_offset(&printer, SLOT_CHUNKY));
    }
    for (printer.number = 1; printer.number <= design->pass_count; printer.number++) {
        printer.pass = design->passes[printer.number - 1];
        print_pass(&printer);
    }
    print_sum(&printer, C2P_SP, C2P_SP, frame_bytes);
    print_saving(text, saved, true);
}
