// The machine's interface: timing that the hardware sources document, and each hazard.
#include "base/array.h"
#include "base/random.h"
#include "runtime/sim/amiga/machine.h"
#include "runtime/sim/amiga/offsets.h"
#include "tests/support/test.h"

enum { CODE = 0x1000, LIST = 0x2000, SOURCE = 0x3000, DEST = 0x4000, STACK = 0x8000 };
enum { RTS = 0x4e75, LIMIT = 200000 };

typedef struct Rig {
    Arena *arena;
    Amiga *amiga;
    AmigaBeam color_write;
    AmigaBlit blit;
    uint32_t allowed;
} Rig;

#define WORDS(...) (const uint16_t[]){__VA_ARGS__}, COUNT_OF(((const uint16_t[]){__VA_ARGS__}))
#define END 0xffff, 0xfffe
#define WAIT_BLIT 0x082e, 6, DMACONR, 0x66f8
#define SET(offset, value) 0x3d7c, value, offset

static void note_write(void *context, const AmigaWrite *write) {
    if (write->offset == COLOR00) {
        ((Rig *)context)->color_write = write->origin.beam;
    }
}

static void note_blit(void *context, const AmigaBlit *blit) {
    ((Rig *)context)->blit = *blit;
}

static Rig *rig_for(void **state, const char *target) {
    Arena *arena = *state;
    Files *files = files_create(arena, diagnostics_create(arena));
    Rig *rig = ARENA_NEW(arena, Rig);
    rig->arena = arena;
    rig->amiga = amiga_create(arena, amiga_profile_read(arena, files->diagnostics,
                                                        target_load(files, (Position){0}, target)));
    amiga_configure(rig->amiga, (AmigaOptions){.draws = true, .records_slots = true});
    amiga_observe(rig->amiga, (AmigaObserver){rig, .wrote = note_write, .blitted = note_blit});
    amiga_poke(rig->amiga, DMACON, SET_BITS | DMACON_MASTER | DMACON_BLITTER);
    return rig;
}

static void put(Rig *rig, uint32_t address, const uint16_t *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        bytes_write_big(amiga_memory(rig->amiga, address + 2 * i, 2), 2, words[i]);
    }
}

static uint32_t get(Rig *rig, uint32_t address, uint32_t size) {
    return bytes_read_big(amiga_memory(rig->amiga, address, size), size);
}

static void poke(Rig *rig, const uint16_t *pairs, size_t count) {
    for (size_t i = 0; i < count; i += 2) {
        amiga_poke(rig->amiga, pairs[i], pairs[i + 1]);
    }
}

static void prepare_copy(Rig *rig) {
    poke(rig, WORDS(BLTCON0, 0x09f0, BLTCON1, 0, BLTAFWM, 0xffff, BLTALWM, 0xffff, BLTAMOD, 0,
                    BLTDMOD, 0, BLTAPT, 0, BLTAPT + 2, SOURCE, BLTDPT, 0, BLTDPT + 2, DEST));
}

static void prepare_display(Rig *rig, uint16_t planes) {
    poke(rig, WORDS(DIWSTRT, 0x2c81, DIWSTOP, 0x2cc1, DDFSTRT, 0x38, DDFSTOP, 0xd0, BPLCON1, 0,
                    BPL1MOD, -40, BPL2MOD, -40, BPLCON0, planes << 12));
    for (uint32_t plane = 0; plane < planes; plane++) {
        amiga_poke_long(rig->amiga, BPL1PT + 4 * plane, SOURCE);
    }
}

static AmigaRun call(Rig *rig, const uint16_t *code, size_t count) {
    put(rig, CODE, code, count);
    AmigaCpuRegisters registers = {.a = {[6] = CHIP_REGISTER_BASE, [7] = STACK}};
    return amiga_call(rig->amiga, CODE, &registers, LIMIT);
}

