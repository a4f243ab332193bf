// From the IR to a .fsb.
#include "codegen/firestorm/compiler.h"

#include "base/array.h"

void storm_error(Compiler *compiler, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    diagnostics_error(compiler->diagnostics, *compiler->position, "%s",
                      arena_format_list(compiler->arena, format, arguments));
    va_end(arguments);
}

static bool has_cached_jobs(const IrProgram *program) {
    FOR_EACH (routine, program->routines) {
        FOR_EACH (job, (*routine)->jobs) {
            if (ir_number(job->options, "cached")) {
                return true;
            }
        }
    }
    return false;
}

static void release(Compiler *compiler) {
    for (size_t section = 0; section < FSB_SECTION_COUNT; section++) {
        text_discard(&compiler->sections[section]);
    }
    text_discard(&compiler->pool_bytes);
    hmfree(compiler->pooled);
    arrfree(compiler->buffers);
}

Bytes storm_compile(Build *build, const StormProfile *profile, bool *has_allowed_race) {
    const IrProgram *program = build->program;
    const size_t errors = diagnostics_error_count(build->diagnostics);
    Compiler compiler = {build->arena,
                         build->diagnostics,
                         program,
                         profile,
                         .has_cached_jobs = has_cached_jobs(program),
                         .cell_count = FSB_RESULT_CELL + 1,
                         .cells = ARENA_ARRAY(build->arena, uint32_t, program->variable_count)};
    storm_declare_buffers(&compiler);
    FOR_EACH (routine, program->routines) {
        storm_compile_routine(&compiler, *routine);
    }
    storm_place_buffers(&compiler);
    const bool is_sound = diagnostics_error_count(build->diagnostics) == errors;
    const Bytes file = is_sound ? storm_write_container(&compiler) : (Bytes){0};
    *has_allowed_race = compiler.has_allowed_race;
    release(&compiler);
    return file;
}
