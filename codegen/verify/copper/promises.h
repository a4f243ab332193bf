// What a list's source promises about each of its statements, read from the IR alone.
#pragma once

#include "codegen/verify/copper/trial.h"

typedef enum PromiseKind {
    PROMISE_ANY_TIME,
    PROMISE_LINE,  // between two lines
    PROMISE_AFTER, // at or after a slot
    PROMISE_PIXEL, // as near before a column as can be
} PromiseKind;

typedef struct CopperPromise {
    const IrStatement *statement;
    PromiseKind kind;
    int32_t line;
    int32_t across;   // the slot, or the column
    int32_t due_line; // of PROMISE_LINE
    int32_t turns;    // in each_line(): it runs on so many lines. Otherwise 0
    bool follows;     // it runs after the promise before it
    bool may_be_skipped;
    const IrSlot *slot;
    uint32_t word; // its first in the slot
} CopperPromise;

typedef struct CopperPromises {
    const CopperPromise *all; // stb_ds array, in the order of the source
    bool has_raw_flow;        // jumps and raw waits may leave statements out, or repeat them
    bool is_in_order;
} CopperPromises;

CopperPromises copper_read_promises(const CopperTrial *trial);

bool copper_is_drawing(const IrStatement *statement);
