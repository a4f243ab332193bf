// Encodings follow Motorola's M68000 Family Programmer's Reference Manual.
#include "asm/instructions.h"

#include <string.h>

enum {
    DN = 1 << MODE_DATA,
    AN = 1 << MODE_ADDRESS,
    INDIRECT = 1 << MODE_INDIRECT,
    POSTINCREMENT = 1 << MODE_POSTINCREMENT,
    PREDECREMENT = 1 << MODE_PREDECREMENT,
    DISPLACED = 1 << MODE_DISPLACED,
    ABSOLUTE_LONG = 1 << MODE_ABSOLUTE_LONG,
    IMMEDIATE = 1 << MODE_IMMEDIATE,
    RELATIVE = 1 << MODE_PC_DISPLACED | 1 << MODE_PC_INDEXED,
    CONTROL_ALTERABLE =
        INDIRECT | DISPLACED | 1 << MODE_INDEXED | 1 << MODE_ABSOLUTE_WORD | ABSOLUTE_LONG,
    CONTROL = CONTROL_ALTERABLE | RELATIVE,
    MEMORY_ALTERABLE = CONTROL_ALTERABLE | POSTINCREMENT | PREDECREMENT,
    DATA_ALTERABLE = MEMORY_ALTERABLE | DN,
    DATA = DATA_ALTERABLE | RELATIVE | IMMEDIATE,
    ANY = DATA | AN,
};

enum {
    M00 = 1 << ASM_68000,
    M10 = 1 << ASM_68010,
    M20 = 1 << ASM_68020,
    M30 = 1 << ASM_68030,
    M40 = 1 << ASM_68040,
    M60 = 1 << ASM_68060,
    FROM_40 = M40 | M60,
    FROM_20 = M20 | M30 | FROM_40,
    FROM_10 = M10 | FROM_20,
    ALL = M00 | FROM_10,
};

enum {
    B = 1 << SIZE_BYTE,
    W = 1 << SIZE_WORD,
    L = 1 << SIZE_LONG,
    BWL = B | W | L | FORM_SIZE_AT_6,
    IS_B = B | FORM_IMPLIED_SIZE,
    IS_W = W | FORM_IMPLIED_SIZE,
    IS_L = L | FORM_IMPLIED_SIZE,
    IS_ANY = FORM_SIZES | FORM_IMPLIED_SIZE,
    CC = FORM_CONDITIONAL,
    TWO = FORM_TWO_WORDS,
    THREE = FORM_THREE_WORDS,
    ENDS = FORM_ENDS_FLOW,
};

// clang-format off
#define WORDS(first, second) ((first) | (uint64_t)(second) << 16)

#define EA(modes)           {SLOT_ADDRESS, modes, 0, .width = 6}
#define TO(modes)           {SLOT_DESTINATION, modes, 6, .width = 6}
#define FIELD(modes)        {SLOT_BIT_FIELD, (modes) | DN, 0, .width = 6}
#define AT(mode, shift)     {SLOT_FIXED_MODE, mode, shift, .width = 3}
#define D(shift)            AT(DN, shift)
#define A(shift)            AT(AN, shift)
#define R(shift)            {SLOT_REGISTER, DN | AN, shift, .width = 4}
#define DATA_OF(its_size)   {SLOT_FIXED_MODE, IMMEDIATE, .size = (its_size)}
#define IMM                 DATA_OF(SIZE_NONE)
#define ABSOLUTE            {SLOT_FIXED_MODE, .modes = ABSOLUTE_LONG}
#define NUMBER(shift, bits) {SLOT_NUMBER, IMMEDIATE, shift, .width = (bits)}
#define QUICK               {SLOT_QUICK, IMMEDIATE, 9, .width = 3}
#define SIGNED_BYTE         {SLOT_SIGNED_BYTE, IMMEDIATE, 0, .width = 8}
#define SHORT_TARGET        {SLOT_SHORT_TARGET, ABSOLUTE_LONG, 0, .width = 8}
#define TARGET              {SLOT_TARGET, .modes = ABSOLUTE_LONG}
#define DOUBLED             {SLOT_DOUBLED, DN, 16, 3, .second_shift = 28}
#define PAIR(left, right)   {SLOT_PAIR, 1 << MODE_PAIR, left, 3, .second_shift = (right)}
#define INDIRECT_PAIR       {SLOT_INDIRECT_PAIR, 1 << MODE_INDIRECT_PAIR, 28, 4, .second_shift = 44}
#define LIST(kind)          {kind, DN | AN | IMMEDIATE | 1 << MODE_LIST, 16, .width = 16}
#define NAMED(of, at, bits) {SLOT_NAMED, 1 << MODE_NAMED, at, bits, .group = (of)}
#define CCR                 NAMED(GROUP_CCR, 0, 0)
#define SR                  NAMED(GROUP_SR, 0, 0)
#define USP                 NAMED(GROUP_USP, 0, 0)
#define CACHES              NAMED(GROUP_CACHE, 6, 2)
#define MMU                 NAMED(GROUP_MMU, 26, 6)
#define FC {SLOT_FUNCTION_CODE, DN | IMMEDIATE | 1 << MODE_NAMED, 16, 5, .group = GROUP_FUNCTION_CODE}
#define NONE                {SLOT_NONE}

