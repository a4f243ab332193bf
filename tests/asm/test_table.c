// The table against itself on random words, and its cycle counts against the simulated 68000.
#include "tests/support/test.h"

#include "asm/assembler.h"
#include "asm/cycles.h"
#include "asm/disassembler.h"
#include "asm/formats.h"
#include "base/array.h"
#include "base/random.h"
#include "runtime/sim/cpu/cpu.h"

enum { CODE_ADDRESS = 0x1000, CODE_SIZE = 12, NOISE_SIZE = 60000 };

static const AsmModule *assemble(Arena *arena, Bytes text, AsmOptions options) {
    Diagnostics *diagnostics = diagnostics_create(arena);
    const AsmModule *module = asm_assemble(files_create(arena, diagnostics),
                                           source_from_text(arena, "test.s", text), &options);
    if (!module) {
        diagnostics_flush(diagnostics, stderr, DIAGNOSTICS_PLAIN);
    }
    assert_non_null(module);
    return module;
}

static void noise_survives_disassembly_on_every_cpu(void **state) {
    for (AsmCpu cpu = ASM_68000; cpu <= ASM_68060; cpu++) {
        Arena *arena = arena_create();
        Random random = {cpu};
        uint8_t *noise = arena_allocate(arena, NOISE_SIZE);
        AsmSection *sections = NULL;
        random_fill(&random, noise, NOISE_SIZE);
        arrput(sections, ((AsmSection){"noise", .size = NOISE_SIZE, .bytes = noise}));
        const AsmModule module = {"noise", .sections = ARENA_FREEZE(arena, sections)};
        const AsmModule *again =
            assemble(arena, asm_disassemble_module(arena, &module, cpu), (AsmOptions){0});
        assert_int_equal(again->sections[0].size, NOISE_SIZE);
        assert_memory_equal(again->sections[0].bytes, noise, NOISE_SIZE);
        arena_destroy(arena);
    }
}

typedef struct Memory {
    uint8_t code[CODE_SIZE];
    Random random;
} Memory;

static uint32_t fetch(void *context, uint32_t address, uint32_t size) {
    const Memory *memory = context;
    return address - CODE_ADDRESS < CODE_SIZE
               ? bytes_read_big(memory->code + address - CODE_ADDRESS, size)
               : 0x4e71;
}

// Data is even, so that it can serve as an address.
static uint32_t read_noise(void *context, uint32_t address, uint32_t size) {
    return (uint32_t)random_next(&((Memory *)context)->random) & (size == 1 ? 0xfe : 0x7ffe);
}

static void ignore_write(void *context, uint32_t address, uint32_t size, uint32_t value) {
}

// False if the instruction trapped, or was a division that overflowed.
static bool run_one(Cpu *cpu, Memory *memory, uint64_t *cycles) {
    for (size_t i = 0; i < COUNT_OF(cpu->registers); i++) {
        cpu->registers[i] = (uint32_t)random_next(&memory->random) & 0xfffe;
    }
    cpu_set_status(cpu, 0x2700 | (random_next(&memory->random) & 0x1f));
    cpu_jump(cpu, CODE_ADDRESS);
    const uint64_t start = cpu_own_cycles(cpu);
    const bool is_division = (bytes_read_big(memory->code, 2) & 0xf0c0) == 0x80c0;
    const CpuStop stop = cpu_run(cpu, cpu->clock + 1);
    *cycles = cpu_own_cycles(cpu) - start;
    return stop == CPU_STOP_DEADLINE && !(is_division && cpu->v);
}

static void cycle_counts_are_those_of_the_simulator(void **state) {
    Arena *arena = arena_create();
    Cpu *cpu = ARENA_NEW(arena, Cpu);
    Memory memory = {0};
    uint32_t compared = 0;
    uint32_t wrong = 0;
    cpu_init(cpu, cpu_model_built_in(arena, CPU_68000),
             (CpuBus){&memory, fetch, read_noise, ignore_write});
    for (uint32_t trial = 0; trial < 4 * 0x10000; trial++) {
        const uint32_t opcode = trial & 0xffff;
        const Bytes code = {memory.code, CODE_SIZE};
        AsmCycles expected;
        uint64_t cycles = 0;
        for (size_t at = 0; at < CODE_SIZE; at += 2) {
            bytes_write_big(memory.code + at, 2,
                            at ? (uint32_t)random_next(&memory.random) & 0x78fe : opcode);
        }
        if (opcode == 0x4e72 || !asm_cycles(code, &expected) || !run_one(cpu, &memory, &cycles)) {
            continue;
        }
        compared++;
        if (cycles != expected.taken && (cycles < expected.least || cycles > expected.most) &&
            wrong++ < 20) {
            char text[ASM_INSTRUCTION_TEXT_SIZE];
            asm_disassemble(code, CODE_ADDRESS, ASM_68000, text);
            print_error("%s takes %d, not %d to %d\n", text, (int)cycles, expected.least,
                        expected.most);
        }
    }
    assert_int_equal(wrong, 0);
    assert_true(compared > 160000);
    arena_destroy(arena);
}

static void addresses_and_lines_map_both_ways(void **state) {
    Arena *arena = arena_create();
    Diagnostics *diagnostics = diagnostics_create(arena);
    const AsmModule *module =
        assemble(arena, bytes_of_string(" nop\n\nhere lea here,a0\n data\n dc.w 1\n"),
                 (AsmOptions){.maps_lines = true});
    const AsmImage *image = asm_place(arena, diagnostics, module, (uint32_t[]){0x1000, 0x8000});
    const AsmLine *line = asm_image_line(image, 0x1007);
    uint32_t address = 0;
    assert_int_equal(position_line(line->position), 3);
    assert_true(line->is_instruction);
    assert_null(asm_image_line(image, 0x1008));
    assert_int_equal(position_line(asm_image_line(image, 0x8000)->position), 5);
    assert_true(asm_image_symbol(image, "here", &address));
    assert_int_equal(bytes_read_big(image->segments[0].bytes.data + 4, 4), address);
    arena_destroy(arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(noise_survives_disassembly_on_every_cpu),
        cmocka_unit_test(cycle_counts_are_those_of_the_simulator),
        cmocka_unit_test(addresses_and_lines_map_both_ways),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
