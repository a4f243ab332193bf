#include "cli/options.h"

#include "base/array.h"
#include "base/suggestion.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <unistd.h>

#define VERSION "0.1.0"

enum { FRAME_LIMIT = 100000 };

// Bits, in the order of SUBCOMMANDS.
enum { BUILD = 1, CHECK = 2, RUN = 4, PROFILE = 8, ASM = 16, DISASM = 32 };
enum { COMPILING = BUILD | CHECK | RUN | PROFILE, ALL = COMPILING | ASM | DISASM };

static const Subcommand SUBCOMMANDS[] = {
    {"build", command_build, "FILE.blit [FILE.s ...] -o OUT [-o OUT2 ...]",
     "compile, verify and write"},
    {"check", command_check, "FILE",
     "verify a .blit and run its tests, or check a copper list or a .fsb"},
    {"run", command_run, "FILE [-o OUT.png|OUT.gif]", "run in the simulator"},
    {"profile", command_profile, "FILE [-o OUT.html] [--json]",
     "show sizes, cycles and the frame's DMA"},
    {"asm", command_asm, "FILE.s [FILE.s ...] -o OUT", "assemble and link 68k sources"},
    {"disasm", command_disasm, "FILE [-o OUT]", "disassemble 68k code, a copper list or a .fsb"},
};

typedef enum OptionKind {
    OPTION_FLAG,   // sets a bool
    OPTION_STRING, // sets a string
    OPTION_LIST,   // appends to an stb_ds array of strings
    OPTION_DEFINE,
    OPTION_INCLUDE,
    OPTION_WARNING,
    OPTION_ORIGIN,
    OPTION_FRAMES,
    OPTION_VERIFY,
    OPTION_NO_VERIFY,
    OPTION_SYNTAX,
    OPTION_DIAGNOSTICS,
    OPTION_HELP,
    OPTION_VERSION,
} OptionKind;

typedef struct Option {
    const char *name;
    char letter;
    const char *operand; // NULL if it takes none; choices are joined by |
    uint32_t subcommands;
    OptionKind kind;
    size_t field;
    const char *about;
} Option;

#define FIELD(kind, name) OPTION_##kind, offsetof(Command, name)

