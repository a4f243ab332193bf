// Opcodes, legal or not, are run once each on a seeded state here and in FS-UAE. Registers, flags,
// memory and exceptions must agree, and on the cycle-exact A500 so must the time.
// A run takes the crowded line 4 and every eleventh of the rest; with BLITC_SEED set, it takes all.
#include "tests/cpu/states.h"
#include "tests/support/test.h"

#include <stdlib.h>
#include <unistd.h>

enum { ORIGIN = 0x2000, NEXT = 0x2004, STACK = 0x7f00, RECORDS = 0x8000, MEMORY_SIZE = 0x80000 };

// A record goes in as registers, status, code and an address to watch. It comes out as registers,
// the top of the stack (the handler's stub, then the frames), the watched longword and two times.
enum { STATUS = 64, CODE = 66, STUB = 64, FRAME = 68, WATCH = 88, TIMES = 92, RECORD_SIZE = 96 };
enum { RECORD_COUNT = 5042, TRACE = 0x8000 };

typedef struct Bench {
    uint8_t image[MEMORY_SIZE]; // before the run
    uint8_t memory[MEMORY_SIZE];
    uint8_t theirs[MEMORY_SIZE];
    CpuVector vectors[RECORD_COUNT];
    Cpu cpu;
    Cpu trial;
    bool has_strayed;
    uint32_t watch;
    Random random;
    char folder[32];
} Bench;

static uint32_t read_memory(void *context, uint32_t address, uint32_t size) {
    Bench *bench = context;
    return address < MEMORY_SIZE ? bytes_read_big(bench->memory + address, size)
                                 : (uint32_t)(bench->cpu.clock / 2 % 227);
}

static void write_memory(void *context, uint32_t address, uint32_t size, uint32_t value) {
    bytes_write_big(((Bench *)context)->memory + address, size, value);
}

static uint32_t read_trial(void *context, uint32_t address, uint32_t size) {
    Bench *bench = context;
    const bool is_inside = address >= DATA_START && address + size <= DATA_END;
    const bool is_stack = address >= STACK && address < STACK + 128;
    bench->has_strayed |= !is_inside && !is_stack;
    return bench->has_strayed ? 0 : read_memory(context, address, size);
}

static void write_trial(void *context, uint32_t address, uint32_t size, uint32_t value) {
    Bench *bench = context;
    bench->has_strayed |= address < DATA_START || address + size > DATA_END - 4 ||
                          (address + size > SLOT && address < SLOT + 32);
    bench->watch = address & ~1U;
}

static uint32_t fetch_trial(void *context, uint32_t address, uint32_t size) {
    Bench *bench = context;
    bench->has_strayed |= address + size > MEMORY_SIZE;
    return bench->has_strayed ? 0 : read_memory(context, address, size);
}

// Tries a state without changing memory. False if the instruction leaves the data.
static bool try_state(Bench *bench, uint16_t opcode, bool is_supervisor, uint8_t *record) {
    Cpu *cpu = &bench->trial;
    const uint16_t status =
        (uint16_t)((is_supervisor ? 0x2700 : 0x0700) | random_between(&bench->random, 0, 31));
    cpu_set_status(cpu, status);
    random_registers(&bench->random, cpu->registers);
    cpu->registers[CPU_SP] = is_supervisor ? STACK - 2 : cpu->registers[CPU_SP];
    for (int i = 0; i < 16; i++) {
        bytes_write_big(record + 4 * i, 4, cpu->registers[i]);
    }
    bytes_write_big(record + STATUS, 2, status | TRACE);
    random_code(&bench->random, opcode, record + CODE);
    if (cpu->has_cost_model) {
        avoid_reserved_words(record + CODE);
    }
    memcpy(bench->memory + SLOT, record + CODE, 2 * CODE_WORDS);
    bench->has_strayed = false;
    bench->watch = SLOT;
    cpu_jump(cpu, SLOT);
    cpu_run(cpu, cpu->clock + 1);
    bytes_write_big(record + WATCH, 4, bench->watch);
    return !bench->has_strayed &&
           cpu->registers[CPU_SP] == (is_supervisor ? STACK - 2 : cpu->registers[CPU_SP]);
}

