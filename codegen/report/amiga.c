// The profile of an Amiga program: its routines, its lists, its frames and its memory.
#include "codegen/report/recording.h"
#include "codegen/report/routines.h"
#include "codegen/verify/verify.h"

typedef struct ListUse {
    uint64_t steps;
    uint64_t blits;
    uint64_t blitter_cycles;
    uint64_t first_clock;
    uint64_t last_clock;
} ListUse;

static ListUse list_use(const Recording *recording, uint32_t frame, uint32_t start, uint32_t size) {
    ListUse use = {0};
    FOR_EACH (step, recording->steps) {
        if (step->first_fetch.frame == frame && step->address - start < size) {
            use.first_clock = use.steps++ ? use.first_clock : step->first_fetch.clock;
            use.last_clock = step->second_fetch.clock;
        }
    }
    FOR_EACH (blit, recording->blits) {
        if (blit->origin.beam.frame == frame && blit->origin.address - start < size) {
            use.blits++;
            use.blitter_cycles += blit->cycles;
            use.last_clock = MAXIMUM(use.last_clock, blit->end.clock);
        }
    }
    return use;
}

static json_t *describe_list(const Recording *recording, const char *name, uint32_t size,
                             uint32_t copies, ListUse use) {
    json_t *row = json_pack(
        "{s:o, s:I, s:I, s:n, s:n, s:n}", "name", profile_string(bytes_of_string(name)), "bytes",
        (json_int_t)size * copies, "instructions", (json_int_t)size / COPPER_INSTRUCTION_SIZE,
        "blits", "blitter_cycles", "raster_lines");
    if (use.steps > 0) {
        json_object_set_new(row, "blits", json_integer((json_int_t)use.blits));
        json_object_set_new(row, "blitter_cycles", json_integer((json_int_t)use.blitter_cycles));
        json_object_set_new(
            row, "raster_lines",
            profile_raster_lines(recording->machine, use.last_clock - use.first_clock));
    }
    return row;
}

// `slots` is NULL if no frame was run.
static json_t *describe_lists(const Build *build, const Recording *recording,
                              const AmigaSlots *slots) {
    json_t *rows = json_array();
    FOR_EACH (item, build->program->lists) {
        const IrBuffer *buffer = (*item)->buffer;
        const uint32_t start = amiga_buffer_address(recording->image, buffer);
        const ListUse use =
            slots ? list_use(recording, slots->start.frame, start, buffer->size * buffer->copies)
                  : (ListUse){0};
        json_array_append_new(
            rows, describe_list(recording, (*item)->name, buffer->size, buffer->copies, use));
    }
    return rows;
}

static json_t *describe_frame(const AmigaSlots *slots, uint32_t passes, uint32_t longest_pass) {
    json_int_t counts[AMIGA_OWNER_COUNT] = {0};
    json_int_t total = 0;
    for (uint32_t line = 0; line < slots->lines; line++) {
        for (uint32_t slot = 0; slot < slots->lengths[line]; slot++, total++) {
            const uint32_t owner = slots->owners[line][slot];
            counts[owner >= AMIGA_OWNER_BITPLANE ? AMIGA_OWNER_BITPLANE
                                                 : MINIMUM(owner, AMIGA_OWNER_SPRITE)]++;
        }
    }
    json_t *owners =
        json_pack("{s:I, s:I, s:I, s:I, s:I, s:I, s:I, s:I}", "refresh",
                  counts[AMIGA_OWNER_REFRESH], "bitplanes", counts[AMIGA_OWNER_BITPLANE], "sprites",
                  counts[AMIGA_OWNER_SPRITE], "copper", counts[AMIGA_OWNER_COPPER], "blitter",
                  counts[AMIGA_OWNER_BLITTER], "blitter_idle", counts[AMIGA_OWNER_BLITTER_IDLE],
                  "cpu", counts[AMIGA_OWNER_CPU], "free", counts[AMIGA_OWNER_NONE]);
    return json_pack("{s:I, s:I, s:I, s:I, s:o, s:o}", "number", (json_int_t)slots->start.frame,
                     "lines", (json_int_t)slots->lines, "color_clocks", total, "passes",
                     (json_int_t)passes, "worst_lines",
                     longest_pass ? json_integer(longest_pass) : json_null(), "slots", owners);
}

static json_t *describe_memory(const AmigaImage *image, bool is_chip) {
    const AmigaProfile *machine = image->product->profile;
    json_int_t used = 0;
    FOR_EACH (segment, image->image->segments) {
        used += (segment->address < machine->chip_ram_size) == is_chip ? segment->section->size : 0;
    }
    return json_pack("{s:I, s:I}", "used", used, "size",
                     (json_int_t)(is_chip ? machine->chip_ram_size : machine->fast_ram_size));
}

static bool has_frames(const IrProgram *program) {
    if (program->demo) {
        return !ir_has(program->demo->options, "frames") ||
               ir_number(program->demo->options, "frames") > 0;
    }
    return arrlen(program->lists) > 0 && ir_number(program->lists[0]->options, "end");
}

