// The data of a plan: the program's buffers, and what the compiler makes.
#include "codegen/plan/state.h"

PlanData *plan_new_data(Planner *planner, PlanData draft) {
    PlannerState *state = planner->state;
    const char *wanted = draft.name;
    while (!draft.buffer && shgeti(state->names, draft.name) >= 0) {
        uint32_t number = ++shgetp(state->names, wanted)->value;
        draft.name = arena_format(planner->arena, "%s_%u", wanted, number);
    }
    if (!draft.buffer) {
        draft.name = arena_string(planner->arena, draft.name, strlen(draft.name));
        shput(state->names, draft.name, 1);
    }
    draft.index = (uint32_t)arrlen(planner->data);
    PlanData *data = ARENA_CLONE(planner->arena, &draft);
    arrput(planner->data, data);
    return data;
}

const PlanValue *plan_constant_data(Planner *planner, const char *name, Bytes bytes, bool is_chip) {
    uint8_t *copy = arena_copy(planner->arena, bytes.data, bytes.size);
    size_t hash = stbds_hash_bytes(copy, bytes.size, is_chip);
    const PlanData *data = hmget(planner->state->constants, hash);
    if (!data || data->is_chip != is_chip || data->size != bytes.size ||
        memcmp(data->bytes, copy, bytes.size) != 0) {
        data = plan_new_data(planner, (PlanData){name, .size = (uint32_t)bytes.size, .bytes = copy,
                                                 .is_chip = is_chip});
        hmput(planner->state->constants, hash, data);
    }
    return plan_address(planner, data, 0);
}

const PlanValue *plan_private_data(Planner *planner, const char *name, uint32_t size,
                                   bool is_chip) {
    PlanData draft = {name, .size = size, .is_chip = is_chip, .is_writable = true};
    return plan_address(planner, plan_new_data(planner, draft), 0);
}

const PlanValue *plan_scratch(Planner *planner, uint32_t area, uint32_t size) {
    bool is_for_copper = planner->list != NULL;
    FOR_EACH (scratch, planner->state->scratch) {
        if (scratch->area == area && scratch->is_for_copper == is_for_copper) {
            scratch->data->size = MAXIMUM(scratch->data->size, size);
            return plan_address(planner, scratch->data, 0);
        }
    }
    PlanData *data = plan_new_data(planner, (PlanData){"scratch", "scratch space for blits",
                                                       .size = size, .is_chip = true,
                                                       .is_writable = true, .is_scratch = true});
    arrput(planner->state->scratch, ((PlanScratch){area, is_for_copper, data}));
    return plan_address(planner, data, 0);
}

static PlanBufferState *state_of(Planner *planner, const IrBuffer *buffer) {
    REQUIRE(buffer->index < arrlenu(planner->program->buffers));
    return &planner->state->buffers[buffer->index];
}

static bool asks_for(const IrBuffer *buffer, const char *memory) {
    return buffer->kind != IR_BUFFER_COPPER && buffer->options &&
           (buffer->options->builtin == BUILTIN_BITMAP ||
            buffer->options->builtin == BUILTIN_TABLE) &&
           ir_has(buffer->options, "memory") && ir_word_is(buffer->options, "memory", memory);
}

const PlanData *plan_buffer_data(Planner *planner, const IrBuffer *buffer) {
    PlanBufferState *state = state_of(planner, buffer);
    if (!state->data) {
        bool is_for_dma = state->blitter_reads || buffer->kind == IR_BUFFER_COPPER ||
                          (buffer->kind == IR_BUFFER_BITMAP && buffer->format == IR_FORMAT_PLANAR);
        bool is_chip = asks_for(buffer, "chip") || (is_for_dma && !asks_for(buffer, "fast"));
        state->data =
            plan_new_data(planner, (PlanData){buffer->name, .buffer = buffer, .size = buffer->size,
                                              .bytes = buffer->bytes, .is_chip = is_chip,
                                              .is_writable = buffer->kind == IR_BUFFER_COPPER ||
                                                             !ir_buffer_is_constant(buffer)});
    }
    return state->data;
}

