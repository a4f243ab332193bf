// Runs one subcommand, and does what all of them end with: outputs, diagnostics, the summary line.
#include "base/array.h"
#include "cli/depfile.h"
#include "cli/options.h"
#include "cli/watch.h"

#include <signal.h>

static Command *create_command(Arena *arena) {
    Command *command = ARENA_NEW(arena, Command);
    command->arena = arena;
    command->diagnostics = diagnostics_create(arena);
    command->files = files_create(arena, command->diagnostics);
    const char ***lists[] = {&command->output_paths,  &command->loads,
                             &command->calls,         &command->dumps,
                             &command->build.defines, &command->build.linked_paths};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        arena_own_array(arena, lists[i]);
    }
    ARENA_OWN_ARRAY(arena, command->build.outputs);
    ARENA_OWN_ARRAY(arena, command->summary.characters);
    return command;
}

static bool has_output_on_stdout(const Command *command) {
    bool is_there = command->build.dump != NULL || command->is_json;
    FOR_EACH (output, command->files->outputs) {
        is_there |= strcmp(output->path, "-") == 0 || strcmp(output->path, "/dev/stdout") == 0;
    }
    return is_there;
}

static void print_dump(Command *command) {
    const Build *build = command->current;
    if (build && text_length(&build->dump) > 0) {
        fwrite(build->dump.characters, 1, text_length(&build->dump), stdout);
    } else if (build && build->product && command->build.dump &&
               strcmp(command->build.dump, "ir") != 0) {
        diagnostics_error(command->diagnostics, (Position){0},
                          "this target has no stage '%s' to print", command->build.dump);
    }
}

static ExitStatus finish(Command *command, ExitStatus status) {
    print_dump(command);
    FILE *stream = has_output_on_stdout(command) ? stderr : stdout;
    const bool is_well = status == EXIT_STATUS_SUCCESS &&
                         diagnostics_error_count(command->diagnostics) == 0 &&
                         (!command->depfile || depfile_stage(command->files, command->depfile)) &&
                         files_commit(command->files);
    diagnostics_flush(command->diagnostics, stderr, command->style);
    const bool would_spoil_json = stream == stderr && command->style == DIAGNOSTICS_JSON;
    if (is_well && text_length(&command->summary) > 0 && !command->build.is_quiet &&
        !would_spoil_json) {
        fprintf(stream, "%s: %s\n", command->build.path,
                text_finish(&command->summary, command->arena));
    }
    if (fflush(stdout) != 0) {
        perror("blitc: error: cannot write to standard output");
        return EXIT_STATUS_INPUT;
    }
    return is_well || status != EXIT_STATUS_SUCCESS ? status : EXIT_STATUS_INPUT;
}

int main(int count, char **words) {
    fault_catch_crashes();
    signal(SIGXFSZ, SIG_IGN); // a file that grows too large is then an error that can be cleaned up
    ExitStatus status = EXIT_STATUS_SUCCESS;
    for (bool goes_on = true; goes_on;) {
        struct timespec start;
        clock_gettime(CLOCK_REALTIME, &start);
        Arena *arena = arena_create();
        Command *command = create_command(arena);
        const Subcommand *subcommand = options_parse(command, count, words, &status);
        status = subcommand ? finish(command, subcommand->run(command)) : status;
        goes_on = subcommand && command->is_watching && status != EXIT_STATUS_USAGE;
        if (goes_on) {
            watch_wait(command->files, start);
        }
        arena_destroy(arena);
    }
    return (int)status;
}
