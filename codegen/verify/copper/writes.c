// Holds each step of a frame against the promise of the statement that made it.
#include "base/array.h"
#include "codegen/verify/copper/promises.h"

enum { NEVER = -1, LAST_MOMENT = INT32_MAX };

// What became of a promise in this frame.
typedef struct Outcome {
    int32_t first_step, last_step; // NEVER if none
    int32_t words;                 // of the statement's own that ran
    int32_t color_index;           // the colour that it left
    uint32_t color;
    bool has_low_nibbles;
    bool banks_are_the_users;
} Outcome;

typedef struct PromiseNumber {
    const IrStatement *key;
    size_t value;
} PromiseNumber;

// A register's value, or a colour's, from a step on.
typedef struct Change {
    int32_t step;
    uint32_t value;
} Change;

typedef struct Checker {
    CopperTrial *trial;
    CopperPromises promises;
    Outcome *outcomes;
    PromiseNumber *numbers;
    CopperReplay replay;
    bool banks_are_the_users;
    Change *changes[CHIP_REGISTER_SPACE / 2 + COPPER_COLOR_COUNT]; // stb_ds arrays
} Checker;

static const char *name_of(const Checker *checker, uint32_t offset) {
    const ChipRegister *target =
        chip_register_at(checker->trial->watch->profile->registers, offset);
    return target ? target->name : "no register";
}

static uint32_t source_color(const IrWrite *write) {
    return write->value.kind == IR_VALUE_COLOR
               ? write->value.color
               : ir_color_from_12_bits((uint32_t)write->value.number & 0xfff);
}

static uint16_t source_word(const CopperTrial *trial, const IrWrite *write, uint32_t offset) {
    const uint32_t value = write->color_index >= 0 ? ir_color_to_12_bits(source_color(write))
                           : write->value.kind == IR_VALUE_ADDRESS
                               ? model_address(trial->model, write->value.region)
                               : (uint32_t)write->value.number;
    const bool is_pointer = write->is_pair || write->value.kind == IR_VALUE_ADDRESS;
    return (uint16_t)(is_pointer && !(offset & 2) ? value >> 16 : value);
}

static bool fail_value(const Checker *checker, const CopperPromise *promise,
                       const AmigaCopperStep *step, uint32_t found, uint32_t wanted) {
    return copper_trial_fail(
        checker->trial, promise->statement->position,
        "the copper writes $%04x to %s on line %d, where the source says $%04x", found,
        name_of(checker, step->words[0] & 0x1fe), step->second_fetch.line, wanted);
}

// A slot's word must be where its label says, start as the source says, and be read as the model
// has it by then.
static bool check_slot_word(const Checker *checker, const CopperPromise *promise,
                            const AmigaCopperStep *step) {
    const CopperTrial *trial = checker->trial;
    const IrSlot *slot = promise->slot;
    const IrWrite *write = promise->statement->write;
    const IrBuffer *buffer = slot->list->buffer;
    const uint32_t offset = step->address + 2 - amiga_buffer_address(trial->image, buffer);
    const uint32_t word = promise->word + (step->words[0] != write->offset);
    FOR_EACH (label, copper_list_of(trial->image->product->lists, slot->list)->labels) {
        const uint32_t per_element = label->slot == slot ? slot->count / label->count : 0;
        if (per_element && word % per_element == 0 &&
            offset % buffer->size != label->offset + word / per_element * label->stride) {
            return copper_trial_fail(trial, slot->position,
                                     "word %u of '%s' is not where its offset and stride say", word,
                                     slot->name);
        }
    }
    const uint32_t initial = bytes_read_big(trial->initial + step->address + 2, 2);
    if (!trial->is_patched && initial != source_word(trial, write, step->words[0])) {
        return fail_value(checker, promise, step, initial,
                          source_word(trial, write, step->words[0]));
    }
    const bool is_faded =
        write->color_index >= 0 && copper_trial_is_faded(trial, slot) && !slot->is_written;
    const uint32_t wanted =
        is_faded ? ir_color_to_12_bits(copper_trial_fade(trial, slot, source_color(write)))
                 : bytes_read_big(model_memory(trial->model, buffer) + offset, 2);
    return step->words[1] == wanted || fail_value(checker, promise, step, step->words[1], wanted);
}

