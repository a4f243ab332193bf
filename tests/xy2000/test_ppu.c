// The PPU simulator on text that blitc did not write, and on text that is wrong.
#include "base/array.h"
#include "runtime/sim/ppu/ppu.h"
#include "tests/support/test.h"

static Arena *arena;

static Ppu *create(void) {
    Diagnostics *diagnostics = diagnostics_create(arena);
    const Target *target = target_load(files_create(arena, diagnostics), (Position){0}, "xy2000");
    return ppu_create(arena, ppu_profile_read(arena, diagnostics, target));
}

static Ppu *run_assembly(const char *text) {
    Ppu *ppu = create();
    ppu_assembly_call(ppu_assembly_load(arena, ppu, arena_format(arena, "go:\n%s", text)), "go");
    return ppu;
}

static Ppu *run_basic(const char *text) {
    Ppu *ppu = create();
    ppu_basic_call(ppu_basic_load(arena, ppu, text), 10);
    return ppu;
}

static void pixels_are_nibbles_and_bounds_are_checked(void **state) {
    const Ppu *ppu = run_assembly("LDX #2\nLDY #1\nLDC #10\nPPIXEL\nADD X, #3\nLDA $0100\nINT $03\n"
                                  "LDX #320\nPPIXEL\nLDX $FFFF\nPPIXEL\nRET");
    assert_string_equal(ppu->fault, "");
    assert_memory_equal(ppu->memory + 0x20000 + 159, "\x00\x00\xa0\x0a", 4);
    assert_int_equal(ppu->counts.pixel_calls, 4);
    assert_int_equal(ppu->counts.pixels, 2);
}

static void a_line_is_clipped_pixel_by_pixel(void **state) {
    const Ppu *ppu = run_basic("10 FOR I=0 TO 1:PLINE -5,I,2,I,I+1:NEXT I:RETURN");
    assert_string_equal(ppu->fault, "");
    assert_memory_equal(ppu->memory + 0x20000, "\x11\x10", 2);
    assert_memory_equal(ppu->memory + 0x20000 + 160, "\x22\x20", 2);
    assert_int_equal(ppu->counts.pixels, 6);
}

static void wrong_text_is_a_fault(void **state) {
    static const char *const ASSEMBLY[] = {"PBLIT\nRET",
                                           "JMP @nowhere",
                                           "LDX #1",
                                           "go:\nRET",
                                           "INT $03\nRET",
                                           "LDX Y\nRET",
                                           "LDC #16\nPPIXEL\nRET",
                                           "CALL @go",
                                           "LDC #9\nMEMCOPY\nRET"};
    static const char *const BASIC[] = {"10 PPIXEL X,0,0:RETURN",
                                        "10 GOTO 20",
                                        "10 READ A:RETURN",
                                        "10 A=1",
                                        "10 GOSUB 10",
                                        "10 PPIXEL 1/2,0,0:RETURN",
                                        "10 RETURN\n5 RETURN",
                                        "10 PLINE 1,2:RETURN"};
    for (size_t i = 0; i < COUNT_OF(ASSEMBLY); i++) {
        assert_string_not_equal(run_assembly(ASSEMBLY[i])->fault, "");
    }
    for (size_t i = 0; i < COUNT_OF(BASIC); i++) {
        assert_string_not_equal(run_basic(BASIC[i])->fault, "");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pixels_are_nibbles_and_bounds_are_checked),
        cmocka_unit_test(a_line_is_clipped_pixel_by_pixel),
        cmocka_unit_test(wrong_text_is_a_fault),
    };
    arena = arena_create();
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    arena_destroy(arena);
    return failures;
}
