#include "codegen/report/recording.h"

#include "codegen/copper/decode.h"
#include "codegen/report/blit_table.h"
#include "codegen/report/profile.h"

static void note_step(void *context, const AmigaCopperStep *step) {
    arrput(((Recording *)context)->steps, *step);
}

static void note_blit(void *context, const AmigaBlit *blit) {
    arrput(((Recording *)context)->blits, *blit);
}

static bool runs_in(const AmigaBlit *blit, uint32_t frame) {
    return blit->origin.beam.frame <= frame && blit->end.frame >= frame;
}

static void forget_old_frames(void *context, uint32_t ended) {
    Recording *recording = context;
    const uint32_t kept = recording->kept_frame;
    size_t steps = 0;
    size_t blits = 0;
    FOR_EACH (step, recording->steps) {
        if (step->first_fetch.frame == kept || step->first_fetch.frame == ended) {
            recording->steps[steps++] = *step;
        }
    }
    FOR_EACH (blit, recording->blits) {
        if (runs_in(blit, kept) || runs_in(blit, ended)) {
            recording->blits[blits++] = *blit;
        }
    }
    arrsetlen(recording->steps, steps);
    arrsetlen(recording->blits, blits);
}

Recording *recording_start(Arena *arena, AmigaDevice *device) {
    Recording *recording = ARENA_NEW(arena, Recording);
    recording->amiga = device->amiga;
    recording->machine = device->product->profile;
    recording->image = device->image;
    ARENA_OWN_ARRAY(arena, recording->steps);
    ARENA_OWN_ARRAY(arena, recording->blits);
    device->observer = (AmigaObserver){.context = recording,
                                       .copper_stepped = note_step,
                                       .blitted = note_blit,
                                       .frame_ended = forget_old_frames};
    return recording;
}

// The trace

typedef struct Tracer {
    Arena *arena;
    const Recording *recording;
    json_t *sources;     // the text of each line, by its label
    int64_t frame_clock; // of the frame's first slot
} Tracer;

static json_t *source_of(const Tracer *tracer, uint32_t address) {
    const CopperWatch *watch = tracer->recording->watch;
    const Position position =
        position_for_user(watch ? watch->position_at(watch->context, address)
                                : amiga_position_at(tracer->recording->image, address));
    if (!position.source || !position.source->line_starts) {
        return json_null();
    }
    json_t *label = profile_string(bytes_of_string(position_label(tracer->arena, position)));
    if (!json_object_get(tracer->sources, json_string_value(label))) {
        enum { LONGEST_SHOWN = 300 };
        Bytes line = position_line_text(position);
        for (; line.size > 0 && (*line.data == ' ' || *line.data == '\t'); line.size--) {
            line.data++;
        }
        line.size = MINIMUM(line.size, LONGEST_SHOWN);
        json_object_set_new(tracer->sources, json_string_value(label), profile_string(line));
    }
    return label;
}

static json_int_t clock_in_frame(const Tracer *tracer, AmigaBeam beam) {
    return (int64_t)beam.clock - tracer->frame_clock;
}

static json_t *trace_beam(const Tracer *tracer, AmigaBeam beam) {
    return json_pack("{s:I, s:i, s:i}", "clock", clock_in_frame(tracer, beam), "line", beam.line,
                     "slot", beam.slot);
}

static json_t *trace_step(const Tracer *tracer, const AmigaCopperStep *step) {
    const char *text =
        copper_describe(tracer->arena, tracer->recording->machine->registers, step->words,
                        step->second_fetch.line & 0x100 && step->words[0] < 0x8000 ? 0x100 : 0);
    return json_pack(
        "{s:I, s:i, s:[i, i], s:s+, s:o}", "clock", clock_in_frame(tracer, step->first_fetch),
        "address", (int)step->address, "words", step->words[0], step->words[1], "text", text,
        step->is_skipped ? " (skipped)" : "", "source", source_of(tracer, step->address));
}

static json_t *trace_blit(const Tracer *tracer, const AmigaBlit *blit) {
    return json_pack("{s:o, s:o, s:s, s:I, s:s, s:o, s:o}", "start",
                     trace_beam(tracer, blit->origin.beam), "end", trace_beam(tracer, blit->end),
                     "by", blit->origin.actor == AMIGA_BY_COPPER ? "copper" : "CPU", "cycles",
                     (json_int_t)blit->cycles, "shape", blit_shape(tracer->arena, blit),
                     "registers", blit_table(tracer->arena, tracer->recording->image, blit),
                     "source", source_of(tracer, blit->origin.address));
}

static json_t *trace_owners(const AmigaSlots *slots) {
    json_t *lines = json_array();
    for (uint32_t line = 0; line < slots->lines; line++) {
        char letters[AMIGA_MOST_SLOTS];
        for (uint32_t slot = 0; slot < slots->lengths[line]; slot++) {
            letters[slot] = (char)('a' + slots->owners[line][slot]);
        }
        json_array_append_new(lines, json_stringn(letters, slots->lengths[line]));
    }
    return lines;
}

json_t *recording_trace(Arena *arena, const Recording *recording, const AmigaSlots *slots) {
    const Tracer tracer = {arena, recording, json_object(), (int64_t)slots->start.clock};
    const uint32_t frame = slots->start.frame;
    json_t *steps = json_array();
    json_t *blits = json_array();
    FOR_EACH (step, recording->steps) {
        if (step->first_fetch.frame == frame) {
            json_array_append_new(steps, trace_step(&tracer, step));
        }
    }
    FOR_EACH (blit, recording->blits) {
        if (runs_in(blit, frame)) {
            json_array_append_new(blits, trace_blit(&tracer, blit));
        }
    }
    const AmigaWindow raster = amiga_raster_window(recording->amiga);
    return json_pack("{s:o, s:o, s:o, s:o, s:{s:i, s:i, s:i, s:i}}", "owners", trace_owners(slots),
                     "copper", steps, "blits", blits, "sources", tracer.sources, "raster", "column",
                     (int)raster.column, "line", (int)raster.line, "columns", (int)raster.columns,
                     "lines", (int)raster.lines);
}
