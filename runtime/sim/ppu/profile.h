// The XY-2000 as its profile describes it.
#pragma once

#include "runtime/sim/target.h"

// Pixels are packed two to a byte, the even one in the high nibble.
enum { PPU_WIDTH = 320, PPU_HEIGHT = 200, PPU_STRIDE = PPU_WIDTH / 2, PPU_COLORS = 16 };
enum { PPU_BANK_SIZE = 0x10000, PPU_BANK_COUNT = 32, PPU_SCREEN_ADDRESS = 2 * PPU_BANK_SIZE };
enum { PPU_INTERRUPT = 0x03, PPU_PLOT_PIXEL = 0x0100 }; // INT's number, and A for it

// The CPU's 16-bit registers, each named by a letter.
#define PPU_REGISTERS "ABCIJKTXY"
#define PPU_PIXEL_REGISTERS "XYC"

typedef enum PpuWord {
    PPU_SUBTRACT,
    PPU_JUMP,
    PPU_CALL,
    PPU_ORIGIN,
    PPU_BYTES,
    PPU_BASIC_PIXEL,
    PPU_BASIC_LINE,
    PPU_BASIC_COPY,
    PPU_BASIC_POKE,
    PPU_WORD_COUNT,
} PpuWord;

typedef struct PpuProfile {
    uint32_t pixels_a_frame;
    bool plots_by_interrupt;
    bool trusts_slanted_lines;
    char line_registers[6]; // x0, y0, x1, y1, colour
    char copy_registers[6]; // the source's bank and address, the destination's, the count
    uint32_t first_data_bank;
    const char *words[PPU_WORD_COUNT];
} PpuProfile;

// NULL after an error.
const PpuProfile *ppu_profile_read(Arena *arena, Diagnostics *diagnostics, const Target *target);
