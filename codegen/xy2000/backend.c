// The target `xy2000`: PPIXEL, PLINE and MEMCOPY calls, in assembly and in BASIC.
#include "base/array.h"
#include "codegen/verify/verify.h"
#include "codegen/xy2000/product.h"

#include <inttypes.h>

static bool wants_basic(const Build *build) {
    bool wants = false;
    FOR_EACH (output, build->options->outputs) {
        wants |= output->kind == OUTPUT_BASIC;
    }
    return wants;
}

static bool compile(Build *build) {
    Arena *arena = build->arena;
    const PpuProfile *profile = ppu_profile_read(arena, build->diagnostics, build->program->target);
    const XyPlan *plan = profile ? xy_plan(build, profile) : NULL;
    if (!plan) {
        return false;
    }
    XyProduct *product = build->product = ARENA_NEW(arena, XyProduct);
    *product =
        (XyProduct){plan, xy_print_assembly(build, plan), .init_symbol = xy_symbol(build, NULL)};
    product->symbols = ARENA_ARRAY(arena, const char *, arrlenu(plan->routines) + 1);
    FOR_EACH (routine, plan->routines) {
        product->symbols[routine->routine->index] = xy_symbol(build, routine->routine);
    }
    if (build->options->dump && strcmp(build->options->dump, "plan") == 0) {
        text_append(&build->dump, product->assembly);
    }
    product->basic = wants_basic(build) ? xy_print_basic(build, plan) : product->basic;
    if (product->basic.last_line > XY_LAST_LINE_NUMBER) {
        diagnostics_error(build->diagnostics, position_of_file(arena, build->program->source->path),
                          "the BASIC would need line numbers above %d", XY_LAST_LINE_NUMBER);
        diagnostics_cure(build->diagnostics, "split the module, or write assembly alone");
        return false;
    }
    return true;
}

static Device *open_device(Build *build, Arena *arena) {
    return xy_open(arena, build->product);
}

// Runs a routine with each argument in the middle of its range, where a sprite shows whole.
static void summarize_cost(const XyProduct *product, Device *device, const IrRoutine *routine,
                           Text *summary) {
    ActualArgument arguments[sizeof XY_PARAMETER_REGISTERS] = {{0}};
    verify_summarize(summary, "%s(", routine->name);
    for (size_t i = 0; i < arrlenu(routine->parameters); i++) {
        const IrRange range = routine->parameters[i].variable->range;
        arguments[i].number = (int32_t)((range.low + range.high) / 2);
        text_format(summary, "%s%d", i ? ", " : "", arguments[i].number);
    }
    DeviceCall call = {routine, .arguments = arguments};
    device->operations->call(device, &call);
    const PpuCounts counts = xy_counts(device);
    text_format(summary,
                ") makes %" PRId64 " call%s and plots %" PRId64 " pixel%s, %.1f%% of a frame",
                call.cycles, text_plural(call.cycles), counts.pixels, text_plural(counts.pixels),
                100.0 * (double)counts.pixels / product->plan->profile->pixels_a_frame);
    if (counts.copies) {
        text_append(summary, " without MEMCOPY's time");
    }
}

static bool verify(Build *build, Text *summary) {
    XyProduct *product = build->product;
    verify_summarize(summary, "assembly for the provisional XY-2000");
    bool is_right = verify_routines(build, summary);
    if (is_right && product->basic.text) {
        verify_summarize(summary, "its BASIC");
        product->runs_basic = true;
        is_right = verify_routines(build, summary);
        product->runs_basic = false;
    }
    Device *device = open_device(build, build->arena);
    FOR_EACH (routine, build->program->routines) {
        summarize_cost(product, device, *routine, summary);
    }
    return is_right;
}

static bool write_output(Build *build, const BuildOutput *output, Bytes *bytes) {
    const XyProduct *product = build->product;
    *bytes =
        bytes_of_string(output->kind == OUTPUT_BASIC ? product->basic.text : product->assembly);
    return true;
}

const Backend XY2000_BACKEND = {
    .family = FAMILY_XY2000,
    .output_kinds = 1 << OUTPUT_ASSEMBLY | 1 << OUTPUT_BASIC,
    .compile = compile,
    .verify = verify,
    .write = write_output,
    .open = open_device,
};
