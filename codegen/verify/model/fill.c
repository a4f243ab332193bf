// The models of edge(), fill(), polygon() and raw().
#include "base/array.h"
#include "codegen/verify/model/model.h"

#include <stdlib.h>

enum { LINE_MODE = 1 }; // in BLTCON1

// The part of a view's rectangle that is in its surface; the high ends are left out.
typedef struct Box {
    int32_t left, top, right, bottom;
} Box;

typedef struct Edge {
    Box box;
    int32_t row; // of the last pixel reached
    void (*dot)(void *context, int32_t x, int32_t y);
    void *context;
} Edge;

static Box box_of(const ModelView *view) {
    return (Box){MAXIMUM(view->x, 0), MAXIMUM(view->y, 0),
                 MINIMUM(view->x + view->width, (int32_t)view->surface->width),
                 MINIMUM(view->y + view->height, (int32_t)view->surface->height)};
}

static void reach_pixel(void *context, int32_t x, int32_t y) {
    Edge *edge = context;
    const int32_t column = MINIMUM(x, edge->box.right - 1);
    if (y != edge->row && column >= edge->box.left && y >= edge->box.top && y < edge->box.bottom) {
        edge->dot(edge->context, column, y);
    }
    edge->row = y;
}

// From its upper end, an edge has a dot at the first pixel of each row but the first.
static void trace_edge(Edge edge, int32_t x0, int32_t y0, int32_t x1, int32_t y1) {
    edge.row = MINIMUM(y0, y1);
    if (y0 < y1) {
        model_trace_line(x0, y0, x1, y1, reach_pixel, &edge);
    } else {
        model_trace_line(x1, y1, x0, y0, reach_pixel, &edge);
    }
}

typedef struct Pen {
    ModelView view;
    uint32_t color;
} Pen;

static Pen pen_of(Model *model, const IrCall *call) {
    return (Pen){model_view(model, ir_value(call, "into")->region),
                 (uint32_t)model_integer(model, call, "color")};
}

static void invert_pixel(void *context, int32_t x, int32_t y) {
    const Pen *pen = context;
    model_view_set(&pen->view, x, y, model_view_get(&pen->view, x, y) ^ pen->color);
}

bool model_edge(Model *model, const IrCall *call) {
    Pen pen = pen_of(model, call);
    trace_edge((Edge){box_of(&pen.view), .dot = invert_pixel, .context = &pen},
               (int32_t)model_integer(model, call, "x0"), (int32_t)model_integer(model, call, "y0"),
               (int32_t)model_integer(model, call, "x1"),
               (int32_t)model_integer(model, call, "y1"));
    return true;
}

bool model_fill(Model *model, const IrCall *call) {
    const ModelView view = model_view(model, ir_value(call, "into")->region);
    const Box box = box_of(&view);
    const bool is_inclusive = ir_word_is(call, "mode", "inclusive");
    for (int32_t y = box.top; y < box.bottom; y++) {
        uint32_t inside = ir_number(call, "carry") ? UINT32_MAX : 0;
        for (int32_t x = box.right - 1; x >= box.left; x--) {
            const uint32_t dots = model_view_get(&view, x, y);
            inside ^= dots;
            model_view_set(&view, x, y, is_inclusive ? inside | dots : inside);
        }
    }
    return true;
}

typedef struct Dot {
    int32_t x, y;
} Dot;

static void gather_dot(void *context, int32_t x, int32_t y) {
    Dot **dots = context;
    arrput(*dots, ((Dot){x, y}));
}

// By row, and within a row from the right.
static int compare_dots(const void *first, const void *second) {
    const Dot *a = first, *b = second;
    return a->y != b->y ? a->y - b->y : b->x - a->x;
}

// A pixel is inside if an odd number of its row's dots are at it or to its right.
bool model_polygon(Model *model, const IrCall *call) {
    const IrValue *xs = ir_value(call, "xs")->items, *ys = ir_value(call, "ys")->items;
    const Pen pen = pen_of(model, call);
    Dot *dots = NULL;
    const Edge edge = {box_of(&pen.view), .dot = gather_dot, .context = &dots};
    if (arrlen(xs) != arrlen(ys)) {
        return model_fail(model, call->position, "a polygon needs as many ys as xs");
    }
    for (size_t i = 0; i < arrlenu(xs); i++) {
        const size_t next = (i + 1) % arrlenu(xs);
        trace_edge(edge, (int32_t)model_evaluate(model, xs[i].expression),
                   (int32_t)model_evaluate(model, ys[i].expression),
                   (int32_t)model_evaluate(model, xs[next].expression),
                   (int32_t)model_evaluate(model, ys[next].expression));
    }
    if (dots) {
        qsort(dots, arrlenu(dots), sizeof *dots, compare_dots);
    }
    for (size_t i = 0; i < arrlenu(dots); i++) {
        const Dot start = dots[i];
        const bool has_end = i + 1 < arrlenu(dots) && dots[i + 1].y == start.y;
        const int32_t end = has_end ? dots[++i].x : edge.box.left - 1;
        for (int32_t x = start.x; x > end; x--) {
            model_view_set(&pen.view, x, start.y, pen.color);
        }
    }
    arrfree(dots);
    return true;
}

// A raw blit says nothing of what it means, so there is nothing to compare it with.
bool model_raw(Model *model, const IrCall *call) {
    if (ir_has(call, "bltdpt")) {
        model_give_up_on(model, ir_value(call, "bltdpt")->region->surface->buffer);
    }
    if (ir_has(call, "bltcpt") && (model_integer(model, call, "bltcon1") & LINE_MODE)) {
        model_give_up_on(model, ir_value(call, "bltcpt")->region->surface->buffer);
    }
    return true;
}
