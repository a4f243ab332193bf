// The inside of the model, for its own files and for the verifier that drives it.
#pragma once

#include "codegen/verify/model/model.h"

// How much of a buffer the model vouches for.
typedef enum ModelTrust { MODEL_TRUSTS_ALL, MODEL_TRUSTS_SLOTS, MODEL_TRUSTS_NOTHING } ModelTrust;

typedef struct ModelBuffer {
    uint8_t *memory;
    const IrBuffer *pointee; // of a parameter, during its routine
    uint32_t address;        // on the device, where that has addresses
    uint32_t hidden;
    ModelTrust trust;
    bool was_taken_on_trust; // at some comparison
    bool is_touched;         // read or written since the verifier last cleared this
} ModelBuffer;

// A rectangle that a statement drew in, kept to find the statement behind a wrong pixel.
typedef struct ModelStroke {
    const uint8_t *bytes; // the copy
    const IrSurface *surface;
    const Position *position;
    int32_t x, y, width, height;
} ModelStroke;

// What a dry run learns without drawing: how the statements lie against the edges that clip them.
typedef struct ModelSurvey {
    uint64_t shape;     // a hash, which changes whenever an edge is crossed or a branch turns
    int64_t score;      // higher when more is drawn and less is clipped
    uint64_t alignment; // a hash of where the regions start within their words
    uint64_t area;      // the bits that would be drawn
    // Set in a rehearsal, which also keeps tables up to date and runs every round of a loop. It is
    // called after each statement.
    void (*observe)(void *context, const IrStatement *statement);
    void *context;
} ModelSurvey;

// A test block runs in the model, but its calls and frames go to a device.
typedef struct ModelHost {
    void *context;
    bool (*invoke)(void *context, const IrStatement *statement, const ActualArgument *arguments,
                   int64_t *result, int64_t *cycles);
    bool (*expect_frame)(void *context, const IrCall *call);
} ModelHost;

// A word that the program itself sends to a chip register.
typedef struct ModelWrite {
    const Position *position;
    uint16_t offset;
    uint16_t value;
} ModelWrite;

typedef struct ModelNote {
    const void *key;
    int64_t *value;
} ModelNote;

struct Model {
    Arena *arena;
    const IrProgram *program;
    ModelBuffer *buffers;
    int64_t *variables;
    int64_t result;
    const IrStatement *statement; // in progress
    const ModelHost *host;
    ModelSurvey *survey; // set for a dry run
    ModelStroke *strokes;
    ModelWrite *writes; // since model_begin, in order
    ModelNote *notes;
    int64_t *rows; // working space of regions.c
    int64_t *results;
    struct ModelFind { // where the last any() found its element, from its rectangle's corner
        const IrVariable *result;
        int64_t x, y;
    } find;
    uint64_t work; // elements and statements, as a measure of time that is the same on any host
    uint64_t work_limit;
    bool read_variable_memory; // control or a position depended on what a buffer held
    bool is_lost;              // and that buffer's contents were not known
    bool has_made_up_tables;   // set by a trial
    bool is_endless;           // the failure is that it ran for too long, by its own fault
    bool has_failed;
    ModelFailure failure;
};

enum { MODEL_WORK_FOR_A_STATEMENT = 40 };

// Clears the failure and the strokes, and allows a fresh share of work.
void model_begin(Model *model);

// The buffer itself, or the one that a parameter points at. NULL for a test's own constant.
ModelBuffer *model_buffer(Model *model, const IrBuffer *buffer);

// Whether this is a dry run that must leave no trace.
static inline bool model_is_probing(const Model *model) {
    return model->survey && !model->survey->observe;
}

ModelView model_whole_view(Model *model, const IrSurface *surface);

bool model_knows(Model *model, const IrBuffer *buffer);
// For a value that steers the program.
void model_depend_on(Model *model, const IrBuffer *buffer);

// Calls `visit` for each buffer that a copper list draws in, perhaps more than once.
void model_each_written_by_copper(const IrProgram *program,
                                  void (*visit)(void *context, const IrBuffer *buffer),
                                  void *context);

void model_survey_note(Model *model, int64_t fact);
void model_add_stroke(Model *model, const ModelView *view);

// builtins.c
void model_write(Model *model, const IrWrite *write);

// regions.c
void model_assign(Model *model, const IrAssignment *assignment);
void model_any(Model *model, const IrAny *any);

// view.c. The run of elements lies inside the surface. A negative value leaves its element.
void model_view_read_row(const ModelView *view, int32_t x, int32_t y, int32_t count,
                         int64_t *values);
void model_view_write_row(const ModelView *view, int32_t x, int32_t y, int32_t count,
                          const int64_t *values);
