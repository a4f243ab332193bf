// Declarations of tables and palettes, and what all buffers share.
#include "codegen/front/evaluator.h"

static const struct {
    const char *name;
    uint32_t size;
    bool is_signed;
} ELEMENT_TYPES[] = {{"u8", 1, false}, {"i8", 1, true},   {"u16", 2, false},
                     {"i16", 2, true}, {"u32", 4, false}, {"i32", 4, true}};

const char *data_internal_name(Evaluator *evaluator, const char *stem) {
    const IrProgram *program = evaluator->pass->program;
    return arena_format(evaluator->arena, "%s__%s_%td", program->module, stem,
                        arrlen(program->buffers));
}

bool data_check_size(Evaluator *evaluator, Position position, uint64_t size) {
    if (size > LIMIT_BUFFER) {
        evaluator_fail_at(evaluator, position,
                          "this takes %" PRIu64 " bytes, and the limit is %d MiB", size,
                          LIMIT_BUFFER >> 20);
    }
    return size <= LIMIT_BUFFER;
}

IrBuffer *data_add_buffer(Evaluator *evaluator, IrBuffer draft) {
    Pass *pass = evaluator->pass;
    pass->buffer_bytes += (uint64_t)draft.size * draft.copies;
    if (pass->buffer_bytes > LIMIT_ALL_BUFFERS) {
        evaluator_fail_at(evaluator, draft.position,
                          "the bitmaps and tables take more than %d MiB in all",
                          LIMIT_ALL_BUFFERS >> 20);
        evaluator->is_stopped = true;
        return NULL;
    }
    IrBuffer *buffer = ARENA_CLONE(evaluator->arena, &draft);
    buffer->is_little_endian = evaluator->is_little_endian;
    buffer->index = IR_BUFFER_OF_TEST;
    if (evaluator->context.place != IN_TEST) {
        buffer->index = (uint32_t)arrlen(pass->program->buffers);
        arrput(pass->program->buffers, buffer);
    }
    return buffer;
}

IrValue data_flatten(Evaluator *evaluator, const Node *node, IrValue value) {
    const IrValue list = value_to_sequence(evaluator, node, value);
    if (list.kind == IR_VALUE_NONE || !list.items || list.items[0].kind != IR_VALUE_SEQUENCE) {
        return list;
    }
    IrValue *items = NULL;
    FOR_EACH (row, list.items) {
        const IrValue cells = value_to_sequence(evaluator, node, *row);
        if (cells.kind == IR_VALUE_NONE || arrlen(items) + arrlen(cells.items) > LIMIT_LIST) {
            arrfree(items);
            return cells.kind == IR_VALUE_NONE
                       ? NO_VALUE
                       : evaluator_fail(evaluator, node, "a list may have at most %d items",
                                        LIMIT_LIST);
        }
        FOR_EACH (cell, cells.items) {
            arrput(items, *cell);
        }
    }
    return value_of_items(evaluator, items);
}

bool data_element(Evaluator *evaluator, const Node *node, IrValue item, const IrSurface *surface,
                  int64_t *number) {
    const Position position = evaluator_position(evaluator, node);
    if (item.kind == IR_VALUE_COLOR) {
        item = value_of_expression(value_to_element(evaluator, position, item, surface));
    }
    return value_to_number(evaluator, position, item, INT64_MIN, INT64_MAX, number);
}

static bool fill_table(Evaluator *evaluator, const Node *node, IrBuffer *table,
                       const IrValue *items) {
    const IrSurface column = ir_surface_of(table);
    const int64_t low = table->is_signed ? -((int64_t)1 << (column.depth - 1)) : 0;
    const int64_t high = low + ((int64_t)1 << column.depth) - 1;
    uint8_t *bytes = arena_allocate(evaluator->arena, table->size);
    for (uint32_t i = 0; i < table->count; i++) {
        int64_t number = 0;
        if (!data_element(evaluator, node->body, items[i], &column, &number)) {
            return false;
        }
        if (number < low || number > high) {
            evaluator_fail(evaluator, node->body,
                           "element %u is %" PRId64 ", and %s holds %" PRId64 " to %" PRId64, i,
                           number, node->subject->name->text, low, high);
            return false;
        }
        (evaluator->is_little_endian ? bytes_write_little : bytes_write_big)(
            bytes + (size_t)i * table->element_size, table->element_size, (uint32_t)number);
    }
    table->bytes = bytes;
    return true;
}

