#include "codegen/front/collect.h"

#include "base/embedded.h"

// A file is parsed once, however many passes there are.
typedef struct Unit {
    const Source *source;
    Node *statements;
    bool is_parsed;
    bool is_open; // its includes are being followed
} Unit;

// An `if` or another statement at the top of a file. It waits until the names are known.
typedef struct Deferred {
    Node *node;
    const Trail *trail;
} Deferred;

struct Collector {
    Evaluator *evaluator;
    const FrontOptions *options;
    const Source *prelude;
    Unit **units;
    Deferred *deferred;
    Deferred target;
    const Global *demo;
    uint32_t include_depth;
    bool is_conditional;
    bool is_broken;
};

Collector *collect_create(Evaluator *evaluator, const FrontOptions *options) {
    Collector *collector = ARENA_NEW(evaluator->arena, Collector);
    *collector = (Collector){evaluator, options,
                             .prelude = embedded_source(evaluator->arena, "spec/prelude.blit")};
    ARENA_OWN_ARRAY(evaluator->arena, collector->units);
    ARENA_OWN_ARRAY(evaluator->arena, collector->deferred);
    return collector;
}

static bool check_parameters(Evaluator *evaluator, const Node *node) {
    const bool is_expanded = node->kind == NODE_FN || node->kind == NODE_MACRO;
    size_t count = 0;
    FOR_EACH_NODE (parameter, node->arguments) {
        if (++count > PARAMETER_LIMIT) {
            evaluator_fail(evaluator, parameter, "there may be at most %d parameters",
                           PARAMETER_LIMIT);
            return false;
        }
        if (is_expanded && parameter->kind != NODE_NAME && parameter->kind != NODE_DEFAULTED) {
            evaluator_fail(evaluator, parameter,
                           "a parameter of a fn or macro is a plain name, or `name = default`");
            return false;
        }
        for (const Node *earlier = node->arguments; earlier != parameter; earlier = earlier->next) {
            if (earlier->name == parameter->name) {
                evaluator_fail(evaluator, parameter, "there are two parameters '%s'",
                               parameter->name->text);
                return false;
            }
        }
    }
    return true;
}

static Global *add_global(Collector *collector, Node *node) {
    Evaluator *evaluator = collector->evaluator;
    Global *global = ARENA_NEW(evaluator->arena, Global);
    *global = (Global){node, .trail = evaluator->context.trail};
    const bool has_parameters = node->kind == NODE_FN || node->kind == NODE_MACRO ||
                                node->kind == NODE_BLIT || node->kind == NODE_GRAPH;
    global->state =
        has_parameters && !check_parameters(evaluator, node) ? GLOBAL_DONE : GLOBAL_WAITING;
    if (node->source->is_built_in) {
        node->name->library = global;
        return global;
    }
    const Global *rival = node->kind == NODE_DEMO ? collector->demo
                          : node->name            ? node->name->global
                                                  : NULL;
    if (rival && rival->override && rival->node->subject == rival->override &&
        node->kind == NODE_CONST) {
        ((Global *)rival)->node = node; // -D came first, and still gives the value
        return global;
    }
    if (rival) {
        evaluator_fail(evaluator, node, "'%s' is declared twice",
                       node->name ? node->name->text : "demo");
        Position position = evaluator_position(evaluator, rival->node);
        position.trail = rival->trail;
        diagnostics_note(evaluator->diagnostics, position, "the first is here");
        return global;
    }
    collector->demo = node->kind == NODE_DEMO ? global : collector->demo;
    if (node->name) {
        node->name->global = global;
    }
    arrput(evaluator->pass->globals, global);
    return global;
}

static void collect_block(Collector *collector, Node *first);

static void collect_unit(Collector *collector, Unit *unit) {
    Evaluator *evaluator = collector->evaluator;
    if (!unit->is_parsed) {
        unit->is_parsed = true;
        collector->is_broken |= !syntax_parse(evaluator->syntax, unit->source,
                                              evaluator->context.trail, &unit->statements);
    }
    arrput(evaluator->pass->included, unit->source);
    unit->is_open = true;
    collect_block(collector, unit->statements);
    unit->is_open = false;
}

