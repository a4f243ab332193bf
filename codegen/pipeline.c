#include "codegen/pipeline.h"

#include "base/array.h"
#include "codegen/front/front.h"

// In the order of Family's bits.
static const Backend *const BACKENDS[] = {&AMIGA_BACKEND, &FIRESTORM_BACKEND, &PORTABLE_BACKEND,
                                          &XY2000_BACKEND};

const OutputFacts OUTPUT_KINDS[OUTPUT_KIND_COUNT] = {
    [OUTPUT_ASSEMBLY] = {"asm", ".s"},
    [OUTPUT_INCLUDE] = {"include", ".i"},
    [OUTPUT_C] = {"c", ".c"},
    [OUTPUT_HEADER] = {"header", ".h"},
    [OUTPUT_OBJECT] = {"object", ".o"},
    [OUTPUT_FLAT] = {"bin", ".bin"},
    [OUTPUT_EXECUTABLE] = {"exe", ".exe"},
    [OUTPUT_DISK] = {"adf", ".adf"},
    [OUTPUT_FIRESTORM] = {"fsb", ".fsb"},
    [OUTPUT_BASIC] = {"basic", ".bas"},
    [OUTPUT_COPPER] = {"copper", NULL},
    [OUTPUT_MAP] = {"map", NULL},
};

static const Backend *backend_of(Family family) {
    return BACKENDS[__builtin_ctz(family)];
}

static bool is_little_endian(Family family) {
    return backend_of(family)->is_little_endian;
}

static bool evaluate_source(Build *build) {
    const BuildOptions *options = build->options;
    const FrontOptions front = {options->path, options->target, options->defines, is_little_endian};
    build->program = front_evaluate(build->files, &front);
    if (!build->program) {
        return false;
    }
    build->backend = backend_of(build->program->target->family);
    if (options->dump && strcmp(options->dump, "ir") == 0) {
        ir_print_program(&build->dump, build->program);
    }
    return true;
}

static void report_wrong_kind(Build *build, const BuildOutput *output) {
    Text kinds = {0};
    for (size_t kind = 0; kind < OUTPUT_KIND_COUNT; kind++) {
        if (build->backend->output_kinds >> kind & 1 && OUTPUT_KINDS[kind].ending) {
            text_format(&kinds, " %s", OUTPUT_KINDS[kind].ending);
        }
    }
    diagnostics_error(build->diagnostics, position_of_file(build->arena, build->options->path),
                      "the target %s has no '%s' output, so '%s' cannot be made",
                      build->program->target->name, OUTPUT_KINDS[output->kind].name, output->path);
    diagnostics_cure(build->diagnostics, "it writes%s%s", text_finish(&kinds, build->arena),
                     strcmp(output->path, "-") == 0 ? "; name one with --emit" : "");
}

static bool check_request(Build *build) {
    const size_t errors = diagnostics_error_count(build->diagnostics);
    FOR_EACH (output, build->options->outputs) {
        if (!(build->backend->output_kinds >> output->kind & 1)) {
            report_wrong_kind(build, output);
        }
    }
    if (build->options->linked_paths && build->backend->family != FAMILY_AMIGA) {
        diagnostics_error(build->diagnostics, (Position){0},
                          "only an Amiga target links assembly files");
    }
    return diagnostics_error_count(build->diagnostics) == errors;
}

// A hazard or -Werror can make an error of what the step itself took for a warning.
static bool has_no_errors(const Build *build) {
    return diagnostics_error_count(build->diagnostics) == 0;
}

bool pipeline_compile(Build *build) {
    return evaluate_source(build) && check_request(build) && build->backend->compile(build) &&
           has_no_errors(build);
}

bool pipeline_verify(Build *build, Text *summary) {
    if (build->options->verify == VERIFY_NONE) {
        text_append(summary, "NOT verified (--no-verify)");
        return true;
    }
    Text checked = {0};
    const bool is_well = build->backend->verify(build, &checked) && has_no_errors(build);
    if (text_length(&checked) > 0) {
        text_format(summary, "verified on the simulated %s: ", build->program->target->name);
    } else {
        text_append(summary, "no code or list to verify");
    }
    text_append(summary, text_finish(&checked, build->arena));
    return is_well;
}

static bool stage_outputs(Build *build) {
    FOR_EACH (output, build->options->outputs) {
        Bytes bytes;
        if (!build->backend->write(build, output, &bytes)) {
            return false;
        }
        files_stage(build->files, output->path, bytes);
    }
    return has_no_errors(build);
}

bool pipeline_build(Build *build, Text *summary) {
    return pipeline_compile(build) && pipeline_verify(build, summary) && stage_outputs(build);
}
