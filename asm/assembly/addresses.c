// The extension words of effective addresses.
#include "asm/assembly/assembly.h"

static bool fits(const Value *value, int32_t lowest, int32_t highest) {
    return !value_is_number(value) || (value->number >= lowest && value->number <= highest);
}

static bool is_pc_relative(const Operand *operand) {
    return operand->has_base && operand->first == REGISTER_PC;
}

// In a section that may be loaded anywhere, a plain number before (pc) is the distance itself.
static bool names_target(Assembly *assembly, const Operand *operand) {
    return is_pc_relative(operand) && operand->displacement.is_present &&
           (asm_section(assembly)->header.has_origin ||
            !value_is_number(&operand->displacement.value));
}

// What the displacement field will hold, if the extension word lies at `pc`.
static Value stored_displacement(Assembly *assembly, const Operand *operand, uint32_t pc) {
    const Value *value = &operand->displacement.value;
    return names_target(assembly, operand) ? asm_distance(assembly, value, pc) : *value;
}

static void subtract_base_address(Assembly *assembly, Operand *operand) {
    const uint32_t number = operand->first & 7;
    Value *value = &operand->displacement.value;
    if (operand->has_base && operand->first < REGISTER_PC &&
        assembly->pass.has_base_address[number] &&
        (!value_is_number(value) || value->is_from_label)) {
        asm_value_apply(OPERATOR_SUBTRACT, value, &assembly->pass.base_addresses[number]);
    }
}

void asm_choose_address_mode(Assembly *assembly, Operand *operand, uint32_t pc) {
    subtract_base_address(assembly, operand);
    if (operand->mode != MODE_DISPLACED && operand->mode != MODE_PC_DISPLACED) {
        return;
    }
    const Value value = stored_displacement(assembly, operand, pc);
    // An import is taken to be an offset, as a library's functions are.
    const bool is_address_in_section =
        !is_pc_relative(operand) && value.terms[0].weight != 0 && value.terms[0].base >= 0;
    const bool is_far = !operand->displacement.size && assembly->pass.cpu >= ASM_68020 &&
                        (is_address_in_section || !fits(&value, INT16_MIN, INT16_MAX));
    if (is_far || operand->displacement.size == SIZE_LONG) {
        operand->mode = operand->mode == MODE_DISPLACED ? MODE_INDEXED : MODE_PC_INDEXED;
    }
}

static void emit_displacement(Assembly *assembly, const Operand *operand, uint32_t pc, Size size) {
    const Value *value = &operand->displacement.value;
    if (!names_target(assembly, operand)) {
        // Sources for the 68000 often write a negative displacement as $8000 to $ffff.
        const Range range =
            size == SIZE_WORD && value_is_number(value) ? RANGE_EITHER : RANGE_SIGNED;
        asm_emit_value(assembly, value, size_in_bytes(size), range, operand->span);
        return;
    }
    if (value_is_number(value) && !value->is_from_label && !value->is_unknown) {
        asm_warn(assembly, operand->span, "pc-number",
                 "at a fixed origin this number is an address, not a distance from the PC");
    }
    asm_emit_distance(assembly, value, pc, size_in_bytes(size), operand->span);
}

static Size full_size(const Displacement *displacement, const Value *stored) {
    if (!displacement->is_present || displacement->size > SIZE_BYTE) {
        return displacement->size;
    }
    return value_is_number(stored) && fits(stored, INT16_MIN, INT16_MAX) ? SIZE_WORD : SIZE_LONG;
}

// The two bits that give a displacement's size: 1 for none, 2 for a word, 3 for a long.
static uint32_t size_code(Size size) {
    return size == SIZE_NONE ? 1 : (uint32_t)size;
}

static void emit_full_format(Assembly *assembly, const Operand *operand, uint32_t word,
                             const Value *stored) {
    const uint32_t pc = asm_section(assembly)->header.size;
    const Size base_size = full_size(&operand->displacement, stored);
    const Size outer_size = full_size(&operand->outer, &operand->outer.value);
    word |= 0x100 | size_code(base_size) << 4;
    word |= !operand->has_base || operand->first == REGISTER_ZPC ? 0x80 : 0;
    word |= operand->index.is_present ? 0 : 0x40;
    word |= operand->indirection ? size_code(outer_size) : 0;
    word |= operand->indirection == INDIRECTION_POST ? 4 : 0;
    asm_emit_number(assembly, word, 2);
    if (base_size) {
        emit_displacement(assembly, operand, pc, base_size);
    }
    if (outer_size) {
        asm_emit_value(assembly, &operand->outer.value, size_in_bytes(outer_size), RANGE_SIGNED,
                       operand->span);
    }
}

static void emit_indexed(Assembly *assembly, const Operand *operand) {
    const uint32_t pc = asm_section(assembly)->header.size;
    const Index index = operand->index;
    const Value stored = stored_displacement(assembly, operand, pc);
    const Size size = operand->displacement.size;
    const bool has_68020_modes = assembly->pass.cpu >= ASM_68020;
    const bool is_brief =
        index.is_present && operand->has_base && operand->first != REGISTER_ZPC &&
        !operand->indirection &&
        (size ? size == SIZE_BYTE
              : !has_68020_modes || ((value_is_number(&stored) || is_pc_relative(operand)) &&
                                     fits(&stored, INT8_MIN, INT8_MAX)));
    const uint32_t word = (uint32_t)(index.number << 12 | index.is_long << 11 | index.scale << 9);
    if (!has_68020_modes && (!is_brief || index.scale) &&
        asm_error(assembly, operand->span, "the %s lacks this addressing mode",
                  asm_cpu_name(assembly->pass.cpu))) {
        diagnostics_cure(assembly->diagnostics, "use --cpu 68020, or the directive 'mc68020'");
    }
    if (is_brief) {
        asm_emit_number(assembly, word >> 8, 1);
        emit_displacement(assembly, operand, pc, SIZE_BYTE);
    } else {
        emit_full_format(assembly, operand, word, &stored);
    }
}

static void emit_immediate(Assembly *assembly, const Operand *operand, Size size) {
    if (size == SIZE_BYTE) {
        asm_emit_number(assembly, 0, 1);
    }
    asm_emit_value(assembly, &operand->displacement.value, size_in_bytes(size), RANGE_EITHER,
                   operand->span);
}

void asm_emit_extension(Assembly *assembly, const Operand *operand, Size size) {
    const Value *value = &operand->displacement.value;
    switch (operand->mode) {
    case MODE_DISPLACED:
    case MODE_PC_DISPLACED:
        emit_displacement(assembly, operand, asm_section(assembly)->header.size, SIZE_WORD);
        break;
    case MODE_INDEXED:
    case MODE_PC_INDEXED:
        emit_indexed(assembly, operand);
        break;
    case MODE_ABSOLUTE_WORD:
        asm_emit_value(assembly, value, 2, RANGE_SIGNED, operand->span);
        break;
    case MODE_ABSOLUTE_LONG:
        asm_emit_value(assembly, value, 4, RANGE_EITHER, operand->span);
        break;
    case MODE_IMMEDIATE:
        emit_immediate(assembly, operand, size);
        break;
    default:
        break;
    }
}
