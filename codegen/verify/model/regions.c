// The model of region assignments and any(): a band of rows at a time, each element by itself.
#include "base/array.h"
#include "codegen/verify/model/state.h"

enum { BAND_SIZE = 1024, OPERAND_LIMIT = 4096 };

// Counted from the statement's top left element; right and bottom are left out.
typedef struct Box {
    int64_t left, top, right, bottom;
} Box;

// A leaf of the expression, with its run-time figures worked out.
typedef union Operand {
    ModelView view;
    int64_t integer;
} Operand;

typedef struct Evaluation {
    Model *model;
    ModelView destination;
    Box box;  // the elements that are inside everything
    Box band; // those being worked on
    size_t band_size;
    Operand *operands; // in the order in which the trees are walked
    size_t operand_count;
    bool has_unknown_operand;
} Evaluation;

static int64_t sign(int64_t value) {
    return (value > 0) - (value < 0);
}

static void keep_inside(Evaluation *evaluation, Box limit, int64_t width, int64_t height) {
    Model *model = evaluation->model;
    Box *box = &evaluation->box;
    if (model->survey) {
        const int64_t margins[] = {
            limit.left,         limit.top,          width - limit.right, height - limit.bottom,
            limit.left - width, limit.top - height, limit.right,         limit.bottom};
        for (size_t i = 0; i < COUNT_OF(margins); i++) {
            model_survey_note(model, margins[i] > 0);
            model->survey->score -= i < 4 && margins[i] > 0;
        }
    }
    *box = (Box){MAXIMUM(box->left, limit.left), MAXIMUM(box->top, limit.top),
                 MINIMUM(box->right, limit.right), MINIMUM(box->bottom, limit.bottom)};
}

static void keep_inside_surface(Evaluation *evaluation, const ModelView *view) {
    const Box surface = {-view->x, -view->y, (int64_t)view->surface->width - view->x,
                         (int64_t)view->surface->height - view->y};
    keep_inside(evaluation, surface, view->width, view->height);
    ModelSurvey *survey = evaluation->model->survey;
    if (survey) {
        survey->alignment = survey->alignment * 17 + (view->x & 15);
    }
}

static void prepare(Evaluation *evaluation, const IrPixel *pixels) {
    Model *model = evaluation->model;
    if (pixels->kind == IR_PIXEL_INTEGER) {
        evaluation->operands[evaluation->operand_count++].integer =
            model_evaluate(model, pixels->integer);
    } else if (pixels->kind == IR_PIXEL_REGION) {
        const ModelView view = model_view(model, pixels->region);
        evaluation->operands[evaluation->operand_count++].view = view;
        evaluation->has_unknown_operand |= !model_knows(model, view.surface->buffer);
        if (!pixels->region->is_tiled) {
            keep_inside_surface(evaluation, &view);
        }
        if (model->survey && view.bytes == evaluation->destination.bytes) {
            model_survey_note(model, 3 * sign(view.x - evaluation->destination.x) +
                                         sign(view.y - evaluation->destination.y));
        }
    }
    for (size_t i = 0; i < ir_pixel_operand_count(pixels->kind); i++) {
        prepare(evaluation, pixels->operands[i]);
    }
}

static void read_band(const Evaluation *evaluation, const ModelView *view, int64_t *values) {
    const Box band = evaluation->band;
    const int32_t count = (int32_t)(band.right - band.left);
    for (int64_t y = band.top; y < band.bottom; y++, values += count) {
        model_view_read_row(view, (int32_t)(view->x + band.left), (int32_t)(view->y + y), count,
                            values);
    }
}

static void read_tiled_band(const Evaluation *evaluation, const ModelView *tile, int64_t *values) {
    const Box band = evaluation->band;
    const int32_t count = (int32_t)(band.right - band.left);
    for (int64_t y = band.top; y < band.bottom; y++) {
        const int32_t row = tile->y + (int32_t)((evaluation->destination.y + y) % tile->height);
        for (int32_t done = 0; done < count;) {
            const int32_t column =
                (int32_t)((evaluation->destination.x + band.left + done) % tile->width);
            const int32_t run = MINIMUM(count - done, tile->width - column);
            model_view_read_row(tile, tile->x + column, row, run, values);
            values += run;
            done += run;
        }
    }
}

