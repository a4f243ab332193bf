// What the subcommands share.
#include "cli/command.h"

#include "codegen/firestorm/firestorm.h"
#include "codegen/pipeline.h"
#include "codegen/verify/copper/foreign.h"

ExitStatus command_usage_error(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("blitc: error: ", stderr);
    vfprintf(stderr, format, arguments);
    fputs("\nSee `blitc --help`.\n", stderr);
    va_end(arguments);
    return EXIT_STATUS_USAGE;
}

Build *command_new_build(Command *command) {
    command->current = ARENA_NEW(command->arena, Build);
    *command->current =
        (Build){command->arena, command->diagnostics, command->files, .options = &command->build};
    ARENA_OWN_ARRAY(command->arena, command->current->dump.characters);
    return command->current;
}

bool command_open_program(Build *build) {
    return path_has_ending(build->options->path, ".fsb") ? firestorm_load(build)
                                                         : pipeline_compile(build);
}

bool command_has_foreign_list(const Command *command) {
    return !path_has_ending(command->build.path, ".blit") &&
           !path_has_ending(command->build.path, ".fsb");
}

bool command_run_foreign_list(Command *command, FrameObserver observe, void *context,
                              const struct CopperWatch **watch) {
    const BuildOptions *options = &command->build;
    const Target *target = target_load(command->files, (Position){0},
                                       options->target ? options->target : TARGET_DEFAULT);
    if (target && target->family != FAMILY_AMIGA) {
        diagnostics_error(
            command->diagnostics, position_of_file(command->arena, options->path),
            "this is taken for a copper list, since it is no .blit or .fsb, and %s has no copper",
            target->name);
        return false;
    }
    const ForeignList list = {command->files,
                              target,
                              options->path,
                              command->label,
                              options->defines,
                              options->origin,
                              options->has_origin,
                              command->frames,
                              observe,
                              context,
                              command->build.ignores_case,
                              watch};
    return target && copper_check_foreign(&list, &command->summary);
}
