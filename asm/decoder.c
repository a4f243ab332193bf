#include "asm/decoder.h"

typedef struct Decoder {
    Bytes code;
    AsmCpu cpu;
    uint64_t bits;
    Decoded *decoded;
    bool is_cut_short;
} Decoder;

static uint32_t next_bytes(Decoder *decoder, uint32_t size) {
    const uint32_t at = decoder->decoded->length;
    decoder->decoded->length += size;
    decoder->is_cut_short |= at + size > decoder->code.size;
    return decoder->is_cut_short ? 0 : bytes_read_big(decoder->code.data + at, size);
}

static Displacement displacement_at(int32_t number, Size size, uint32_t offset) {
    return (Displacement){value_of_number(number), size, true, (uint8_t)offset};
}

static Displacement next_displacement(Decoder *decoder, Size size) {
    const uint32_t offset = decoder->decoded->length;
    const uint32_t bits = next_bytes(decoder, size_in_bytes(size));
    const int32_t number = size == SIZE_BYTE   ? (int8_t)bits
                           : size == SIZE_WORD ? (int16_t)bits
                                               : (int32_t)bits;
    return displacement_at(number, size, offset);
}

static void add_offset(Displacement *displacement, uint32_t offset) {
    displacement->value.number = (int32_t)((uint32_t)displacement->value.number + offset);
}

static bool read_full_format(Decoder *decoder, Operand *operand, uint32_t word) {
    const uint32_t base_size = word >> 4 & 3;
    const uint32_t outer_size = word & 3;
    const bool lacks_base = word & 0x80;
    const bool lacks_index = word & 0x40;
    if (base_size == 0 || (word & 8) || (word & 7) == 4 || (lacks_index && (word & 4))) {
        return false;
    }
    operand->index.is_present = !lacks_index;
    operand->indirection = outer_size == 0 ? INDIRECTION_NONE
                           : word & 4      ? INDIRECTION_POST
                                           : INDIRECTION_PRE;
    if (lacks_base && operand->first == REGISTER_PC) {
        operand->first = REGISTER_ZPC;
    } else if (lacks_base) {
        operand->has_base = false;
    }
    if (base_size > 1) {
        operand->displacement = next_displacement(decoder, (Size)base_size);
    }
    if (outer_size > 1) {
        operand->outer = next_displacement(decoder, (Size)outer_size);
    }
    // Some of these addresses have a shorter encoding, which is what their source would give.
    const bool is_shorter =
        outer_size == 0 && operand->first != REGISTER_ZPC &&
        (lacks_index ? lacks_base || base_size < 3 : !lacks_base && base_size == 1);
    decoder->decoded->has_spare_bits |= is_shorter || (lacks_index && word >> 9) ||
                                        (!operand->has_base && operand->first != REGISTER_A0);
    return true;
}

static bool read_indexed(Decoder *decoder, Operand *operand) {
    const uint32_t word = next_bytes(decoder, 2);
    const bool has_68020_modes = decoder->cpu >= ASM_68020;
    operand->index =
        (Index){true, word >> 11 & 1, (uint8_t)(word >> 12), has_68020_modes ? word >> 9 & 3 : 0};
    if (has_68020_modes && (word & 0x100)) {
        return read_full_format(decoder, operand, word);
    }
    decoder->decoded->has_spare_bits |= !has_68020_modes && (word & 0x700);
    operand->displacement = displacement_at((int8_t)word, SIZE_BYTE, decoder->decoded->length - 1);
    return true;
}

