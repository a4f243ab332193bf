#include "codegen/ir/ir.h"

#include "base/array.h"

#include <strings.h>

void ir_walk(const IrStatement *block, void (*visit)(void *context, const IrStatement *statement),
             void *context) {
    FOR_EACH (statement, block) {
        visit(context, statement);
        if (statement->kind == IR_IF) {
            ir_walk(statement->branch.then, visit, context);
            ir_walk(statement->branch.otherwise, visit, context);
        } else if (statement->kind == IR_FOR) {
            ir_walk(statement->loop.body, visit, context);
        } else if (statement->kind == IR_BUILTIN) {
            ir_walk(statement->call->body, visit, context);
        } else if (statement->kind == IR_SLOT) {
            ir_walk(statement->slot.body, visit, context);
        } else if (statement->kind == IR_EVERY_FRAME) {
            ir_walk(statement->frames.body, visit, context);
        }
    }
}

void ir_collect_regions(const IrPixel *pixels, const IrRegion ***regions) {
    if (!pixels) {
        return;
    }
    if (pixels->kind == IR_PIXEL_REGION) {
        arrput(*regions, pixels->region);
    }
    for (size_t i = 0; i < ir_pixel_operand_count(pixels->kind); i++) {
        ir_collect_regions(pixels->operands[i], regions);
    }
}

static const char *const C_WORDS[] = {
    "main",     "alignas", "alignof",  "asm",        "auto",      "bool",           "break",
    "case",     "char",    "const",    "constexpr",  "continue",  "default",        "do",
    "double",   "else",    "enum",     "extern",     "false",     "float",          "for",
    "goto",     "if",      "inline",   "int",        "long",      "nullptr",        "register",
    "restrict", "return",  "short",    "signed",     "sizeof",    "static",         "static_assert",
    "struct",   "switch",  "true",     "typedef",    "typeof",    "thread_local",   "union",
    "unsigned", "void",    "volatile", "while",      "_Bool",     "_Complex",       "_Alignas",
    "_Alignof", "_Atomic", "_Generic", "_Imaginary", "_Noreturn", "_Static_assert", "_Thread_local",
};

static const char *const CPU_REGISTERS[] = {
    "sp",    "pc",    "sr",   "ccr",  "usp",  "ssp",  "msp",   "isp",  "vbr",  "sfc",
    "dfc",   "fp",    "cacr", "caar", "urp",  "srp",  "itt0",  "itt1", "dtt0", "dtt1",
    "mmusr", "buscr", "pcr",  "tc",   "fpcr", "fpsr", "fpiar", "zpc",
};

// What Motorola assemblers define themselves.
static const char *const ASSEMBLER_SYMBOLS[] = {"CARG", "NARG", "REPTN", "__FO", "__RS", "__SO"};

static bool is_cpu_register(const char *name) {
    const bool has_two =
        !strncasecmp(name, "fp", 2) || !strncasecmp(name, "za", 2) || !strncasecmp(name, "zd", 2);
    const size_t letters = has_two ? 2 : strspn(name, "adAD") > 0;
    bool is_register =
        letters && name[letters] >= '0' && name[letters] <= '7' && !name[letters + 1];
    for (size_t i = 0; i < COUNT_OF(CPU_REGISTERS); i++) {
        is_register |= strcasecmp(name, CPU_REGISTERS[i]) == 0;
    }
    return is_register;
}

const char *ir_symbol(Arena *arena, const IrProgram *program, const char *name) {
    bool is_taken = is_cpu_register(name) || strncmp(name, "BLITC_", strlen("BLITC_")) == 0;
    for (size_t i = 0; i < COUNT_OF(ASSEMBLER_SYMBOLS); i++) {
        is_taken |= strcmp(name, ASSEMBLER_SYMBOLS[i]) == 0;
    }
    for (size_t i = 0; i < COUNT_OF(C_WORDS); i++) {
        is_taken |= strcmp(name, C_WORDS[i]) == 0;
    }
    return is_taken ? arena_format(arena, "%s_%s", program->module, name) : name;
}
