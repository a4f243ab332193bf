// The state of one assembly, shared by the files of this folder.
//
// The source is read from top to bottom once for each pass. A name that is used above its
// definition has the value that the pass before gave it. The first pass that changes no such value
// is the last, and only its bytes and diagnostics count.
#pragma once

#include "asm/assembler.h"
#include "asm/instructions.h"
#include "base/array.h"
#include "base/text.h"

enum {
    SUGGESTION_LIMIT = 10000, // names that "did you mean" looks through
    REPORT_LIMIT = 1000,
    NESTING_LIMIT = 1000, // includes, macro calls and repeats, together
    CONDITION_LIMIT = 10000,
    NAME_LIMIT = 255,
    LINE_LIMIT = 1024 * 1024,
    ARGUMENT_LIMIT = 35,
    WORK_OF_CALL = 32, // see asm_spend
    SECTION_COUNT_LIMIT = 1000,
    SYMBOL_LIMIT = 1000 * 1000,
    RELOCATION_LIMIT = 4 * 1000 * 1000,
};

typedef struct Assembly Assembly;

typedef enum SymbolKind {
    SYMBOL_LABEL,
    SYMBOL_CONSTANT,
    SYMBOL_VARIABLE,
    SYMBOL_REGISTER,
    SYMBOL_LIST,
} SymbolKind;

typedef struct Symbol {
    const char *name;              // as it was first spelt
    const AsmDefinition *fallback; // of AsmOptions.defaults
    int32_t index;
    SymbolKind kind;
    Value value;
    Value assumed; // what uses above the definition saw in this pass
    bool is_defined;
    bool is_assumed;
    bool is_local;
    bool is_built_in;
    bool is_exported;
    bool may_be_imported;
    Position position;
} Symbol;

typedef struct Section {
    AsmSection header; // without its arrays
    uint8_t *bytes;
    AsmRelocation *relocations;
    AsmLine *lines;
    bool has_labels;
    bool is_target;  // of a relocation
    bool is_dropped; // made by `offset`
} Section;

// Whole lines of a source.
typedef struct Block {
    const Source *source;
    uint32_t start;
    uint32_t end;
} Block;

typedef struct Macro {
    Block body;
    uint32_t pass_number; // it is unknown until this pass reaches it
    const char *trail_text;
} Macro;

typedef struct MacroCall {
    char *characters;                   // stb_ds array that holds the arguments
    Span arguments[ARGUMENT_LIMIT + 1]; // the first is the size
    uint32_t count;
    uint32_t unique;
} MacroCall;

// Lines being read: a file, a macro's body or a repeated block.
typedef struct Frame {
    Block block;
    uint32_t cursor;
    MacroCall *call; // whose arguments the lines see
    bool is_macro;
    bool is_repeat;
    bool is_expansion;      // counts against the limit on work
    ptrdiff_t repeat_frame; // the innermost, or 0
    int32_t repeats;
    int32_t repeat_number;
    Symbol *counter;
    size_t condition_depth;
    const char *trail_text;
    Position caller; // without its trail, which is made on demand
    const Trail *trail;
} Frame;

typedef struct OpenCondition {
    Position position;
    bool is_active;
    bool is_decided; // no later branch may be taken
} OpenCondition;

// The line being assembled.
typedef struct Statement {
    const char *text; // with a macro's arguments put in
    uint32_t length;
    Position position;     // of the line as written, without its trail
    uint32_t exact_length; // how far `text` equals the line as written
    Span label;
    Span mnemonic;
    Span suffix; // what follows the mnemonic's dot
    uint32_t operands;
    Position mapped_position; // for AsmLine
    const char *fault;        // likewise
    bool is_expanded;
    bool exports_label;
    bool is_instruction;
} Statement;

enum {
    DIRECTIVE_NAMES_LABEL = 1, // the label is its operand, and no address
    DIRECTIVE_CONDITION = 2,   // runs in skipped lines too
    DIRECTIVE_SIZED = 4,
};

typedef struct Directive {
    const char *name;
    void (*run)(Assembly *assembly, int32_t variant);
    int32_t variant;
    uint32_t flags;
} Directive;

typedef struct Mnemonic {
    const Directive *directive;
    const Form **forms;
    uint8_t condition;
    bool has_special_registers;
} Mnemonic;

typedef struct BranchChoice {
    Size size;
    uint32_t offset; // in the pass before
} BranchChoice;

typedef struct IncludedFile {
    const Source *source;
    Bytes bytes;
    uint32_t pass_number; // the last that included it
} IncludedFile;

// What starts afresh with each pass.
typedef struct Pass {
    AsmCpu cpu;
    int32_t section; // or -1 before the first
    uint32_t total_size;
    uint32_t relocation_count;
    uint32_t branch_count;
    uint32_t unique_count;
    uint32_t scope_count;
    uint32_t report_count;
    uint32_t warning_count;
    uint64_t work;      // see asm_spend
    uint64_t file_work; // the same measure, of files that are read once
    const char *scope;  // the label that local names belong to
    Value base_addresses[8];
    bool has_base_address[8];
    bool ignores_case;
    bool shortens_branches;
    bool hides_listing;
    const Source *listed_source;
    bool is_unsettled;
    const Symbol *unsettled_symbol;
} Pass;

struct Assembly {
    Arena *arena; // what the module and the diagnostics point to
    Arena *scratch;
    Files *files;
    Diagnostics *diagnostics;
    const AsmOptions *options;
    const Source *source;
    void *scanner;
    DiagnosticsMark mark;
    uint32_t pass_number;
    bool is_hurried;   // forward branches are no longer tried short, so that chains of them settle
    bool is_abandoned; // a limit was passed
    Pass pass;
    Statement statement;

