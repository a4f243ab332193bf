// What the files of copper_place share.
#pragma once

#include "codegen/copper/schedule.h"

typedef struct CopperPlacer {
    const CopperContext *context;
    CopperTiming timing;
    CopperItem **items;
    CopperEntry **jumps;
    bool needs_guards;   // some WAIT may be moved past line 255
    int32_t guard_above; // the index of the last guard, if no fixed WAIT came after it; or -1
    bool is_below_wrap;  // for certain, wherever the moving waits are
    bool is_in_loop;
    // Of the group being placed, for reports.
    CopperMoment arrival;
    size_t first_item;
    const CopperItem *rest, *end; // of its items, after the one that is being placed
    bool has_reported;
} CopperPlacer;

// The customary start of a line: the write that follows is just past the right border.
enum { COPPER_LINE_START = 0x06 };

// Runs an instruction and appends it. A late one is reported.
void copper_put(CopperPlacer *placer, CopperItem item);
void copper_put_words(CopperPlacer *placer, const CopperGroup *group, uint32_t first,
                      uint32_t second);
void copper_put_padding(CopperPlacer *placer, uint32_t count);
void copper_put_items(CopperPlacer *placer, CopperGroup *group);

// A WAIT, with whatever it takes to get past line 255.
void copper_put_wait(CopperPlacer *placer, const CopperGroup *group, int32_t line, int32_t hpos);
void copper_put_guard(CopperPlacer *placer, const CopperGroup *group, int32_t line);
// The wait of a group that is not a loop. Inside a loop it holds for any line.
void copper_put_spot(CopperPlacer *placer, const CopperGroup *group, int32_t line);
void copper_put_loop(CopperPlacer *placer, CopperGroup *loop);

// By how many slots the item, which has just run, missed its deadline on that line; 0 if it did
// not.
int32_t copper_lateness(const CopperTiming *timing, const CopperItem *item, int32_t due_line);
void copper_report_late(CopperPlacer *placer, const CopperItem *item, int32_t due_line);
// The first moment at which a write cannot disturb the line above.
CopperMoment copper_line_opens(const CopperTiming *timing, int32_t line);
