// Glyphs and strings. The font is a sheet of cells; `second` has its advances, and `third` its
// kerning pairs.
#include "runtime/sim/firestorm/canvas.h"

#include "base/array.h"

// A pen that is further out than this draws nothing, and stays there.
enum { PEN_LIMIT = 1 << 24 };

static void draw_background(StormCanvas *canvas, int32_t left, int32_t top, int32_t advance) {
    const StormBox box = storm_clip(canvas, left, top, advance, canvas->fields[FIELD_CELL_HEIGHT]);
    for (int32_t y = box.top; y < box.bottom; y++) {
        for (int32_t x = box.left; x < box.right; x++) {
            canvas->steps++;
            storm_put_ink(canvas, x, y, (uint32_t)canvas->fields[FIELD_BACKGROUND], STORM_OPAQUE);
        }
    }
}

// Gives the glyph's advance.
static int32_t draw_character(StormCanvas *canvas, int32_t character, int32_t left, int32_t top) {
    const int32_t number = character - canvas->fields[FIELD_FIRST];
    const StormSurface *advances = &canvas->surfaces[SLOT_SECOND];
    const int32_t advance = storm_surface_holds(advances, 0, number)
                                ? (int16_t)storm_table_get(advances, number, 0)
                                : canvas->fields[FIELD_CELL_WIDTH];
    if (canvas->flags & BLT_BACKGROUND) {
        draw_background(canvas, left, top, advance);
    }
    const StormSurface *font = &canvas->surfaces[SLOT_SOURCE];
    const uint64_t full = font->is_mask ? 1 : ((uint64_t)1 << font->depth) - 1;
    const StormTexture cell = storm_cell(canvas, number);
    const StormBox box = storm_clip(canvas, left, top, (int32_t)cell.width, (int32_t)cell.height);
    for (int32_t y = box.top; y < box.bottom; y++) {
        for (int32_t x = box.left; x < box.right; x++) {
            uint32_t texel = 0;
            if (canvas->flags & BLT_TINT) {
                storm_element(canvas, &cell, x - left, y - top, &texel);
                storm_put_ink(canvas, x, y, (uint32_t)canvas->fields[FIELD_COLOR],
                              (uint32_t)((uint64_t)texel * STORM_OPAQUE / full));
            } else if (storm_texel(canvas, &cell, x - left, y - top, &texel)) {
                storm_put_texel(canvas, x, y, texel, STORM_OPAQUE);
            }
        }
    }
    return advance;
}

void storm_draw_glyph(StormCanvas *canvas) {
    const int32_t *fields = canvas->fields;
    draw_character(canvas, fields[FIELD_CHARACTER], fields[FIELD_X], fields[FIELD_Y]);
}

static int32_t kerning_of(StormCanvas *canvas, int32_t left, int32_t right) {
    const StormSurface *pairs = &canvas->surfaces[SLOT_THIRD];
    for (int32_t row = 0; row < pairs->height; row++) {
        canvas->steps++;
        if (storm_table_get(pairs, row, 0) == left && storm_table_get(pairs, row, 1) == right) {
            return (int16_t)storm_table_get(pairs, row, 2);
        }
    }
    return 0;
}

void storm_draw_string(StormCanvas *canvas) {
    const int32_t *fields = canvas->fields;
    const StormSurface *string = &canvas->surfaces[SLOT_TABLE];
    int64_t bounds[4] = {fields[FIELD_X], fields[FIELD_Y], 0, 0};
    int32_t across = 0;
    int32_t down = 0;
    int32_t previous = 0;
    for (int32_t i = 0; i < string->height && !storm_is_spent(canvas); i++) {
        const int32_t character = storm_table_get(string, i, 0) & 255;
        if (character == 0) {
            break;
        }
        canvas->steps++;
        if (character == '\n') {
            across = 0;
            down = MINIMUM(down + fields[FIELD_CELL_HEIGHT], PEN_LIMIT);
        } else {
            across += kerning_of(canvas, previous, character);
            across +=
                draw_character(canvas, character, fields[FIELD_X] + across, fields[FIELD_Y] + down);
            across = MAXIMUM(MINIMUM(across, PEN_LIMIT), -PEN_LIMIT);
            bounds[2] = MINIMUM(MAXIMUM(bounds[2], across), INT16_MAX);
            bounds[3] = MINIMUM(down + fields[FIELD_CELL_HEIGHT], INT16_MAX);
        }
        previous = character;
    }
    storm_table_set_row(&canvas->surfaces[SLOT_RESULT], 0, bounds, 4);
}
