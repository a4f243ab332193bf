// The syntax tree. A list of nodes is linked through `next`.
#pragma once

#include "base/diagnostics.h"
#include "codegen/ir/expression.h"

typedef struct Global Global;

// Each spelling has one Name, which also holds what the evaluator has bound to it.
typedef struct Name {
    const char *text;
    bool is_mentioned; // in some source
    bool is_suspect;   // it stands on a line that did not parse, which may have declared it
    uint32_t local;    // 1 + the index of its innermost local binding, or 0
    Global *global;    // the user's declaration
    Global *library;   // the prelude's
    const struct Meaning *meaning; // as a built-in or a register, once looked up
} Name;

// The comments say what the operands are.
typedef enum NodeKind {
    NODE_INTEGER,
    NODE_REAL,
    NODE_COLOR,
    NODE_STRING,
    NODE_NAME,
    NODE_OLD,
    NODE_OPERATION,     // one to three
    NODE_RANGE,         // first, last; is_marked if the last is included
    NODE_LIST,          // arguments: the items. A tuple is one too
    NODE_COMPREHENSION, // subject: the item; arguments: NODE_FOR and NODE_IF clauses
    NODE_CALL,          // subject, arguments, body; is_marked if it has a block
    NODE_INDEX,         // subject, arguments
    NODE_MEMBER,        // subject; name
    NODE_NAMED,         // name: subject
    NODE_RANGED,        // name in subject
    NODE_LIKE,          // name like subject
    NODE_DEFAULTED,     // name = subject
    NODE_THROUGH,       // subject
    NODE_CLIP,          // subject
    NODE_TYPE,          // name; subject: the count, if given

    NODE_ASSIGNMENT, // subject = body; arguments: NODE_THROUGH and NODE_CLIP; is_marked if compound
    NODE_LET,        // name = subject
    NODE_IF,         // subject; body; arguments: the else block
    NODE_FOR,        // name in subject; body
    NODE_SLOT,       // name; body
    NODE_EVERY,      // name; body
    NODE_EXPECT,     // subject
    NODE_JOB,        // name, arguments, body; subject: the names after `after`

    NODE_TARGET,  // subject: a name or a string
    NODE_INCLUDE, // subject: a string
    NODE_CONST,   // name = subject
    NODE_FN,      // name, arguments = subject
    NODE_MACRO,   // this and the rest have a name, arguments and a body
    NODE_BITMAP,  // body: the pixels; is_marked if extern
    NODE_TABLE,   // subject: NODE_TYPE; body: the elements; is_marked if extern
    NODE_PALETTE,
    NODE_BLIT, // is_marked if extern
    NODE_COPPER,
    NODE_C2P,
    NODE_GRAPH,
    NODE_DEMO, // no name
    NODE_TEST, // no name; subject: the title
} NodeKind;

typedef struct Span {
    uint32_t start, end;
} Span;

typedef struct Node {
    uint8_t kind;      // NodeKind
    uint8_t operation; // IrOperator, of an operation or a compound assignment
    bool is_marked;
    bool is_bracketed;
    uint16_t height;
    Span span; // of the name, for a declaration
    const Source *source;
    union {
        int64_t number;
        double real;
        const char *string;
        Name *name;
        const Trail *trail; // of a call, as last evaluated
    };
    union {
        struct Node *operands[3];
        struct {
            struct Node *subject, *arguments, *body;
        };
    };
    struct Node *next;
} Node;

typedef struct NameEntry {
    char *key;
    Name *value;
} NameEntry;

// What all the files of one program share.
typedef struct Syntax {
    Arena *arena;
    Diagnostics *diagnostics;
    NameEntry *names;
} Syntax;

Syntax *syntax_create(Arena *arena, Diagnostics *diagnostics);
Name *syntax_name(Syntax *syntax, const char *text);

// Sets *statements to what parsed. False if errors left too little to go on with.
bool syntax_parse(Syntax *syntax, const Source *source, const Trail *trail, Node **statements);

// For -D and --call. NULL after an error.
Node *syntax_parse_expression(Syntax *syntax, const Source *source);