static int64_t add_saturating(const IrSurface *surface, int64_t old, int64_t added) {
    const IrFormat format =
        surface->kind == IR_SURFACE_PIXELS ? surface->buffer->format : IR_FORMAT_PLANAR;
    if (!ir_format_is_direct(format)) {
        return MAXIMUM(0, MINIMUM(old + added, ((int64_t)1 << surface->depth) - 1));
    }
    int64_t sum = old; // bits that belong to no channel stay
    for (size_t i = 0; i < 4; i++) {
        const IrChannel channel = IR_FORMATS[format].channels[i];
        const int64_t mask = (((int64_t)1 << channel.bits) - 1) << channel.shift;
        sum = (sum & ~mask) | MINIMUM((old & mask) + (added & mask), mask);
    }
    return sum;
}

#define FOR_BAND(formula)                                                                          \
    for (size_t i = 0; i < size; i++) {                                                            \
        a[i] = (formula);                                                                          \
    }                                                                                              \
    break

// Leaves the values in `a`. The space after it is free for the operands.
static void evaluate_band(Evaluation *evaluation, const IrPixel *pixels, int64_t *a) {
    const size_t size = evaluation->band_size;
    int64_t *b = a + size;
    const int64_t *c = b + size;
    for (size_t i = 0; i < ir_pixel_operand_count(pixels->kind); i++) {
        evaluate_band(evaluation, pixels->operands[i], a + i * size);
    }
    const bool is_leaf = pixels->kind == IR_PIXEL_REGION || pixels->kind == IR_PIXEL_INTEGER;
    const Operand operand =
        is_leaf ? evaluation->operands[evaluation->operand_count++] : (Operand){0};
    switch (pixels->kind) {
    case IR_PIXEL_REGION:
        (pixels->region->is_tiled ? read_tiled_band : read_band)(evaluation, &operand.view, a);
        break;
    case IR_PIXEL_OLD:
        read_band(evaluation, &evaluation->destination, a);
        break;
    case IR_PIXEL_INTEGER:
        FOR_BAND(operand.integer);
    case IR_PIXEL_NOT:
        FOR_BAND(~a[i]);
    case IR_PIXEL_AND:
        FOR_BAND(a[i] & b[i]);
    case IR_PIXEL_OR:
        FOR_BAND(a[i] | b[i]);
    case IR_PIXEL_XOR:
        FOR_BAND(a[i] ^ b[i]);
    case IR_PIXEL_SHIFT_LEFT:
        FOR_BAND((int64_t)((uint64_t)a[i] << pixels->shift));
    case IR_PIXEL_SHIFT_RIGHT:
        FOR_BAND(a[i] >> pixels->shift);
    case IR_PIXEL_SELECT:
        FOR_BAND(a[i] & 1 ? b[i] : c[i]);
    case IR_PIXEL_ADD_TO_OLD:
        read_band(evaluation, &evaluation->destination, b);
        FOR_BAND(add_saturating(evaluation->destination.surface, b[i], a[i]));
    }
}

// Moves on to the next band of whole rows, or of part of one. False after the last.
static bool next_band(Evaluation *evaluation) {
    const Box box = evaluation->box;
    Box *band = &evaluation->band;
    const bool goes_on = evaluation->band_size > 0 && band->right < box.right;
    band->top = evaluation->band_size == 0 ? box.top : goes_on ? band->top : band->bottom;
    band->left = goes_on ? band->right : box.left;
    band->right = MINIMUM(band->left + BAND_SIZE, box.right);
    band->bottom = MINIMUM(band->top + MAXIMUM(BAND_SIZE / (box.right - box.left), 1), box.bottom);
    evaluation->band_size = (size_t)((band->right - band->left) * (band->bottom - band->top));
    evaluation->operand_count = 0;
    return band->top < box.bottom;
}