// clang-format off
static const Option OPTIONS[] = {
    {"output", 'o', "FILE", ALL & ~CHECK, FIELD(LIST, output_paths), "its ending picks the kind; - is standard output"},
    {"emit", 0, "KIND", BUILD | DISASM, FIELD(STRING, emit), "the kind, whatever the ending; copper is the lists alone"},
    {"org", 0, "ADDRESS", ALL, OPTION_ORIGIN, 0, "where a flat image starts"},
    {"map", 0, "FILE", BUILD | ASM, FIELD(STRING, map), "write the symbols' addresses as JSON"},
    {"depfile", 0, "FILE", BUILD | ASM | RUN, FIELD(STRING, depfile), "write the files read as a rule for make or ninja"},
    {"format", 0, "bin|hunk|elf|exe|adf", BUILD | ASM | DISASM, FIELD(STRING, format), "the file format; build takes hunk or elf, for a .o"},
    {"syntax", 0, "motorola|gas", BUILD, OPTION_SYNTAX, 0, "the syntax of assembly output"},
    {"prefix", 0, "TEXT", BUILD, FIELD(STRING, build.symbol_prefix), "put this before every exported symbol"},
    {"section-prefix", 0, "TEXT", BUILD, FIELD(STRING, build.section_prefix), "start section names with this"},
    {"underscore", 0, NULL, BUILD, FIELD(FLAG, build.has_underscore_aliases), "also export each symbol as _name, for C"},
    {"clobber", 0, "REGISTERS", COMPILING, FIELD(STRING, build.clobbers), "more that routines may change, as d2-d3/a2"},
    {"verify", 0, "sample|full", BUILD | CHECK, OPTION_VERIFY, 0, "full tries every argument"},
    {"no-verify", 0, NULL, BUILD | RUN | PROFILE, OPTION_NO_VERIFY, 0, "skip verification"},
    {"dump-ir", 0, "[=STAGE]", COMPILING, FIELD(STRING, build.dump), "print a stage: ir, or the back end's plan"},
    {"frames", 0, "N", RUN | PROFILE | CHECK, OPTION_FRAMES, 0, "how many frames to run"},
    {"load", 0, "NAME=FILE", RUN | PROFILE, FIELD(LIST, loads), "fill a buffer with a file's bytes, or a .png's pixels"},
    {"call", 0, "'name(1, 2)'", RUN | PROFILE, FIELD(LIST, calls), "call a routine before the frames"},
    {"dump", 0, "NAME=FILE", RUN, FIELD(LIST, dumps), "write a buffer's bytes, or its pixels to a .png"},
    {"watch", 0, NULL, RUN, FIELD(FLAG, is_watching), "run again whenever an input changes"},
    {"json", 0, NULL, PROFILE, FIELD(FLAG, is_json), "print JSON"},
    {"label", 0, "NAME", CHECK | RUN | PROFILE | DISASM, FIELD(STRING, label), "where a hand-written copper list starts"},
    {"cpu", 0, "MODEL", ASM | DISASM, FIELD(STRING, cpu), "68000 to 68060"},
    {"listing", 0, "FILE", ASM, FIELD(STRING, listing), "write a listing with cycle counts"},
    {"shorten-branches", 0, NULL, ASM, FIELD(FLAG, shortens_branches), "give unsized branches their shortest form"},
    {"ignore-case", 0, NULL, ALL, FIELD(FLAG, build.ignores_case), "let names in assembly match in any letter case"},
    {"target", 0, "NAME", ALL, FIELD(STRING, build.target), "a built-in target, or a profile's .yaml file"},
    {"define", 'D', "NAME=VALUE", ALL, OPTION_DEFINE, 0, "set a constant"},
    {"include", 'I', "FOLDER", ALL, OPTION_INCLUDE, 0, "look here for includes and pictures"},
    {"warn", 'W', "NAME", ALL, OPTION_WARNING, 0, "NAME, no-NAME, error=NAME, error or all"},
    {"diagnostics", 0, "text|json", ALL, OPTION_DIAGNOSTICS, 0, "json prints one object a line"},
    {"quiet", 'q', NULL, ALL, FIELD(FLAG, build.is_quiet), "print errors and warnings only"},
    {"help", 'h', NULL, ALL, OPTION_HELP, 0, "print this help"},
    {"version", 0, NULL, ALL, OPTION_VERSION, 0, "print the version"},
};
// clang-format on

enum { FIRST_LONG_CODE = 256 };

static uint32_t bit_of(const Subcommand *subcommand) {
    return 1U << (subcommand - SUBCOMMANDS);
}

static void print_overview(FILE *stream) {
    fputs("blitc compiles blits, copper lists, c2p routines and FireStorm jobs, and verifies "
          "them.\n\n",
          stream);
    for (size_t i = 0; i < COUNT_OF(SUBCOMMANDS); i++) {
        fprintf(stream, "%s blitc %s %s\n           %s\n",
                i ? "      " : "usage:", SUBCOMMANDS[i].name, SUBCOMMANDS[i].operands,
                SUBCOMMANDS[i].about);
    }
    fputs(
        "\n`blitc SUBCOMMAND --help` lists its options, and `blitc --warnings` the names for -W.\n",
        stream);
}

static void print_help(Arena *arena, const Subcommand *subcommand) {
    printf("usage: blitc %s %s\n  %s\n\n", subcommand->name, subcommand->operands,
           subcommand->about);
    for (const Option *option = OPTIONS; option < OPTIONS + COUNT_OF(OPTIONS); option++) {
        const char *operand = option->operand ? option->operand : "";
        const char *form = option->letter ? arena_format(arena, "-%c, --%s %s", option->letter,
                                                         option->name, operand)
                                          : arena_format(arena, "--%s%s%s", option->name,
                                                         operand[0] == '[' ? "" : " ", operand);
        if (option->subcommands & bit_of(subcommand)) {
            printf("  %-30s %s\n", form, option->about);
        }
    }
}

static bool read_number(const char *text, uint32_t low, uint32_t high, uint32_t *number) {
    const char *digits = text + (text[0] == '$');
    char *end = NULL;
    errno = 0;
    const unsigned long long value =
        strtoull(digits, &end, digits != text || strncmp(text, "0x", 2) == 0 ? 16 : 10);
    *number = (uint32_t)value;
    return isxdigit((uint8_t)digits[0]) && !errno && !*end && value >= low && value <= high;
}

