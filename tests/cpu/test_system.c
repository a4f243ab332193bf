// What neither emulator can witness one instruction at a time: interrupts, waiting, the state at
// an address error, stalls, and instructions that only the manual describes rightly.
#include "runtime/sim/cpu/cpu.h"
#include "tests/support/test.h"

enum { CODE = 0x400, HANDLER = 0x600, DATA = 0x800, STACK = 0xf00, MEMORY_SIZE = 0x1000 };

typedef struct Bench {
    Arena *arena;
    Cpu cpu;
    uint8_t memory[MEMORY_SIZE];
    uint32_t write_stall;
    uint32_t writes[8];
    size_t write_count;
} Bench;

static uint32_t read_memory(void *context, uint32_t address, uint32_t size) {
    return bytes_read_big(((Bench *)context)->memory + address, size);
}

static void write_memory(void *context, uint32_t address, uint32_t size, uint32_t value) {
    Bench *bench = context;
    cpu_stall(&bench->cpu, bench->write_stall);
    bench->writes[bench->write_count++ % 8] = address;
    bytes_write_big(bench->memory + address, size, value);
}

// The code ends with ILLEGAL, and every vector leads to HANDLER.
static Cpu *start(Bench *bench, CpuType type, const uint16_t *code) {
    for (uint32_t vector = 0; vector < 64; vector++) {
        bytes_write_big(bench->memory + 4 * vector, 4, HANDLER);
    }
    size_t i = 0;
    do {
        bytes_write_big(bench->memory + CODE + 2 * i, 2, code[i]);
    } while (code[i++] != CPU_OPCODE_ILLEGAL);
    cpu_init(&bench->cpu, cpu_model_built_in(bench->arena, type),
             (CpuBus){bench, read_memory, read_memory, write_memory});
    bench->cpu.registers[CPU_SP] = STACK;
    bench->cpu.registers[CPU_A0] = DATA;
    bench->cpu.exit_address = CODE + 2 * (uint32_t)(i - 1);
    cpu_jump(&bench->cpu, CODE);
    return &bench->cpu;
}

#define START(type, ...) start(*state, type, (const uint16_t[]){__VA_ARGS__, CPU_OPCODE_ILLEGAL})

static void stop_waits_for_an_interrupt_above_the_mask(void **state) {
    Cpu *cpu = START(CPU_68000, 0x4e72, 0x2200, 0x4e71); // stop #$2200; nop
    cpu->exit_address = HANDLER;
    cpu->interrupt_level = 2;
    assert_int_equal(cpu_run(cpu, 1000), CPU_STOP_WAITING);
    cpu->interrupt_level = 3;
    assert_int_equal(cpu_run(cpu, 1000), CPU_STOP_EXIT);
    assert_int_equal(cpu_own_cycles(cpu), 4 + 44);
    assert_int_equal(cpu_status(cpu), 0x2300);
    assert_int_equal(read_memory(*state, STACK - 6, 2), 0x2200);
    assert_int_equal(read_memory(*state, STACK - 4, 4), CODE + 4);
}

static void an_address_error_breaks_off_its_instruction(void **state) {
    const Bench *bench = *state;
    Cpu *cpu = START(CPU_68000, 0x32e8, 1); // move.w 1(a0),(a1)+
    assert_int_equal(cpu_run(cpu, 1000), CPU_STOP_EXCEPTION);
    assert_string_equal(cpu_describe_exception(bench->arena, &cpu->exception),
                        "address error: word read from the odd address $000801");
    assert_int_equal(bench->write_count, 0);
    assert_int_equal(cpu->registers[CPU_A0 + 1], 0);
    cpu_take_exception(cpu);
    assert_int_equal(cpu->pc, HANDLER);
    assert_int_equal(cpu_own_cycles(cpu), 4 + 50);
}

static void long_writes_come_in_the_real_order_and_stalls_are_counted_apart(void **state) {
    Bench *bench = *state;
    Cpu *cpu = START(CPU_68000, 0x20c0, 0x2100); // move.l d0,(a0)+; move.l d0,-(a0)
    bench->write_stall = 6;
    assert_int_equal(cpu_run(cpu, 1000), CPU_STOP_EXIT);
    assert_memory_equal(bench->writes, ((uint32_t[]){DATA, DATA + 2, DATA + 2, DATA}), 16);
    assert_int_equal(cpu_own_cycles(cpu), 24);
    assert_int_equal(cpu->clock, 8 + 24 + 4 * 6);
}

