// A machine's life, and the loop that runs its CPU and its chipset in turn.
#include "runtime/sim/amiga/machine.h"

#include "base/array.h"
#include "runtime/sim/amiga/agnus.h"
#include "runtime/sim/amiga/blitter.h"
#include "runtime/sim/amiga/bus.h"
#include "runtime/sim/amiga/custom.h"
#include "runtime/sim/amiga/denise.h"
#include "runtime/sim/amiga/hazards.h"

enum { RETURN_ADDRESS = 0xf00000 }; // no target has memory there

Amiga *amiga_create(Arena *arena, const AmigaProfile *profile) {
    Amiga *amiga = ARENA_NEW(arena, Amiga);
    amiga->arena = arena;
    amiga->profile = profile;
    amiga->chipset = profile->chipset;
    amiga->chip_ram_size = profile->chip_ram_size;
    amiga->chip_ram = arena_allocate(arena, profile->chip_ram_size);
    amiga->fast_ram = profile->fast_ram_size ? arena_allocate(arena, profile->fast_ram_size) : NULL;
    ARENA_OWN_ARRAY(arena, amiga->guarded);
    for (uint32_t byte = 0; byte < COUNT_OF(amiga->spread); byte++) {
        uint8_t *bits = (uint8_t *)&amiga->spread[byte];
        for (uint32_t i = 0; i < 8; i++) {
            bits[i] = byte >> (7 - i) & 1;
        }
    }
    bus_connect(amiga);
    amiga_reset(amiga);
    return amiga;
}

void amiga_reset(Amiga *amiga) {
    memset(&amiga->chips, 0, sizeof amiga->chips);
    amiga->has_fault = amiga->is_calling = false;
    amiga->cpu_epoch = amiga->cpu.clock = MAXIMUM(amiga->cpu.clock, amiga->cpu.bus_free);
    amiga->cpu.interrupt_level = 0;
    custom_reset(amiga);
    denise_reset(amiga);
    agnus_reset(amiga);
}

void amiga_configure(Amiga *amiga, AmigaOptions options) {
    for (size_t i = 0; options.draws && i < COUNT_OF(amiga->fields); i++) {
        amiga->fields[i] = amiga->fields[i] ? amiga->fields[i] : ARENA_NEW(amiga->arena, Field);
    }
    for (size_t i = 0; options.records_slots && i < COUNT_OF(amiga->slots); i++) {
        amiga->slots[i] = amiga->slots[i] ? amiga->slots[i] : ARENA_NEW(amiga->arena, AmigaSlots);
    }
    const bool changes_drawing = options.draws != amiga->options.draws;
    amiga->options = options;
    if (changes_drawing) {
        denise_restart(amiga);
        agnus_schedule(amiga);
    }
}

void amiga_observe(Amiga *amiga, AmigaObserver observer) {
    amiga->observer = observer;
}

void amiga_set_left_button(Amiga *amiga, bool is_down) {
    amiga->is_left_button_down = is_down;
}

// The CPU

static void stall_cpu_until(Amiga *amiga, uint64_t color_clock) {
    const uint64_t clock = bus_cpu_clock(amiga, color_clock);
    if (clock > amiga->cpu.clock) {
        cpu_stall(&amiga->cpu, clock - amiga->cpu.clock);
    }
}

void amiga_begin_call(Amiga *amiga, uint32_t address, const AmigaCpuRegisters *registers) {
    Cpu *cpu = &amiga->cpu;
    cpu_set_status(cpu, CPU_STATUS_SUPERVISOR);
    memcpy(cpu->registers, registers->d, sizeof registers->d);
    memcpy(cpu->registers + CPU_A0, registers->a, sizeof registers->a);
    cpu->registers[CPU_SP] -= 4;
    uint8_t *stack = amiga_memory(amiga, cpu->registers[CPU_SP], 4);
    REQUIRE(stack);
    bytes_write_big(stack, 4, RETURN_ADDRESS);
    cpu->exit_address = RETURN_ADDRESS;
    stall_cpu_until(amiga, agnus_clock(amiga));
    cpu_jump(cpu, address);
    amiga->is_calling = true;
}

AmigaCpuRegisters amiga_cpu_registers(const Amiga *amiga) {
    AmigaCpuRegisters registers;
    memcpy(registers.d, amiga->cpu.registers, sizeof registers.d);
    memcpy(registers.a, amiga->cpu.registers + CPU_A0, sizeof registers.a);
    return registers;
}

uint32_t amiga_cpu_pc(const Amiga *amiga) {
    return amiga->cpu.pc;
}

static void report_exception(Amiga *amiga) {
    const CpuException *exception = &amiga->cpu.exception;
    const uint32_t address = exception->instruction_address;
    const AmigaOrigin origin = origin_now(amiga, AMIGA_BY_CPU, address);
    if (!amiga_memory(amiga, address & amiga->cpu.address_mask, 2)) {
        hazard_report(amiga, AMIGA_HAZARD_CPU_EXCEPTION, origin,
                      "the CPU jumps to $%06x, where the target has no memory", address);
        return;
    }
    Arena *scratch = arena_create();
    hazard_report(amiga, AMIGA_HAZARD_CPU_EXCEPTION, origin, "%s",
                  cpu_describe_exception(scratch, exception));
    arena_destroy(scratch);
}

