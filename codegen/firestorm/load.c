// Makes a build of a .fsb that has no source, so that the commands can treat it like any other.
#include "codegen/firestorm/firestorm.h"
#include "codegen/firestorm/product.h"

#include "base/array.h"

typedef struct Loading {
    Arena *arena;
    const StormModule *module;
    Position position;
    IrProgram *program;
} Loading;

static uint32_t buffer_word(const Loading *loading, const IrBuffer *buffer, uint32_t word) {
    return fsb_word(&loading->module->records, FSB_BUFFERS, buffer->index, word);
}

static bool read_palette(const Loading *loading, IrBuffer *bitmap) {
    const FsbModule *records = &loading->module->records;
    const uint32_t offset = buffer_word(loading, bitmap, FSB_BUFFER_PALETTE);
    const uint32_t count = buffer_word(loading, bitmap, FSB_BUFFER_COLORS);
    if (count > IR_PALETTE_LIMIT || offset + (uint64_t)4 * count > records->counts[FSB_DATA]) {
        return false;
    }
    uint32_t *colors = NULL;
    for (uint32_t i = 0; i < count; i++) {
        arrput(colors, bytes_read_little(records->sections[FSB_DATA] + offset + 4 * i, 3));
    }
    const IrPalette palette = {.colors = ARENA_FREEZE(loading->arena, colors)};
    bitmap->palette = count > 0 ? ARENA_CLONE(loading->arena, &palette) : NULL;
    return true;
}

// Its stated strides and size must be those that its dimensions give.
static bool read_bitmap(const Loading *loading, const StormBuffer *known, IrBuffer *bitmap) {
    while (bitmap->format < IR_FORMAT_COUNT &&
           strcmp(IR_FORMATS[bitmap->format].name, known->format) != 0) {
        bitmap->format++;
    }
    bitmap->cell_width = bitmap->width = buffer_word(loading, bitmap, FSB_BUFFER_WIDTH);
    bitmap->cell_height = bitmap->height = buffer_word(loading, bitmap, FSB_BUFFER_HEIGHT);
    bitmap->depth = buffer_word(loading, bitmap, FSB_BUFFER_DEPTH);
    bitmap->is_interleaved = known->flags & FSB_IS_INTERLEAVED;
    if (bitmap->format == IR_FORMAT_COUNT || bitmap->width - 1 >= IR_SIZE_LIMIT ||
        bitmap->height - 1 >= IR_SIZE_LIMIT ||
        (bitmap->format == IR_FORMAT_PLANAR ? bitmap->depth - 1 >= IR_PLANE_LIMIT
                                            : bitmap->depth != IR_FORMATS[bitmap->format].bits)) {
        return false;
    }
    ir_bitmap_lay_out(bitmap);
    return bitmap->size == known->size &&
           bitmap->stride == buffer_word(loading, bitmap, FSB_BUFFER_STRIDE) &&
           bitmap->plane_stride == buffer_word(loading, bitmap, FSB_BUFFER_PLANE_STRIDE) &&
           read_palette(loading, bitmap);
}

static bool read_buffer(const Loading *loading, const StormBuffer *known, IrBuffer *buffer) {
    const uint32_t flags = known->flags;
    *buffer = (IrBuffer){known->name,
                         loading->position,
                         (uint32_t)(known - loading->module->buffers),
                         flags & FSB_IS_TABLE ? IR_BUFFER_TABLE : IR_BUFFER_BITMAP,
                         flags & FSB_IS_PARAMETER ? IR_STORAGE_PARAMETER
                         : flags & FSB_IS_EXTERN  ? IR_STORAGE_EXTERN
                         : known->data            ? IR_STORAGE_INITIALIZED
                                                  : IR_STORAGE_ZEROED,
                         .is_mutable = !(flags & FSB_IS_CONSTANT),
                         .is_internal = flags & FSB_IS_INTERNAL,
                         .is_little_endian = true,
                         .size = known->size,
                         .copies = known->copies,
                         .bytes = known->data,
                         .like = buffer,
                         .is_signed = flags & FSB_IS_SIGNED};
    if (buffer->kind == IR_BUFFER_BITMAP) {
        return read_bitmap(loading, known, buffer);
    }
    const uint32_t depth = buffer_word(loading, buffer, FSB_BUFFER_DEPTH);
    buffer->element_size = MAXIMUM(depth / 8, 1);
    buffer->count = known->size / buffer->element_size;
    return depth == 8 || depth == 16 || depth == 32;
}

