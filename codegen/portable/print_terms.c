// Terms as C that means the same with an int of 16 bits or more, and draws no warning.
#include "codegen/portable/printer.h"

#include <inttypes.h>

typedef enum Level {
    LEVEL_CHOICE,
    LEVEL_LOGIC,
    LEVEL_BITS,
    LEVEL_COMPARISON,
    LEVEL_SHIFT,
    LEVEL_SUM,
    LEVEL_PRODUCT,
    LEVEL_TIGHT,
} Level;

typedef struct Infix {
    const char *spelling;
    Level level;
} Infix;

static const Infix INFIXES[TERM_KIND_COUNT] = {
    [TERM_ADD] = {"+", LEVEL_SUM},           [TERM_SUBTRACT] = {"-", LEVEL_SUM},
    [TERM_MULTIPLY] = {"*", LEVEL_PRODUCT},  [TERM_DIVIDE] = {"/", LEVEL_PRODUCT},
    [TERM_REMAINDER] = {"%", LEVEL_PRODUCT}, [TERM_AND] = {"&", LEVEL_BITS},
    [TERM_OR] = {"|", LEVEL_BITS},           [TERM_XOR] = {"^", LEVEL_BITS},
    [TERM_SHIFT_LEFT] = {"<<", LEVEL_SHIFT}, [TERM_SHIFT_RIGHT] = {">>", LEVEL_SHIFT},
    [TERM_EQUAL] = {"==", LEVEL_COMPARISON}, [TERM_NOT_EQUAL] = {"!=", LEVEL_COMPARISON},
    [TERM_LESS] = {"<", LEVEL_COMPARISON},   [TERM_LESS_EQUAL] = {"<=", LEVEL_COMPARISON},
    [TERM_BOTH] = {"&&", LEVEL_LOGIC},       [TERM_EITHER] = {"||", LEVEL_LOGIC},
    [TERM_CHOOSE] = {"?", LEVEL_CHOICE},
};

const char *printer_type(Printer *printer, TermType type) {
    static const char *const NAMES[] = {"long", "uint32_t", "uint64_t", "blitc_word"};
    printer->uses[HELPER_WORD] |= type == TERM_WORD;
    return NAMES[type];
}

const char *printer_unit_type(Arena *arena, const IrBuffer *buffer) {
    return arena_format(arena, "%sint%u_t", buffer->is_signed ? "" : "u", term_unit_bits(buffer));
}

const char *printer_group_name(size_t group) {
    static const char *const NAMES[GROUP_COUNT] = {"8", "16", "32", "_pair"};
    return NAMES[group];
}

size_t printer_group_of(const Term *load) {
    return load->kind == TERM_PAIR ? GROUP_PAIR : term_unit_bits(load->buffer) / 16;
}

// The helper that stands for an operation which C lacks, or leaves to the compiler.
static const char *helper_for(Printer *printer, const Term *term) {
    static const char *const NAMES[HELPER_COUNT] = {[HELPER_MINIMUM] = "min",
                                                    [HELPER_MAXIMUM] = "max",
                                                    [HELPER_ABSOLUTE] = "abs",
                                                    [HELPER_SHIFT_RIGHT] = "shift_right",
                                                    [HELPER_ROTATE_PAIR] = "rotate_pair",
                                                    [HELPER_ROTATE_WORD] = "rotate"};
    const bool shifts_sign =
        term->kind == TERM_SHIFT_RIGHT && term->type == TERM_LONG && term->operands[0]->low < 0;
    const Helper helper = term->kind == TERM_MINIMUM    ? HELPER_MINIMUM
                          : term->kind == TERM_MAXIMUM  ? HELPER_MAXIMUM
                          : term->kind == TERM_ABSOLUTE ? HELPER_ABSOLUTE
                          : shifts_sign                 ? HELPER_SHIFT_RIGHT
                          : term->kind != TERM_ROTATE   ? HELPER_COUNT
                          : term->type == TERM_WORD     ? HELPER_ROTATE_WORD
                                                        : HELPER_ROTATE_PAIR;
    if (helper == HELPER_COUNT) {
        return NULL;
    }
    printer->uses[helper] = true;
    return NAMES[helper];
}

// Whether C may give it the type int, in which it could overflow before it becomes a long.
static bool may_be_int(const Term *term) {
    if (term->kind == TERM_LOCAL) {
        return term->local->is_int;
    }
    if (term->kind == TERM_CHOOSE) {
        return may_be_int(term->operands[1]) && may_be_int(term->operands[2]);
    }
    if (term->kind < TERM_ADD || term->kind >= TERM_EQUAL) {
        return term->kind != TERM_CAST;
    }
    return may_be_int(term->operands[0]) && may_be_int(term->operands[1]);
}

static void print_bracketed(Printer *printer, const Term *term, bool needs_brackets) {
    text_append(printer->text, needs_brackets ? "(" : "");
    print_term(printer, term);
    text_append(printer->text, needs_brackets ? ")" : "");
}

static Level level_of(Printer *printer, const Term *term) {
    const bool is_infix = INFIXES[term->kind].spelling && !helper_for(printer, term);
    return is_infix ? INFIXES[term->kind].level : LEVEL_TIGHT;
}

void print_tight_term(Printer *printer, const Term *term) {
    print_bracketed(printer, term, level_of(printer, term) != LEVEL_TIGHT);
}

static void print_cast(Printer *printer, TermType type, const Term *term) {
    text_format(printer->text, "(%s)", printer_type(printer, type));
    print_tight_term(printer, term);
}

