#include "asm/printer.h"

#include "asm/disassembler.h"

#include <stdio.h>

typedef struct Printer {
    Text *text;
    Namer namer;
    bool is_relative;
} Printer;

static void print_register(Text *text, uint32_t number) {
    if (number >= REGISTER_PC) {
        text_append(text, number == REGISTER_PC ? "pc" : "zpc");
    } else {
        text_format(text, "%c%u", number < REGISTER_A0 ? 'd' : 'a', number & 7);
    }
}

static void print_list(Text *text, uint32_t list) {
    const char *separator = "";
    for (uint32_t first = 0; first < REGISTER_PC; first++) {
        if (!(list >> first & 1)) {
            continue;
        }
        uint32_t last = first;
        while ((last + 1) % 8 != 0 && (list >> (last + 1) & 1)) {
            last++;
        }
        text_append(text, separator);
        print_register(text, first);
        if (last > first) {
            text_append(text, "-");
            print_register(text, last);
        }
        separator = "/";
        first = last;
    }
    text_append(text, list ? "" : "#0");
}

static void print_value(const Printer *printer, const Displacement *displacement, bool is_signed) {
    const int64_t number = displacement->value.number;
    if (printer->namer.write(printer->text, displacement, printer->is_relative,
                             printer->namer.context)) {
        return;
    }
    const uint32_t magnitude = (uint32_t)(is_signed && number < 0 ? -number : number);
    text_format(printer->text, magnitude < 10 ? "%s%u" : "%s$%x",
                is_signed && number < 0 ? "-" : "", magnitude);
}

static void print_immediate(const Printer *printer, Displacement data) {
    if (data.size == SIZE_BYTE || data.size == SIZE_WORD) {
        data.value.number &= data.size == SIZE_BYTE ? UINT8_MAX : UINT16_MAX;
    }
    text_append(printer->text, "#");
    print_value(printer, &data, data.size == SIZE_NONE);
}

static void separate(Text *text) {
    const char last = text->characters[text_length(text) - 1];
    text_append(text, last == '(' || last == '[' ? "" : ",");
}

static void print_index(Text *text, Index index) {
    if (index.is_present) {
        separate(text);
        print_register(text, index.number);
        text_append(text, index.is_long ? ".l" : ".w");
        if (index.scale) {
            text_format(text, "*%d", 1 << index.scale);
        }
    }
}

static void print_sized(const Printer *printer, const Displacement *displacement) {
    if (displacement->is_present) {
        separate(printer->text);
        print_value(printer, displacement, true);
        text_format(printer->text, ".%c", size_letter(displacement->size));
    }
}

static void print_memory(Printer printer, const Operand *operand) {
    Text *text = printer.text;
    const bool is_indexed = operand->mode == MODE_INDEXED || operand->mode == MODE_PC_INDEXED;
    const bool is_full = is_indexed && operand->displacement.size != SIZE_BYTE;
    if (!is_full && operand->displacement.is_present) {
        print_value(&printer, &operand->displacement, true);
    }
    text_append(text, operand->mode == MODE_PREDECREMENT ? "-("
                      : operand->indirection             ? "(["
                                                         : "(");
    if (is_full) {
        print_sized(&printer, &operand->displacement);
    }
    if (operand->has_base) {
        separate(text);
        print_register(text, operand->first);
    }
    text_append(text, operand->indirection == INDIRECTION_POST ? "]" : "");
    print_index(text, operand->index);
    text_append(text, operand->indirection == INDIRECTION_PRE ? "]" : "");
    printer.is_relative = false;
    print_sized(&printer, &operand->outer);
    text_append(text, operand->mode == MODE_POSTINCREMENT ? ")+" : ")");
}

static void print_operand(Printer printer, const Operand *operand) {
    Text *text = printer.text;
    const bool is_indirect = operand->mode == MODE_INDIRECT_PAIR;
    switch (operand->mode) {
    case MODE_DATA:
    case MODE_ADDRESS:
        print_register(text, operand->first);
        break;
    case MODE_ABSOLUTE_WORD:
    case MODE_ABSOLUTE_LONG:
        print_value(&printer, &operand->displacement, false);
        text_append(text, operand->mode == MODE_ABSOLUTE_WORD ? ".w" : "");
        break;
    case MODE_IMMEDIATE:
        print_immediate(&printer, operand->displacement);
        break;
    case MODE_LIST:
        print_list(text, operand->list);
        break;
    case MODE_PAIR:
    case MODE_INDIRECT_PAIR:
        text_append(text, is_indirect ? "(" : "");
        print_register(text, operand->first);
        text_append(text, is_indirect ? "):(" : ":");
        print_register(text, operand->second);
        text_append(text, is_indirect ? ")" : "");
        break;
    case MODE_NAMED:
        text_append(text, operand->name);
        break;
    default:
        print_memory(printer, operand);
    }
    if (operand->has_field) {
        const FieldPart *field = operand->field;
        text_format(text, "{%s%d:%s%d}", field[0].is_register ? "d" : "", field[0].number,
                    field[1].is_register ? "d" : "", field[1].number);
    }
}

void asm_print_instruction(Text *text, const Decoded *decoded, char separator, Namer namer) {
    const Form *form = decoded->form;
    text_append(text, form->name);
    if (form->flags & FORM_CONDITIONAL) {
        text_append(text, ASM_CONDITIONS[decoded->condition].name);
    }
    if (decoded->size && !(form->flags & FORM_IMPLIED_SIZE)) {
        text_format(text, ".%c",
                    form->slots[0].kind == SLOT_SHORT_TARGET ? 's' : size_letter(decoded->size));
    }
    for (size_t i = 0; i < decoded->count; i++) {
        const Operand *operand = &decoded->operands[i];
        text_format(text, "%c", i == 0 ? separator : ',');
        print_operand((Printer){text, namer, asm_is_relative(&form->slots[i], operand)}, operand);
    }
}

static bool write_address(Text *text, const Displacement *displacement, bool is_relative,
                          void *context) {
    if (is_relative) {
        text_format(text, "$%x", *(const uint32_t *)context + (uint32_t)displacement->value.number);
    }
    return is_relative;
}

size_t asm_disassemble(Bytes code, uint32_t address, AsmCpu cpu,
                       char text[ASM_INSTRUCTION_TEXT_SIZE]) {
    Decoded decoded;
    Text line = {0};
    size_t size = code.size < 2 ? code.size : 2;
    if (asm_decode(code, cpu, &decoded)) {
        asm_print_instruction(&line, &decoded, ' ', (Namer){write_address, &address});
        size = decoded.length;
    } else {
        text_format(&line, "dc.%c $%0*x", size == 2 ? 'w' : 'b', 2 * (int)size,
                    bytes_read_big(code.data, size));
    }
    snprintf(text, ASM_INSTRUCTION_TEXT_SIZE, "%.*s", (int)text_length(&line), line.characters);
    text_discard(&line);
    return size;
}
