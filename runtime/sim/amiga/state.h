// The state of a machine, for the files of this folder alone. Each unit's part is changed by that
// unit's file.
//
// Nothing runs before it has to. Agnus falls behind the CPU until the CPU wants the chip bus, and
// bitplane fetches and Denise fall behind Agnus until a write could change what they do.
#pragma once

#include "runtime/sim/amiga/machine.h"
#include "runtime/sim/amiga/offsets.h"
#include "runtime/sim/cpu/cpu.h"

enum {
    NO_SLOT = 0x1000, // later than any slot of a line
    PLANE_COUNT = 8,
    SPRITE_COUNT = 8,
    WIDEST_FETCH = 8, // bytes
    REGISTER_COUNT = CHIP_REGISTER_SPACE / 2,
    FIRST_VISIBLE_COLUMN = 0x5c,
    END_COLUMN = 0x1d4,
    BUFFER_COLUMNS = END_COLUMN + 192, // a delayed 64-pixel fetch may hang over the edge
    BLOCK_PIXELS = 4,                  // loops over this many become vector instructions
    ROW_COLUMNS = END_COLUMN + BLOCK_PIXELS,
    WATCH_PAGE_BITS = 7,
    MOST_CHIP_RAM = 2 * 1024 * 1024,
};

typedef struct Agnus {
    uint64_t line_clock; // of slot 0
    uint32_t frame;
    uint32_t line;
    uint32_t slot; // the first that is not over
    uint32_t line_length;
    uint32_t next_event; // the first slot that needs more than `owners` and the blitter
    bool is_long_frame;
    uint8_t owners[AMIGA_MOST_SLOTS + 32]; // of this line; ahead of `slot`, the fixed DMA alone
} Agnus;

typedef enum CopperState {
    COPPER_HALTED,
    COPPER_RESTART,
    COPPER_JUMP_FIRST,
    COPPER_JUMP_SECOND,
    COPPER_FETCH_FIRST,
    COPPER_FETCH_SECOND,
    COPPER_WAIT_IDLE,
    COPPER_WAIT_COMPARE,
    COPPER_SKIP_IDLE,
    COPPER_SKIP_COMPARE,
} CopperState;

typedef struct Copper {
    CopperState state;
    uint32_t next_slot;
    uint32_t pc;
    uint32_t location; // COP1LC or COP2LC, for the jump in progress
    bool skips;
    bool began_with_frame; // a list that starts late cannot be blamed for ending late
    AmigaCopperStep step;
} Copper;

typedef enum BlitterPhase {
    BLITTER_IDLE,
    BLITTER_STARTING,
    BLITTER_AREA,
    BLITTER_LINE,
    BLITTER_LAST_WRITE,
} BlitterPhase;

// Addresses from `low` up to but not including `high`. A blit may reach below 0.
typedef struct Span {
    int64_t low;
    int64_t high;
} Span;

// What line mode changes from one pixel to the next.
typedef struct LinePen {
    uint32_t address;
    uint32_t shift;
    uint16_t error;
    bool sign;
    bool row_has_dot;
} LinePen;

typedef struct Blitter {
    BlitterPhase phase;
    bool is_running; // not idle or held, and its DMA is on
    bool is_foreign;
    bool is_held;         // by AmigaOptions.lazy_blits
    uint64_t ready_clock; // STARTING and LAST_WRITE do nothing before it
    uint8_t sequence[4];  // the cycles of one word
    uint32_t sequence_length;
    uint32_t cycle;
    uint32_t words_left; // in this row, the present one included
    uint32_t rows_left;
    uint32_t pointers[AMIGA_CHANNEL_COUNT];
    uint32_t step;       // 2 or -2
    uint32_t a_rotation; // this and the next two follow BLTCON0 and BLTCON1
    uint32_t b_rotation;
    uint64_t minterm[2]; // for C clear and set: a word for each A and B, filled with its bit
    uint16_t data[AMIGA_CHANNEL_D];
    uint16_t a_old;
    uint16_t b_old;
    uint16_t b_hold;
    uint16_t d_hold;
    uint32_t d_address; // where `d_hold` goes
    bool has_output;
    bool fill_carry;
    bool is_zero;
    bool is_b_old_defined;
    bool is_b_hold_defined;
    bool has_raced;
    LinePen pen;
    Span spans[AMIGA_CHANNEL_COUNT]; // around all that each channel touches
    AmigaBlit blit;
} Blitter;

typedef struct Bitplanes {
    bool is_window_open; // vertically
    bool is_active;      // the fetch runs on this line, even if it has no planes
    bool has_diwhigh;
    bool is_checked; // this line's registers
    uint32_t start;  // of this line's fetch, or NO_SLOT
    uint32_t stop;
    uint32_t end;
    uint32_t claimed_end; // of what earlier plans of this line claimed
    uint32_t planes;      // being fetched
    uint32_t row_bytes;
    uint32_t planned_from; // the present plan holds from this slot on
    uint32_t modulo_from;  // fetches from this slot on are their plane's last
    uint32_t fetched;      // the slots before this one are done
    uint32_t pointers[PLANE_COUNT];
    uint8_t data[PLANE_COUNT][WIDEST_FETCH];
} Bitplanes;

typedef struct Sprite {
    uint32_t pointer;
    bool is_fetching;
    uint64_t data[2]; // the first pixel is bit 63
} Sprite;

typedef struct Sprites {
    uint32_t next_slot;
    uint32_t armed; // a bit for each
    Sprite each[SPRITE_COUNT];
} Sprites;

