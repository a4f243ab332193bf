// The time and size of a pass's loop: exact on a 68000 with the bus to itself, and from the 68020
// on an estimate from the CPU's cost model.
#include "base/array.h"
#include "codegen/c2p/code.h"

// Code that is not aligned to the cache's 16-byte lines touches one line more.
enum { CACHE_ALIGNMENT_SLACK = 14, CACHE_LINE_LONGS = 4 };

static bool has_cost_model(const CpuModel *cpu) {
    return cpu->type >= CPU_68020;
}

static uint32_t color_clock_time(const AmigaProfile *profile) {
    return (uint32_t)(((uint64_t)C2P_TICKS * profile->cpu_hz + profile->color_clock_hz / 2) /
                      profile->color_clock_hz);
}

uint32_t c2p_chip_time(const AmigaProfile *profile) {
    return 2 * 4 / profile->chip_bus_bytes * color_clock_time(profile);
}

uint32_t c2p_operation_time(const CpuModel *cpu, C2pOperation operation, uint32_t count) {
    static const struct {
        uint8_t clocks; // on a 68000, where a shift takes two more for each bit
        CpuCost cost;
    } PRICES[] = {
        [C2P_MOVE] = {4, CPU_COST_SIMPLE}, [C2P_MOVE_WORD] = {4, CPU_COST_SIMPLE},
        [C2P_AND] = {8, CPU_COST_SIMPLE},  [C2P_OR] = {8, CPU_COST_SIMPLE},
        [C2P_EOR] = {8, CPU_COST_SIMPLE},  [C2P_ADD] = {8, CPU_COST_SIMPLE},
        [C2P_LSL] = {8, CPU_COST_SHIFT},   [C2P_LSR] = {8, CPU_COST_SHIFT},
        [C2P_ROL] = {8, CPU_COST_ROTATE},  [C2P_ROR] = {8, CPU_COST_ROTATE},
        [C2P_SWAP] = {4, CPU_COST_SWAP},   [C2P_EXG] = {6, CPU_COST_EXCHANGE},
        [C2P_LEA] = {8, CPU_COST_SIMPLE},
    };
    const bool is_shift = operation >= C2P_LSL && operation <= C2P_ROR;
    return C2P_TICKS * (has_cost_model(cpu)
                            ? cpu->costs[PRICES[operation].cost]
                            : PRICES[operation].clocks + (is_shift ? 2 * count : 0));
}

static uint32_t extension_bytes(C2pOperand operand) {
    return operand.kind == C2P_IMMEDIATE                     ? 4
           : operand.kind == C2P_DISPLACED && operand.number ? 2
                                                             : 0;
}

static bool reads_memory(const C2pInstruction *instruction) {
    return c2p_is_memory(instruction->source) && instruction->operation != C2P_LEA;
}

static uint32_t operand_clocks(const CpuModel *cpu, const C2pInstruction *instruction) {
    const bool reads = reads_memory(instruction);
    const bool writes = c2p_is_memory(instruction->target);
    if (has_cost_model(cpu)) {
        const CpuCost write = instruction->is_chip_write ? CPU_COST_CHIP_WRITE : CPU_COST_WRITE;
        return (reads ? cpu->costs[CPU_COST_READ] : 0U) + (writes ? cpu->costs[write] : 0U) +
               (instruction->source.kind == C2P_IMMEDIATE ? 2U * cpu->costs[CPU_COST_IMMEDIATE_WORD]
                                                          : 0);
    }
    if (instruction->operation == C2P_LEA) {
        return 0;
    }
    const uint32_t read = instruction->operation == C2P_MOVE ? 8
                          : instruction->operation == C2P_OR ? 6
                                                             : 4;
    return (reads ? read : 0) + (writes ? 8 : 0) +
           2 * (extension_bytes(instruction->source) + extension_bytes(instruction->target));
}

uint32_t c2p_instruction_time(const CpuModel *cpu, const C2pInstruction *instruction) {
    const uint32_t time =
        c2p_operation_time(cpu, instruction->operation, instruction->source.number);
    const bool is_plain =
        instruction->source.kind <= C2P_WEB || instruction->source.kind == C2P_REGISTER;
    return is_plain && !c2p_is_memory(instruction->target)
               ? time
               : time + C2P_TICKS * operand_clocks(cpu, instruction);
}

typedef struct Clock {
    uint32_t color_clock, chip_time;
    uint32_t now, work, bus_free;
    uint32_t unpaired_result; // on a 68060: the register that the last instruction wrote, as a bit
} Clock;

static uint32_t register_bit(C2pOperand operand) {
    return operand.kind == C2P_REGISTER || operand.kind >= C2P_DISPLACED ? 1U << operand.base : 0;
}

// Memory counts as one more register, since only one of a pair may use it.
static bool pairs(Clock *clock, const C2pInstruction *instruction) {
    const uint32_t memory =
        reads_memory(instruction) || c2p_is_memory(instruction->target) ? 1U << 16 : 0;
    const uint32_t result = register_bit(instruction->target) | memory;
    const uint32_t named = register_bit(instruction->source) | result;
    const bool can_pair = instruction->operation != C2P_SWAP && instruction->operation != C2P_EXG;
    const bool does_pair = can_pair && clock->unpaired_result && !(named & clock->unpaired_result);
    clock->unpaired_result = can_pair && !does_pair ? result : 0;
    return does_pair;
}

static bool is_on_stack(C2pOperand operand) {
    return operand.kind == C2P_DISPLACED && operand.base == C2P_SP;
}

