// The data of a program: buffers, and the views of them that statements read and write.
#pragma once

#include "base/source.h"

typedef struct IrCall IrCall;
typedef struct IrExpression IrExpression;
typedef struct IrList IrList;

enum { IR_SIZE_LIMIT = 32767, IR_PLANE_LIMIT = 8, IR_COPY_LIMIT = 3, IR_PALETTE_LIMIT = 256 };

// The index of a constant that a test declares for itself. No back end sees one.
#define IR_BUFFER_OF_TEST UINT32_MAX

typedef enum IrFormat {
    IR_FORMAT_PLANAR,
    IR_FORMAT_INDEX1,
    IR_FORMAT_INDEX2,
    IR_FORMAT_INDEX4,
    IR_FORMAT_INDEX8,
    IR_FORMAT_RGB444,
    IR_FORMAT_RGB555,
    IR_FORMAT_RGB565,
    IR_FORMAT_RGBA8888,
    IR_FORMAT_ARGB8888,
    IR_FORMAT_BGRA8888,
    IR_FORMAT_COUNT,
} IrFormat;

typedef struct IrChannel {
    uint8_t shift;
    uint8_t bits; // 0 where the format lacks the channel
} IrChannel;

typedef struct IrFormatFacts {
    const char *name;
    uint8_t bits;          // that a chunky pixel takes in memory
    IrChannel channels[4]; // red, green, blue, alpha; all zero for planar and index formats
} IrFormatFacts;

extern const IrFormatFacts IR_FORMATS[IR_FORMAT_COUNT];

typedef struct IrPalette {
    const char *name; // NULL for a list of colours given in place
    Position position;
    const uint32_t *colors; // $RRGGBB; stb_ds array
} IrPalette;

typedef enum IrBufferKind { IR_BUFFER_BITMAP, IR_BUFFER_TABLE, IR_BUFFER_COPPER } IrBufferKind;

typedef enum IrStorage {
    IR_STORAGE_ZEROED,
    IR_STORAGE_INITIALIZED,
    IR_STORAGE_EXTERN,
    IR_STORAGE_PARAMETER, // a run-time pointer; the shape is that of `like`
} IrStorage;

// A planar row is a run of 16-bit words with the leftmost pixel in bit 15. Chunky pixels of under
// a byte have the leftmost in the high bits. Every row is padded to a whole number of words.
typedef struct IrBuffer {
    const char *name;
    Position position;
    uint32_t index; // in IrProgram.buffers
    IrBufferKind kind;
    IrStorage storage;
    const IrCall *options; // the declaration's arguments, such as `memory`
    bool is_mutable;
    bool is_written;       // by some statement; for a parameter, by its routine
    bool is_internal;      // made by a built-in: it has a symbol, but none that is exported
    bool is_little_endian; // for planar words, pixels of 16 or 32 bits, and table elements
    uint32_t size;         // bytes of one copy; a copper list's is set by its back end
    uint32_t copies;       // `buffers`: they follow one another. Copy 0 is hidden first
    const uint8_t *bytes;  // one copy, if initialised
    const struct IrBuffer *like;

    // Bitmaps
    IrFormat format;
    uint32_t width, height;
    uint32_t depth;        // planes, or the bits of a chunky pixel
    uint32_t stride;       // bytes from one row of a plane to the next
    uint32_t plane_stride; // bytes from one plane to the next; 0 if chunky
    bool is_interleaved;
    int32_t origin_x, origin_y;       // already taken out of every coordinate in the IR
    uint32_t cell_width, cell_height; // of a sheet; else the whole size
    const IrPalette *palette;         // the picture's own, or NULL
    const char *picture_mode;         // "ham6", "ham8" or "halfbrite" if the file says so

    // Tables
    uint32_t element_size;
    uint32_t count;
    bool is_signed;
} IrBuffer;

// A named place in a copper list. One that is declared in a loop is one slot of many words.
typedef struct IrSlot {
    const char *name;
    Position position;
    const IrList *list;
    uint32_t count;       // data words: one for each register written, two for a pointer pair
    uint32_t occurrences; // how many times the `slot` statement was reached
    bool is_written;      // as a column of words
    // Set by the back end.
    uint32_t offset; // of the first data word in the list's buffer
    uint32_t stride;
} IrSlot;

typedef enum IrSurfaceKind {
    IR_SURFACE_PIXELS, // a bitmap's pixels
    IR_SURFACE_PLANE,  // bit `plane` of them
    IR_SURFACE_MASK,   // 1 where a constant bitmap's pixel is not 0
    IR_SURFACE_COLUMN, // one element wide: words(...), a copper slot, or a table's own elements
} IrSurfaceKind;

// A grid of elements. With several copies of the buffer it lies in the hidden one, except in
// display().
typedef struct IrSurface {
    IrSurfaceKind kind;
    const IrBuffer *buffer;
    uint32_t width, height;
    uint32_t depth; // bits of an element: 16 for a column in any region assignment
    uint32_t plane;
    // Columns. Read the offset and the stride with ir_column_offset and ir_column_stride.
    uint32_t offset, stride;
    const IrSlot *slot;
    bool is_signed; // a table's own elements only
} IrSurface;

// A rectangle of a surface. It may reach outside the surface, and its run-time size may be zero or
// negative, which is empty.
typedef struct IrRegion {
    const IrSurface *surface;
    const IrExpression *x, *y;
    // Every region of a statement has the statement's size, except a tiled one. There these four
    // are constants that give the rectangle to repeat: destination pixel (X, Y), counted from its
    // bitmap's top left corner, takes the element (x + X mod width, y + Y mod height).
    const IrExpression *width, *height;
    bool is_tiled;
} IrRegion;

// Initialised, not mutable, and never written: a back end may use its bytes at compile time.
bool ir_buffer_is_constant(const IrBuffer *buffer);

bool ir_buffers_have_same_shape(const IrBuffer *a, const IrBuffer *b);

// Whether the two may be the same memory at run time: a parameter may point at any buffer of its
// shape, though one that is written never points at a constant. Buffers never overlap in part.
bool ir_buffers_may_alias(const IrBuffer *a, const IrBuffer *b);

// Sets stride, plane_stride and size from the format, the dimensions and the layout.
void ir_bitmap_lay_out(IrBuffer *bitmap);

// `bytes` is one copy of the bitmap, and the pixel is inside it.
uint32_t ir_bitmap_get(const IrBuffer *bitmap, const uint8_t *bytes, uint32_t x, uint32_t y);
void ir_bitmap_set(const IrBuffer *bitmap, uint8_t *bytes, uint32_t x, uint32_t y, uint32_t value);

// A column's words are those of a big-endian machine on every target, so that words(t) means the
// same everywhere. Its byte at offset n lies in memory at n ^ ir_buffer_byte_swap(buffer).
uint32_t ir_buffer_byte_swap(const IrBuffer *buffer);

// An element of an initialised buffer, as it is declared.
int64_t ir_surface_initial(const IrSurface *surface, uint32_t x, uint32_t y);

IrSurface ir_surface_of(const IrBuffer *buffer);
uint32_t ir_column_offset(const IrSurface *column);
uint32_t ir_column_stride(const IrSurface *column);

bool ir_format_is_direct(IrFormat format);
// Between $AARRGGBB and a pixel of a direct-colour format.
uint32_t ir_format_pack(IrFormat format, uint32_t color);
uint32_t ir_format_unpack(IrFormat format, uint32_t pixel);

// Between $RRGGBB and $RGB.
uint32_t ir_color_from_12_bits(uint32_t color);
uint32_t ir_color_to_12_bits(uint32_t color);
