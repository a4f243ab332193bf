// The map of a flat image: where each exported name lies, as JSON.
#include "asm/formats.h"
#include "codegen/amiga/module.h"

// Only an exported label ends a routine, and a slot counts as a label.
json_t *amiga_describe_labels(Arena *arena, const AsmImage *image) {
    AsmModule module = *image->module;
    AsmSymbol *labels = NULL;
    FOR_EACH (symbol, module.symbols) {
        if (symbol->section >= 0 &&
            (symbol->is_exported || module.sections[symbol->section].kind != ASM_CODE)) {
            arrput(labels, *symbol);
            arrlast(labels).is_label = true;
        }
    }
    module.symbols = ARENA_FREEZE(arena, labels);
    return asm_describe_labels(arena, &(AsmImage){&module, image->segments, image->start});
}

static void put(json_t *object, const char *key, uint32_t value) {
    json_object_set_new(object, key, json_integer(value));
}

static void add_layout(const AmigaExport *entry, json_t *object) {
    const IrBuffer *buffer = entry->buffer;
    const CopperLabel *label = entry->label;
    if (label) {
        put(object, "size", label->count ? (label->count - 1) * label->stride + PLAN_WORD : 0);
        put(object, "stride", label->stride);
        put(object, "count", label->count);
    }
    if (buffer) {
        put(object, "size", buffer->size * buffer->copies);
    }
    if (buffer && buffer->kind == IR_BUFFER_BITMAP) {
        put(object, "stride", buffer->stride);
        put(object, "plane_stride", buffer->plane_stride);
    }
    if (buffer && buffer->copies > 1) {
        put(object, "buffers", buffer->copies);
    }
}

static json_t *copy_label(json_t *symbols, json_t *labels, const char *name) {
    json_t *object = json_object_get(labels, name);
    if (object) {
        json_object_set(symbols, name, object);
    }
    return object;
}

bool amiga_write_map(AmigaModule *module, Bytes *bytes) {
    const Build *build = module->build;
    const AsmModule *whole = amiga_complete_module(module);
    const AsmImage *image =
        whole ? asm_place_flat(build->arena, build->diagnostics, whole, build->options->origin)
              : NULL;
    if (!image) {
        return false;
    }
    json_t *labels = amiga_describe_labels(build->arena, image);
    json_t *symbols = json_object();
    FOR_EACH (entry, module->exports) {
        add_layout(entry, copy_label(symbols, labels, entry->symbol));
    }
    FOR_EACH (linked, module->linked) {
        FOR_EACH (symbol, (*linked)->symbols) {
            if (symbol->is_exported) {
                copy_label(symbols, labels, symbol->name);
            }
        }
    }
    json_decref(labels);
    *bytes = asm_print_map(build->arena, symbols);
    return true;
}