// The frame that the profile shows.
typedef struct Choice {
    AmigaDevice *device;
    Recording *recording;
    bool wants_last; // otherwise the one in which the slowest pass ended
    uint32_t frames_seen;
    uint32_t longest_pass;
    AmigaSlots *slots;
    Arena *picture_arena;
    Picture picture;
} Choice;

static void consider_frame(void *context, const Picture *window) {
    (void)window;
    Choice *choice = context;
    const Amiga *amiga = choice->device->amiga;
    const bool is_early = choice->frames_seen++ < PROFILE_SETTLING_FRAMES;
    if (choice->wants_last || is_early || choice->device->longest_pass > choice->longest_pass) {
        choice->longest_pass = choice->device->longest_pass;
        *choice->slots = *amiga_slots(amiga);
        choice->recording->kept_frame = choice->slots->start.frame;
        arena_destroy(choice->picture_arena);
        choice->picture_arena = arena_create();
        choice->picture = amiga_picture(amiga, choice->picture_arena, amiga_raster_window(amiga));
    }
}

// Returns the slots of the chosen frame, or NULL after an error.
static const AmigaSlots *run_frames(Build *build, AmigaDevice *device, Recording *recording,
                                    const ProfileRequest *request, Profile *profile) {
    enum { FRAMES_FOR_A_BLIT = 50 };
    Choice choice = {device, recording, request->shows_last_frame,
                     .slots = ARENA_NEW(build->arena, AmigaSlots), .picture_arena = arena_create()};
    device->options.records_slots = true;
    const bool is_well =
        amiga_device_run_frames(&device->device, request->frames, consider_frame, &choice);
    profile_keep_picture(build->arena, profile, &choice.picture);
    arena_destroy(choice.picture_arena);
    if (!is_well) {
        verify_report_fault(build, &device->device,
                            position_of_file(build->arena, build->options->path), NULL);
        return NULL;
    }
    // A blit is reported as it ends, which may be in a later frame.
    const uint64_t frame_clocks = amiga_profile_frame_clocks(device->product->profile);
    amiga_run(device->amiga, (AmigaUntil){FRAMES_FOR_A_BLIT * frame_clocks, .blitter_idle = true});
    profile->trace = recording_trace(build->arena, recording, choice.slots);
    return choice.slots;
}

static void finish(Profile *profile, const AmigaProfile *machine) {
    json_object_update_new(profile->figures,
                           json_pack("{s:o, s:s, s:b}", "target",
                                     profile_string(bytes_of_string(profile->target)), "cpu",
                                     machine->cpu_model->name, "cycles_are_exact",
                                     cpu_model_is_exact(machine->cpu_model)));
    profile_print_amiga(&profile->text, profile->figures);
}

bool profile_amiga(Build *build, Device *base, const ProfileRequest *request, Profile *profile) {
    AmigaDevice *device = amiga_device_of(base);
    Recording *recording = recording_start(build->arena, device);
    const AmigaSlots *slots = NULL;
    if (request->frames > 0 && has_frames(build->program)) {
        slots = run_frames(build, device, recording, request, profile);
        if (!slots) {
            return false;
        }
    }
    profile->conversions = json_array();
    profile->figures =
        json_pack("{s:o, s:o, s:o, s:o, s:o}", "routines",
                  profile_routines(build, device->image, request->calls, profile->conversions),
                  "lists", describe_lists(build, recording, slots), "frame",
                  slots ? describe_frame(slots, device->passes, device->longest_pass) : json_null(),
                  "chip_ram", describe_memory(device->image, true), "fast_ram",
                  describe_memory(device->image, false));
    finish(profile, recording->machine);
    return true;
}

// The bytes of the instructions that ran, each counted once.
static uint32_t bytes_run(Arena *arena, const CopperWatch *watch) {
    bool *is_counted = ARENA_ARRAY(arena, bool, watch->profile->chip_ram_size / 2);
    uint32_t size = 0;
    FOR_EACH (step, watch->steps) {
        const uint32_t word = step->address % watch->profile->chip_ram_size / 2;
        size += is_counted[word] ? 0 : COPPER_INSTRUCTION_SIZE;
        is_counted[word] = true;
    }
    return size;
}

void profile_foreign_list(Arena *arena, const CopperWatch *watch, const char *name,
                          Profile *profile) {
    const Recording recording = {.amiga = watch->amiga,
                                 .machine = watch->profile,
                                 .watch = watch,
                                 .steps = watch->steps,
                                 .blits = watch->blits};
    const AmigaSlots *slots = amiga_slots(watch->amiga);
    const ListUse use = list_use(&recording, slots->start.frame, 0, UINT32_MAX);
    profile->trace = recording_trace(arena, &recording, slots);
    profile->picture = amiga_picture(watch->amiga, arena, amiga_raster_window(watch->amiga));
    profile->conversions = json_array();
    profile->figures = json_pack("{s:[], s:[o], s:o, s:n, s:n}", "routines", "lists",
                                 describe_list(&recording, name, bytes_run(arena, watch), 1, use),
                                 "frame", describe_frame(slots, 0, 0), "chip_ram", "fast_ram");
    finish(profile, watch->profile);
}
