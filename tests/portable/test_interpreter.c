// The interpreter that verifies a plan must stop at all that C leaves undefined.
#include "base/array.h"
#include "codegen/portable/interpreter.h"
#include "tests/support/test.h"

static Arena *arena;
static const IrBuffer ROW = {"row", .format = IR_FORMAT_PLANAR, .size = 6};
static uint8_t bytes[6] = {1, 0, 2, 0, 3, 0};

// A long whose value, 0, the constructors cannot see.
static const Term *hidden_zero(int64_t low) {
    static const TermLocal LOCAL = {"n"};
    return term_local(&LOCAL, &(Term){.type = TERM_LONG, .arena = arena, low, 99});
}

static Interpreter run(const Term *value, uint32_t word_bits, bool is_little_endian,
                       int64_t step_limit) {
    static DeviceFault fault;
    static uint64_t local;
    static Storage storage = {bytes, 3, 2, .buffer = &ROW};
    Interpreter interpreter = {.storage = &storage,
                               .locals = &local,
                               .fault = &fault,
                               .word_bits = word_bits,
                               .is_little_endian = is_little_endian,
                               .steps_left = step_limit};
    Step *body = NULL;
    arrput(body, ((Step){STEP_RETURN, .value = value}));
    interpreter_run(&interpreter, &(PortableFunction){.body = body});
    arrfree(body);
    return interpreter;
}

static void assert_stops(Interpreter interpreter, const char *message) {
    assert_true(interpreter.has_failed);
    assert_string_equal(interpreter.fault->message, message);
}

static void words_have_the_machine_s_size_and_order(void **state) {
    const Term *word = term_load(TERM_UNITS, &ROW, hidden_zero(0));
    assert_int_equal(run(word, 32, true, 1).result, 0x00020001);
    assert_int_equal(run(word, 32, false, 1).result, 0x00010002);
    assert_stops(run(word, 64, true, 1), "the code reaches element 0 of 'row', which has 3");
}

static void undefined_steps_are_faults(void **state) {
    const Term *zero = hidden_zero(0), *one = term_constant(arena, TERM_UINT32, 1);
    assert_stops(run(term_load(TERM_UNIT, &ROW, TERM(zero, SUBTRACT, 1)), 32, true, 1),
                 "the code reaches element -1 of 'row', which has 3");
    assert_stops(run(TERM(one, SHIFT_LEFT, TERM(zero, ADD, 32)), 32, true, 1),
                 "the code shifts by 32");
    assert_stops(run(TERM(term_long(arena, 7), DIVIDE, zero), 32, true, 1),
                 "the code divides by 0");
    assert_stops(run(hidden_zero(1), 32, true, 1), "n is 0, outside its range of 1 to 99");
    assert_stops(run(zero, 32, true, 0), "the call takes too many steps to be checked");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(words_have_the_machine_s_size_and_order),
        cmocka_unit_test(undefined_steps_are_faults),
    };
    arena = arena_create();
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    arena_destroy(arena);
    return failures;
}
