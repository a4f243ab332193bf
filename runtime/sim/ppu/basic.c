// Runs BASIC text of the classic kind: numbered lines, real numbers, and -1 for truth.
#include "base/array.h"
#include "runtime/sim/ppu/ppu.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

enum { NAME_LIMIT = 15 };

typedef struct Line {
    int32_t number;
    const char *text;
} Line;

typedef struct Place {
    size_t line;
    const char *at;
} Place;

typedef struct Variable {
    char *key;
    double value;
} Variable;

typedef struct Loop {
    Place body;
    double last;
} Loop;

struct PpuBasic {
    Ppu *ppu;
    Line *lines;         // stb_ds array
    Variable *variables; // stb_ds map
    Place place, data;
    Loop loop; // they do not nest
    Place stack[PPU_STACK_LIMIT];
    size_t depth;
};

PpuBasic *ppu_basic_load(Arena *arena, Ppu *ppu, const char *text) {
    PpuBasic *program = ARENA_NEW(arena, PpuBasic);
    program->ppu = ppu;
    sh_new_arena(program->variables);
    ARENA_OWN_MAP(arena, program->variables);
    ARENA_OWN_ARRAY(arena, program->lines);
    char *rest, *copy = arena_string(arena, text, strlen(text));
    for (char *line = strtok_r(copy, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        const int32_t number = (int32_t)strtol(line, &line, 10);
        if (number <= (program->lines ? arrlast(program->lines).number : 0)) {
            ppu_fail(ppu, "line %d is out of order", number);
        }
        arrput(program->lines, ((Line){number, line}));
    }
    return program;
}

double *ppu_basic_variable(PpuBasic *program, const char *name) {
    if (shgeti(program->variables, name) < 0) {
        shput(program->variables, name, NAN);
    }
    return &shgetp(program->variables, name)->value;
}

static void fail(PpuBasic *program, const char *reason) {
    ppu_fail(program->ppu, "%s in line %d", reason, program->lines[program->place.line].number);
}

static bool accept_at(Place *place, const char *word) {
    while (*place->at == ' ') {
        place->at++;
    }
    const size_t length = *place->at == *word ? strlen(word) : 0;
    const bool matches =
        length && strncmp(place->at, word, length) == 0 &&
        !(isalpha((unsigned char)*word) && isalpha((unsigned char)place->at[length]));
    place->at += matches ? length : 0;
    return matches;
}

static bool accept(PpuBasic *program, const char *word) {
    return accept_at(&program->place, word);
}

static void expect(PpuBasic *program, const char *word) {
    if (!accept(program, word)) {
        fail(program, "a syntax error");
    }
}

static void read_name(PpuBasic *program, char name[NAME_LIMIT + 1]) {
    size_t length = 0;
    accept(program, " ");
    while (isalnum((unsigned char)*program->place.at) && length < NAME_LIMIT) {
        name[length++] = *program->place.at++;
    }
    name[length] = '\0';
    if (!isalpha((unsigned char)name[0])) {
        fail(program, "a syntax error");
    }
}

static double read_number(Place *place) {
    char *end;
    const long value = strtol(place->at, &end, 10);
    const bool is_number = end != place->at;
    place->at = end;
    return is_number ? (double)value : NAN;
}

static double expression(PpuBasic *program);

static double factor(PpuBasic *program) {
    if (accept(program, "-")) {
        return -factor(program);
    }
    const bool is_floored = accept(program, "INT");
    if (accept(program, "(")) {
        const double value = expression(program);
        expect(program, ")");
        return is_floored ? floor(value) : value;
    }
    if (isdigit((unsigned char)*program->place.at)) {
        return read_number(&program->place);
    }
    char name[NAME_LIMIT + 1];
    read_name(program, name);
    const double value = *ppu_basic_variable(program, name);
    if (isnan(value)) {
        fail(program, "a variable is read before it is set");
    }
    return value;
}

static double product(PpuBasic *program) {
    double value = factor(program);
    for (bool multiplies; (multiplies = accept(program, "*")) || accept(program, "/");) {
        value = multiplies ? value * factor(program) : value / factor(program);
    }
    return value;
}

static double sum(PpuBasic *program) {
    double value = product(program);
    for (bool adds; (adds = accept(program, "+")) || accept(program, "-");) {
        value += adds ? product(program) : -product(program);
    }
    return value;
}

static double comparison(PpuBasic *program) {
    const double value = sum(program);
    return accept(program, ">=")   ? -(value >= sum(program))
           : accept(program, "<>") ? -(value != sum(program))
           : accept(program, "=")  ? -(value == sum(program))
                                   : value;
}

static int32_t whole(PpuBasic *program, double value, int32_t high) {
    if (!(value >= INT16_MIN && value <= high) || value != floor(value)) {
        fail(program, "a number is out of range");
        return 0;
    }
    return (int32_t)value;
}

static double expression(PpuBasic *program) {
    double value = comparison(program);
    while (accept(program, "AND")) {
        const int32_t mask = whole(program, comparison(program), INT16_MAX);
        value = whole(program, value, INT16_MAX) & mask;
    }
    return value;
}

static int compare_lines(const void *a, const void *b) {
    return ((const Line *)a)->number - ((const Line *)b)->number;
}

static Place find_line(PpuBasic *program, double number) {
    const Line wanted = {.number = whole(program, number, UINT16_MAX)};
    const Line *line =
        bsearch(&wanted, program->lines, arrlenu(program->lines), sizeof wanted, compare_lines);
    if (!line) {
        fail(program, "a line is missing");
        line = program->lines;
    }
    return (Place){(size_t)(line - program->lines), line->text};
}

static double read_datum(PpuBasic *program) {
    Place *data = &program->data;
    while (!accept_at(data, ",") && !accept_at(data, "DATA")) {
        if (data->line + 1 == arrlenu(program->lines)) {
            fail(program, "the DATA runs out");
            return 0;
        }
        data->at = program->lines[++data->line].text;
    }
    return read_number(data);
}

static void run_read(PpuBasic *program) {
    do {
        char name[NAME_LIMIT + 1];
        read_name(program, name);
        *ppu_basic_variable(program, name) = read_datum(program);
    } while (accept(program, ","));
}

static void run_assignment(PpuBasic *program) {
    char name[NAME_LIMIT + 1];
    read_name(program, name);
    expect(program, "=");
    const double value = expression(program);
    *ppu_basic_variable(program, name) = value;
}

static void run_next(PpuBasic *program) {
    char name[NAME_LIMIT + 1];
    read_name(program, name);
    if (++*ppu_basic_variable(program, name) <= program->loop.last) {
        program->place = program->loop.body;
    }
}

static void poke(Ppu *ppu, const int32_t *arguments) {
    ppu_poke(ppu, (int64_t)arguments[0] * PPU_BANK_SIZE + arguments[1], arguments[2]);
}

static bool run_ppu_command(PpuBasic *program) {
    static const struct {
        PpuWord word;
        size_t count;
        int32_t high;
        void (*function)(Ppu *ppu, const int32_t *arguments);
    } COMMANDS[] = {{PPU_BASIC_PIXEL, 3, INT16_MAX, ppu_pixel},
                    {PPU_BASIC_LINE, 5, INT16_MAX, ppu_line},
                    {PPU_BASIC_COPY, 5, UINT16_MAX, ppu_copy},
                    {PPU_BASIC_POKE, 3, UINT16_MAX, poke}};
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
        if (accept(program, program->ppu->profile->words[COMMANDS[i].word])) {
            int32_t arguments[5];
            for (size_t at = 0; at < COMMANDS[i].count; at++) {
                if (at > 0) {
                    expect(program, ",");
                }
                arguments[at] = whole(program, expression(program), COMMANDS[i].high);
            }
            COMMANDS[i].function(program->ppu, arguments);
            return true;
        }
    }
    return false;
}

