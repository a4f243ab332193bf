// The 68k instructions that c2p routines are made of, decoded from their bytes and run on formulas.
#include "base/array.h"
#include "base/bytes.h"
#include "codegen/verify/c2p/symbolic.h"

enum { BYTE = 1, WORD = 2, LONG = 4, A0 = 8, SP = 15, IMMEDIATE = 074 };

// Only Z is followed, and only from the instruction that sets it to a branch right after.
typedef enum Zero { ZERO_UNKNOWN, ZERO_CLEAR, ZERO_SET } Zero;

typedef struct Runner {
    Symbolic *machine;
    const SymbolicRegion *code;
    uint16_t opcode;
    Zero zero_before, zero;
} Runner;

static uint32_t next_word(Runner *runner) {
    const uint32_t at = runner->machine->pc - runner->code->address;
    runner->machine->pc += 2;
    if (at >= runner->code->size - 1 || (at & 1)) {
        symbolic_fail(runner->machine, "it runs out of its code");
        return 0;
    }
    return bytes_read_big(runner->code->bytes + at, 2);
}

static uint32_t next_long(Runner *runner) {
    const uint32_t high = next_word(runner);
    return high << 16 | next_word(runner);
}

static uint32_t extend_byte(uint32_t value) {
    return (uint32_t)(int8_t)value;
}

static uint32_t extend_word(uint32_t value) {
    return (uint32_t)(int16_t)value;
}

static SymbolicWord *register_at(const Runner *runner, uint32_t index) {
    return &runner->machine->registers[index];
}

static uint32_t value_of(const Runner *runner, uint32_t index) {
    return symbolic_value(runner->machine, register_at(runner, index), LONG);
}

static uint32_t high_register(const Runner *runner) {
    return runner->opcode >> 9 & 7U;
}

static void refuse(const Runner *runner) {
    symbolic_fail(runner->machine, "the proof does not know the instruction $%04x", runner->opcode);
}

static uint32_t index_of(Runner *runner) {
    const uint32_t word = next_word(runner);
    if (word & 0xf00) {
        refuse(runner);
    }
    return extend_word(symbolic_value(runner->machine, register_at(runner, word >> 12), WORD)) +
           extend_byte(word);
}

static uint32_t address_of(Runner *runner, uint32_t field, uint32_t size) {
    const uint32_t index = A0 + (field & 7);
    const uint32_t base = field < 070 ? value_of(runner, index) : 0;
    switch (field == 071 ? 8 : size == BYTE && index == SP ? 0 : field >> 3) {
    case 2:
        return base;
    case 3:
        *register_at(runner, index) = symbolic_constant(base + size);
        return base;
    case 4:
        *register_at(runner, index) = symbolic_constant(base - size);
        return base - size;
    case 5:
        return base + extend_word(next_word(runner));
    case 6:
        return base + index_of(runner);
    case 8:
        return next_long(runner);
    default:
        refuse(runner);
        return 0;
    }
}

// Points at a register, or at `buffer`.
static const SymbolicWord *read_operand(Runner *runner, uint32_t field, uint32_t size,
                                        SymbolicWord *buffer) {
    if (field < 020) {
        return register_at(runner, field);
    }
    if (field == IMMEDIATE) {
        *buffer = symbolic_constant(size == LONG ? next_long(runner) : next_word(runner));
    } else {
        symbolic_read(runner->machine, address_of(runner, field, size), size, buffer);
    }
    return buffer;
}

static const SymbolicWord *read_source(Runner *runner, uint32_t size, SymbolicWord *buffer) {
    return read_operand(runner, runner->opcode & 077U, size, buffer);
}

static uint32_t read_number(Runner *runner, uint32_t size) {
    SymbolicWord buffer;
    return symbolic_value(runner->machine, read_source(runner, size, &buffer), size);
}

static void run_move(Runner *runner, uint32_t size) {
    SymbolicWord buffer;
    const SymbolicWord word = *read_source(runner, size, &buffer);
    const uint32_t field = (runner->opcode >> 3 & 070U) | high_register(runner);
    if (field >= 020) {
        symbolic_write(runner->machine, address_of(runner, field, size), size, &word);
    } else if (field < A0 || size == LONG) {
        memcpy(register_at(runner, field), &word, 8 * size * sizeof(Formula));
    } else {
        refuse(runner);
    }
}

static void run_moveq(Runner *runner, uint32_t size) {
    (void)size;
    *register_at(runner, high_register(runner)) = symbolic_constant(extend_byte(runner->opcode));
}

