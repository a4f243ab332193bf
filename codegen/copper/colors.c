// The built-in functions of colours: blends, gradients and HSV.
#include "codegen/copper/colors.h"

#include "base/array.h"
#include "codegen/front/functions.h"
#include "runtime/sim/amiga/profile.h"

#include <math.h>

// Red, green and blue from 0 to 255, not yet rounded; or L, a and b.
typedef struct Shade {
    double parts[3];
} Shade;

// Bjorn Ottosson's OKLab: linear sRGB to cone responses, their cube roots to Lab, and back.
static const double TO_CONES[3][3] = {{0.4122214708, 0.5363325363, 0.0514459929},
                                      {0.2119034982, 0.6806995451, 0.1073969566},
                                      {0.0883024619, 0.2817188376, 0.6299787005}};
static const double FROM_CONES[3][3] = {{4.0767416621, -3.3077115913, 0.2309699292},
                                        {-1.2684380046, 2.6097574011, -0.3413193965},
                                        {-0.0041960863, -0.7034186147, 1.7076147010}};

static double clamp(double value, double low, double high) {
    return fmin(fmax(value, low), high);
}

static Shade shade_of(uint32_t color) {
    return (Shade){{color >> 16 & 0xff, color >> 8 & 0xff, color & 0xff}};
}

// Rounds each part to a multiple of `step`; a threshold of one half gives the nearest.
static uint32_t color_of(Shade shade, double step, double threshold) {
    uint32_t color = 0;
    for (size_t i = 0; i < 3; i++) {
        const double steps = floor(shade.parts[i] / step + threshold + 1e-6);
        color = color << 8 | (uint32_t)clamp(steps * step, 0, 255);
    }
    return color;
}

static Shade transform(const double matrix[3][3], Shade shade) {
    Shade result = {0};
    for (size_t i = 0; i < 9; i++) {
        result.parts[i / 3] += matrix[i / 3][i % 3] * shade.parts[i % 3];
    }
    return result;
}

// Lab is linear in these roots, so blending them is blending in OKLab.
static Shade to_cone_roots(Shade shade) {
    for (size_t i = 0; i < 3; i++) {
        const double part = shade.parts[i] / 255;
        shade.parts[i] = part <= 0.04045 ? part / 12.92 : pow((part + 0.055) / 1.055, 2.4);
    }
    shade = transform(TO_CONES, shade);
    return (Shade){{cbrt(shade.parts[0]), cbrt(shade.parts[1]), cbrt(shade.parts[2])}};
}

static Shade from_cone_roots(Shade roots) {
    Shade shade = transform(FROM_CONES, (Shade){{pow(roots.parts[0], 3), pow(roots.parts[1], 3),
                                                 pow(roots.parts[2], 3)}});
    for (size_t i = 0; i < 3; i++) {
        const double part = clamp(shade.parts[i], 0, 1);
        shade.parts[i] =
            255 * (part <= 0.0031308 ? part * 12.92 : 1.055 * pow(part, 1 / 2.4) - 0.055);
    }
    return shade;
}

static Shade blend(uint32_t from, uint32_t to, double amount, bool in_oklab) {
    if (amount <= 0 || amount >= 1 || from == to) {
        return shade_of(amount >= 1 ? to : from);
    }
    Shade a = in_oklab ? to_cone_roots(shade_of(from)) : shade_of(from);
    const Shade b = in_oklab ? to_cone_roots(shade_of(to)) : shade_of(to);
    for (size_t i = 0; i < 3; i++) {
        a.parts[i] += (b.parts[i] - a.parts[i]) * amount;
    }
    return in_oklab ? from_cone_roots(a) : a;
}

uint32_t color_mix(uint32_t from, uint32_t to, double amount, bool in_oklab) {
    return color_of(blend(from, to, amount, in_oklab), 1, 0.5);
}

static bool is_fraction(FunctionContext *context, const IrCall *call, const char *name) {
    const IrArgument *argument = ir_argument(call, name);
    if (argument->value.real > -1e-9 && argument->value.real < 1 + 1e-9) {
        return true;
    }
    diagnostics_error(context->diagnostics, argument->position,
                      "'%s' runs from 0 to 1, and this is %g", name, argument->value.real);
    diagnostics_cure(context->diagnostics, "divide by a real, as in y / 255.0");
    return false;
}

IrValue function_mix(FunctionContext *context, const IrCall *call) {
    if (!is_fraction(context, call, "t")) {
        return (IrValue){0};
    }
    return ir_color_value(color_mix(ir_value(call, "a")->color, ir_value(call, "b")->color,
                                    ir_value(call, "t")->real, ir_word_is(call, "space", "oklab")));
}

IrValue function_hsv(FunctionContext *context, const IrCall *call) {
    if (!is_fraction(context, call, "saturation") || !is_fraction(context, call, "value")) {
        return (IrValue){0};
    }
    const double sector = fmod(fmod(ir_value(call, "hue")->real, 360) + 360, 360) / 60;
    const double saturation = ir_value(call, "saturation")->real;
    Shade shade = {0};
    for (size_t i = 0; i < 3; i++) {
        const double turn = fmod(5 - 2 * (double)i + sector, 6);
        shade.parts[i] = 255 * ir_value(call, "value")->real *
                         (1 - saturation * clamp(fmin(turn, 4 - turn), 0, 1));
    }
    return ir_color_value(color_of(shade, 1, 0.5));
}