static bool read_extension(Decoder *decoder, Operand *operand, Size size) {
    const uint32_t pc = decoder->decoded->length;
    const Mode mode = operand->mode;
    const bool uses_pc = mode == MODE_PC_DISPLACED || mode == MODE_PC_INDEXED;
    operand->has_base = uses_pc || (mode >= MODE_INDIRECT && mode <= MODE_INDEXED);
    operand->first =
        (uint8_t)(uses_pc ? REGISTER_PC : operand->first + (mode == MODE_DATA ? 0 : REGISTER_A0));
    if (mode == MODE_INDEXED || mode == MODE_PC_INDEXED) {
        if (!read_indexed(decoder, operand)) {
            return false;
        }
    } else if (mode == MODE_IMMEDIATE) {
        decoder->decoded->has_spare_bits |= size == SIZE_BYTE && next_bytes(decoder, 1) != 0;
        operand->displacement = next_displacement(decoder, size);
    } else if (mode >= MODE_DISPLACED) {
        operand->displacement =
            next_displacement(decoder, mode == MODE_ABSOLUTE_LONG ? SIZE_LONG : SIZE_WORD);
    }
    if (operand->has_base && operand->first == REGISTER_PC) {
        add_offset(&operand->displacement, pc);
    }
    return true;
}

static bool read_address(Decoder *decoder, const Slot *slot, Operand *operand, uint32_t mode,
                         uint32_t number) {
    const uint32_t whole = mode < 7 ? mode : MODE_ABSOLUTE_WORD + number;
    operand->mode = (Mode)whole;
    operand->first = (uint8_t)number;
    return whole <= MODE_IMMEDIATE &&
           asm_slot_takes_mode(slot, operand->mode, decoder->decoded->size) &&
           read_extension(decoder, operand, decoder->decoded->size);
}

static void read_field(Decoder *decoder, Operand *operand) {
    operand->has_field = true;
    for (size_t i = 0; i < 2; i++) {
        const uint32_t bits = decoder->bits >> (i == 0 ? 22 : 16) & 63;
        const bool is_register = bits & 32;
        const int32_t number = (int32_t)(bits & (is_register ? 7 : 31));
        operand->field[i] = (FieldPart){is_register, i == 1 && bits == 0 ? 32 : number};
        decoder->decoded->has_spare_bits |= is_register && (bits & 24);
    }
}

static bool read_named(const Decoder *decoder, const Slot *slot, Operand *operand, uint32_t code) {
    for (const NamedRegister *named = ASM_NAMED_REGISTERS; named->name; named++) {
        if (named->group == slot->group && named->code == code &&
            (named->cpus >> decoder->cpu & 1)) {
            operand->mode = MODE_NAMED;
            operand->name = named->name;
            return true;
        }
    }
    return false;
}

static bool set_immediate(Operand *operand, int32_t number) {
    operand->mode = MODE_IMMEDIATE;
    operand->displacement = displacement_at(number, SIZE_NONE, 0);
    return true;
}

static bool read_function_code(const Decoder *decoder, const Slot *slot, Operand *operand,
                               uint32_t code) {
    operand->mode = MODE_DATA;
    operand->first = code & 7;
    return code >> 3 == 1 || (code >> 3 == 2 ? set_immediate(operand, (int32_t)code & 7)
                                             : read_named(decoder, slot, operand, code));
}