// The last moment for a write that is promised for a line. Outside the window only the background
// shows.
static int32_t deadline_of(const Checker *checker, const CopperPromise *promise, int32_t line) {
    const CopperWindow window = checker->replay.window;
    const AmigaProfile *profile = checker->trial->watch->profile;
    const IrStatement *statement = promise->statement;
    if (promise->due_line == COPPER_NO_LINE || statement->kind != IR_WRITE) {
        return LAST_MOMENT;
    }
    if (statement->write->color_index != 0 || line < copper_first_visible_line(profile->is_ntsc)) {
        if (line >= window.bottom) {
            return LAST_MOMENT;
        }
        line = MAXIMUM(line, window.top);
    }
    return line * COPPER_LINE_SLOTS + window.left / 2;
}

static int32_t opening_of(const Checker *checker, const CopperPromise *promise, int32_t line) {
    return promise->kind == PROMISE_LINE
               ? (line - 1) * COPPER_LINE_SLOTS + (checker->replay.window.right + 1) / 2
           : promise->kind == PROMISE_AFTER
               ? line * COPPER_LINE_SLOTS + MINIMUM(promise->across, COPPER_LAST_HPOS)
           : promise->kind == PROMISE_PIXEL ? line * COPPER_LINE_SLOTS
                                            : 0;
}

// How many of the copper's slots lie free after one moment, up to another.
static int32_t free_slots_between(const Checker *checker, int32_t from, int32_t to) {
    const AmigaSlots *slots = amiga_slots(checker->trial->watch->amiga);
    int32_t count = 0;
    for (int32_t moment = from + 1;
         moment <= to && moment / COPPER_LINE_SLOTS < (int32_t)slots->lines; moment++) {
        const int32_t slot = moment % COPPER_LINE_SLOTS;
        count += slot % 2 == 0 && slot < COPPER_LAST_HPOS &&
                 slots->owners[moment / COPPER_LINE_SLOTS][slot] < AMIGA_OWNER_BITPLANE;
    }
    return count;
}

static bool check_time(const Checker *checker, const CopperPromise *promise,
                       const AmigaCopperStep *step, int32_t turn) {
    const CopperTrial *trial = checker->trial;
    const Position position = promise->statement->position;
    const AmigaBeam beam = step->second_fetch;
    const int32_t moment = copper_beam_moment(beam);
    const int32_t line = promise->line + turn;
    const bool is_pixel = promise->kind == PROMISE_PIXEL && promise->statement->kind == IR_WRITE &&
                          checker->outcomes[promise - checker->promises.all].words == turn;
    const int32_t deadline = is_pixel ? line * COPPER_LINE_SLOTS + (promise->across >> 1)
                             : promise->kind == PROMISE_LINE
                                 ? deadline_of(checker, promise, promise->due_line + turn)
                                 : LAST_MOMENT;
    const char *name = name_of(checker, step->words[0] & 0x1fe);
    if (moment < opening_of(checker, promise, line) ||
        (is_pixel && free_slots_between(checker, moment, deadline) > 3)) {
        return copper_trial_fail(
            trial, position,
            "%s is written on line %d in slot $%02x, too early for its wait on line %d", name,
            beam.line, beam.slot, line);
    }
    if (moment > deadline &&
        diagnostics_named(trial->build->diagnostics, position, "late-write",
                          "%s lands on line %d in slot $%02x, %d slot%s too late for line %d", name,
                          beam.line, beam.slot, moment - deadline, text_plural(moment - deadline),
                          deadline / COPPER_LINE_SLOTS)) {
        copper_watch_note(trial->watch, position);
        return false;
    }
    return true;
}