static bool read_element_type(Evaluator *evaluator, const Node *type, IrBuffer *table) {
    for (size_t i = 0; i < COUNT_OF(ELEMENT_TYPES); i++) {
        if (strcmp(ELEMENT_TYPES[i].name, type->name->text) == 0) {
            table->element_size = ELEMENT_TYPES[i].size;
            table->is_signed = ELEMENT_TYPES[i].is_signed;
            return true;
        }
    }
    evaluator_fail(evaluator, type, "there is no element type '%s'", type->name->text);
    diagnostics_cure(evaluator->diagnostics, "choose from u8, i8, u16, i16, u32, i32");
    return false;
}

bool data_read_file(Evaluator *evaluator, Position position, const char *name, const char **path,
                    Bytes *bytes) {
    enum { BYTES_FOR_A_STEP = 16 };
    Files *files = evaluator->functions.files;
    *path = files_find(files, position, name);
    const bool is_read = *path && files_read(files, position, *path, bytes);
    evaluator->pass->steps += is_read ? bytes->size / BYTES_FOR_A_STEP : 0;
    return is_read;
}

// The number of elements that the file or the list gives; 0 with neither, and -1 after an error.
static int64_t read_contents(Evaluator *evaluator, Node *node, IrBuffer *table, IrValue *list) {
    const IrArgument *file = ir_argument(table->options, "file");
    const char *path = NULL;
    Bytes bytes = {0};
    if (file->is_given && node->body) {
        evaluator_fail(evaluator, node->body,
                       "a table takes its elements from a file or a list, not both");
        return -1;
    }
    if (node->body) {
        *list = data_flatten(evaluator, node->body, evaluate(evaluator, node->body));
        return list->kind == IR_VALUE_NONE ? -1 : arrlen(list->items);
    }
    if (file->is_given &&
        !data_read_file(evaluator, file->position, file->value.string, &path, &bytes)) {
        return -1;
    }
    if (bytes.size % table->element_size != 0) {
        evaluator_fail_at(evaluator, file->position,
                          "'%s' has %zu bytes, which is no whole number of elements", path,
                          bytes.size);
        return -1;
    }
    table->bytes = bytes.data;
    return (int64_t)(bytes.size / table->element_size);
}

static bool describe_table(Evaluator *evaluator, Node *node, IrBuffer *table) {
    Node *stated = node->subject->subject;
    IrValue list = NO_VALUE;
    table->kind = IR_BUFFER_TABLE;
    int64_t count = 0;
    if (!read_element_type(evaluator, node->subject, table) ||
        (stated && !value_to_number(evaluator, evaluator_position(evaluator, stated),
                                    evaluate(evaluator, stated), 1, INT64_MAX / 4, &count))) {
        return false;
    }
    const int64_t given = read_contents(evaluator, node, table, &list);
    if (given < 0) {
        return false;
    }
    if (stated && (node->body || table->bytes) && given != count) {
        evaluator_fail(evaluator, stated,
                       "the table has %" PRId64 " elements, but %" PRId64 " are given", count,
                       given);
        return false;
    }
    count = stated ? count : given;
    if (count == 0) {
        evaluator_fail(evaluator, node, "this table has no elements");
        diagnostics_cure(evaluator->diagnostics,
                         "give a count, as in u16[32], or a list after `=`");
        return false;
    }
    table->count = (uint32_t)count;
    table->size = table->count * table->element_size;
    return data_check_size(evaluator, table->position, (uint64_t)count * table->element_size) &&
           (!node->body || fill_table(evaluator, node, table, list.items));
}

