// Verification bites: it must refuse descriptors that were damaged after they were compiled.
#include "base/array.h"
#include "codegen/firestorm/product.h"
#include "codegen/pipeline.h"
#include "codegen/verify/verify.h"
#include "tests/support/test.h"

static int compile_victim(void **state) {
    static const BuildOptions OPTIONS = {.path = "tests/firestorm/victim.blit"};
    Arena *arena = arena_create();
    Diagnostics *diagnostics = diagnostics_create(arena);
    const Build build = {arena, diagnostics, files_create(arena, diagnostics), .options = &OPTIONS};
    *state = ARENA_CLONE(arena, &build);
    return !pipeline_compile(*state);
}

static int release_victim(void **state) {
    arena_destroy(((Build *)*state)->arena);
    return 0;
}

static bool passes(Build *build, bool (*verify)(Build *build, Text *summary)) {
    const DiagnosticsMark mark = diagnostics_mark(build->diagnostics);
    Text summary = {0};
    const bool is_right = verify(build, &summary);
    text_discard(&summary);
    diagnostics_rewind(build->diagnostics, mark);
    return is_right;
}

// The last descriptor of that operation.
static StormDescriptor find(const Build *build, StormOperation operation) {
    const StormModule *module = storm_module_of(build);
    const size_t size = module->records.counts[FSB_DESCRIPTORS];
    StormDescriptor found = {0};
    StormDescriptor descriptor;
    for (size_t at = 0; at < size; at += descriptor.size) {
        const Bytes rest = {module->records.sections[FSB_DESCRIPTORS] + at, size - at};
        assert_null(storm_decode_header(&module->profile->layout, rest, &descriptor));
        found = descriptor.operation == operation ? descriptor : found;
    }
    assert_non_null(found.entries);
    return found;
}

static void test_each_wrong_field_of_an_entry_is_caught(void **state) {
    static const StormOperation OPERATIONS[] = {STORM_FILL, STORM_SPRITE, STORM_LINE};
    size_t tried = 0;
    for (size_t i = 0; i < COUNT_OF(OPERATIONS); i++) {
        const StormDescriptor descriptor = find(*state, OPERATIONS[i]);
        FOR_EACH (place, descriptor.shape->entry) {
            uint8_t *byte = (uint8_t *)descriptor.entries + place->offset;
            const uint8_t damage = place->id == FIELD_OPACITY ? 0x80 : 1;
            *byte ^= damage;
            assert_false(passes(*state, storm_verify));
            *byte ^= damage;
            tried++;
        }
    }
    assert_int_equal(tried, 20);
    assert_true(passes(*state, storm_verify));
}

// The target's own units happen to start the two jobs in the right order.
static void test_a_lost_fence_shows_on_other_machines(void **state) {
    const StormDescriptor job = find(*state, STORM_JOB);
    uint8_t *header = (uint8_t *)job.entries - job.shape->header_size;
    FOR_EACH (place, job.shape->header) {
        if (place->id == FIELD_FLAGS) {
            bytes_write_little(header + place->offset, place->size, 0);
        }
    }
    assert_true(passes(*state, verify_routines));
    assert_false(passes(*state, storm_verify));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(test_each_wrong_field_of_an_entry_is_caught, compile_victim,
                                        release_victim),
        cmocka_unit_test_setup_teardown(test_a_lost_fence_shows_on_other_machines, compile_victim,
                                        release_victim)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
