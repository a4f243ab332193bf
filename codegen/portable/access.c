// Reads and writes one element of any surface.
#include "codegen/portable/planner.h"

// Some bits of one unit.
typedef struct Field {
    const Term *unit;
    const Term *shift;
    uint32_t bits;
    uint32_t weight; // where they go in the element
} Field;

typedef struct Fields {
    Field items[IR_PLANE_LIMIT];
    uint32_t count;
} Fields;

// A word of a table is the same on every host: its high byte comes first, as does a long's high
// word.
static Fields column_fields(Planner *planner, const IrSurface *column, const Term *index) {
    const IrBuffer *buffer = column->buffer;
    const int64_t size = term_unit_bits(buffer) / 8;
    const int64_t offset = ir_column_offset(column), stride = ir_column_stride(column);
    const Term *byte = TERM(TERM(index, MULTIPLY, stride), ADD, offset);
    const Term *unit = stride % size
                           ? TERM(byte, DIVIDE, size)
                           : TERM(TERM(index, MULTIPLY, stride / size), ADD, offset / size);
    unit = TERM(planner_copy_start(planner, buffer), ADD, unit);
    const Term *zero = term_long(planner->arena, 0);
    Fields fields = {{{term_load(TERM_UNIT, buffer, unit), zero, column->depth, 0}}, 1};
    if (column->depth < size * 8) {
        const Term *half =
            stride % size ? TERM(byte, AND, 2) : term_long(planner->arena, offset & 2);
        fields.items[0].shift = term_subtract_from(16, TERM(half, MULTIPLY, 8));
    } else if (column->depth > size * 8) {
        fields.items[0].bits = fields.items[0].weight = 8;
        fields.items[fields.count++] =
            (Field){term_load(TERM_UNIT, buffer, TERM(unit, ADD, 1)), zero, 8, 0};
    }
    return fields;
}

static Fields pixel_fields(Planner *planner, const IrSurface *surface, const Term *x,
                           const Term *y) {
    const IrBuffer *buffer = surface->buffer;
    const int64_t unit_bits = term_unit_bits(buffer), bits = IR_FORMATS[buffer->format].bits;
    const int64_t in_unit = unit_bits / bits, size = unit_bits / 8;
    const Term *row =
        TERM(planner_copy_start(planner, buffer), ADD, TERM(y, MULTIPLY, buffer->stride / size));
    const Term *at = planner_let(
        planner, "at", TERM(row, ADD, TERM(x, SHIFT_RIGHT, __builtin_ctzll((uint64_t)in_unit))));
    const Term *shift = planner_let(
        planner, "bit",
        term_subtract_from(unit_bits - bits, TERM(TERM(x, AND, in_unit - 1), MULTIPLY, bits)));
    const bool is_plane = surface->kind == IR_SURFACE_PLANE;
    if (buffer->format != IR_FORMAT_PLANAR) {
        const Field field = {term_load(TERM_UNIT, buffer, at),
                             TERM(shift, ADD, is_plane ? (int64_t)surface->plane : 0),
                             is_plane ? 1 : (uint32_t)bits, 0};
        return (Fields){{field}, 1};
    }
    Fields fields = {.count = is_plane ? 1 : buffer->depth};
    for (uint32_t i = 0; i < fields.count; i++) {
        const int64_t offset = (is_plane ? surface->plane : i) * buffer->plane_stride / size;
        fields.items[i] = (Field){term_load(TERM_UNIT, buffer, TERM(at, ADD, offset)), shift, 1, i};
    }
    return fields;
}

static Fields fields_of(Planner *planner, const IrSurface *surface, const Term *x, const Term *y) {
    return surface->kind == IR_SURFACE_COLUMN ? column_fields(planner, surface, y)
                                              : pixel_fields(planner, surface, x, y);
}

static int64_t mask_of(const Field *field) {
    return field->bits == term_unit_bits(field->unit->buffer) ? -1
                                                              : ((int64_t)1 << field->bits) - 1;
}

static const Term *gather(Planner *planner, const Fields *fields) {
    const Term *value = term_constant(planner->arena, TERM_UINT32, 0);
    for (const Field *field = fields->items; field < fields->items + fields->count; field++) {
        const Term *bits = TERM(TERM(field->unit, SHIFT_RIGHT, field->shift), AND, mask_of(field));
        value = TERM(value, OR, TERM(bits, SHIFT_LEFT, (int64_t)field->weight));
    }
    return value;
}

const Term *planner_read_column(Planner *planner, const IrSurface *column, const Term *index) {
    const Fields fields = column_fields(planner, column, index);
    return gather(planner, &fields);
}

const Term *planner_read_element(Planner *planner, const IrSurface *surface, const Term *x,
                                 const Term *y) {
    const Fields fields = fields_of(planner, surface, x, y);
    const Term *value = gather(planner, &fields);
    return surface->kind == IR_SURFACE_MASK ? term_cast(TERM(value, NOT_EQUAL, 0), TERM_UINT32)
                                            : value;
}

void planner_write_element(Planner *planner, const IrSurface *surface, const Term *x, const Term *y,
                           const Term *value) {
    value = planner_let(planner, "value", value);
    const Fields fields = fields_of(planner, surface, x, y);
    for (const Field *field = fields.items; field < fields.items + fields.count; field++) {
        const Term *mask = term_constant(planner->arena, TERM_UINT32, mask_of(field));
        const Term *bits = TERM(value, SHIFT_RIGHT, (int64_t)field->weight);
        planner_assign(planner, field->unit,
                       term_merge(TERM(mask, SHIFT_LEFT, field->shift),
                                  TERM(bits, SHIFT_LEFT, field->shift), field->unit));
    }
}
