// Runs XY-2000 assembly text. CMP sets the carry when its first operand is not below its second,
// as the published pixel routine relies on. Only CMP's flags are kept.
#include "base/array.h"
#include "runtime/sim/ppu/ppu.h"

#include <stdlib.h>

typedef enum Opcode {
    OP_LOAD,
    OP_STORE,
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_AND,
    OP_HALVE,
    OP_COMPARE,
    OP_JUMP,
    OP_JUMP_IF_CARRY,
    OP_JUMP_IF_NOT_ZERO,
    OP_CALL,
    OP_RETURN,
    OP_INTERRUPT,
    OP_PIXEL,
    OP_LINE,
    OP_COPY,
    OP_DATA, // never to be run
} Opcode;

typedef struct Label {
    const char *key;
    size_t instruction;
    bool is_defined;
    uint16_t word; // that it stands before, for [@label]
} Label;

typedef enum OperandKind {
    OPERAND_NONE,
    OPERAND_REGISTER,
    OPERAND_NUMBER,
    OPERAND_LABEL,
    OPERAND_WORD
} OperandKind;

typedef struct Operand {
    OperandKind kind;
    int32_t value; // a register's letter, a number, or a label's index
} Operand;

typedef struct Instruction {
    Opcode opcode;
    Operand first, second;
} Instruction;

struct PpuAssembly {
    Ppu *ppu;
    Label *labels;             // stb_ds map
    Instruction *instructions; // stb_ds array
    int64_t data_address;      // 0 among the code
    uint16_t registers[128];   // by letter
    bool is_carry, is_zero;
};

static bool is_register(const char *text) {
    return text[0] && !text[1] && strchr(PPU_REGISTERS, text[0]);
}

static int32_t label_index(PpuAssembly *program, const char *name) {
    if (shgeti(program->labels, name) < 0) {
        shputs(program->labels, (Label){.key = name});
    }
    return (int32_t)shgeti(program->labels, name);
}

static int32_t parse_number(PpuAssembly *program, const char *text) {
    char *end;
    const long value = strtol(text + 1, &end, text[0] == '$' ? 16 : 10);
    if ((text[0] != '$' && text[0] != '#') || end == text + 1 || *end) {
        ppu_fail(program->ppu, "'%s' is no operand", text);
    }
    return (int32_t)value;
}

static Operand parse_operand(PpuAssembly *program, char *text) {
    if (!text) {
        return (Operand){0};
    }
    if (is_register(text)) {
        return (Operand){OPERAND_REGISTER, text[0]};
    }
    const size_t length = strlen(text);
    if (strncmp(text, "[@", 2) == 0 && text[length - 1] == ']') {
        text[length - 1] = '\0';
        return (Operand){OPERAND_WORD, label_index(program, text + 2)};
    }
    return text[0] == '@' ? (Operand){OPERAND_LABEL, label_index(program, text + 1)}
                          : (Operand){OPERAND_NUMBER, parse_number(program, text)};
}

static char *next_word(char **rest) {
    return strtok_r(NULL, " ,", rest);
}

static void parse_instruction(PpuAssembly *program, char *name, char **rest) {
    const char *const *words = program->ppu->profile->words;
    enum { R = 1 << OPERAND_REGISTER, N = 1 << OPERAND_NUMBER, L = 1 << OPERAND_LABEL };
    enum { W = 1 << OPERAND_WORD, NO = 1 << OPERAND_NONE };
    const struct {
        const char *name;
        int first, second;
    } forms[] = {
        [OP_LOAD] = {"LD", R, N | W},
        [OP_STORE] = {"ST", R, W},
        [OP_ADD] = {"ADD", R, R | N},
        [OP_SUBTRACT] = {words[PPU_SUBTRACT], R, R | N},
        [OP_MULTIPLY] = {"MUL", R, R},
        [OP_AND] = {"AND", R, R},
        [OP_HALVE] = {"SHR", R, NO},
        [OP_COMPARE] = {"CMP", R, R},
        [OP_JUMP] = {words[PPU_JUMP], L, NO},
        [OP_JUMP_IF_CARRY] = {"JC", L, NO},
        [OP_JUMP_IF_NOT_ZERO] = {"JNZ", L, NO},
        [OP_CALL] = {words[PPU_CALL], L, NO},
        [OP_RETURN] = {"RET", NO, NO},
        [OP_INTERRUPT] = {"INT", N, NO},
        [OP_PIXEL] = {"PPIXEL", NO, NO},
        [OP_LINE] = {"PLINE", NO, NO},
        [OP_COPY] = {"MEMCOPY", NO, NO},
    };
    const bool names_register =
        (strncmp(name, "LD", 2) == 0 || strncmp(name, "ST", 2) == 0) && is_register(name + 2);
    const Operand first = parse_operand(program, names_register ? name + 2 : next_word(rest));
    const Operand second = parse_operand(program, next_word(rest));
    name[2] = names_register ? '\0' : name[2];
    for (Opcode opcode = 0; opcode < COUNT_OF(forms); opcode++) {
        if (strcmp(name, forms[opcode].name) == 0 && forms[opcode].first >> first.kind & 1 &&
            forms[opcode].second >> second.kind & 1 && !next_word(rest)) {
            arrput(program->instructions, ((Instruction){opcode, first, second}));
            return;
        }
    }
    ppu_fail(program->ppu, "'%s' is no instruction with these operands", name);
}

