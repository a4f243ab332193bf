// What a primitive may read and write, by region, for all values of its run-time fields.
#include "codegen/firestorm/access.h"

#include "base/array.h"

enum { FAR = 1 << 30, GLOW_REACH = 16 };

typedef struct Footprint {
    const Draft *draft;
    Access **accesses;
} Footprint;

static const Extent EVERYWHERE = {.low = 0, .high = FAR};

static int32_t near(int64_t value) {
    return (int32_t)MAXIMUM(MINIMUM(value, FAR), -FAR);
}

static Extent extent_around(Term point, int64_t before, int64_t after) {
    return (Extent){near(term_low(point) - before), near(term_high(point) + after),
                    near(point.offset - before), near(point.offset + after), term_base(point)};
}

static Extent extent_from(Term start, Term size) {
    return extent_around(start, 0, term_high(size));
}

static Extent within(Extent extent, int64_t low, int64_t high) {
    extent.low = near(MAXIMUM(extent.low, low));
    extent.high = near(MINIMUM(extent.high, high));
    return extent;
}

// Rows of a table become bytes. The mask of bytes keeps interleaved columns apart.
static void measure_table(Access *access, const uint32_t *fields) {
    const int64_t row =
        (fields[SURFACE_WIDTH] * STORM_FORMATS[fields[SURFACE_FORMAT]].bits + 7) / 8;
    const int64_t stride = fields[SURFACE_STRIDE];
    const Extent rows = access->axes[1];
    const int64_t first = fields[SURFACE_ADDRESS] + rows.low * stride;
    access->bits = 0;
    for (int64_t y = 0; y < MINIMUM(rows.high - rows.low, 32); y++) {
        for (int64_t byte = 0; byte < MINIMUM(row, 32); byte++) {
            access->bits |= 1U << (first + y * stride + byte) % 32;
        }
    }
    access->axes[0] = (Extent){.low = near(first),
                               .high = near(first + (rows.high - rows.low - 1) * stride + row)};
    access->axes[1] = EVERYWHERE;
}

static void add(const Footprint *footprint, StormSlot slot, AccessKind kind, Extent x, Extent y) {
    const DraftSurface *surface = &footprint->draft->surfaces[slot];
    const uint32_t *fields = surface->fields;
    x = within(x, 0, fields[SURFACE_WIDTH]);
    y = within(y, 0, fields[SURFACE_HEIGHT]);
    if (surface->constant || x.low >= x.high || y.low >= y.high) {
        return;
    }
    const uint32_t element = (uint32_t)(((uint64_t)1 << fields[SURFACE_DEPTH]) - 1);
    Access access = {surface->buffer, .kind = kind, .bits = element << fields[SURFACE_FIRST_BIT],
                     .is_table = surface->is_table, .axes = {x, y}};
    if (kind == ACCESS_COLOR) {
        access.tag = ((uint32_t)footprint->draft->fields[FIELD_COLOR].offset & element)
                     << fields[SURFACE_FIRST_BIT];
    } else if (kind == ACCESS_ADD) {
        access.tag = access.bits;
    }
    if (surface->is_table) {
        measure_table(&access, fields);
        access.kind = kind == ACCESS_COLOR ? ACCESS_PAINT : kind;
    } else if (fields[SURFACE_FORMAT] >= STORM_FORMAT_INDEX16 &&
               fields[SURFACE_FORMAT] < STORM_FORMAT_INDEX32) {
        // A bitmap seen as words.
        access.axes[0] = access.axes[1] = EVERYWHERE;
        access.bits = UINT32_MAX;
        access.kind = kind == ACCESS_READ ? kind : ACCESS_BLEND;
    }
    arrput(*footprint->accesses, access);
}

static int32_t constant_element(const DraftSurface *table, uint32_t row, uint32_t column) {
    const uint32_t size = table->fields[SURFACE_DEPTH] / 8;
    if (row >= table->fields[SURFACE_HEIGHT] || column >= table->fields[SURFACE_WIDTH]) {
        return 0;
    }
    return (int16_t)bytes_read_little(
        table->constant + (size_t)row * table->fields[SURFACE_STRIDE] + column * size, size);
}

static Extent string_extent(const Draft *draft, int32_t axis) {
    const DraftSurface *string = &draft->surfaces[SLOT_TABLE];
    const DraftSurface *advances = &draft->surfaces[SLOT_SECOND];
    const DraftSurface *pairs = &draft->surfaces[SLOT_THIRD];
    int64_t pitch = term_high(draft->fields[FIELD_CELL_WIDTH + axis]);
    int64_t kerning = 0;
    for (uint32_t row = 0;
         axis == 0 && advances->constant && row < advances->fields[SURFACE_HEIGHT]; row++) {
        pitch = MAXIMUM(pitch, constant_element(advances, row, 0));
    }
    for (uint32_t row = 0; axis == 0 && pairs->constant && row < pairs->fields[SURFACE_HEIGHT];
         row++) {
        const int32_t amount = constant_element(pairs, row, 2);
        kerning = MAXIMUM(kerning, amount < 0 ? -amount : amount);
    }
    int64_t count = string->fields[SURFACE_HEIGHT];
    if (string->constant && axis == 1) {
        count = 1;
        for (uint32_t row = 0; row < string->fields[SURFACE_HEIGHT]; row++) {
            count += constant_element(string, row, 0) == '\n';
        }
    }
    return extent_around(draft->fields[FIELD_X + axis], count * kerning, count * (pitch + kerning));
}

