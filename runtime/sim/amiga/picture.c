// Cuts pictures out of the fields that Denise has finished.
#include "base/array.h"
#include "runtime/sim/amiga/colors.h"

enum { STANDARD_COLUMN = 0x81, STANDARD_LINE = 0x2c, STANDARD_COLUMNS = 320 };

AmigaWindow amiga_raster_window(const Amiga *amiga) {
    const uint32_t line = first_visible_line(amiga);
    REQUIRE(amiga->options.draws);
    return (AmigaWindow){FIRST_VISIBLE_COLUMN,
                         line,
                         END_COLUMN - FIRST_VISIBLE_COLUMN,
                         amiga->profile->lines - 1 - line,
                         AMIGA_HIRES,
                         amiga->fields[1]->is_drawn && amiga->fields[1]->is_interlaced};
}

AmigaWindow amiga_display_window(const Amiga *amiga) {
    const AmigaWindow raster = amiga_raster_window(amiga);
    const Field *field = amiga->fields[1];
    const uint32_t left = MAXIMUM(field->left, raster.column);
    const uint32_t right = MINIMUM(field->right, raster.column + raster.columns);
    const uint32_t top = MAXIMUM(field->top, raster.line);
    if (!field->is_drawn || left >= right || top >= field->bottom) {
        return (AmigaWindow){STANDARD_COLUMN,  STANDARD_LINE,
                             STANDARD_COLUMNS, amiga->profile->is_ntsc ? 200 : 256,
                             AMIGA_LORES,      false};
    }
    return (AmigaWindow){
        left, top, right - left, field->bottom - top, field->resolution, field->is_interlaced};
}

// The long field has the upper row of each pair.
static const Field *field_of_row(const Amiga *amiga, AmigaWindow window, uint32_t row) {
    const Field *last = amiga->fields[1];
    const Field *before = amiga->fields[2];
    return window.is_interlaced && before->is_drawn && last->is_long == (row & 1) ? before : last;
}

// What is blanked, or was never drawn, stays black.
static void cut_row(const Amiga *amiga, const Field *field, AmigaWindow window, uint32_t line,
                    uint32_t *pixels) {
    if (!field->is_drawn || line < first_visible_line(amiga) ||
        line + !field->is_long >= amiga->profile->lines) {
        return;
    }
    const uint32_t first = MAXIMUM(window.column, FIRST_VISIBLE_COLUMN) << window.resolution;
    const uint32_t end = MINIMUM(window.column + window.columns, END_COLUMN) << window.resolution;
    const uint32_t left = window.column << window.resolution;
    const uint32_t shift = field->shifts[line];
    const uint32_t *row = field->pixels + field_row(line, shift);
    for (uint32_t x = first; x < end; x++) {
        pixels[x - left] = row[x << shift >> window.resolution] & COLOR_BITS;
    }
}

Picture amiga_picture(const Amiga *amiga, Arena *arena, AmigaWindow window) {
    REQUIRE(amiga->options.draws);
    const uint32_t width = window.columns << window.resolution;
    const uint32_t height = window.lines << window.is_interlaced;
    uint32_t *pixels = ARENA_ARRAY(arena, uint32_t, (size_t)width * height);
    for (uint32_t row = 0; row < height; row++) {
        cut_row(amiga, field_of_row(amiga, window, row), window,
                window.line + (row >> window.is_interlaced), pixels + (size_t)row * width);
    }
    return (Picture){width, height, pixels};
}
