// Instructions and data as Motorola source, each form spelt out so that no assembler has a choice.
#include "codegen/m68k/code.h"

#include <ctype.h>

enum { POINTERS_ON_A_LINE = 4 };

typedef struct Printer {
    const Code *code;
    Listing *listing;
    Arena *arena;
    const char **label_names; // numbered in order of appearance
} Printer;

static const char *const REGISTER_NAMES[FIRST_VIRTUAL] = {
    "d0", "d1", "d2", "d3", "d4", "d5", "d6", "d7", "a0", "a1", "a2", "a3", "a4", "a5", "a6", "sp"};

static const char *const MARK_LABELS[PLAN_MARK_COUNT] = {".frame_begun", ".frame_done"};

static const char *const CONDITION_NAMES[] = {"ra", "f",  "hi", "ls", "cc", "cs", "ne",
                                              "eq", "pl", "mi", "ge", "lt", "gt", "le"};

const char *m68k_register_list(Arena *arena, uint16_t registers) {
    Text text = {0};
    for (Register first = 0; first < FIRST_VIRTUAL; first++) {
        if (registers >> first & 1) {
            Register last = first;
            while (last % 8 < 7 && (registers >> (last + 1) & 1)) {
                last++;
            }
            text_format(&text, "%s%s", text_length(&text) ? "/" : "", REGISTER_NAMES[first]);
            if (last > first) {
                text_format(&text, "-%s", REGISTER_NAMES[last]);
            }
            first = last;
        }
    }
    return text_finish(&text, arena);
}

static bool read_register(const char **text, Register *number) {
    int kind = tolower((unsigned char)(*text)[0]);
    if ((kind != 'd' && kind != 'a') || (*text)[1] < '0' || (*text)[1] > '7') {
        return false;
    }
    *number = (kind == 'a' ? A0 : D0) + (Register)((*text)[1] - '0');
    *text += 2;
    return true;
}

bool m68k_read_register_list(const char *text, uint16_t *registers) {
    *registers = 0;
    for (Register first = 0; read_register(&text, &first); text++) {
        Register last = first;
        if (*text == '-') {
            text++;
            if (!read_register(&text, &last) || last < first) {
                return false;
            }
        }
        *registers |= (uint16_t)((2U << last) - (1U << first));
        if (*text != '/' && *text != ',') {
            return *text == '\0';
        }
    }
    return false;
}

static const char *offset_from(Arena *arena, const char *symbol, int32_t offset) {
    return offset ? arena_format(arena, "%s%+d", symbol, offset) : symbol;
}

void m68k_print_data(const M68kModule *module, const PlanData *data, Listing *listing) {
    uint32_t at = 0;
    Text row = {0};
    size_t count = 0;
    FOR_EACH (pointer, data->pointers) {
        listing_add_bytes(listing, (Bytes){data->bytes + at, pointer->offset - at});
        const char *symbol = module->symbol_of(module->context, pointer->address->data);
        text_format(&row, "%s%s", count++ ? "," : "",
                    offset_from(listing->arena, symbol, pointer->address->number));
        at = pointer->offset + PLAN_LONG;
        if (count == POINTERS_ON_A_LINE || pointer == &arrlast(data->pointers) ||
            pointer[1].offset != at) {
            listing_add(listing, "dc.l", "%s", text_finish(&row, listing->arena));
            count = 0;
        }
    }
    listing_add_bytes(listing, (Bytes){data->bytes + at, data->size - at});
    if (data->size % 2) {
        listing_add(listing, "dc.b", "0");
    }
}

// One before the entry cannot have a local label.
static const char *table_label(const Printer *printer, const PlanData *table) {
    const Code *code = printer->code;
    return table == code->leading_table
               ? arena_format(printer->arena, "%s__%s", code->routine->symbol, table->name)
               : arena_format(printer->arena, ".%s", table->name);
}

static const char *label_name(const Printer *printer, uint32_t label) {
    return printer->label_names[label];
}