static bool is_among_choices(const char *word, const char *choices) {
    for (const char *at = choices; *at; at += strcspn(at, "|"), at += *at == '|') {
        if (strlen(word) == strcspn(at, "|") && strncmp(at, word, strlen(word)) == 0) {
            return true;
        }
    }
    return false;
}

static bool is_definition(const char *text) {
    const size_t length =
        strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
    return length > 0 && !isdigit((uint8_t)text[0]) && (text[length] == 0 || text[length] == '=');
}

// False if the operand is not of the option's form.
static bool apply(Command *command, const Option *option, const char *operand) {
    void *field = (char *)command + option->field;
    switch (option->kind) {
    case OPTION_FLAG:
        *(bool *)field = true;
        return true;
    case OPTION_STRING:
        *(const char **)field = operand ? operand : "ir";
        return true;
    case OPTION_LIST:
        arrput(*(const char ***)field, operand);
        return operand[0] && (!strchr(option->operand, '=') || strchr(operand + 1, '='));
    case OPTION_DEFINE:
        arrput(command->build.defines, operand);
        return is_definition(operand);
    case OPTION_INCLUDE:
        arrput(command->files->include_folders, operand);
        return true;
    case OPTION_WARNING:
        return diagnostics_configure(command->diagnostics, operand);
    case OPTION_ORIGIN:
        command->build.has_origin = true;
        return read_number(operand, 0, UINT32_MAX, &command->build.origin);
    case OPTION_FRAMES:
        command->has_frames = true;
        return read_number(operand, 0, FRAME_LIMIT, &command->frames);
    case OPTION_VERIFY:
        command->build.verify = strcmp(operand, "full") == 0 ? VERIFY_FULL : VERIFY_SAMPLE;
        return true;
    case OPTION_NO_VERIFY:
        command->build.verify = VERIFY_NONE;
        return true;
    case OPTION_SYNTAX:
        command->build.is_gas_syntax = strcmp(operand, "gas") == 0;
        return true;
    default:
        command->style = strcmp(operand, "json") == 0 ? DIAGNOSTICS_JSON : command->style;
        return true;
    }
}

static ExitStatus reject_operand(const Option *option, const char *operand) {
    if (option->kind == OPTION_FRAMES) {
        return command_usage_error("--frames takes a number up to %d, not '%s'", FRAME_LIMIT,
                                   operand);
    }
    if (option->kind != OPTION_WARNING) {
        return command_usage_error("--%s takes %s, not '%s'", option->name, option->operand,
                                   operand);
    }
    return command_usage_error("-W%s names no warning; `blitc --warnings` lists them", operand);
}

static ExitStatus reject_word(const char *word, bool lacks_operand) {
    Suggestion suggestion = {.wanted = word + strspn(word, "-")};
    for (size_t i = 0; i < COUNT_OF(OPTIONS); i++) {
        suggestion_consider(&suggestion, OPTIONS[i].name);
    }
    return lacks_operand ? command_usage_error("%s needs a value", word)
           : suggestion.best
               ? command_usage_error("unknown option %s; did you mean --%s?", word, suggestion.best)
               : command_usage_error("unknown option %s", word);
}

// The next option of the command line, or NULL: at its end *code is -1.
static const Option *next_option(int count, char **words, int *code) {
    struct option longs[COUNT_OF(OPTIONS) + 1] = {{0}};
    char letters[2 * COUNT_OF(OPTIONS) + 3] = "-:"; // operands come in their place, as code 1
    for (size_t i = 0, end = strlen(letters); i < COUNT_OF(OPTIONS); i++) {
        const Option *option = &OPTIONS[i];
        const int operand = !option->operand            ? no_argument
                            : option->operand[0] == '[' ? optional_argument
                                                        : required_argument;
        longs[i] = (struct option){option->name, operand, NULL,
                                   option->letter ? option->letter : FIRST_LONG_CODE + (int)i};
        if (option->letter) {
            end += (size_t)snprintf(letters + end, 3, "%c%s", option->letter,
                                    option->operand ? ":" : "");
        }
    }
    *code = getopt_long(count, words, letters, longs, NULL);
    for (size_t i = 0; i < COUNT_OF(OPTIONS); i++) {
        if (longs[i].val == *code) {
            return &OPTIONS[i];
        }
    }
    return NULL;
}

