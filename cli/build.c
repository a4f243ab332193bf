// blitc build
#include "base/array.h"
#include "cli/command.h"
#include "codegen/pipeline.h"

static OutputKind kind_named(const char *name) {
    OutputKind kind = 0;
    while (kind < OUTPUT_KIND_COUNT && strcmp(OUTPUT_KINDS[kind].name, name) != 0 &&
           !(OUTPUT_KINDS[kind].ending && strcmp(OUTPUT_KINDS[kind].ending + 1, name) == 0)) {
        kind++;
    }
    return kind;
}

static OutputKind kind_of_path(const char *path) {
    if (strcmp(path, "-") == 0 || path_has_ending(path, ".asm")) {
        return OUTPUT_ASSEMBLY;
    }
    OutputKind kind = 0;
    while (kind < OUTPUT_KIND_COUNT &&
           !(OUTPUT_KINDS[kind].ending && path_has_ending(path, OUTPUT_KINDS[kind].ending))) {
        kind++;
    }
    return kind;
}

static ExitStatus reject_kind(Command *command, const char *path) {
    Text choices = {0};
    for (size_t kind = 0; kind < OUTPUT_KIND_COUNT; kind++) {
        const char *choice = command->emit ? OUTPUT_KINDS[kind].name : OUTPUT_KINDS[kind].ending;
        text_format(&choices, choice ? " %s" : "%s", choice ? choice : "");
    }
    const char *list = text_finish(&choices, command->arena);
    return command->emit
               ? command_usage_error("--emit takes one of%s", list)
               : command_usage_error(
                     "the ending of '%s' names no kind of output; use --emit, or one of%s", path,
                     list);
}

ExitStatus command_build(Command *command) {
    BuildOptions *options = &command->build;
    if (!command->output_paths && !command->map && !options->dump) {
        return command_usage_error("build needs an output: -o FILE");
    }
    if (command->format && strcmp(command->format, "elf") != 0 &&
        strcmp(command->format, "hunk") != 0) {
        return command_usage_error(
            "for build, --format is hunk or elf; the output's ending picks the rest");
    }
    if (options->origin % 2 != 0) {
        return command_usage_error("--org must be even");
    }
    options->is_elf = command->format && strcmp(command->format, "elf") == 0;
    FOR_EACH (path, command->output_paths) {
        const BuildOutput output = {command->emit ? kind_named(command->emit) : kind_of_path(*path),
                                    *path};
        if (output.kind == OUTPUT_KIND_COUNT) {
            return reject_kind(command, *path);
        }
        arrput(options->outputs, output);
    }
    if (command->map) {
        arrput(options->outputs, ((BuildOutput){OUTPUT_MAP, command->map}));
    }
    return pipeline_build(command_new_build(command), &command->summary) ? EXIT_STATUS_SUCCESS
                                                                         : EXIT_STATUS_INPUT;
}
