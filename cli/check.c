// blitc check
#include "cli/command.h"
#include "codegen/firestorm/firestorm.h"
#include "codegen/pipeline.h"
#include "codegen/verify/verify.h"

static bool check(Command *command) {
    if (command_has_foreign_list(command)) {
        return command_run_foreign_list(command, NULL, NULL, NULL);
    }
    Build *build = command_new_build(command);
    if (path_has_ending(command->build.path, ".fsb")) {
        return firestorm_load(build) && firestorm_check(build, &command->summary);
    }
    return pipeline_compile(build) && pipeline_verify(build, &command->summary) &&
           verify_tests(build, &command->summary);
}

ExitStatus command_check(Command *command) {
    return check(command) ? EXIT_STATUS_SUCCESS : EXIT_STATUS_INPUT;
}
