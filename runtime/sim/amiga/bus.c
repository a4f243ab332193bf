// An access to chip RAM or a chip register takes one slot, and the CPU needs the next to finish it.
#include "runtime/sim/amiga/bus.h"

#include "base/array.h"
#include "runtime/sim/amiga/agnus.h"
#include "runtime/sim/amiga/bitplanes.h"
#include "runtime/sim/amiga/blitter_checks.h"
#include "runtime/sim/amiga/custom.h"
#include "runtime/sim/amiga/guard.h"
#include "runtime/sim/amiga/hazards.h"

enum {
    ACCESS_SLOTS = 2,
    CIA_FIRST = 0xbfd000,
    CIA_END = 0xbff000,
    CIAA_PRA = 0xbfe001,
    PRA_AT_REST = 0xfc,
    PRA_LEFT_BUTTON = 0x40,
    CIA_SLOTS = 7, // the mean: it depends on the phase of the E clock, which is not simulated
};

static Writer cpu_writer(const Amiga *amiga) {
    return (Writer){AMIGA_BY_CPU, amiga->cpu.instruction_address};
}

static AmigaOrigin cpu_origin(const Amiga *amiga) {
    return origin_now(amiga, AMIGA_BY_CPU, amiga->cpu.instruction_address);
}

static inline bool is_within(uint32_t address, uint32_t size, uint32_t first, uint32_t length) {
    return (uint64_t)(address - first) + size <= length;
}

static inline uint8_t *fast_ram_at(const Amiga *amiga, uint32_t address, uint32_t size) {
    const AmigaProfile *profile = amiga->profile;
    return is_within(address, size, profile->fast_ram_address, profile->fast_ram_size)
               ? amiga->fast_ram + (address - profile->fast_ram_address)
               : NULL;
}

uint8_t *amiga_memory(Amiga *amiga, uint32_t address, uint32_t size) {
    return is_within(address, size, 0, amiga->chip_ram_size) ? amiga->chip_ram + address
                                                             : fast_ram_at(amiga, address, size);
}

static inline uint32_t load(const uint8_t *at, uint32_t size) {
    return size == 2 ? (uint32_t)(at[0] << 8 | at[1]) : bytes_read_big(at, size);
}

// The chip bus

static inline void take_slot(Amiga *amiga) {
    const uint64_t clock = bus_color_clock(amiga);
    if (!agnus_grant_cpu_quickly(amiga, clock)) {
        agnus_grant_cpu(amiga, clock);
    }
}

// An access that is wider than the bus goes on in a later slot.
static void take_another_slot(Amiga *amiga) {
    amiga->chips.agnus.slot++;
    agnus_grant_cpu(amiga, agnus_clock(amiga) + ACCESS_SLOTS - 1);
}

static inline void stall_until(Amiga *amiga, uint64_t color_clock) {
    const uint64_t end = bus_cpu_clock(amiga, color_clock);
    if (end > amiga->cpu.clock + amiga->access_clocks) {
        cpu_stall(&amiga->cpu, end - amiga->cpu.clock - amiga->access_clocks);
    }
}

static inline void release_slot(Amiga *amiga) {
    stall_until(amiga, agnus_clock(amiga) + ACCESS_SLOTS);
    amiga->chips.agnus.slot++;
}

static inline void take_slots_for(Amiga *amiga, uint32_t address, uint32_t size) {
    const uint32_t width = amiga->profile->chip_bus_bytes;
    take_slot(amiga);
    for (uint32_t reach = (address & (width - 1)) + size; reach > width; reach -= width) {
        take_another_slot(amiga);
    }
}

static void check_races(Amiga *amiga, uint32_t address, uint32_t size, bool is_write) {
    if (amiga->chips.blitter.phase != BLITTER_IDLE) {
        for (uint32_t word = address & ~1U; word < address + size; word += 2) {
            sim_blitter_check_race(amiga, cpu_writer(amiga), word, is_write);
        }
    }
}

static uint32_t read_registers(Amiga *amiga, uint32_t offset, uint32_t size) {
    uint64_t words = 0;
    take_slot(amiga);
    uint32_t word = offset & ~1U;
    for (; word < offset + size; word += 2) {
        if (word > offset) {
            take_another_slot(amiga);
        }
        words = words << 16 | custom_read(amiga, word);
    }
    release_slot(amiga);
    return (uint32_t)(words >> 8 * (word - offset - size)) & (0xffffffffU >> (32 - 8 * size));
}

// The registers have no byte lanes, so a byte is written to both halves.
static void write_registers(Amiga *amiga, uint32_t offset, uint32_t size, uint32_t value) {
    take_slot(amiga);
    if (size > 2) {
        custom_write(amiga, cpu_writer(amiga), offset & ~1U, (uint16_t)(value >> 16));
        take_another_slot(amiga);
        offset += 2;
    }
    custom_write(amiga, cpu_writer(amiga), offset & ~1U,
                 (uint16_t)(size == 1 ? (value & 0xff) * 0x101 : value));
    release_slot(amiga);
}

