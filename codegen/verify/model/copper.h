// What the model notes of scroll(), move_sprite(), move_wait() and fade(). They change no pixel of
// a buffer, so the verifier of lists checks them by what the frame then shows.
#pragma once

#include "codegen/verify/model/model.h"

typedef enum ModelPlacing {
    MODEL_AS_DECLARED,
    MODEL_PLACED,    // here
    MODEL_FOLLOWING, // the slot's first is here, and this one keeps its distance
} ModelPlacing;

typedef struct ModelPlace {
    int64_t placing; // a ModelPlacing
    int64_t x, y;    // a wait has only y, its line
} ModelPlace;

typedef struct ModelFade {
    int64_t steps; // 0 if it has not been faded
    int64_t level, from, is_oklab;
} ModelFade;

// `copy` is that of the slot's list. All copies share their sprites.

// Of the front and the back playfield.
ModelPlace *model_scrolls(Model *model, const IrSlot *slot, uint32_t copy);
// One for each sprite(), or each wait(), of the slot, in the order of the source.
ModelPlace *model_places(Model *model, const IrSlot *slot, uint32_t copy, BuiltinId of,
                         size_t *count);
ModelFade *model_fade_of(Model *model, const IrSlot *slot, uint32_t copy);