const IrPalette *data_to_palette(Evaluator *evaluator, const Node *node, IrValue value) {
    const Position position = evaluator_position(evaluator, node);
    if (value.kind == IR_VALUE_PALETTE) {
        return value.palette;
    }
    if (value.kind == IR_VALUE_BUFFER && value.buffer->palette) {
        return value.buffer->palette;
    }
    if (value.kind == IR_VALUE_STRING) {
        return bitmaps_palette_of_file(evaluator, position, value.string);
    }
    if (value_length(value) <= 0 || value_length(value) > IR_PALETTE_LIMIT) {
        evaluator_mismatch(evaluator, position,
                           "a palette, a picture or a list of 1 to 256 colours", value);
        return NULL;
    }
    uint32_t *colors = NULL;
    bool is_well = true;
    for (int64_t i = 0; i < value_length(value) && is_well; i++) {
        is_well = value_to_color(evaluator, position, value_item(evaluator, node, value, i),
                                 arraddnptr(colors, 1));
    }
    const IrPalette palette = {NULL, position, ARENA_FREEZE(evaluator->arena, colors)};
    return is_well ? ARENA_CLONE(evaluator->arena, &palette) : NULL;
}

static IrValue declare_palette(Evaluator *evaluator, Node *node, bool is_local) {
    const IrCall *options = arguments_bind_declaration(evaluator, "palette", node, node->arguments);
    if (!options) {
        return NO_VALUE;
    }
    IrPalette *palette = ARENA_CLONE(evaluator->arena, ir_value(options, "colors")->palette);
    palette->name = is_local ? NULL : node->name->text;
    palette->position = evaluator_position(evaluator, node);
    if (!is_local) {
        arrput(evaluator->pass->program->palettes, palette);
    }
    return (IrValue){IR_VALUE_PALETTE, .palette = palette};
}

static bool check_storage(Evaluator *evaluator, const Node *node, const IrBuffer *buffer,
                          bool is_local) {
    if (node->is_marked && buffer->bytes) {
        evaluator_fail(evaluator, node,
                       "an extern buffer is the user's program's, and takes no contents here");
    } else if (node->is_marked && is_local) {
        evaluator_fail(evaluator, node, "an extern buffer belongs at the top of a file");
    } else if (evaluator->context.place == IN_TEST &&
               (!buffer->bytes || buffer->is_mutable || buffer->copies > 1)) {
        evaluator_fail(evaluator, node, "a buffer declared in a test must be a constant");
    } else {
        return true;
    }
    return false;
}

IrValue data_declare(Evaluator *evaluator, Node *node, bool is_local) {
    if (node->kind == NODE_PALETTE) {
        return declare_palette(evaluator, node, is_local);
    }
    const bool is_bitmap = node->kind == NODE_BITMAP;
    IrBuffer draft = {node->name->text, evaluator_position(evaluator, node),
                      .is_internal = is_local};
    draft.options = arguments_bind_declaration(evaluator, is_bitmap ? "bitmap" : "table", node,
                                               node->arguments);
    if (!draft.options) {
        return NO_VALUE;
    }
    draft.is_little_endian = evaluator->is_little_endian;
    draft.is_mutable = ir_number(draft.options, "mutable");
    draft.copies = (uint32_t)ir_number(draft.options, "buffers");
    if (!(is_bitmap ? bitmaps_describe : describe_table)(evaluator, node, &draft) ||
        !check_storage(evaluator, node, &draft, is_local)) {
        return NO_VALUE;
    }
    draft.storage = node->is_marked ? IR_STORAGE_EXTERN
                    : draft.bytes   ? IR_STORAGE_INITIALIZED
                                    : IR_STORAGE_ZEROED;
    draft.name = is_local && evaluator->context.place != IN_TEST
                     ? data_internal_name(evaluator, draft.name)
                     : draft.name;
    const IrBuffer *buffer = data_add_buffer(evaluator, draft);
    return buffer ? (IrValue){IR_VALUE_BUFFER, .buffer = buffer} : NO_VALUE;
}