// The rest of the map

static bool is_cia(uint32_t address) {
    return address >= CIA_FIRST && address < CIA_END;
}

static uint32_t read_cia(Amiga *amiga, uint32_t address, uint32_t size) {
    stall_until(amiga, bus_color_clock(amiga) + CIA_SLOTS);
    if (address + size - 1 != CIAA_PRA) {
        hazard_report(amiga, AMIGA_HAZARD_UNMODELLED, cpu_origin(amiga),
                      "the CPU reads $%06x; of the CIAs, only the mouse button is simulated",
                      address);
        return 0;
    }
    return amiga->is_left_button_down ? PRA_AT_REST & ~PRA_LEFT_BUTTON : PRA_AT_REST;
}

static void report_nowhere(Amiga *amiga, const char *verb, uint32_t address) {
    hazard_report(amiga, AMIGA_HAZARD_BAD_ACCESS, cpu_origin(amiga),
                  "the CPU %s $%06x, where the target has no memory", verb, address);
}

// The CpuBus

static uint32_t bus_fetch(void *context, uint32_t address, uint32_t size) {
    Amiga *amiga = context;
    if (is_within(address, size, 0, amiga->chip_ram_size)) {
        take_slots_for(amiga, address, size);
        release_slot(amiga);
        return load(amiga->chip_ram + address, size);
    }
    const uint8_t *at = fast_ram_at(amiga, address, size);
    return at ? load(at, size) : CPU_OPCODE_ILLEGAL * (size == 4 ? 0x10001U : 1);
}

// The 68000's prefetch is most of all accesses. It is one aligned word, and so needs one slot.
static uint32_t bus_fetch_word(void *context, uint32_t address, uint32_t size) {
    Amiga *amiga = context;
    if (address >= amiga->chip_ram_size - 1) {
        return bus_fetch(context, address, size);
    }
    take_slot(amiga);
    release_slot(amiga);
    return load(amiga->chip_ram + address, 2);
}

static uint32_t bus_read(void *context, uint32_t address, uint32_t size) {
    Amiga *amiga = context;
    if (is_within(address, size, 0, amiga->chip_ram_size)) {
        take_slots_for(amiga, address, size);
        check_races(amiga, address, size, false);
        release_slot(amiga);
        return load(amiga->chip_ram + address, size);
    }
    if (is_within(address, size, CHIP_REGISTER_BASE, CHIP_REGISTER_SPACE)) {
        return read_registers(amiga, address - CHIP_REGISTER_BASE, size);
    }
    const uint8_t *at = fast_ram_at(amiga, address, size);
    if (at) {
        return load(at, size);
    }
    if (is_cia(address)) {
        return read_cia(amiga, address, size);
    }
    report_nowhere(amiga, "reads", address);
    return 0;
}

static void store(Amiga *amiga, uint8_t *at, uint32_t address, uint32_t size, uint32_t value) {
    int64_t stray = 0;
    if (!guard_admits(amiga, (Span){address, (int64_t)address + size}, &stray)) {
        hazard_report(amiga, AMIGA_HAZARD_STRAY_WRITE, cpu_origin(amiga),
                      "the CPU writes $%06x, which lies outside what may change", (uint32_t)stray);
    }
    bytes_write_big(at, size, value);
}

static void bus_write(void *context, uint32_t address, uint32_t size, uint32_t value) {
    Amiga *amiga = context;
    uint8_t *fast = fast_ram_at(amiga, address, size);
    if (fast) {
        store(amiga, fast, address, size, value);
    } else if (is_within(address, size, 0, amiga->chip_ram_size)) {
        take_slots_for(amiga, address, size);
        check_races(amiga, address, size, true);
        bitplanes_before_write(amiga, address);
        store(amiga, amiga->chip_ram + address, address, size, value);
        release_slot(amiga);
    } else if (is_within(address, size, CHIP_REGISTER_BASE, CHIP_REGISTER_SPACE)) {
        write_registers(amiga, address - CHIP_REGISTER_BASE, size, value);
    } else if (is_cia(address)) {
        stall_until(amiga, bus_color_clock(amiga) + CIA_SLOTS);
    } else {
        report_nowhere(amiga, "writes", address);
    }
}

void bus_connect(Amiga *amiga) {
    const AmigaProfile *profile = amiga->profile;
    const CpuModel *model = profile->cpu_model;
    const bool has_word_bus = model->type < CPU_68020;
    cpu_init(&amiga->cpu, model,
             (CpuBus){amiga, has_word_bus ? bus_fetch_word : bus_fetch, bus_read, bus_write});
    amiga->access_clocks = has_word_bus ? 4 : 0;
    amiga->cpu_ratio = ((uint64_t)profile->cpu_hz << 16) / profile->color_clock_hz;
    for (uint32_t shift = 1; shift < 8; shift++) {
        if (amiga->cpu_ratio == 0x10000U << shift) {
            amiga->cpu_shift = shift;
        }
    }
}