static void skip_line(PpuBasic *program) {
    program->place.at += strlen(program->place.at);
}

static void go_sub(PpuBasic *program, Place destination) {
    if (program->depth == PPU_STACK_LIMIT) {
        fail(program, "the calls are too deep");
        return;
    }
    program->stack[program->depth++] = program->place;
    program->place = destination;
}

static void run_statement(PpuBasic *program) {
    if (accept(program, "REM") || accept(program, "DATA")) {
        skip_line(program);
    } else if (accept(program, "IF")) {
        const bool holds = expression(program) != 0;
        expect(program, "THEN");
        holds ? (void)0 : skip_line(program);
    } else if (accept(program, "GOTO")) {
        program->place = find_line(program, read_number(&program->place));
    } else if (accept(program, "GOSUB")) {
        go_sub(program, find_line(program, read_number(&program->place)));
    } else if (accept(program, "RETURN")) {
        program->place = program->stack[--program->depth];
    } else if (accept(program, "RESTORE")) {
        program->data = find_line(program, read_number(&program->place));
    } else if (accept(program, "READ")) {
        run_read(program);
    } else if (accept(program, "FOR")) {
        run_assignment(program);
        expect(program, "TO");
        program->loop.last = expression(program);
        program->loop.body = program->place;
    } else if (accept(program, "NEXT")) {
        run_next(program);
    } else if (!run_ppu_command(program)) {
        run_assignment(program);
    }
}

void ppu_basic_call(PpuBasic *program, int32_t line_number) {
    Place *place = &program->place;
    program->data = *place = (Place){0, program->lines[0].text};
    program->depth = 0;
    go_sub(program, find_line(program, line_number));
    for (int32_t steps = 0; program->depth > 0 && !program->ppu->fault[0]; steps++) {
        accept(program, ":");
        if (steps == PPU_STEP_LIMIT ||
            (!*place->at && place->line + 1 == arrlenu(program->lines))) {
            fail(program, "the subroutine does not return");
        } else if (!*place->at) {
            place->at = program->lines[++place->line].text;
        } else {
            run_statement(program);
        }
    }
}