// `axis` is 0 for x. Each y field follows its x field.
static Extent drawn_extent(const Draft *draft, int32_t axis) {
    const Term *fields = draft->fields + axis;
    const int64_t radius = term_high(draft->fields[FIELD_RADIUS]);
    const int64_t glow = draft->flags & BLT_BLOOM ? GLOW_REACH : 0;
    switch (draft->operation) {
    case STORM_MINTERM:
    case STORM_FILL:
    case STORM_PATTERN:
    case STORM_SCALE:
    case STORM_ROUNDED_RECTANGLE:
    case STORM_TEXTURED_SPANS:
    case STORM_VOXEL_COLUMNS:
        return extent_from(fields[FIELD_X], fields[FIELD_WIDTH]);
    case STORM_COPY:
    case STORM_SPRITE:
    case STORM_COLOR_KEY:
        return extent_from(
            fields[FIELD_X],
            draft->fields[FIELD_SOURCE_WIDTH + (axis ^ !!(draft->flags & BLT_TRANSPOSE))]);
    case STORM_LINE:
    case STORM_LINE_BLOOM:
        return storm_unite_extents(extent_around(fields[FIELD_X], glow, glow + 1),
                                   extent_around(fields[FIELD_X1], glow, glow + 1));
    case STORM_TRIANGLE:
    case STORM_TRIANGLE_TEXTURED:
        return storm_unite_extents(extent_around(fields[FIELD_X], 0, 0),
                                   storm_unite_extents(extent_around(fields[FIELD_X1], 0, 0),
                                                       extent_around(fields[FIELD_X2], 0, 0)));
    case STORM_PARTICLE:
        return extent_around(fields[FIELD_X], radius - 1 + glow, radius + glow);
    case STORM_ELLIPSE:
        return extent_around(fields[FIELD_X], term_high(fields[FIELD_RADIUS]),
                             term_high(fields[FIELD_RADIUS]) + 1);
    case STORM_ARC:
        return extent_around(fields[FIELD_X], radius, radius + 1);
    case STORM_GLYPH:
        return extent_from(fields[FIELD_X], fields[FIELD_CELL_WIDTH]);
    case STORM_STRING:
        return string_extent(draft, axis);
    default:
        return EVERYWHERE;
    }
}

static bool is_own_destination(const Draft *draft, int32_t operand) {
    const Term *fields = draft->fields + operand * STORM_OPERAND_FIELDS;
    return memcmp(&draft->surfaces[SLOT_SOURCE + operand], &draft->surfaces[SLOT_DESTINATION],
                  sizeof(DraftSurface)) == 0 &&
           storm_terms_equal(fields[FIELD_FIRST_X], draft->fields[FIELD_X]) &&
           storm_terms_equal(fields[FIELD_FIRST_Y], draft->fields[FIELD_Y]) &&
           term_is(fields[FIELD_FIRST_TILE_WIDTH], 0) && term_is(fields[FIELD_FIRST_SHIFT], 0) &&
           term_is(fields[FIELD_FIRST_SPREAD], 0);
}

// By what the minterm may do to a bit of the destination: keep, set, clear or invert it.
static AccessKind minterm_kind(const Draft *draft) {
    const uint32_t minterm = (uint32_t)draft->fields[FIELD_MINTERM].offset;
    for (int32_t operand = 0; operand < STORM_OPERAND_COUNT; operand++) {
        if (!is_own_destination(draft, operand)) {
            continue;
        }
        const uint32_t old = 4U >> operand;
        bool effects[2][2] = {{false}}; // by what 0 and 1 become
        for (uint32_t row = 0; row < 8; row++) {
            effects[minterm >> (row & ~old) & 1][minterm >> (row | old) & 1] = true;
        }
        if (effects[1][0]) {
            return effects[0][0] || effects[1][1] ? ACCESS_BLEND : ACCESS_XOR;
        }
        return !effects[0][0] ? ACCESS_OR : !effects[1][1] ? ACCESS_AND : ACCESS_PAINT;
    }
    return ACCESS_PAINT;
}

