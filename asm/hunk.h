// The AmigaDOS hunk format: blocks of big-endian longs, each led by its type.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum HunkType {
    HUNK_UNIT = 999,
    HUNK_NAME = 1000,
    HUNK_CODE = 1001, // the next two follow in the order of AsmSectionKind
    HUNK_DATA = 1002,
    HUNK_BSS = 1003,
    HUNK_RELOC32 = 1004,
    HUNK_RELRELOC16 = 1005,
    HUNK_RELRELOC8 = 1006,
    HUNK_EXT = 1007,
    HUNK_SYMBOL = 1008,
    HUNK_DEBUG = 1009,
    HUNK_END = 1010,
    HUNK_HEADER = 1011,
    HUNK_DREL32 = 1015, // in an executable it means HUNK_RELOC32SHORT
    HUNK_RELOC32SHORT = 1020,
    HUNK_RELRELOC32 = 1021,
    HUNK_ABSRELOC16 = 1022,
} HunkType;

typedef enum ExternalType {
    EXT_DEF = 1,
    EXT_ABS = 2,
    EXT_ABSREF32 = 129,
    EXT_RELREF16 = 131,
    EXT_RELREF8 = 132,
    EXT_RELREF32 = 136,
    EXT_ABSREF16 = 138,
    EXT_ABSREF8 = 139,
} ExternalType;

// An AsmMemory lies in the top two bits of a hunk's size or type.
enum { HUNK_MEMORY_SHIFT = 30, HUNK_NUMBER_MASK = (1 << HUNK_MEMORY_SHIFT) - 1 };

// How each kind of relocation is written, against a section and against a name.
typedef struct HunkRelocationKind {
    uint8_t size;
    bool is_relative;
    HunkType block; // 0 if there is none
    ExternalType reference;
} HunkRelocationKind;

static const HunkRelocationKind HUNK_RELOCATION_KINDS[] = {
    {4, false, HUNK_RELOC32, EXT_ABSREF32},
    {2, false, HUNK_ABSRELOC16, EXT_ABSREF16},
    {1, false, 0, EXT_ABSREF8},
    {4, true, HUNK_RELRELOC32, EXT_RELREF32},
    {2, true, HUNK_RELRELOC16, EXT_RELREF16},
    {1, true, HUNK_RELRELOC8, EXT_RELREF8},
};