static const PlanData *new_copy_pointer(Planner *planner, const IrBuffer *buffer, const char *role,
                                        uint32_t copy) {
    const PlanData *copies = plan_buffer_data(planner, buffer);
    PlanPointer *pointers = NULL;
    arrput(pointers, ((PlanPointer){0, plan_address(planner, copies, copy * buffer->size)}));
    Arena *arena = planner->arena;
    // The name of an internal buffer starts with the module's, which a label gets anyway.
    const char *stem =
        buffer->name + (buffer->is_internal ? strlen(planner->program->module) + strlen("__") : 0);
    return plan_new_data(
        planner, (PlanData){arena_format(arena, "%s_%s", stem, role),
                            arena_format(arena, "points at the %s copy of %s", role, buffer->name),
                            .size = PLAN_LONG, .bytes = arena_allocate(arena, PLAN_LONG),
                            .pointers = ARENA_FREEZE(arena, pointers), .is_writable = true,
                            .is_copy_pointer = true});
}

const PlanData *plan_hidden_pointer(Planner *planner, const IrBuffer *buffer) {
    PlanBufferState *state = state_of(planner, buffer);
    if (!state->hidden) {
        state->hidden = new_copy_pointer(planner, buffer, "hidden", 0);
    }
    return state->hidden;
}

const PlanData *plan_shown_pointer(Planner *planner, const IrBuffer *buffer) {
    PlanBufferState *state = state_of(planner, buffer);
    if (!state->shown) {
        state->shown = new_copy_pointer(planner, buffer, "shown", buffer->copies - 1);
    }
    return state->shown;
}

void plan_bind_buffer(Planner *planner, const IrBuffer *parameter, const PlanValue *address) {
    state_of(planner, parameter)->address = address;
}

const PlanValue *plan_buffer(Planner *planner, const IrBuffer *buffer) {
    if (buffer->storage == IR_STORAGE_PARAMETER) {
        REQUIRE(state_of(planner, buffer)->address);
        return state_of(planner, buffer)->address;
    }
    if (buffer->copies > 1 && planner->hidden_copy == PLAN_COPY_AT_RUN_TIME) {
        return plan_load(planner, PLAN_LONG,
                         plan_address(planner, plan_hidden_pointer(planner, buffer), 0));
    }
    uint32_t copy = buffer->copies > 1 ? (uint32_t)planner->hidden_copy % buffer->copies : 0;
    return plan_address(planner, plan_buffer_data(planner, buffer), copy * buffer->size);
}

void plan_wait_for(Planner *planner, const IrBuffer *buffer, bool will_write) {
    const PlanBufferState *state = state_of(planner, buffer);
    if (state->blitter_writes || (will_write && state->blitter_reads)) {
        plan_wait(planner);
    }
}

static void require_chip_ram(Planner *planner, const IrBuffer *buffer) {
    if (buffer->storage != IR_STORAGE_PARAMETER && asks_for(buffer, "fast")) {
        diagnostics_error(planner->diagnostics, planner->position,
                          "DMA cannot reach '%s', which is in fast RAM", buffer->name);
        diagnostics_note(planner->diagnostics, buffer->position, "it is declared here");
        diagnostics_cure(planner->diagnostics, "leave out `memory: fast`");
    }
}

void plan_check_argument(Planner *planner, const IrBuffer *parameter, const IrBuffer *argument) {
    if (state_of(planner, parameter)->is_named_for_dma) {
        require_chip_ram(planner, argument);
    }
}

static void note_use(Planner *planner, const IrBuffer *buffer, bool is_written) {
    PlanBufferState *state = state_of(planner, buffer);
    require_chip_ram(planner, buffer);
    state->is_named_for_dma = true;
    state->blitter_reads = true;
    state->blitter_writes |= is_written;
}

// The CPU draws with a chunky bitmap that is in fast RAM.
static void note_drawing(Planner *planner, const IrBuffer *buffer, bool is_written) {
    if (buffer->kind != IR_BUFFER_BITMAP || buffer->format == IR_FORMAT_PLANAR ||
        !asks_for(buffer, "fast")) {
        note_use(planner, buffer, is_written);
    }
}

static void note_pixels(Planner *planner, const IrPixel *pixels) {
    const IrRegion **regions = NULL;
    ir_collect_regions(pixels, &regions);
    FOR_EACH (region, regions) {
        note_drawing(planner, (*region)->surface->buffer, false);
    }
    arrfree(regions);
}