// Address errors are kept when they are all that an opcode gives, and now and then otherwise.
static CpuVector make_record(Bench *bench, uint16_t opcode, uint8_t *record) {
    const bool is_68000 = !bench->cpu.has_cost_model;
    const bool may_supervise = is_68000 && opcode != 0x4e70 && opcode != 0x4e72; // RESET, STOP
    bool is_supervisor = false;
    for (int tries = 0; tries < 100000; tries++) {
        if (!try_state(bench, opcode, is_supervisor && tries < 1000, record)) {
            continue;
        }
        const CpuVector vector = bench->trial.exception.vector;
        if (vector == CPU_VECTOR_PRIVILEGE && may_supervise && tries < 1000 &&
            random_between(&bench->random, 0, 7)) {
            is_supervisor = true;
        } else if (vector != CPU_VECTOR_ADDRESS_ERROR ||
                   (!is_supervisor && bench->watch == SLOT && !(record[63] & 1) &&
                    random_between(&bench->random, 0, 15) == 0)) {
            return vector;
        }
    }
    fail_msg("no state suits opcode $%04x", opcode);
    return CPU_VECTOR_NONE;
}

static void run_to_next(Cpu *cpu) {
    cpu->exit_address = 1;
    cpu_run(cpu, cpu->clock + 1);
    cpu->exit_address = NEXT;
    for (CpuStop stop; (stop = cpu_run(cpu, cpu->clock + 100000)) != CPU_STOP_EXIT;) {
        assert_int_equal(stop, CPU_STOP_EXCEPTION);
        cpu_take_exception(cpu);
    }
}

static void shell(const Bench *bench, const char *script) {
    char command[1024];
    snprintf(command, sizeof command, "F=%s; %s", bench->folder, script);
    assert_int_equal(system(command), 0);
}

static FILE *open_scratch(const Bench *bench, const char *name, const char *mode) {
    char path[64];
    snprintf(path, sizeof path, "%s/%s", bench->folder, name);
    FILE *file = fopen(path, mode);
    assert_non_null(file);
    return file;
}

static void load(const Bench *bench, const char *name, uint8_t *to, size_t limit) {
    FILE *file = open_scratch(bench, name, "rb");
    assert_true(fread(to, 1, limit, file) > 0);
    fclose(file);
}

static void run_in_uae(Bench *bench) {
    FILE *file = open_scratch(bench, "image", "wb");
    fwrite(bench->image + ORIGIN, 1, RECORDS + (RECORD_COUNT + 1) * RECORD_SIZE - ORIGIN, file);
    assert_int_equal(fclose(file), 0);
    setenv("TARGET", bench->cpu.has_cost_model ? "a1200" : "a500", 1);
    shell(bench, "PYTHONPATH=tests python3 -c 'import sys; from support import uae\n"
                 "run = uae.run(sys.stdin.buffer.read(), target=sys.argv[1])\n"
                 "sys.stdout.buffer.write(run.chip)' $TARGET <$F/image >$F/chip");
    load(bench, "chip", bench->theirs, MEMORY_SIZE);
}

static int clocks_of(const uint8_t *record) {
    return 2 * ((record[TIMES + 3] - record[TIMES + 1] + 227) % 227);
}

static bool records_agree(Bench *bench, uint32_t at, CpuVector vector) {
    uint8_t *ours = bench->memory + at;
    uint8_t *theirs = bench->theirs + at;
    const uint16_t opcode = (uint16_t)bytes_read_big(bench->image + at + CODE, 2);
    const bool is_68000 = !bench->cpu.has_cost_model;
    if (vector == CPU_VECTOR_ADDRESS_ERROR) {
        // FS-UAE gives no exact state at the fault, nor the address for DBcc, ADDX and MOVEM.
        const bool has_address = is_68000 && (opcode & 0xf0f8) != 0x50c8 &&
                                 (opcode & 0xb1f8) != 0x9188 && (opcode & 0xffb8) != 0x48a0;
        return !memcmp(ours + STUB, theirs + STUB, 4) &&
               (!has_address || !memcmp(ours + FRAME + 3, theirs + FRAME + 3, 3));
    }
    // It misses some overflows of the 64-bit DIVS.L, and stacks TRAPcc's own address.
    if (!is_68000 && (opcode & 0xffc0) == 0x4c40 && (bench->image[at + CODE + 2] & 12) == 12 &&
        (ours[FRAME + 1] & 2)) {
        return true;
    }
    if (!is_68000 && opcode >> 12 == 5 && vector == CPU_VECTOR_TRAPV) {
        memcpy(ours + FRAME + 14, theirs + FRAME + 14, 4);
    }
    // After MULU.L it takes N from all 64 bits.
    const uint16_t undefined = undefined_flags(opcode, ours[FRAME + 1], vector != CPU_VECTOR_NONE) |
                               ((opcode & 0xffc0) == 0x4c00 ? 8 : 0);
    for (int frame = 0; frame < (vector ? 2 : 1); frame++) {
        ours[FRAME + 1 + frame * (is_68000 ? 6 : 12)] |= undefined;
        theirs[FRAME + 1 + frame * (is_68000 ? 6 : 12)] |= undefined;
    }
    if (!is_68000 && ours[FRAME + 6] >> 4 == 2) {
        // After a call or a trap, FS-UAE's trace frame names the wrong instruction.
        memcpy(ours + FRAME + 8, theirs + FRAME + 8, 4);
    }
    return !memcmp(ours, theirs, TIMES) && (!is_68000 || clocks_of(ours) == clocks_of(theirs));
}