static void parse_line(PpuAssembly *program, char *line) {
    const char *const *words = program->ppu->profile->words;
    char *rest;
    line[strcspn(line, ";")] = '\0';
    char *word = strtok_r(line, " ", &rest);
    if (word && word[strlen(word) - 1] == ':') {
        word[strlen(word) - 1] = '\0';
        const int32_t index = label_index(program, word);
        if (program->labels[index].is_defined) {
            ppu_fail(program->ppu, "the label '%s' is defined twice", word);
        }
        program->labels[index] = (Label){word, arrlenu(program->instructions), .is_defined = true};
        word = next_word(&rest);
    }
    if (word && strcmp(word, words[PPU_ORIGIN]) == 0) {
        program->data_address = parse_operand(program, next_word(&rest)).value;
    } else if (word && strcmp(word, words[PPU_BYTES]) == 0) {
        arrput(program->instructions, (Instruction){.opcode = OP_DATA});
        while (program->data_address && (word = next_word(&rest))) {
            ppu_poke(program->ppu, program->data_address++, parse_number(program, word));
        }
    } else if (word) {
        parse_instruction(program, word, &rest);
    }
}

PpuAssembly *ppu_assembly_load(Arena *arena, Ppu *ppu, const char *text) {
    PpuAssembly *program = ARENA_NEW(arena, PpuAssembly);
    program->ppu = ppu;
    ARENA_OWN_MAP(arena, program->labels);
    ARENA_OWN_ARRAY(arena, program->instructions);
    char *rest, *copy = arena_string(arena, text, strlen(text));
    for (char *line = strtok_r(copy, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        parse_line(program, line);
    }
    arrput(program->instructions, (Instruction){.opcode = OP_DATA});
    for (ptrdiff_t i = 0; i < shlen(program->labels); i++) {
        if (!program->labels[i].is_defined) {
            ppu_fail(ppu, "the label '%s' is not defined", program->labels[i].key);
        }
    }
    return program;
}

uint16_t *ppu_assembly_register(PpuAssembly *program, char letter) {
    return &program->registers[(size_t)letter];
}

static void call_ppu(PpuAssembly *program, void (*function)(Ppu *, const int32_t *),
                     const char *registers) {
    int32_t arguments[5];
    for (size_t i = 0; registers[i]; i++) {
        const uint16_t value = *ppu_assembly_register(program, registers[i]);
        arguments[i] = function == ppu_copy ? value : (value ^ 0x8000) - 0x8000;
    }
    function(program->ppu, arguments);
}

static void calculate(PpuAssembly *program, const Instruction *instruction) {
    const Operand second = instruction->second;
    uint16_t *first = &program->registers[instruction->first.value];
    const uint32_t value = second.kind == OPERAND_REGISTER ? program->registers[second.value]
                           : second.kind == OPERAND_WORD   ? program->labels[second.value].word
                                                           : (uint16_t)second.value;
    switch (instruction->opcode) {
    case OP_STORE:
        program->labels[second.value].word = *first;
        break;
    case OP_COMPARE:
        program->is_carry = *first >= value;
        program->is_zero = *first == value;
        break;
    default: {
        const uint32_t results[] = {[OP_LOAD] = value,
                                    [OP_ADD] = *first + value,
                                    [OP_SUBTRACT] = *first - value,
                                    [OP_MULTIPLY] = *first * value,
                                    [OP_AND] = *first & value,
                                    [OP_HALVE] = *first / 2U};
        *first = (uint16_t)results[instruction->opcode];
    }
    }
}

static void act(PpuAssembly *program, const Instruction *instruction) {
    const PpuProfile *profile = program->ppu->profile;
    if (instruction->opcode <= OP_COMPARE) {
        calculate(program, instruction);
    } else if (instruction->opcode == OP_LINE) {
        call_ppu(program, ppu_line, profile->line_registers);
    } else if (instruction->opcode == OP_COPY) {
        call_ppu(program, ppu_copy, profile->copy_registers);
    } else if (instruction->opcode == OP_PIXEL ||
               (instruction->opcode == OP_INTERRUPT && instruction->first.value == PPU_INTERRUPT &&
                program->registers['A'] == PPU_PLOT_PIXEL)) {
        call_ppu(program, ppu_pixel, PPU_PIXEL_REGISTERS);
    } else {
        ppu_fail(program->ppu, "the code runs into data, or makes an unknown INT call");
    }
}

void ppu_assembly_call(PpuAssembly *program, const char *label) {
    const int32_t entry = label_index(program, label);
    size_t next = program->labels[entry].instruction, stack[PPU_STACK_LIMIT], depth = 0;
    for (int32_t steps = 0; !program->ppu->fault[0]; steps++) {
        const Instruction *instruction = &program->instructions[next++];
        const Opcode opcode = instruction->opcode;
        if (!program->labels[entry].is_defined || steps == PPU_STEP_LIMIT ||
            depth == PPU_STACK_LIMIT) {
            ppu_fail(program->ppu, "'%s' is missing, or runs too long or too deep", label);
        } else if (opcode == OP_RETURN) {
            if (depth == 0) {
                return;
            }
            next = stack[--depth];
        } else if (instruction->first.kind != OPERAND_LABEL) {
            act(program, instruction);
        } else if (opcode == OP_JUMP_IF_CARRY
                       ? program->is_carry
                       : opcode != OP_JUMP_IF_NOT_ZERO || !program->is_zero) {
            stack[depth] = next;
            depth += opcode == OP_CALL;
            next = program->labels[instruction->first.value].instruction;
        }
    }
}
