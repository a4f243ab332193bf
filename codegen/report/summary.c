// The text form of an Amiga's figures. It is printed from the JSON, so the two cannot differ.
#include "base/array.h"
#include "codegen/report/profile.h"

typedef struct Column {
    const char *title;
    const char *key;
} Column;

static const Column ROUTINE_COLUMNS[] = {{"bytes", "bytes"},
                                         {"CPU cycles", "cpu_cycles"},
                                         {"blits", "blits"},
                                         {"blitter cycles", "blitter_cycles"},
                                         {"raster lines", "raster_lines"},
                                         {0}};
static const Column LIST_COLUMNS[] = {{"bytes", "bytes"},
                                      {"instructions", "instructions"},
                                      {"blits", "blits"},
                                      {"blitter cycles", "blitter_cycles"},
                                      {"raster lines", "raster_lines"},
                                      {0}};

static double number(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

static const char *string(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static int column_width(const Column *column) {
    return MAXIMUM((int)strlen(column->title), 6) + 2;
}

static void print_row(Text *text, const json_t *row, int name_width, const Column *columns) {
    text_format(text, "%-*s", name_width, string(row, "name"));
    for (const Column *column = columns; column->key; column++) {
        const json_t *cell = json_object_get(row, column->key);
        if (json_is_number(cell)) {
            text_format(text, "%*.*f", column_width(column), json_is_real(cell),
                        json_number_value(cell));
        } else {
            text_format(text, "%*s", column_width(column), "-");
        }
    }
    const json_t *arguments = json_object_get(row, "arguments");
    const char *name = NULL;
    const json_t *value = NULL;
    const char *separator = "  at ";
    json_object_foreach((json_t *)arguments, name, value) {
        text_format(text, "%s%s = %lld", separator, name, json_integer_value(value));
        separator = ", ";
    }
    text_append(text, "\n");
}

static void print_table(Text *text, const char *title, const json_t *rows, const Column *columns) {
    if (json_array_size(rows) == 0) {
        return;
    }
    int name_width = (int)strlen(title);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        name_width = MAXIMUM(name_width, (int)strlen(string(json_array_get(rows, i), "name")));
    }
    text_format(text, "%-*s", name_width, title);
    for (const Column *column = columns; column->key; column++) {
        text_format(text, "%*s", column_width(column), column->title);
    }
    text_append(text, "\n");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        print_row(text, json_array_get(rows, i), name_width, columns);
    }
    text_append(text, "\n");
}

static void print_frame(Text *text, const json_t *frame) {
    const double lines = number(frame, "lines");
    if (number(frame, "worst_lines") > 0) {
        text_format(text,
                    "every frame: at most %.0f of %.0f raster lines (%.0f%%), in %.0f passes\n",
                    number(frame, "worst_lines"), lines, 100 * number(frame, "worst_lines") / lines,
                    number(frame, "passes"));
    }
    const char *owner = NULL;
    const json_t *count = NULL;
    text_format(text, "the %.0f DMA slots of frame %.0f:\n", number(frame, "color_clocks"),
                number(frame, "number"));
    json_object_foreach(json_object_get(frame, "slots"), owner, count) {
        text_format(text, "  %-13s%6lld %5.1f%%\n", owner, json_integer_value(count),
                    100 * json_number_value(count) / number(frame, "color_clocks"));
    }
}

static void print_memory(Text *text, const char *title, const json_t *memory) {
    if (number(memory, "size") > 0) {
        text_format(text, "%s RAM: %.0f of %.0f bytes (%.0f%%)\n", title, number(memory, "used"),
                    number(memory, "size"), 100 * number(memory, "used") / number(memory, "size"));
    }
}

void profile_print_amiga(Text *text, const json_t *figures) {
    print_table(text, "routine", json_object_get(figures, "routines"), ROUTINE_COLUMNS);
    print_table(text, "copper list", json_object_get(figures, "lists"), LIST_COLUMNS);
    if (json_is_object(json_object_get(figures, "frame"))) {
        print_frame(text, json_object_get(figures, "frame"));
    }
    print_memory(text, "chip", json_object_get(figures, "chip_ram"));
    print_memory(text, "fast", json_object_get(figures, "fast_ram"));
    if (json_is_false(json_object_get(figures, "cycles_are_exact"))) {
        text_format(text, "The %s's cycles are estimates.\n", string(figures, "cpu"));
    }
}