static AccessKind drawn_kind(const Draft *draft) {
    const uint32_t soft =
        BLT_ALPHA | BLT_ANTIALIAS | BLT_TINT | BLT_BILINEAR | BLT_BOX | BLT_LANCZOS;
    if (draft->flags & BLT_ADDITIVE) {
        return draft->flags & BLT_SIGNED ? ACCESS_BLEND : ACCESS_ADD;
    }
    switch (draft->operation) {
    case STORM_MINTERM:
        return minterm_kind(draft);
    case STORM_COPY_LINEAR:
    case STORM_COPY:
    case STORM_COLOR_KEY:
    case STORM_PATTERN:
    case STORM_VOXEL_COLUMNS:
        return ACCESS_PAINT;
    case STORM_FLOOD_FILL:
        return ACCESS_BLEND;
    default:
        break;
    }
    if (draft->flags & BLT_XOR) {
        return ACCESS_XOR;
    }
    if ((draft->flags & soft) || !term_is(draft->fields[FIELD_OPACITY], 255) ||
        draft->operation == STORM_PARTICLE || !term_is(draft->fields[FIELD_FOG], 0)) {
        return ACCESS_BLEND;
    }
    return draft_has(draft, SLOT_SOURCE) || draft->fields[FIELD_COLOR].node ? ACCESS_PAINT
                                                                            : ACCESS_COLOR;
}

// A constant clip table is followed row by row, so that the halves of a split screen do not race.
static void add_drawing(const Footprint *footprint, const Extent *drawn) {
    const Draft *draft = footprint->draft;
    const DraftSurface *table = &draft->surfaces[SLOT_TABLE];
    const AccessKind kind = drawn_kind(draft);
    if (!(draft->flags & BLT_CLIPPED) || !table->constant) {
        add(footprint, SLOT_DESTINATION, kind, drawn[0], drawn[1]);
        return;
    }
    for (uint32_t row = 0; row < table->fields[SURFACE_HEIGHT]; row++) {
        add(footprint, SLOT_DESTINATION, kind,
            within(drawn[0], constant_element(table, row, 0), constant_element(table, row, 1)),
            within(drawn[1], row, row + 1));
    }
}

// A source that moves pixel for pixel is read only where the destination is drawn.
static void add_aligned_read(const Footprint *footprint, StormSlot slot, const Extent *drawn,
                             const Term *corner, const Term *size) {
    Extent read[2];
    for (int32_t axis = 0; axis < 2; axis++) {
        const Term start = footprint->draft->fields[FIELD_X + axis];
        read[axis] = within(extent_from(corner[axis], size[axis]),
                            drawn[axis].low + term_low(corner[axis]) - term_high(start),
                            drawn[axis].high + term_high(corner[axis]) - term_low(start));
    }
    add(footprint, slot, ACCESS_READ, read[0], read[1]);
}

static void add_window_read(const Footprint *footprint, StormSlot slot, const Term *corner,
                            const Term *size) {
    add(footprint, slot, ACCESS_READ, extent_from(corner[0], size[0]),
        extent_from(corner[1], size[1]));
}

static void add_read(const Footprint *footprint, StormSlot slot, const Extent *drawn) {
    const Draft *draft = footprint->draft;
    const Term *window = &draft->fields[FIELD_SOURCE_X];
    if (draft->operation == STORM_MINTERM && slot <= SLOT_THIRD) {
        const int32_t operand = (int32_t)slot - SLOT_SOURCE;
        const Term *corner = &draft->fields[FIELD_FIRST_X + operand * STORM_OPERAND_FIELDS];
        if (term_high(corner[2]) > 0) {
            add_window_read(footprint, slot, corner, corner + 2);
        } else if (!is_own_destination(draft, operand) || (draft->flags & BLT_ADDITIVE)) {
            add_aligned_read(footprint, slot, drawn, corner, &draft->fields[FIELD_WIDTH]);
        }
    } else if (slot != SLOT_SOURCE || term_is(window[2], 0)) {
        add(footprint, slot, ACCESS_READ, EVERYWHERE, EVERYWHERE);
    } else if ((draft->operation == STORM_COPY || draft->operation == STORM_SPRITE) &&
               !(draft->flags & (BLT_FLIP_X | BLT_FLIP_Y | BLT_TRANSPOSE))) {
        add_aligned_read(footprint, slot, drawn, window, window + 2);
    } else {
        add_window_read(footprint, slot, window, window + 2);
    }
}

void storm_find_accesses(const Draft *draft, Access **accesses) {
    const Footprint footprint = {draft, accesses};
    Extent drawn[2];
    for (int32_t axis = 0; axis < 2; axis++) {
        drawn[axis] =
            within(drawn_extent(draft, axis), term_low(draft->fields[FIELD_CLIP_LEFT + axis]),
                   term_high(draft->fields[FIELD_CLIP_RIGHT + axis]));
    }
    for (StormSlot slot = SLOT_SOURCE; slot < SLOT_RESULT; slot++) {
        if (draft_has(draft, slot) && draft->operation != STORM_PREFETCH) {
            add_read(&footprint, slot, drawn);
        }
    }
    add_drawing(&footprint, drawn);
    add(&footprint, SLOT_RESULT, ACCESS_PAINT, EVERYWHERE, EVERYWHERE);
}
