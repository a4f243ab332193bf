// Multiplication and division. The 68000 works a bit at a time, so its time depends on the data.
#include "runtime/sim/cpu/core.h"

static bool is_signed_form(const Cpu *cpu) {
    return cpu->opcode & 0x100;
}

static void execute_multiply(Cpu *cpu, uint32_t size) {
    const uint32_t factor = read_operand(cpu, size).value;
    uint32_t *product = &cpu->registers[high_register(cpu)];
    *product = is_signed_form(cpu) ? sign_extend(*product, WORD) * sign_extend(factor, WORD)
                                   : (*product & 0xffff) * factor;
    test_value(cpu, *product, LONG);
    // One addition for each set bit or, when signed, for each change from one bit to the next.
    const uint32_t additions = is_signed_form(cpu) ? (factor ^ factor << 1) & 0xffff : factor;
    prefetch(cpu);
    idle(cpu, 34 + 2 * (uint32_t)__builtin_popcount(additions));
}

// Both timings follow Jorge Cwik's analysis of the microcode, and leave out the prefetch.
static uint32_t unsigned_division_clocks(uint32_t dividend, uint32_t divisor) {
    if (dividend >> 16 >= divisor) {
        return 6;
    }
    uint32_t clocks = 72;
    for (uint32_t step = 0; step < 15; step++) {
        const bool carries = is_negative(dividend, LONG);
        dividend <<= 1;
        const bool fits = carries || dividend >= divisor << 16;
        dividend -= fits ? divisor << 16 : 0;
        clocks += carries ? 0 : fits ? 2 : 4;
    }
    return clocks;
}

static uint32_t signed_division_clocks(int64_t dividend, int64_t divisor) {
    const int64_t quotient =
        (dividend < 0 ? -dividend : dividend) / (divisor < 0 ? -divisor : divisor);
    if (quotient > 0xffff) {
        return dividend < 0 ? 14 : 12;
    }
    const uint32_t signs = divisor < 0 ? (dividend < 0 ? 120 : 118) : (dividend < 0 ? 122 : 116);
    return signs + 2 * (uint32_t)__builtin_popcount(~(uint32_t)quotient & 0xfffe);
}

static void divide_by_zero(Cpu *cpu) {
    cpu->c = false;
    idle(cpu, 4);
    cpu_trap(cpu, CPU_VECTOR_DIVIDE_BY_ZERO, cpu->pc + 2);
}

// Motorola leaves N and Z undefined.
static void overflow(Cpu *cpu) {
    test_value(cpu, UINT32_MAX, LONG);
    cpu->v = true;
}

static int64_t widen(uint32_t value, uint32_t size, bool is_signed) {
    return is_signed ? (int64_t)(int32_t)sign_extend(value, size) : (int64_t)value;
}

static void execute_divide(Cpu *cpu, uint32_t size) {
    const bool is_signed = is_signed_form(cpu);
    const int64_t divisor = widen(read_operand(cpu, size).value, size, is_signed);
    uint32_t *result = &cpu->registers[high_register(cpu)];
    const int64_t dividend = widen(*result, LONG, is_signed);
    if (divisor == 0) {
        divide_by_zero(cpu);
        return;
    }
    idle(cpu, is_signed ? signed_division_clocks(dividend, divisor)
                        : unsigned_division_clocks(*result, (uint32_t)divisor));
    const int64_t quotient = dividend / divisor;
    const uint32_t low_word = (uint32_t)quotient & 0xffff;
    if (widen(low_word, WORD, is_signed) == quotient) {
        *result = (uint32_t)(dividend % divisor) << 16 | test_value(cpu, low_word, WORD);
    } else {
        overflow(cpu);
    }
    prefetch(cpu);
}

typedef struct LongForm {
    uint32_t *low;  // the product's low half, or the quotient
    uint32_t *high; // its high half, or the remainder
    bool is_signed;
    bool has_64_bits;
} LongForm;

static LongForm long_form(Cpu *cpu) {
    const uint16_t word = prefetch(cpu);
    return (LongForm){&cpu->registers[word >> 12 & 7], &cpu->registers[word & 7], word & 0x800,
                      word & 0x400};
}

static void execute_multiply_long(Cpu *cpu, uint32_t size) {
    const LongForm form = long_form(cpu);
    if (form.has_64_bits && !is_in_silicon(cpu)) {
        return;
    }
    const uint64_t factor = (uint64_t)widen(read_operand(cpu, size).value, size, form.is_signed);
    const uint64_t product = factor * (uint64_t)widen(*form.low, size, form.is_signed);
    *form.low = test_value(cpu, (uint32_t)product, size);
    if (form.has_64_bits) {
        *form.high = test_value(cpu, (uint32_t)(product >> 32), size);
        cpu->z = product == 0;
    } else {
        cpu->v = product != (uint64_t)widen(*form.low, size, form.is_signed);
    }
    prefetch(cpu);
}

static uint64_t negate_if(uint64_t value, bool condition) {
    return condition ? -value : value;
}

// Works on magnitudes, since the host's own signed division traps at the edge of its range.
static void execute_divide_long(Cpu *cpu, uint32_t size) {
    const LongForm form = long_form(cpu);
    if (form.has_64_bits && !is_in_silicon(cpu)) {
        return;
    }
    const int64_t divisor = widen(read_operand(cpu, size).value, size, form.is_signed);
    if (divisor == 0) {
        divide_by_zero(cpu);
        return;
    }
    const uint64_t dividend = form.has_64_bits ? (uint64_t)*form.high << 32 | *form.low
                                               : (uint64_t)widen(*form.low, size, form.is_signed);
    const bool is_below_zero = form.is_signed && dividend >> 63;
    const bool signs_differ = is_below_zero != (divisor < 0);
    const uint64_t top = negate_if(dividend, is_below_zero);
    const uint64_t bottom = negate_if((uint64_t)divisor, divisor < 0);
    if (top / bottom > (form.is_signed ? (uint64_t)INT32_MAX + signs_differ : UINT32_MAX)) {
        overflow(cpu);
    } else {
        *form.high = (uint32_t)negate_if(top % bottom, is_below_zero);
        *form.low = test_value(cpu, (uint32_t)negate_if(top / bottom, signs_differ), size);
    }
    prefetch(cpu);
}

const CpuInstruction CPU_PRODUCTS[] = {
    {0xf0c0, 0xc0c0, DATA, WORD, CPU_68000, CPU_COST_MULTIPLY, execute_multiply},
    {0xf0c0, 0x80c0, DATA, WORD, CPU_68000, CPU_COST_DIVIDE, execute_divide},
    {0xffc0, 0x4c00, DATA, LONG, CPU_68020, CPU_COST_MULTIPLY_LONG, execute_multiply_long},
    {0xffc0, 0x4c40, DATA, LONG, CPU_68020, CPU_COST_DIVIDE_LONG, execute_divide_long},
    {0},
};