static void run_movem(Runner *runner, uint32_t size) {
    const uint32_t mask = next_word(runner);
    const uint32_t field = runner->opcode & 077U;
    const bool is_load = runner->opcode & 0x400;
    const bool steps = field >> 3 == (is_load ? 3 : 4);
    uint32_t address = steps ? 0 : address_of(runner, field, size);
    if ((field >> 3 == 3 || field >> 3 == 4) &&
        (!steps || mask >> (is_load ? A0 + field % 8 : 7 - field % 8) & 1)) {
        refuse(runner);
    }
    for (uint32_t bit = 0; bit < 16; bit++) {
        if (mask >> bit & 1) {
            address = steps ? address_of(runner, field, size) : address;
            if (is_load) {
                symbolic_read(runner->machine, address, size, register_at(runner, bit));
            } else {
                symbolic_write(runner->machine, address, size,
                               register_at(runner, steps ? 15 - bit : bit));
            }
            address += size;
        }
    }
}

static void run_lea(Runner *runner, uint32_t size) {
    const uint32_t mode = runner->opcode >> 3 & 7U;
    if (mode == 3 || mode == 4) {
        refuse(runner);
    }
    *register_at(runner, A0 + high_register(runner)) =
        symbolic_constant(address_of(runner, runner->opcode & 077U, size));
}

static void run_and(Runner *runner, uint32_t size) {
    SymbolicWord buffer;
    const bool is_immediate = runner->opcode >> 12 == 0;
    const SymbolicWord *source =
        read_operand(runner, is_immediate ? IMMEDIATE : runner->opcode & 077U, size, &buffer);
    SymbolicWord *target =
        register_at(runner, is_immediate ? runner->opcode & 7U : high_register(runner));
    for (size_t i = 0; i < 32; i++) {
        target->bits[i] = formula_and(target->bits[i], source->bits[i]);
    }
}

static void run_or(Runner *runner, uint32_t size) {
    SymbolicWord buffer;
    const SymbolicWord *source = read_source(runner, size, &buffer);
    SymbolicWord *target = register_at(runner, high_register(runner));
    for (size_t i = 0; i < 32; i++) {
        target->bits[i] = formula_or(target->bits[i], source->bits[i]);
    }
}

static void run_eor(Runner *runner, uint32_t size) {
    const SymbolicWord *source = register_at(runner, high_register(runner));
    SymbolicWord *target = register_at(runner, runner->opcode & 7U);
    for (size_t i = 0; i < 8 * size; i++) {
        target->bits[i] = formula_xor(target->bits[i], source->bits[i]);
    }
}

// A negative count is to the right.
static void shift(SymbolicWord *word, int32_t left, bool rotates) {
    const SymbolicWord before = *word;
    for (int32_t i = 0; i < 32; i++) {
        const int32_t from = i - left;
        word->bits[i] = rotates || !(from & ~31) ? before.bits[from & 31] : ATOM_ZERO;
    }
}

static void run_shift(Runner *runner, uint32_t size) {
    (void)size;
    const int32_t count = high_register(runner) ? (int32_t)high_register(runner) : 8;
    shift(register_at(runner, runner->opcode & 7U), runner->opcode & 0x100 ? count : -count,
          runner->opcode & 0x10);
}

static void run_swap(Runner *runner, uint32_t size) {
    shift(register_at(runner, runner->opcode & 7U), 8 * (int32_t)size, true);
}

static void run_exg(Runner *runner, uint32_t size) {
    (void)size;
    SymbolicWord *data = register_at(runner, high_register(runner));
    SymbolicWord *address = register_at(runner, A0 + (runner->opcode & 7U));
    const SymbolicWord word = *data;
    *data = *address;
    *address = word;
}

// Data is only ever doubled; other sums are of addresses.
static void run_add(Runner *runner, uint32_t size) {
    const uint32_t index = high_register(runner) + (runner->opcode & 0x100 ? A0 : 0);
    if ((runner->opcode & 077U) == index) {
        shift(register_at(runner, index), 1, false);
    } else {
        const uint32_t amount = read_number(runner, size);
        *register_at(runner, index) = symbolic_constant(value_of(runner, index) + amount);
    }
}

static void set_zero(Runner *runner, uint32_t value) {
    runner->zero = value ? ZERO_CLEAR : ZERO_SET;
}

static void run_cmpa(Runner *runner, uint32_t size) {
    const uint32_t number = read_number(runner, size);
    set_zero(runner, value_of(runner, A0 + high_register(runner)) - number);
}

static void run_tst(Runner *runner, uint32_t size) {
    set_zero(runner, read_number(runner, size));
}

static void run_btst(Runner *runner, uint32_t size) {
    const uint32_t bit = next_word(runner) % 8;
    set_zero(runner, read_number(runner, size) >> bit & 1);
}