    struct {
        char *key;
        Mnemonic value;
    } * mnemonics;
    struct {
        char *key;
        Symbol *value;
    } * symbols;
    struct {
        char *key;
        Macro value;
    } * macros;
    struct {
        char *key;
        IncludedFile value;
    } * included;
    Section *sections;
    int32_t *section_stack;
    Frame *frames;
    OpenCondition *conditions;
    BranchChoice *branches;
    const char **scope_stack;
    const char **include_folders;
    uint32_t *unique_stack;
    Text expansion;
    Text listing;
};

// reports.c
Position asm_position(Assembly *assembly, Span span);
// Without the trail of macros and includes, which costs memory.
Position asm_position_in_line(const Assembly *assembly, Span span);
// These return whether a report was made, to which a note or a cure may then be added.
bool asm_error(Assembly *assembly, Span span, const char *format, ...) PRINTF_LIKE(3);
bool asm_warn(Assembly *assembly, Span span, const char *name, const char *format, ...)
    PRINTF_LIKE(4);
void asm_refuse(Assembly *assembly, Span span, const char *what, uint64_t limit);

// For "%.*s".
#define SPAN_TEXT(assembly, span)                                                                  \
    (int)MINIMUM((span).end - (span).start, NAME_LIMIT), (assembly)->statement.text + (span).start

static inline bool span_is_empty(Span span) {
    return span.start == span.end;
}

// lines.c
void asm_read_source(Assembly *assembly);
// NULL past the limit on nesting.
Frame *asm_push_frame(Assembly *assembly, Block block, const char *trail_text);
void asm_pop_frame(Assembly *assembly);
void asm_run_operation(Assembly *assembly);
bool asm_spend(Assembly *assembly, uint64_t work);
// Takes the lines up to the matching `closer` from the current frame. `opener` may be NULL.
bool asm_take_block(Assembly *assembly, const char *opener, const char *closer, Block *block);

// mnemonics.c
void asm_load_mnemonics(Assembly *assembly);
const Mnemonic *asm_find_mnemonic(Assembly *assembly, Span span);
void asm_report_unknown_mnemonic(Assembly *assembly);
// False after an error. With no size written, *size is `usual`.
bool asm_statement_size(Assembly *assembly, Size usual, Size *size);

// symbols.c
// NULL if the name is too long or there are too many.
Symbol *asm_symbol(Assembly *assembly, Span span);
Symbol *asm_built_in_symbol(Assembly *assembly, const char *name);
void asm_set_built_in(Assembly *assembly, const char *name, int32_t number);
Value asm_symbol_value(Assembly *assembly, Symbol *symbol, Span span);
Symbol *asm_define(Assembly *assembly, Span span, SymbolKind kind, Value value);
void asm_define_label(Assembly *assembly);
void asm_start_symbols(Assembly *assembly);
void asm_settle_symbols(Assembly *assembly);

// output.c
Section *asm_section(Assembly *assembly);
void asm_open_section(Assembly *assembly, AsmSection header);
void asm_discard_sections(Assembly *assembly);
Value asm_here(Assembly *assembly);
// Room for `size` more bytes, zeroed. NULL in a bss section and past the limit.
uint8_t *asm_reserve(Assembly *assembly, uint64_t size);
void asm_emit_number(Assembly *assembly, uint32_t number, uint32_t size);
// Reports an error if the section is bss.
void asm_refuse_contents(Assembly *assembly);

typedef enum Range { RANGE_SIGNED, RANGE_EITHER } Range;
// Both write a field of `size` bytes, or a relocation for it.
void asm_emit_value(Assembly *assembly, const Value *value, uint32_t size, Range range, Span span);
// The distance to `target` from `pc`, an offset in the section.
void asm_emit_distance(Assembly *assembly, const Value *target, uint32_t pc, uint32_t size,
                       Span span);
// `target` less the address of the section's offset `pc`.
Value asm_distance(Assembly *assembly, const Value *target, uint32_t pc);

// encoder.c and addresses.c
void asm_encode_instruction(Assembly *assembly, const Mnemonic *mnemonic);
// `pc` is about where the extension word will lie.
void asm_choose_address_mode(Assembly *assembly, Operand *operand, uint32_t pc);
void asm_emit_extension(Assembly *assembly, const Operand *operand, Size size);

// macros.c
const Macro *asm_find_macro(Assembly *assembly, Span span);
void asm_call_macro(Assembly *assembly, const Macro *macro);
void asm_publish_counters(Assembly *assembly);

// substitution.c
void asm_substitute(Assembly *assembly, const MacroCall *call);

// conditions.c
bool asm_is_active(const Assembly *assembly);

// listing.c
// The statement made the section's bytes from `start` on; `section` may be NULL.
void asm_list_statement(Assembly *assembly, const Section *section, uint32_t start);

// Each ends with an entry of zeros.
extern const Directive ASM_CONDITION_DIRECTIVES[];
extern const Directive ASM_DATA_DIRECTIVES[];
extern const Directive ASM_FILE_DIRECTIVES[];
extern const Directive ASM_MACRO_DIRECTIVES[];
extern const Directive ASM_SECTION_DIRECTIVES[];
extern const Directive ASM_SETTING_DIRECTIVES[];
extern const Directive ASM_SYMBOL_DIRECTIVES[];
