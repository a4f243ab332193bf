// Loads a .fsb file, and submits its graphs to the FireStorm blitter's queue. Freestanding C99:
// it allocates nothing and calls no library. The format is blitc's own and provisional; see
// spec/fsb.md. The order of use is fsb_open, fsb_attach, fsb_place, then fsb_run for each frame.
#ifndef FIRESTORM_LOADER_H
#define FIRESTORM_LOADER_H

#include <stddef.h>
#include <stdint.h>

#ifndef FSB_API
#define FSB_API
#endif

#define FSB_MAGIC 0x1a425346U // "FSB", $1a
#define FSB_NONE 0xffffffffU

enum { FSB_VERSION = 1, FSB_STACK_SIZE = 64, FSB_COPY_LIMIT = 3 };

// A routine leaves its result(...) in this cell.
enum { FSB_RESULT_CELL = 0 };

// The header and every record are little-endian 32-bit words. These name them.
enum {
    FSB_HEADER_MAGIC,
    FSB_HEADER_VERSION,
    FSB_HEADER_SIZE,
    FSB_HEADER_CHECKSUM, // of all that follows it
    FSB_HEADER_CELLS,
    FSB_HEADER_SECTIONS // an offset and a count of records for each section
};

typedef enum FsbSection {
    FSB_BUFFERS,
    FSB_GRAPHS,
    FSB_PARAMETERS,
    FSB_JOBS,
    FSB_RELOCATIONS,
    FSB_SCRIPT,
    FSB_DESCRIPTORS, // from here on, a record is a byte
    FSB_NAMES,
    FSB_DATA,
    FSB_PROFILE,
    FSB_SECTION_COUNT
} FsbSection;

enum { FSB_HEADER_WORDS = FSB_HEADER_SECTIONS + 2 * FSB_SECTION_COUNT };

enum {
    FSB_BUFFER_NAME,
    FSB_BUFFER_FLAGS,
    FSB_BUFFER_MEMORY,
    FSB_BUFFER_OFFSET,
    FSB_BUFFER_SIZE,
    FSB_BUFFER_COPIES,
    FSB_BUFFER_DATA,
    FSB_BUFFER_FORMAT,
    FSB_BUFFER_WIDTH,
    FSB_BUFFER_HEIGHT,
    FSB_BUFFER_DEPTH,
    FSB_BUFFER_STRIDE,
    FSB_BUFFER_PLANE_STRIDE,
    FSB_BUFFER_PALETTE,
    FSB_BUFFER_COLORS,
    FSB_BUFFER_WORDS
};

enum {
    FSB_IS_TABLE = 1 << 0,
    FSB_IS_SIGNED = 1 << 1,
    FSB_IS_CONSTANT = 1 << 2,
    FSB_IS_EXTERN = 1 << 3,
    FSB_IS_PARAMETER = 1 << 4,
    FSB_IS_INTERNAL = 1 << 5,
    FSB_IS_INTERLEAVED = 1 << 6
};

enum {
    FSB_GRAPH_NAME,
    FSB_GRAPH_IS_BLIT,
    FSB_GRAPH_SCRIPT,
    FSB_GRAPH_PARAMETERS, // each of these three is a first record, and its count follows
    FSB_GRAPH_PARAMETER_COUNT,
    FSB_GRAPH_JOBS,
    FSB_GRAPH_JOB_COUNT,
    FSB_GRAPH_RELOCATIONS,
    FSB_GRAPH_RELOCATION_COUNT,
    FSB_GRAPH_WORDS
};

enum {
    FSB_PARAMETER_NAME,
    FSB_PARAMETER_BUFFER, // FSB_NONE for an integer
    FSB_PARAMETER_CELL,
    FSB_PARAMETER_LOW,
    FSB_PARAMETER_HIGH,
    FSB_PARAMETER_WORDS
};

enum { FSB_JOB_NAME, FSB_JOB_LINE, FSB_JOB_ALLOWS_RACES, FSB_JOB_WORDS };

enum {
    FSB_RELOCATION_OFFSET,
    FSB_RELOCATION_BUFFER,
    FSB_RELOCATION_ADDEND,
    FSB_RELOCATION_IS_SHOWN,
    FSB_RELOCATION_WORDS
};

enum { FSB_INSTRUCTION_CODE, FSB_INSTRUCTION_A, FSB_INSTRUCTION_B, FSB_INSTRUCTION_WORDS };

