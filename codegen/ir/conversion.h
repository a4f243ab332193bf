// What a `c2p` declaration means: which bit of the chunky source goes to which bit of the planes.
// Like the rest of the IR it says nothing of how, so the model, the proof and the planner share it.
#pragma once

#include "base/diagnostics.h"
#include "codegen/ir/ir.h"

enum {
    IR_HAM_PIXELS = 4,   // screen pixels that show one true-colour pixel
    IR_ORDER_LIMIT = 32, // pixels in an `order`
    IR_BIT_ZERO = -1,    // in place of a source bit
    IR_CONVERSION_SOURCE_LIMIT = 4 * 1024 * 1024,
    IR_CONVERSION_PLANES_LIMIT = 2 * 1024 * 1024,
};

typedef enum IrChannelName { IR_RED, IR_GREEN, IR_BLUE, IR_NO_CHANNEL } IrChannelName;

// What `bits` calls one bit of a source pixel.
typedef struct IrPixelBit {
    char letter; // '-' if it is unused
    uint8_t weight;
} IrPixelBit;

typedef struct IrConversion {
    const IrRoutine *routine;
    uint32_t width, height; // in source pixels
    uint32_t across, down;  // screen pixels for each of them

    uint32_t pixel_bits;           // 4, 8, 16 or 32
    IrPixelBit bits[32];           // by bit number, 0 the lowest
    uint32_t zero_bits;            // those that the caller keeps 0
    uint32_t order_count;          // a power of two
    uint8_t order[IR_ORDER_LIMIT]; // which pixel of a run is stored in each place
    uint32_t source_stride, source_size;

    uint32_t depth;                                // of the destination, control planes included
    uint32_t written_planes;                       // a bit for each
    int8_t sources[IR_PLANE_LIMIT][IR_HAM_PIXELS]; // the source bit, by plane and screen pixel
    uint32_t offset, stride, plane_stride, destination_size; // in bytes; `offset` is the window's

    bool is_ham;
    uint32_t first_data_plane, data_planes;
    IrChannelName channels[IR_HAM_PIXELS]; // what each screen pixel modifies
} IrConversion;

// Reads and checks the declaration. NULL after errors, which are reported once however often it
// is called.
const IrConversion *ir_conversion(Arena *arena, Diagnostics *diagnostics, const IrRoutine *routine);

// The same for the argument `c2p` of a built-in; the second also demands a HAM mode.
const IrConversion *ir_conversion_of_call(Arena *arena, Diagnostics *diagnostics,
                                          const IrCall *call);
const IrConversion *ir_ham_conversion(Arena *arena, Diagnostics *diagnostics, const IrCall *call);

// Reports buffers that are too small for a call, or of the wrong shape.
bool ir_conversion_check_source(Diagnostics *diagnostics, Position position,
                                const IrConversion *conversion, const IrBuffer *chunky);
bool ir_conversion_check_planes(Diagnostics *diagnostics, Position position,
                                const IrConversion *conversion, const IrBuffer *planes);

// Bits of memory are counted from the highest bit of a buffer's first byte. (x, y) is a screen
// pixel of the window. The source is IR_BIT_ZERO for a bit that is always 0.
int64_t ir_conversion_source_bit(const IrConversion *conversion, uint32_t x, uint32_t y,
                                 uint32_t plane);
uint32_t ir_conversion_destination_bit(const IrConversion *conversion, uint32_t x, uint32_t y,
                                       uint32_t plane);

// The word that fills a plane which a HAM conversion does not write.
uint16_t ir_conversion_control_word(const IrConversion *conversion, uint32_t plane);
