// Test blocks. The model runs a test's own statements on the device's memory, and each call that
// the test makes runs the generated code.
#include "base/array.h"
#include "codegen/front/images/image.h"
#include "codegen/verify/model/state.h"
#include "codegen/verify/trial.h"

#include <stdlib.h>

typedef struct TestRun {
    Build *build;
    Arena *arena;
    Device *device;
    Model *model;
    Picture frame;
    bool is_reported;
} TestRun;

static void exchange_hidden(TestRun *run, bool to_device) {
    Device *device = run->device;
    FOR_EACH (item, run->build->program->buffers) {
        if ((*item)->copies < 2 || !device->operations->hidden) {
            continue;
        }
        uint32_t *hidden = model_hidden(run->model, *item);
        if (!to_device) {
            *hidden = device->operations->hidden(device, *item);
        } else if (*hidden != device->operations->hidden(device, *item)) {
            device->operations->set_hidden(device, *item, *hidden);
        }
    }
}

static bool fail_on_device(TestRun *run, Position position, const char *circumstance) {
    verify_report_fault(run->build, run->device, position, circumstance);
    run->is_reported = true;
    return false;
}

static bool invoke(void *context, const IrStatement *statement, const ActualArgument *arguments,
                   int64_t *result, int64_t *cycles) {
    TestRun *run = context;
    const IrInvocation *invocation = statement->invocation;
    DeviceCall call = {invocation->routine, arguments, .counts_cycles = invocation->cycles != NULL};
    exchange_hidden(run, true);
    if (!verify_call(run->build, run->device, &call, statement->position)) {
        run->is_reported = true;
        return false;
    }
    exchange_hidden(run, false);
    *result = call.result;
    *cycles = call.cycles;
    return true;
}

static void keep_frame(void *context, const Picture *picture) {
    TestRun *run = context;
    const size_t size = (size_t)picture->width * picture->height * sizeof *picture->pixels;
    uint32_t *pixels = memory_resize((uint32_t *)run->frame.pixels, size);
    run->frame = (Picture){picture->width, picture->height, memcpy(pixels, picture->pixels, size)};
}

static bool compare_frame(TestRun *run, Position position, const Image *image) {
    const Picture *frame = &run->frame;
    if (frame->width != image->width || frame->height != image->height) {
        return model_fail(run->model, position,
                          "the frame is %u by %u pixels, but the picture is %u by %u", frame->width,
                          frame->height, image->width, image->height);
    }
    for (uint32_t at = 0; at < frame->width * frame->height; at++) {
        if (frame->pixels[at] != (image->colors[at] & 0xffffff)) {
            return model_fail(run->model, position,
                              "pixel (%u, %u) of the frame is #%06x, but the picture has #%06x",
                              at % frame->width, at / frame->width, frame->pixels[at],
                              image->colors[at] & 0xffffff);
        }
    }
    return true;
}

static bool expect_frame(void *context, const IrCall *call) {
    TestRun *run = context;
    Files *files = run->build->files;
    const IrArgument *picture = ir_argument(call, "picture");
    const char *path = files_find(files, picture->position, picture->value.string);
    Bytes bytes;
    const Image *image =
        path && files_read(files, picture->position, path, &bytes)
            ? image_read(run->arena, files->diagnostics, picture->position, path, bytes)
            : NULL;
    if (!image) {
        run->is_reported = true;
        return false;
    }
    exchange_hidden(run, true);
    if (!run->device->operations->run_frames(run->device, (uint32_t)ir_number(call, "frames"),
                                             keep_frame, run)) {
        return fail_on_device(run, call->position, NULL);
    }
    exchange_hidden(run, false);
    return compare_frame(run, call->position, image);
}

static bool run_test(TestRun *run, const IrRoutine *test) {
    Build *build = run->build;
    if (!run->device->operations->initialize(run->device)) {
        return fail_on_device(run, test->position, "in the module's init routine");
    }
    const ModelHost host = {run, invoke, expect_frame};
    run->model = model_create(run->arena, build->program);
    run->model->host = &host;
    FOR_EACH (item, build->program->buffers) {
        uint8_t *memory = run->device->operations->memory(run->device, *item);
        if (memory) {
            run->model->buffers[(*item)->index].memory = memory;
        }
    }
    const bool is_passed = model_run(run->model, test->body);
    if (!is_passed && !run->is_reported) {
        const ModelFailure *failure = model_failure(run->model);
        diagnostics_error(build->diagnostics, failure->position, "the test \"%s\" fails: %s",
                          test->name, failure->message);
    }
    run->model->host = NULL;
    return is_passed;
}

bool verify_tests(Build *build, Text *summary) {
    bool is_well = true;
    FOR_EACH (test, build->program->tests) {
        TestRun run = {build, .arena = arena_create()};
        run.device = build->backend->open(build, run.arena);
        is_well &= run.device && run_test(&run, *test);
        free((uint32_t *)run.frame.pixels);
        arena_destroy(run.arena);
    }
    const int64_t count = arrlen(build->program->tests);
    if (count > 0) {
        verify_summarize(summary, "%d test%s passed", (int)count, text_plural(count));
    }
    return is_well;
}

// The model goes first, on a copy of the memory, since only it can tell that an argument or an
// index deep inside the routine is out of range.
static bool check_in_model(Build *build, Device *device, const DeviceCall *call,
                           const char *description) {
    Arena *arena = arena_create();
    Model *model = model_create(arena, build->program);
    verify_adopt_memory(build->program, device, model);
    const bool is_well = model_call(model, call->routine, call->arguments) || model->is_lost;
    if (!is_well) {
        diagnostics_error(build->diagnostics, model_failure(model)->position, "%s: %s", description,
                          model_failure(model)->message);
    }
    arena_destroy(arena);
    return is_well;
}

bool verify_call(Build *build, Device *device, DeviceCall *call, Position position) {
    const char *description = arena_format(
        build->arena, "in %s", trial_describe(build->arena, call->routine, call->arguments));
    if (!check_in_model(build, device, call, description)) {
        return false;
    }
    if (!device->operations->call(device, call)) {
        verify_report_fault(build, device, position, description);
        return false;
    }
    return true;
}
