// Gives instructions their places. Branches start short and grow until they reach. A table that is
// read through (pc,Xn) must start within 127 bytes, so it goes just before the routine, or after
// the first instruction past its readers that does not fall through.
#include "codegen/m68k/code.h"

enum { LEADING_TABLE_LIMIT = 100, SHORT_REACH = 120 };

typedef struct Places {
    int32_t *of_instruction; // from the routine's entry
    int32_t *of_label;
} Places;

static Places find_places(Code *code) {
    Places places = {ARENA_ARRAY(code->arena, int32_t, arrlenu(code->instructions)),
                     ARENA_ARRAY(code->arena, int32_t, code->label_count + 1)};
    code->size = 0;
    for (size_t i = 0; i < arrlenu(code->instructions); i++) {
        const Instruction *instruction = &code->instructions[i];
        places.of_instruction[i] = (int32_t)code->size;
        if (instruction->opcode == OP_LABEL) {
            places.of_label[instruction->label] = (int32_t)code->size;
        }
        code->size += m68k_size(instruction);
    }
    return places;
}

static int32_t leading_size(const Code *code) {
    return code->leading_table ? (int32_t)(code->leading_table->size + 1) & ~1 : 0;
}

static void add_control(Code *code, const Instruction *model, Opcode opcode, PlanWidth size,
                        Condition condition, uint32_t label) {
    arrput(code->instructions,
           ((Instruction){opcode, size, .condition = condition, .label = label,
                          .weight = model->weight, .position = model->position}));
}

// Beyond 32 KB a branch hops over a JMP.
static void add_far_branch(Code *code, Instruction branch) {
    uint32_t target = branch.label, past = code->label_count++;
    if (branch.opcode == OP_DBRA) {
        branch.label = code->label_count++;
        arrput(code->instructions, branch);
        add_control(code, &branch, OP_BRANCH, PLAN_BYTE, IF_ALWAYS, past);
        add_control(code, &branch, OP_LABEL, PLAN_WORD, IF_ALWAYS, branch.label);
    } else if (branch.condition != IF_ALWAYS) {
        add_control(code, &branch, OP_BRANCH, PLAN_BYTE, opposite(branch.condition), past);
    }
    add_control(code, &branch, OP_JUMP, PLAN_LONG, IF_ALWAYS, target);
    add_control(code, &branch, OP_LABEL, PLAN_WORD, IF_ALWAYS, past);
}

// Returns whether it grew.
static bool add_reaching(Code *code, Instruction instruction, int32_t place, const Places *places) {
    PlanWidth size = instruction.size;
    if (instruction.callee) {
        int64_t distance = (int64_t)instruction.callee->offset - code->module->offset -
                           leading_size(code) - place - 2;
        size = instruction.callee->is_placed && fits_signed(distance, 16) ? size : PLAN_LONG;
    } else if (m68k_has_target(&instruction) && instruction.opcode != OP_JUMP) {
        int32_t distance = places->of_label[instruction.label] - place - 2;
        if (!fits_signed(distance, 16)) {
            add_far_branch(code, instruction);
            return true;
        }
        size = distance != 0 && fits_signed(distance, 8) ? size : PLAN_WORD;
    }
    bool grows = size != instruction.size;
    instruction.size = size;
    arrput(code->instructions, instruction);
    return grows;
}

static Places size_branches(Code *code) {
    Places places;
    bool has_grown = false;
    do {
        places = find_places(code);
        Instruction *before = code->instructions;
        code->instructions = NULL;
        has_grown = false;
        for (size_t i = 0; i < arrlenu(before); i++) {
            has_grown |= add_reaching(code, before[i], places.of_instruction[i], &places);
        }
        arrfree(before);
    } while (has_grown);
    return places;
}

static const Operand *table_operand(const Instruction *instruction) {
    if (instruction->source.mode == MODE_TABLE) {
        return &instruction->source;
    }
    return instruction->destination.mode == MODE_TABLE ? &instruction->destination : NULL;
}

// Whether every reader reaches the table if it starts at `place`.
static bool is_within_reach(const Code *code, const Places *places, const PlanData *table,
                            int32_t place) {
    for (size_t i = 0; i < arrlenu(code->instructions); i++) {
        const Instruction *instruction = &code->instructions[i];
        const Operand *operand = table_operand(instruction);
        int32_t extension = places->of_instruction[i] + (instruction->opcode == OP_BTST ? 4 : 2);
        if (operand && operand->data == table &&
            !fits_signed((int64_t)place + operand->number - extension, 8)) {
            return false;
        }
    }
    return true;
}

