// A simulated Amiga: a 68k, chip and fast RAM, and a chipset in which each DMA slot has one owner.
// A machine belongs to one thread, and any number may share a profile.
// Time is counted in colour clocks. Slots are numbered as in the Hardware Reference Manual.
#pragma once

#include "base/picture.h"
#include "runtime/sim/amiga/profile.h"

enum { AMIGA_MOST_LINES = 313, AMIGA_MOST_SLOTS = 228 };

typedef struct Amiga Amiga;

typedef struct AmigaBeam {
    uint64_t clock; // since the reset
    uint32_t frame; // since the reset, from 0
    uint16_t line;
    uint16_t slot;
} AmigaBeam;

typedef enum AmigaActor { AMIGA_BY_HOST, AMIGA_BY_CPU, AMIGA_BY_COPPER } AmigaActor;

// Who did something, and when.
typedef struct AmigaOrigin {
    AmigaActor actor;
    uint32_t address; // of the 68k or copper instruction
    AmigaBeam beam;
} AmigaOrigin;

// Life

// The machine is freed with the arena. Its RAM starts as zeros.
Amiga *amiga_create(Arena *arena, const AmigaProfile *profile);

// Puts the beam at the start of frame 0, stops the CPU, clears the fault, DMACON, INTENA and
// COPCON, and makes the other chip registers undefined. RAM and all settings stay.
void amiga_reset(Amiga *amiga);

// Makes the blitter's registers undefined, as after a stranger's blit. The blitter must be idle.
void amiga_forget_blitter(Amiga *amiga);

// Starts a blit of about `clocks` that touches no memory and leaves the blitter's registers
// undefined, so that a routine which does not wait for it is caught. Needs blitter DMA on.
void amiga_start_foreign_blit(Amiga *amiga, uint32_t clocks);

// Memory and inputs

// The host's own way into chip or fast RAM. NULL unless all `size` bytes are there.
uint8_t *amiga_memory(Amiga *amiga, uint32_t address, uint32_t size);

// The host's writes and reads of chip registers take no time. A poke is checked like any write.
// A peek gives a readable register's value, or else what the register holds now.
void amiga_poke(Amiga *amiga, uint32_t offset, uint16_t value);
void amiga_poke_long(Amiga *amiga, uint32_t offset, uint32_t value);
uint16_t amiga_peek(const Amiga *amiga, uint32_t offset);

void amiga_set_left_button(Amiga *amiga, bool is_down);

typedef struct AmigaRange {
    uint32_t address;
    uint32_t size;
} AmigaRange;

// From now on, a write by the CPU or the blitter outside these ranges is a hazard. Remember the
// stack. The ranges are copied, and must not overlap. NULL makes all RAM writable again.
void amiga_guard_memory(Amiga *amiga, const AmigaRange *writable, size_t count);

// Hazards. Their names are those of spec/diagnostics/chipset.yaml.

typedef enum AmigaHazardKind {
    AMIGA_HAZARD_BLITTER_BUSY,       // a blitter register is written during a blit
    AMIGA_HAZARD_BLIT_RACE,          // the CPU or copper uses a word that a blit has yet to write
    AMIGA_HAZARD_FORBIDDEN_MOVE,     // which halts the copper
    AMIGA_HAZARD_DMA_OUTSIDE_CHIP,   // by blitter, copper, bitplanes or sprites
    AMIGA_HAZARD_ENDLESS_WAIT,       // a WAIT, other than a list's end, outlasts the frame
    AMIGA_HAZARD_FRAME_OVERRUN,      // the copper or its blit is still at work as the frame ends
    AMIGA_HAZARD_UNDEFINED_REGISTER, // the chipset uses a register that nothing has set
    AMIGA_HAZARD_STRAY_WRITE,        // outside the ranges of amiga_guard_memory
    AMIGA_HAZARD_BAD_ACCESS,         // no such memory, or a register used against its direction
    AMIGA_HAZARD_CPU_EXCEPTION,      // any but an interrupt. The machine stops even if allowed
    AMIGA_HAZARD_UNMODELLED,         // the program relies on something that is not simulated
    AMIGA_HAZARD_UNALIGNED_DMA,      // a bitplane or sprite pointer does not suit FMODE
    AMIGA_HAZARD_UNDEFINED_COLOR, // the picture shows one that nothing has set; it is drawn black
} AmigaHazardKind;

typedef struct AmigaHazard {
    AmigaHazardKind kind;
    const char *name;
    char text[200];     // a lower-case clause, without the beam position
    AmigaOrigin origin; // the instruction at fault; for what a blit does, the one that started it
} AmigaHazard;

// The hazard that stopped the machine, or NULL. Nothing runs again before amiga_reset.
const AmigaHazard *amiga_fault(const Amiga *amiga);

// Observers

typedef struct AmigaWrite {
    AmigaOrigin origin;
    uint16_t offset;
    uint16_t value;
} AmigaWrite;

// Reported when its second word is fetched, which is also when a MOVE writes.
typedef struct AmigaCopperStep {
    uint32_t address;
    uint16_t words[2];
    AmigaBeam first_fetch;
    AmigaBeam second_fetch;
    bool is_skipped;
} AmigaCopperStep;

typedef enum AmigaChannel {
    AMIGA_CHANNEL_A,
    AMIGA_CHANNEL_B,
    AMIGA_CHANNEL_C,
    AMIGA_CHANNEL_D,
    AMIGA_CHANNEL_COUNT,
} AmigaChannel;

