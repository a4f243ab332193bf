#include "runtime/sim/ppu/ppu.h"

#include <stdlib.h>

Ppu *ppu_create(Arena *arena, const PpuProfile *profile) {
    Ppu *ppu = ARENA_NEW(arena, Ppu);
    ppu->profile = profile;
    ppu->memory = arena_allocate(arena, (size_t)PPU_BANK_COUNT * PPU_BANK_SIZE);
    return ppu;
}

void ppu_fail(Ppu *ppu, const char *format, ...) {
    if (!ppu->fault[0]) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(ppu->fault, sizeof ppu->fault, format, arguments);
        va_end(arguments);
    }
}

static void plot(Ppu *ppu, int32_t x, int32_t y, int32_t color) {
    if (color < 0 || color >= PPU_COLORS) {
        ppu_fail(ppu, "the PPU is given the colour %d", color);
    } else if (x >= 0 && x < PPU_WIDTH && y >= 0 && y < PPU_HEIGHT) {
        uint8_t *pair = &ppu->memory[PPU_SCREEN_ADDRESS + y * PPU_STRIDE + x / 2];
        *pair = (uint8_t)(x % 2 ? (*pair & 0xf0) | color : (*pair & 0x0f) | color << 4);
        ppu->counts.pixels++;
    }
}

void ppu_pixel(Ppu *ppu, const int32_t arguments[3]) {
    ppu->counts.pixel_calls++;
    plot(ppu, arguments[0], arguments[1], arguments[2]);
}

// `step` of `steps` of the way, with a half rounded away from the start.
static int32_t part_way(int32_t from, int32_t to, int64_t step, int64_t steps) {
    const int32_t distance =
        steps ? (int32_t)((2 * step * abs(to - from) + steps) / (2 * steps)) : 0;
    return to < from ? from - distance : from + distance;
}

void ppu_line(Ppu *ppu, const int32_t arguments[5]) {
    const int32_t across = abs(arguments[2] - arguments[0]),
                  down = abs(arguments[3] - arguments[1]);
    const int32_t steps = across > down ? across : down;
    ppu->counts.line_calls++;
    if (across && down && across != down && !ppu->profile->trusts_slanted_lines) {
        ppu_fail(ppu, "PLINE is given a slanted line, whose pixels are unknown");
    }
    for (int32_t step = 0; step <= steps; step++) {
        plot(ppu, part_way(arguments[0], arguments[2], step, steps),
             part_way(arguments[1], arguments[3], step, steps), arguments[4]);
    }
}

static bool is_in_one_bank(int32_t bank, int32_t address, int32_t count) {
    return bank >= 0 && bank < PPU_BANK_COUNT && address >= 0 && count > 0 &&
           address + count <= PPU_BANK_SIZE;
}

// What the machine does across banks or with overlap is unknown, so both are faults.
void ppu_copy(Ppu *ppu, const int32_t arguments[5]) {
    const int32_t count = arguments[4];
    ppu->counts.copies++;
    if (!is_in_one_bank(arguments[0], arguments[1], count) ||
        !is_in_one_bank(arguments[2], arguments[3], count) ||
        (arguments[0] == arguments[2] && abs(arguments[1] - arguments[3]) < count)) {
        ppu_fail(ppu, "a MEMCOPY of %d bytes is empty, overlaps or leaves its bank", count);
        return;
    }
    memcpy(ppu->memory + arguments[2] * PPU_BANK_SIZE + arguments[3],
           ppu->memory + arguments[0] * PPU_BANK_SIZE + arguments[1], (size_t)count);
}

void ppu_poke(Ppu *ppu, int64_t address, int64_t byte) {
    if (address < 0 || address >= PPU_BANK_COUNT * PPU_BANK_SIZE || byte < 0 || byte > UINT8_MAX) {
        ppu_fail(ppu, "a byte of data, or its address, is out of range");
    } else {
        ppu->memory[address] = (uint8_t)byte;
    }
}