// A form that the 68000 has, with its time; and one that only later processors have.
#define TIMED(name, alias, bits, flags, short_time, long_time, timing, ...) \
    {name, alias, bits, flags, ALL, {__VA_ARGS__}, {short_time, long_time}, TIMING_##timing}
#define FORM(name, bits, flags, short_time, long_time, ...) \
    TIMED(name, NULL, bits, flags, short_time, long_time, PLAIN, __VA_ARGS__)
#define LATER(name, bits, flags, cpus, ...) \
    {name, NULL, bits, flags, cpus, {__VA_ARGS__}, {0}, TIMING_PLAIN}

#define WITH_IMMEDIATE(name, bits) \
    TIMED(name "i", name, bits, BWL, 4, 8, PLAIN, IMM, EA(DN)), \
    TIMED(name "i", name, bits, BWL, 8, 12, PLAIN, IMM, EA(MEMORY_ALTERABLE))
#define TO_STATUS(name, bits) \
    TIMED(name "i", name, (bits) | 0x3c, IS_B, 16, 0, PLAIN, IMM, CCR), \
    TIMED(name "i", name, (bits) | 0x7c, IS_W, 16, 0, PLAIN, IMM, SR)
#define BOTH_WAYS(name, bits, sources) \
    TIMED(name, NULL, bits, BWL, 4, 6, LONG_SOURCE, EA(sources), D(9)), \
    FORM(name, (bits) | 0x100, BWL, 8, 12, D(9), EA(MEMORY_ALTERABLE))
#define ARITHMETIC(name, bits, immediate_bits, quick_bits) \
    BOTH_WAYS(name, bits, ANY), \
    TIMED(name "a", name, (bits) | 0x0c0, W, 8, 0, PLAIN, EA(ANY), A(9)), \
    TIMED(name "a", name, (bits) | 0x1c0, L, 0, 6, LONG_SOURCE, EA(ANY), A(9)), \
    WITH_IMMEDIATE(name, immediate_bits), \
    FORM(name "q", quick_bits, BWL, 4, 8, QUICK, EA(DN)), \
    FORM(name "q", quick_bits, BWL, 8, 8, QUICK, EA(AN)), \
    FORM(name "q", quick_bits, BWL, 8, 12, QUICK, EA(MEMORY_ALTERABLE)), \
    FORM(name "x", (bits) | 0x100, BWL, 4, 8, D(0), D(9)), \
    FORM(name "x", (bits) | 0x108, BWL, 6, 10, AT(PREDECREMENT, 0), AT(PREDECREMENT, 9))
#define LOGIC(name, bits, immediate_bits) \
    BOTH_WAYS(name, bits, DATA), WITH_IMMEDIATE(name, immediate_bits), TO_STATUS(name, immediate_bits)
#define MOVE(bits, size) \
    TIMED("move", NULL, bits, size, 4, 4, MOVE, EA(ANY), TO(DATA_ALTERABLE))
#define UNARY(name, bits) \
    FORM(name, bits, BWL, 4, 6, EA(DN)), \
    FORM(name, bits, BWL, 8, 12, EA(MEMORY_ALTERABLE))
#define DECIMAL(name, bits) \
    FORM(name, bits, IS_B, 6, 0, D(0), D(9)), \
    FORM(name, (bits) | 8, IS_B, 6, 0, AT(PREDECREMENT, 0), AT(PREDECREMENT, 9))
#define SHIFT(name, type, left) \
    TIMED(name, NULL, 0xe000 | (left) << 8 | (type) << 3, BWL, 6, 8, SHIFT, QUICK, D(0)), \
    TIMED(name, NULL, 0xe020 | (left) << 8 | (type) << 3, BWL, 6, 8, SHIFT, D(9), D(0)), \
    FORM(name, 0xe0c0 | (type) << 9 | (left) << 8, W, 8, 0, EA(MEMORY_ALTERABLE)), \
    FORM(name, 0xe200 | (left) << 8 | (type) << 3, BWL, 8, 10, D(0))
#define BIT(name, type, register_time, timing, memory_time, modes) \
    TIMED(name, NULL, 0x0100 | (type) << 6, IS_L, 0, register_time, timing, D(9), EA(DN)), \
    FORM(name, 0x0100 | (type) << 6, IS_B, memory_time, 0, D(9), EA(modes)), \
    TIMED(name, NULL, 0x0800 | (type) << 6, IS_L, 0, register_time, timing, DATA_OF(SIZE_BYTE), EA(DN)), \
    FORM(name, 0x0800 | (type) << 6, IS_B, memory_time, 0, IMM, EA(modes))
#define MOVE_MULTIPLE(bits, size) \
    TIMED("movem", NULL, bits, (size) | TWO, 4, 4, MULTIPLE, LIST(SLOT_LIST), EA(CONTROL_ALTERABLE)), \
    TIMED("movem", NULL, bits, (size) | TWO, 2, 2, MULTIPLE, LIST(SLOT_REVERSED_LIST), EA(PREDECREMENT)), \
    TIMED("movem", NULL, (bits) | 0x400, (size) | TWO, 8, 8, MULTIPLE, EA(CONTROL | POSTINCREMENT), LIST(SLOT_LIST))
#define BRANCH(name, bits, flags, short_time, word_time, timing) \
    TIMED(name, NULL, bits, W | (flags), word_time, 0, timing, TARGET), \
    TIMED(name, NULL, bits, B | (flags), short_time, 0, timing, SHORT_TARGET), \
    LATER(name, (bits) | 0xff, L | (flags), FROM_20, TARGET)
#define MULTIPLY(name, is_signed, timing) \
    TIMED(name, NULL, 0xc0c0 | (is_signed) << 8, W, 38, 0, timing, EA(DATA), D(9)), \
    LATER(name, WORDS(0x4c00, (is_signed) << 11), L | TWO, FROM_20, EA(DATA), DOUBLED), \
    LATER(name, WORDS(0x4c00, (is_signed) << 11 | 0x400), L | TWO, FROM_20, EA(DATA), PAIR(16, 28))
#define DIVIDE(name, is_signed, time, timing) \
    TIMED(name, NULL, 0x80c0 | (is_signed) << 8, W, time, 0, timing, EA(DATA), D(9)), \
    LATER(name "l", WORDS(0x4c40, (is_signed) << 11), L | TWO, FROM_20, EA(DATA), PAIR(16, 28)), \
    LATER(name, WORDS(0x4c40, (is_signed) << 11), L | TWO, FROM_20, EA(DATA), DOUBLED), \
    LATER(name "l", WORDS(0x4c40, (is_signed) << 11), L | TWO, FROM_20, EA(DATA), DOUBLED), \
    LATER(name, WORDS(0x4c40, (is_signed) << 11 | 0x400), L | TWO, FROM_20, EA(DATA), PAIR(16, 28))
#define PACKING(name, bits) \
    LATER(name, bits, 0, FROM_20, D(0), D(9), DATA_OF(SIZE_WORD)), \
    LATER(name, (bits) | 8, 0, FROM_20, AT(PREDECREMENT, 0), AT(PREDECREMENT, 9), DATA_OF(SIZE_WORD))
#define CACHE(name, bits) \
    LATER(name "l", (bits) | 0x08, 0, FROM_40, CACHES, AT(INDIRECT, 0)), \
    LATER(name "p", (bits) | 0x10, 0, FROM_40, CACHES, AT(INDIRECT, 0)), \
    LATER(name "a", (bits) | 0x18, 0, FROM_40, CACHES)
#define MMU_ACCESS(letter, reads) \
    LATER("pload" letter, WORDS(0xf000, 0x2000 | (reads) << 9), TWO, M30, FC, EA(CONTROL_ALTERABLE)), \
    LATER("ptest" letter, WORDS(0xf000, 0x8000 | (reads) << 9), TWO, M30, FC, EA(CONTROL_ALTERABLE), NUMBER(26, 3)), \
    LATER("ptest" letter, WORDS(0xf000, 0x8100 | (reads) << 9), TWO, M30, FC, EA(CONTROL_ALTERABLE), NUMBER(26, 3), A(21)), \
    LATER("ptest" letter, 0xf548 | (reads) << 5, 0, M40, AT(INDIRECT, 0)), \
    LATER("plpa" letter, 0xf588 | (reads) << 6, 0, M60, AT(INDIRECT, 0))

const Form ASM_FORMS[] = {
    // Moving data
    MOVE(0x3000, W), MOVE(0x2000, L), MOVE(0x1000, B),
    TIMED("movea", "move", 0x3000, W, 4, 0, PLAIN, EA(ANY), TO(AN)),
    TIMED("movea", "move", 0x2000, L, 0, 4, PLAIN, EA(ANY), TO(AN)),
    FORM("moveq", 0x7000, IS_L, 0, 4, SIGNED_BYTE, D(9)),
    MOVE_MULTIPLE(0x4880, W), MOVE_MULTIPLE(0x48c0, L),
    FORM("movep", 0x0108, W, 8, 0, AT(DISPLACED, 0), D(9)),
    FORM("movep", 0x0148, L, 0, 12, AT(DISPLACED, 0), D(9)),
    FORM("movep", 0x0188, W, 8, 0, D(9), AT(DISPLACED, 0)),
    FORM("movep", 0x01c8, L, 0, 12, D(9), AT(DISPLACED, 0)),
    TIMED("lea", NULL, 0x41c0, IS_L, 0, 0, LOAD_ADDRESS, EA(CONTROL), A(9)),
    TIMED("pea", NULL, 0x4840, IS_L, 0, 8, LOAD_ADDRESS, EA(CONTROL)),
    FORM("exg", 0xc140, IS_L, 0, 6, D(9), D(0)),
    FORM("exg", 0xc148, IS_L, 0, 6, A(9), A(0)),
    FORM("exg", 0xc188, IS_L, 0, 6, D(9), A(0)),
    FORM("exg", 0xc188, IS_L, 0, 6, A(0), D(9)),
    FORM("swap", 0x4840, IS_W, 4, 0, D(0)),
    FORM("link", 0x4e50, W, 12, 0, A(0), IMM),
    LATER("link", 0x4808, L, FROM_20, A(0), IMM),
    FORM("unlk", 0x4e58, 0, 12, 0, A(0)),
    LATER("move16", WORDS(0xf620, 0x8000), TWO, FROM_40, AT(POSTINCREMENT, 0), AT(POSTINCREMENT, 28)),
    LATER("move16", 0xf600, 0, FROM_40, AT(POSTINCREMENT, 0), ABSOLUTE),
    LATER("move16", 0xf608, 0, FROM_40, ABSOLUTE, AT(POSTINCREMENT, 0)),
    LATER("move16", 0xf610, 0, FROM_40, AT(INDIRECT, 0), ABSOLUTE),
    LATER("move16", 0xf618, 0, FROM_40, ABSOLUTE, AT(INDIRECT, 0)),

    // Arithmetic and logic
    ARITHMETIC("add", 0xd000, 0x0600, 0x5000),
    ARITHMETIC("sub", 0x9000, 0x0400, 0x5100),
    LOGIC("and", 0xc000, 0x0200),
    LOGIC("or", 0x8000, 0x0000),
    FORM("eor", 0xb100, BWL, 4, 8, D(9), EA(DN)),
    FORM("eor", 0xb100, BWL, 8, 12, D(9), EA(MEMORY_ALTERABLE)),
    WITH_IMMEDIATE("eor", 0x0a00), TO_STATUS("eor", 0x0a00),
    FORM("cmp", 0xb000, BWL, 4, 6, EA(ANY), D(9)),
    TIMED("cmpa", "cmp", 0xb0c0, W, 6, 0, PLAIN, EA(ANY), A(9)),
    TIMED("cmpa", "cmp", 0xb1c0, L, 0, 6, PLAIN, EA(ANY), A(9)),
    TIMED("cmpi", "cmp", 0x0c00, BWL, 4, 6, PLAIN, IMM, EA(DN)),
    TIMED("cmpi", "cmp", 0x0c00, BWL, 4, 4, PLAIN, IMM, EA(MEMORY_ALTERABLE)),
    {"cmpi", "cmp", 0x0c00, BWL, FROM_20, .slots = {IMM, EA(RELATIVE)}},
    TIMED("cmpm", "cmp", 0xb108, BWL, 4, 4, PLAIN, AT(POSTINCREMENT, 0), AT(POSTINCREMENT, 9)),
    FORM("tst", 0x4a00, BWL, 4, 4, EA(DATA_ALTERABLE)),
    LATER("tst", 0x4a00, BWL, FROM_20, EA(AN | RELATIVE | IMMEDIATE)),
    UNARY("negx", 0x4000), UNARY("clr", 0x4200), UNARY("neg", 0x4400), UNARY("not", 0x4600),
    FORM("ext", 0x4880, W, 4, 0, D(0)),
    FORM("ext", 0x48c0, L, 0, 4, D(0)),
    LATER("extb", 0x49c0, L, FROM_20, D(0)),
    MULTIPLY("mulu", 0, MULTIPLY_UNSIGNED), MULTIPLY("muls", 1, MULTIPLY_SIGNED),
    DIVIDE("divu", 0, 76, DIVIDE_UNSIGNED), DIVIDE("divs", 1, 120, DIVIDE_SIGNED),
    DECIMAL("abcd", 0xc100), DECIMAL("sbcd", 0x8100),
    FORM("nbcd", 0x4800, IS_B, 6, 0, EA(DN)),
    FORM("nbcd", 0x4800, IS_B, 8, 0, EA(MEMORY_ALTERABLE)),
    PACKING("pack", 0x8140), PACKING("unpk", 0x8180),

    // Shifts, bits and bit fields
    SHIFT("asr", 0, 0), SHIFT("asl", 0, 1), SHIFT("lsr", 1, 0), SHIFT("lsl", 1, 1),
    SHIFT("roxr", 2, 0), SHIFT("roxl", 2, 1), SHIFT("ror", 3, 0), SHIFT("rol", 3, 1),
    BIT("btst", 0, 6, PLAIN, 4, MEMORY_ALTERABLE | RELATIVE),
    FORM("btst", 0x0100, IS_B, 4, 0, D(9), EA(IMMEDIATE)),
    BIT("bchg", 1, 6, BIT, 8, MEMORY_ALTERABLE),
    BIT("bclr", 2, 8, BIT, 8, MEMORY_ALTERABLE),
    BIT("bset", 3, 6, BIT, 8, MEMORY_ALTERABLE),
    LATER("bftst", 0xe8c0, TWO, FROM_20, FIELD(CONTROL)),
    LATER("bfextu", 0xe9c0, TWO, FROM_20, FIELD(CONTROL), D(28)),
    LATER("bfchg", 0xeac0, TWO, FROM_20, FIELD(CONTROL_ALTERABLE)),
    LATER("bfexts", 0xebc0, TWO, FROM_20, FIELD(CONTROL), D(28)),
    LATER("bfclr", 0xecc0, TWO, FROM_20, FIELD(CONTROL_ALTERABLE)),
    LATER("bfffo", 0xedc0, TWO, FROM_20, FIELD(CONTROL), D(28)),
    LATER("bfset", 0xeec0, TWO, FROM_20, FIELD(CONTROL_ALTERABLE)),
    LATER("bfins", 0xefc0, TWO, FROM_20, D(28), FIELD(CONTROL_ALTERABLE)),

    // Flow
    BRANCH("bra", 0x6000, ENDS, 10, 10, PLAIN),
    BRANCH("bsr", 0x6100, 0, 18, 18, PLAIN),
    BRANCH("b", 0x6000, CC, 8, 12, BRANCH),
    TIMED("dbra", NULL, 0x51c8, IS_W, 14, 0, BRANCH, D(0), TARGET),
    TIMED("db", NULL, 0x50c8, IS_W | CC, 12, 0, LOOP, D(0), TARGET),
    TIMED("s", NULL, 0x50c0, IS_B | CC, 4, 0, SET, EA(DN)),
    FORM("s", 0x50c0, IS_B | CC, 8, 0, EA(MEMORY_ALTERABLE)),
    TIMED("jmp", NULL, 0x4ec0, ENDS, 8, 0, JUMP, EA(CONTROL)),
    TIMED("jsr", NULL, 0x4e80, 0, 16, 0, JUMP, EA(CONTROL)),
    FORM("rts", 0x4e75, ENDS, 16, 0, NONE),
    FORM("rtr", 0x4e77, ENDS, 20, 0, NONE),
    LATER("rtd", 0x4e74, ENDS, FROM_10, DATA_OF(SIZE_WORD)),
    FORM("nop", 0x4e71, 0, 4, 0, NONE),
    LATER("callm", 0x06c0, 0, M20, DATA_OF(SIZE_BYTE), EA(CONTROL)),
    LATER("rtm", 0x06c0, ENDS, M20, R(0)),

    // Traps and checks
    FORM("illegal", 0x4afc, 0, 34, 0, NONE),
    FORM("trap", 0x4e40, 0, 34, 0, NUMBER(0, 4)),
    FORM("trapv", 0x4e76, 0, 4, 0, NONE),
    LATER("trap", 0x50fa, W | CC, FROM_20, IMM),
    LATER("trap", 0x50fb, L | CC, FROM_20, IMM),
    LATER("trap", 0x50fc, CC, FROM_20, NONE),
    LATER("bkpt", 0x4848, 0, FROM_10, NUMBER(0, 3)),
    FORM("chk", 0x4180, W, 10, 0, EA(DATA), D(9)),
    LATER("chk", 0x4100, L, FROM_20, EA(DATA), D(9)),
    LATER("cmp2", 0x00c0, B | W | L | FORM_SIZE_AT_9 | TWO, FROM_20, EA(CONTROL), R(28)),
    LATER("chk2", WORDS(0x00c0, 0x0800), B | W | L | FORM_SIZE_AT_9 | TWO, FROM_20, EA(CONTROL), R(28)),

    // Indivisible accesses
    FORM("tas", 0x4ac0, IS_B, 4, 0, EA(DN)),
    FORM("tas", 0x4ac0, IS_B, 10, 0, EA(MEMORY_ALTERABLE)),
    LATER("cas", 0x0cc0, W | TWO, FROM_20, D(16), D(22), EA(MEMORY_ALTERABLE)),
    LATER("cas", 0x0ac0, B | TWO, FROM_20, D(16), D(22), EA(MEMORY_ALTERABLE)),
    LATER("cas", 0x0ec0, L | TWO, FROM_20, D(16), D(22), EA(MEMORY_ALTERABLE)),
    LATER("cas2", 0x0cfc, W | THREE, FROM_20, PAIR(16, 32), PAIR(22, 38), INDIRECT_PAIR),
    LATER("cas2", 0x0efc, L | THREE, FROM_20, PAIR(16, 32), PAIR(22, 38), INDIRECT_PAIR),

    // Status and supervisor
    FORM("move", 0x40c0, W, 6, 0, SR, EA(DN)),
    FORM("move", 0x40c0, W, 8, 0, SR, EA(MEMORY_ALTERABLE)),
    LATER("move", 0x42c0, W, FROM_10, CCR, EA(DATA_ALTERABLE)),
    FORM("move", 0x44c0, W, 12, 0, EA(DATA), CCR),
    FORM("move", 0x46c0, W, 12, 0, EA(DATA), SR),
    FORM("move", 0x4e60, L, 0, 4, A(0), USP),
    FORM("move", 0x4e68, L, 0, 4, USP, A(0)),
    FORM("reset", 0x4e70, 0, 132, 0, NONE),
    FORM("stop", 0x4e72, 0, 0, 0, DATA_OF(SIZE_WORD)),
    FORM("rte", 0x4e73, ENDS, 20, 0, NONE),
    LATER("movec", 0x4e7a, IS_L | TWO, FROM_10, NAMED(GROUP_CONTROL, 16, 12), R(28)),
    LATER("movec", 0x4e7b, IS_L | TWO, FROM_10, R(28), NAMED(GROUP_CONTROL, 16, 12)),
    LATER("moves", 0x0e00, BWL | TWO, FROM_10, EA(MEMORY_ALTERABLE), R(28)),
    LATER("moves", WORDS(0x0e00, 0x0800), BWL | TWO, FROM_10, R(28), EA(MEMORY_ALTERABLE)),
    LATER("fsave", 0xf300, 0, FROM_20, EA(CONTROL_ALTERABLE | PREDECREMENT)),
    LATER("frestore", 0xf340, 0, FROM_20, EA(CONTROL | POSTINCREMENT)),
    LATER("lpstop", WORDS(0xf800, 0x01c0), IS_W | TWO, M60, IMM),
    LATER("halt", 0x4ac8, 0, M60, NONE),
    LATER("pulse", 0x4acc, 0, M60, NONE),

    // Caches and memory management
    CACHE("cinv", 0xf400), CACHE("cpush", 0xf420),
    LATER("pmove", 0xf000, IS_ANY | TWO, M30, EA(CONTROL_ALTERABLE), MMU),
    LATER("pmove", WORDS(0xf000, 0x0200), IS_ANY | TWO, M30, MMU, EA(CONTROL_ALTERABLE)),
    LATER("pmovefd", WORDS(0xf000, 0x0100), IS_ANY | TWO, M30, EA(CONTROL_ALTERABLE), MMU),
    LATER("pflusha", WORDS(0xf000, 0x2400), TWO, M30, NONE),
    LATER("pflush", WORDS(0xf000, 0x3000), TWO, M30, FC, NUMBER(21, 3)),
    LATER("pflush", WORDS(0xf000, 0x3800), TWO, M30, FC, NUMBER(21, 3), EA(CONTROL_ALTERABLE)),
    LATER("pflushn", 0xf500, 0, FROM_40, AT(INDIRECT, 0)),
    LATER("pflush", 0xf508, 0, FROM_40, AT(INDIRECT, 0)),
    LATER("pflushan", 0xf510, 0, FROM_40, NONE),
    LATER("pflusha", 0xf518, 0, FROM_40, NONE),
    MMU_ACCESS("r", 1), MMU_ACCESS("w", 0),
    {0},
};

const NamedRegister ASM_NAMED_REGISTERS[] = {
    {"ccr", GROUP_CCR, 0, ALL}, {"sr", GROUP_SR, 0, ALL}, {"usp", GROUP_USP, 0, ALL},

    {"sfc", GROUP_CONTROL, 0x000, FROM_10},   {"dfc", GROUP_CONTROL, 0x001, FROM_10},
    {"cacr", GROUP_CONTROL, 0x002, FROM_20},  {"tc", GROUP_CONTROL, 0x003, FROM_40},
    {"itt0", GROUP_CONTROL, 0x004, FROM_40},  {"itt1", GROUP_CONTROL, 0x005, FROM_40},
    {"dtt0", GROUP_CONTROL, 0x006, FROM_40},  {"dtt1", GROUP_CONTROL, 0x007, FROM_40},
    {"buscr", GROUP_CONTROL, 0x008, M60},     {"usp", GROUP_CONTROL, 0x800, FROM_10},
    {"vbr", GROUP_CONTROL, 0x801, FROM_10},   {"caar", GROUP_CONTROL, 0x802, M20 | M30},
    {"msp", GROUP_CONTROL, 0x803, M20 | M30 | M40}, {"isp", GROUP_CONTROL, 0x804, M20 | M30 | M40},
    {"mmusr", GROUP_CONTROL, 0x805, M40},     {"urp", GROUP_CONTROL, 0x806, FROM_40},
    {"srp", GROUP_CONTROL, 0x807, FROM_40},   {"pcr", GROUP_CONTROL, 0x808, M60},

    {"nc", GROUP_CACHE, 0, FROM_40}, {"dc", GROUP_CACHE, 1, FROM_40},
    {"ic", GROUP_CACHE, 2, FROM_40}, {"bc", GROUP_CACHE, 3, FROM_40},

    {"tt0", GROUP_MMU, 0x02, M30}, {"tt1", GROUP_MMU, 0x03, M30}, {"tc", GROUP_MMU, 0x10, M30},
    {"srp", GROUP_MMU, 0x12, M30}, {"crp", GROUP_MMU, 0x13, M30}, {"mmusr", GROUP_MMU, 0x18, M30},
    {"psr", GROUP_MMU, 0x18, M30},

    {"sfc", GROUP_FUNCTION_CODE, 0, M30}, {"dfc", GROUP_FUNCTION_CODE, 1, M30},
    {0},
};

const Condition ASM_CONDITIONS[] = {
    {"t", 0}, {"f", 1}, {"hi", 2}, {"ls", 3}, {"cc", 4}, {"cs", 5}, {"ne", 6}, {"eq", 7},
    {"vc", 8}, {"vs", 9}, {"pl", 10}, {"mi", 11}, {"ge", 12}, {"lt", 13}, {"gt", 14}, {"le", 15},
    {"hs", 4}, {"lo", 5},
    {0},
};
// clang-format on

Size asm_form_default_size(const Form *form) {
    return form->flags & W   ? SIZE_WORD
           : form->flags & L ? SIZE_LONG
           : form->flags & B ? SIZE_BYTE
                             : SIZE_NONE;
}

bool asm_form_takes_condition(const Form *form, uint32_t code) {
    // BRA and BSR have the places of "branch if true" and "branch if false".
    return code >= 2 || strcmp(form->name, "b") != 0;
}

bool asm_slot_takes_mode(const Slot *slot, Mode mode, Size size) {
    const bool is_byte_of_address =
        slot->kind == SLOT_ADDRESS && mode == MODE_ADDRESS && size == SIZE_BYTE;
    return (slot->modes >> mode & 1) && !is_byte_of_address;
}

uint16_t asm_reverse_list(uint16_t list) {
    uint32_t reversed = 0;
    for (uint32_t bit = 0; bit < 16; bit++) {
        reversed = reversed << 1 | ((uint32_t)list >> bit & 1);
    }
    return (uint16_t)reversed;
}
