// An instruction's operands choose a form of the table, and are packed into it.
#include "asm/assembly/syntax.h"

typedef struct Instruction {
    const Mnemonic *mnemonic;
    Size size; // as written
    Operand operands[OPERAND_LIMIT];
    size_t count;
} Instruction;

// How far a form fits, worst first. The best of them is what an error speaks of.
typedef enum Fit {
    FIT_WRONG_COUNT,
    FIT_WRONG_OPERAND,
    FIT_WRONG_SIZE = FIT_WRONG_OPERAND + OPERAND_LIMIT,
    FIT_WRONG_CPU,
    FIT_EXACT,
} Fit;

static const NamedRegister *find_named(const Slot *slot, const Operand *operand) {
    for (const NamedRegister *named = ASM_NAMED_REGISTERS; named->name; named++) {
        if (named->group == slot->group && strcmp(named->name, operand->name) == 0) {
            return named;
        }
    }
    return NULL;
}

static Size size_of(const Instruction *instruction, const Form *form) {
    return instruction->size && (form->flags & FORM_SIZES) ? instruction->size
                                                           : asm_form_default_size(form);
}

static bool slot_takes(const Slot *slot, const Operand *operand, Size size) {
    // MOVEP has no mode without a displacement.
    const bool lacks_zero = operand->mode == MODE_INDIRECT && slot->modes == 1 << MODE_DISPLACED;
    return (asm_slot_takes_mode(slot, operand->mode, size) || lacks_zero) &&
           operand->has_field == (slot->kind == SLOT_BIT_FIELD) &&
           (operand->mode != MODE_NAMED || find_named(slot, operand));
}

static uint32_t cpus_of(const Instruction *instruction, const Form *form) {
    uint32_t cpus = form->cpus;
    for (size_t i = 0; i < instruction->count; i++) {
        if (instruction->operands[i].mode == MODE_NAMED) {
            cpus &= find_named(&form->slots[i], &instruction->operands[i])->cpus;
        }
    }
    return cpus;
}

static size_t slot_count(const Form *form) {
    size_t count = 0;
    while (count < OPERAND_LIMIT && form->slots[count].kind != SLOT_NONE) {
        count++;
    }
    return count;
}

static Fit fit_of(const Assembly *assembly, const Instruction *instruction, const Form *form) {
    const Size size = size_of(instruction, form);
    if (slot_count(form) != instruction->count) {
        return FIT_WRONG_COUNT;
    }
    const bool takes_size = !size || (form->flags & FORM_SIZES & 1 << size);
    for (size_t i = 0; i < instruction->count; i++) {
        if (!slot_takes(&form->slots[i], &instruction->operands[i], size)) {
            return (Fit)(FIT_WRONG_OPERAND + (takes_size ? i : 0));
        }
    }
    if (!takes_size) {
        return FIT_WRONG_SIZE;
    }
    return cpus_of(instruction, form) >> assembly->pass.cpu & 1 ? FIT_EXACT : FIT_WRONG_CPU;
}

static void report_cpu(Assembly *assembly, const Instruction *instruction, const Form *form) {
    const char *needed = asm_cpu_name((AsmCpu)__builtin_ctz(cpus_of(instruction, form)));
    if (asm_error(assembly, assembly->statement.mnemonic, "the %s lacks this instruction",
                  asm_cpu_name(assembly->pass.cpu))) {
        diagnostics_cure(assembly->diagnostics, "use --cpu %s, or the directive 'mc%s'", needed,
                         needed);
    }
}

static void report_misfit(Assembly *assembly, const Instruction *instruction, const Form *form,
                          Fit fit) {
    const Statement *statement = &assembly->statement;
    const Span name = {statement->mnemonic.start,
                       MAXIMUM(statement->mnemonic.end, statement->suffix.end)};
    if (fit == FIT_WRONG_COUNT) {
        asm_error(assembly, name, "'%.*s' takes %zu operand%s", SPAN_TEXT(assembly, name),
                  slot_count(form), text_plural((int64_t)slot_count(form)));
    } else if (fit == FIT_WRONG_SIZE) {
        asm_error(assembly, name, "with these operands '%.*s' cannot have the size .%c",
                  SPAN_TEXT(assembly, statement->mnemonic), size_letter(instruction->size));
    } else if (fit == FIT_WRONG_CPU) {
        report_cpu(assembly, instruction, form);
    } else {
        asm_error(assembly, instruction->operands[fit - FIT_WRONG_OPERAND].span,
                  "'%.*s' cannot take this kind of operand here", SPAN_TEXT(assembly, name));
    }
}

static const Form *choose_form(Assembly *assembly, const Instruction *instruction) {
    const Form *best = instruction->mnemonic->forms[0];
    Fit best_fit = FIT_WRONG_COUNT;
    FOR_EACH (form, instruction->mnemonic->forms) {
        const Fit fit = fit_of(assembly, instruction, *form);
        if (fit == FIT_EXACT) {
            return *form;
        }
        if (fit > best_fit) {
            best = *form;
            best_fit = fit;
        }
    }
    report_misfit(assembly, instruction, best, best_fit);
    return NULL;
}

