// 68k instructions as the code generator holds them, and its passes over them.
#pragma once

#include "base/array.h"
#include "codegen/m68k/m68k.h"

// The 68k's own, and above them any number that allocate.c maps to those.
typedef uint32_t Register;
enum { D0 = 0, A0 = 8, A6 = 14, SP = 15, FIRST_VIRTUAL = 16 };

typedef enum Mode {
    MODE_NONE,
    MODE_REGISTER,      // base
    MODE_IMMEDIATE,     // #data+number
    MODE_ABSOLUTE,      // data+number
    MODE_INDIRECT,      // number(base)
    MODE_POSTINCREMENT, // (base)+
    MODE_PREDECREMENT,  // -(base)
    MODE_INDEXED,       // number(base,index)
    MODE_TABLE,         // data+number(pc,index), where a copy of the data lies near the code
    MODE_SPILL,         // `number` bytes into the routine's stack frame
    MODE_LIST,          // `number` is a set of registers
} Mode;

typedef struct Operand {
    Mode mode;
    Register base, index;
    int32_t number;
    uint8_t scale; // 1, or on the 68020 2, 4 or 8
    bool is_index_long;
    const PlanData *data;
} Operand;

// Each is next to its opposite.
typedef enum Condition {
    IF_ALWAYS,
    IF_NEVER,
    IF_HI,
    IF_LS,
    IF_CC,
    IF_CS,
    IF_NE,
    IF_EQ,
    IF_PL,
    IF_MI,
    IF_GE,
    IF_LT,
    IF_GT,
    IF_LE,
} Condition;

typedef enum Effect { READS = 1, WRITES = 2, MODIFIES = READS | WRITES } Effect;

enum { DATA = M68K_DATA_REGISTERS, ADDRESS = M68K_ADDRESS_REGISTERS, EITHER = M68K_ALL_REGISTERS };

// The name, the mnemonic, the registers that may be the source and the destination, the effect on
// the destination, and the 68000's cycles for words and for longs, less those of the operands.
#define OPCODES(X)                                                                                 \
    X(MOVE, "move", EITHER, EITHER, WRITES, 4, 4)                                                  \
    X(INSERT, "move", EITHER, DATA, MODIFIES, 4, 4) /* keeps the bits above its size */            \
    X(MOVEQ, "moveq", EITHER, DATA, WRITES, 4, 4)                                                  \
    X(MOVEM, "movem", EITHER, EITHER, WRITES, 2, 2)                                                \
    X(LEA, "lea", EITHER, ADDRESS, WRITES, 0, 0)                                                   \
    X(ADD, "add", EITHER, EITHER, MODIFIES, 4, 8)                                                  \
    X(SUB, "sub", EITHER, EITHER, MODIFIES, 4, 8)                                                  \
    X(ADD_EXTENDED, "add", EITHER, ADDRESS, MODIFIES, 8, 8) /* a word to a long */                 \
    X(ADDQ, "addq", EITHER, EITHER, MODIFIES, 4, 8)                                                \
    X(SUBQ, "subq", EITHER, EITHER, MODIFIES, 4, 8)                                                \
    X(CMP, "cmp", EITHER, DATA, READS, 4, 6)                                                       \
    X(TST, "tst", EITHER, DATA, READS, 4, 4)                                                       \
    X(BTST, "btst", DATA, DATA, READS, 4, 4)                                                       \
    X(AND, "and", DATA, DATA, MODIFIES, 4, 8)                                                      \
    X(OR, "or", DATA, DATA, MODIFIES, 4, 8)                                                        \
    X(EOR, "eor", DATA, DATA, MODIFIES, 4, 8)                                                      \
    X(NEG, "neg", DATA, DATA, MODIFIES, 4, 6)                                                      \
    X(NOT, "not", DATA, DATA, MODIFIES, 4, 6)                                                      \
    X(CLR, "clr", DATA, DATA, MODIFIES, 4, 6)                                                      \
    X(EXT, "ext", DATA, DATA, MODIFIES, 4, 4)                                                      \
    X(SWAP, "swap", DATA, DATA, MODIFIES, 4, 4)                                                    \
    X(LSL, "lsl", DATA, DATA, MODIFIES, 6, 8)                                                      \
    X(LSR, "lsr", DATA, DATA, MODIFIES, 6, 8)                                                      \
    X(ASR, "asr", DATA, DATA, MODIFIES, 6, 8)                                                      \
    X(ROL, "rol", DATA, DATA, MODIFIES, 6, 8)                                                      \
    X(ROR, "ror", DATA, DATA, MODIFIES, 6, 8)                                                      \
    X(MULS, "muls", DATA, DATA, MODIFIES, 50, 50)                                                  \
    X(MULU, "mulu", DATA, DATA, MODIFIES, 50, 50)                                                  \
    X(DIVS, "divs", DATA, DATA, MODIFIES, 150, 150)                                                \
    X(DIVU, "divu", DATA, DATA, MODIFIES, 130, 130)                                                \
    X(SET, "s", DATA, DATA, WRITES, 6, 6)                                                          \
    X(BRANCH, "b", DATA, DATA, READS, 10, 10)                                                      \
    X(DBRA, "dbra", DATA, DATA, MODIFIES, 10, 10)                                                  \
    X(JUMP, "jmp", DATA, DATA, READS, 12, 12) /* to a label that no branch reaches */              \
    X(CALL, "", DATA, DATA, READS, 18, 18)                                                         \
    X(TAIL_CALL, "", DATA, DATA, READS, 10, 10)                                                    \
    X(RETURN, "rts", DATA, DATA, READS, 16, 16)                                                    \
    X(TABLE, "", DATA, DATA, READS, 0, 0) /* source.data lies here */                              \
    X(LABEL, "", DATA, DATA, READS, 0, 0)                                                          \
    X(MARK, "", DATA, DATA, READS, 0, 0)   /* `label` is a PlanMark */                             \
    X(REMARK, "", DATA, DATA, READS, 0, 0) /* its comment has a line of its own */                 \
    X(ENTER, "", DATA, DATA, READS, 0, 0)  /* its region starts here */                            \
    X(LEAVE, "", DATA, DATA, READS, 0, 0)  /* its region goes back to the enclosing one */

