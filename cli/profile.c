// blitc profile
#include "codegen/report/profile.h"
#include "base/array.h"
#include "cli/command.h"
#include "codegen/firestorm/firestorm.h"
#include "codegen/front/front.h"
#include "codegen/verify/verify.h"

enum { DEMO_FRAMES = 100 };

typedef struct Keeper {
    Arena *arena;
    Profile *profile;
} Keeper;

static void keep_picture(void *context, const Picture *picture) {
    const Keeper *keeper = context;
    profile_keep_picture(keeper->arena, keeper->profile, picture);
}

// After --call, the graph that was called is the one to show, and not the file's first.
static bool measure_firestorm(const Command *command, Build *build, Device *device,
                              Profile *profile) {
    Keeper keeper = {command->arena, profile};
    const bool runs_frames = command->has_frames ? command->frames > 0 : !command->calls;
    if (runs_frames &&
        !device->operations->run_frames(device, command->frames, keep_picture, &keeper)) {
        verify_report_fault(build, device, position_of_file(build->arena, build->options->path),
                            NULL);
        return false;
    }
    profile->figures = firestorm_profile(build, device, &profile->text);
    return profile->figures != NULL;
}

static bool measure_amiga(const Command *command, Build *build, Device *device, Profile *profile) {
    const IrInvocation **calls = NULL;
    FOR_EACH (text, command->calls) {
        arrput(calls, front_read_call(build->files, build->program, *text));
    }
    const uint32_t frames = command->has_frames    ? command->frames
                            : build->program->demo ? DEMO_FRAMES
                                                   : PROFILE_SETTLING_FRAMES;
    const ProfileRequest request = {ARENA_FREEZE(build->arena, calls), frames, command->has_frames};
    return profile_amiga(build, device, &request, profile);
}

static bool measure_list(Command *command, Profile *profile) {
    const CopperWatch *watch = NULL;
    if (!command_run_foreign_list(command, NULL, NULL, &watch)) {
        return false;
    }
    text_discard(&command->summary); // it is the line that `check` prints
    profile->target =
        path_stem(command->arena, command->build.target ? command->build.target : TARGET_DEFAULT);
    profile_foreign_list(
        command->arena, watch,
        command->label ? command->label : path_stem(command->arena, command->build.path), profile);
    return true;
}

static bool measure_program(Command *command, Profile *profile) {
    Build *build = command_new_build(command);
    if (!command_open_program(build)) {
        return false;
    }
    const Target *target = build->program->target;
    profile->target = target->name;
    if (!(target->family & (FAMILY_AMIGA | FAMILY_FIRESTORM))) {
        diagnostics_error(build->diagnostics, position_of_file(build->arena, build->options->path),
                          "the target %s has no timing to profile", target->name);
        diagnostics_cure(build->diagnostics,
                         "profile for an Amiga or for firestorm, with --target");
        return false;
    }
    Device *device = build->backend->open(build, command->arena);
    if (!device || !command_prepare_device(command, build, device)) {
        return false;
    }
    return target->family == FAMILY_AMIGA ? measure_amiga(command, build, device, profile)
                                          : measure_firestorm(command, build, device, profile);
}

static int append_json(const char *characters, size_t length, void *text) {
    text_append_bytes(text, characters, length);
    return 0;
}

static void stage_outputs(Command *command, Profile *profile) {
    const char *text = text_finish(&profile->text, command->arena);
    bool is_page_printed = false;
    FOR_EACH (path, command->output_paths) {
        files_stage(command->files, *path,
                    profile_page(command->arena, command->build.path, profile, text));
        is_page_printed |= strcmp(*path, "-") == 0;
    }
    if (command->is_json) {
        Text json = {0};
        json_dump_callback(profile->figures, append_json, &json,
                           JSON_INDENT(2) | JSON_REAL_PRECISION(12));
        text_append(&json, "\n");
        files_stage(command->files, "-", text_finish_bytes(&json, command->arena));
    } else if (!is_page_printed && !(command->output_paths && command->build.is_quiet)) {
        files_stage(command->files, "-", bytes_of_string(text));
    }
}

ExitStatus command_profile(Command *command) {
    FOR_EACH (path, command->output_paths) {
        if (strcmp(*path, "-") == 0 && command->is_json) {
            return command_usage_error("--json and -o - would both write to standard output");
        }
        if (strcmp(*path, "-") != 0 && !path_has_ending(*path, ".html") &&
            !path_has_ending(*path, ".htm")) {
            return command_usage_error("profile writes a .html page, and '%s' is not one", *path);
        }
    }
    const bool is_list = command_has_foreign_list(command);
    if (is_list && (command->calls || command->loads)) {
        return command_usage_error("a hand-written copper list has nothing to --call or --load");
    }
    Profile profile = {0};
    const bool is_measured =
        is_list ? measure_list(command, &profile) : measure_program(command, &profile);
    if (is_measured) {
        stage_outputs(command, &profile);
    }
    json_decref(profile.figures);
    json_decref(profile.trace);
    json_decref(profile.conversions);
    text_discard(&profile.text);
    return is_measured ? EXIT_STATUS_SUCCESS : EXIT_STATUS_INPUT;
}