// Reported when it ends, with the registers as they were when it started.
typedef struct AmigaBlit {
    AmigaOrigin origin; // the write of its size
    AmigaBeam end;
    uint32_t cycles; // what it needs on a free bus
    uint32_t rows;
    uint32_t words;
    uint16_t bltcon0;
    uint16_t bltcon1;
    uint16_t first_mask;
    uint16_t last_mask;
    uint32_t pointers[AMIGA_CHANNEL_COUNT];
    int16_t modulos[AMIGA_CHANNEL_COUNT];
    uint16_t data[AMIGA_CHANNEL_D];
} AmigaBlit;

// Any function may be NULL. They may peek and read memory, but not poke or run the machine.
typedef struct AmigaObserver {
    void *context;
    bool (*allows)(void *context, const AmigaHazard *hazard); // true goes on as hardware would
    void (*wrote)(void *context, const AmigaWrite *write);
    void (*copper_stepped)(void *context, const AmigaCopperStep *step);
    void (*blitted)(void *context, const AmigaBlit *blit);
    void (*frame_ended)(void *context, uint32_t frame); // its picture and slots are ready
} AmigaObserver;

void amiga_observe(Amiga *amiga, AmigaObserver observer);

// All are off in a new machine.
typedef struct AmigaOptions {
    bool draws;         // needed for pictures, and to find the use of an undefined colour
    bool records_slots; // needed for amiga_slots
    bool instant_blits; // a blit ends as it starts, so each blitter wait passes first time
    // A blit that the CPU starts stands still until the CPU reads DMACONR or INTREQR, stops or
    // returns. So a missing wait is a hazard however short the blit, as on a CPU of any speed.
    bool lazy_blits;
} AmigaOptions;

void amiga_configure(Amiga *amiga, AmigaOptions options);

// Running

typedef struct AmigaCpuRegisters {
    uint32_t d[8];
    uint32_t a[8]; // a[7] is the stack pointer
} AmigaCpuRegisters;

typedef enum AmigaStop {
    AMIGA_STOP_RETURNED,
    AMIGA_STOP_BLITTER_IDLE,
    AMIGA_STOP_FRAMES,
    AMIGA_STOP_BREAKPOINT,
    AMIGA_STOP_TIME_LIMIT,
    AMIGA_STOP_FAULT,
} AmigaStop;

// A run stops at the first of these, at a fault, or when the routine in progress returns.
// A field that is zero sets no condition, but one of the first three must be set.
typedef struct AmigaUntil {
    uint64_t clocks;
    uint32_t frames;             // this many frames have ended
    bool blitter_idle;           // not busy, and its last word written; set `clocks` as well
    const uint32_t *breakpoints; // the CPU is about to run one, other than as the run's first
    size_t breakpoint_count;
} AmigaUntil;

typedef struct AmigaRun {
    AmigaStop stop;
    uint64_t cpu_cycles; // the instructions' own time, without waits for the bus
    uint64_t clocks;     // elapsed
} AmigaRun;

// Sets the CPU at the start of a subroutine, in supervisor mode with interrupts unmasked, and
// pushes a return address. With no routine in progress, the CPU keeps off the bus.
void amiga_begin_call(Amiga *amiga, uint32_t address, const AmigaCpuRegisters *registers);
AmigaRun amiga_run(Amiga *amiga, AmigaUntil until);

// amiga_begin_call and amiga_run, leaving the CPU's registers in `registers`.
AmigaRun amiga_call(Amiga *amiga, uint32_t address, AmigaCpuRegisters *registers,
                    uint64_t clock_limit);

AmigaCpuRegisters amiga_cpu_registers(const Amiga *amiga);
uint32_t amiga_cpu_pc(const Amiga *amiga);
AmigaBeam amiga_beam(const Amiga *amiga);

// The last finished frame

typedef enum AmigaResolution { AMIGA_LORES, AMIGA_HIRES, AMIGA_SUPER_HIRES } AmigaResolution;

// A part of the raster. Columns are lores pixels, counted as in DIWSTRT.
typedef struct AmigaWindow {
    uint32_t column;
    uint32_t line;
    uint32_t columns;
    uint32_t lines;
    AmigaResolution resolution; // gives 1, 2 or 4 pixels for each column
    bool is_interlaced;         // weaves the last two fields, for 2 rows to a line
} AmigaWindow;

// What surrounds the display window on the lines that had planes, at the finest resolution used.
// With no bitplanes it is the standard window: 320x256, or 320x200 on NTSC.
AmigaWindow amiga_display_window(const Amiga *amiga);

// All that is not blanked, in hires pixels.
AmigaWindow amiga_raster_window(const Amiga *amiga);

Picture amiga_picture(const Amiga *amiga, Arena *arena, AmigaWindow window);

typedef enum AmigaOwner {
    AMIGA_OWNER_NONE,
    AMIGA_OWNER_CPU,
    AMIGA_OWNER_BLITTER,
    AMIGA_OWNER_BLITTER_IDLE, // a cycle of the blitter's that leaves the bus free
    AMIGA_OWNER_COPPER,
    AMIGA_OWNER_REFRESH,
    AMIGA_OWNER_SPRITE,                            // plus 0 to 7
    AMIGA_OWNER_BITPLANE = AMIGA_OWNER_SPRITE + 8, // plus 0 to 7
    AMIGA_OWNER_COUNT = AMIGA_OWNER_BITPLANE + 8,
} AmigaOwner;

typedef struct AmigaSlots {
    AmigaBeam start;
    uint32_t lines;
    uint8_t lengths[AMIGA_MOST_LINES];                  // 227 or 228
    uint8_t owners[AMIGA_MOST_LINES][AMIGA_MOST_SLOTS]; // each an AmigaOwner
} AmigaSlots;

const AmigaSlots *amiga_slots(const Amiga *amiga);
