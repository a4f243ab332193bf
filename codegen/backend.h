// One build, and what each target's back end does for it.
#pragma once

#include "codegen/ir/ir.h"
#include "codegen/verify/device.h"

typedef enum OutputKind {
    OUTPUT_ASSEMBLY,   // .s
    OUTPUT_INCLUDE,    // .i
    OUTPUT_C,          // .c
    OUTPUT_HEADER,     // .h
    OUTPUT_OBJECT,     // .o
    OUTPUT_FLAT,       // .bin
    OUTPUT_EXECUTABLE, // .exe
    OUTPUT_DISK,       // .adf
    OUTPUT_FIRESTORM,  // .fsb
    OUTPUT_BASIC,      // .bas
    OUTPUT_COPPER,     // --emit copper
    OUTPUT_MAP,        // --map
    OUTPUT_KIND_COUNT,
} OutputKind;

typedef enum VerifyMode { VERIFY_SAMPLE, VERIFY_FULL, VERIFY_NONE } VerifyMode;

typedef struct BuildOutput {
    OutputKind kind;
    const char *path;
} BuildOutput;

// The command line. Strings are NULL where the flag is not given, and lists are stb_ds arrays.
typedef struct BuildOptions {
    const char *path;
    const char **linked_paths; // the user's own .s files
    bool ignores_case;         // of the names in them
    const char *target;
    const char **defines; // NAME=VALUE
    BuildOutput *outputs;
    VerifyMode verify;
    bool has_origin;
    uint32_t origin;
    bool is_gas_syntax;
    bool is_elf;
    const char *symbol_prefix;
    const char *section_prefix;
    bool has_underscore_aliases;
    const char *clobbers; // more registers that routines may change, as "d2-d3/a2"
    const char *dump;     // --dump-ir STAGE: "ir", or a stage of the back end's such as "plan"
    bool is_quiet;
} BuildOptions;

typedef struct Backend Backend;

typedef struct Build {
    Arena *arena;
    Diagnostics *diagnostics;
    Files *files;
    const BuildOptions *options;
    IrProgram *program;
    const Backend *backend;
    void *product; // the back end's own
    Text dump;     // what --dump-ir prints
} Build;

// Those that return bool give false after reporting an error.
struct Backend {
    Family family;
    bool is_little_endian;
    uint32_t output_kinds; // 1 << OutputKind, for each that `write` takes
    // Plans, emits and assembles, and sets build->product.
    bool (*compile)(Build *build);
    // Checks the product against the model, and appends what it checked to the summary line.
    // verify_routines (verify/verify.h) does the part that all targets share.
    bool (*verify)(Build *build, Text *summary);
    bool (*write)(Build *build, const BuildOutput *output, Bytes *bytes);
    // A fresh device in `arena`, its buffers as declared. NULL after reporting an error, which
    // only the first call of a build may do.
    Device *(*open)(Build *build, Arena *arena);
};

extern const Backend AMIGA_BACKEND;
extern const Backend FIRESTORM_BACKEND;
extern const Backend PORTABLE_BACKEND;
extern const Backend XY2000_BACKEND;
