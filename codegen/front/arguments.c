// Pairing arguments with parameters, and checking those of a built-in against its signature.
#include "base/suggestion.h"
#include "codegen/front/evaluator.h"
#include "codegen/front/signature.h"

static const char *join(Evaluator *evaluator, const char *const *words, size_t count) {
    Text text = {0};
    for (size_t i = 0; i < count; i++) {
        text_format(&text, "%s%s", i ? ", " : "", words[i]);
    }
    return text_finish(&text, evaluator->arena);
}

static void offer_among(Evaluator *evaluator, const char *wanted, const char *const *words,
                        size_t count) {
    Suggestion suggestion = {.wanted = wanted};
    for (size_t i = 0; i < count; i++) {
        suggestion_consider(&suggestion, words[i]);
    }
    if (count > 0 && !suggestion_offer(&suggestion, evaluator->diagnostics)) {
        diagnostics_cure(evaluator->diagnostics, "choose from %s", join(evaluator, words, count));
    }
}

static bool match_named(Evaluator *evaluator, Node *argument, Match *match) {
    const char *name = argument->name->text;
    size_t index = 0;
    while (index < match->count && strcmp(match->names[index], name) != 0) {
        index++;
    }
    if (index == match->count) {
        evaluator_fail(evaluator, argument, "%s has no argument '%s'", match->callee, name);
        offer_among(evaluator, name, match->names, match->count);
        return false;
    }
    if (match->given[index]) {
        evaluator_fail(evaluator, argument, "the argument '%s' is given twice", name);
        return false;
    }
    match->given[index] = argument->subject;
    return true;
}

bool arguments_match(Evaluator *evaluator, Node *arguments, Match *match) {
    bool is_well = true;
    bool has_named = false;
    size_t next = 0;
    memset(match->given, 0, match->count * sizeof *match->given);
    FOR_EACH_NODE (argument, arguments) {
        if (argument->kind == NODE_NAMED) {
            is_well &= match_named(evaluator, argument, match);
            has_named = true;
        } else if (has_named) {
            evaluator_fail(evaluator, argument,
                           "an argument without a name must come before the named ones");
            return false;
        } else if (next < match->positional_count) {
            match->given[next++] = argument;
        } else if (!match->last_gathers) {
            evaluator_fail(evaluator, argument, "too many arguments: %s takes %zu%s", match->callee,
                           match->positional_count,
                           match->count > match->positional_count ? " without a name" : "");
            return false;
        }
    }
    return is_well;
}

// What the conversion of one argument needs to know.
typedef struct Conversion {
    Evaluator *evaluator;
    const Parameter *parameter;
    const Node *node;
    Position position;
    const IrSurface *first_surface;
    bool is_for_statement;
} Conversion;

static IrValue convert_integer(const Conversion *conversion, IrValue value) {
    Evaluator *evaluator = conversion->evaluator;
    const Parameter *parameter = conversion->parameter;
    int64_t number = 0;
    if (parameter->type == TYPE_CONSTANT || (parameter->has_range && value_is_constant(value))) {
        if (!value_to_number(evaluator, conversion->position, value, parameter->range.low,
                             parameter->range.high, &number)) {
            return NO_VALUE;
        }
        return conversion->is_for_statement ? value_of_expression(value_constant(evaluator, number))
                                            : ir_number_value(number);
    }
    const IrExpression *integer = value_to_integer(evaluator, conversion->position, value, true);
    return conversion->is_for_statement || !integer ? value_of_expression(integer) : value;
}

static IrValue convert_word(const Conversion *conversion, IrValue value) {
    const Parameter *parameter = conversion->parameter;
    FOR_EACH (word, parameter->words) {
        if (value.kind == IR_VALUE_STRING && strcmp(*word, value.string) == 0) {
            return value;
        }
    }
    if (value.kind != IR_VALUE_NONE) {
        evaluator_fail_at(conversion->evaluator, conversion->position,
                          "this is not one of the choices for '%s'", parameter->name);
        offer_among(conversion->evaluator, value.kind == IR_VALUE_STRING ? value.string : "",
                    parameter->words, arrlenu(parameter->words));
    }
    return NO_VALUE;
}

static IrValue convert_region(Conversion *conversion, IrValue value) {
    Evaluator *evaluator = conversion->evaluator;
    const IrRegion *region = regions_convert_sized(evaluator, conversion->position, value);
    if (!region) {
        return NO_VALUE;
    }
    if (conversion->parameter->type == TYPE_TARGET || conversion->parameter->is_written) {
        if (region->surface->kind == IR_SURFACE_MASK) {
            return evaluator_fail_at(evaluator, conversion->position, "a mask cannot be written");
        }
        regions_mark_written(region->surface);
    }
    conversion->first_surface =
        conversion->first_surface ? conversion->first_surface : region->surface;
    return (IrValue){IR_VALUE_REGION, .region = region};
}

