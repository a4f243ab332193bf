// The demo: its statements, and then a pass for each frame until its time is up or the left mouse
// button is down.
#include "codegen/amiga/module.h"
#include "codegen/copper/hardware.h"
#include "codegen/plan/optimize.h"

enum {
    CIA_A_PRA = 0xbfe001,
    LEFT_BUTTON_UP = 0x40,
    INTREQR = 0x01e,
    VERTB = 0x0020,
    LINE_AFTER_VERTB = 2, // the A1000 raises it a line late
};

static void add(Planner *planner, PlanStepKind kind, uint16_t offset) {
    plan_add(planner, (PlanStep){kind, planner->position, .offset = offset});
}

// With three copies of all that is flipped, one is free as soon as a frame has begun since the last
// pass did. A pass that overran then need not be followed by a wait for yet another frame.
static bool can_catch_up(const IrProgram *program) {
    uint32_t fewest = UINT32_MAX;
    FOR_EACH (buffer, program->buffers) {
        fewest = (*buffer)->copies > 1 ? MINIMUM(fewest, (*buffer)->copies) : fewest;
    }
    return fewest == 3;
}

static void forget_frame_start(Planner *planner) {
    add(planner, PLAN_STEP_AWAIT_LINE, LINE_AFTER_VERTB);
    plan_write(planner, REG_INTREQ, plan_word(planner, VERTB));
}

static void await_frame_unless_late(Planner *planner) {
    const PlanValue *requests =
        plan_load(planner, PLAN_BYTE, plan_long(planner, CHIP_REGISTER_BASE + INTREQR + 1));
    plan_begin(planner);
    add(planner, PLAN_STEP_AWAIT_FRAME, 0);
    const PlanStep *wait = plan_end(planner);
    plan_comment(planner, "go on at once if the last pass overran");
    plan_if(planner, plan_not(planner, plan_with(planner, PLAN_AND, requests, VERTB)), wait, NULL);
    forget_frame_start(planner);
}

static void lower_pass(AmigaModule *module, const IrStatement *every_frame,
                       const PlanValue *frame) {
    Planner *planner = module->planner;
    if (every_frame) {
        copper_lower_frame_start(planner, module->product->lists);
    }
    add(planner, PLAN_STEP_MARK, PLAN_MARK_FRAME_BEGUN);
    if (every_frame) {
        plan_bind(planner, every_frame->frames.counter, plan_let(planner, "frame", frame));
        amiga_lower_block(module, every_frame->frames.body);
        planner->position = every_frame->position;
        plan_wait(planner);
    }
    add(planner, PLAN_STEP_MARK, PLAN_MARK_FRAME_DONE);
    module->product->marks[PLAN_MARK_FRAME_BEGUN] =
        arena_format(planner->arena, "%sframe_begun", module->prefix);
    module->product->marks[PLAN_MARK_FRAME_DONE] =
        arena_format(planner->arena, "%sframe_done", module->prefix);
}

// `every_frame` may be NULL, and `limit` 0. The last frame is shown whole before the demo ends.
static void plan_frames(AmigaModule *module, const IrStatement *every_frame, int64_t limit) {
    Planner *planner = module->planner;
    const PlanValue *counter = plan_private_data(planner, "frame", PLAN_WORD, false);
    const PlanValue *frame = plan_load(planner, PLAN_WORD, counter);
    module->product->frame_counter = counter->data;
    const PlanValue *button = plan_load(planner, PLAN_BYTE, plan_long(planner, CIA_A_PRA));
    const PlanValue *goes_on = plan_with(planner, PLAN_AND, button, LEFT_BUTTON_UP);
    if (limit) {
        goes_on = plan_binary(planner, PLAN_BOTH, plan_with(planner, PLAN_NOT_EQUAL, frame, limit),
                              goes_on);
    }
    plan_wait(planner);
    plan_store(planner, PLAN_WORD, counter, plan_word(planner, 0));
    bool catches_up = every_frame && can_catch_up(planner->program);
    if (catches_up) {
        forget_frame_start(planner);
    }
    plan_begin(planner);
    if (catches_up) {
        await_frame_unless_late(planner);
    } else {
        add(planner, PLAN_STEP_AWAIT_FRAME, 0);
    }
    lower_pass(module, every_frame, frame);
    // Even if nothing reads it: this keeps the pass's marks off the test at which the loop is
    // entered.
    plan_store(planner, PLAN_WORD, counter, plan_with(planner, PLAN_ADD, frame, 1));
    const PlanStep *pass = plan_end(planner);
    plan_comment(planner, "until the left mouse button%s", limit ? ", or the last frame" : "");
    plan_while(planner, goes_on, pass);
    add(planner, PLAN_STEP_AWAIT_FRAME, 0);
}

void amiga_plan_demo(AmigaModule *module) {
    const IrProgram *program = module->build->program;
    const IrRoutine *source = program->demo;
    Planner *planner = module->planner;
    const IrStatement *every_frame = NULL;
    plan_begin(planner);
    if (source) {
        amiga_lower_block(module, source->body);
        bool loops = arrlen(source->body) > 0 && arrlast(source->body).kind == IR_EVERY_FRAME;
        every_frame = loops ? &arrlast(source->body) : NULL;
        planner->position = loops ? every_frame->position : source->position;
    } else if (arrlen(program->lists) > 0) {
        planner->position = program->lists[0]->position;
        amiga_lower_start(module, program->lists[0]);
    }
    bool is_timed = source && source->options && ir_has(source->options, "frames");
    plan_frames(module, every_frame, is_timed ? ir_number(source->options, "frames") : 0);
    module->product->demo.source = source;
    module->product->demo.steps =
        plan_drop_repeated_writes(planner, plan_simplify(planner, plan_end(planner)), NULL);
    module->product->demo.clobbers = M68K_ALL_REGISTERS;
}