static bool read_parameter(const Loading *loading, uint32_t record, IrParameter *parameter) {
    const FsbModule *records = &loading->module->records;
    const uint32_t buffer = fsb_word(records, FSB_PARAMETERS, record, FSB_PARAMETER_BUFFER);
    *parameter = (IrParameter){storm_module_name(loading->module, FSB_PARAMETERS, record),
                               .position = loading->position};
    if (buffer != FSB_NONE) {
        parameter->buffer = loading->program->buffers[buffer];
        return parameter->buffer->storage == IR_STORAGE_PARAMETER;
    }
    const IrVariable variable = {
        parameter->name,
        loading->program->variable_count++,
        {(int32_t)fsb_word(records, FSB_PARAMETERS, record, FSB_PARAMETER_LOW),
         (int32_t)fsb_word(records, FSB_PARAMETERS, record, FSB_PARAMETER_HIGH)}};
    parameter->variable = ARENA_CLONE(loading->arena, &variable);
    return variable.range.low >= INT16_MIN && variable.range.low <= variable.range.high &&
           variable.range.high <= INT16_MAX;
}

// `next` is the first parameter that no graph has taken yet.
static bool read_graph(const Loading *loading, uint32_t graph, uint32_t *next, IrRoutine *routine) {
    const StormModule *module = loading->module;
    bool is_sound =
        storm_graph_word(module, graph, FSB_GRAPH_PARAMETERS) == *next &&
        storm_graph_word(module, graph, FSB_GRAPH_PARAMETER_COUNT) <= IR_PARAMETER_LIMIT;
    IrParameter *parameters = NULL;
    while (is_sound &&
           arrlenu(parameters) < storm_graph_word(module, graph, FSB_GRAPH_PARAMETER_COUNT)) {
        is_sound = read_parameter(loading, (*next)++, arraddnptr(parameters, 1));
    }
    *routine = (IrRoutine){storm_graph_word(module, graph, FSB_GRAPH_IS_BLIT) ? IR_ROUTINE_BLIT
                                                                              : IR_ROUTINE_GRAPH,
                           storm_module_name(module, FSB_GRAPHS, graph), loading->position, graph,
                           .parameters = ARENA_FREEZE(loading->arena, parameters)};
    return is_sound;
}

static bool read_program(const Loading *loading) {
    IrBuffer **buffers = NULL;
    IrRoutine **routines = NULL;
    bool is_sound = true;
    FOR_EACH (known, loading->module->buffers) {
        arrput(buffers, ARENA_NEW(loading->arena, IrBuffer));
        is_sound &= read_buffer(loading, known, arrlast(buffers));
    }
    loading->program->buffers = ARENA_FREEZE(loading->arena, buffers);
    for (uint32_t graph = 0, next = 0;
         graph < loading->module->records.counts[FSB_GRAPHS] && is_sound; graph++) {
        arrput(routines, ARENA_NEW(loading->arena, IrRoutine));
        is_sound = read_graph(loading, graph, &next, arrlast(routines));
    }
    loading->program->routines = ARENA_FREEZE(loading->arena, routines);
    return is_sound;
}

static const Target *target_for(Build *build, Position position) {
    const Target *target = target_load(build->files, (Position){0}, build->options->target);
    if (target && target->family != FAMILY_FIRESTORM) {
        diagnostics_error(build->diagnostics, position,
                          "a .fsb runs on FireStorm, and '%s' is another machine", target->name);
        return NULL;
    }
    return target;
}

bool storm_load_bytes(Build *build, Bytes file) {
    Arena *arena = build->arena;
    const Position position = position_of_file(arena, build->options->path);
    const Target *target = build->options->target ? target_for(build, position) : NULL;
    const StormModule *module = build->options->target && !target
                                    ? NULL
                                    : storm_module_open(arena, build->diagnostics, position, file,
                                                        target ? target->machine : NULL);
    if (!module) {
        return false;
    }
    const Target own = {"firestorm", FAMILY_FIRESTORM, module->profile->machine};
    const IrProgram program = {path_stem(arena, build->options->path), position.source,
                               .target = target ? target : ARENA_CLONE(arena, &own)};
    StormProduct product = {.module = module};
    for (uint32_t job = 0; job < module->records.counts[FSB_JOBS]; job++) {
        product.has_allowed_race |=
            fsb_word(&module->records, FSB_JOBS, job, FSB_JOB_ALLOWS_RACES) != 0;
    }
    build->backend = &FIRESTORM_BACKEND;
    build->product = ARENA_CLONE(arena, &product);
    build->program = ARENA_CLONE(arena, &program);
    if (!read_program(&(Loading){arena, module, position, build->program})) {
        diagnostics_error(build->diagnostics, position, "the file %s",
                          storm_status_text(FSB_DAMAGED));
        return false;
    }
    return true;
}

bool firestorm_load(Build *build) {
    Bytes file;
    return files_read(build->files, (Position){0}, build->options->path, &file) &&
           storm_load_bytes(build, file);
}