static AmigaStop run_list(Rig *rig, const uint16_t *list, size_t count) {
    put(rig, LIST, list, count);
    amiga_poke_long(rig->amiga, COP1LC, LIST);
    amiga_poke(rig->amiga, DMACON, SET_BITS | DMACON_COPPER | DMACON_BITPLANES);
    return amiga_run(rig->amiga, (AmigaUntil){.frames = 1}).stop;
}

static void finish_blit(Rig *rig) {
    amiga_run(rig->amiga, (AmigaUntil){.blitter_idle = true, .clocks = LIMIT});
}

static void assert_fault(Rig *rig, const char *name, uint32_t address, const char *words) {
    const AmigaHazard *fault = amiga_fault(rig->amiga);
    assert_non_null(fault);
    assert_string_equal(fault->name, name);
    assert_int_equal(fault->origin.address, address);
    if (!strstr(fault->text, words)) {
        fail_msg("'%s' lacks '%s'", fault->text, words);
    }
}

static void test_blit_vectors(void **state) {
    static const uint32_t VECTORS[][6] = {
        {0x49f0, 0, 0xffff, 0xffff, 0x01234567, 0x89abcdef},
        {0x49f0, 0, 0xffff, 0xfff0, 0x01234567, 0x09abcdef},
        {0x49f0, 2, 0xffff, 0xffff, 0x23456789, 0xabcdef10},
        {0x09f0, 2, 0xff00, 0x00ff, 0x00345600, 0x00bcde00},
        {0x41f0, 0, 0x0fff, 0xff0f, 0x00fffff0, 0xf0fffff0},
    };
    for (size_t i = 0; i < COUNT_OF(VECTORS); i++) {
        const uint32_t *vector = VECTORS[i];
        Rig *rig = rig_for(state, "a500");
        put(rig, SOURCE, WORDS(0x1234, 0x5678, 0x9abc, 0xdef1));
        prepare_copy(rig);
        poke(rig, WORDS(BLTCON0, vector[0], BLTCON1, vector[1], BLTAFWM, vector[2], BLTALWM,
                        vector[3], BLTADAT, 0xffff, BLTAPT + 2, SOURCE + 3 * vector[1], BLTDPT + 2,
                        DEST + 3 * vector[1], BLTSIZE, 0x82));
        finish_blit(rig);
        assert_int_equal(get(rig, DEST, 4), vector[4]);
        assert_int_equal(get(rig, DEST + 4, 4), vector[5]);
    }
}

static void test_slots_of_a_copper_blit(void **state) {
    Rig *rig = rig_for(state, "a500");
    prepare_copy(rig);
    amiga_poke(rig->amiga, COPCON, COPCON_DANGER);
    assert_int_equal(run_list(rig, WORDS(0x1041, 0xfffe, BLTSIZE, 0x43, 1, 0, COLOR00, 0, END)),
                     AMIGA_STOP_FRAMES);
    char trace[18] = "";
    for (size_t i = 0; i + 1 < sizeof trace; i++) {
        trace[i] = ".UB-C"[amiga_slots(rig->amiga)->owners[0x10][0x40 + i]];
    }
    assert_string_equal(trace, "C.C.C-C-B-BBBB.B.");
    assert_int_equal(rig->blit.cycles, 10);
    assert_int_equal(rig->blit.origin.address, LIST + 4);
}

static void test_planes_delay_the_copper(void **state) {
    static const uint16_t SLOTS[] = {0x42, 0x42, 0x42, 0x42, 0x42, 0x44, 0x48};
    for (size_t planes = 0; planes < COUNT_OF(SLOTS); planes++) {
        Rig *rig = rig_for(state, "a500");
        prepare_display(rig, planes);
        assert_int_equal(run_list(rig, WORDS(0x5041, 0xfffe, COLOR00, 0xf00, END)),
                         AMIGA_STOP_FRAMES);
        assert_int_equal(rig->color_write.slot, SLOTS[planes]);
    }
}

