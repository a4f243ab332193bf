// Calls of fns, macros and built-ins, and members such as b.mask.
#include "base/suggestion.h"
#include "codegen/front/evaluator.h"

static IrValue (*const FUNCTIONS[BUILTIN_COUNT])(FunctionContext *context, const IrCall *call) = {
#define STATEMENT(...)
#define BLOCK(...)
#define DECLARATION(...)
#define FUNCTION(id, name, families, signature, function) [BUILTIN_##id] = function,
#include "codegen/ir/builtins/all.def"
};

// A call in a loop keeps one trail for all its rounds, and a recursion for all its levels.
static const Trail *trail_of_call(Evaluator *evaluator, Node *site, Global *global) {
    if (!global->call_note) {
        global->call_note =
            arena_format(evaluator->arena, "in '%s', called here", global->node->name->text);
    }
    if (evaluator->context.trail && evaluator->context.trail->text == global->call_note) {
        return evaluator->context.trail;
    }
    if (!site->trail || site->trail->position.trail != evaluator->context.trail ||
        site->trail->text != global->call_note) {
        site->trail = evaluator_new_trail(evaluator, TRAIL_EXPANSION, global->call_note, site);
    }
    return site->trail;
}

// What allow() around the declaration permits holds wherever the declaration is expanded.
static void inherit_allowances(Evaluator *evaluator, const Global *global) {
    for (const Trail *trail = global->trail; trail; trail = trail->position.trail) {
        if (trail->kind == TRAIL_ALLOWANCE) {
            evaluator->context.trail =
                evaluator_new_trail(evaluator, TRAIL_ALLOWANCE, trail->text, global->node);
        }
    }
}

static IrValue default_of(Evaluator *evaluator, const Global *global, size_t index) {
    Node *parameter = global->node->arguments;
    for (size_t i = 0; i < index; i++) {
        parameter = parameter->next;
    }
    return evaluate(evaluator, parameter->subject);
}

IrValue calls_expand(Evaluator *evaluator, Node *site, Global *global, Name *const *names,
                     const IrValue *values, size_t count) {
    Context *context = &evaluator->context;
    const Trail *outer_trail = context->trail;
    const uint32_t outer_visible = context->first_visible;
    context->trail = trail_of_call(evaluator, site, global);
    context->first_visible = (uint32_t)arrlen(evaluator->bindings);
    inherit_allowances(evaluator, global);
    for (size_t i = 0; i < count; i++) {
        // A default is evaluated here, so that it can use the parameters before it.
        names_bind(evaluator, names[i],
                   values[i].kind == IR_VALUE_NONE ? default_of(evaluator, global, i) : values[i]);
    }
    IrValue result = NO_VALUE;
    if (global->node->kind == NODE_FN) {
        result = evaluate(evaluator, global->node->subject);
    } else {
        statements_run(evaluator, global->node->body);
    }
    names_unbind_to(evaluator, context->first_visible);
    context->first_visible = outer_visible;
    context->trail = outer_trail;
    return result;
}

static bool check_use(Evaluator *evaluator, const Node *node, const char *name, bool gives_value,
                      bool takes_block, bool is_statement) {
    if (gives_value == is_statement) {
        evaluator_fail(evaluator, node,
                       gives_value ? "the value of %s is not used"
                                   : "%s is a statement, and gives no value",
                       name);
    } else if (takes_block != node->is_marked) {
        evaluator_fail(evaluator, node,
                       takes_block ? "%s needs a block: { ... }" : "%s takes no block", name);
    }
    return gives_value != is_statement && takes_block == node->is_marked;
}

static IrValue call_declared(Evaluator *evaluator, Node *node, Global *global, bool is_statement) {
    enum { STEPS_FOR_A_CALL = 3 };
    evaluator->pass->steps += STEPS_FOR_A_CALL;
    const bool is_macro = global->node->kind == NODE_MACRO;
    Name *names[PARAMETER_LIMIT];
    IrValue values[PARAMETER_LIMIT];
    Match match;
    match.callee = global->node->name->text;
    match.count = 0;
    match.last_gathers = false;
    FOR_EACH_NODE (parameter, global->node->arguments) {
        names[match.count] = parameter->name;
        match.names[match.count++] = parameter->name->text;
    }
    match.positional_count = match.count;
    bool is_well = check_use(evaluator, node, match.callee, !is_macro, false, is_statement) &&
                   arguments_match(evaluator, node->arguments, &match);
    Node *parameter = global->node->arguments;
    for (size_t i = 0; i < match.count && is_well; i++, parameter = parameter->next) {
        values[i] = match.given[i] ? evaluate(evaluator, match.given[i]) : NO_VALUE;
        values[i] = is_macro ? value_pin(evaluator, node, match.names[i], values[i]) : values[i];
        if (!match.given[i] && parameter->kind != NODE_DEFAULTED) {
            return evaluator_fail(evaluator, node, "%s needs its argument '%s'", match.callee,
                                  match.names[i]);
        }
        is_well = !match.given[i] || values[i].kind != IR_VALUE_NONE;
    }
    return is_well ? calls_expand(evaluator, node, global, names, values, match.count) : NO_VALUE;
}

