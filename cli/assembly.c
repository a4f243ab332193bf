#include "cli/assembly.h"

#include "base/array.h"
#include "runtime/sim/amiga/profile.h"

static ExitStatus read_cpu(Command *command, AsmCpu *cpu) {
    const char *name = command->cpu;
    if (!name && command->build.target) {
        const Target *target = target_load(command->files, (Position){0}, command->build.target);
        const bool is_amiga = target && target->family == FAMILY_AMIGA;
        const AmigaProfile *profile =
            is_amiga ? amiga_profile_read(command->arena, command->diagnostics, target) : NULL;
        if (!target || (is_amiga && !profile)) {
            return EXIT_STATUS_INPUT;
        }
        name = profile ? arena_format(command->arena, "%u", profile->cpu) : NULL;
    }
    return !name || asm_cpu_from_name(name, cpu)
               ? EXIT_STATUS_SUCCESS
               : command_usage_error("--cpu takes 68000, 68010, 68020, 68030, 68040 or 68060");
}

ExitStatus assembly_read_options(Command *command, AsmOptions *options) {
    *options = (AsmOptions){.shortens_branches = command->shortens_branches,
                            .ignores_case = command->build.ignores_case,
                            .origin = command->build.origin};
    const char *wrong = asm_read_definitions(command->arena, command->build.defines, options);
    return wrong ? command_usage_error("-D %s: the value must be a number of 32 bits", wrong)
                 : read_cpu(command, &options->cpu);
}