// The script is a stack machine of 32-bit values. A row is an instruction, how many values it
// takes, and how many it leaves.
#define FSB_INSTRUCTIONS(ROW)                                                                      \
    ROW(END, 0, 0)                                                                                 \
    ROW(PUSH, 0, 1)                                                                                \
    ROW(LOAD, 0, 1)                                                                                \
    ROW(STORE, 1, 0)                                                                               \
    ROW(READ, 1, 1)                                                                                \
    ROW(WRITE, 2, 0)                                                                               \
    ROW(JUMP, 0, 0)                                                                                \
    ROW(JUMP_IF_ZERO, 1, 0)                                                                        \
    ROW(PATCH, 1, 0)                                                                               \
    ROW(SUBMIT, 0, 0)                                                                              \
    ROW(FLIP, 0, 0)                                                                                \
    ROW(TOUCH, 0, 0)                                                                               \
    ROW(VERSION_OF, 0, 1)                                                                          \
    ROW(CHANGED, 1, 1)                                                                             \
    ROW(WRAP, 1, 1)                                                                                \
    ROW(ABSOLUTE, 1, 1)                                                                            \
    ROW(ADD, 2, 1)                                                                                 \
    ROW(SUBTRACT, 2, 1)                                                                            \
    ROW(MULTIPLY, 2, 1)                                                                            \
    ROW(DIVIDE, 2, 1)                                                                              \
    ROW(REMAINDER, 2, 1)                                                                           \
    ROW(SHIFT_LEFT, 2, 1)                                                                          \
    ROW(SHIFT_RIGHT, 2, 1)                                                                         \
    ROW(AND, 2, 1)                                                                                 \
    ROW(OR, 2, 1)                                                                                  \
    ROW(XOR, 2, 1)                                                                                 \
    ROW(MINIMUM, 2, 1)                                                                             \
    ROW(MAXIMUM, 2, 1)                                                                             \
    ROW(EQUAL, 2, 1)                                                                               \
    ROW(NOT_EQUAL, 2, 1)                                                                           \
    ROW(LESS, 2, 1)                                                                                \
    ROW(LESS_EQUAL, 2, 1)                                                                          \
    ROW(GREATER, 2, 1)                                                                             \
    ROW(GREATER_EQUAL, 2, 1)

#define FSB_INSTRUCTION_NAME(name, takes, leaves) FSB_##name,
typedef enum FsbCode { FSB_INSTRUCTIONS(FSB_INSTRUCTION_NAME) FSB_CODE_COUNT } FsbCode;

typedef enum FsbStatus {
    FSB_OK,
    FSB_NOT_A_MODULE,
    FSB_UNKNOWN_VERSION,
    FSB_CUT_SHORT,
    FSB_BAD_CHECKSUM,
    FSB_DAMAGED,
    FSB_NO_ROOM,
    FSB_BAD_ARGUMENT,
    FSB_BAD_INDEX,
    FSB_DIVISION_BY_ZERO,
    FSB_TOO_LONG,
    FSB_REFUSED // by the hook
} FsbStatus;

typedef enum FsbMemoryKind { FSB_BSRAM, FSB_SRAM, FSB_DDR3, FSB_MEMORY_COUNT } FsbMemoryKind;

// A stretch of memory, as the CPU sees it and as the blitter does.
typedef struct FsbMemory {
    uint8_t *bytes;
    uint32_t address;
    uint32_t size;
} FsbMemory;

// Where a buffer lies. Set `bytes` and `address` of a buffer parameter before running its graph.
typedef struct FsbBinding {
    uint8_t *bytes;
    uint32_t address;
    uint32_t hidden; // the copy that is drawn to
    uint32_t versions[FSB_COPY_LIMIT];
} FsbBinding;

// The board's hook. It appends the bytes to the queue before it returns, and gives 0 if it did.
typedef int (*FsbSubmit)(void *context, const uint8_t *bytes, uint32_t size);

typedef struct FsbModule {
    uint8_t *sections[FSB_SECTION_COUNT];
    uint32_t counts[FSB_SECTION_COUNT];
    uint32_t cell_count;
    FsbBinding *bindings;
    int32_t *cells;
    FsbSubmit submit;
    void *context;
    uint32_t step_limit; // for one run; 0 is no limit
    int32_t stack[FSB_STACK_SIZE];
} FsbModule;

// Checks the file. It must stay in writable memory, since descriptors are patched in place.
FSB_API FsbStatus fsb_open(FsbModule *module, uint8_t *file, size_t size);

// `bindings` has counts[FSB_BUFFERS] elements and `cells` has cell_count. Both must be zeroed.
FSB_API void fsb_attach(FsbModule *module, FsbBinding *bindings, int32_t *cells, FsbSubmit submit,
                        void *context);

// Binds every buffer to its planned place in the three memories, and fills it.
FSB_API FsbStatus fsb_place(FsbModule *module, const FsbMemory memories[FSB_MEMORY_COUNT]);

// The index of a named record of FSB_BUFFERS or FSB_GRAPHS, or FSB_NONE.
FSB_API uint32_t fsb_find(const FsbModule *module, FsbSection section, const char *name);

// Relocates, patches and submits a graph. `arguments` has one value for each integer parameter.
FSB_API FsbStatus fsb_run(FsbModule *module, uint32_t graph, const int32_t *arguments);

// Says that the CPU changed a buffer, so that no cached job that uses it is skipped.
FSB_API void fsb_touch(FsbModule *module, uint32_t buffer);

FSB_API uint32_t fsb_word(const FsbModule *module, FsbSection section, uint32_t record,
                          uint32_t word);
FSB_API uint32_t fsb_record_size(FsbSection section);

// CRC-32, as in PNG and zlib.
FSB_API uint32_t fsb_checksum(const uint8_t *bytes, size_t size);

#endif
