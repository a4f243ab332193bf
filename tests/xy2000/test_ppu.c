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

static void assert_fault(const Ppu *ppu, const char *words) {
    if (!strstr(ppu->fault, words)) {
        fail_msg("'%s' is not in '%s'", words, ppu->fault);
    }
}

static void wrong_assembly_is_a_fault(void **state) {
    static const char *const CASES[][2] = {
        {"PBLIT\nRET", "is no instruction with these operands"},
        {"LDX Y\nRET", "is no instruction with these operands"},
        {"LDX 5\nRET", "is no operand"},
        {"JMP @nowhere", "is not defined"},
        {"go:\nRET", "is defined twice"},
        {"LDX #1", "the code runs into data, or makes an unknown INT call"},
        {"INT $03\nRET", "unknown INT call"},
        {"LDC #16\nPPIXEL\nRET", "the PPU is given the colour 16"},
        {"CALL @go", "is missing, or runs too long or too deep"},
        {"LDC #9\nMEMCOPY\nRET", "bytes is empty, overlaps or leaves its bank"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        assert_fault(run_assembly(CASES[i][0]), CASES[i][1]);
    }
}

static void wrong_basic_is_a_fault(void **state) {
    static const char *const CASES[][2] = {
        {"10 PPIXEL X,0,0:RETURN", "a variable is read before it is set"},
        {"10 GOTO 20", "a line is missing"},
        {"10 READ A:RETURN", "the DATA runs out"},
        {"10 A=1", "the subroutine does not return"},
        {"10 GOSUB 10", "the calls are too deep"},
        {"10 PPIXEL 1/2,0,0:RETURN", "a number is out of range"},
        {"10 RETURN\n5 RETURN", "is out of order"},
        {"10 PLINE 1,2:RETURN", "a syntax error"},
        {"10 POKE 3,0,256:RETURN", "a byte of data, or its address, is out of range"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        assert_fault(run_basic(CASES[i][0]), CASES[i][1]);
    }
}

static void slanted_lines_are_a_fault_unless_trusted(void **state) {
    Ppu *ppu = ppu_create(arena, &(PpuProfile){.trusts_slanted_lines = false});
    ppu_line(ppu, (int32_t[]){0, 0, 5, 5, 1});
    assert_string_equal(ppu->fault, "");
    ppu_line(ppu, (int32_t[]){0, 0, 5, 2, 1});
    assert_fault(ppu, "PLINE is given a slanted line, whose pixels are unknown");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pixels_are_nibbles_and_bounds_are_checked),
        cmocka_unit_test(a_line_is_clipped_pixel_by_pixel),
        cmocka_unit_test(wrong_assembly_is_a_fault),
        cmocka_unit_test(wrong_basic_is_a_fault),
        cmocka_unit_test(slanted_lines_are_a_fault_unless_trusted),
    };
    arena = arena_create();
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    arena_destroy(arena);
    return failures;
}
