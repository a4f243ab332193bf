// The Amiga's back end: copper lists and plans, then 68k source, then the bytes of that source.
#include "codegen/amiga/module.h"
#include "codegen/blitter/blitter.h"

bool amiga_verify(Build *build, Text *summary);
Device *amiga_device_open(Build *build, Arena *arena);

static AmigaModule *create_module(Build *build, const AmigaProfile *profile) {
    Arena *arena = build->arena;
    AmigaModule *module = ARENA_NEW(arena, AmigaModule);
    AmigaProduct *product = ARENA_NEW(arena, AmigaProduct);
    build->product = module->product = product;
    module->build = build;
    product->module = module;
    product->profile = profile;
    product->planner = module->planner =
        plan_create(arena, build->diagnostics, build->program, profile);
    product->routines = ARENA_ARRAY(arena, AmigaRoutine, arrlenu(build->program->routines) + 1);
    ARENA_OWN_ARRAY(arena, module->exports);
    ARENA_OWN_ARRAY(arena, module->constants);
    ARENA_OWN_ARRAY(arena, module->labels);
    ARENA_OWN_ARRAY(arena, module->order);
    ARENA_OWN_ARRAY(arena, module->linked);
    ARENA_OWN_MAP(arena, module->taken);
    return module;
}

static void read_clobbers(AmigaModule *module) {
    const char *text = module->build->options->clobbers;
    if (text && (!m68k_read_register_list(text, &module->clobbers) ||
                 (module->clobbers & ~M68K_ALL_REGISTERS))) {
        diagnostics_error(
            module->build->diagnostics, (Position){0},
            "--clobber takes a list of registers from d0-d7 and a0-a5, such as d2-d3/a2");
    }
}

static void compile_copper(AmigaModule *module) {
    module->product->lists = copper_compile(module->planner);
}

static void plan_routines(AmigaModule *module) {
    blitter_check_outlines(module->build->diagnostics, module->build->program);
    FOR_EACH (routine, module->build->program->routines) {
        amiga_plan_routine(module, *routine);
    }
}

static void dump_routine(AmigaModule *module, const char *symbol, const PlanStep *steps) {
    text_format(&module->build->dump, "%s:\n", symbol);
    plan_print_steps(&module->build->dump, module->product->profile->registers, steps, 1);
}

static void dump_plans(AmigaModule *module) {
    const AmigaProduct *product = module->product;
    const char *stage = module->build->options->dump;
    if (!stage || strcmp(stage, "plan") != 0) {
        return;
    }
    dump_routine(module, product->init.symbol, product->init.steps);
    FOR_EACH (routine, module->order) {
        dump_routine(module, (*routine)->symbol, (*routine)->steps);
    }
    if (product->demo.source) {
        dump_routine(module, product->demo.symbol, product->demo.steps);
    }
}

static void assemble(AmigaModule *module) {
    amiga_assemble(module, amiga_list_module(module, module->product->demo.source != NULL),
                   &module->product->assembly);
}

static bool compile(Build *build) {
    static void (*const STAGES[])(AmigaModule *) = {
        read_clobbers,
        compile_copper,
        amiga_name_exports,
        amiga_check_memory,
        plan_routines,
        amiga_plan_init,
        amiga_plan_demo,
        dump_plans,
        amiga_compile_code,
        amiga_check_memory,
        amiga_assemble_linked_files,
        assemble,
        amiga_check_externs,
    };
    size_t errors = diagnostics_error_count(build->diagnostics);
    const AmigaProfile *profile =
        amiga_profile_read(build->arena, build->diagnostics, build->program->target);
    AmigaModule *module = profile ? create_module(build, profile) : NULL;
    for (size_t i = 0;
         i < COUNT_OF(STAGES) && diagnostics_error_count(build->diagnostics) == errors; i++) {
        STAGES[i](module);
    }
    return diagnostics_error_count(build->diagnostics) == errors;
}

static bool verify(Build *build, Text *summary) {
    const AmigaProduct *product = build->product;
    const bool is_verified = amiga_verify(build, summary);
    amiga_report_externs(product->module, is_verified, summary);
    return is_verified;
}

const Backend AMIGA_BACKEND = {
    .family = FAMILY_AMIGA,
    .output_kinds = 1 << OUTPUT_ASSEMBLY | 1 << OUTPUT_INCLUDE | 1 << OUTPUT_OBJECT |
                    1 << OUTPUT_FLAT | 1 << OUTPUT_EXECUTABLE | 1 << OUTPUT_DISK | 1 << OUTPUT_C |
                    1 << OUTPUT_HEADER | 1 << OUTPUT_COPPER | 1 << OUTPUT_MAP,
    .compile = compile,
    .verify = verify,
    .write = amiga_write,
    .open = amiga_device_open,
};
