// Verification on the Amiga: the routines, the copper lists, and then the demo, frame by frame.
#include "base/array.h"
#include "base/progress.h"
#include "codegen/verify/amiga_device.h"
#include "codegen/verify/conversion.h"
#include "codegen/verify/copper_verify.h"
#include "codegen/verify/model_state.h"
#include "codegen/verify/verify.h"

enum { USUAL_FRAMES = 12, FULL_FRAMES = 512, STILL_FRAMES = 2 };

typedef struct DemoRun {
    Build *build;
    AmigaDevice *device;
    Model *model;
    const IrBuffer **written_by_copper;
} DemoRun;

static void note_copper_write(void *context, const IrStatement *statement) {
    DemoRun *run = context;
    if (statement->kind == IR_ASSIGNMENT) {
        arrput(run->written_by_copper, statement->assignment->destination.surface->buffer);
    } else if (statement->kind == IR_BUILTIN &&
               BUILTINS[statement->call->builtin].places & IN_CODE) {
        FOR_EACH (argument, statement->call->arguments) {
            const IrValue *value = &argument->value;
            if (value->kind == IR_VALUE_REGION || value->kind == IR_VALUE_ADDRESS) {
                arrput(run->written_by_copper, value->region->surface->buffer);
            }
        }
    }
}

// Runs the model over what the device has just run, and compares them. The copper's own blits fall
// at any time among the CPU's, so what they write is left to the check of the lists.
static bool follow(DemoRun *run, const IrStatement *block, const char *circumstance) {
    Model *model = run->model;
    Device *device = &run->device->device;
    model_begin(model);
    FOR_EACH (buffer, run->written_by_copper) {
        if (!ir_buffer_is_constant(*buffer)) {
            model_give_up_on(model, *buffer);
        }
    }
    if (!model_run(model, block) && !model->is_lost) {
        diagnostics_error(run->build->diagnostics, model_failure(model)->position, "%s: %s",
                          circumstance, model_failure(model)->message);
        return false;
    }
    if (device->fault.message[0] || !verify_compare(run->build->program, device, model)) {
        verify_report_fault(run->build, device, run->build->program->demo->position, circumstance);
        return false;
    }
    return true;
}

static bool run_passes(DemoRun *run, const IrStatement *loop, uint32_t count) {
    Progress progress = progress_start("verifying the demo", count, run->build->options->is_quiet);
    bool is_well = true;
    for (uint32_t frame = 0; frame < count && is_well; frame++) {
        // A fault on the device is reported after the model has had its say, which is clearer.
        amiga_device_advance(run->device, true);
        run->model->variables[loop->frames.counter->index] = frame;
        is_well = follow(run, loop->frames.body,
                         arena_format(run->build->arena, "in frame %u of the demo", frame));
        progress_update(&progress, frame);
    }
    progress_finish(&progress);
    return is_well;
}

// The demo must also end when the button is pressed.
static bool run_to_end(DemoRun *run, uint32_t frames_before) {
    enum { FRAME_LIMIT = 3000 };
    AmigaDevice *device = run->device;
    bool is_well = true;
    for (uint32_t frame = 0; is_well && !device->has_ended; frame++) {
        amiga_set_left_button(device->amiga, frame >= frames_before);
        is_well = frame < FRAME_LIMIT ? amiga_device_advance(device, false)
                                      : amiga_device_fail(device, AMIGA_STOP_TIME_LIMIT);
    }
    if (!is_well) {
        verify_report_fault(run->build, &device->device, run->build->program->demo->position,
                            "in the demo");
    }
    return is_well;
}

static bool run_demo(DemoRun *run, Text *summary) {
    const IrProgram *program = run->build->program;
    const IrRoutine *demo = program->demo;
    const IrStatement *loop =
        demo->body && arrlast(demo->body).kind == IR_EVERY_FRAME ? &arrlast(demo->body) : NULL;
    const uint32_t wanted = run->build->options->verify == VERIFY_FULL ? FULL_FRAMES : USUAL_FRAMES;
    const uint32_t count = ir_has(demo->options, "frames")
                               ? MINIMUM(wanted, (uint32_t)ir_number(demo->options, "frames"))
                               : wanted;
    Device *device = &run->device->device;
    FOR_EACH (list, program->lists) {
        ir_walk((*list)->body, note_copper_write, run);
    }
    run->device->options.draws = true;
    amiga_configure(run->device->amiga, run->device->options);
    if (device->operations->initialize(device)) {
        verify_adopt_memory(program, device, run->model);
        amiga_device_start(run->device);
    }
    if (!follow(run, demo->body, "in the demo") || (loop && !run_passes(run, loop, count)) ||
        !run_to_end(run, loop ? 0 : STILL_FRAMES)) {
        return false;
    }
    verify_summarize(summary, "the demo");
    if (loop) {
        text_format(summary, " for %u frame%s, the longest %u raster lines", count,
                    text_plural(count), run->device->longest_pass);
    }
    verify_summarize_trust(summary, run->model);
    return true;
}

static bool verify_demo(Build *build, Text *summary) {
    if (!build->program->demo) {
        return true;
    }
    const size_t errors = diagnostics_error_count(build->diagnostics);
    Arena *arena = arena_create();
    Device *device = amiga_device_open(build, arena);
    DemoRun run = {build, amiga_device_of(device), model_create(arena, build->program), NULL};
    const bool is_well = device && run_demo(&run, summary);
    arrfree(run.written_by_copper);
    arena_destroy(arena);
    return is_well && diagnostics_error_count(build->diagnostics) == errors;
}

bool amiga_verify(Build *build, Text *summary) {
    // Routines and lists that run a faulty conversion would only repeat its fault.
    if (!verify_conversions(build, summary)) {
        return false;
    }
    const bool routines_are_well = verify_routines(build, summary);
    const bool lists_are_well = copper_verify(build, summary);
    // The demo would only repeat their faults.
    return routines_are_well && lists_are_well && verify_demo(build, summary);
}