// The columns at which the window opens and closes.
typedef struct Edges {
    uint32_t start;
    uint32_t stop;
} Edges;

typedef struct Denise {
    uint32_t line;        // which ends a few slots into Agnus's next
    uint32_t column_base; // the column of slot 0
    uint32_t finish_slot; // when the line before ends, or NO_SLOT
    uint32_t drawn;       // columns
    uint32_t shift;       // the buffers hold 1 << shift pixels for each column
    uint32_t shown_from;  // the column at which the first fetch lifts the border
    Edges edges;
    uint32_t edges_change; // the column from which a write to the window counts
    bool is_in_window;
    bool has_sprites;
    uint32_t waiting;       // the planes whose latches the shifters have yet to take
    uint32_t waiting_since; // a column
    uint8_t latches[PLANE_COUNT][WIDEST_FETCH];
    uint32_t latched_planes;
    uint32_t most_planes; // that were latched on this line
    AmigaResolution latched_resolution;
    uint32_t held_color;
    uint32_t palette[256];
    uint32_t defined_colors; // how many entries, from the first on, have all been set
    uint8_t playfield[BUFFER_COLUMNS * 4];
    uint16_t sprites[BUFFER_COLUMNS * 4]; // two bits for each sprite
} Denise;

typedef struct Field {
    bool is_drawn;
    bool is_long;
    bool is_interlaced;
    uint32_t top; // these four surround the display window
    uint32_t bottom;
    uint32_t left;
    uint32_t right;
    AmigaResolution resolution;
    uint8_t shifts[AMIGA_MOST_LINES];
    uint32_t pixels[(1 + 2 + 4) * AMIGA_MOST_LINES * ROW_COLUMNS];
} Field;

// Where a row starts in Field.pixels. Each resolution has rows of its own, so that a lores frame
// touches few pages of memory.
static inline size_t field_row(uint32_t line, uint32_t shift) {
    return (((size_t)AMIGA_MOST_LINES + line) * (1U << shift) - AMIGA_MOST_LINES) * ROW_COLUMNS;
}

typedef struct Writer {
    AmigaActor actor;
    uint32_t address;
} Writer;

// All that amiga_reset clears.
typedef struct Chips {
    Agnus agnus;
    Copper copper;
    Blitter blitter;
    Bitplanes bitplanes;
    Sprites sprites;
    uint16_t registers[REGISTER_COUNT];
    bool defined[REGISTER_COUNT];
    Writer writers[REGISTER_COUNT];
    Denise denise;
} Chips;

struct Amiga {
    Chips chips;
    uint8_t *chip_ram;
    uint32_t chip_ram_size;
    uint8_t *fast_ram;
    Chipset chipset;
    const AmigaProfile *profile;
    Arena *arena;
    AmigaOptions options;
    AmigaObserver observer;
    bool is_left_button_down;
    bool has_fault;
    AmigaHazard fault;

    bool is_guarded;
    Span *guarded; // stb_ds array of what may be written
    size_t last_guarded;

    Field *fields[3];     // being drawn, last finished, and the one before
    AmigaSlots *slots[2]; // being recorded, and last finished
    uint64_t spread[256]; // the bits of a byte, one to a byte, leftmost first in memory
    uint8_t watched[MOST_CHIP_RAM >> WATCH_PAGE_BITS]; // the last line whose fetch was near

    bool is_calling;
    uint64_t cpu_epoch;     // the CPU's clock at the reset
    uint64_t cpu_ratio;     // CPU clocks in 65536 colour clocks
    uint32_t cpu_shift;     // its logarithm less 16 if that is whole, else 0
    uint32_t access_clocks; // the part of an access that the CPU counts by itself
    Cpu cpu;
};

#define REGISTER(amiga, offset) ((amiga)->chips.registers[(offset) / 2])
#define DEFINED(amiga, offset) ((amiga)->chips.defined[(offset) / 2])

static inline uint64_t agnus_clock(const Amiga *amiga) {
    return amiga->chips.agnus.line_clock + amiga->chips.agnus.slot;
}

static inline bool dma_is_on(const Amiga *amiga, uint16_t channel) {
    return (REGISTER(amiga, DMACON) & (DMACON_MASTER | channel)) == (DMACON_MASTER | channel);
}

// DMA pointers wrap at the end of chip RAM.
static inline uint8_t *chip_word_at(const Amiga *amiga, uint32_t address) {
    return amiga->chip_ram + (address & (amiga->chip_ram_size - 2));
}

static inline uint16_t chip_word(const Amiga *amiga, uint32_t address) {
    const uint8_t *at = chip_word_at(amiga, address);
    return (uint16_t)(at[0] << 8 | at[1]);
}

// `offset` tells the high word of a pointer from its low one.
static inline void pointer_set_half(uint32_t *pointer, uint32_t offset, uint16_t value) {
    *pointer = offset & 2 ? (*pointer & 0xffff0000) | (value & 0xfffeU)
                          : (*pointer & 0xffff) | (uint32_t)value << 16;
}

static inline uint32_t modulo_of(const Amiga *amiga, uint32_t offset) {
    return (uint32_t)(int16_t)(REGISTER(amiga, offset) & 0xfffe);
}

// The bytes of one fetch, from FMODE's two bits for bitplanes or for sprites.
static inline uint32_t fetch_bytes(uint32_t bits) {
    return (bits & 3) == 3 ? 8 : bits & 3 ? 4 : 2;
}

static inline uint32_t first_visible_line(const Amiga *amiga) {
    return amiga->profile->is_ntsc ? 21 : 26;
}