static Unit *add_unit(Collector *collector, const Source *source) {
    FOR_EACH (unit, collector->units) {
        if ((*unit)->source == source) {
            return *unit;
        }
    }
    arrput(collector->units, ARENA_NEW(collector->evaluator->arena, Unit));
    arrlast(collector->units)->source = source;
    return arrlast(collector->units);
}

static Unit *find_included(Collector *collector, const Node *node) {
    Files *files = collector->evaluator->functions.files;
    const Position position = evaluator_position(collector->evaluator, node);
    const char *path = files_find(files, position, node->subject->string);
    FOR_EACH (unit, collector->units) {
        if (path && !(*unit)->source->is_built_in &&
            path_is_same_file((*unit)->source->path, path)) {
            return *unit;
        }
    }
    const Source *source = path ? files_read_source(files, position, path) : NULL;
    return source ? add_unit(collector, source) : NULL;
}

// A file is included once, however often it is named.
static void collect_include(Collector *collector, Node *node) {
    Evaluator *evaluator = collector->evaluator;
    Unit *unit = find_included(collector, node);
    if (!unit) {
        collector->is_broken = true;
        return;
    }
    if (unit->is_open) {
        evaluator_fail(evaluator, node, "'%s' includes itself, in a cycle of includes",
                       unit->source->path);
        return;
    }
    if (collector->include_depth == LIMIT_INCLUDE_DEPTH) {
        evaluator_stop(evaluator, node, "includes may be nested at most %d deep",
                       LIMIT_INCLUDE_DEPTH);
        return;
    }
    FOR_EACH (source, evaluator->pass->included) {
        if (*source == unit->source) {
            return;
        }
    }
    const Trail *outer = evaluator->context.trail;
    evaluator->context.trail =
        evaluator_new_trail(evaluator, TRAIL_EXPANSION, "in the file included here", node);
    collector->include_depth++;
    collect_unit(collector, unit);
    collector->include_depth--;
    evaluator->context.trail = outer;
}

static const char *target_name(const Node *node) {
    return node->subject->kind == NODE_NAME ? node->subject->name->text : node->subject->string;
}

static void collect_target(Collector *collector, Node *node) {
    Evaluator *evaluator = collector->evaluator;
    const Node *first = collector->target.node;
    if (collector->is_conditional) {
        evaluator_fail(evaluator, node, "the target cannot depend on an `if`");
        diagnostics_cure(evaluator->diagnostics, "--target chooses another");
    } else if (first && strcmp(target_name(first), target_name(node)) != 0) {
        evaluator_fail(evaluator, node, "the target is already %s", target_name(first));
    } else {
        collector->target = (Deferred){node, evaluator->context.trail};
    }
}

static bool is_allow(const Node *node) {
    return node->kind == NODE_CALL && node->is_marked && node->subject->kind == NODE_NAME &&
           strcmp(node->subject->name->text, "allow") == 0;
}

static void collect_block(Collector *collector, Node *first) {
    Evaluator *evaluator = collector->evaluator;
    FOR_EACH_NODE (node, first) {
        if (node->kind == NODE_INCLUDE) {
            collect_include(collector, node);
        } else if (node->kind == NODE_TARGET) {
            collect_target(collector, node);
        } else if (node->kind >= NODE_CONST || node->kind == NODE_LET) {
            add_global(collector, node);
        } else {
            arrput(collector->deferred, ((Deferred){node, evaluator->context.trail}));
        }
    }
}

static bool load_target(Collector *collector) {
    Evaluator *evaluator = collector->evaluator;
    const Node *node = collector->options->target ? NULL : collector->target.node;
    const char *name = collector->options->target ? collector->options->target
                       : node                     ? target_name(node)
                                                  : TARGET_DEFAULT;
    if (!evaluator->target) {
        evaluator->context.trail = collector->target.trail;
        evaluator->target =
            target_load(evaluator->functions.files,
                        node ? evaluator_position(evaluator, node) : (Position){0}, name);
        evaluator->functions.target = evaluator->target;
    }
    evaluator->is_little_endian =
        evaluator->target && collector->options->is_little_endian(evaluator->target->family);
    return evaluator->target != NULL;
}

