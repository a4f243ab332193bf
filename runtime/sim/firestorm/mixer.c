// The scanline mixer, for bitmap layers: each is drawn over black, the lowest priority first.
// The lowest gives the picture its size.
#include "runtime/sim/firestorm/machine.h"

#include "base/array.h"

// With no layer the screen is black, and has the size that it has on the other targets.
enum { BLANK_WIDTH = 320, BLANK_HEIGHT = 256, PIXEL_LIMIT = 8192 * 4096 };

typedef struct Layer {
    StormDescriptor descriptor;
    StormCanvas canvas;
} Layer;

static bool sort_layers(StormMachine *machine, Layer *layers) {
    for (size_t count = 0; count < arrlenu(machine->layers); count++) {
        Layer layer = {.canvas = {.step_limit = UINT64_MAX}};
        if (!storm_machine_decode(machine, machine->layers[count], &layer.descriptor,
                                  layer.canvas.surfaces)) {
            return false;
        }
        storm_decode_entry(&layer.descriptor, 0);
        const int32_t priority = layer.descriptor.fields[FIELD_PRIORITY];
        size_t at = count;
        for (; at > 0 && layers[at - 1].descriptor.fields[FIELD_PRIORITY] > priority; at--) {
            layers[at] = layers[at - 1];
        }
        layers[at] = layer;
    }
    return true;
}

static Picture size_of_screen(const Layer *lowest) {
    const StormSurface *source = &lowest->canvas.surfaces[SLOT_SOURCE];
    const int32_t width = MINIMUM(lowest->descriptor.fields[FIELD_SOURCE_WIDTH], source->width);
    const int32_t height = MINIMUM(lowest->descriptor.fields[FIELD_SOURCE_HEIGHT], source->height);
    return (Picture){(uint32_t)MAXIMUM(width, 1), (uint32_t)MAXIMUM(height, 1), NULL};
}

bool storm_machine_mix(StormMachine *machine, Arena *arena, Picture *picture) {
    const size_t count = arrlenu(machine->layers);
    Layer *layers = ARENA_ARRAY(arena, Layer, count);
    if (!sort_layers(machine, layers)) {
        return false;
    }
    *picture = count > 0 ? size_of_screen(layers) : (Picture){BLANK_WIDTH, BLANK_HEIGHT, NULL};
    if (picture->width * picture->height > PIXEL_LIMIT) {
        snprintf(machine->fault, sizeof machine->fault,
                 "the picture is %u x %u, and the mixer shows at most %d pixels", picture->width,
                 picture->height, PIXEL_LIMIT);
        return false;
    }
    const uint32_t fields[STORM_SURFACE_FIELD_COUNT] = {[SURFACE_STRIDE] = 4 * picture->width,
                                                        [SURFACE_WIDTH] = picture->width,
                                                        [SURFACE_HEIGHT] = picture->height,
                                                        [SURFACE_FORMAT] = STORM_FORMAT_ARGB8888,
                                                        [SURFACE_DEPTH] = 32};
    StormSurface screen;
    REQUIRE(storm_surface_from_fields(&screen, fields));
    uint32_t *pixels = arena_allocate(arena, screen.size);
    screen.bytes = (uint8_t *)pixels;
    for (size_t i = 0; i < count; i++) {
        Layer *layer = &layers[i];
        layer->canvas.surfaces[SLOT_DESTINATION] = screen;
        layer->descriptor.fields[FIELD_CLIP_RIGHT] = screen.width;
        layer->descriptor.fields[FIELD_CLIP_BOTTOM] = screen.height;
        storm_draw(&layer->canvas, &layer->descriptor);
    }
    for (size_t i = 0; i < screen.size / 4; i++) {
        pixels[i] = bytes_read_little(screen.bytes + 4 * i, 3);
    }
    picture->pixels = pixels;
    return true;
}