// The stack counts as chip RAM, where a boot block has it even on a machine with fast RAM.
static bool uses_chip_ram(const AmigaProfile *profile, const C2pInstruction *instruction) {
    return instruction->is_chip_write || !profile->fast_ram_size ||
           is_on_stack(instruction->source) || is_on_stack(instruction->target);
}

// A chip access starts on a colour clock.
static void run(Clock *clock, const AmigaProfile *profile, const C2pInstruction *instruction) {
    const CpuModel *cpu = profile->cpu_model;
    const uint32_t simple = c2p_operation_time(cpu, C2P_MOVE, 0);
    const uint32_t issue = cpu->pairs && pairs(clock, instruction) ? 0 : simple;
    const uint32_t time = c2p_instruction_time(cpu, instruction) - simple + issue;
    const bool writes = c2p_is_memory(instruction->target);
    if (has_cost_model(cpu) && (writes || reads_memory(instruction))) {
        uint32_t start = MAXIMUM(clock->now + issue, clock->bus_free);
        if (uses_chip_ram(profile, instruction)) {
            const uint32_t slot = (start + clock->color_clock - 1) / clock->color_clock;
            clock->bus_free = slot * clock->color_clock + clock->chip_time;
            start = writes ? start : clock->bus_free;
        }
        clock->now = start - issue;
    }
    clock->now += time;
    clock->work += time;
}

static C2pCost loop_control(const C2pPass *pass) {
    const CpuModel *cpu = pass->frame->profile->cpu_model;
    const uint32_t branch = cpu->costs[CPU_COST_BRANCH] + cpu->costs[CPU_COST_BRANCH_TAKEN];
    const uint32_t simple = cpu->costs[CPU_COST_SIMPLE];
    const uint32_t memory = cpu->costs[CPU_COST_READ] + cpu->costs[CPU_COST_WRITE] + 2 * simple;
    const C2pCost kinds[] = {
        [C2P_LOOP_COMPARE] = {.work = has_cost_model(cpu) ? branch + simple : 16,
                              .instructions = 2,
                              .bytes = 6},
        [C2P_LOOP_DBRA] = {.work = has_cost_model(cpu) ? branch : 10,
                           .instructions = 1,
                           .bytes = 4},
        [C2P_LOOP_STACK] = {.work = has_cost_model(cpu) ? branch + memory : 34,
                            .instructions = 2,
                            .bytes = 8},
    };
    return kinds[pass->choices->loop];
}

// Each longword too many pushes another out, and each miss waits for the pending write.
static uint32_t cache_miss_time(const C2pPass *pass, uint32_t bytes) {
    const AmigaProfile *profile = pass->frame->profile;
    const uint32_t size = profile->cpu_model->cache_bytes;
    const uint32_t row_bytes = pass->frame->rows > 1 ? 16 + 4 * pass->pointer_count : 0;
    if (!size || bytes + row_bytes + CACHE_ALIGNMENT_SLACK <= size) {
        return 0;
    }
    const uint32_t miss = C2P_TICKS * profile->cpu_model->costs[CPU_COST_CACHE_MISS] +
                          (profile->fast_ram_size ? 0 : c2p_chip_time(profile));
    if (bytes + CACHE_ALIGNMENT_SLACK <= size) {
        return 2 * miss * row_bytes / 4 / pass->frame->groups;
    }
    if (bytes <= size) {
        // The longer the loop, the fewer the addresses at which its ends do not share a line.
        return (CACHE_LINE_LONGS * miss + c2p_chip_time(profile)) *
               (bytes + CACHE_ALIGNMENT_SLACK - size) / CACHE_ALIGNMENT_SLACK;
    }
    const uint32_t missed = MINIMUM(2 * (bytes + CACHE_ALIGNMENT_SLACK - size), bytes);
    return missed * miss / 4 +
           c2p_chip_time(profile) * pass->output_count * pass->frame->copies * missed / bytes;
}

static void run_turn(Clock *clock, const C2pPass *pass, uint32_t control_time) {
    for (uint32_t i = 0; i < pass->loop.count; i++) {
        run(clock, pass->frame->profile, &pass->loop.instructions[i]);
    }
    if (pass->choices->loop == C2P_LOOP_STACK && has_cost_model(pass->frame->profile->cpu_model)) {
        clock->now = MAXIMUM(clock->now, clock->bus_free) + clock->chip_time;
        clock->bus_free = clock->now + clock->chip_time;
    }
    clock->now += control_time;
    clock->work += control_time;
    clock->unpaired_result = 0;
}

// The first turn brings the CPU into step with the bus, and the second is timed.
void c2p_price(C2pPass *pass) {
    const AmigaProfile *profile = pass->frame->profile;
    C2pCost cost = loop_control(pass);
    Clock clock = {color_clock_time(profile), .chip_time = c2p_chip_time(profile)};
    run_turn(&clock, pass, cost.work * C2P_TICKS);
    const Clock start = clock;
    run_turn(&clock, pass, cost.work * C2P_TICKS);
    for (uint32_t i = 0; i < pass->loop.count; i++) {
        const C2pInstruction *instruction = &pass->loop.instructions[i];
        cost.bytes +=
            2 + extension_bytes(instruction->source) + extension_bytes(instruction->target);
    }
    const uint32_t misses = cache_miss_time(pass, cost.bytes);
    pass->cost = (C2pCost){clock.now - start.now + misses, clock.work - start.work + misses,
                           cost.instructions + pass->loop.count, cost.bytes};
}

bool c2p_make_pass(C2pPass *pass) {
    c2p_lower_nodes(pass);
    c2p_place_stores(pass);
    if (!c2p_allocate(pass) || !c2p_assign_addresses(pass)) {
        return false;
    }
    c2p_price(pass);
    return true;
}
