// Every opcode that completes in user mode is run on a seeded state here and under Unicorn, and
// must leave the same registers, flags, memory and program counter. BLITC_SEED picks other states.
// Exceptions and supervisor instructions, which Unicorn lacks, are in test_uae.c.
#include "tests/cpu/states.h"
#include "tests/support/test.h"

#include <stdlib.h>
#include <unicorn/unicorn.h>

enum { MEMORY_SIZE = 0x10000, FLAGS = 0x1000, LANDING_SIZE = 6 };

typedef struct Bench {
    uint8_t memory[MEMORY_SIZE];
    uint8_t before[MEMORY_SIZE];
    uint32_t low, high; // what the instruction read or wrote
    bool has_strayed;
    uint32_t registers[16];
    uint32_t status;
    Cpu cpu;
    Random random;
    uc_engine *unicorn;
} Bench;

static uint32_t fetch(void *context, uint32_t address, uint32_t size) {
    Bench *bench = context;
    return address <= MEMORY_SIZE - size ? bytes_read_big(bench->memory + address, size) : 0;
}

static bool touch(Bench *bench, uint32_t address, uint32_t size) {
    if (address < DATA_START || address > DATA_END - size ||
        (address + size > SLOT - 4 && address < SLOT)) {
        bench->has_strayed = true;
        return false;
    }
    bench->low = address < bench->low ? address : bench->low;
    bench->high = address + size > bench->high ? address + size : bench->high;
    return true;
}

static uint32_t read_data(void *context, uint32_t address, uint32_t size) {
    return touch(context, address, size) ? fetch(context, address, size) : 0;
}

static void write_data(void *context, uint32_t address, uint32_t size, uint32_t value) {
    Bench *bench = context;
    bench->has_strayed |= address + size > SLOT && address < SLOT + 32;
    if (touch(bench, address, size)) {
        bytes_write_big(bench->memory + address, size, value);
    }
}

// Unicorn's flags are read by code put where the instruction should end, which must be free.
static bool can_land(const Bench *bench) {
    const uint32_t pc = bench->cpu.pc;
    const bool is_clear = pc + LANDING_SIZE <= bench->low || pc >= bench->high;
    const bool is_jump = bench->cpu.opcode >> 12 == 6 || (bench->cpu.opcode & 0xf0f8) == 0x50c8 ||
                         (bench->cpu.opcode & 0xff00) == 0x4e00;
    const bool is_in_code = pc + LANDING_SIZE > SLOT - 4 && pc < SLOT + 2 * CODE_WORDS;
    const bool is_next = pc == SLOT + 2 + 2 * (bench->cpu.opcode >> 12 == 5);
    return pc >= 0x2000 && pc < MEMORY_SIZE - 16 && is_clear &&
           (!is_jump || !is_in_code ||
            (is_next && (uint8_t)(bench->cpu.opcode + 1) > 1 &&
             (bench->cpu.opcode & 0xff80) != 0x4e80));
}

static bool try_state(Bench *bench, uint16_t opcode) {
    Cpu *cpu = &bench->cpu;
    if (bench->high > bench->low) {
        memcpy(bench->memory + bench->low, bench->before + bench->low, bench->high - bench->low);
    }
    random_code(&bench->random, opcode, bench->memory + SLOT);
    if (cpu->has_cost_model) {
        avoid_reserved_words(bench->memory + SLOT);
    }
    // Unicorn rejects the bits of an index word, or of a bit number, that a 68000 ignores.
    for (int i = 1; i < CODE_WORDS && !cpu->has_cost_model; i++) {
        bench->memory[SLOT + 2 * i] &= 0xf8;
    }
    bench->memory[SLOT + 2] &= opcode >> 8 == 8 ? 0 : 0xff;
    memcpy(bench->before + SLOT, bench->memory + SLOT, 2 * CODE_WORDS);
    bench->status = (uint32_t)random_between(&bench->random, 0, 31);
    cpu_set_status(cpu, (uint16_t)bench->status);
    random_registers(&bench->random, bench->registers);
    // Dividing the lowest number by -1 crashes Unicorn.
    for (int i = 0; i < CPU_A0 && is_division(opcode); i++) {
        bench->registers[i] += bench->registers[i] == 0x80000000;
    }
    memcpy(cpu->registers, bench->registers, sizeof bench->registers);
    bench->low = UINT32_MAX;
    bench->high = 0;
    bench->has_strayed = false;
    cpu_jump(cpu, SLOT);
    return cpu_run(cpu, cpu->clock + 1) == CPU_STOP_DEADLINE && !bench->has_strayed &&
           can_land(bench);
}

static bool find_state(Bench *bench, uint16_t opcode) {
    for (int tries = 0; tries < 1000; tries++) {
        if (try_state(bench, opcode)) {
            return true;
        }
        const CpuVector vector = bench->cpu.exception.vector;
        if (vector == CPU_VECTOR_ILLEGAL || vector >= CPU_VECTOR_PRIVILEGE) {
            return false;
        }
    }
    return false;
}

static int register_id(int index) {
    return index < CPU_A0 ? UC_M68K_REG_D0 + index : UC_M68K_REG_A0 + index - CPU_A0;
}

