// What the mixer shows after a graph: its layer() calls, or else its last job's destination.
#include "codegen/firestorm/arguments.h"

#include "base/array.h"
#include "runtime/sim/firestorm/machine.h"

// The file's first palette. With none, each index still gets a colour of its own: its bits go to
// red, green and blue in turn, the lowest to the brightest.
static const uint32_t *fallback_colors(const Compiler *compiler, uint32_t depth) {
    if (arrlen(compiler->program->palettes) > 0) {
        return compiler->program->palettes[0]->colors;
    }
    uint32_t *colors = NULL;
    for (uint32_t index = 0; index < 1U << MINIMUM(depth, 8); index++) {
        uint32_t color = 0;
        for (uint32_t bit = 0; bit < 8; bit++) {
            color |= (index >> bit & 1) << (23 - 8 * (bit % 3) - bit / 3);
        }
        arrput(colors, depth == 1 ? index * 0xffffff : color);
    }
    return ARENA_FREEZE(compiler->arena, colors);
}

static void lower_layer(Compiler *compiler, const IrCall *call, bool is_lowest, bool is_shown) {
    Primitive primitive = {compiler, call, {.operation = STORM_LAYER}};
    primitive.draft.fields[FIELD_OPACITY] = term_constant(255);
    primitive_set_source(&primitive);
    primitive_set_colors(
        &primitive, true,
        fallback_colors(compiler, ir_value(call, "source")->region->surface->depth));
    primitive_set_sampling(&primitive, !is_lowest);
    primitive_set(&primitive, FIELD_X, "x");
    primitive_set(&primitive, FIELD_Y, "y");
    primitive_set(&primitive, FIELD_PRIORITY, "priority");
    primitive.draft.surfaces[SLOT_SOURCE].is_shown = is_shown;
    storm_encode(compiler, &primitive.draft);
}

static bool is_flipped(const IrRoutine *graph, const IrBuffer *buffer) {
    FOR_EACH (statement, graph->body) {
        if (statement->kind != IR_BUILTIN || statement->call->builtin != BUILTIN_FLIP) {
            continue;
        }
        FOR_EACH (item, ir_value(statement->call, "buffers")->items) {
            if (item->buffer == buffer) {
                return true;
            }
        }
    }
    return false;
}

static void show_last_destination(Compiler *compiler, const IrBuffer *bitmap) {
    Arena *arena = compiler->arena;
    const IrSurface surface = ir_surface_of(bitmap);
    const IrRegion whole = {&surface,
                            ir_constant(arena, 0),
                            ir_constant(arena, 0),
                            ir_constant(arena, bitmap->width),
                            ir_constant(arena, bitmap->height),
                            false};
    IrArgument *arguments = NULL;
    arrput(arguments, ((IrArgument){"source", .value = {IR_VALUE_REGION, .region = &whole}}));
    lower_layer(compiler, &(IrCall){.arguments = arguments}, true,
                is_flipped(compiler->graph.routine, bitmap));
    arrfree(arguments);
}

void storm_lower_layers(Compiler *compiler) {
    const GraphState *graph = &compiler->graph;
    const IrCall *lowest = NULL;
    FOR_EACH (layer, graph->layers) {
        const IrCall *call = (*layer)->call;
        lowest =
            !lowest || ir_number(call, "priority") < ir_number(lowest, "priority") ? call : lowest;
    }
    FOR_EACH (layer, graph->layers) {
        compiler->position = &(*layer)->position;
        if (layer - graph->layers == STORM_LAYER_LIMIT) {
            storm_error(compiler, "the mixer has %d layers", STORM_LAYER_LIMIT);
            return;
        }
        lower_layer(compiler, (*layer)->call, (*layer)->call == lowest, true);
    }
    if (!lowest && graph->picture) {
        show_last_destination(compiler, graph->picture->surface->buffer);
    }
}
