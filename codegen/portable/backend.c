// The target `portable`: C99 for any CPU.
#include "codegen/portable/plan.h"
#include "codegen/verify/verify.h"

static bool compile(Build *build) {
    static const char *const NO_KEYS[] = {NULL};
    const size_t errors = diagnostics_error_count(build->diagnostics);
    yaml_check_keys(build->diagnostics, build->program->target->machine, NO_KEYS);
    if (!portable_check_names(build) || diagnostics_error_count(build->diagnostics) > errors) {
        return false;
    }
    build->product = portable_plan(build->arena, build->program);
    if (build->options->dump && strcmp(build->options->dump, "plan") == 0) {
        portable_print_source(&build->dump, build, build->product);
    }
    return true;
}

static bool verify(Build *build, Text *summary) {
    verify_summarize(summary, "the plan that the C is printed from (not the compiled C)");
    return verify_routines(build, summary);
}

static bool write_output(Build *build, const BuildOutput *output, Bytes *bytes) {
    Text text = {0};
    (output->kind == OUTPUT_C ? portable_print_source : portable_print_header)(&text, build,
                                                                               build->product);
    *bytes = text_finish_bytes(&text, build->arena);
    return true;
}

static Device *open_device(Build *build, Arena *arena) {
    return portable_open(arena, build->product);
}

const Backend PORTABLE_BACKEND = {
    .family = FAMILY_PORTABLE,
    .is_little_endian = true,
    .output_kinds = 1 << OUTPUT_C | 1 << OUTPUT_HEADER,
    .compile = compile,
    .verify = verify,
    .write = write_output,
    .open = open_device,
};
