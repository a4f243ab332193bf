#include "codegen/report/routines.h"

#include "codegen/c2p/c2p.h"
#include "codegen/verify/cases.h"

// Sampling a routine ends at whichever comes first.
enum { MOST_SAMPLES = 400, MOST_SAMPLED_CLOCKS = 10000000, MIXED_SAMPLES = 32 };

enum { BUFFER_ALIGNMENT = 16 };

typedef struct Cost {
    bool is_known;
    uint64_t cpu_cycles;
    uint64_t blits;
    uint64_t blitter_cycles;
    uint64_t color_clocks;
    ActualArgument arguments[IR_PARAMETER_LIMIT];
} Cost;

// A device of the routine's own, so that no other routine's leavings change its cost.
typedef struct Bench {
    const IrRoutine *routine;
    AmigaDevice *device;
    AmigaCpuRegisters buffers; // of a c2p
} Bench;

json_t *profile_raster_lines(const AmigaProfile *machine, uint64_t color_clocks) {
    const uint64_t frame = amiga_profile_frame_clocks(machine);
    const uint64_t tenths = (10 * color_clocks * machine->lines + frame / 2) / frame;
    return json_real((double)tenths / 10);
}

static void count_blit(void *context, const AmigaBlit *blit) {
    Cost *cost = context;
    cost->blits++;
    cost->blitter_cycles += blit->cycles;
}

static bool call_once(const Bench *bench, DeviceCall *call) {
    AmigaDevice *device = bench->device;
    if (bench->routine->kind != IR_ROUTINE_C2P) {
        return device->device.operations->call(&device->device, call);
    }
    const AmigaRoutine *routine = &device->product->routines[bench->routine->index];
    AmigaCpuRegisters registers = bench->buffers;
    amiga_configure(device->amiga, (AmigaOptions){.instant_blits = call->counts_cycles});
    return amiga_device_call_address(device, amiga_symbol_address(device->image, routine->symbol),
                                     &registers, routine->clobbers, &call->cycles);
}

// The first call finds the CPU's own time, and the second the time with the blitter at its speed.
static Cost measure(const Bench *bench, Cost cost) {
    AmigaDevice *device = bench->device;
    DeviceCall counted = {bench->routine, cost.arguments, .counts_cycles = true};
    DeviceCall timed = {bench->routine, .arguments = cost.arguments};
    if (call_once(bench, &counted)) {
        const uint64_t start = amiga_beam(device->amiga).clock;
        device->observer = (AmigaObserver){&cost, .blitted = count_blit};
        cost.is_known = call_once(bench, &timed);
        device->observer = (AmigaObserver){0};
        cost.cpu_cycles = (uint64_t)counted.cycles;
        cost.color_clocks = amiga_beam(device->amiga).clock - start;
    }
    return cost;
}

// The chunky source lies in fast RAM if the target has any and the blitter does not read it.
static Cost measure_conversion(Bench bench) {
    AmigaDevice *device = bench.device;
    const AmigaImage *image = device->image;
    const IrConversion *conversion =
        device->product->routines[bench.routine->index].c2p->conversion;
    const bool is_source_fast =
        image->fast_end && ir_word_is(bench.routine->options, "using", "cpu");
    const uint32_t planes = (uint32_t)asm_align(image->chip_end, BUFFER_ALIGNMENT);
    const uint32_t chunky = (uint32_t)asm_align(
        is_source_fast ? image->fast_end : planes + conversion->destination_size, BUFFER_ALIGNMENT);
    if (planes + conversion->destination_size > device->product->profile->chip_ram_size ||
        !amiga_memory(device->amiga, chunky, conversion->source_size)) {
        return (Cost){0};
    }
    amiga_guard_memory(device->amiga, NULL, 0);
    bench.buffers = (AmigaCpuRegisters){.a = {chunky, planes}};
    return measure(&bench, (Cost){0});
}

static Cost measure_call(const Bench *bench, const IrInvocation *call) {
    Cost cost = {0};
    FOR_EACH (value, call->arguments) {
        cost.arguments[value - call->arguments] =
            value->kind == IR_VALUE_BUFFER ? (ActualArgument){0, value->buffer}
                                           : (ActualArgument){(int32_t)value->number, NULL};
    }
    return measure(bench, cost);
}