static const char *number_text(const Printer *printer, const Instruction *instruction,
                               int32_t number) {
    Opcode opcode = instruction->opcode;
    bool is_pattern = instruction->destination.mode != MODE_REGISTER ||
                      (opcode >= OP_AND && opcode <= OP_EOR && (number < 0 || number > 255)) ||
                      (opcode == OP_MOVE && !fits_signed(number, 12));
    if (opcode == OP_MULU || opcode == OP_DIVU) {
        return arena_format(printer->arena, "%u", (uint16_t)number);
    }
    if (instruction->size == PLAN_BYTE && opcode != OP_BTST) {
        return arena_format(printer->arena, "$%02x", (uint8_t)number);
    }
    if (opcode == OP_BTST || opcode == OP_ADDQ || opcode == OP_SUBQ ||
        (!is_pattern && fits_signed(number, 16))) {
        return arena_format(printer->arena, "%d", number);
    }
    return instruction->size == PLAN_LONG ? arena_format(printer->arena, "$%08x", (uint32_t)number)
                                          : arena_format(printer->arena, "$%04x", (uint16_t)number);
}

static const char *index_text(const Printer *printer, const Operand *operand) {
    const char *index = arena_format(printer->arena, "%s.%c", REGISTER_NAMES[operand->index],
                                     operand->is_index_long ? 'l' : 'w');
    return operand->scale > 1 ? arena_format(printer->arena, "%s*%d", index, operand->scale)
                              : index;
}

static const char *operand_text(const Printer *printer, const Instruction *instruction,
                                const Operand *operand) {
    const M68kModule *module = printer->code->module;
    Arena *arena = printer->arena;
    const char *base = REGISTER_NAMES[operand->base], *address = NULL;
    if (operand->data) {
        address = offset_from(arena,
                              operand->mode == MODE_TABLE
                                  ? table_label(printer, operand->data)
                                  : module->symbol_of(module->context, operand->data),
                              operand->number);
    }
    switch (operand->mode) {
    case MODE_REGISTER:
        return base;
    case MODE_IMMEDIATE:
        return arena_format(arena, "#%s",
                            address ? address : number_text(printer, instruction, operand->number));
    case MODE_ABSOLUTE:
        return address ? address : arena_format(arena, "($%x).l", (uint32_t)operand->number);
    case MODE_INDIRECT:
        if (!operand->number) {
            return arena_format(arena, "(%s)", base);
        }
        return operand->base == A6 ? arena_format(arena, "$%03x(a6)", (uint32_t)operand->number)
                                   : arena_format(arena, "%d(%s)", operand->number, base);
    case MODE_POSTINCREMENT:
        return arena_format(arena, "(%s)+", base);
    case MODE_PREDECREMENT:
        return arena_format(arena, "-(%s)", base);
    case MODE_INDEXED:
        return arena_format(arena, "%d(%s,%s)", operand->number, base,
                            index_text(printer, operand));
    case MODE_TABLE:
        return arena_format(arena, "%s(pc,%s)", address, index_text(printer, operand));
    default:
        return m68k_register_list(arena, (uint16_t)operand->number);
    }
}

static const char *mnemonic_of(const Printer *printer, const Instruction *instruction) {
    Opcode opcode = instruction->opcode;
    const char *stem = M68K_OPCODES[opcode].mnemonic, *form = "";
    if (opcode == OP_SET) {
        return arena_format(printer->arena, "s%s", CONDITION_NAMES[instruction->condition]);
    }
    if (opcode == OP_MOVEQ || opcode == OP_LEA || opcode == OP_SWAP || opcode == OP_BTST ||
        opcode == OP_RETURN) {
        return stem;
    }
    bool is_arithmetic =
        opcode == OP_ADD || opcode == OP_SUB || opcode == OP_ADD_EXTENDED || opcode == OP_CMP;
    if (instruction->destination.mode == MODE_REGISTER && instruction->destination.base >= A0) {
        form = is_arithmetic || opcode == OP_MOVE ? "a" : "";
    } else if (instruction->source.mode == MODE_IMMEDIATE) {
        form = is_arithmetic || (opcode >= OP_AND && opcode <= OP_EOR) ? "i" : "";
    }
    return arena_format(printer->arena, "%s%s.%c", stem, form, " bw l"[instruction->size]);
}

