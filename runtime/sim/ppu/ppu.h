// The XY-2000's memory and PPU, and interpreters for as much of its assembly and BASIC as blitc
// emits. They work from the text, since the machine's binary formats are not public.
#pragma once

#include "runtime/sim/ppu/profile.h"

enum { PPU_STEP_LIMIT = 100 * 1000 * 1000, PPU_STACK_LIMIT = 1024 };

typedef struct PpuCounts {
    int64_t pixel_calls, line_calls, copies;
    int64_t pixels; // that PPIXEL and PLINE put on the screen
} PpuCounts;

typedef struct Ppu {
    const PpuProfile *profile;
    uint8_t *memory; // all banks
    PpuCounts counts;
    char fault[200]; // the first one, or ""
} Ppu;

Ppu *ppu_create(Arena *arena, const PpuProfile *profile);
void ppu_fail(Ppu *ppu, const char *format, ...) PRINTF_LIKE(2);

// The arguments are in the order of the profile's registers.
void ppu_pixel(Ppu *ppu, const int32_t arguments[3]);
void ppu_line(Ppu *ppu, const int32_t arguments[5]);
void ppu_copy(Ppu *ppu, const int32_t arguments[5]);
void ppu_poke(Ppu *ppu, int64_t address, int64_t byte);

// A fault in loading or running is left in the PPU.

typedef struct PpuAssembly PpuAssembly;
PpuAssembly *ppu_assembly_load(Arena *arena, Ppu *ppu, const char *text);
uint16_t *ppu_assembly_register(PpuAssembly *program, char letter);
void ppu_assembly_call(PpuAssembly *program, const char *label);

typedef struct PpuBasic PpuBasic;
PpuBasic *ppu_basic_load(Arena *arena, Ppu *ppu, const char *text);
double *ppu_basic_variable(PpuBasic *program, const char *name);
void ppu_basic_call(PpuBasic *program, int32_t line_number);
