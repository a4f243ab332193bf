#include "codegen/verify/copper/promises.h"

#include "base/array.h"

typedef struct SlotCount {
    const IrSlot *key;
    uint32_t words, waits;
    int32_t first_line; // of its first wait, as declared
} SlotCount;

typedef struct MovedWait {
    const IrStatement *key;
    int32_t value; // its line
} MovedWait;

typedef struct Reader {
    const CopperTrial *trial;
    const IrList *list;
    CopperPromise *all;
    CopperPromise now; // for the next statement
    CopperPromise weave_entry;
    SlotCount *counts;
    const IrList **visited;
    bool is_weaving;
    bool has_raw_flow;
    MovedWait *moved;
    int32_t lowest_line;
} Reader;

static void read_block(Reader *reader, const IrStatement *block);

bool copper_is_drawing(const IrStatement *statement) {
    static const BuiltinId OWN[] = {
        BUILTIN_WAIT,    BUILTIN_SKIP,         BUILTIN_COPPER_WAIT_BLITTER,
        BUILTIN_JUMP,    BUILTIN_DC,           BUILTIN_COPPER_INTERRUPT,
        BUILTIN_WEAVE,   BUILTIN_EFFECT,       BUILTIN_EACH_LINE,
        BUILTIN_DISPLAY, BUILTIN_COPPER_SPRITE};
    bool is_drawing = statement && statement->kind != IR_WRITE && statement->kind != IR_SLOT;
    for (size_t i = 0; i < COUNT_OF(OWN); i++) {
        is_drawing &= !copper_is_call(statement, OWN[i]);
    }
    return is_drawing;
}

static const CopperScene *scene_of(const Reader *reader) {
    return copper_list_of(reader->trial->image->product->lists, reader->list)->features->scene;
}

static SlotCount *count_of(Reader *reader) {
    if (hmgeti(reader->counts, reader->now.slot) < 0) {
        hmputs(reader->counts, (SlotCount){.key = reader->now.slot});
    }
    return hmgetp(reader->counts, reader->now.slot);
}

static void promise(Reader *reader, const IrStatement *statement, uint32_t words) {
    reader->now.statement = statement;
    reader->now.word = count_of(reader)->words;
    count_of(reader)->words += words;
    arrput(reader->all, reader->now);
    reader->now.follows = true;
    reader->now.may_be_skipped = false;
    if (reader->now.kind == PROMISE_PIXEL && statement->kind == IR_WRITE) {
        reader->now.kind = PROMISE_AFTER;
        reader->now.across = -2;
    }
}

static void end_deadline(Reader *reader) {
    if (reader->now.kind == PROMISE_LINE) {
        reader->now.due_line = COPPER_NO_LINE;
    }
}

static int32_t moved_line(Reader *reader, int32_t line) {
    if (!reader->now.slot || reader->now.turns) {
        return line;
    }
    SlotCount *count = count_of(reader);
    size_t places = 0;
    const ModelPlace place = model_places(reader->trial->model, reader->now.slot,
                                          copper_trial_copy(reader->trial, reader->now.slot),
                                          BUILTIN_WAIT, &places)[count->waits];
    count->first_line = count->waits++ ? count->first_line : line;
    return place.placing == MODEL_AS_DECLARED ? line
           : place.placing == MODEL_PLACED    ? (int32_t)place.y
                                              : (int32_t)place.y + line - count->first_line;
}

static void read_wait(Reader *reader, const IrStatement *statement) {
    const IrCall *call = statement->call;
    if (ir_has(call, "mask") || ir_number(call, "blitter")) {
        reader->has_raw_flow = true;
        end_deadline(reader);
        return;
    }
    const CopperScene *scene = scene_of(reader);
    const CopperDisplay *display = arrlen(scene->displays) ? scene->displays : &(CopperDisplay){0};
    const CopperWindow origin = copper_scene_origin(scene);
    CopperPromise *now = &reader->now;
    const int64_t line = ir_has(call, "line") ? ir_number(call, "line")
                         : ir_has(call, "y")
                             ? origin.top + (ir_number(call, "y") >> display->is_interlaced)
                             : now->line;
    const bool names_line = ir_has(call, "line") || ir_has(call, "y");
    const int32_t moved = moved_line(reader, (int32_t)line);
    now->due_line = now->line = names_line ? moved : (int32_t)line;
    now->kind = ir_has(call, "x")      ? PROMISE_PIXEL
                : ir_has(call, "hpos") ? PROMISE_AFTER
                                       : PROMISE_LINE;
    now->across = ir_has(call, "x")
                      ? origin.left + (int32_t)(ir_number(call, "x") >> display->resolution)
                  : ir_has(call, "hpos") ? (int32_t)ir_number(call, "hpos") & ~1
                                         : 0;
    now->follows &= !reader->is_weaving;
    if (moved != line) {
        hmput(reader->moved, statement, moved);
    }
    reader->lowest_line = MAXIMUM(reader->lowest_line, now->line);
    if (now->kind == PROMISE_AFTER) {
        promise(reader, statement, 0);
    }
}

// What follows a display is due by its first line, and waits for it unless it stands just above.
static void read_display(Reader *reader, const IrStatement *statement) {
    const CopperScene *scene = scene_of(reader);
    FOR_EACH (display, scene->displays) {
        CopperPromise *now = &reader->now;
        if (display->statement != statement) {
            continue;
        }
        const int32_t top = display->window.top;
        if (now->line > top ||
            (display > scene->displays && now->line < display[-1].window.bottom)) {
            *now = (CopperPromise){
                .kind = PROMISE_LINE, .line = top, .due_line = top, .slot = now->slot};
            reader->now.follows = false;
        } else if (now->kind == PROMISE_LINE) {
            now->due_line = top;
        }
    }
}