// Brackets are left out only where no compiler asks for them.
static void print_operand(Printer *printer, const Term *parent, const Term *operand,
                          bool is_first) {
    const Level outer = INFIXES[parent->kind].level, inner = level_of(printer, operand);
    const bool chains =
        is_first && inner == outer &&
        (outer >= LEVEL_SUM ||
         (operand->kind == parent->kind && outer != LEVEL_COMPARISON && outer != LEVEL_CHOICE));
    const bool is_plain = inner == LEVEL_TIGHT || (inner == LEVEL_PRODUCT && outer == LEVEL_SUM) ||
                          (inner >= LEVEL_SUM && outer == LEVEL_COMPARISON) ||
                          (inner == LEVEL_COMPARISON && outer <= LEVEL_LOGIC);
    const bool is_narrow_constant = operand->kind == TERM_CONSTANT &&
                                    operand->type == TERM_UINT32 &&
                                    (is_first || parent->kind == TERM_CHOOSE);
    if (operand->kind == TERM_UNIT || is_narrow_constant) {
        print_cast(printer, TERM_UINT32, operand);
    } else {
        print_bracketed(printer, operand, !chains && !is_plain);
    }
}

static void print_infix(Printer *printer, const Term *term) {
    const Term *a = term->operands[0], *b = term->operands[1];
    const char *spelling = INFIXES[term->kind].spelling;
    if (term->kind == TERM_ADD && term->type == TERM_LONG && b->kind == TERM_CONSTANT &&
        b->low < 0) {
        spelling = "-";
        b = term_long(printer->arena, -b->low);
    } else if (a->kind == TERM_CONSTANT &&
               (term->kind == TERM_LESS || term->kind == TERM_LESS_EQUAL)) {
        spelling = term->kind == TERM_LESS ? ">" : ">=";
        a = b;
        b = term->operands[0];
    }
    const bool may_overflow = term->low < INT16_MIN || term->high > INT16_MAX ||
                              INFIXES[term->kind].level == LEVEL_SHIFT ||
                              term->kind == TERM_REMAINDER;
    if (term->type == TERM_LONG && may_overflow && may_be_int(term)) {
        print_cast(printer, TERM_LONG, a);
    } else {
        print_operand(printer, term, a, true);
    }
    text_format(printer->text, " %s ", spelling);
    print_operand(printer, term, b, false);
}

static void print_choice(Printer *printer, const Term *term) {
    print_operand(printer, term, term->operands[0], true);
    text_append(printer->text, " ? ");
    print_operand(printer, term, term->operands[1], false);
    text_append(printer->text, " : ");
    print_operand(printer, term, term->operands[2], false);
}

static void print_constant(Printer *printer, const Term *term) {
    if (term->type == TERM_LONG) {
        text_format(printer->text, "%" PRId64, term->low);
    } else if (term->type == TERM_UINT32) {
        text_format(printer->text, "0x%" PRIx64 "u", (uint64_t)term->low);
    } else {
        text_format(printer->text, "(%s)0x%" PRIx64 "u", printer_type(printer, term->type),
                    (uint64_t)term->low);
    }
}

static void print_array(Printer *printer, const IrBuffer *buffer) {
    const char *name = printer->buffer_names[buffer->index];
    if (buffer->is_signed) {
        text_format(printer->text, "((%suint%u_t *)%s)", buffer->is_written ? "" : "const ",
                    term_unit_bits(buffer), name);
    } else {
        text_append(printer->text, name);
    }
}

void print_unit(Printer *printer, const Term *load) {
    print_array(printer, load->buffer);
    text_append(printer->text, "[");
    print_term(printer, load->operands[0]);
    text_append(printer->text, "]");
}

void print_address(Printer *printer, const Term *load) {
    text_append(printer->text, "&");
    print_unit(printer, load);
}

static void print_helper_call(Printer *printer, const char *helper, const Term *term) {
    text_format(printer->text, "blitc_%s(", helper);
    print_term(printer, term->operands[0]);
    if (term->operands[1]) {
        text_append(printer->text, ", ");
        print_term(printer, term->operands[1]);
    }
    text_append(printer->text, ")");
}

void print_term(Printer *printer, const Term *term) {
    const char *helper = helper_for(printer, term);
    switch (term->kind) {
    case TERM_CONSTANT:
        print_constant(printer, term);
        break;
    case TERM_LOCAL:
        text_append(printer->text, printer->local_names[term->local->index]);
        break;
    case TERM_HIDDEN:
        text_format(printer->text, "%s_hidden", printer->buffer_names[term->buffer->index]);
        break;
    case TERM_WORD_BITS:
        printer->uses[HELPER_WORD] = true;
        text_append(printer->text, "BLITC_WORD_BITS");
        break;
    case TERM_IS_LITTLE_ENDIAN:
        printer->uses[HELPER_IS_LITTLE_ENDIAN] = true;
        text_append(printer->text, "blitc_is_little_endian()");
        break;
    case TERM_UNIT:
        print_unit(printer, term);
        break;
    case TERM_PAIR:
    case TERM_UNITS:
        printer->loads[printer_group_of(term)] = true;
        text_format(printer->text, "blitc_load%s(", printer_group_name(printer_group_of(term)));
        print_address(printer, term);
        text_append(printer->text, ")");
        break;
    case TERM_CAST:
        print_cast(printer, term->type, term->operands[0]);
        break;
    case TERM_COMPLEMENT:
        text_append(printer->text, term->operands[0]->kind == TERM_UNIT ? "~(uint32_t)" : "~");
        print_tight_term(printer, term->operands[0]);
        break;
    case TERM_CHOOSE:
        print_choice(printer, term);
        break;
    default:
        helper ? print_helper_call(printer, helper, term) : print_infix(printer, term);
    }
}