static void print_record(const char *label, const uint8_t *record) {
    print_error("%s", label);
    for (int i = 0; i < RECORD_SIZE; i += 4) {
        print_error(" %08x", bytes_read_big(record + i, 4));
    }
    print_error("\n");
}

static int count_disagreements(Bench *bench) {
    int count = 0;
    for (uint32_t i = 0, at = RECORDS; i < RECORD_COUNT; i++, at += RECORD_SIZE) {
        if (!records_agree(bench, at, bench->vectors[i]) && count++ < 20) {
            print_error("opcode %04x vector %d: %d clocks, and %d in FS-UAE\n",
                        bytes_read_big(bench->image + at + CODE, 2), bench->vectors[i],
                        clocks_of(bench->memory + at), clocks_of(bench->theirs + at));
            print_record("  before", bench->image + at);
            print_record("  ours  ", bench->memory + at);
            print_record("  theirs", bench->theirs + at);
        }
    }
    return count +
           !!memcmp(bench->memory + DATA_START, bench->theirs + DATA_START, DATA_END - DATA_START);
}

// FS-UAE keeps line A for itself, and stacks nothing before BSR to an odd address. Its A1200 has
// CALLM and a coprocessor interface, and departs from the manual in CMP2 and CAS2.W.
static bool is_comparable(uint16_t opcode, CpuType type) {
    return opcode >> 12 != 0xa && (opcode & 0xff01) != 0x6101 &&
           (type == CPU_68000 ||
            (opcode >> 12 != 0xf && (opcode & 0xf9c0) != 0x00c0 && opcode != 0x0cfc));
}

static uint32_t next_opcode(uint32_t opcode) {
    const bool is_dense = getenv("BLITC_SEED") || (opcode >= 0x3ff0 && opcode < 0x5000);
    return opcode + (is_dense ? 1 : 11);
}

static int run_batch(Bench *bench, const CpuModel *model, uint32_t *next) {
    memset(bench->image, 0, MEMORY_SIZE);
    load(bench, "stepper.bin", bench->image + ORIGIN, DATA_START - ORIGIN);
    random_data(&bench->random, bench->image);
    memcpy(bench->memory, bench->image, MEMORY_SIZE);
    cpu_init(&bench->trial, model, (CpuBus){bench, fetch_trial, read_trial, write_trial});
    cpu_init(&bench->cpu, model, (CpuBus){bench, read_memory, read_memory, write_memory});
    cpu_jump(&bench->cpu, ORIGIN);
    run_to_next(&bench->cpu);
    for (uint32_t i = 0, at = RECORDS; i < RECORD_COUNT; i++, at += RECORD_SIZE) {
        const uint16_t opcode = (uint16_t)*next;
        *next = next_opcode(*next);
        bench->vectors[i] = make_record(bench, is_comparable(opcode, model->type) ? opcode : 0x4e71,
                                        bench->image + at);
        memcpy(bench->memory + at, bench->image + at, RECORD_SIZE);
        cpu_jump(&bench->cpu, NEXT);
        run_to_next(&bench->cpu);
    }
    run_in_uae(bench);
    return count_disagreements(bench);
}

static void compare_all_opcodes(CpuType type) {
    Arena *arena = arena_create();
    CpuModel model = *cpu_model_built_in(arena, type);
    model.address_mask = 0xffffff;
    Bench *bench = ARENA_NEW(arena, Bench);
    bench->random.state = getenv("BLITC_SEED") ? strtoul(getenv("BLITC_SEED"), NULL, 0) : 1;
    assert_non_null(mkdtemp(strcpy(bench->folder, "/tmp/blitc-cpu.XXXXXX")));
    shell(bench,
          "m68k-linux-gnu-as --mri -m68000 -o $F/o tests/cpu/stepper.s && "
          "m68k-linux-gnu-ld -Ttext=0x2000 -e 0x2000 --oformat binary -o $F/stepper.bin $F/o");
    int disagreements = 0;
    for (uint32_t next = 0; next < 0x10000;) {
        disagreements += run_batch(bench, &model, &next);
    }
    shell(bench, "rm -r $F");
    arena_destroy(arena);
    assert_int_equal(disagreements, 0);
}

static void the_68000_agrees_to_the_cycle(void **state) {
    compare_all_opcodes(CPU_68000);
}

static void the_68020_agrees(void **state) {
    compare_all_opcodes(CPU_68020);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_68000_agrees_to_the_cycle),
        cmocka_unit_test(the_68020_agrees),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