// Returns the condition codes, or -1 if it did not arrive where we did.
static int run_unicorn(Bench *bench) {
    const uint32_t pc = bench->cpu.pc;
    const uint8_t landing[] = {
        bench->cpu.has_cost_model ? 0x42 : 0x40, 0xf8, FLAGS >> 8, 0, 0x4e, 0x71};
    const uint8_t set_flags[] = {0x44, 0xfc, 0, (uint8_t)bench->status};
    uint8_t *memory = bench->before;
    uint8_t covered[LANDING_SIZE + sizeof set_flags];
    memcpy(covered, memory + pc, LANDING_SIZE);
    memcpy(covered + LANDING_SIZE, memory + SLOT - 4, 4);
    memcpy(memory + SLOT - 4, set_flags, 4);
    memcpy(memory + pc, landing, LANDING_SIZE);
    memory[FLAGS] = 0xff;
    for (int i = 0; i < 16; i++) {
        uc_reg_write(bench->unicorn, register_id(i), &bench->registers[i]);
    }
    uc_ctl_remove_cache(bench->unicorn, SLOT - 4, SLOT + 32);
    uc_ctl_remove_cache(bench->unicorn, pc, pc + LANDING_SIZE);
    const uc_err error = uc_emu_start(bench->unicorn, SLOT - 4, pc + 4, 0, 0);
    memcpy(memory + pc, covered, LANDING_SIZE);
    memcpy(memory + SLOT - 4, covered + LANDING_SIZE, 4);
    return error || memory[FLAGS] ? -1 : memory[FLAGS + 1];
}

static bool agrees(Bench *bench, uint16_t opcode) {
    const int flags = run_unicorn(bench);
    const uint16_t ours = cpu_status(&bench->cpu);
    bool is_same =
        flags >= 0 && !((flags ^ ours) & ~undefined_flags(opcode, ours, false)) &&
        !memcmp(bench->memory + DATA_START, bench->before + DATA_START, DATA_END - DATA_START);
    for (int i = 0; i < 16; i++) {
        uint32_t value = 0;
        uc_reg_read(bench->unicorn, register_id(i), &value);
        is_same &= value == bench->cpu.registers[i];
    }
    if (!is_same) {
        print_error("opcode %04x %08x: flags %02x, and %02x under Unicorn\n", opcode,
                    bytes_read_big(bench->memory + SLOT + 2, 4), ours, flags);
        memcpy(bench->before, bench->memory, MEMORY_SIZE);
    }
    return is_same;
}

// Here Unicorn departs from the manual, and FS-UAE, which test_uae.c compares with, does not.
static bool is_wrong_in_unicorn(uint16_t opcode, CpuType type) {
    const bool extends_through_stack =
        (opcode & 0xb1f8) == 0x9108 && ((opcode & 7) == 7 || (opcode >> 9 & 7) == 7);
    return opcode == 0x4e76 || opcode == 0x4e77 ||                     // TRAPV and RTR fault
           opcode == 0x4e5f ||                                         // UNLK A7
           opcode == 0x4e57 || opcode == 0x480f || opcode == 0x4e97 || // LINK A7 and JSR (A7)
           is_decimal(opcode) ||                                       // on digits above 9
           (opcode & 0xfff8) == 0xedc0 ||          // BFFFO cuts its offset to five bits
           opcode == 0x0adf || opcode == 0x0ae7 || // CAS.B leaves the stack odd
           extends_through_stack ||                // ADDX.B and SUBX.B leave the stack odd
           (opcode & 0xfcc0) == 0xe0c0 ||          // shifts in memory mix up ASx and LSx
           (opcode & 0xf9c0) == 0x00c0 ||          // CMP2 is missing
           (type == CPU_68000 && (opcode & 0xf0ff) == 0x60ff) || // taken for a 32-bit branch
           ((opcode & 0xf0f8) == 0x50f8 && (opcode & 7) > 1) || (opcode & 0xf1f0) == 0x8140 ||
           (opcode & 0xf1f0) == 0x8180; // TRAPcc, PACK and UNPK are missing
}

static void compare_opcodes(CpuType type, int unicorn_model, int expected_count) {
    Arena *arena = arena_create();
    CpuModel model = *cpu_model_built_in(arena, type);
    model.address_mask = UINT32_MAX;
    Bench *bench = ARENA_NEW(arena, Bench);
    bench->random.state = getenv("BLITC_SEED") ? strtoul(getenv("BLITC_SEED"), NULL, 0) : 1;
    random_data(&bench->random, bench->memory);
    memcpy(bench->before, bench->memory, MEMORY_SIZE);
    cpu_init(&bench->cpu, &model, (CpuBus){bench, fetch, read_data, write_data});
    assert_int_equal(uc_open(UC_ARCH_M68K, UC_MODE_BIG_ENDIAN, &bench->unicorn), UC_ERR_OK);
    uc_ctl_set_cpu_model(bench->unicorn, unicorn_model);
    assert_int_equal(uc_mem_map_ptr(bench->unicorn, 0, MEMORY_SIZE, UC_PROT_ALL, bench->before), 0);
    int compared = 0;
    int disagreements = 0;
    for (uint32_t opcode = 0; opcode < 0x10000; opcode++) {
        if (!is_wrong_in_unicorn((uint16_t)opcode, type) && find_state(bench, (uint16_t)opcode)) {
            compared++;
            disagreements += !agrees(bench, (uint16_t)opcode);
        }
    }
    uc_close(bench->unicorn);
    arena_destroy(arena);
    assert_int_equal(disagreements, 0);
    assert_in_range(compared, expected_count, 0x10000);
}

// Unicorn's model numbers are one less than its header says.
static void the_68000_agrees(void **state) {
    compare_opcodes(CPU_68000, 0, 43000);
}

static void the_68020_agrees(void **state) {
    compare_opcodes(CPU_68020, 1, 44000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        // Unicorn keeps the opcode table of the first model that a process uses.
        cmocka_unit_test(the_68020_agrees),
        cmocka_unit_test(the_68000_agrees),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