static void read_list(Reader *reader, const IrList *list) {
    FOR_EACH (visited, reader->visited) {
        if (*visited == list) {
            return;
        }
    }
    const Reader outer = *reader;
    arrput(reader->visited, list);
    reader->list = list;
    reader->now = (CopperPromise){0};
    read_block(reader, list->body);
    reader->list = outer.list;
    reader->now = outer.now;
    reader->now.follows = reader->now.may_be_skipped = false;
}

static void read_nested(Reader *reader, const IrStatement *statement) {
    const IrCall *call = statement->call;
    const Reader outer = *reader;
    if (call->builtin == BUILTIN_EACH_LINE) {
        const int32_t line = (int32_t)ir_number(call, "line");
        reader->now = (CopperPromise){.kind = PROMISE_LINE,
                                      .line = line,
                                      .due_line = line,
                                      .turns = (int32_t)ir_number(call, "count"),
                                      .slot = outer.now.slot};
    } else if (call->builtin == BUILTIN_WEAVE) {
        reader->weave_entry = reader->now;
        reader->is_weaving = true;
    } else {
        reader->now = reader->weave_entry;
        reader->now.slot = outer.now.slot;
        reader->now.follows = false;
    }
    read_block(reader, call->body);
    reader->lowest_line = MAXIMUM(reader->lowest_line, reader->now.line + reader->now.turns);
    reader->now = call->builtin == BUILTIN_EFFECT ? outer.weave_entry
                                                  : (CopperPromise){.line = reader->lowest_line};
    reader->now.slot = outer.now.slot;
    reader->now.follows = false;
    reader->weave_entry = outer.weave_entry;
    reader->is_weaving = outer.is_weaving;
}

static void read_call(Reader *reader, const IrStatement *statement) {
    const IrCall *call = statement->call;
    switch (call->builtin) {
    case BUILTIN_WAIT:
        read_wait(reader, statement);
        break;
    case BUILTIN_SKIP:
    case BUILTIN_COPPER_WAIT_BLITTER:
        end_deadline(reader);
        reader->now.may_be_skipped = call->builtin == BUILTIN_SKIP;
        break;
    case BUILTIN_JUMP:
        reader->has_raw_flow = true;
        promise(reader, statement, 0);
        read_list(reader, ir_value(call, "to")->kind == IR_VALUE_COPPER
                              ? ir_value(call, "to")->list
                              : ir_value(call, "to")->slot->list);
        break;
    case BUILTIN_DC:
        reader->has_raw_flow = true;
        end_deadline(reader);
        promise(reader, statement, (uint32_t)arrlen(ir_value(call, "words")->items) / 2);
        reader->now.may_be_skipped = true;
        break;
    case BUILTIN_WEAVE:
    case BUILTIN_EFFECT:
    case BUILTIN_EACH_LINE:
        read_nested(reader, statement);
        break;
    case BUILTIN_DISPLAY:
        read_display(reader, statement);
        break;
    case BUILTIN_COPPER_SPRITE:
        break;
    default:
        promise(reader, statement, 0);
    }
}

static void read_block(Reader *reader, const IrStatement *block) {
    FOR_EACH (statement, block) {
        if (statement->kind == IR_SLOT) {
            reader->now.slot = statement->slot.slot;
            read_block(reader, statement->slot.body);
            reader->now.slot = NULL;
        } else if (statement->kind == IR_BUILTIN) {
            read_call(reader, statement);
        } else if (statement->kind == IR_WRITE) {
            const uint32_t offset = statement->write->offset;
            reader->has_raw_flow |= offset >= REG_COP1LC && offset <= REG_COPJMP2;
            promise(reader, statement, 1U + statement->write->is_pair);
        } else {
            promise(reader, statement, 0);
        }
    }
}

// Effects are woven, and displays have waits of their own, so the order is that of the
// instructions.
static bool is_in_order(Reader *reader, const IrList *list) {
    const CopperItem *items =
        copper_list_of(reader->trial->image->product->lists, list)->features->items;
    int32_t above = -1;
    bool has_above_moved = false;
    FOR_EACH (item, items) {
        if (item->role != COPPER_ROLE_WAIT) {
            continue;
        }
        const MovedWait *moved = hmgetp_null(reader->moved, item->instruction.statement);
        const int32_t line = moved ? moved->value : item->line;
        if ((moved || has_above_moved) &&
            (line <= above || line >= (int32_t)reader->trial->watch->profile->lines)) {
            return false;
        }
        above = line + item->lines_held;
        has_above_moved = moved != NULL;
    }
    return true;
}

CopperPromises copper_read_promises(const CopperTrial *trial) {
    Reader reader = {.trial = trial};
    read_list(&reader, trial->list->source);
    CopperPromises promises = {ARENA_FREEZE(trial->arena, reader.all), reader.has_raw_flow, true};
    FOR_EACH (list, reader.visited) {
        promises.is_in_order &= is_in_order(&reader, *list);
    }
    hmfree(reader.counts);
    hmfree(reader.moved);
    arrfree(reader.visited);
    return promises;
}

bool copper_waits_are_in_order(const CopperTrial *trial) {
    return copper_read_promises(trial).is_in_order;
}
