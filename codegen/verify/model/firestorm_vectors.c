// The models of FireStorm's lines and particles.
#include "codegen/verify/model/firestorm.h"

#include "base/array.h"

#include <math.h>
#include <stdlib.h>

enum { GLOW_LIMIT = 16 };

typedef struct Stroke {
    Scene *scene;
    int64_t x0, y0, x1, y1, color, pattern;
    int64_t drawn; // pixels so far
} Stroke;

static Stroke stroke_of(Scene *scene) {
    return (Stroke){scene,
                    scene_integer(scene, "x0"),
                    scene_integer(scene, "y0"),
                    scene_integer(scene, "x1"),
                    scene_integer(scene, "y1"),
                    .color = scene_integer(scene, "color")};
}

static void plot(const Stroke *stroke, int64_t x, int64_t y, int64_t coverage) {
    if ((stroke->pattern & 0x8000 >> stroke->drawn % 16) &&
        model_view_holds(&stroke->scene->into, x, y)) {
        scene_paint_ink(stroke->scene, (int32_t)x, (int32_t)y, stroke->color, coverage);
    }
}

static void plot_next(void *context, int32_t x, int32_t y) {
    Stroke *stroke = context;
    plot(stroke, x, y, 255);
    stroke->drawn++;
}

// Wu's line: each step along the longer axis shares 255 between the two pixels beside the line.
static void draw_smooth(Stroke *stroke) {
    const int64_t across = stroke->x1 - stroke->x0;
    const int64_t down = stroke->y1 - stroke->y0;
    const int64_t length = MAXIMUM(llabs(across), llabs(down));
    const int64_t divisor = MAXIMUM(length, 1);
    const bool is_steep = llabs(down) > llabs(across);
    for (; stroke->drawn <= length; stroke->drawn++) {
        const int64_t x = stroke->x0 + across * stroke->drawn / divisor;
        const int64_t y = stroke->y0 + down * stroke->drawn / divisor;
        const int64_t aside = is_steep ? across : down;
        const int64_t further =
            (llabs(aside) * stroke->drawn % divisor * 255 + divisor / 2) / divisor;
        const int64_t step = aside < 0 ? -1 : 1;
        plot(stroke, x, y, 255 - further);
        plot(stroke, x + (is_steep ? step : 0), y + (is_steep ? 0 : step), further);
    }
}

SCENE_MODEL(line) {
    Stroke stroke = stroke_of(scene);
    stroke.pattern = scene_integer(scene, "pattern");
    scene->blend = ir_word_is(scene->call, "mode", "xor") ? BLEND_XOR : scene->blend;
    if (scene_integer(scene, "antialias")) {
        draw_smooth(&stroke);
    } else {
        model_trace_line((int32_t)stroke.x0, (int32_t)stroke.y0, (int32_t)stroke.x1,
                         (int32_t)stroke.y1, plot_next, &stroke);
    }
}

// `distance` is in sixteenths of a pixel.
static int64_t glow_at(int64_t intensity, int64_t falloff, int64_t distance) {
    if (distance >= 16 * GLOW_LIMIT) {
        return 0;
    }
    int64_t inner = 256 * intensity;
    for (int64_t ring = 0; ring < distance / 16; ring++) {
        inner = inner * falloff / 255;
    }
    const int64_t outer = inner * falloff / 255;
    const int64_t level = (inner * (16 - distance % 16) + outer * (distance % 16)) / (16 * 256);
    return level < 4 ? 0 : level;
}

static int64_t root(int64_t square) {
    return (int64_t)sqrt((double)square);
}

// In sixteenths, from a pixel to the nearest point of the line. Far ones all give the limit.
static int64_t distance_from(const Stroke *line, int64_t x, int64_t y) {
    const int64_t across = line->x1 - line->x0;
    const int64_t down = line->y1 - line->y0;
    const int64_t cross = (x - line->x0) * down - (y - line->y0) * across;
    if (llabs(cross) > GLOW_LIMIT * (llabs(across) + llabs(down))) {
        return 16 * GLOW_LIMIT;
    }
    if ((x - line->x0) * across + (y - line->y0) * down <= 0) {
        return root(256 * ((x - line->x0) * (x - line->x0) + (y - line->y0) * (y - line->y0)));
    }
    if ((x - line->x1) * across + (y - line->y1) * down >= 0) {
        return root(256 * ((x - line->x1) * (x - line->x1) + (y - line->y1) * (y - line->y1)));
    }
    return root(256 * cross * cross / (across * across + down * down));
}

// No pixel that is further out than this glows.
static int64_t reach_of(int64_t intensity, int64_t falloff) {
    int64_t reach = 0;
    while (glow_at(intensity, falloff, 16 * reach) > 0) {
        reach++;
    }
    return reach;
}

SCENE_MODEL(bloom_line) {
    const Stroke line = stroke_of(scene);
    const IrVectorPreset *preset = ir_vector_preset(scene->call);
    const int64_t intensity = scene_ranged(scene, "intensity", 0, 255, preset->intensity);
    const int64_t falloff = scene_ranged(scene, "falloff", 0, 255, preset->falloff);
    const int64_t reach = reach_of(intensity, falloff);
    const Area area =
        scene_area(scene, MINIMUM(line.x0, line.x1) - reach, MINIMUM(line.y0, line.y1) - reach,
                   MAXIMUM(line.x0, line.x1) + reach + 1, MAXIMUM(line.y0, line.y1) + reach + 1);
    scene->blend = BLEND_ADD;
    FOR_EACH_PIXEL(x, y, area) {
        const int64_t distance = distance_from(&line, x, y);
        if (distance < 16 * reach) {
            scene_paint_ink(scene, x, y, line.color, glow_at(intensity, falloff, distance));
        }
    }
}

static void draw_spark(Scene *scene, int64_t centre_x, int64_t centre_y, int64_t intensity) {
    const int64_t color = scene_integer(scene, "color");
    const int64_t size = scene_ranged(scene, "size", 1, 255, 0);
    const int64_t falloff = scene_ranged(scene, "falloff", 0, 255, 0);
    const int64_t reach = size + (falloff == 255 ? 0 : reach_of(intensity, falloff));
    const Area area =
        scene_area(scene, centre_x - reach, centre_y - reach, centre_x + reach, centre_y + reach);
    FOR_EACH_PIXEL(x, y, area) {
        const int64_t square = (x - centre_x) * (x - centre_x) + (y - centre_y) * (y - centre_y);
        if (4 * square <= (2 * size - 1) * (2 * size - 1)) {
            scene_paint_ink(scene, x, y, color, intensity);
        } else if (falloff < 255) {
            scene_paint_ink(scene, x, y, color,
                            glow_at(intensity, falloff, root(256 * square) - 16 * (size - 1)));
        }
    }
}

SCENE_MODEL(particle) {
    draw_spark(scene, scene_integer(scene, "x"), scene_integer(scene, "y"),
               scene_ranged(scene, "intensity", 0, 255, 0));
}

SCENE_MODEL(trail) {
    const Stroke path = stroke_of(scene);
    const int64_t count = scene_integer(scene, "count");
    const int64_t head = scene_ranged(scene, "intensity", 0, 255, 0);
    for (int64_t i = 0; i < count; i++) {
        const int64_t intensity =
            ir_word_is(scene->call, "fade", "linear")
                ? head * (count - i) / count
                : head * llround(256 / pow(32, (double)i / (double)count)) / 256;
        draw_spark(scene, path.x0 + (path.x1 - path.x0) * i / (count - 1),
                   path.y0 + (path.y1 - path.y0) * i / (count - 1), intensity);
    }
}
