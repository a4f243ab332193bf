#include "codegen/verify/cases.h"

#include "base/array.h"
#include "codegen/verify/model/state.h"

enum {
    WORD = 16,
    EDGE_LIMIT = 64,   // for one parameter
    FIRST_PROBES = 24, // evenly over its range; edges between them are found by halving
    SURVEY_WORK_LIMIT = 4000000,
};

typedef struct Axis {
    size_t parameter;
    int32_t low, high;
    int32_t usual;  // a value at which most is drawn and least is clipped
    int32_t *edges; // each is the first value past an edge
} Axis;

typedef struct Probe {
    size_t axis;
    int32_t value;
} Probe;

struct Cases {
    Axis *axes;
    Probe *required;
};

typedef struct Search {
    Model *model;
    const IrRoutine *routine;
    ActualArgument arguments[IR_PARAMETER_LIMIT];
    uint64_t last_work;
} Search;

static ModelSurvey survey_at(Search *search, const Axis *axis, int32_t value) {
    ModelSurvey survey = {0};
    if (search->model->is_endless) {
        return survey; // the first trial will say so
    }
    search->arguments[axis->parameter].number = value;
    search->model->survey = &survey;
    survey.shape += !model_call(search->model, search->routine, search->arguments);
    search->model->survey = NULL;
    return survey;
}

static void find_edges_between(Search *search, Axis *axis, int32_t low, uint64_t low_shape,
                               int32_t high, uint64_t high_shape) {
    if (low_shape == high_shape || arrlen(axis->edges) == EDGE_LIMIT ||
        search->model->work > search->last_work) {
        return;
    }
    if (high - low == 1) {
        arrput(axis->edges, high);
        return;
    }
    const int32_t middle = low + (high - low) / 2;
    const uint64_t shape = survey_at(search, axis, middle).shape;
    find_edges_between(search, axis, low, low_shape, middle, shape);
    find_edges_between(search, axis, middle, shape, high, high_shape);
}

static void find_edges(Search *search, Axis *axis) {
    arrfree(axis->edges);
    search->last_work = search->model->work + SURVEY_WORK_LIMIT;
    int32_t low = axis->low;
    uint64_t low_shape = survey_at(search, axis, low).shape;
    for (int32_t i = 1; i <= FIRST_PROBES && search->model->work <= search->last_work; i++) {
        const int32_t high = axis->low + (axis->high - axis->low) * i / FIRST_PROBES;
        const uint64_t high_shape = high > low ? survey_at(search, axis, high).shape : low_shape;
        find_edges_between(search, axis, low, low_shape, high, high_shape);
        low = high;
        low_shape = high_shape;
    }
}

// The middle of the best stretch between two edges, and of the longest among equals.
static void choose_usual(Search *search, Axis *axis) {
    int64_t best = INT64_MIN;
    for (ptrdiff_t i = 0; i <= arrlen(axis->edges); i++) {
        const int32_t start = i == 0 ? axis->low : axis->edges[i - 1];
        const int32_t length = (i == arrlen(axis->edges) ? axis->high + 1 : axis->edges[i]) - start;
        const int64_t merit =
            survey_at(search, axis, start + length / 2).score * (UINT16_MAX + 2) + length;
        if (merit > best) {
            best = merit;
            axis->usual = start + length / 2;
        }
    }
    search->arguments[axis->parameter].number = axis->usual;
}

static void require(Cases *cases, size_t axis, int32_t value) {
    if (value < cases->axes[axis].low || value > cases->axes[axis].high) {
        return;
    }
    FOR_EACH (probe, cases->required) {
        if (probe->axis == axis && probe->value == value) {
            return;
        }
    }
    arrput(cases->required, ((Probe){axis, value}));
}

static void require_along(Cases *cases, size_t index) {
    const Axis *axis = &cases->axes[index];
    const int32_t first =
        MAXIMUM(axis->low, MINIMUM(axis->usual - WORD / 2, axis->high - WORD + 1));
    for (int32_t value = first; value < first + WORD; value++) {
        require(cases, index, value);
    }
    FOR_EACH (edge, axis->edges) {
        require(cases, index, *edge - 1);
        require(cases, index, *edge);
    }
    require(cases, index, axis->low);
    require(cases, index, axis->high);
}

const Cases *cases_find(Arena *arena, Model *model, const IrRoutine *routine) {
    Cases *cases = ARENA_NEW(arena, Cases);
    Search search = {model, routine, {{0}}, 0};
    model_begin(model);
    for (size_t i = 0; i < arrlenu(routine->parameters); i++) {
        const IrVariable *variable = routine->parameters[i].variable;
        search.arguments[i].buffer = routine->parameters[i].buffer;
        if (variable) {
            const Axis axis = {i, (int32_t)variable->range.low, (int32_t)variable->range.high, 0,
                               NULL};
            search.arguments[i].number = MAXIMUM(axis.low, MINIMUM(1, axis.high));
            arrput(cases->axes, axis);
        }
    }
    // One parameter's edges move with the others, so they are sought again once all have settled.
    FOR_EACH (axis, cases->axes) {
        find_edges(&search, axis);
        choose_usual(&search, axis);
    }
    for (size_t i = 0; i < arrlenu(cases->axes); i++) {
        Axis *axis = &cases->axes[i];
        find_edges(&search, axis);
        search.arguments[axis->parameter].number = axis->usual;
        axis->edges = ARENA_FREEZE(arena, axis->edges);
        require_along(cases, i);
    }
    cases->axes = ARENA_FREEZE(arena, cases->axes);
    cases->required = ARENA_FREEZE(arena, cases->required);
    return cases;
}

uint64_t cases_total(const Cases *cases) {
    uint64_t total = 1;
    FOR_EACH (axis, cases->axes) {
        total = MINIMUM(total * (uint64_t)(axis->high - axis->low + 1), CASES_FULL_LIMIT + 1);
    }
    return total;
}

uint64_t cases_required(const Cases *cases) {
    return arrlenu(cases->required);
}

static int32_t pick(const Axis *axis, Random *random) {
    const int32_t way = random_between(random, 0, 7);
    int32_t value = random_between(random, axis->low, axis->high);
    if (way < 3 && axis->edges) {
        const int32_t reach = way == 0 ? 1 : WORD + 1;
        value = axis->edges[random_between(random, 0, (int32_t)arrlen(axis->edges) - 1)];
        value += random_between(random, -reach, reach);
    } else if (way < 5) {
        value = axis->usual + random_between(random, -WORD, WORD);
    } else if (way == 5) {
        value =
            random_between(random, 0, 1) ? axis->low + random_between(random, 0, WORD) : axis->high;
    }
    return MAXIMUM(axis->low, MINIMUM(value, axis->high));
}

void cases_sample(const Cases *cases, uint64_t index, Random *random, ActualArgument *arguments) {
    const Probe *probe = index < cases_required(cases) ? &cases->required[index] : NULL;
    FOR_EACH (axis, cases->axes) {
        const bool is_probed = probe && axis == &cases->axes[probe->axis];
        arguments[axis->parameter].number = is_probed ? probe->value
                                            : probe   ? axis->usual
                                                      : pick(axis, random);
    }
}

void cases_enumerate(const Cases *cases, uint64_t index, ActualArgument *arguments) {
    FOR_EACH (axis, cases->axes) {
        const uint64_t count = (uint64_t)(axis->high - axis->low) + 1;
        arguments[axis->parameter].number = axis->low + (int32_t)(index % count);
        index /= count;
    }
}
