// Area blits on formulas: all four channels, both directions, shifts and masks; no lines or fills.
#include "codegen/verify/c2p/symbolic.h"
#include "runtime/sim/amiga/offsets.h"

typedef enum Channel { CHANNEL_C, CHANNEL_B, CHANNEL_A, CHANNEL_D, CHANNEL_COUNT } Channel;

enum { DESCENDING = 0x0002, B_SHIFT = 0xf000 };

typedef struct Blit {
    Symbolic *machine;
    uint16_t bltcon0, bltcon1;
    int32_t direction;
    uint32_t pointers[CHANNEL_COUNT];
    uint32_t pending; // the blitter writes a word only after it has read the next; 0 for none
    SymbolicWord before[CHANNEL_COUNT]; // the last words of A and B, which a shift brings in
} Blit;

static uint16_t chip_register(Symbolic *machine, uint32_t offset) {
    if (!(machine->defined_chip_registers >> offset / 2 & 1)) {
        symbolic_fail(machine, "a blit uses the register $%03x, which nothing has set", offset);
    }
    return machine->chip_registers[offset / 2];
}

static bool is_on(const Blit *blit, Channel channel) {
    static const uint16_t USES[] = {0x200, 0x400, 0x800, 0x100};
    return blit->bltcon0 & USES[channel];
}

// The data register of a channel that is off is known only where it was set by hand.
static SymbolicWord fetch(Blit *blit, Channel channel) {
    Symbolic *machine = blit->machine;
    const uint32_t data = BLTCDAT + 2 * channel;
    SymbolicWord word = symbolic_constant(machine->chip_registers[data / 2]);
    if (is_on(blit, channel)) {
        if (blit->pointers[channel] == blit->pending) {
            symbolic_fail(machine, "a blit reads a word that it is about to write");
        }
        symbolic_read(machine, blit->pointers[channel], 2, &word);
        blit->pointers[channel] += (uint32_t)(2 * blit->direction);
    } else if (channel == CHANNEL_B || !(machine->defined_chip_registers >> data / 2 & 1)) {
        for (size_t i = 0; i < 16; i++) {
            word.bits[i] = ATOM_UNKNOWN;
        }
    }
    return word;
}

static SymbolicWord shifted(Blit *blit, Channel channel, const SymbolicWord *word, int32_t count) {
    SymbolicWord result;
    for (int32_t i = 0; i < 16; i++) {
        const int32_t from = i + count * blit->direction;
        result.bits[i] = (from & ~15 ? &blit->before[channel] : word)->bits[from & 15];
    }
    blit->before[channel] = *word;
    return result;
}

// `table` is the minterm's part for the inputs that are left, the first of them its highest index.
static Formula apply_minterm(uint32_t table, const Formula *inputs, uint32_t count) {
    if (count == 0) {
        return table & 1;
    }
    const uint32_t half = 1U << (count - 1);
    const uint32_t if_clear = table & ((1U << half) - 1);
    const uint32_t if_set = table >> half & ((1U << half) - 1);
    if (if_clear == if_set || inputs[0] <= ATOM_ONE) {
        return apply_minterm(inputs[0] == ATOM_ONE ? if_set : if_clear, inputs + 1, count - 1);
    }
    const Formula base = apply_minterm(if_clear, inputs + 1, count - 1);
    return formula_xor(
        base, formula_and(inputs[0], apply_minterm(if_clear ^ if_set, inputs + 1, count - 1)));
}

static void blit_word(Blit *blit, uint32_t mask) {
    SymbolicWord a = fetch(blit, CHANNEL_A);
    SymbolicWord b = fetch(blit, CHANNEL_B);
    const SymbolicWord c = fetch(blit, CHANNEL_C);
    for (uint32_t i = 0; i < 16; i++) {
        a.bits[i] = mask >> i & 1 ? a.bits[i] : ATOM_ZERO;
    }
    a = shifted(blit, CHANNEL_A, &a, blit->bltcon0 >> 12);
    b = shifted(blit, CHANNEL_B, &b, blit->bltcon1 >> 12);
    SymbolicWord result;
    for (size_t i = 0; i < 16; i++) {
        result.bits[i] =
            apply_minterm(blit->bltcon0 & 0xffU, (Formula[]){a.bits[i], b.bits[i], c.bits[i]}, 3);
    }
    if (is_on(blit, CHANNEL_D)) {
        symbolic_write(blit->machine, blit->pointers[CHANNEL_D], 2, &result);
        blit->pending = blit->pointers[CHANNEL_D];
        blit->pointers[CHANNEL_D] += (uint32_t)(2 * blit->direction);
    }
}