static void add_once(const PlanData ***tables, const PlanData *table) {
    FOR_EACH (known, *tables) {
        if (*known == table) {
            return;
        }
    }
    arrput(*tables, table);
}

static void insert(Code *code, size_t at, Instruction instruction) {
    size_t after = arrlenu(code->instructions) - at;
    arrput(code->instructions, instruction);
    memmove(code->instructions + at + 1, code->instructions + at, after * sizeof instruction);
    code->instructions[at] = instruction;
}

// Smaller tables go nearer, so that they push the others least.
static void insert_table(Code *code, const PlanData *table) {
    size_t count = arrlenu(code->instructions), at = count;
    while (!table_operand(&code->instructions[at - 1]) ||
           table_operand(&code->instructions[at - 1])->data != table) {
        at--;
    }
    while (m68k_falls_through(&code->instructions[at - 1]) && at < count) {
        at++;
    }
    while (at < count && code->instructions[at].opcode == OP_TABLE &&
           code->instructions[at].source.data->size <= table->size) {
        at++;
    }
    insert(code, at, (Instruction){OP_TABLE, .source.data = table});
}

static bool leads_to_rare_code(const Code *code, size_t from, uint32_t label) {
    for (size_t i = from; i + 1 < arrlenu(code->instructions); i++) {
        if (code->instructions[i].opcode == OP_LABEL && code->instructions[i].label == label) {
            return code->instructions[i + 1].weight < RARE_WEIGHT;
        }
    }
    return false;
}

// A short branch that is not taken saves 4 cycles, so one to rare code beyond the table at `at`
// goes by way of a BRA in front of the table.
static void add_stepping_stones(Code *code, size_t at) {
    uint32_t distance = 0, target = UINT32_MAX, stone = 0;
    for (size_t i = at; i-- > 0 && distance < SHORT_REACH;
         distance += m68k_size(&code->instructions[i])) {
        Instruction branch = code->instructions[i];
        if (branch.opcode != OP_BRANCH || branch.condition == IF_ALWAYS ||
            branch.weight < RARE_WEIGHT || !leads_to_rare_code(code, at + 1, branch.label)) {
            continue;
        }
        if (branch.label != target) {
            target = branch.label;
            stone = code->label_count++;
            insert(code, at, (Instruction){OP_BRANCH, PLAN_BYTE, .label = target});
            insert(code, at, (Instruction){OP_LABEL, .label = stone});
        }
        code->instructions[i].label = stone;
    }
}

static void place_tables(Code *code) {
    const PlanData **tables = NULL;
    FOR_EACH (instruction, code->instructions) {
        if (table_operand(instruction)) {
            add_once(&tables, table_operand(instruction)->data);
        }
    }
    Places places = find_places(code);
    FOR_EACH (table, tables) {
        int32_t size = (int32_t)(*table)->size;
        if (arrlen(tables) > 1 && !code->leading_table && size <= LEADING_TABLE_LIMIT &&
            is_within_reach(code, &places, *table, -size)) {
            code->leading_table = *table;
        }
    }
    FOR_EACH (table, tables) {
        if (*table != code->leading_table) {
            insert_table(code, *table);
        }
    }
    arrfree(tables);
    for (size_t i = arrlenu(code->instructions); i-- > 1;) {
        if (code->instructions[i].opcode == OP_TABLE &&
            code->instructions[i - 1].opcode != OP_TABLE) {
            add_stepping_stones(code, i);
        }
    }
}

void m68k_lay_out(Code *code, const PlanData ***far_tables) {
    place_tables(code);
    Places places = size_branches(code);
    if (code->leading_table &&
        !is_within_reach(code, &places, code->leading_table, -leading_size(code))) {
        add_once(far_tables, code->leading_table);
    }
    for (size_t i = 0; i < arrlenu(code->instructions); i++) {
        const PlanData *table = code->instructions[i].source.data;
        if (code->instructions[i].opcode == OP_TABLE &&
            !is_within_reach(code, &places, table, places.of_instruction[i])) {
            add_once(far_tables, table);
        }
    }
    code->size += (uint32_t)leading_size(code);
}