static IrValue convert_buffer(Conversion *conversion, IrValue value) {
    const ParameterType type = conversion->parameter->type;
    if (type == TYPE_BUFFER && value.kind == IR_VALUE_COPPER) {
        value = (IrValue){IR_VALUE_BUFFER, .buffer = value.list->buffer};
    }
    const IrBufferKind wanted = type == TYPE_TABLE ? IR_BUFFER_TABLE : IR_BUFFER_BITMAP;
    if (value.kind != IR_VALUE_BUFFER || (type != TYPE_BUFFER && value.buffer->kind != wanted)) {
        return evaluator_mismatch(conversion->evaluator, conversion->position,
                                  type == TYPE_BUFFER  ? "a bitmap or a table"
                                  : type == TYPE_TABLE ? "a table"
                                                       : "a whole bitmap",
                                  value);
    }
    ((IrBuffer *)value.buffer)->is_written |= conversion->parameter->is_written;
    if (!conversion->first_surface && value.buffer->kind == IR_BUFFER_BITMAP) {
        conversion->first_surface =
            regions_surface(conversion->evaluator, value.buffer, IR_SURFACE_PIXELS, 0);
    }
    return value;
}

static IrValue require_kind(const Conversion *conversion, IrValue value, IrValueKind kind) {
    return value.kind == kind
               ? value
               : evaluator_mismatch(conversion->evaluator, conversion->position,
                                    value_describe((IrValue){kind, .number = 0}), value);
}

// A statement's integers always carry their expression.
static IrValue complete(const Conversion *conversion, IrValue value) {
    if (conversion->is_for_statement && value.kind == IR_VALUE_INTEGER && !value.expression) {
        value.expression = value_constant(conversion->evaluator, value.number);
    }
    return value;
}

static IrValue convert_one(Conversion *conversion, IrValue value) {
    Evaluator *evaluator = conversion->evaluator;
    const Position position = conversion->position;
    const IrPalette *palette = NULL;
    uint32_t color = 0;
    switch (conversion->parameter->type) {
    case TYPE_INTEGER:
    case TYPE_CONSTANT:
        return convert_integer(conversion, value);
    case TYPE_X:
    case TYPE_Y:
        return value_of_expression(regions_coordinate(evaluator, position, value,
                                                      conversion->first_surface,
                                                      conversion->parameter->type == TYPE_Y));
    case TYPE_ELEMENT:
        return value_of_expression(
            value_to_element(evaluator, position, value, conversion->first_surface));
    case TYPE_REAL:
        return value_is_constant(value) ? (IrValue){IR_VALUE_REAL, .real = (double)value.number}
               : value.kind == IR_VALUE_REAL
                   ? value
                   : evaluator_mismatch(evaluator, position, "a constant number", value);
    case TYPE_COLOR:
        return value_to_color(evaluator, position, value, &color) ? ir_color_value(color)
                                                                  : NO_VALUE;
    case TYPE_WORD:
        return convert_word(conversion, value);
    case TYPE_REGION:
    case TYPE_TARGET:
        return convert_region(conversion, value);
    case TYPE_BUFFER:
    case TYPE_BITMAP:
    case TYPE_TABLE:
        return convert_buffer(conversion, value);
    case TYPE_PALETTE:
        palette = data_to_palette(evaluator, conversion->node, value);
        return palette ? (IrValue){IR_VALUE_PALETTE, .palette = palette} : NO_VALUE;
    case TYPE_STRING:
        return require_kind(conversion, value, IR_VALUE_STRING);
    case TYPE_COPPER:
        return require_kind(conversion, value, IR_VALUE_COPPER);
    case TYPE_SLOT:
        return require_kind(conversion, value, IR_VALUE_SLOT);
    case TYPE_ROUTINE:
        return require_kind(conversion, value, IR_VALUE_ROUTINE);
    default:
        return complete(conversion, value);
    }
}

static IrValue convert(Conversion *conversion, IrValue value) {
    if (!conversion->parameter->is_list) {
        return convert_one(conversion, value);
    }
    const IrValue list = value_to_sequence(conversion->evaluator, conversion->node, value);
    if (list.kind == IR_VALUE_NONE) {
        return NO_VALUE;
    }
    IrValue *items = NULL;
    FOR_EACH (item, list.items) {
        arrput(items, convert_one(conversion, *item));
    }
    conversion->evaluator->pass->steps += arrlenu(items);
    return value_of_items(conversion->evaluator, items);
}

// A bare word is one of the parameter's choices before it is anybody's name.
static bool is_bare_word(Evaluator *evaluator, const Parameter *parameter, const Node *node) {
    if (parameter->type != TYPE_WORD || node->kind != NODE_NAME) {
        return false;
    }
    FOR_EACH (word, parameter->words) {
        if (strcmp(*word, node->name->text) == 0) {
            return true;
        }
    }
    return !names_is_known(evaluator, node);
}