static Blit start_blit(Symbolic *machine) {
    Blit blit = {machine, chip_register(machine, BLTCON0),
                 .bltcon1 = chip_register(machine, BLTCON1)};
    blit.direction = blit.bltcon1 & DESCENDING ? -1 : 1;
    if (blit.bltcon1 & ~(DESCENDING | B_SHIFT)) {
        symbolic_fail(machine, "a blit draws a line or fills");
    }
    for (Channel channel = 0; channel < CHANNEL_COUNT; channel++) {
        const uint32_t pointer = BLTCPT + 4 * channel;
        if (is_on(&blit, channel)) {
            blit.pointers[channel] = (uint32_t)chip_register(machine, pointer) << 16 |
                                     chip_register(machine, pointer + 2);
        }
        for (size_t i = 0; i < 16; i++) {
            blit.before[channel].bits[i] = ATOM_UNKNOWN;
        }
    }
    return blit;
}

static void run_blit(Symbolic *machine, uint32_t rows, uint32_t words) {
    Blit blit = start_blit(machine);
    const uint32_t first_mask = chip_register(machine, BLTAFWM);
    const uint32_t last_mask = chip_register(machine, BLTALWM);
    for (uint32_t row = 0; row < rows && !machine->failure[0]; row++) {
        for (uint32_t word = 0; word < words; word++) {
            blit_word(&blit,
                      (word == 0 ? first_mask : 0xffff) & (word == words - 1 ? last_mask : 0xffff));
        }
        for (Channel channel = 0; channel < CHANNEL_COUNT && row + 1 < rows; channel++) {
            const int16_t modulo =
                (int16_t)(is_on(&blit, channel) ? chip_register(machine, BLTCMOD + 2 * channel)
                                                : 0);
            blit.pointers[channel] += (uint32_t)((modulo & ~1) * blit.direction);
        }
    }
}

// A blit leaves new values in the pointers and data registers of the channels that it uses.
void symbolic_set_chip_register(Symbolic *machine, uint32_t offset, uint16_t value) {
    if (offset < BLTCON0 || offset > BLTADAT) {
        return;
    }
    machine->chip_registers[offset / 2] = value;
    machine->defined_chip_registers |= UINT64_C(1) << offset / 2;
    const Blit blit = {.bltcon0 = machine->chip_registers[BLTCON0 / 2]};
    for (Channel channel = 0; channel < CHANNEL_COUNT && (offset == BLTSIZE || offset == BLTSIZH);
         channel++) {
        if (is_on(&blit, channel)) {
            machine->defined_chip_registers &= ~(UINT64_C(3) << (BLTCPT / 2 + 2 * channel) |
                                                 UINT64_C(1) << (BLTCDAT / 2 + channel));
        }
    }
}

void symbolic_write_chip_register(Symbolic *machine, uint32_t offset, uint16_t value) {
    const bool is_big_size = offset == BLTSIZV || offset == BLTSIZH;
    if (offset < BLTCON0 || offset > BLTADAT || offset == BLTCON0L ||
        (is_big_size && !machine->has_big_blits)) {
        symbolic_fail(machine, "it writes the chip register $%03x", offset);
    } else if (offset == BLTSIZE) {
        run_blit(machine, ((value >> 6U) + 1023U) % 1024 + 1, (value + 63U) % 64 + 1);
    } else if (offset == BLTSIZH) {
        run_blit(machine, (chip_register(machine, BLTSIZV) + 32767U) % 32768 + 1,
                 (value + 2047U) % 2048 + 1);
    }
    symbolic_set_chip_register(machine, offset, value);
}