static void add_operand(Command *command, const char *word) {
    const bool is_stage = strcmp(word, "ir") == 0 || strcmp(word, "plan") == 0;
    if (command->build.dump && is_stage) {
        command->build.dump = word; // --dump-ir STAGE, written with a space
    } else if (!command->build.path) {
        command->build.path = word;
    } else if (path_has_ending(word, ".blit") && !path_has_ending(command->build.path, ".blit")) {
        arrput(command->build.linked_paths, command->build.path);
        command->build.path = word;
    } else {
        arrput(command->build.linked_paths, word);
    }
}

static ExitStatus check_operands(const Command *command, const Subcommand *subcommand) {
    if (!command->build.path) {
        return command_usage_error("%s needs a file", subcommand->name);
    }
    if (bit_of(subcommand) == ASM) {
        return EXIT_STATUS_SUCCESS; // every operand is a source, whatever its ending
    }
    const bool can_link = bit_of(subcommand) & COMPILING && !command_has_foreign_list(command);
    FOR_EACH (path, command->build.linked_paths) {
        if (!can_link || !(path_has_ending(*path, ".s") || path_has_ending(*path, ".asm") ||
                           path_has_ending(*path, ".o"))) {
            return command_usage_error("%s takes one file%s, so '%s' is one too many",
                                       subcommand->name,
                                       can_link ? " besides .s and .o files to link" : "", *path);
        }
    }
    return EXIT_STATUS_SUCCESS;
}

// False if there is nothing to run.
static bool read_options(Command *command, const Subcommand *subcommand, int count, char **words,
                         ExitStatus *status) {
    optind = 0; // 0 also makes getopt forget an earlier command line
    for (int code = 0; code != -1 && *status == EXIT_STATUS_SUCCESS;) {
        const Option *option = next_option(count, words, &code);
        if (code == 1) {
            add_operand(command, optarg);
        } else if (!option) {
            const char *letter = arena_format(command->arena, "-%c", optopt);
            *status = code == -1
                          ? *status
                          : reject_word(optopt > 0 && optopt < FIRST_LONG_CODE ? letter
                                                                               : words[optind - 1],
                                        code == ':');
        } else if (!(option->subcommands & bit_of(subcommand))) {
            *status = command_usage_error("%s does not take --%s", subcommand->name, option->name);
        } else if (option->kind == OPTION_HELP) {
            print_help(command->arena, subcommand);
            return false;
        } else if (option->kind == OPTION_VERSION) {
            puts("blitc " VERSION);
            return false;
        } else if ((option->operand && strchr(option->operand, '|') &&
                    !is_among_choices(optarg, option->operand)) ||
                   !apply(command, option, optarg)) {
            *status = reject_operand(option, optarg);
        }
    }
    for (; optind < count && *status == EXIT_STATUS_SUCCESS; optind++) {
        add_operand(command, words[optind]); // those after --
    }
    *status = *status == EXIT_STATUS_SUCCESS ? check_operands(command, subcommand) : *status;
    return *status == EXIT_STATUS_SUCCESS;
}

const Subcommand *options_parse(Command *command, int count, char **words, ExitStatus *status) {
    const char *first = count > 1 ? words[1] : "";
    Suggestion suggestion = {.wanted = first};
    *status = EXIT_STATUS_SUCCESS;
    command->style =
        isatty(STDERR_FILENO) && !getenv("NO_COLOR") ? DIAGNOSTICS_COLORED : DIAGNOSTICS_PLAIN;
    for (size_t i = 0; i < COUNT_OF(SUBCOMMANDS); i++) {
        if (strcmp(SUBCOMMANDS[i].name, first) == 0) {
            return read_options(command, &SUBCOMMANDS[i], count - 1, words + 1, status)
                       ? &SUBCOMMANDS[i]
                       : NULL;
        }
        suggestion_consider(&suggestion, SUBCOMMANDS[i].name);
    }
    if (strcmp(first, "--version") == 0) {
        puts("blitc " VERSION);
    } else if (strcmp(first, "--warnings") == 0) {
        diagnostics_print_names(command->diagnostics, stdout);
    } else if (is_among_choices(first, "--help|-h|help") || count <= 1) {
        print_overview(count > 1 ? stdout : stderr);
        *status = count > 1 ? EXIT_STATUS_SUCCESS : EXIT_STATUS_USAGE;
    } else {
        *status =
            suggestion.best
                ? command_usage_error("unknown subcommand '%s'; did you mean %s?", first,
                                      suggestion.best)
                : command_usage_error("'%s' is no subcommand, and one must come first", first);
    }
    return NULL;
}
