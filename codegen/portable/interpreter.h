// Runs a plan as a C compiler's code would, on a machine of either word size and byte order, and
// stops at anything that C leaves undefined and at any range that the planner claimed wrongly.
#pragma once

#include "codegen/portable/plan.h"

// Units are kept little-endian, whichever machine is played.
typedef struct Storage {
    uint8_t *bytes;
    int64_t count; // units
    uint32_t unit_size;
    uint32_t hidden;
    const IrBuffer *buffer; // for a parameter, the one that it points at
    uint32_t copy;          // ...and which of its copies
} Storage;

typedef struct Interpreter {
    const PortablePlan *plan;
    Storage *storage; // by the buffer's index
    uint64_t *locals;
    uint32_t word_bits;
    bool is_little_endian;
    int64_t steps_left;
    int32_t result;
    Position position;
    DeviceFault *fault;
    bool has_failed;
    const IrBuffer *last_written; // bitmap
    uint32_t last_copy;
} Interpreter;

// Parameters must be bound already: integers in `locals`, and buffers in `storage`.
bool interpreter_run(Interpreter *interpreter, const PortableFunction *function);

// Makes a parameter point at one copy of `whole`.
void interpreter_point(Interpreter *interpreter, const IrBuffer *parameter, Storage whole,
                       uint32_t copy);