typedef enum Opcode {
#define X(name, ...) OP_##name,
    OPCODES(X)
#undef X
        OPCODE_COUNT
} Opcode;

typedef struct OpcodeFacts {
    const char *mnemonic;
    uint16_t sources, destinations;
    Effect effect;
    uint8_t word_cycles, long_cycles;
} OpcodeFacts;

extern const OpcodeFacts M68K_OPCODES[OPCODE_COUNT];

typedef struct Instruction {
    Opcode opcode;
    PlanWidth size; // of a branch or a call, that of its displacement; a long is an address
    Operand source, destination;
    Condition condition;
    uint32_t label;
    uint16_t uses, clobbers; // of the 68k's own registers, by a call, a return or the entry
    const M68kCallee *callee;
    uint32_t region;
    float weight; // how often it runs for one call of the routine, at a guess
    const Position *position;
    const char *comment; // of a label, the stem of its name
} Instruction;

// A part of a routine that saves for itself the registers that only it needs, so that the common
// path does not pay for the rare one. Region 0 is the whole routine.
typedef struct Region {
    uint32_t parent;
    uint16_t used, saved; // SP among them stands for the frame of spilled values
} Region;

typedef struct VirtualRegister {
    uint16_t allowed;
    bool prefers_address;
    bool is_reloaded; // holds a spilled value for one instruction
} VirtualRegister;

// Choices whose worth depends on the routine.
typedef enum Tactic {
    TACTIC_STREAM = 1 << 0,          // write runs of blitter registers through (An)+
    TACTIC_BASES_FIRST = 1 << 1,     // start on a blit's pointers before its other values
    TACTIC_POINTERS_FIRST = 1 << 2,  // and finish them first
    TACTIC_SHARE_CONSTANTS = 1 << 3, // load a blit's small and repeated constants into registers
    TACTIC_HOIST = 1 << 4,           // compute before a loop what every pass shares
    TACTIC_HOIST_CONSTANTS = 1 << 5, // and load its constants
    TACTIC_KEEP = 1 << 6,            // keep values in registers from one blit to the next
    TACTIC_NEAR_TABLES = 1 << 7,     // make the tables that pay only if they end up within reach
    TACTIC_POINT_AT_STATUS = 1 << 8, // keep the address of DMACONR in a register
    TACTIC_END = 1 << 9,
} Tactic;

typedef struct Code {
    Arena *arena; // of this attempt alone
    const M68kModule *module;
    const M68kRoutine *routine;
    Tactic tactics;
    const PlanData *const *far_tables; // stb_ds array: those that proved out of reach
    bool has_no_near_tables;
    Instruction *instructions; // these three are stb_ds arrays
    VirtualRegister *registers;
    Region *regions;
    uint32_t label_count;
    uint32_t frame_size;
    // Set by layout.c.
    const PlanData *leading_table; // before the entry
    uint32_t size;
} Code;

// Code that runs less often than this for each call of its routine is rare.
#define RARE_WEIGHT 0.1F

static inline Operand in_register(Register number) {
    return (Operand){MODE_REGISTER, .base = number};
}

static inline Operand immediate(int32_t number) {
    return (Operand){MODE_IMMEDIATE, .number = number};
}

static inline Operand indirect(Register base, int32_t displacement) {
    return (Operand){MODE_INDIRECT, .base = base, .number = displacement};
}

static inline Condition opposite(Condition condition) {
    return condition ^ 1;
}

static inline bool fits_signed(int64_t number, int bits) {
    return number >= -(INT64_C(1) << (bits - 1)) && number < INT64_C(1) << (bits - 1);
}

// A mention of a register in an instruction.
typedef struct Mention {
    Register *number;
    Effect effect;
} Mention;

enum { MENTION_LIMIT = 4 };

size_t m68k_mentions(Instruction *instruction, Mention mentions[MENTION_LIMIT]);
Register m68k_new_register(Code *code, VirtualRegister facts);
bool m68k_is_copy(const Instruction *instruction); // from one register to another
bool m68k_is_idle_copy(const Instruction *instruction);
bool m68k_has_target(const Instruction *instruction);
bool m68k_falls_through(const Instruction *instruction);
uint32_t m68k_size(const Instruction *instruction);
// An estimate for choosing between attempts. Listings get their figures from the assembler.
uint32_t m68k_cycles(const Instruction *instruction);

// The passes, in order.
const PlanStep *m68k_reduce(M68kModule *module, const PlanStep *steps, bool counts_on_near_tables);
void m68k_select(Code *code, const PlanStep *steps);
void m68k_allocate(Code *code);
void m68k_finish(Code *code);
// Appends to `far_tables` each table that it cannot bring within reach; the code is then unusable.
void m68k_lay_out(Code *code, const PlanData ***far_tables);
void m68k_print(const Code *code, Listing *listing);