// Gives the value of `-D NAME=VALUE` to the constant of that name, or makes one.
static void define(Collector *collector, const char *definition) {
    Evaluator *evaluator = collector->evaluator;
    const size_t length = strcspn(definition, "=");
    const char *text = definition[length] ? definition + length + 1 : "1";
    Name *name = syntax_name(evaluator->syntax, arena_string(evaluator->arena, definition, length));
    const bool is_mentioned = name->is_mentioned;
    const Source *source =
        source_from_text(evaluator->arena, arena_format(evaluator->arena, "-D %s", name->text),
                         bytes_of_string(text));
    Node *node = ARENA_NEW(evaluator->arena, Node);
    *node = (Node){NODE_STRING, .span = {0, source->length}, .source = source, .string = text};
    Global *global = name->global;
    // A shell eats quotes, so what replaces a string is a string.
    const bool is_string = global && global->node->kind == NODE_CONST &&
                           global->node->subject->kind == NODE_STRING && text[0] != '"';
    Node *value = is_string ? node : syntax_parse_expression(evaluator->syntax, source);
    collector->is_broken |= !value;
    if (global && global->node->kind != NODE_CONST) {
        evaluator_fail(evaluator, global->node, "-D cannot set '%s', which is not a `const`",
                       name->text);
    } else if (value && !global) {
        *node = (Node){NODE_CONST, .span = node->span, .source = source, .name = name,
                       .subject = value};
        add_global(collector, node)->override = value;
    } else if (value) {
        global->override = value;
    }
    if (!is_mentioned && !evaluator->pass->earlier) {
        diagnostics_named(evaluator->diagnostics, (Position){0}, "unused-define",
                          "-D sets '%s', which the program never names", name->text);
    }
}

static void run_deferred(Collector *collector, Deferred deferred) {
    Evaluator *evaluator = collector->evaluator;
    Node *node = deferred.node;
    evaluator->context = (Context){.trail = deferred.trail};
    int64_t is_true = 0;
    if (is_allow(node)) {
        evaluator->context.trail = statements_allowances(evaluator, node);
        collect_block(collector, node->body);
    } else if (node->kind != NODE_IF) {
        Node alone = *node;
        alone.next = NULL;
        evaluator->context.place = IN_FILE;
        statements_block(evaluator, &alone);
    } else if (value_to_number(evaluator, evaluator_position(evaluator, node->subject),
                               evaluate_condition(evaluator, node->subject), 0, 1, &is_true)) {
        collect_block(collector, is_true ? node->body : node->arguments);
    } else {
        collector->is_broken = true;
    }
}

static void forget_last_pass(Collector *collector) {
    const Syntax *syntax = collector->evaluator->syntax;
    for (ptrdiff_t i = 0; i < shlen(syntax->names); i++) {
        syntax->names[i].value->global = NULL;
    }
    arrfree(collector->deferred);
    collector->demo = NULL;
    collector->is_conditional = false;
    collector->evaluator->context = (Context){0};
}

bool collect_declarations(Collector *collector, const Source *source) {
    Evaluator *evaluator = collector->evaluator;
    forget_last_pass(collector);
    collect_unit(collector, add_unit(collector, source));
    if (collector->is_broken || !load_target(collector)) {
        return false;
    }
    evaluator->context.trail = NULL;
    FOR_EACH (definition, collector->options->defines) {
        define(collector, *definition);
    }
    collect_unit(collector, add_unit(collector, collector->prelude));
    collector->is_conditional = true;
    for (ptrdiff_t i = 0; i < arrlen(collector->deferred) && !collector->is_broken; i++) {
        run_deferred(collector, collector->deferred[i]);
    }
    evaluator->context = (Context){0};
    return !collector->is_broken;
}
