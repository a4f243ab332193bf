// How large a program may be. spec/language.md lists the same figures.
#pragma once

enum {
    LIMIT_NESTING = 200,        // brackets and blocks within one another
    LIMIT_SYNTAX_HEIGHT = 2000, // operators in one chain
    LIMIT_INCLUDE_DEPTH = 64,   // files that include one another
    LIMIT_DEPTH = 20000,        // expressions, blocks and calls being evaluated at once
    LIMIT_STEPS = 60000000,     // expressions and statements evaluated
    LIMIT_LIST = 8 << 20,       // items of a list, and rounds of one loop
    LIMIT_STATEMENTS = 2000000, // after loops and macros are expanded
    LIMIT_TREE = 2000,          // nodes of one run-time or per-element expression
    LIMIT_BUFFER = 64 << 20,    // bytes of one bitmap or table
    LIMIT_ALL_BUFFERS = 128 << 20,
    LIMIT_MEMORY = 850 << 20, // bytes that the front end may take
    LIMIT_NAME = 255,         // characters
};