static void print_plain(const Printer *printer, const Instruction *instruction) {
    Instruction subtraction = *instruction;
    if (instruction->opcode == OP_ADD && instruction->source.mode == MODE_IMMEDIATE &&
        !instruction->source.data && instruction->source.number < 0 &&
        instruction->source.number > INT16_MIN) {
        subtraction.opcode = OP_SUB;
        subtraction.source.number = -instruction->source.number;
        instruction = &subtraction;
    }
    const Operand *source = &instruction->source, *destination = &instruction->destination;
    listing_add(printer->listing, mnemonic_of(printer, instruction), "%s%s%s",
                source->mode ? operand_text(printer, instruction, source) : "",
                source->mode ? "," : "",
                destination->mode ? operand_text(printer, instruction, destination) : "");
    if (instruction->comment) {
        listing_comment(printer->listing, "%s", instruction->comment);
    }
}

static void print_table(const Printer *printer, const PlanData *table) {
    listing_label(printer->listing, table_label(printer, table));
    if (table->about) {
        listing_comment(printer->listing, "%s", table->about);
    }
    m68k_print_data(printer->code->module, table, printer->listing);
}

static void print_instruction(const Printer *printer, const Instruction *instruction) {
    Listing *listing = printer->listing;
    bool is_far = instruction->size == PLAN_LONG;
    switch (instruction->opcode) {
    case OP_BRANCH:
        listing_add(listing,
                    arena_format(printer->arena, "b%s.%c", CONDITION_NAMES[instruction->condition],
                                 instruction->size == PLAN_BYTE ? 's' : 'w'),
                    "%s", label_name(printer, instruction->label));
        break;
    case OP_DBRA:
        listing_add(listing, "dbra", "%s,%s", REGISTER_NAMES[instruction->destination.base],
                    label_name(printer, instruction->label));
        break;
    case OP_JUMP:
        listing_add(listing, "jmp", "%s", label_name(printer, instruction->label));
        break;
    case OP_CALL:
        listing_add(listing, is_far ? "jsr" : "bsr.w", "%s", instruction->callee->symbol);
        break;
    case OP_TAIL_CALL:
        listing_add(listing, is_far ? "jmp" : "bra.w", "%s", instruction->callee->symbol);
        break;
    case OP_TABLE:
        print_table(printer, instruction->source.data);
        break;
    case OP_LABEL:
        listing_label(listing, label_name(printer, instruction->label));
        break;
    case OP_MARK:
        listing_label(listing, MARK_LABELS[instruction->label]);
        break;
    case OP_REMARK:
        listing_remark(listing, "  %s", instruction->comment);
        break;
    default:
        print_plain(printer, instruction);
        break;
    }
}

void m68k_print(const Code *code, Listing *listing) {
    Printer printer = {code, listing, listing->arena,
                       ARENA_ARRAY(code->arena, const char *, code->label_count + 1)};
    uint32_t count = 0;
    FOR_EACH (instruction, code->instructions) {
        if (instruction->opcode == OP_LABEL) {
            printer.label_names[instruction->label] =
                arena_format(listing->arena, ".%s%u",
                             instruction->comment ? instruction->comment : "hop", ++count);
        }
    }
    if (code->leading_table) {
        print_table(&printer, code->leading_table);
    }
    listing_label(listing, code->routine->symbol);
    FOR_EACH (instruction, code->instructions) {
        if (instruction->position && instruction->opcode != OP_LABEL) {
            listing_enter(listing, *instruction->position);
        }
        print_instruction(&printer, instruction);
    }
    // A label of the whole module inside the routine would end the scope of its local ones.
    for (uint32_t mark = 0; code->routine->marks && mark < PLAN_MARK_COUNT; mark++) {
        listing_equate(listing, code->routine->marks[mark], "%s", MARK_LABELS[mark]);
    }
}