static uint32_t small_number(Assembly *assembly, const Operand *operand, int32_t lowest,
                             int32_t highest) {
    const Value *value = &operand->displacement.value;
    if (!value_is_number(value)) {
        asm_error(assembly, operand->span, "this must be a number, not an address");
    } else if (!value->is_unknown && (value->number < lowest || value->number > highest)) {
        asm_error(assembly, operand->span, "%d is outside the range %d to %d", value->number,
                  lowest, highest);
    }
    return (uint32_t)value->number;
}

static uint32_t field_bits(Assembly *assembly, const Operand *operand) {
    const FieldPart offset = operand->field[0];
    const FieldPart width = operand->field[1];
    if (offset.number < 0 || offset.number > 31 || width.number < 0 || width.number > 32) {
        asm_error(assembly, operand->span,
                  "a bit field starts at 0 to 31, and is 1 to 32 bits wide");
    }
    return (uint32_t)(offset.is_register << 11 | (offset.number & 31) << 6 |
                      width.is_register << 5 | (width.number & 31));
}

static uint32_t function_code(Assembly *assembly, const Slot *slot, const Operand *operand) {
    return operand->mode == MODE_NAMED  ? find_named(slot, operand)->code
           : operand->mode == MODE_DATA ? 0x08U | operand->first
                                        : 0x10U | small_number(assembly, operand, 0, 7);
}

// What goes at the slot's shift.
static uint32_t slot_number(Assembly *assembly, const Slot *slot, const Operand *operand) {
    const bool has_register = operand->mode < MODE_ABSOLUTE_WORD;
    const uint32_t mode = has_register ? operand->mode : 7;
    const uint32_t number = has_register ? operand->first & 7U : operand->mode - MODE_ABSOLUTE_WORD;
    switch (slot->kind) {
    case SLOT_ADDRESS:
    case SLOT_BIT_FIELD:
        return mode << 3 | number;
    case SLOT_DESTINATION:
        return number << 3 | mode;
    case SLOT_NAMED:
        return find_named(slot, operand)->code;
    case SLOT_LIST:
    case SLOT_REVERSED_LIST:
        return operand->mode == MODE_IMMEDIATE ? small_number(assembly, operand, 0, UINT16_MAX)
               : slot->kind == SLOT_LIST       ? operand->list
                                               : asm_reverse_list(operand->list);
    case SLOT_NUMBER:
        return small_number(assembly, operand, 0, (1 << slot->width) - 1);
    case SLOT_QUICK:
        return small_number(assembly, operand, 1, 8);
    case SLOT_FUNCTION_CODE:
        return function_code(assembly, slot, operand);
    default:
        return operand->first;
    }
}

static uint64_t slot_bits(Assembly *assembly, const Slot *slot, const Operand *operand) {
    const uint64_t mask = (1U << slot->width) - 1;
    uint64_t bits = (slot_number(assembly, slot, operand) & mask) << slot->shift;
    if (slot->second_shift) {
        bits |= (uint64_t)(slot->kind == SLOT_DOUBLED ? operand->first : operand->second)
                << slot->second_shift;
    }
    return slot->kind == SLOT_BIT_FIELD ? bits | (uint64_t)field_bits(assembly, operand) << 16
                                        : bits;
}

static void emit_short_target(Assembly *assembly, const Operand *operand) {
    const uint32_t pc = asm_section(assembly)->header.size + 1;
    const Value distance = asm_distance(assembly, &operand->displacement.value, pc);
    const bool is_known = value_is_number(&distance) && !distance.is_unknown;
    // 0 and -1 stand for the longer forms.
    if (is_known &&
        (distance.number == 0 || distance.number == -1 ||
         distance.number != (int8_t)distance.number) &&
        asm_error(assembly, operand->span, "a short branch cannot go %d bytes", distance.number)) {
        diagnostics_cure(assembly->diagnostics, "give it the size .w");
    }
    asm_emit_distance(assembly, &operand->displacement.value, pc, 1, operand->span);
}

static void emit_signed_byte(Assembly *assembly, const Operand *operand) {
    const Value *value = &operand->displacement.value;
    if (value_is_number(value) && value->number > INT8_MAX && value->number <= UINT8_MAX) {
        asm_warn(assembly, operand->span, "moveq-sign", "moveq extends %d to %d", value->number,
                 (int8_t)value->number);
    }
    asm_emit_value(assembly, value, 1, RANGE_EITHER, operand->span);
}

static void emit_operand(Assembly *assembly, const Slot *slot, const Operand *operand, Size size) {
    switch (slot->kind) {
    case SLOT_SHORT_TARGET:
        emit_short_target(assembly, operand);
        break;
    case SLOT_SIGNED_BYTE:
        emit_signed_byte(assembly, operand);
        break;
    case SLOT_TARGET:
        asm_emit_distance(assembly, &operand->displacement.value,
                          asm_section(assembly)->header.size, size_in_bytes(size), operand->span);
        break;
    case SLOT_FIXED_MODE:
        if (slot->modes == 1 << MODE_DISPLACED && operand->mode == MODE_INDIRECT) {
            asm_emit_number(assembly, 0, 2);
        }
        // fall through
    case SLOT_ADDRESS:
    case SLOT_DESTINATION:
    case SLOT_BIT_FIELD:
        asm_emit_extension(assembly, operand, slot->size ? (Size)slot->size : size);
        break;
    default:
        break;
    }
}