static IrValue call_function(Evaluator *evaluator, BuiltinId builtin, Node *site, Node *arguments,
                             const IrValue *subject) {
    enum { STEPS_FOR_A_CALL = 4 };
    IrCall call;
    evaluator->pass->steps += STEPS_FOR_A_CALL;
    const IrValue result = arguments_bind(evaluator, builtin, site, arguments, subject, &call)
                               ? FUNCTIONS[builtin](&evaluator->functions, &call)
                               : NO_VALUE;
    IrArgument *bound = (IrArgument *)call.arguments;
    arrfree(bound);
    return result;
}

static void run_allow(Evaluator *evaluator, Node *node) {
    const Trail *outer = evaluator->context.trail;
    evaluator->context.trail = statements_allowances(evaluator, node);
    statements_run(evaluator, node->body);
    evaluator->context.trail = outer;
}

// A loop may make a million calls, so they share the arguments that they leave out.
static void set_defaults_apart(Evaluator *evaluator, const Node *node, IrCall *call) {
    const struct SiteKey site = {node, call->position.trail, call->builtin};
    IrArgument *all = (IrArgument *)call->arguments;
    IrArgument *defaults = NULL;
    const bool is_new = hmgeti(evaluator->pass->sites, site) < 0;
    size_t given = 0;
    FOR_EACH (argument, all) {
        if (argument->is_given || argument->value.kind == IR_VALUE_SEQUENCE) {
            all[given++] = *argument;
        } else if (is_new) {
            arrput(defaults, *argument);
        }
    }
    if (is_new) {
        const IrArgument *frozen = ARENA_FREEZE(evaluator->arena, defaults);
        hmput(evaluator->pass->sites, site, frozen);
    }
    arrsetlen(all, given);
    call->arguments = ARENA_FREEZE(evaluator->arena, all);
    call->defaults = hmget(evaluator->pass->sites, site);
}

static void run_statement(Evaluator *evaluator, BuiltinId builtin, Node *node) {
    IrCall *call = ARENA_NEW(evaluator->arena, IrCall);
    const bool is_bound = arguments_bind(evaluator, builtin, node, node->arguments, NULL, call);
    if (is_bound) {
        set_defaults_apart(evaluator, node, call);
    } else {
        call->arguments = ARENA_FREEZE(evaluator->arena, (IrArgument *)call->arguments);
    }
    call->body = node->is_marked ? statements_block(evaluator, node->body) : NULL;
    if (is_bound && directives_accept(evaluator, call)) {
        evaluator_emit(evaluator, node, (IrStatement){IR_BUILTIN, .call = call});
    }
}

// The row that suits the target and the place, or else one whose misuse can be explained.
static const BuiltinId *choose_row(const Evaluator *evaluator, const Meaning *meaning,
                                   bool is_statement) {
    const BuiltinId *nearest = NULL;
    FOR_EACH (row, meaning->rows) {
        const Builtin *builtin = &BUILTINS[*row];
        if (builtin->families & evaluator->target->family &&
            builtin->form != BUILTIN_FORM_DECLARATION) {
            if (is_statement ? (builtin->places & evaluator->context.place) != 0
                             : builtin->form == BUILTIN_FORM_FUNCTION) {
                return row;
            }
            nearest = nearest ? nearest : row;
        }
    }
    return nearest;
}

// Reached only when the argument is no call of a routine.
IrValue function_cycles(FunctionContext *context, const IrCall *call) {
    return evaluator_fail_at(evaluator_of(context), call->position,
                             "cycles() takes a call of a routine, as in cycles(draw(5, 7))");
}