static void test_window_follows_the_display(void **state) {
    Rig *rig = rig_for(state, "a500");
    prepare_display(rig, 1);
    put(rig, SOURCE, WORDS(0x8000));
    run_list(rig, WORDS(COLOR00 + 2, 0x123, DIWSTOP, 0xf4b1, END));
    const Picture picture = amiga_picture(rig->amiga, rig->arena, amiga_display_window(rig->amiga));
    assert_int_equal(picture.width, 304);
    assert_int_equal(picture.height, 200);
    assert_int_equal(picture.pixels[0], 0x112233);
    assert_int_equal(picture.pixels[1], 0);
}

static void test_a_write_behind_the_beam_does_not_show(void **state) {
    Rig *rig = rig_for(state, "a500");
    prepare_display(rig, 1);
    poke(rig, WORDS(COPCON, 2, COLOR00 + 2, 0xfff, BLTCON0, 0x01ff, BLTCON1, 0, BLTDMOD, 36, BLTDPT,
                    0, BLTDPT + 2, SOURCE));
    run_list(rig, WORDS(0x2c81, 0xfffe, BLTSIZE, 0x81, END));
    const Picture picture = amiga_picture(rig->amiga, rig->arena, amiga_display_window(rig->amiga));
    assert_int_equal(picture.pixels[0], 0);
    assert_int_equal(picture.pixels[304], 0xffffff);
    assert_int_equal(picture.pixels[320], 0xffffff);
}

static void test_cycles_count_one_pass_of_a_wait(void **state) {
    Rig *rig = rig_for(state, "a500");
    prepare_copy(rig);
    assert_true(call(rig, WORDS(SET(BLTSIZE, 0x1010), WAIT_BLIT, RTS)).clocks > 2048);
    amiga_configure(rig->amiga, (AmigaOptions){.instant_blits = true});
    assert_int_equal(call(rig, WORDS(SET(BLTSIZE, 0x1010), WAIT_BLIT, RTS)).cpu_cycles,
                     16 + 16 + 8 + 16);
}

static void test_fast_ram_keeps_the_cpu_off_the_bus(void **state) {
    Rig *rig = rig_for(state, "a1200_030");
    put(rig, 0x200000, WORDS(0x7063, 0x2f00, 0x201f, 0x51c8, 0xfffa, RTS));
    uint64_t clocks[2];
    for (size_t i = 0; i < 2; i++) {
        AmigaCpuRegisters registers = {.a[7] = i ? STACK : 0x208000};
        clocks[i] = amiga_call(rig->amiga, 0x200000, &registers, LIMIT).clocks;
    }
    assert_true(clocks[1] >= 400 && clocks[0] < 300);
}

static void test_stops(void **state) {
    Rig *rig = rig_for(state, "a500");
    assert_int_equal(call(rig, WORDS(0x0839, 6, 0xbf, 0xe001, 0x66f6, RTS)).stop,
                     AMIGA_STOP_TIME_LIMIT);
    const AmigaUntil until = {
        .frames = 2, .breakpoints = (uint32_t[]){CODE + 10}, .breakpoint_count = 1};
    assert_int_equal(amiga_run(rig->amiga, until).stop, AMIGA_STOP_FRAMES);
    amiga_set_left_button(rig->amiga, true);
    assert_int_equal(amiga_run(rig->amiga, until).stop, AMIGA_STOP_BREAKPOINT);
    assert_int_equal(amiga_run(rig->amiga, until).stop, AMIGA_STOP_RETURNED);
}

static void test_vertical_blank_interrupts(void **state) {
    Rig *rig = rig_for(state, "a500");
    put(rig, 0x6c, WORDS(0, SOURCE));
    put(rig, SOURCE, WORDS(0x5278, DEST, SET(INTREQ, 0x20), 0x4e73));
    call(rig, WORDS(SET(INTENA, 0xc020), 0x4e72, 0x2000, 0x60fa));
    assert_int_equal(get(rig, DEST, 2), LIMIT / 71051);
}

