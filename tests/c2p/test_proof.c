// The proof bites. Each bit of each assembled routine is flipped in turn. The few flips that the
// proof lets through must be harmless on the simulator, which shares no code with it.
#include "base/array.h"
#include "codegen/c2p/c2p.h"
#include "codegen/copper/hardware.h"
#include "codegen/pipeline.h"
#include "codegen/verify/c2p/proof.h"
#include "codegen/verify/c2p/verify.h"
#include "tests/support/test.h"

#include <stdlib.h>

static int compile(void **state) {
    static const BuildOptions OPTIONS = {.path = "tests/c2p/victim.blit"};
    Arena *arena = arena_create();
    Diagnostics *diagnostics = diagnostics_create(arena);
    const Build build = {arena, diagnostics, files_create(arena, diagnostics), .options = &OPTIONS};
    *state = ARENA_CLONE(arena, &build);
    return !pipeline_compile(*state);
}

static int release(void **state) {
    arena_destroy(((Build *)*state)->arena);
    return 0;
}

static uint8_t *bytes_of(const Build *build, const char *name) {
    const AsmModule *module = ((const AmigaProduct *)build->product)->assembly.linked;
    FOR_EACH (symbol, module->symbols) {
        if (strcmp(symbol->name, name) == 0) {
            return (uint8_t *)module->sections[symbol->section].bytes + symbol->value;
        }
    }
    fail_msg("there is no symbol %s", name);
    return NULL;
}

// What the damage below must bring out, so that each of the proof's checks is seen to work.
static struct {
    const char *words;
    bool is_seen;
} complaints[] = {
    {"the proof of 'two_passes' failed: pixel (0, 0) of plane 0 is not the source's bit"},
    {"of the planes, which is not its own"},
    {"it changes d"},
    {"an address, a count or a branch depends on data"},
    {"it reads outside its buffers"},
    {"it writes outside its buffers"},
    {"it uses an odd address"},
    {", which nothing has set"},
    {"a blit draws a line or fills"},
    {"a blit reads a word that it is about to write"},
    {"it writes the chip register $"},
    {"it runs out of its code"},
    {"the proof does not know the instruction $"},
    {"failed: a branch depends on data"},
    {"it does not return"},
    {"'blitted' failed on the simulator: "},
};

// Notes what was reported, and forgets it.
static bool conclude(Build *build, Arena *arena, Diagnostics *kept, bool is_right) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    diagnostics_flush(build->diagnostics, stream, DIAGNOSTICS_PLAIN);
    fclose(stream);
    for (size_t i = 0; i < COUNT_OF(complaints); i++) {
        complaints[i].is_seen |= strstr(text, complaints[i].words) != NULL;
    }
    free(text);
    arena_destroy(arena);
    build->diagnostics = kept;
    return is_right;
}

static bool is_verified(Build *build) {
    Arena *arena = arena_create();
    Diagnostics *kept = build->diagnostics;
    build->diagnostics = diagnostics_create(arena);
    Text summary = {0};
    const bool is_right = verify_conversions(build, &summary);
    text_discard(&summary);
    return conclude(build, arena, kept, is_right);
}

static bool is_proved(Build *build, size_t index) {
    Arena *arena = arena_create();
    Diagnostics *kept = build->diagnostics;
    build->diagnostics = diagnostics_create(arena);
    const AmigaRoutine *routine = &((const AmigaProduct *)build->product)->routines[index];
    return conclude(build, arena, kept,
                    proof_of_routine(build, amiga_place(build, 0x1000), routine));
}

