// An instruction's operand, as the parser and the decoder both describe it.
#pragma once

#include "asm/value.h"

// The first twelve are the effective addresses, in the order of their codes.
typedef enum Mode {
    MODE_DATA,
    MODE_ADDRESS,
    MODE_INDIRECT,
    MODE_POSTINCREMENT,
    MODE_PREDECREMENT,
    MODE_DISPLACED,
    MODE_INDEXED, // also every 68020 mode that does not use the PC
    MODE_ABSOLUTE_WORD,
    MODE_ABSOLUTE_LONG, // also a plain expression
    MODE_PC_DISPLACED,
    MODE_PC_INDEXED,
    MODE_IMMEDIATE,
    MODE_LIST,          // d0-d3/a0
    MODE_PAIR,          // d0:d1
    MODE_INDIRECT_PAIR, // (a0):(a1)
    MODE_NAMED,         // sr, vbr
    MODE_TEXT,          // a string in dc.b
} Mode;

typedef enum Size { SIZE_NONE, SIZE_BYTE, SIZE_WORD, SIZE_LONG, SIZE_QUAD, SIZE_EXTENDED } Size;

// Registers count from d0 to a7, and go on with these.
enum { REGISTER_A0 = 8, REGISTER_PC = 16, REGISTER_ZPC = 17, REGISTER_ZD0 = 32 };

typedef enum Indirection { INDIRECTION_NONE, INDIRECTION_PRE, INDIRECTION_POST } Indirection;

typedef struct Displacement {
    Value value;
    Size size;
    bool is_present;
    uint8_t offset; // of a decoded one, from the start of its instruction
} Displacement;

typedef struct Index {
    bool is_present;
    bool is_long;
    uint8_t number;
    uint8_t scale; // as a power of two
} Index;

// The offset or the width of a bit field.
typedef struct FieldPart {
    bool is_register;
    int32_t number;
} FieldPart;

// Characters of the line that is being assembled.
typedef struct Span {
    uint32_t start;
    uint32_t end;
} Span;

typedef struct Operand {
    Mode mode;
    uint8_t first; // registers
    uint8_t second;
    uint16_t list;       // bit 0 is d0
    bool has_base;       // `first` takes part in the address
    bool has_suppressed; // za0 or zd0 is written: the mode is a 68020's, and leaves it out
    bool has_field;
    Indirection indirection;
    Index index;
    Displacement displacement; // also an address or immediate data
    Displacement outer;
    FieldPart field[2];
    const char *name;
    Span span;
} Operand;

static inline uint32_t size_in_bytes(Size size) {
    return size == SIZE_EXTENDED ? 12 : (1U << size) / 2;
}

static inline char size_letter(Size size) {
    return "?bwlqx"[size];
}