static IrValue read_argument(Conversion *conversion, Node *node) {
    Evaluator *evaluator = conversion->evaluator;
    const IrValue value = is_bare_word(evaluator, conversion->parameter, node)
                              ? (IrValue){IR_VALUE_STRING, .string = node->name->text}
                              : evaluate(evaluator, node);
    conversion->node = node;
    conversion->position = evaluator_position(evaluator, node);
    return convert(conversion, value);
}

static IrValue gather_arguments(Conversion *conversion, Node *first) {
    IrValue *items = NULL;
    for (Node *node = first; node && node->kind != NODE_NAMED; node = node->next) {
        const IrValue item = read_argument(conversion, node);
        arrput(items, item);
    }
    return value_of_items(conversion->evaluator, items);
}

static bool bind_one(Conversion *conversion, const IrCall *call, Node *given, bool gathers,
                     IrArgument *argument) {
    const Parameter *parameter = conversion->parameter;
    conversion->position =
        given ? evaluator_position(conversion->evaluator, given) : call->position;
    *argument = (IrArgument){parameter->name, conversion->position, given != NULL, NO_VALUE};
    if (given || gathers) {
        argument->value = (gathers ? gather_arguments : read_argument)(conversion, given);
    } else if (parameter->default_value.kind != IR_VALUE_NONE) {
        // A default coordinate is the bitmap's corner, wherever its origin is.
        const bool is_coordinate = parameter->type == TYPE_X || parameter->type == TYPE_Y;
        argument->value = (is_coordinate ? complete(conversion, parameter->default_value)
                                         : convert_one(conversion, parameter->default_value));
    } else if (!parameter->is_optional) {
        evaluator_fail_at(conversion->evaluator, call->position, "%s needs its argument '%s'",
                          BUILTINS[call->builtin].name, parameter->name);
    } else {
        return true;
    }
    return argument->value.kind != IR_VALUE_NONE;
}

static const Signature *signature_of(Evaluator *evaluator, BuiltinId builtin) {
    if (!evaluator->signatures[builtin]) {
        evaluator->signatures[builtin] = signature_parse(evaluator->arena, &BUILTINS[builtin]);
        REQUIRE(arrlen(evaluator->signatures[builtin]->parameters) <= PARAMETER_LIMIT);
    }
    return evaluator->signatures[builtin];
}

bool arguments_bind(Evaluator *evaluator, BuiltinId builtin, const Node *site, Node *arguments,
                    const IrValue *subject, IrCall *call) {
    const Signature *signature = signature_of(evaluator, builtin);
    const size_t skipped = subject != NULL;
    *call = (IrCall){builtin, .position = evaluator_position(evaluator, site)};
    Match match;
    match.callee = BUILTINS[builtin].name;
    match.count = arrlenu(signature->parameters) - skipped;
    match.positional_count = signature->positional_count - skipped;
    match.last_gathers = signature->last_gathers;
    for (size_t i = 0; i < match.count; i++) {
        match.names[i] = signature->parameters[i + skipped].name;
    }
    if (!arguments_match(evaluator, arguments, &match)) {
        return false;
    }
    IrArgument *bound = NULL;
    arrsetlen(bound, arrlenu(signature->parameters));
    call->arguments = bound;
    Conversion conversion = {evaluator, signature->parameters,
                             site,      call->position,
                             NULL,      BUILTINS[builtin].form != BUILTIN_FORM_FUNCTION};
    if (subject) {
        bound[0] = (IrArgument){conversion.parameter->name, call->position, true,
                                convert(&conversion, *subject)};
    }
    bool is_well = !subject || bound[0].value.kind != IR_VALUE_NONE;
    for (size_t i = 0; i < match.count; i++) {
        conversion.parameter = &signature->parameters[i + skipped];
        // A colour means nothing once the region that it is for has failed.
        if (is_well || conversion.first_surface || conversion.parameter->type != TYPE_ELEMENT) {
            is_well &= bind_one(&conversion, call, match.given[i],
                                match.last_gathers && i + 1 == match.positional_count,
                                &bound[i + skipped]);
        }
    }
    return is_well;
}

const IrCall *arguments_bind_declaration(Evaluator *evaluator, const char *keyword,
                                         const Node *site, Node *arguments) {
    const Meaning *meaning = names_meaning(evaluator, syntax_name(evaluator->syntax, keyword));
    FOR_EACH (row, meaning->rows) {
        if (BUILTINS[*row].form == BUILTIN_FORM_DECLARATION &&
            BUILTINS[*row].families & evaluator->target->family) {
            IrCall *call = ARENA_NEW(evaluator->arena, IrCall);
            const bool is_bound = arguments_bind(evaluator, *row, site, arguments, NULL, call);
            call->arguments = ARENA_FREEZE(evaluator->arena, (IrArgument *)call->arguments);
            return is_bound ? call : NULL;
        }
    }
    evaluator_fail(evaluator, site, "the target %s has no `%s`", evaluator->target->name, keyword);
    return NULL;
}