// Running

static bool is_at_breakpoint(const Amiga *amiga, const AmigaUntil *until) {
    for (size_t i = 0; amiga->is_calling && i < until->breakpoint_count; i++) {
        if (until->breakpoints[i] == amiga->cpu.pc) {
            return true;
        }
    }
    return false;
}

// The chipset lags behind a CPU that keeps off its bus, and an interrupt would then come late.
static bool needs_single_steps(const Amiga *amiga, const AmigaUntil *until) {
    const uint16_t enabled = REGISTER(amiga, INTENA);
    return until->blitter_idle || (enabled & INTERRUPT_MASTER && enabled != INTERRUPT_MASTER);
}

// A deadline of 0 is the chipset's request to end the run of instructions.
static CpuStop run_to_breakpoint(Amiga *amiga, const AmigaUntil *until, uint64_t deadline) {
    Cpu *cpu = &amiga->cpu;
    CpuStop stop;
    do {
        stop = cpu_run(cpu, cpu->clock + 1);
    } while (stop == CPU_STOP_DEADLINE && cpu->clock < deadline && cpu->deadline != 0 &&
             !is_at_breakpoint(amiga, until));
    return stop;
}

static void run_cpu(Amiga *amiga, const AmigaUntil *until, uint64_t end) {
    Cpu *cpu = &amiga->cpu;
    const uint64_t deadline =
        needs_single_steps(amiga, until) ? cpu->clock + 1 : bus_cpu_clock(amiga, end);
    const CpuStop stop = until->breakpoint_count > 0 ? run_to_breakpoint(amiga, until, deadline)
                                                     : cpu_run(cpu, deadline);
    if (stop == CPU_STOP_EXIT) {
        amiga->is_calling = false;
    } else if (stop == CPU_STOP_EXCEPTION) {
        report_exception(amiga);
    } else if (stop == CPU_STOP_WAITING) {
        stall_cpu_until(amiga, bus_color_clock(amiga) + 2);
    }
    agnus_advance(amiga, bus_color_clock(amiga));
    if (stop != CPU_STOP_DEADLINE) {
        sim_blitter_release(amiga);
    }
}

// The run looks at its conditions at the end of each line, and as soon as a blit can have ended.
static uint64_t next_stop(const Amiga *amiga, const AmigaUntil *until, uint64_t limit) {
    const Agnus *agnus = &amiga->chips.agnus;
    const Blitter *blitter = &amiga->chips.blitter;
    uint64_t end = MINIMUM(limit, agnus->line_clock + agnus->line_length);
    if (until->blitter_idle) {
        const uint64_t words = blitter->phase == BLITTER_LINE ? 1 : blitter->words_left;
        const uint64_t left = blitter->rows_left ? blitter->rows_left + words - 2 : 0;
        end = MINIMUM(end, agnus_clock(amiga) + 2 * left + 1);
    }
    return end;
}

static AmigaStop run_to_stop(Amiga *amiga, const AmigaUntil *until) {
    const uint64_t limit = until->clocks ? agnus_clock(amiga) + until->clocks : UINT64_MAX;
    const uint32_t first_frame = amiga->chips.agnus.frame;
    const uint64_t first_instruction = amiga->cpu.instructions;
    const bool was_calling = amiga->is_calling;
    for (;;) {
        if (amiga->has_fault) {
            return AMIGA_STOP_FAULT;
        }
        if (was_calling && !amiga->is_calling) {
            return AMIGA_STOP_RETURNED;
        }
        if (amiga->cpu.instructions != first_instruction && is_at_breakpoint(amiga, until)) {
            return AMIGA_STOP_BREAKPOINT;
        }
        if (until->blitter_idle && amiga->chips.blitter.phase == BLITTER_IDLE) {
            return AMIGA_STOP_BLITTER_IDLE;
        }
        if (until->frames && amiga->chips.agnus.frame - first_frame >= until->frames) {
            return AMIGA_STOP_FRAMES;
        }
        if (agnus_clock(amiga) >= limit) {
            return AMIGA_STOP_TIME_LIMIT;
        }
        if (amiga->is_calling) {
            run_cpu(amiga, until, next_stop(amiga, until, limit));
        } else {
            agnus_advance(amiga, next_stop(amiga, until, limit));
        }
    }
}

AmigaRun amiga_run(Amiga *amiga, AmigaUntil until) {
    REQUIRE(until.clocks || until.frames || until.blitter_idle);
    const uint64_t cycles = cpu_own_cycles(&amiga->cpu);
    const uint64_t clock = agnus_clock(amiga);
    agnus_advance(amiga, clock);
    const AmigaStop stop = run_to_stop(amiga, &until);
    return (AmigaRun){stop, cpu_own_cycles(&amiga->cpu) - cycles, agnus_clock(amiga) - clock};
}

AmigaRun amiga_call(Amiga *amiga, uint32_t address, AmigaCpuRegisters *registers,
                    uint64_t clock_limit) {
    amiga_begin_call(amiga, address, registers);
    const AmigaRun run = amiga_run(amiga, (AmigaUntil){.clocks = clock_limit});
    *registers = amiga_cpu_registers(amiga);
    return run;
}