static Cost measure_worst(Arena *arena, const Bench *bench) {
    Device *device = &bench->device->device;
    Cost sample = {0};
    Cost worst = {0};
    FOR_EACH (parameter, bench->routine->parameters) {
        if (parameter->buffer && !device->operations->memory(device, parameter->buffer)) {
            return worst;
        }
        sample.arguments[parameter - bench->routine->parameters].buffer = parameter->buffer;
    }
    const Cases *cases =
        cases_find(arena, model_create(arena, bench->device->build->program), bench->routine);
    const uint64_t count =
        cases_total(cases) == 1 ? 1 : MINIMUM(cases_required(cases) + MIXED_SAMPLES, MOST_SAMPLES);
    Random random = {1};
    for (uint64_t i = 0;
         i < count && amiga_beam(bench->device->amiga).clock < MOST_SAMPLED_CLOCKS &&
         !amiga_fault(bench->device->amiga);
         i++) {
        cases_sample(cases, i, &random, sample.arguments);
        const Cost cost = measure(bench, sample);
        worst = cost.is_known && cost.color_clocks > worst.color_clocks ? cost : worst;
    }
    return worst;
}

static Cost measure_routine(Build *build, const IrRoutine *routine,
                            const IrInvocation *const *calls) {
    Arena *arena = arena_create();
    Device *device = build->backend->open(build, arena);
    const Bench bench = {routine, .device = amiga_device_of(device)};
    const IrInvocation *chosen = NULL;
    FOR_EACH (call, calls) {
        chosen = (*call)->routine == routine ? *call : chosen;
    }
    Cost cost = {0};
    if (device->operations->initialize(device)) {
        cost = routine->kind == IR_ROUTINE_C2P ? measure_conversion(bench)
               : chosen                        ? measure_call(&bench, chosen)
                                               : measure_worst(arena, &bench);
    }
    arena_destroy(arena);
    return cost;
}

static json_t *figure(const Cost *cost, uint64_t value) {
    return cost->is_known ? json_integer((json_int_t)value) : json_null();
}

// `labels` gives sizes as --map does.
static json_t *describe(const AmigaImage *image, const json_t *labels, const char *name,
                        const AmigaRoutine *routine, const Cost *cost) {
    json_t *arguments = json_object();
    for (size_t i = 0; cost->is_known && i < arrlenu(routine->source->parameters); i++) {
        const IrParameter *parameter = &routine->source->parameters[i];
        if (parameter->variable) {
            json_object_set_new(arguments, parameter->name,
                                json_integer(cost->arguments[i].number));
        }
    }
    return json_pack(
        "{s:s, s:O, s:o, s:o, s:o, s:o, s:o}", "name", name, "bytes",
        json_object_get(json_object_get(labels, routine->symbol), "size"), "cpu_cycles",
        figure(cost, cost->cpu_cycles), "blits", figure(cost, cost->blits), "blitter_cycles",
        figure(cost, cost->blitter_cycles), "raster_lines",
        cost->is_known ? profile_raster_lines(image->product->profile, cost->color_clocks)
                       : json_null(),
        "arguments", arguments);
}

json_t *profile_routines(Build *build, const AmigaImage *image, const IrInvocation *const *calls,
                         json_t *conversions) {
    json_t *rows = json_array();
    json_t *labels = amiga_describe_labels(build->arena, image->image);
    FOR_EACH (item, build->program->routines) {
        const IrRoutine *source = *item;
        if (source->kind == IR_ROUTINE_EXTERN) {
            continue;
        }
        const AmigaRoutine *routine = &image->product->routines[source->index];
        const Cost cost = measure_routine(build, source, calls);
        json_array_append_new(rows, describe(image, labels, source->name, routine, &cost));
        if (routine->c2p) {
            json_array_append_new(conversions, json_pack("{s:s, s:s}", "name", source->name,
                                                         "diagram", routine->c2p->diagram));
        }
    }
    if (build->program->demo) {
        json_array_append_new(rows,
                              describe(image, labels, "demo", &image->product->demo, &(Cost){0}));
    }
    json_decref(labels);
    return rows;
}