static bool check_write(Checker *checker, const CopperPromise *promise,
                        const AmigaCopperStep *step) {
    const IrWrite *write = promise->statement->write;
    Outcome *outcome = &checker->outcomes[promise - checker->promises.all];
    const uint32_t offset = step->words[0];
    const bool is_color = write->color_index >= 0;
    const bool is_aga = checker->replay.chipset == CHIPSET_AGA;
    if (is_color && is_aga && offset == REG_BPLCON3) {
        return true;
    }
    if (offset != write->offset && !(write->is_pair && offset == write->offset + 2U)) {
        return copper_trial_fail(checker->trial, promise->statement->position,
                                 "the copper runs $%04x,$%04x in place of this write",
                                 step->words[0], step->words[1]);
    }
    const int32_t per_turn = 1 + write->is_pair;
    const bool is_low = is_color && is_aga && !checker->banks_are_the_users &&
                        checker->replay.registers[REG_BPLCON3 / 2] & COPPER_BPLCON3_LOCT;
    const int32_t turn = (outcome->words - is_low) / per_turn;
    const bool is_timed =
        turn < MAXIMUM(promise->turns, 1) && !(is_low && promise->kind == PROMISE_PIXEL);
    if (is_timed && !check_time(checker, promise, step, turn)) {
        return false;
    }
    if (is_low) {
        outcome->has_low_nibbles = true;
        return true;
    }
    outcome->words++;
    const uint16_t wanted = source_word(checker->trial, write, offset);
    return promise->slot ? check_slot_word(checker, promise, step)
                         : step->words[1] == wanted ||
                               fail_value(checker, promise, step, step->words[1], wanted);
}

static bool check_raw_words(Checker *checker, const CopperPromise *promise,
                            const AmigaCopperStep *step) {
    const IrValue *words = ir_value(promise->statement->call, "words")->items;
    bool is_found = promise->slot != NULL;
    for (ptrdiff_t i = 0; i < arrlen(words); i++) {
        is_found |= (uint16_t)words[i].number == step->words[0] &&
                    (i + 1 == arrlen(words) || (uint16_t)words[i + 1].number == step->words[1]);
    }
    return is_found || copper_trial_fail(checker->trial, promise->statement->position,
                                         "the copper runs $%04x,$%04x in place of these words",
                                         step->words[0], step->words[1]);
}

static bool may_write(const IrStatement *statement, uint32_t offset) {
    const bool is_flow = offset >= REG_COP2LC && offset <= REG_COPJMP2 && offset != REG_COPJMP1;
    const bool is_display = offset >= REG_BPL1PT || (offset >= REG_DIWSTRT && offset <= REG_DMACON);
    return offset == REG_NOOP || (copper_is_drawing(statement) && copper_is_blitter(offset)) ||
           (copper_is_call(statement, BUILTIN_DISPLAY) && is_display) ||
           (copper_is_call(statement, BUILTIN_COPPER_INTERRUPT) && offset == REG_INTREQ) ||
           ((copper_is_call(statement, BUILTIN_JUMP) ||
             copper_is_call(statement, BUILTIN_EACH_LINE)) &&
            is_flow);
}

static bool run_model(const Checker *checker, const IrStatement *statement) {
    const CopperTrial *trial = checker->trial;
    IrStatement *block = NULL;
    arrput(block, *statement);
    const bool has_run = model_run(trial->model, ARENA_FREEZE(trial->arena, block));
    return has_run || copper_trial_fail(trial, model_failure(trial->model)->position, "%s",
                                        model_failure(trial->model)->message);
}

// A horizontal wait sets no deadline, so it is its own words that are checked.
static bool check_wait(const Checker *checker, const CopperPromise *promise,
                       const AmigaCopperStep *step, int32_t index) {
    const IrStatement **makers = checker->trial->makers;
    const bool is_last = index + 1 == arrlen(makers) || makers[index + 1] != promise->statement;
    const uint32_t row =
        promise->turns ? step->words[0] & 0x8000U : (uint32_t)(promise->line & 0xff) << 8;
    const uint32_t masks = promise->turns ? 0x80fe : COPPER_COMPARE_ALL;
    return !is_last ||
           (step->words[0] == (row | (uint32_t)promise->across | 1) && step->words[1] == masks) ||
           copper_trial_fail(checker->trial, promise->statement->position,
                             "the copper runs $%04x,$%04x in place of this wait", step->words[0],
                             step->words[1]);
}