static bool read_operand(Decoder *decoder, const Slot *slot, Operand *operand) {
    const uint32_t mask = (1U << slot->width) - 1;
    const uint32_t bits = (uint32_t)(decoder->bits >> slot->shift) & mask;
    const Size size = decoder->decoded->size;
    *operand = (Operand){(Mode)__builtin_ctz(slot->modes), (uint8_t)bits,
                         .second = (uint8_t)(decoder->bits >> slot->second_shift & mask)};
    switch (slot->kind) {
    case SLOT_BIT_FIELD:
        read_field(decoder, operand);
        // fall through
    case SLOT_ADDRESS:
        return read_address(decoder, slot, operand, bits >> 3, bits & 7);
    case SLOT_DESTINATION:
        return read_address(decoder, slot, operand, bits & 7, bits >> 3);
    case SLOT_FIXED_MODE:
        return read_extension(decoder, operand, slot->size ? (Size)slot->size : size);
    case SLOT_REGISTER:
        operand->mode = bits < REGISTER_A0 ? MODE_DATA : MODE_ADDRESS;
        return true;
    case SLOT_DOUBLED:
        decoder->decoded->has_spare_bits |= operand->first != operand->second;
        operand->first = operand->second;
        return true;
    case SLOT_NAMED:
        return read_named(decoder, slot, operand, bits);
    case SLOT_LIST:
    case SLOT_REVERSED_LIST:
        operand->mode = MODE_LIST;
        operand->list = slot->kind == SLOT_LIST ? (uint16_t)bits : asm_reverse_list((uint16_t)bits);
        return true;
    case SLOT_NUMBER:
    case SLOT_QUICK:
        return set_immediate(operand, slot->kind == SLOT_QUICK && bits == 0 ? 8 : (int32_t)bits);
    case SLOT_SIGNED_BYTE:
        operand->displacement = displacement_at((int8_t)bits, SIZE_NONE, 1);
        return true;
    case SLOT_SHORT_TARGET:
        operand->displacement = displacement_at((int8_t)bits + 2, SIZE_BYTE, 1);
        return bits != 0 && bits != 0xff;
    case SLOT_TARGET:
        operand->displacement = next_displacement(decoder, size);
        add_offset(&operand->displacement, operand->displacement.offset);
        return true;
    case SLOT_FUNCTION_CODE:
        return read_function_code(decoder, slot, operand, bits);
    default:
        return true;
    }
}

static uint64_t variable_bits(const Form *form) {
    uint64_t bits = form_size_shift(form) ? 3U << form_size_shift(form) : 0;
    bits |= form->flags & FORM_CONDITIONAL ? (CONDITION_COUNT - 1) << CONDITION_SHIFT : 0;
    for (size_t i = 0; i < OPERAND_LIMIT && form->slots[i].kind; i++) {
        const Slot *slot = &form->slots[i];
        const uint64_t mask = (1U << slot->width) - 1;
        bits |= mask << slot->shift | (slot->second_shift ? mask << slot->second_shift : 0);
        bits |= slot->kind == SLOT_BIT_FIELD ? UINT64_C(0xfff) << 16 : 0;
    }
    return bits;
}

static bool read_form(Decoder decoder, const Form *form) {
    Decoded *decoded = decoder.decoded;
    decoded->length = 0;
    for (size_t i = 0; i < form_word_count(form); i++) {
        decoder.bits |= (uint64_t)next_bytes(&decoder, 2) << 16 * i;
    }
    if ((decoder.bits & ~variable_bits(form)) != form->bits) {
        return false;
    }
    const uint32_t shift = form_size_shift(form);
    *decoded = (Decoded){
        form, shift ? (Size)(SIZE_BYTE + (decoder.bits >> shift & 3)) : asm_form_default_size(form),
        decoder.bits >> CONDITION_SHIFT & (CONDITION_COUNT - 1), .length = decoded->length};
    if (decoded->size > SIZE_LONG ||
        ((form->flags & FORM_CONDITIONAL) && !asm_form_takes_condition(form, decoded->condition))) {
        return false;
    }
    for (; decoded->count < OPERAND_LIMIT && form->slots[decoded->count].kind; decoded->count++) {
        if (!read_operand(&decoder, &form->slots[decoded->count],
                          &decoded->operands[decoded->count])) {
            return false;
        }
    }
    return !decoder.is_cut_short;
}

bool asm_decode(Bytes code, AsmCpu cpu, Decoded *decoded) {
    for (const Form *form = ASM_FORMS; form->name && code.size >= 2; form++) {
        // No operand reaches into an opcode's top four bits.
        if ((form->bits >> 12 & 15) == code.data[0] >> 4 && (form->cpus >> cpu & 1) &&
            read_form((Decoder){code, cpu, .decoded = decoded}, form)) {
            return true;
        }
    }
    return false;
}

bool asm_is_relative(const Slot *slot, const Operand *operand) {
    return slot->kind == SLOT_TARGET || slot->kind == SLOT_SHORT_TARGET ||
           (operand->has_base && operand->first == REGISTER_PC && operand->displacement.is_present);
}