// The number of elements to work on, which is none in a dry run.
static size_t begin_work(Evaluation *evaluation, size_t nodes) {
    Model *model = evaluation->model;
    const Box box = evaluation->box;
    const bool is_empty = box.right <= box.left || box.bottom <= box.top || model->has_failed;
    if (model->survey) {
        model_survey_note(model, is_empty);
        model->survey->score += is_empty ? 0 : 8;
    }
    const size_t count = is_empty ? 0 : (size_t)((box.right - box.left) * (box.bottom - box.top));
    if (model->survey && evaluation->destination.surface) {
        model->survey->area += count * evaluation->destination.surface->depth;
    }
    if (is_empty || model->survey) {
        return 0;
    }
    arrsetlen(model->rows, (nodes + 3) * MINIMUM(count, BAND_SIZE));
    model->work += count * (nodes + 1) / 2;
    return count;
}

static void keep_inside_clip(Evaluation *evaluation, const IrRectangle *clip) {
    const ModelView *destination = &evaluation->destination;
    const IrRegion region = {destination->surface, clip->x,      clip->y,
                             clip->width,          clip->height, false};
    const ModelView view = model_view(evaluation->model, &region);
    const int64_t left = view.x - destination->x;
    const int64_t top = view.y - destination->y;
    keep_inside(evaluation, (Box){left, top, left + view.width, top + view.height},
                destination->width, destination->height);
}

static void compute(Evaluation *evaluation, const IrAssignment *assignment, int64_t *results) {
    const int64_t all_bits = ((int64_t)1 << evaluation->destination.surface->depth) - 1;
    int64_t *values = evaluation->model->rows;
    for (; next_band(evaluation); results += evaluation->band_size) {
        const size_t size = evaluation->band_size;
        evaluate_band(evaluation, assignment->value, values);
        if (assignment->through) {
            evaluate_band(evaluation, assignment->through, values + size);
        }
        for (size_t i = 0; i < size; i++) {
            results[i] = assignment->through && !(values[size + i] & 1) ? -1 : values[i] & all_bits;
        }
    }
}

void model_assign(Model *model, const IrAssignment *assignment) {
    Operand operands[OPERAND_LIMIT];
    Evaluation evaluation = {model, model_view(model, &assignment->destination),
                             .operands = operands};
    const ModelView *destination = &evaluation.destination;
    evaluation.box = (Box){0, 0, destination->width, destination->height};
    keep_inside_surface(&evaluation, destination);
    if (assignment->clip) {
        keep_inside_clip(&evaluation, assignment->clip);
    }
    prepare(&evaluation, assignment->value);
    if (assignment->through) {
        prepare(&evaluation, assignment->through);
    }
    model_add_stroke(model, destination);
    if (model->survey) {
        model_give_up_on(model, destination->surface->buffer);
    }
    const size_t count =
        begin_work(&evaluation, assignment->value->size +
                                    (assignment->through ? assignment->through->size : 0U));
    if (count == 0) {
        return;
    }
    if (evaluation.has_unknown_operand) {
        model_give_up_on(model, destination->surface->buffer);
    }
    // All reads come before any write.
    arrsetlen(model->results, count);
    compute(&evaluation, assignment, model->results);
    const Box box = evaluation.box;
    const int32_t width = (int32_t)(box.right - box.left);
    for (int64_t y = box.top; y < box.bottom; y++) {
        model_view_write_row(destination, (int32_t)(destination->x + box.left),
                             (int32_t)(destination->y + y), width,
                             model->results + (y - box.top) * width);
    }
}

void model_any(Model *model, const IrAny *any) {
    Operand operands[OPERAND_LIMIT];
    Evaluation evaluation = {model, .operands = operands};
    evaluation.box =
        (Box){0, 0, model_evaluate(model, any->width), model_evaluate(model, any->height)};
    prepare(&evaluation, any->value);
    model->read_variable_memory = true;
    model->is_lost |= evaluation.has_unknown_operand || model->survey;
    int64_t bits = 0;
    const bool has_work = begin_work(&evaluation, any->value->size) > 0;
    while (has_work && bits == 0 && next_band(&evaluation)) {
        evaluate_band(&evaluation, any->value, model->rows);
        int64_t at = 0;
        while (at + 1 < (int64_t)evaluation.band_size && model->rows[at] == 0) {
            at++;
        }
        const Box band = evaluation.band;
        bits = model->rows[at];
        model->find = (struct ModelFind){any->result, band.left + at % (band.right - band.left),
                                         band.top + at / (band.right - band.left)};
    }
    model->variables[any->result->index] = bits != 0;
}