static void the_vector_base_moves_the_vectors(void **state) {
    Cpu *cpu = START(CPU_68010, 0x4e7b, 0x8801, 0x4e41); // movec a0,vbr; trap #1
    write_memory(*state, DATA + 4 * 33, 4, HANDLER + 8);
    assert_int_equal(cpu_run(cpu, 1000), CPU_STOP_EXCEPTION);
    cpu_take_exception(cpu);
    assert_int_equal(cpu->pc, HANDLER + 8);
    assert_int_equal(read_memory(*state, STACK - 2, 2), 4 * 33);
}

static void cmp2_takes_signed_and_unsigned_bounds(void **state) {
    static const struct {
        uint16_t bounds, value, flags;
    } CASES[] = {{0x10f0, 0x80, 0}, {0x10f0, 0xf0, 4}, {0x10f0, 0x05, 1},
                 {0xf010, 0x00, 0}, {0xf010, 0x80, 1}, {0xf010, 0x10, 4}};
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        Cpu *cpu = START(CPU_68020, 0x00d0, 0x0000); // cmp2.b (a0),d0
        write_memory(*state, DATA, 2, CASES[i].bounds);
        cpu->registers[0] = CASES[i].value;
        assert_int_equal(cpu_run(cpu, 1000), CPU_STOP_EXIT);
        assert_int_equal(cpu_status(cpu) & 5, CASES[i].flags);
    }
}

static void move16_copies_an_aligned_line(void **state) {
    Bench *bench = *state;
    Cpu *cpu = START(CPU_68040, 0xf620, 0x9000); // move16 (a0)+,(a1)+
    memcpy(bench->memory + DATA, "sixteen letters.", 17);
    cpu->registers[CPU_A0] = DATA + 3;
    cpu->registers[CPU_A0 + 1] = DATA + 32;
    assert_int_equal(cpu_run(cpu, 1000), CPU_STOP_EXIT);
    assert_string_equal((const char *)bench->memory + DATA + 32, "sixteen letters.");
    assert_int_equal(cpu->registers[CPU_A0], DATA + 19);
    assert_int_equal(cpu->registers[CPU_A0 + 1], DATA + 48);
}

static void the_68060_has_no_64_bit_product(void **state) {
    Cpu *cpu = START(CPU_68060, 0x4c01, 0x0402); // mulu.l d1,d2:d0
    assert_int_equal(cpu_run(cpu, 1000), CPU_STOP_EXCEPTION);
    assert_int_equal(cpu->exception.vector, CPU_VECTOR_UNIMPLEMENTED);
}

static void a_68030_works_on_behind_one_write(void **state) {
    Bench *bench = *state;
    // move.l d0,(a0); five times move.l d0,d1; move.l d0,(a0); all twice, to fill the cache
    Cpu *cpu =
        START(CPU_68030, 0x2080, 0x2200, 0x2200, 0x2200, 0x2200, 0x2200, 0x2080, 0x51ca, 0xfff0);
    cpu->registers[2] = 100;
    bench->write_stall = 28;
    cpu_run(cpu, 1000);
    const uint64_t clock = cpu->clock;
    const size_t writes = bench->write_count;
    cpu_run(cpu, clock + 28 * 40);
    assert_in_range(bench->write_count - writes, 39, 41);
}

static int set_up(void **state) {
    Arena *arena = arena_create();
    Bench *bench = ARENA_NEW(arena, Bench);
    bench->arena = arena;
    *state = bench;
    return 0;
}

static int tear_down(void **state) {
    arena_destroy(((Bench *)*state)->arena);
    return 0;
}

#define TEST(function) cmocka_unit_test_setup_teardown(function, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(stop_waits_for_an_interrupt_above_the_mask),
        TEST(an_address_error_breaks_off_its_instruction),
        TEST(long_writes_come_in_the_real_order_and_stalls_are_counted_apart),
        TEST(the_vector_base_moves_the_vectors),
        TEST(cmp2_takes_signed_and_unsigned_bounds),
        TEST(move16_copies_an_aligned_line),
        TEST(the_68060_has_no_64_bit_product),
        TEST(a_68030_works_on_behind_one_write),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
