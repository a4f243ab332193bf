// From an opcode to its row of the instruction tables. The search is plain, since cpu_run keeps
// the answers: nothing has to be set up before the first instruction.
#include "base/array.h"
#include "runtime/sim/cpu/core.h"

static void execute_illegal(Cpu *cpu, uint32_t size) {
    (void)size;
    const uint32_t line = cpu->opcode >> 12;
    cpu_fault(cpu, line == 0xa   ? CPU_VECTOR_LINE_A
                   : line == 0xf ? CPU_VECTOR_LINE_F
                                 : CPU_VECTOR_ILLEGAL);
}

static const CpuInstruction ILLEGAL = {.cost = CPU_COST_SYSTEM, .execute = execute_illegal};

static uint8_t size_of(const CpuInstruction *row, uint16_t opcode) {
    return (uint8_t)(row->size == SIZE_FIELD ? 1U << (opcode >> 6 & 3) : row->size);
}

// The fixed bits aside, the size and the operands must be ones that exist.
static bool has_valid_fields(const CpuInstruction *row, uint16_t opcode) {
    const uint32_t size = size_of(row, opcode);
    const Mode mode = mode_of(opcode & 077U);
    if (size > LONG) {
        return false;
    }
    if (row->modes == NO_OPERAND) {
        return true;
    }
    const bool is_move = opcode >> 12 >= 1 && opcode >> 12 <= 3;
    const Mode destination = mode_of((opcode >> 3 & 070U) | (opcode >> 9 & 7U));
    const uint32_t forbidden = size == BYTE ? 1U << MODE_ADDRESS : 0;
    return (row->modes & ~forbidden) >> mode & 1 &&
           (!is_move || (ALTERABLE & ~forbidden) >> destination & 1);
}

CpuDecoded cpu_decode(const CpuModel *model, uint16_t opcode) {
    static const CpuInstruction *const TABLES[] = {CPU_MOVES, CPU_ARITHMETIC, CPU_FLOW,
                                                   CPU_BITS,  CPU_PRODUCTS,   CPU_SYSTEM};
    for (size_t i = 0; i < COUNT_OF(TABLES); i++) {
        for (const CpuInstruction *row = TABLES[i]; row->execute; row++) {
            if ((opcode & row->mask) == row->match && model->type >= row->since &&
                has_valid_fields(row, opcode)) {
                return (CpuDecoded){row, opcode, size_of(row, opcode)};
            }
        }
    }
    return (CpuDecoded){&ILLEGAL, opcode, WORD};
}
