// Buffers, copper lists, and the compiler's own data, as C arrays.
#include "codegen/emit/c_writer.h"

enum { LINE_BYTES = 16 };

const char *c_data_name(const CWriter *writer, const PlanData *data) {
    const IrBuffer *buffer = data->buffer;
    // The C compiler adds the underscore, if there is to be one.
    return buffer && buffer->storage == IR_STORAGE_EXTERN
               ? ir_symbol(writer->arena, writer->module->build->program, buffer->name)
               : amiga_data_symbol(writer->module->product, data);
}

const char *c_use_data(CWriter *writer, const PlanData *data) {
    if (hmgeti(writer->is_used, data) < 0) {
        hmput(writer->is_used, data, true);
        arrput(writer->data, data);
        FOR_EACH (pointer, data->pointers) {
            c_use_data(writer, pointer->address->data);
        }
    }
    return c_data_name(writer, data);
}

bool c_is_exported(CWriter *writer, const PlanData *data) {
    const char *name = c_data_name(writer, data);
    return (data->buffer && data->buffer->storage == IR_STORAGE_EXTERN) ||
           shget(writer->globals, name);
}

static uint32_t element_size(const IrBuffer *buffer) {
    if (buffer && buffer->kind == IR_BUFFER_TABLE) {
        return buffer->element_size;
    }
    const bool is_chunky =
        buffer && buffer->kind == IR_BUFFER_BITMAP && buffer->format != IR_FORMAT_PLANAR;
    return is_chunky ? (IR_FORMATS[buffer->format].bits + 7U) / 8 : PLAN_WORD;
}

static bool is_signed(const IrBuffer *buffer) {
    return buffer && buffer->kind == IR_BUFFER_TABLE && buffer->is_signed;
}

static const char *element_type(const IrBuffer *buffer) {
    static const char *const TYPES[][2] = {
        {"unsigned char", "signed char"}, {"unsigned short", "short"}, {"unsigned long", "long"}};
    return TYPES[element_size(buffer) / 2][is_signed(buffer)];
}

static uint32_t element_count(const PlanData *data) {
    const uint32_t size = element_size(data->buffer);
    return MAXIMUM((amiga_data_size(data) + size - 1) / size, 1);
}

// Chip data shares one section, in which gcc does not let constants and variables mix.
static bool is_constant(const PlanData *data) {
    return !data->is_chip && data->bytes &&
           (data->buffer ? ir_buffer_is_constant(data->buffer) : !data->is_writable);
}

const char *c_data_declaration(const CWriter *writer, const PlanData *data) {
    const char *name = c_data_name(writer, data);
    const char *memory = data->is_chip ? "BLITC_CHIP " : "";
    if (data->pointers) {
        return data->size == PLAN_LONG ? arena_format(writer->arena, "%svoid *%s", memory, name)
                                       : arena_format(writer->arena, "%svoid *%s[%u]", memory, name,
                                                      data->size / PLAN_LONG);
    }
    return arena_format(writer->arena, "%s%s %s[%u]", is_constant(data) ? "const " : memory,
                        element_type(data->buffer), name, element_count(data));
}

void c_print_numbers(CWriter *writer, Bytes bytes, uint32_t size, bool are_signed) {
    for (size_t at = 0; at < bytes.size; at += size) {
        const size_t rest = MINIMUM(bytes.size - at, size);
        const uint32_t bits = bytes_read_big(bytes.data + at, rest) << 8 * (size - rest);
        const int64_t half = INT64_C(1) << (8 * size - 1);
        const int64_t number = (bits ^ half) - half;
        text_append(writer->text, at % LINE_BYTES ? " " : "    ");
        if (!are_signed) {
            text_format(writer->text, "0x%0*x,", 2 * (int)size, bits);
        } else {
            text_format(writer->text, number == -half ? "%d - 1," : "%d,",
                        (int32_t)(number + (number == -half)));
        }
        text_append(writer->text,
                    (at + size) % LINE_BYTES == 0 || at + size >= bytes.size ? "\n" : "");
    }
}

