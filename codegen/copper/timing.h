// Where the copper is as it runs a list: which slots each instruction gets beside the bitplane
// fetch. This is the compiler's own reckoning, and shares nothing with the simulator.
#pragma once

#include "codegen/copper/hardware.h"
#include "runtime/sim/amiga/profile.h"

// line * COPPER_LINE_SLOTS + slot
typedef int32_t CopperMoment;

// One way that the frame can go.
typedef struct CopperClock {
    int32_t line, slot;   // the last slot that the copper used
    int64_t blitter_work; // left to do, in quarters of a cycle
    bool is_stuck;        // in a WAIT that never ends, or past the end of the frame
} CopperClock;

// An NTSC frame starts with a short line or a long one, and a busy CPU slows the blitter.
enum { COPPER_CLOCK_EVEN, COPPER_CLOCK_ODD, COPPER_CLOCK_SLOW, COPPER_CLOCK_COUNT };

// In lines and lores columns. The right and the bottom are left out.
typedef struct CopperWindow {
    int32_t left, right, top, bottom;
} CopperWindow;

typedef struct CopperFetch {
    int32_t planes;     // 0 if nothing is fetched
    int32_t start, end; // slots; `end` is the first after the last unit
    int32_t unit;
    int32_t repeat;
} CopperFetch;

// A plain value: copy it to try something out.
typedef struct CopperTiming {
    const AmigaProfile *profile;
    CopperClock clocks[COPPER_CLOCK_COUNT];
    CopperWindow window;
    CopperFetch fetch;
    uint16_t bplcon0, ddfstrt, ddfstop, fmode, bltcon0, bltcon1, bltsizv;
} CopperTiming;

// At the top of a frame, with the standard window and no bitplanes.
CopperTiming copper_timing_start(const AmigaProfile *profile);

void copper_timing_run(CopperTiming *timing, const uint16_t words[2]);

// What a MOVE does to the window, the fetch and the blitter. It takes no time.
void copper_timing_write(CopperTiming *timing, uint32_t offset, uint16_t value);

// With the CPU off the bus.
CopperMoment copper_timing_earliest(const CopperTiming *timing);
CopperMoment copper_timing_latest(const CopperTiming *timing);
bool copper_timing_is_stuck(const CopperTiming *timing);

// How many of the copper's slots the bitplanes hold between the two, both included.
int32_t copper_timing_slots_lost(const CopperTiming *timing, CopperMoment from, CopperMoment to);

// The shape of the fetch for 2, 4 or 8 bytes at a time. `resolution` is 0 for lores, up to 2.
CopperFetch copper_fetch_shape(uint32_t bytes, uint32_t resolution);

static inline CopperMoment copper_moment(int32_t line, int32_t slot) {
    return line * COPPER_LINE_SLOTS + slot;
}
