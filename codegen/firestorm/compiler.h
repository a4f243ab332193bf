// The FireStorm back end's state, and its steps:
//   order.c, graph.c    order the jobs, and walk their statements
//   assignment.c, primitives.c, layers.c    turn each statement into drafts
//   encoder.c     turns drafts into descriptors and lists; script.c writes what the CPU does
//   uses.c, footprint.c, races.c, cached.c    check what the drafts touch
//   buffers.c, container.c    place the buffers, and write the .fsb
#pragma once

#include "codegen/backend.h"
#include "codegen/firestorm/races.h"
#include "runtime/sim/firestorm/module.h"

enum { STORM_DRAFT_LIMIT = 3000000, STORM_SCRIPT_LIMIT = 16000000 };

// One of the program's buffers, under the same index, or one that the compiler adds.
typedef struct ModuleBuffer {
    const IrBuffer *declared; // NULL for scratch space and the pool of constants
    const char *name;
    const Position *position; // its declaration, or the last statement that needed it
    uint64_t size;
    FsbMemoryKind memory;
    uint32_t offset;
    const uint32_t *places; // what it may be at run time: itself, or all that a parameter fits

    // Each is a value of Compiler.serial, or 0
    uint32_t used_at, written_at;     // by the blitter
    uint32_t looked_up_at, stored_at; // by the CPU
    uint32_t touched_at, watched_at;  // for cached jobs
} ModuleBuffer;

typedef struct Pooled {
    uint64_t key; // a hash
    Bytes bytes;
    uint32_t offset;
} Pooled;

// What a cached job's descriptors depend on.
typedef struct Inputs {
    uint32_t *cells, *buffers;
} Inputs;

// The routine that is being compiled. Its arrays are stb_ds's.
typedef struct GraphState {
    const IrRoutine *routine;
    uint32_t start; // serial
    OrderedJob *jobs;
    Access *accesses;
    bool needs_accesses;
    const IrStatement **layers;
    const IrRegion *picture; // the last destination of the last job
    uint32_t loop_start;     // serial of the outermost run-time loop, or 0
    uint32_t nesting;        // run-time loops and conditions

    // The job that is being compiled

    uint32_t job_start; // serial
    uint32_t job_cells; // the first cell of its own variables
    uint32_t *scratch;
    uint32_t *cleared; // bitmaps whose first use is a fill of all of them
    Inputs *inputs;    // NULL unless it is cached
    const IrRegion *last_destination;
} GraphState;

typedef struct Compiler {
    Arena *arena;
    Diagnostics *diagnostics;
    const IrProgram *program;
    const StormProfile *profile;
    const Position *position; // of the statement in hand
    uint32_t serial;          // counts statements
    uint32_t draft_count;
    bool is_past_limit;
    bool has_cached_jobs;
    bool has_allowed_race;

    ModuleBuffer *buffers; // stb_ds array
    uint32_t pool;         // the buffer that holds palettes, strings and the like
    Text pool_bytes;
    Pooled *pooled; // stb_ds map
    Text sections[FSB_SECTION_COUNT];

    uint32_t *cells; // for each variable, its cell plus one
    uint32_t cell_count;

    size_t submitted;   // descriptors up to here have their SUBMIT
    uint32_t submit_at; // serial
    Draft list;         // the open list's first entry
    size_t list_offset;
    uint32_t list_count; // 0 if no list is open

    GraphState graph;
} Compiler;

// The whole .fsb, or no bytes after reporting errors. `has_allowed_race` is a result.
Bytes storm_compile(Build *build, const StormProfile *profile, bool *has_allowed_race);

void storm_error(Compiler *compiler, const char *format, ...) PRINTF_LIKE(2);

// order.c: the indices of the jobs in the order of submission, as an stb_ds array. It is empty
// after an error.
const uint32_t *storm_order_jobs(Compiler *compiler, const IrRoutine *graph);

// graph.c
void storm_compile_routine(Compiler *compiler, const IrRoutine *routine);

// uses.c. Adding a job's primitive notes what it touches, and encodes it.
void storm_add_primitive(Compiler *compiler, Draft *draft);
void storm_note_look_up(Compiler *compiler, const IrSurface *column);

// cached.c: the CPU skips what lies between these two when its inputs have not changed.
size_t storm_begin_cached(Compiler *compiler);
void storm_end_cached(Compiler *compiler, size_t beginning, size_t first_access);
void storm_watch_buffer(Compiler *compiler, uint32_t buffer);
void storm_touch_buffer(Compiler *compiler, uint32_t buffer);
void storm_note_clearing(Compiler *compiler, const Draft *draft);

// destination.c. `axis` is 0 for x, and `high` is left out.
void storm_set_destination(Compiler *compiler, Draft *draft, const IrRegion *region);
void storm_narrow_clip(Compiler *compiler, Draft *draft, size_t axis, Term low, Term high);
void storm_clip_to(Compiler *compiler, Draft *draft, const IrRectangle *rectangle);
// Turns a copy of one whole surface to another into a linear copy.
void storm_make_linear(Draft *draft);

// assignment.c, primitives.c, layers.c
void storm_lower_assignment(Compiler *compiler, const IrAssignment *assignment);
void storm_lower_call(Compiler *compiler, const IrCall *call);
void storm_lower_layers(Compiler *compiler);

// encoder.c
void storm_encode(Compiler *compiler, Draft *draft);
void storm_encode_job(Compiler *compiler, uint32_t id, uint32_t flags, const uint32_t *after);
// Submits the descriptors so far. Needed before the script jumps, or is jumped to.
void storm_flush(Compiler *compiler);
// The same at the end of a run-time loop's body, whose descriptors begin at `start`. If they are
// one list, all rounds share its header. The cell `rounds` starts with their count, at most `most`.
void storm_flush_round(Compiler *compiler, size_t start, uint32_t rounds, int64_t most);

// script.c. Emitting gives the instruction's index, for storm_land_jump.
size_t storm_emit(Compiler *compiler, FsbCode code, uint32_t a, uint32_t b);
void storm_land_jump(Compiler *compiler, size_t jump);
void storm_emit_term(Compiler *compiler, Term term);
void storm_emit_store(Compiler *compiler, const IrStore *store);
uint32_t storm_cell_of(Compiler *compiler, const IrVariable *variable);

static inline Term storm_term(Compiler *compiler, const IrExpression *expression) {
    return storm_term_of(compiler->arena, expression);
}

// buffers.c
void storm_declare_buffers(Compiler *compiler);

const uint32_t *storm_places_of(Compiler *compiler, uint32_t buffer);
DraftSurface storm_surface_of(const IrSurface *surface);
// Rows of `columns` elements of `size` bytes, which must fill the buffer's first `bytes`.
DraftSurface storm_rows_of(uint32_t buffer, size_t bytes, uint32_t size, uint32_t columns);
DraftSurface storm_pool(Compiler *compiler, Bytes bytes, uint32_t size, uint32_t columns);
// One of the job's scratch buffers, at least so large.
uint32_t storm_scratch(Compiler *compiler, size_t slot, uint64_t size);
void storm_place_buffers(Compiler *compiler);

// container.c
uint32_t storm_record_count(const Compiler *compiler, FsbSection section);
void storm_add_record(Compiler *compiler, FsbSection section, const uint32_t *words);
uint32_t storm_add_name(Compiler *compiler, const char *name);
Bytes storm_write_container(Compiler *compiler);