void c_print_pointer(CWriter *writer, const char *target, int32_t addend) {
    c_line(writer, "    (char *)&%s + %d,", target, addend);
}

static void print_pointers(CWriter *writer, const PlanData *data) {
    const PlanPointer *next = data->pointers;
    for (uint32_t at = 0; at < data->size; at += PLAN_LONG) {
        if (next < END_OF(data->pointers) && next->offset == at) {
            c_print_pointer(writer, c_data_name(writer, next->address->data),
                            next->address->number);
            next++;
        } else {
            c_line(writer, "    (void *)0x%xUL,",
                   data->bytes ? bytes_read_big(data->bytes + at, PLAN_LONG) : 0);
        }
    }
    REQUIRE(next == END_OF(data->pointers));
}

static void print_copper(CWriter *writer, const IrBuffer *buffer) {
    FOR_EACH (list, writer->module->product->lists->lists) {
        for (uint32_t copy = 0; list->source->buffer == buffer && copy < buffer->copies; copy++) {
            FOR_EACH (instruction, list->copies[copy]) {
                text_format(writer->text, "    0x%04x, 0x%04x, ", instruction->words[0],
                            instruction->words[1]);
                c_comment(writer, instruction->comment ? instruction->comment : "raw words");
            }
        }
    }
}

static void print_contents(CWriter *writer, const PlanData *data) {
    const IrBuffer *buffer = data->buffer;
    if (data->pointers) {
        print_pointers(writer, data);
    } else if (buffer && buffer->kind == IR_BUFFER_COPPER) {
        print_copper(writer, buffer);
    } else {
        for (uint32_t copy = 0; copy < (buffer ? buffer->copies : 1); copy++) {
            c_print_numbers(writer, (Bytes){data->bytes, buffer ? buffer->size : data->size},
                            element_size(buffer), is_signed(buffer));
        }
    }
}

static void print_definition(CWriter *writer, const PlanData *data) {
    const AmigaProduct *product = writer->module->product;
    const bool has_contents = data->pointers || (data->bytes && amiga_data_size(data) > 0) ||
                              (data->buffer && data->buffer->kind == IR_BUFFER_COPPER);
    const uint32_t alignment =
        MAXIMUM(copper_alignment(product->lists, data), product->profile->cpu >= 68020 ? 4U : 2U);
    c_line(writer, "%s", "");
    if (data->about) {
        c_comment(writer, data->about);
    }
    // vbcc aligns to 4 bytes at most, but AmigaDOS loads each hunk at a multiple of 8.
    if (alignment > 4) {
        c_line(writer, "#ifdef __VBCC__\n__section(\"%s,%s\")\n#endif", c_data_name(writer, data),
               has_contents ? "data_c" : "bss_c");
    }
    c_line(writer, "%s%s BLITC_ALIGNED(%u)%s", c_is_exported(writer, data) ? "" : "static ",
           c_data_declaration(writer, data), alignment, has_contents ? " = {" : ";");
    if (has_contents) {
        print_contents(writer, data);
        c_line(writer, "};");
    }
}

// Data that holds addresses is declared first and defined last, as it may point at any other.
void c_print_data(CWriter *writer) {
    FOR_EACH (data, writer->data) {
        const bool is_extern = (*data)->buffer && (*data)->buffer->storage == IR_STORAGE_EXTERN;
        if (is_extern || (*data)->pointers) {
            c_line(writer, "%s %s;", c_is_exported(writer, *data) ? "extern" : "static",
                   c_data_declaration(writer, *data));
        } else {
            print_definition(writer, *data);
        }
    }
    FOR_EACH (data, writer->data) {
        if ((*data)->pointers) {
            print_definition(writer, *data);
        }
    }
}