static bool check_step(Checker *checker, int32_t index) {
    const CopperTrial *trial = checker->trial;
    const AmigaCopperStep *step = &trial->watch->steps[index];
    const IrStatement *statement = trial->makers[index];
    const ptrdiff_t entry = hmgeti(checker->numbers, statement);
    const CopperPromise *promise =
        entry < 0 ? NULL : &checker->promises.all[checker->numbers[entry].value];
    Outcome *outcome = promise ? &checker->outcomes[promise - checker->promises.all] : NULL;
    const bool is_first = outcome && outcome->first_step == NEVER;
    if (outcome) {
        outcome->first_step = is_first ? index : outcome->first_step;
        outcome->last_step = index;
    }
    if (statement && (statement->kind == IR_WRITE || copper_is_call(statement, BUILTIN_DC))) {
        // A list that is reached by a raw jump is checked when its own turn comes.
        return !promise || (statement->kind == IR_WRITE ? check_write
                                                        : check_raw_words)(checker, promise, step);
    }
    if (copper_is_move(step->words) && !may_write(statement, step->words[0] & 0x1fe)) {
        return copper_trial_fail(
            trial, amiga_position_at(trial->image, step->address),
            "the copper writes %s on line %d, which the source does not ask for",
            name_of(checker, step->words[0] & 0x1fe), step->second_fetch.line);
    }
    if (promise && copper_is_call(statement, BUILTIN_WAIT)) {
        return check_wait(checker, promise, step, index);
    }
    const bool starts_drawing = copper_is_drawing(statement) && copper_is_move(step->words) &&
                                (!outcome || outcome->words++ == 0);
    if (starts_drawing && promise) {
        return check_time(checker, promise, step, 0) && run_model(checker, statement);
    }
    return true;
}

static void record_step(Checker *checker, int32_t index) {
    const AmigaCopperStep *step = &checker->trial->watch->steps[index];
    const IrStatement *statement = checker->trial->makers[index];
    const uint32_t offset = copper_step_register(step);
    const int32_t color = copper_replay_step(&checker->replay, step);
    const ptrdiff_t entry = hmgeti(checker->numbers, statement);
    if (color < 0) {
        arrput(checker->changes[offset / 2], ((Change){index, step->words[1]}));
    } else {
        arrput(checker->changes[CHIP_REGISTER_SPACE / 2 + color],
               ((Change){index, checker->replay.palette[color]}));
    }
    if (color >= 0 && entry >= 0) {
        Outcome *outcome = &checker->outcomes[checker->numbers[entry].value];
        outcome->color_index = color;
        outcome->color = checker->replay.palette[color];
        outcome->banks_are_the_users = checker->banks_are_the_users;
    }
    const bool is_own =
        statement && (statement->kind != IR_WRITE || statement->write->color_index < 0);
    if (offset == REG_BPLCON3 && is_own) {
        checker->banks_are_the_users = !copper_is_call(statement, BUILTIN_DISPLAY) &&
                                       step->words[1] & (COPPER_BPLCON3_BANK | COPPER_BPLCON3_LOCT);
    }
}

static uint32_t shown_color(const Checker *checker, uint32_t color) {
    return checker->replay.chipset == CHIPSET_AGA
               ? color
               : ir_color_from_12_bits(ir_color_to_12_bits(color));
}

