#include "codegen/verify/copper/trial.h"

#include "base/array.h"
#include "codegen/copper/colors.h"

CopperReplay copper_replay_start(const CopperTrial *trial) {
    CopperReplay replay = {.chipset = trial->watch->profile->chipset, .window = trial->window};
    replay.registers[REG_BPLCON3 / 2] = trial->bplcon3;
    memcpy(replay.palette, trial->palette, sizeof replay.palette);
    return replay;
}

static void replay_window(CopperReplay *replay, uint32_t offset) {
    const int32_t start = replay->registers[REG_DIWSTRT / 2];
    const int32_t stop = replay->registers[REG_DIWSTOP / 2];
    const int32_t high = replay->registers[REG_DIWHIGH / 2];
    CopperWindow *window = &replay->window;
    if (offset == REG_DIWSTRT) {
        window->left = start % 256;
        window->top = start / 256;
    } else if (offset == REG_DIWSTOP) {
        window->right = stop % 256 + 256;
        window->bottom = stop / 256 + (stop < 0x8000 ? 256 : 0);
    } else if (offset == REG_DIWHIGH && replay->chipset != CHIPSET_OCS) {
        *window = (CopperWindow){start % 256 + (high & 0x20) * 8, stop % 256 + (high & 0x2000) / 32,
                                 start / 256 + (high & 7) * 256, stop / 256 + (high & 0x700)};
    }
}

int32_t copper_replay_step(CopperReplay *replay, const AmigaCopperStep *step) {
    const uint32_t offset = copper_step_register(step);
    replay->registers[offset / 2] = step->words[1];
    replay_window(replay, offset);
    if (!copper_is_color(offset)) {
        return -1;
    }
    const uint32_t bplcon3 =
        replay->chipset == CHIPSET_AGA ? replay->registers[REG_BPLCON3 / 2] : 0;
    const uint32_t index = (bplcon3 >> 13) * 32 + (offset - REG_COLOR00) / 2;
    const uint32_t color = ir_color_from_12_bits(step->words[1] & 0xfffU);
    replay->palette[index] = bplcon3 & COPPER_BPLCON3_LOCT
                                 ? (replay->palette[index] & 0xf0f0f0) | (color & 0x0f0f0f)
                                 : color;
    return (int32_t)index;
}

bool copper_trial_fail(const CopperTrial *trial, Position position, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    position = position.source ? position : trial->list->source->position;
    diagnostics_error(trial->build->diagnostics, position, "verification failed: %s",
                      arena_format_list(trial->arena, format, arguments));
    va_end(arguments);
    copper_watch_note(trial->watch, position);
    return false;
}

uint32_t copper_trial_copy(const CopperTrial *trial, const IrSlot *slot) {
    return slot->list == trial->list->source ? trial->copy
                                             : copper_shown_copy(trial->model, slot->list->buffer);
}

bool copper_trial_is_faded(const CopperTrial *trial, const IrSlot *slot) {
    return slot && model_fade_of(trial->model, slot, copper_trial_copy(trial, slot))->steps;
}

uint32_t copper_trial_fade(const CopperTrial *trial, const IrSlot *slot, uint32_t color) {
    if (!copper_trial_is_faded(trial, slot)) {
        return color;
    }
    const ModelFade *fade = model_fade_of(trial->model, slot, copper_trial_copy(trial, slot));
    return color_mix((uint32_t)fade->from, color, (double)fade->level / (double)fade->steps,
                     fade->is_oklab);
}