// The argument of cycles() is a call that has no value, so it cannot be evaluated as usual.
static IrValue call_for_cycles(Evaluator *evaluator, Node *node) {
    Node *call = node->arguments;
    const bool is_call =
        call && !call->next && call->kind == NODE_CALL && call->subject->kind == NODE_NAME;
    const IrValue callee = is_call ? evaluate(evaluator, call->subject) : NO_VALUE;
    if (callee.kind != IR_VALUE_ROUTINE) {
        return call_function(evaluator, BUILTIN_CYCLES, node, node->arguments, NULL);
    }
    return evaluator_check_place(evaluator, node, "cycles()", IN_TEST)
               ? invocations_evaluate(evaluator, call, callee.routine, INVOKE_FOR_CYCLES)
               : NO_VALUE;
}

static IrValue call_builtin(Evaluator *evaluator, Node *node, Name *name, bool is_statement) {
    const BuiltinId *row = choose_row(evaluator, names_meaning(evaluator, name), is_statement);
    if (!row) {
        return evaluator_fail(evaluator, node, "the target %s has no %s()", evaluator->target->name,
                              name->text);
    }
    const Builtin *builtin = &BUILTINS[*row];
    if (!check_use(evaluator, node, name->text, builtin->form == BUILTIN_FORM_FUNCTION,
                   builtin->form == BUILTIN_FORM_BLOCK, is_statement)) {
        return NO_VALUE;
    }
    if (*row == BUILTIN_CYCLES) {
        return call_for_cycles(evaluator, node);
    }
    if (!is_statement) {
        return call_function(evaluator, *row, node, node->arguments, NULL);
    }
    if (*row == BUILTIN_ALLOW) {
        run_allow(evaluator, node);
    } else if (evaluator_check_place(evaluator, node, name->text, builtin->places)) {
        run_statement(evaluator, *row, node);
    }
    return NO_VALUE;
}

IrValue calls_evaluate(Evaluator *evaluator, Node *node, bool is_statement) {
    if (node->subject->kind == NODE_MEMBER) {
        return check_use(evaluator, node, node->subject->name->text, true, false, is_statement)
                   ? calls_member(evaluator, node->subject, node)
                   : NO_VALUE;
    }
    const IrValue callee = evaluate(evaluator, node->subject);
    if (callee.kind == IR_VALUE_ROUTINE) {
        return check_use(evaluator, node, callee.routine->name, !is_statement, false, is_statement)
                   ? invocations_evaluate(evaluator, node, callee.routine,
                                          is_statement ? INVOKE_ONLY : INVOKE_FOR_RESULT)
                   : NO_VALUE;
    }
    if (callee.kind != IR_VALUE_CALLABLE) {
        return evaluator_mismatch(evaluator, evaluator_position(evaluator, node->subject),
                                  "something to call", callee);
    }
    const Callable *callable = callee.inner;
    return callable->global ? call_declared(evaluator, node, callable->global, is_statement)
                            : call_builtin(evaluator, node, callable->name, is_statement);
}

static IrValue report_unknown_member(Evaluator *evaluator, const Node *member, IrValue subject) {
    Suggestion suggestion = {.wanted = member->name->text};
    for (size_t i = 0; i < BUILTIN_COUNT; i++) {
        if (BUILTINS[i].name[0] == '.') {
            suggestion_consider(&suggestion, BUILTINS[i].name + 1);
        }
    }
    evaluator_fail(evaluator, member, "%s has no member '%s'", value_describe(subject),
                   member->name->text);
    suggestion_offer(&suggestion, evaluator->diagnostics);
    return NO_VALUE;
}

// A member is the FUNCTION row whose name is a dot and its own.
IrValue calls_member(Evaluator *evaluator, Node *member, Node *call) {
    const IrValue subject = evaluate(evaluator, member->subject);
    if (subject.kind == IR_VALUE_NONE) {
        return NO_VALUE;
    }
    if (subject.kind == IR_VALUE_COPPER && !call) {
        return regions_slot(evaluator, member, subject.list);
    }
    char dotted[LIMIT_NAME + 2] = ".";
    memcpy(dotted + 1, member->name->text, strlen(member->name->text) + 1);
    const BuiltinId *row = choose_row(
        evaluator, names_meaning(evaluator, syntax_name(evaluator->syntax, dotted)), false);
    return row ? call_function(evaluator, *row, call ? call : member, call ? call->arguments : NULL,
                               &subject)
               : report_unknown_member(evaluator, member, subject);
}