static void run_count_down(Runner *runner, uint32_t size) {
    const uint32_t address = address_of(runner, runner->opcode & 077U, size);
    SymbolicWord word;
    symbolic_read(runner->machine, address, size, &word);
    const uint32_t count = symbolic_value(runner->machine, &word, size) - 1;
    word = symbolic_constant(count);
    symbolic_write(runner->machine, address, size, &word);
    set_zero(runner, count);
}

static void run_dbra(Runner *runner, uint32_t size) {
    Symbolic *machine = runner->machine;
    SymbolicWord *counter = register_at(runner, runner->opcode & 7U);
    const uint32_t count = symbolic_value(machine, counter, size);
    const SymbolicWord less = symbolic_constant(count - 1);
    memcpy(counter, &less, 8 * size * sizeof(Formula));
    const uint32_t base = machine->pc;
    const uint32_t target = base + extend_word(next_word(runner));
    machine->pc = count ? target : machine->pc;
}

// BRA, BSR and BNE.
static void run_branch(Runner *runner, uint32_t size) {
    Symbolic *machine = runner->machine;
    const uint32_t base = machine->pc;
    const uint32_t condition = runner->opcode >> 8 & 15U;
    const uint32_t target = base + (runner->opcode & 0xff ? extend_byte(runner->opcode)
                                                          : extend_word(next_word(runner)));
    if (condition == 1) {
        const SymbolicWord back = symbolic_constant(machine->pc);
        symbolic_write(machine, address_of(runner, 047, size), size, &back);
    } else if (condition && runner->zero_before == ZERO_UNKNOWN) {
        symbolic_fail(machine, "a branch depends on data");
    }
    machine->pc = condition <= 1 || runner->zero_before == ZERO_CLEAR ? target : machine->pc;
}

static void run_rts(Runner *runner, uint32_t size) {
    SymbolicWord buffer;
    runner->machine->pc =
        symbolic_value(runner->machine, read_operand(runner, 037, size, &buffer), size);
}

static const struct {
    uint16_t mask, match;
    uint32_t size;
    void (*run)(Runner *runner, uint32_t size);
} INSTRUCTIONS[] = {
    {0xf1f8, 0xb180, LONG, run_eor},        {0xf000, 0x2000, LONG, run_move},
    {0xf000, 0x3000, WORD, run_move},       {0xf1f8, 0xc080, LONG, run_and},
    {0xfff8, 0x0280, LONG, run_and},        {0xf0e8, 0xe088, LONG, run_shift},
    {0xfff8, 0x4840, WORD, run_swap},       {0xf1e8, 0x8080, LONG, run_or},
    {0xf1d8, 0x8098, LONG, run_or},         {0xf1f8, 0x80a8, LONG, run_or},
    {0xf1c0, 0xd080, LONG, run_add},        {0xf1c0, 0xd1c0, LONG, run_add},
    {0xf1f8, 0xc188, LONG, run_exg},        {0xf1c0, 0xb1c0, LONG, run_cmpa},
    {0xfe00, 0x6000, LONG, run_branch},     {0xff00, 0x6600, LONG, run_branch},
    {0xfff8, 0x51c8, WORD, run_dbra},       {0xf1c0, 0x41c0, LONG, run_lea},
    {0xf100, 0x7000, LONG, run_moveq},      {0xfbc0, 0x48c0, LONG, run_movem},
    {0xffc0, 0x5340, WORD, run_count_down}, {0xffc0, 0x5380, LONG, run_count_down},
    {0xfff8, 0x4a68, WORD, run_tst},        {0xfff8, 0x4a90, LONG, run_tst},
    {0xfff8, 0x0828, BYTE, run_btst},       {0xffff, 0x4e75, LONG, run_rts},
};

static void step(Runner *runner) {
    runner->machine->instruction_address = runner->machine->pc;
    runner->opcode = (uint16_t)next_word(runner);
    runner->zero_before = runner->zero;
    runner->zero = ZERO_UNKNOWN;
    for (size_t i = 0; i < COUNT_OF(INSTRUCTIONS); i++) {
        if ((runner->opcode & INSTRUCTIONS[i].mask) == INSTRUCTIONS[i].match) {
            INSTRUCTIONS[i].run(runner, INSTRUCTIONS[i].size);
            return;
        }
    }
    refuse(runner);
}

void symbolic_run(Symbolic *machine, uint32_t end, uint64_t limit) {
    Runner runner = {machine, .code = machine->regions};
    while (!runner.code->bytes || machine->pc - runner.code->address >= runner.code->size) {
        runner.code++;
        REQUIRE(runner.code < machine->regions + machine->region_count);
    }
    for (; machine->pc != end && !machine->failure[0]; limit--) {
        if (limit == 0) {
            symbolic_fail(machine, "it does not return");
        }
        step(&runner);
    }
}
