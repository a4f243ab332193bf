// Verification on the Amiga: the routines, the copper lists, and then the demo, frame by frame.
#include "codegen/verify/c2p/verify.h"
#include "base/array.h"
#include "base/progress.h"
#include "codegen/verify/amiga/device.h"
#include "codegen/verify/copper/verify.h"
#include "codegen/verify/model/state.h"
#include "codegen/verify/rehearsal.h"
#include "codegen/verify/verify.h"

enum { STILL_FRAMES = 2 };

// How much of a demo is looked at.
static const struct Reach {
    uint32_t first_frames; // simulated in turn
    uint32_t rehearsed;    // run in the model without pixels, within so much work
    uint64_t rehearsal_work;
    uint32_t chosen_frames; // of those, simulated too
} REACHES[] = {
    [VERIFY_SAMPLE] = {8, 1024, 1500000, 12},
    [VERIFY_FULL] = {512, 65536, 1000000000, 1024},
};

typedef struct DemoRun {
    Build *build;
    AmigaDevice *device;
    Model *model;
    const IrStatement *loop; // `every frame`, or NULL
    const struct Reach *reach;
    uint32_t frame_limit;
    const IrBuffer **written_by_copper;
    bool goes_wrong; // after the frames that are simulated
} DemoRun;

static void note_copper_write(void *context, const IrBuffer *buffer) {
    arrput(((DemoRun *)context)->written_by_copper, buffer);
}

// Runs the model over what the device has just run, and compares them. The copper's own blits fall
// at any time among the CPU's, so what they write is left to the check of the lists.
static bool follow(DemoRun *run, const IrStatement *block, const char *circumstance) {
    Model *model = run->model;
    Device *device = &run->device->device;
    model_begin(model);
    FOR_EACH (buffer, run->written_by_copper) {
        model_give_up_on(model, *buffer);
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

static bool run_pass(DemoRun *run, uint32_t frame) {
    // A fault on the device is reported after the model has had its say, which is clearer.
    amiga_device_advance(run->device, true);
    run->model->variables[run->loop->frames.counter->index] = (int16_t)frame;
    return follow(run, run->loop->frames.body,
                  arena_format(run->build->arena, "in frame %u of the demo", frame));
}

static bool run_first_frames(DemoRun *run, uint32_t count, Text *summary) {
    Progress progress = progress_start("verifying the demo", count, run->build->options->is_quiet);
    bool is_well = true;
    for (uint32_t frame = 0; frame < count && is_well; frame++) {
        is_well = run_pass(run, frame);
        progress_update(&progress, frame);
    }
    progress_finish(&progress);
    text_format(summary, " for %u frame%s", count, text_plural(count));
    return is_well;
}

static void jump_to(DemoRun *run, Rehearsal *rehearsal, uint32_t frame) {
    Device *device = &run->device->device;
    rehearsal_run_to(rehearsal, frame, UINT64_MAX);
    rehearsal_hand_over(rehearsal, run->model);
    FOR_EACH (item, run->build->program->buffers) {
        if ((*item)->kind == IR_BUFFER_TABLE && (*item)->storage != IR_STORAGE_PARAMETER) {
            memcpy(device->operations->memory(device, *item), model_memory(run->model, *item),
                   (size_t)(*item)->size * (*item)->copies);
        }
    }
    amiga_device_set_next_frame(run->device, frame);
}

static bool run_later_frames(DemoRun *run, Rehearsal *rehearsal, Text *summary) {
    const ModelFailure *fault = rehearsal_fault(rehearsal);
    if (fault) {
        diagnostics_named(run->build->diagnostics, fault->position, "later-frame",
                          "the demo goes wrong in frame %u: %s", rehearsal_frame(rehearsal),
                          fault->message);
        diagnostics_cure(run->build->diagnostics, "keep the value in range with & or clamp(), or "
                                                  "end the demo in time with demo(frames: N)");
    }
    run->goes_wrong = fault != NULL;
    const uint32_t *frames =
        rehearsal_choose_frames(rehearsal, run->reach->first_frames, run->reach->chosen_frames);
    if (!frames) {
        return true;
    }
    text_format(summary, " and %td chosen from its first %u", arrlen(frames),
                rehearsal_frame(rehearsal));
    rehearsal = rehearsal_create(run->model->arena, run->build->program, NULL);
    FOR_EACH (frame, frames) {
        jump_to(run, rehearsal, *frame);
        if (!run_pass(run, *frame)) {
            return false;
        }
    }
    return true;
}

static bool run_loop(DemoRun *run, Text *summary) {
    const struct Reach *reach = run->reach;
    Rehearsal *rehearsal = rehearsal_create(run->model->arena, run->build->program, NULL);
    rehearsal_run_to(rehearsal, MINIMUM(reach->rehearsed, run->frame_limit), reach->rehearsal_work);
    // With no later frames to choose from, their time goes to more of the first.
    const bool sees_ahead = rehearsal_frame(rehearsal) > reach->first_frames;
    const uint32_t count = reach->first_frames + (sees_ahead ? 0 : reach->chosen_frames);
    return run_first_frames(run, MINIMUM(count, run->frame_limit), summary) &&
           run_later_frames(run, rehearsal, summary);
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
    Device *device = &run->device->device;
    model_each_written_by_copper(program, note_copper_write, run);
    run->device->options.draws = true;
    amiga_configure(run->device->amiga, run->device->options);
    if (device->operations->initialize(device)) {
        verify_adopt_memory(program, device, run->model);
        amiga_device_start(run->device);
    }
    verify_summarize(summary, "the demo");
    if (!follow(run, program->demo->body, "in the demo") ||
        (run->loop && !run_loop(run, summary)) || !run_to_end(run, run->loop ? 0 : STILL_FRAMES)) {
        return false;
    }
    if (run->loop) {
        text_format(summary, ", the longest %u raster line%s", run->device->longest_pass,
                    text_plural(run->device->longest_pass));
    }
    text_append(summary, run->goes_wrong ? ", but NOT its later frames" : "");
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
    DemoRun run = {build,
                   amiga_device_of(device),
                   model_create(arena, build->program),
                   rehearsal_loop_of(build->program),
                   &REACHES[build->options->verify],
                   .frame_limit = amiga_frame_limit(build->program)};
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