// Of the bytes between two symbols. Returns how many flips there were for each that was let
// through.
static size_t damage(Build *build, size_t routine, const char *first, const char *end) {
    uint8_t *bytes = bytes_of(build, first);
    const size_t bits = 8 * (size_t)(bytes_of(build, end) - bytes);
    size_t passed = 0;
    assert_in_range(bits, 200, 20000);
    assert_true(is_proved(build, routine));
    for (size_t bit = 0; bit < bits; bit++) {
        bytes[bit / 8] ^= 1 << bit % 8;
        if (is_proved(build, routine)) {
            passed++;
            if (!is_verified(build)) {
                fail_msg("the proof accepts bit %zu of %s flipped", bit, first);
            }
        }
        bytes[bit / 8] ^= 1 << bit % 8;
    }
    print_message("%s: %zu of %zu flips are harmless\n", first, passed, bits);
    return bits / (passed + 1);
}

static void damaged_cpu_code_is_caught(void **state) {
    assert_true(damage(*state, 0, "two_passes", "true_color") > 20);
    assert_true(damage(*state, 1, "true_color", "shared") > 20);
}

static void damaged_blits_are_caught(void **state) {
    assert_true(damage(*state, 2, "shared__next", "shared__prepare") > 10);
    assert_true(damage(*state, 2, "shared__blits", "blitted") > 2);
}

static void a_write_to_a_plane_that_is_not_declared_is_caught(void **state) {
    const AmigaProduct *product = ((Build *)*state)->product;
    IrConversion *conversion = (IrConversion *)product->routines[0].c2p->conversion;
    conversion->written_planes ^= 0x10;
    assert_false(is_proved(*state, 0));
    conversion->written_planes ^= 0x10;
}

static void a_blit_that_runs_into_its_source_is_caught(void **state) {
    enum { A_OFFSET = 18, D_OFFSET = 24, ADDRESS_SIZE = 6 };
    uint8_t *blit = bytes_of(*state, "shared__blits");
    uint8_t kept[ADDRESS_SIZE];
    memcpy(kept, blit + D_OFFSET, ADDRESS_SIZE);
    memcpy(blit + D_OFFSET, blit + A_OFFSET, ADDRESS_SIZE);
    blit[D_OFFSET + ADDRESS_SIZE - 1] += 4; // where A reads its second word
    assert_false(is_proved(*state, 2));
    memcpy(blit + D_OFFSET, kept, ADDRESS_SIZE);
}

// The proof knows nothing of time, so this is left to the run on the simulator.
static void a_missing_wait_is_caught(void **state) {
    uint8_t *bit_number = bytes_of(*state, "blitted__wait") + 7;
    assert_int_equal(*bit_number, 6);
    *bit_number = 4;
    assert_true(is_proved(*state, 3));
    assert_false(is_verified(*state));
    *bit_number = 6;
}

static void a_damaged_copper_chain_is_caught(void **state) {
    size_t tried = 0;
    assert_true(is_verified(*state));
    for (uint8_t *words = bytes_of(*state, "view"); words[0] != 0xff; words += 4) {
        const uint32_t offset = bytes_read_big(words, 2);
        if (offset == REG_BLTCON0 || offset == REG_BLTDMOD || offset == REG_BLTSIZH) {
            words[offset == REG_BLTCON0 ? 2 : 3] ^= 0x10;
            assert_false(is_verified(*state));
            words[offset == REG_BLTCON0 ? 2 : 3] ^= 0x10;
            tried++;
        }
    }
    assert_true(tried > 5);
}

static void each_check_has_failed(void **state) {
    size_t unseen = 0;
    for (size_t i = 0; i < COUNT_OF(complaints); i++) {
        if (!complaints[i].is_seen) {
            print_error("never said: %s\n", complaints[i].words);
            unseen++;
        }
    }
    assert_int_equal(unseen, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(damaged_cpu_code_is_caught),
        cmocka_unit_test(damaged_blits_are_caught),
        cmocka_unit_test(a_write_to_a_plane_that_is_not_declared_is_caught),
        cmocka_unit_test(a_blit_that_runs_into_its_source_is_caught),
        cmocka_unit_test(a_missing_wait_is_caught),
        cmocka_unit_test(a_damaged_copper_chain_is_caught),
        cmocka_unit_test(each_check_has_failed),
    };
    return cmocka_run_group_tests(tests, compile, release);
}
