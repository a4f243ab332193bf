// Directives that put bytes into a section: constants, blocks and padding.
#include "asm/assembly/syntax.h"

enum { OPCODE_NOP = 0x4e71, ALIGNMENT_LIMIT = 1 << 24 };

static bool read_size(Assembly *assembly, Size usual, uint32_t *bytes) {
    Size size = usual;
    if (!asm_statement_size(assembly, usual, &size)) {
        return false;
    }
    *bytes = size_in_bytes(size);
    if (size > SIZE_BYTE && (asm_here(assembly).number & 1) &&
        asm_warn(assembly, assembly->statement.mnemonic, "odd-data",
                 "this data lies at an odd address, where a 68000 cannot read it")) {
        diagnostics_cure(assembly->diagnostics, "put 'even' before it");
    }
    return true;
}

static bool check_is_integer_size(Assembly *assembly, uint32_t size) {
    const Statement *statement = &assembly->statement;
    const bool is_integer = size <= 4 && !asm_span_is(assembly, statement->suffix, "s");
    if (!is_integer) {
        asm_error(assembly, statement->suffix, "only bytes, words and longs can be given a value");
    }
    return is_integer;
}

static void put_constant(Assembly *assembly, const Operand *operand, void *context) {
    const uint32_t size = *(const uint32_t *)context;
    const char *text = assembly->statement.text;
    Value value;
    if (operand->mode == MODE_TEXT) {
        for (uint32_t at = operand->span.start + 1; at + 1 < operand->span.end; at++) {
            asm_emit_number(assembly, (uint8_t)text[at], 1);
            at += text[at] == text[operand->span.start];
        }
    } else {
        asm_operand_value(assembly, operand, &value);
        asm_emit_value(assembly, &value, size, RANGE_EITHER, operand->span);
    }
}

static void define_constants(Assembly *assembly, int32_t usual) {
    uint32_t size = 0;
    if (read_size(assembly, (Size)usual, &size) && check_is_integer_size(assembly, size)) {
        asm_parse_operands(assembly, PARSE_NO_REGISTERS | (size == 1 ? PARSE_TEXT : 0),
                           put_constant, &size);
    }
}

static void put_distance(Assembly *assembly, const Operand *operand, void *context) {
    Value value;
    asm_operand_value(assembly, operand, &value);
    asm_emit_distance(assembly, &value, asm_section(assembly)->header.size,
                      *(const uint32_t *)context, operand->span);
}

static void define_distances(Assembly *assembly, int32_t usual) {
    uint32_t size = 0;
    if (read_size(assembly, (Size)usual, &size) && check_is_integer_size(assembly, size)) {
        asm_parse_operands(assembly, 0, put_distance, &size);
    }
}

// `fill` may be NULL.
static void put_block(Assembly *assembly, uint32_t count, uint32_t size, const Operand *fill) {
    Value value = {0};
    if (fill &&
        (!check_is_integer_size(assembly, size) || !asm_operand_value(assembly, fill, &value))) {
        return;
    }
    if (!fill || count == 0) {
        asm_reserve(assembly, (uint64_t)count * size);
    } else if (value_is_number(&value)) {
        asm_emit_value(assembly, &value, size, RANGE_EITHER, fill->span);
        uint8_t *bytes = asm_reserve(assembly, (uint64_t)(count - 1) * size);
        for (uint32_t i = 0; bytes && value.number != 0 && i < count - 1; i++) {
            bytes_write_big(bytes + i * size, size, (uint32_t)value.number);
        }
    } else {
        for (uint32_t i = 0; i < count && !assembly->is_abandoned; i++) {
            asm_emit_value(assembly, &value, size, RANGE_EITHER, fill->span);
        }
    }
}

static void define_block(Assembly *assembly, int32_t takes_fill) {
    Operand operands[2];
    uint32_t size = 0;
    int32_t count = 0;
    const int32_t given = asm_parse_list(assembly, 0, operands, 1, 2);
    if (given < 0 || !asm_operand_number(assembly, &operands[0], &count) ||
        !read_size(assembly, SIZE_WORD, &size)) {
        return;
    }
    if (given == 2 && !takes_fill && operands[1].displacement.value.number != 0) {
        asm_warn(assembly, operands[1].span, "ignored-fill",
                 "'%.*s' reserves zeros; 'dcb' takes a value",
                 SPAN_TEXT(assembly, assembly->statement.mnemonic));
    }
    if (count < 0) {
        asm_error(assembly, operands[0].span, "the count %d is negative", count);
    } else {
        put_block(assembly, (uint32_t)count, size, given == 2 && takes_fill ? &operands[1] : NULL);
    }
}

