// Both cost models, the planner's and the simulator's, against the seven published timings of
// hand-written routines on 50 MHz 68030 cards.
//
// A routine is given by the outline of its loops: R is a read, W a write to chip RAM, S a write to
// fast RAM, and a number is that many cycles on registers. Mikael Kalms's six were counted from
// his public sources. Rune Stensland's is rebuilt from its totals, with the work spread evenly.
#include "base/array.h"
#include "codegen/c2p/code.h"
#include "runtime/sim/amiga/machine.h"
#include "tests/support/test.h"

#include <stdlib.h>

enum { FRAME_LINES = 313, LINE_CLOCKS = 227, STACK_TOP = 0x1000, BUFFER_SIZE = 0x40000 };

static const struct {
    const char *name;
    double lines;
    uint32_t turns;
    const char *loops[2];
} PUBLISHED[] = {
    {"c2p1x1_8_c5_gen", 1.38 * FRAME_LINES, 2560, {"RRRRW26RRRRW44W58W64", "RRRRW26RRRRW44W58W64"}},
    {"c2p1x1_8_c5_030",
     1.31 * FRAME_LINES,
     2560,
     {"RRRW28R6RRRW40W68W38R8", "RRRW28R2RRRW44W68W38R8"}},
    {"c2p1x1_8_c5_030_2",
     1.22 * FRAME_LINES,
     2560,
     {"RRRW30S6S2R6RRRW40S6S8W80W36R8", "RRRW32W34W30W32R8"}},
    {"c2p1x1_6_c5_030", 1.12 * FRAME_LINES, 2560, {"RRRW28R6RRRW40W68W38R8", "RRRW22R2RRRW92R4"}},
    {"c2p2x1_8_c5_030", 0.83 * FRAME_LINES, 2560, {"RRRRW18W26W30W32W26W36W26W44"}},
    {"c2p2x1_6_c5_030", 0.66 * FRAME_LINES, 2560, {"RRRRW38W30W32W26W30W44"}},
    {"Stensland's 12 bits", 379, 3840, {"RRRRW24W26W24W26RRRRW24W26W24W26"}},
};

// The same loop for each model. d7 counts, a0 and a2 are in fast RAM, and a1 is in chip RAM.
typedef struct Loop {
    C2pPass pass;
    uint16_t opcodes[256];
} Loop;

static void add(Loop *loop, uint16_t opcode, C2pInstruction instruction) {
    loop->opcodes[loop->pass.loop.count] = opcode;
    c2p_append(&loop->pass.loop, instruction);
}

static void read_outline(Loop *loop, const char *outline) {
    const C2pOperand data = c2p_operand(C2P_REGISTER, 0, 0);
    const C2pOperand memory = c2p_operand(C2P_INCREMENTED, C2P_A0, 0);
    const C2pOperand four = c2p_operand(C2P_COUNT, 0, 4);
    while (*outline) {
        char *end = NULL;
        const long cycles = strtol(outline, &end, 10);
        for (long i = 0; i < cycles / 4; i++) {
            add(loop, 0xe988, (C2pInstruction){C2P_LSL, .source = four, .target = data});
        }
        if (cycles % 4) {
            add(loop, 0x2001, (C2pInstruction){C2P_MOVE, .source = data, .target = data});
        }
        if (*outline == 'R') {
            add(loop, 0x2018, (C2pInstruction){C2P_MOVE, .source = memory, .target = data});
        } else if (!cycles) {
            add(loop, *outline == 'W' ? 0x22c0 : 0x24c0,
                (C2pInstruction){C2P_MOVE, *outline == 'W', .source = data, .target = memory});
        }
        outline = cycles ? end : outline + 1;
    }
}

static double planned_lines(Loop *loop, const AmigaProfile *profile, uint32_t turns) {
    const C2pFrame frame = {.profile = profile, .rows = 1, .groups = turns, .copies = 1};
    const C2pChoices choices = {.loop = C2P_LOOP_DBRA};
    loop->pass.frame = &frame;
    loop->pass.choices = &choices;
    c2p_price(&loop->pass);
    return (double)loop->pass.cost.time / C2P_TICKS * turns / profile->cpu_hz *
           profile->color_clock_hz / LINE_CLOCKS;
}

static double simulated_lines(const Loop *loop, const AmigaProfile *profile, uint32_t turns) {
    Arena *arena = arena_create();
    Amiga *amiga = amiga_create(arena, profile);
    const uint32_t start = profile->fast_ram_address;
    const uint32_t size = 2 * loop->pass.loop.count;
    uint8_t *code = amiga_memory(amiga, start, size + 6);
    for (uint32_t at = 0; at < size; at += 2) {
        bytes_write_big(code + at, 2, loop->opcodes[at / 2]);
    }
    bytes_write_big(code + size, 4, 0x51cf0000 | (uint16_t) - (size + 2)); // DBRA
    bytes_write_big(code + size + 4, 2, 0x4e75);
    amiga_reset(amiga);
    AmigaCpuRegisters registers = {
        .d[7] = turns - 1,
        .a = {start + BUFFER_SIZE, BUFFER_SIZE, start + 2 * BUFFER_SIZE, [7] = STACK_TOP}};
    const AmigaRun run = amiga_call(amiga, start, &registers, 1000000);
    arena_destroy(arena);
    assert_int_equal(run.stop, AMIGA_STOP_RETURNED);
    return (double)run.clocks / LINE_CLOCKS;
}

static void both_models_are_within_a_tenth(void **state) {
    Arena *arena = arena_create();
    Files *files = files_create(arena, diagnostics_create(arena));
    const AmigaProfile *profile = amiga_profile_read(
        arena, files->diagnostics, target_load(files, (Position){0}, "a1200_030"));
    for (size_t i = 0; i < COUNT_OF(PUBLISHED); i++) {
        double planned = 0;
        double simulated = 0;
        for (size_t pass = 0; pass < 2 && PUBLISHED[i].loops[pass]; pass++) {
            Loop *loop = ARENA_NEW(arena, Loop);
            read_outline(loop, PUBLISHED[i].loops[pass]);
            planned += planned_lines(loop, profile, PUBLISHED[i].turns);
            simulated += simulated_lines(loop, profile, PUBLISHED[i].turns);
        }
        const double published = PUBLISHED[i].lines;
        print_message("%-20s %.0f lines: planner %+.1f%%, simulator %+.1f%%\n", PUBLISHED[i].name,
                      published, 100 * (planned / published - 1),
                      100 * (simulated / published - 1));
        assert_float_equal(planned / published, 1, 0.1);
        assert_float_equal(simulated / published, 1, 0.1);
    }
    arena_destroy(arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(both_models_are_within_a_tenth)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