// A built-in may hand to DMA whatever it is given as a region or an address.
static void note_argument(Planner *planner, const IrValue *value) {
    if (value->kind == IR_VALUE_REGION || value->kind == IR_VALUE_ADDRESS) {
        const IrBuffer *buffer = value->region->surface->buffer;
        (value->kind == IR_VALUE_REGION ? note_drawing : note_use)(
            planner, buffer, buffer->is_written || buffer->is_mutable);
    } else if (value->kind == IR_VALUE_PIXELS) {
        note_pixels(planner, value->pixels);
    } else if (value->kind == IR_VALUE_SEQUENCE) {
        FOR_EACH (item, value->items) {
            note_argument(planner, item);
        }
    }
}

static void note_conversion(Planner *planner, const IrRoutine *c2p, const IrBuffer *chunky,
                            const IrBuffer *planes) {
    if (c2p->kind == IR_ROUTINE_C2P && !ir_word_is(c2p->options, "using", "cpu")) {
        note_use(planner, planes, true);
        if (ir_word_is(c2p->options, "using", "blitter")) {
            note_use(planner, chunky, false);
        }
    }
}

// What a routine with no statements of ours does with its buffers is a guess.
static void note_invocation(Planner *planner, const IrInvocation *invocation) {
    const IrRoutine *routine = invocation->routine;
    bool may_blit = routine->kind == IR_ROUTINE_EXTERN;
    if (routine->kind == IR_ROUTINE_C2P) {
        note_conversion(planner, routine, invocation->arguments[0].buffer,
                        invocation->arguments[1].buffer);
    }
    FOR_EACH (argument, invocation->arguments) {
        if (may_blit && argument->kind == IR_VALUE_BUFFER) {
            PlanBufferState *state = state_of(planner, argument->buffer);
            state->blitter_reads = state->blitter_writes = true;
        }
    }
}

static void note_statement(void *context, const IrStatement *statement) {
    Planner *planner = context;
    planner->position = statement->position;
    if (statement->kind == IR_ASSIGNMENT) {
        note_drawing(planner, statement->assignment->destination.surface->buffer, true);
        note_pixels(planner, statement->assignment->value);
        note_pixels(planner, statement->assignment->through);
    } else if (statement->kind == IR_ANY) {
        note_pixels(planner, statement->any->value);
    } else if (statement->kind == IR_WRITE) {
        note_argument(planner, &statement->write->value);
    } else if (statement->kind == IR_BUILTIN) {
        FOR_EACH (argument, statement->call->arguments) {
            if (statement->call->builtin != BUILTIN_POINT ||
                argument > statement->call->arguments) {
                note_argument(planner, &argument->value); // point()'s first is written by the CPU
            }
        }
        const IrCall *call = statement->call;
        if (call->builtin == BUILTIN_CHAIN || call->builtin == BUILTIN_MEANWHILE) {
            note_conversion(planner, ir_value(call, "c2p")->routine,
                            ir_value(call, "chunky")->buffer, ir_value(call, "planes")->buffer);
        }
    } else if (statement->kind == IR_INVOCATION) {
        note_invocation(planner, statement->invocation);
    }
}

static void share_uses(PlanBufferState *a, PlanBufferState *b) {
    a->blitter_reads = b->blitter_reads = a->blitter_reads || b->blitter_reads;
    a->blitter_writes = b->blitter_writes = a->blitter_writes || b->blitter_writes;
}

// A parameter may be any buffer of its shape.
static void share_with_parameters(Planner *planner) {
    const IrProgram *program = planner->program;
    FOR_EACH (parameter, program->buffers) {
        for (ptrdiff_t i = 0;
             (*parameter)->storage == IR_STORAGE_PARAMETER && i < arrlen(program->buffers); i++) {
            if (ir_buffers_may_alias(*parameter, program->buffers[i])) {
                share_uses(state_of(planner, *parameter), state_of(planner, program->buffers[i]));
            }
        }
    }
}

void plan_survey_buffers(Planner *planner) {
    const IrProgram *program = planner->program;
    FOR_EACH (routine, program->routines) {
        ir_walk((*routine)->body, note_statement, planner);
    }
    FOR_EACH (list, program->lists) {
        ir_walk((*list)->body, note_statement, planner);
    }
    if (program->demo) {
        ir_walk(program->demo->body, note_statement, planner);
    }
    share_with_parameters(planner);
    share_with_parameters(planner); // the first gathers, and the second hands back
}