static void emit(Assembly *assembly, const Instruction *instruction, const Form *form) {
    const Size size = size_of(instruction, form);
    uint64_t bits = form->bits | (uint64_t)instruction->mnemonic->condition << CONDITION_SHIFT;
    if (form_size_shift(form)) {
        bits |= (uint64_t)(size - SIZE_BYTE) << form_size_shift(form);
    }
    for (size_t i = 0; i < instruction->count; i++) {
        bits |= slot_bits(assembly, &form->slots[i], &instruction->operands[i]);
    }
    // These two fill the opcode's low byte themselves, as it may need a relocation.
    if (form->slots[0].kind == SLOT_SHORT_TARGET || form->slots[0].kind == SLOT_SIGNED_BYTE) {
        asm_emit_number(assembly, (uint32_t)bits >> 8, 1);
    } else {
        for (size_t i = 0; i < form_word_count(form); i++) {
            asm_emit_number(assembly, (uint16_t)(bits >> 16 * i), 2);
        }
    }
    for (size_t i = 0; i < instruction->count; i++) {
        emit_operand(assembly, &form->slots[i], &instruction->operands[i], size);
    }
}

// A branch starts short and only ever grows, so the passes cannot go round in circles.
static Size shortest_branch(Assembly *assembly, const Value *target) {
    const uint32_t offset = asm_section(assembly)->header.size;
    if (assembly->pass.branch_count == arrlenu(assembly->branches)) {
        arrput(assembly->branches, ((BranchChoice){SIZE_BYTE, offset}));
    }
    BranchChoice *choice = &assembly->branches[assembly->pass.branch_count++];
    // A target further down has its address of the pass before, so it is measured from ours then.
    const Value distance =
        asm_distance(assembly, target, (target->is_forward ? choice->offset : offset) + 2);
    const int32_t bytes = distance.number;
    Size needed = SIZE_WORD;
    if (distance.is_unknown ||
        (value_is_number(&distance) && bytes != 0 && bytes == (int8_t)bytes)) {
        needed = target->is_forward && assembly->is_hurried ? SIZE_WORD : SIZE_BYTE;
    } else if (value_is_number(&distance) && bytes != (int16_t)bytes &&
               assembly->pass.cpu >= ASM_68020) {
        needed = SIZE_LONG;
    }
    assembly->pass.is_unsettled |=
        target->is_forward && (needed > choice->size || choice->offset != offset);
    *choice = (BranchChoice){MAXIMUM(choice->size, needed), offset};
    return choice->size;
}

static bool takes_operands(const Mnemonic *mnemonic) {
    FOR_EACH (form, mnemonic->forms) {
        if ((*form)->slots[0].kind != SLOT_NONE) {
            return true;
        }
    }
    return false;
}

static bool read_instruction(Assembly *assembly, Instruction *instruction) {
    const Mnemonic *mnemonic = instruction->mnemonic;
    const uint32_t flags = mnemonic->has_special_registers ? PARSE_SPECIAL_REGISTERS : 0;
    // What follows an instruction that never has operands is a comment.
    const int32_t count =
        takes_operands(mnemonic)
            ? asm_parse_list(assembly, flags, instruction->operands, 0, OPERAND_LIMIT)
            : 0;
    instruction->count = (size_t)MAXIMUM(count, 0);
    for (size_t i = 0; i < instruction->count; i++) {
        asm_choose_address_mode(assembly, &instruction->operands[i],
                                asm_section(assembly)->header.size + 2);
    }
    return asm_statement_size(assembly, SIZE_NONE, &instruction->size) && count >= 0;
}

void asm_encode_instruction(Assembly *assembly, const Mnemonic *mnemonic) {
    Statement *statement = &assembly->statement;
    statement->is_instruction = true;
    if (asm_here(assembly).number & 1) {
        asm_warn(assembly, statement->mnemonic, "odd-instruction",
                 "a zero byte is put in to bring this instruction to an even address");
        asm_reserve(assembly, 1);
    }
    asm_define_label(assembly);
    Instruction instruction;
    instruction.mnemonic = mnemonic;
    if (!read_instruction(assembly, &instruction)) {
        return;
    }
    if (assembly->pass.shortens_branches && !instruction.size && instruction.count == 1 &&
        mnemonic->forms[0]->slots[0].kind == SLOT_TARGET) {
        instruction.size = shortest_branch(assembly, &instruction.operands[0].displacement.value);
    }
    const Form *form = choose_form(assembly, &instruction);
    if (!form) {
        return;
    }
    if (instruction.size && !(form->flags & FORM_SIZES)) {
        asm_warn(assembly, statement->suffix, "ignored-size", "'%.*s' has no size",
                 SPAN_TEXT(assembly, statement->mnemonic));
    }
    emit(assembly, &instruction, form);
}