static IrValue sequence_of(FunctionContext *context, IrValue *items) {
    return (IrValue){IR_VALUE_SEQUENCE, .items = ARENA_FREEZE(context->arena, items)};
}

IrValue function_to_hsv(FunctionContext *context, const IrCall *call) {
    const Shade shade = shade_of(ir_value(call, "color")->color);
    const double *parts = shade.parts;
    size_t top = parts[1] > parts[0] ? 1 : 0;
    top = parts[2] > parts[top] ? 2 : top;
    const double chroma = parts[top] - fmin(parts[0], fmin(parts[1], parts[2]));
    const double sector =
        chroma > 0 ? 2 * (double)top + (parts[(top + 1) % 3] - parts[(top + 2) % 3]) / chroma : 0;
    const double results[3] = {fmod(sector + 6, 6) * 60, chroma > 0 ? chroma / parts[top] : 0,
                               parts[top] / 255};
    IrValue *items = NULL;
    for (size_t i = 0; i < 3; i++) {
        arrput(items, ((IrValue){IR_VALUE_REAL, .real = results[i]}));
    }
    return sequence_of(context, items);
}

IrValue function_color_part(FunctionContext *context, const IrCall *call) {
    (void)context;
    const uint32_t color = ir_value(call, "color")->color;
    switch (call->builtin) {
    case BUILTIN_COLOR_RED:
        return ir_number_value(color >> 16);
    case BUILTIN_COLOR_GREEN:
        return ir_number_value(color >> 8 & 0xff);
    case BUILTIN_COLOR_BLUE:
        return ir_number_value(color & 0xff);
    default:
        return ir_number_value(ir_color_to_12_bits(color));
    }
}

static bool check_stops(FunctionContext *context, const IrCall *call) {
    const IrArgument *stops = ir_argument(call, "stops");
    const IrArgument *at = ir_argument(call, "at");
    if (arrlen(stops->value.items) < 2) {
        diagnostics_error(context->diagnostics, stops->position,
                          "a gradient needs at least two colours");
        return false;
    }
    if (!at->is_given) {
        return true;
    }
    bool is_rising = arrlen(at->value.items) == arrlen(stops->value.items);
    for (ptrdiff_t i = 1; is_rising && i < arrlen(at->value.items); i++) {
        is_rising = at->value.items[i].number >= at->value.items[i - 1].number;
    }
    if (!is_rising) {
        diagnostics_error(context->diagnostics, at->position,
                          "'at' needs %td rising places, one for each colour",
                          arrlen(stops->value.items));
    }
    return is_rising;
}

static double stop_place(const IrCall *call, ptrdiff_t stop) {
    if (ir_has(call, "at")) {
        return (double)ir_value(call, "at")->items[stop].number;
    }
    return (double)(stop * (ir_number(call, "count") - 1)) /
           (double)(arrlen(ir_value(call, "stops")->items) - 1);
}

static bool shows_four_bits(FunctionContext *context, const IrCall *call) {
    if (ir_has(call, "bits")) {
        return ir_number(call, "bits") == 12;
    }
    if (context->target->family != FAMILY_AMIGA) {
        return false;
    }
    const AmigaProfile *profile =
        amiga_profile_read(context->arena, context->diagnostics, context->target);
    return profile && profile->chipset != CHIPSET_AGA;
}

// Rounds entry `index` of a gradient. `error` carries what the entry before left over.
static uint32_t dither(const IrCall *call, Shade shade, double step, int64_t index, Shade *error) {
    static const double THRESHOLDS[4] = {0.125, 0.625, 0.375, 0.875};
    if (ir_word_is(call, "dither", "ordered")) {
        return color_of(shade, step, THRESHOLDS[index & 3]);
    }
    if (ir_word_is(call, "dither", "none")) {
        return color_of(shade, step, 0.5);
    }
    for (size_t i = 0; i < 3; i++) {
        shade.parts[i] += error->parts[i];
    }
    const uint32_t color = color_of(shade, step, 0.5);
    for (size_t i = 0; i < 3; i++) {
        error->parts[i] = shade.parts[i] - shade_of(color).parts[i];
    }
    return color;
}

IrValue function_gradient(FunctionContext *context, const IrCall *call) {
    if (!check_stops(context, call)) {
        return (IrValue){0};
    }
    if (ir_has(call, "bits") && ir_number(call, "bits") % 12 != 0) {
        diagnostics_error(context->diagnostics, ir_argument(call, "bits")->position,
                          "'bits' is 12 or 24");
        return (IrValue){0};
    }
    const IrValue *stops = ir_value(call, "stops")->items;
    const double step = shows_four_bits(context, call) ? 17 : 1;
    IrValue *colors = NULL;
    Shade error = {0};
    ptrdiff_t stop = 0;
    for (int64_t i = 0; i < ir_number(call, "count"); i++) {
        while (stop + 2 < arrlen(stops) && stop_place(call, stop + 1) <= (double)i) {
            stop++;
        }
        const double start = stop_place(call, stop);
        const double length = stop_place(call, stop + 1) - start;
        const double amount = length > 0 ? ((double)i - start) / length : (double)i >= start;
        const Shade shade = blend(stops[stop].color, stops[stop + 1].color, amount,
                                  ir_word_is(call, "space", "oklab"));
        arrput(colors, ir_color_value(dither(call, shade, step, i, &error)));
    }
    return sequence_of(context, colors);
}