// The first step that runs at or after a moment.
static int32_t step_at(const Checker *checker, int32_t moment) {
    const AmigaCopperStep *steps = checker->trial->watch->steps;
    int32_t low = 0;
    for (int32_t high = (int32_t)arrlen(steps); low < high;) {
        const int32_t middle = (low + high) / 2;
        if (copper_beam_moment(steps[middle].second_fetch) < moment) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

// A write that was left out: its register must have the value anyway, when the write was due.
static bool holds_value(const Checker *checker, const CopperPromise *promise, int32_t step_before) {
    const IrWrite *write = promise->statement->write;
    const bool is_color = write->color_index >= 0;
    const uint32_t wanted = is_color ? shown_color(checker, source_color(write))
                                     : source_word(checker->trial, write, write->offset);
    const int32_t opening = promise->kind == PROMISE_PIXEL
                                ? promise->line * COPPER_LINE_SLOTS + promise->across / 2
                                : opening_of(checker, promise, promise->line);
    const int32_t first = MAXIMUM(step_at(checker, opening), step_before + 1);
    const int32_t last =
        promise->follows && promise->kind == PROMISE_ANY_TIME ? first
        : promise->kind == PROMISE_ANY_TIME
            ? LAST_MOMENT
            : MAXIMUM(step_at(checker,
                              (MAXIMUM(promise->line, promise->due_line) + 1) * COPPER_LINE_SLOTS),
                      first);
    bool holds = false;
    FOR_EACH (change, checker->changes[is_color ? CHIP_REGISTER_SPACE / 2 + write->color_index
                                                : write->offset / 2]) {
        if (change->step < first) {
            holds = change->value == wanted;
        } else if (change->step < last) {
            holds |= change->value == wanted;
        }
    }
    return holds && !write->is_pair && !promise->slot;
}

static bool check_color_left(const Checker *checker, const CopperPromise *promise,
                             const Outcome *outcome) {
    const IrWrite *write = promise->statement->write;
    if (write->color_index < 0 || outcome->banks_are_the_users || outcome->color_index < 0) {
        return true;
    }
    const uint32_t wanted =
        shown_color(checker, copper_trial_fade(checker->trial, promise->slot, source_color(write)));
    const bool is_cut = (promise->slot && !outcome->has_low_nibbles) ||
                        (promise->may_be_skipped && outcome->color != wanted);
    return (outcome->color_index == write->color_index && (is_cut || outcome->color == wanted)) ||
           copper_trial_fail(
               checker->trial, promise->statement->position,
               "the copper sets colour %d to #%06x, where the source sets colour %d to #%06x",
               outcome->color_index, outcome->color, write->color_index, wanted);
}

static bool check_outcome(Checker *checker, const CopperPromise *promise, int32_t step_before) {
    const Outcome *outcome = &checker->outcomes[promise - checker->promises.all];
    const IrStatement *statement = promise->statement;
    const bool is_exact = !checker->promises.has_raw_flow;
    if (copper_is_drawing(statement)) {
        return outcome->words || !is_exact || run_model(checker, statement);
    }
    if (statement->kind != IR_WRITE) {
        return true;
    }
    checker->trial->writes_checked += outcome->words || is_exact;
    if (outcome->words == 0) {
        return !is_exact || holds_value(checker, promise, step_before) ||
               copper_trial_fail(checker->trial, statement->position,
                                 "the copper never makes this write");
    }
    if (is_exact &&
        outcome->words != MAXIMUM(promise->turns, 1) * (1 + statement->write->is_pair)) {
        return copper_trial_fail(checker->trial, statement->position,
                                 "the copper runs %d MOVE%s a frame for this write", outcome->words,
                                 text_plural(outcome->words));
    }
    if (is_exact && outcome->first_step < step_before) {
        return copper_trial_fail(checker->trial, statement->position,
                                 "the copper makes this write before the one above it");
    }
    return check_color_left(checker, promise, outcome);
}

static bool check_outcomes(Checker *checker) {
    int32_t step_before = NEVER;
    int32_t start_before = NEVER;
    FOR_EACH (promise, checker->promises.all) {
        const Outcome *outcome = &checker->outcomes[promise - checker->promises.all];
        if (!promise->follows) {
            step_before = start_before = NEVER;
        }
        // On AGA the low nibbles of a run of colours follow all the high ones.
        if (!check_outcome(checker, promise, outcome->words ? start_before : step_before)) {
            return false;
        }
        if (outcome->first_step != NEVER && promise->statement->kind == IR_WRITE) {
            start_before = outcome->first_step;
            step_before = MAXIMUM(step_before, outcome->last_step);
        }
    }
    return true;
}

bool copper_check_writes(CopperTrial *trial) {
    Checker *checker = ARENA_NEW(trial->arena, Checker);
    *checker = (Checker){trial, copper_read_promises(trial), .replay = copper_replay_start(trial)};
    checker->outcomes = ARENA_ARRAY(trial->arena, Outcome, arrlenu(checker->promises.all) + 1);
    ARENA_OWN_MAP(trial->arena, checker->numbers);
    for (size_t i = 0; i < COUNT_OF(checker->changes); i++) {
        ARENA_OWN_ARRAY(trial->arena, checker->changes[i]);
    }
    for (size_t i = 0; i < arrlenu(checker->promises.all); i++) {
        hmput(checker->numbers, checker->promises.all[i].statement, i);
        checker->outcomes[i] = (Outcome){NEVER, NEVER, .color_index = -1};
    }
    trial->writes_checked = 0;
    for (int32_t i = 0; i < arrlen(trial->watch->steps); i++) {
        if (!check_step(checker, i)) {
            return false;
        }
        record_step(checker, i);
    }
    return check_outcomes(checker);
}
