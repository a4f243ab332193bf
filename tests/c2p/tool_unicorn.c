// tool_unicorn CPU IMAGE ENTRY CHUNKY PLANES OUT: calls a c2p under Unicorn. IMAGE is flat from
// ORG, and OUT takes the planes afterwards. Prints each instruction's address and how often it ran.
// Fails if the routine touches a byte that is not its own, or changes a register that it must keep.
#include "base/array.h"
#include "base/files.h"

#include <stdlib.h>
#include <unicorn/unicorn.h>

enum {
    STACK_BOTTOM = 0x1000,
    STACK_TOP = 0x2000,
    RETURN_ADDRESS = 0x4000,
    ORG = 0x10000,
    CHUNKY = 0x800010,
    PLANES = 0xd00010,
    MEMORY_SIZE = 0x1000000,
    SP = 15,
};

typedef struct Run {
    Bytes image, chunky, planes;
    uint32_t *counts; // for each word of the image
    bool has_strayed;
} Run;

static void count_instruction(uc_engine *unicorn, uint64_t address, uint32_t size, void *context) {
    ((Run *)context)->counts[(address - ORG) / 2]++;
}

static bool is_inside(uint64_t address, int size, uint64_t start, size_t length) {
    return address >= start && address + size <= start + length;
}

static void check_access(uc_engine *unicorn, uc_mem_type type, uint64_t address, int size,
                         int64_t value, void *context) {
    Run *run = context;
    const bool is_in_buffer = type == UC_MEM_WRITE
                                  ? is_inside(address, size, PLANES, run->planes.size)
                                  : is_inside(address, size, CHUNKY, run->chunky.size);
    if (address % 2 || !(is_in_buffer || is_inside(address, size, ORG, run->image.size) ||
                         is_inside(address, size, STACK_BOTTOM, STACK_TOP - STACK_BOTTOM))) {
        fprintf(stderr, "stray access at $%llx\n", (unsigned long long)address);
        run->has_strayed = true;
        uc_emu_stop(unicorn);
    }
}

static int register_id(int index) {
    return index < 8 ? UC_M68K_REG_D0 + index : UC_M68K_REG_A0 + index - 8;
}

static bool call(uc_engine *unicorn, uint32_t entry) {
    uint32_t registers[16];
    for (int i = 0; i <= SP; i++) {
        const uint32_t noise = 0x9e3779b9U * (i + 1);
        registers[i] = i == 8 ? CHUNKY : i == 9 ? PLANES : i == SP ? STACK_TOP - 4 : noise;
        uc_reg_write(unicorn, register_id(i), &registers[i]);
    }
    bool is_well = uc_emu_start(unicorn, entry, RETURN_ADDRESS, 0, 0) == UC_ERR_OK;
    registers[SP] = STACK_TOP;
    for (int i = 0; i <= SP; i++) {
        uint32_t value = 0;
        uc_reg_read(unicorn, register_id(i), &value);
        is_well &= i % 8 < 2 || value == registers[i];
    }
    return is_well;
}

static Bytes load(Files *files, const char *path, uint8_t *to) {
    Bytes bytes;
    REQUIRE(files_read(files, (Position){0}, path, &bytes));
    memcpy(to, bytes.data, bytes.size);
    return (Bytes){to, bytes.size};
}

int main(int count, char **words) {
    REQUIRE(count == 7);
    Arena *arena = arena_create();
    Files *files = files_create(arena, diagnostics_create(arena));
    uint8_t *memory = calloc(MEMORY_SIZE, 1);
    Run run = {load(files, words[2], memory + ORG), load(files, words[4], memory + CHUNKY),
               load(files, words[5], memory + PLANES)};
    run.counts = ARENA_ARRAY(arena, uint32_t, run.image.size / 2 + 1);
    bytes_write_big(memory + STACK_TOP - 4, 4, RETURN_ADDRESS);

    uc_engine *unicorn = NULL;
    uc_hook hook = 0;
    REQUIRE(uc_open(UC_ARCH_M68K, UC_MODE_BIG_ENDIAN, &unicorn) == UC_ERR_OK);
    // Unicorn's model numbers are one less than its header says.
    uc_ctl_set_cpu_model(unicorn, strcmp(words[1], "68000") != 0);
    uc_mem_map_ptr(unicorn, 0, MEMORY_SIZE, UC_PROT_ALL, memory);
    uc_hook_add(unicorn, &hook, UC_HOOK_CODE, count_instruction, &run, ORG, ORG + run.image.size);
    uc_hook_add(unicorn, &hook, UC_HOOK_MEM_READ | UC_HOOK_MEM_WRITE, check_access, &run, 1, 0);
    const bool is_well = call(unicorn, (uint32_t)strtoul(words[3], NULL, 0)) && !run.has_strayed;

    for (size_t i = 0; i < run.image.size / 2; i++) {
        if (run.counts[i]) {
            printf("%zu %u\n", ORG + 2 * i, run.counts[i]);
        }
    }
    files_stage(files, words[6], run.planes);
    REQUIRE(files_commit(files));
    uc_close(unicorn);
    free(memory);
    arena_destroy(arena);
    return !is_well;
}
