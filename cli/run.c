// blitc run
#include "base/array.h"
#include "base/progress.h"
#include "cli/buffers.h"
#include "codegen/front/front.h"
#include "codegen/front/images/output.h"
#include "codegen/verify/verify.h"

enum { ANIMATION_FRAMES = 100 };

typedef struct Recording {
    Animation *animation; // NULL unless a GIF is wanted
    Picture last;
    uint32_t *pixels; // stb_ds array
    uint32_t frames;
    Progress progress;
} Recording;

static void record(void *context, const Picture *picture) {
    Recording *recording = context;
    const size_t count = (size_t)picture->width * picture->height;
    arrsetlen(recording->pixels, count);
    recording->last =
        (Picture){picture->width, picture->height,
                  memcpy(recording->pixels, picture->pixels, count * sizeof(uint32_t))};
    if (recording->animation) {
        animation_add_frame(recording->animation, picture);
    }
    progress_update(&recording->progress, ++recording->frames);
}

static bool make_call(Build *build, Device *device, const char *text) {
    const IrInvocation *invocation = front_read_call(build->files, build->program, text);
    if (!invocation) {
        return false;
    }
    ActualArgument arguments[IR_PARAMETER_LIMIT] = {0};
    FOR_EACH (value, invocation->arguments) {
        arguments[value - invocation->arguments] =
            value->kind == IR_VALUE_BUFFER ? (ActualArgument){0, value->buffer}
                                           : (ActualArgument){(int32_t)value->number, NULL};
    }
    DeviceCall call = {invocation->routine, .arguments = arguments};
    if (!verify_call(build, device, &call, invocation->routine->position)) {
        return false;
    }
    if (invocation->routine->has_result && !build->options->is_quiet) {
        fprintf(stderr, "%s = %d\n", text, call.result);
    }
    return true;
}

bool command_prepare_device(Command *command, Build *build, Device *device) {
    bool is_well = true;
    FOR_EACH (request, command->loads) {
        is_well &= buffers_load(build, device, *request);
    }
    if (is_well && !device->operations->initialize(device)) {
        verify_report_fault(build, device, position_of_file(build->arena, build->options->path),
                            "in the module's init routine");
        return false;
    }
    FOR_EACH (text, command->calls) {
        is_well = is_well && make_call(build, device, *text);
    }
    return is_well;
}

// Calls alone run no frames, unless frames or their picture are asked for: the demo would draw over
// what the calls left. A copper list is harmless, and may be what does the work.
static bool wants_frames(const Command *command, const Build *build) {
    if (command->has_frames) {
        return command->frames > 0;
    }
    return command->output_paths || !command->calls ||
           (build->program->lists && !build->program->demo);
}

static bool run_program(Command *command, Recording *recording) {
    Build *build = command_new_build(command);
    Device *device =
        command_open_program(build) ? build->backend->open(build, command->arena) : NULL;
    if (!device || !command_prepare_device(command, build, device)) {
        return false;
    }
    if (wants_frames(command, build) &&
        !device->operations->run_frames(device, command->frames, record, recording)) {
        verify_report_fault(build, device, position_of_file(build->arena, build->options->path),
                            NULL);
        return false;
    }
    bool is_well = true;
    FOR_EACH (request, command->dumps) {
        is_well &= buffers_dump(build, device, *request);
    }
    text_format(&command->summary, "ran %td call%s and %u frame%s on the simulated %s",
                arrlen(command->calls), text_plural(arrlen(command->calls)), recording->frames,
                text_plural(recording->frames), build->program->target->name);
    return is_well;
}

static bool stage_pictures(Command *command, Recording *recording) {
    if (command->output_paths && recording->frames == 0) {
        diagnostics_error(command->diagnostics,
                          position_of_file(command->arena, command->build.path),
                          "no frame was run, so there is no picture");
        return false;
    }
    const Bytes animation =
        recording->animation ? animation_finish(recording->animation) : (Bytes){0};
    FOR_EACH (path, command->output_paths) {
        files_stage(command->files, *path,
                    path_has_ending(*path, ".gif")
                        ? animation
                        : image_write_picture(command->arena, &recording->last));
    }
    return true;
}

ExitStatus command_run(Command *command) {
    Recording recording = {0};
    FOR_EACH (path, command->output_paths) {
        if (path_has_ending(*path, ".gif")) {
            recording.animation =
                recording.animation ? recording.animation : animation_create(command->arena);
            command->frames = command->has_frames ? command->frames : ANIMATION_FRAMES;
        } else if (!path_has_ending(*path, ".png") && strcmp(*path, "-") != 0) {
            return command_usage_error("run writes a .png or a .gif, and '%s' is neither", *path);
        }
    }
    const bool is_foreign = command_has_foreign_list(command);
    if (is_foreign && (command->loads || command->calls || command->dumps)) {
        return command_usage_error("--load, --call and --dump need a .blit or a .fsb");
    }
    recording.progress =
        progress_start("frame", command->frames, command->build.is_quiet || !command->frames);
    const bool is_run = is_foreign ? command_run_foreign_list(command, record, &recording, NULL)
                                   : run_program(command, &recording);
    progress_finish(&recording.progress);
    const bool is_well = is_run && stage_pictures(command, &recording);
    arrfree(recording.pixels);
    return is_well ? EXIT_STATUS_SUCCESS : EXIT_STATUS_INPUT;
}