static void test_a_missing_wait(void **state) {
    Rig *rig = rig_for(state, "a500");
    amiga_start_foreign_blit(rig->amiga, 500);
    assert_int_equal(call(rig, WORDS(WAIT_BLIT, SET(BLTCON0, 0), RTS)).stop, AMIGA_STOP_RETURNED);
    amiga_start_foreign_blit(rig->amiga, 500);
    assert_int_equal(call(rig, WORDS(SET(BLTCON0, 0), RTS)).stop, AMIGA_STOP_FAULT);
    assert_fault(rig, "blitter-busy", CODE, "BLTCON0");
}

static void test_lazy_blits_outlast_any_delay(void **state) {
    Rig *rig = rig_for(state, "a500");
    prepare_copy(rig);
    amiga_configure(rig->amiga, (AmigaOptions){.lazy_blits = true});
    call(rig, WORDS(SET(BLTSIZE, 0x41), WAIT_BLIT, SET(BLTSIZE, 0x41), RTS));
    finish_blit(rig);
    assert_null(amiga_fault(rig->amiga));
    call(rig, WORDS(SET(BLTSIZE, 0x41), 0x707f, 0x51c8, 0xfffe, SET(BLTSIZE, 0x41), RTS));
    assert_fault(rig, "blitter-busy", CODE + 12, "BLTSIZE");
}

static void test_each_register_of_a_blit_must_be_set(void **state) {
    static const uint16_t PAIRS[] = {
        BLTCON0, 0x09ca, BLTCON1,    0,      BLTAFWM, 1, BLTALWM,    1,    BLTAMOD, 0, BLTDMOD, 0,
        BLTAPT,  0,      BLTAPT + 2, SOURCE, BLTDPT,  0, BLTDPT + 2, DEST, BLTBDAT, 0, BLTCDAT, 0};
    Rig *rig = rig_for(state, "a500");
    for (size_t omitted = 0; omitted <= COUNT_OF(PAIRS); omitted += 2) {
        amiga_reset(rig->amiga);
        poke(rig, PAIRS, COUNT_OF(PAIRS));
        amiga_forget_blitter(rig->amiga);
        for (size_t i = 0; i < COUNT_OF(PAIRS); i += 2) {
            poke(rig, PAIRS + i, i == omitted ? 0 : 2);
        }
        amiga_poke(rig->amiga, BLTSIZE, 0x82);
        assert_int_equal(amiga_fault(rig->amiga) != NULL, omitted < COUNT_OF(PAIRS));
    }
}

static void test_b_data_before_its_shift(void **state) {
    Rig *rig = rig_for(state, "a500");
    amiga_poke(rig->amiga, BLTBDAT, 0xff00);
    prepare_copy(rig);
    poke(rig, WORDS(BLTCON0, 0x09c0, BLTSIZE, 0x41));
    assert_fault(rig, "undefined-register", 0, "BLTBDAT is shifted");
}