// Pads to a multiple of `alignment`, and then by `offset`.
static void pad(Assembly *assembly, uint32_t offset, uint32_t alignment, bool uses_nops) {
    AsmSection *header = &asm_section(assembly)->header;
    const uint32_t address = (uint32_t)asm_here(assembly).number;
    const uint32_t size = (alignment - address % alignment) % alignment + offset;
    if ((alignment & (alignment - 1)) == 0) {
        header->alignment = MAXIMUM(header->alignment, alignment);
    }
    uint8_t *bytes = asm_reserve(assembly, size);
    if (bytes && uses_nops && header->kind == ASM_CODE) {
        for (uint32_t at = size & 1; at + 2 <= size; at += 2) {
            bytes_write_big(bytes + at, 2, OPCODE_NOP);
        }
    }
}

static void pad_to_even(Assembly *assembly, int32_t offset) {
    pad(assembly, (uint32_t)offset, 2, false);
}

static bool read_bounded(Assembly *assembly, const Operand *operand, int32_t highest,
                         uint32_t *result) {
    int32_t number = 0;
    if (!asm_operand_number(assembly, operand, &number)) {
        return false;
    }
    if (number < 0 || number > highest) {
        asm_error(assembly, operand->span, "%d is outside the range 0 to %d", number, highest);
        return false;
    }
    *result = (uint32_t)number;
    return true;
}

static void pad_with_nops(Assembly *assembly, int32_t variant) {
    (void)variant;
    Operand operands[2];
    uint32_t offset = 0;
    uint32_t alignment = 0;
    if (asm_parse_list(assembly, 0, operands, 2, 2) == 2 &&
        read_bounded(assembly, &operands[0], ALIGNMENT_LIMIT, &offset) &&
        read_bounded(assembly, &operands[1], ALIGNMENT_LIMIT, &alignment)) {
        pad(assembly, offset, MAXIMUM(alignment, 1), true);
    }
}

static void pad_to_power(Assembly *assembly, int32_t variant) {
    Operand operands[2];
    uint32_t bits = 0;
    const uint32_t start = assembly->statement.operands;
    const int32_t count = asm_parse_list(assembly, 0, operands, 1, 2);
    if (count == 2) {
        assembly->statement.operands = start;
        pad_with_nops(assembly, variant);
    } else if (count == 1 &&
               read_bounded(assembly, &operands[0], __builtin_ctz(ALIGNMENT_LIMIT), &bits)) {
        pad(assembly, 0, 1U << bits, false);
    }
}

static void pad_to_offset(Assembly *assembly, int32_t variant) {
    (void)variant;
    Operand operands[2];
    uint32_t offset = 0;
    const int32_t given = asm_parse_list(assembly, 0, operands, 1, 2);
    if (given < 0 || !read_bounded(assembly, &operands[0], ASM_SECTION_LIMIT, &offset)) {
        return;
    }
    const uint32_t size = asm_section(assembly)->header.size;
    if (offset < size) {
        asm_error(assembly, operands[0].span, "the section already holds %u bytes", size);
    } else {
        put_block(assembly, offset - size, 1, given == 2 ? &operands[1] : NULL);
    }
}

const Directive ASM_DATA_DIRECTIVES[] = {
    {"dc", define_constants, SIZE_WORD, DIRECTIVE_SIZED},
    {"db", define_constants, SIZE_BYTE, 0},
    {"dw", define_constants, SIZE_WORD, 0},
    {"dl", define_constants, SIZE_LONG, 0},
    {"dr", define_distances, SIZE_WORD, DIRECTIVE_SIZED},
    {"dcb", define_block, true, DIRECTIVE_SIZED},
    {"blk", define_block, true, DIRECTIVE_SIZED},
    {"ds", define_block, false, DIRECTIVE_SIZED},
    {"dx", define_block, false, DIRECTIVE_SIZED},
    {"even", pad_to_even, 0, 0},
    {"odd", pad_to_even, 1, 0},
    {"cnop", pad_with_nops, 0, 0},
    {"align", pad_to_power, 0, 0},
    {"rorg", pad_to_offset, 0, 0},
    {0},
};
