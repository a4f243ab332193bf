// The FireStorm back end. All that it simulates and writes comes from the bytes of the .fsb.
#include "codegen/firestorm/compiler.h"
#include "codegen/firestorm/firestorm.h"
#include "codegen/firestorm/product.h"

#include "base/array.h"

#include <stdlib.h>

static bool compile(Build *build) {
    const StormProfile *profile = storm_profile_read(build->arena, build->diagnostics, build->files,
                                                     build->program->target->machine, NULL);
    StormProduct *product = build->product = ARENA_NEW(build->arena, StormProduct);
    const Bytes file =
        profile ? storm_compile(build, profile, &product->has_allowed_race) : (Bytes){0};
    if (!file.data) {
        return false;
    }
    const Position position = position_of_file(build->arena, build->options->path);
    product->module = storm_module_open(build->arena, build->diagnostics, position, file, NULL);
    if (product->module && build->options->dump && strcmp(build->options->dump, "plan") == 0) {
        storm_print_module(&build->dump, product->module);
    }
    return product->module != NULL;
}

static json_t *describe_symbol(const StormBuffer *buffer, const IrBuffer *declared) {
    json_t *symbol = json_pack("{sIsIss}", "address", (json_int_t)buffer->address, "size",
                               (json_int_t)buffer->size * buffer->copies, "memory",
                               STORM_MEMORY_NAMES[buffer->memory]);
    if (declared->kind == IR_BUFFER_BITMAP) {
        json_object_set_new(symbol, "stride", json_integer(declared->stride));
        json_object_set_new(symbol, "plane_stride", json_integer(declared->plane_stride));
    }
    return symbol;
}

static Bytes write_map(Build *build) {
    json_t *symbols = json_object();
    FOR_EACH (declared, build->program->buffers) {
        const StormBuffer *buffer = &storm_module_of(build)->buffers[(*declared)->index];
        if (!(buffer->flags & (FSB_IS_PARAMETER | FSB_IS_INTERNAL))) {
            json_object_set_new(symbols, ir_symbol(build->arena, build->program, buffer->name),
                                describe_symbol(buffer, *declared));
        }
    }
    json_t *map = json_pack("{so}", "symbols", symbols);
    char *printed = json_dumps(map, JSON_INDENT(2));
    const Bytes bytes = bytes_of_string(arena_format(build->arena, "%s\n", printed));
    free(printed);
    json_decref(map);
    return bytes;
}

static bool write(Build *build, const BuildOutput *output, Bytes *bytes) {
    const size_t errors = diagnostics_error_count(build->diagnostics);
    *bytes = output->kind == OUTPUT_C        ? storm_write_c(build)
             : output->kind == OUTPUT_HEADER ? storm_write_header(build)
             : output->kind == OUTPUT_MAP    ? write_map(build)
                                             : storm_module_of(build)->file;
    return diagnostics_error_count(build->diagnostics) == errors;
}

const Backend FIRESTORM_BACKEND = {
    .family = FAMILY_FIRESTORM,
    .is_little_endian = true,
    .output_kinds = 1 << OUTPUT_FIRESTORM | 1 << OUTPUT_C | 1 << OUTPUT_HEADER | 1 << OUTPUT_MAP,
    .compile = compile,
    .verify = storm_verify,
    .write = write,
    .open = storm_open_device,
};