static void test_races(void **state) {
    static const struct {
        uint16_t opcode;
        uint16_t address;
        const char *words;
    } CASES[] = {
        {0x4a78, DEST, NULL},
        {0x4a78, DEST + 1260, "yet to write"},
        {0x4a78, DEST + 1256, NULL},
        {0x4a78, SOURCE + 900, NULL},
        {0x4278, SOURCE + 900, "yet to read"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Rig *rig = rig_for(state, "a500");
        prepare_copy(rig);
        call(rig,
             WORDS(SET(BLTDMOD, 4), SET(BLTSIZE, 0x1008), CASES[i].opcode, CASES[i].address, RTS));
        if (CASES[i].words) {
            assert_fault(rig, "blit-race", CODE + 12, CASES[i].words);
        } else {
            assert_null(amiga_fault(rig->amiga));
        }
    }
    Rig *rig = rig_for(state, "a500");
    prepare_copy(rig);
    poke(rig, WORDS(COPCON, 2, BLTDPT + 2, LIST + 4, BLTDMOD, -16));
    run_list(rig, WORDS(BLTSIZE, 0x1008, END));
    assert_fault(rig, "blit-race", LIST + 4, "the copper reads");
}

static void test_guarded_memory(void **state) {
    Rig *rig = rig_for(state, "a500");
    amiga_guard_memory(rig->amiga, (AmigaRange[]){{DEST, 32}, {DEST + 32, 32}}, 2);
    prepare_copy(rig);
    poke(rig, WORDS(BLTDPT + 2, DEST + 4, BLTSIZE, 0x143));
    finish_blit(rig);
    assert_null(amiga_fault(rig->amiga));
    call(rig, WORDS(0x4e71, SET(BLTSIZE, 0x50), RTS));
    assert_fault(rig, "stray-write", CODE + 2, "blit writes $004040");
    amiga_reset(rig->amiga);
    call(rig, WORDS(0x42b8, DEST + 62, RTS));
    assert_fault(rig, "stray-write", CODE, "CPU writes $004040");
}

static void test_dma_outside_chip_ram(void **state) {
    Rig *rig = rig_for(state, "a500");
    prepare_copy(rig);
    poke(rig, WORDS(BLTAPT, 7, BLTAPT + 2, 0xfffe, BLTSIZE, 0x42));
    assert_fault(rig, "dma-outside-chip", 0, "channel A reaches $080000");
    rig = rig_for(state, "a500");
    prepare_display(rig, 1);
    run_list(rig, WORDS(BPL1PT, 0xc0, BPL1PT + 2, 0, END));
    assert_fault(rig, "dma-outside-chip", LIST + 4, "BPL1PT");
    rig = rig_for(state, "a500");
    run_list(rig, WORDS(COP2LC, 0x20, COP2LC + 2, 0, COPJMP2, 0));
    assert_fault(rig, "dma-outside-chip", LIST + 4, "the copper reads $200000");
}

static void test_hazards_of_lists(void **state) {
    const struct {
        const char *target;
        const uint16_t *list;
        size_t count;
        const char *name;
        uint32_t at;
        const char *words;
    } cases[] = {
        {"a500", WORDS(BLTCON0, 0, END), "forbidden-move", 0, "danger bit"},
        {"a500", WORDS(1, 0xffff, COPCON, 0, END), "forbidden-move", 4, "skipped"},
        {"a500", WORDS(0xffdf, 0xfffe, 0x4001, 0xfffe, END), "endless-wait", 4, "$4001"},
        {"a500", WORDS(0x0001, 0x8000, COPJMP1, 0), "frame-overrun", 4, "still running"},
        {"a500", WORDS(BPLCON0, 0x2000, END), "undefined-register", 0, "BPL2PTH"},
        {"a500", WORDS(BPLCON0, 0x1000, END), "undefined-color", 0, "colour"},
        {"a500", WORDS(DMACON, 0x8020, END), "undefined-register", 0, "SPR0PTH"},
        {"a1200", WORDS(BPLCON0, 0x1000, END), "undefined-register", 0, "FMODE"},
        {"a1200", WORDS(BPLCON3, 0, BPLCON4, 0, FMODE, 3, BPL1PT + 2, 4, BPLCON0, 0x1000, END),
         "unaligned-dma", 12, "multiple of 8"},
        {"a600", WORDS(BEAMCON0, 0, END), "unmodelled", 0, "BEAMCON0"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Rig *rig = rig_for(state, cases[i].target);
        prepare_display(rig, 1);
        amiga_poke(rig->amiga, BPLCON0, 0);
        put(rig, SOURCE, WORDS(0xffff));
        assert_int_equal(run_list(rig, cases[i].list, cases[i].count), AMIGA_STOP_FAULT);
        assert_fault(rig, cases[i].name, LIST + cases[i].at, cases[i].words);
    }
}

static void test_a_copper_blit_that_outlasts_the_frame(void **state) {
    Rig *rig = rig_for(state, "a500");
    prepare_copy(rig);
    amiga_poke(rig->amiga, COPCON, COPCON_DANGER);
    run_list(rig, WORDS(0xff01, 0xfffe, BLTSIZE, 0x4000, END));
    assert_fault(rig, "frame-overrun", LIST + 4, "rows to go");
}

static void test_faults_of_the_cpu(void **state) {
    const struct {
        const uint16_t *code;
        size_t count;
        const char *name;
        const char *words;
    } cases[] = {
        {WORDS(0x4a78, DEST + 1, RTS), "cpu-exception", "odd address"},
        {WORDS(0x4a79, 0x20, 0, RTS), "bad-access", "no memory"},
        {WORDS(0x426e, COLOR00, RTS), "bad-access", "cannot be read"},
        {WORDS(SET(VPOSR, 0), RTS), "bad-access", "cannot be written"},
        {WORDS(0x4a39, 0xbf, 0xe401, RTS), "unmodelled", "CIA"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Rig *rig = rig_for(state, "a500");
        assert_int_equal(call(rig, cases[i].code, cases[i].count).stop, AMIGA_STOP_FAULT);
        assert_fault(rig, cases[i].name, CODE, cases[i].words);
    }
}

static bool allow(void *context, const AmigaHazard *hazard) {
    ((Rig *)context)->allowed++;
    return true;
}

// Whatever is written to the chips, the host's memory stays safe and the frame ends.
static void test_noise_in_every_register(void **state) {
    static const char *const TARGETS[] = {"a500", "a600_ntsc", "a1200"};
    for (size_t i = 0; i < COUNT_OF(TARGETS); i++) {
        Rig *rig = rig_for(state, TARGETS[i]);
        Random random = {i};
        random_fill(&random, amiga_memory(rig->amiga, 0, 0x80000), 0x80000);
        amiga_observe(rig->amiga, (AmigaObserver){rig, .allows = allow});
        for (uint32_t step = 0; step < 60000; step++) {
            amiga_poke(rig->amiga, step % 16 ? 2 * random_between(&random, 0, 255) : DMACON,
                       step % 16 ? random_next(&random) : 0x83e0);
            const AmigaUntil until = {.clocks = random_between(&random, 1, 40)};
            assert_int_equal(amiga_run(rig->amiga, until).stop, AMIGA_STOP_TIME_LIMIT);
        }
        assert_true(rig->allowed > 0 && amiga_beam(rig->amiga).frame > 10);
    }
}

static int open_arena(void **state) {
    *state = arena_create();
    return 0;
}

static int close_arena(void **state) {
    arena_destroy(*state);
    return 0;
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, open_arena, close_arena)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(test_blit_vectors),
        TEST(test_slots_of_a_copper_blit),
        TEST(test_planes_delay_the_copper),
        TEST(test_window_follows_the_display),
        TEST(test_a_write_behind_the_beam_does_not_show),
        TEST(test_cycles_count_one_pass_of_a_wait),
        TEST(test_fast_ram_keeps_the_cpu_off_the_bus),
        TEST(test_stops),
        TEST(test_vertical_blank_interrupts),
        TEST(test_a_missing_wait),
        TEST(test_lazy_blits_outlast_any_delay),
        TEST(test_each_register_of_a_blit_must_be_set),
        TEST(test_b_data_before_its_shift),
        TEST(test_races),
        TEST(test_guarded_memory),
        TEST(test_dma_outside_chip_ram),
        TEST(test_hazards_of_lists),
        TEST(test_a_copper_blit_that_outlasts_the_frame),
        TEST(test_faults_of_the_cpu),
        TEST(test_noise_in_every_register),

    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
