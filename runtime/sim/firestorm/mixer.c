// The scanline mixer, for bitmap layers: each is drawn over black, the lowest priority first.
// The lowest gives the picture its size.
#include "runtime/sim/firestorm/machine.h"

#include "base/array.h"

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

static StormSurface screen_for(const Layer *lowest) {
    const StormSurface *source = &lowest->canvas.surfaces[SLOT_SOURCE];
    const int32_t width = MINIMUM(lowest->descriptor.fields[FIELD_SOURCE_WIDTH], source->width);
    const int32_t height = MINIMUM(lowest->descriptor.fields[FIELD_SOURCE_HEIGHT], source->height);
    const uint32_t fields[STORM_SURFACE_FIELD_COUNT] = {
        [SURFACE_STRIDE] = 4 * (uint32_t)MAXIMUM(width, 1),
        [SURFACE_WIDTH] = (uint32_t)MAXIMUM(width, 1),
        [SURFACE_HEIGHT] = (uint32_t)MAXIMUM(height, 1),
        [SURFACE_FORMAT] = STORM_FORMAT_ARGB8888,
        [SURFACE_DEPTH] = 32};
    StormSurface screen;
    REQUIRE(storm_surface_from_fields(&screen, fields));
    return screen;
}

bool storm_machine_mix(StormMachine *machine, Arena *arena, Picture *picture) {
    const size_t count = arrlenu(machine->layers);
    Layer *layers = ARENA_ARRAY(arena, Layer, count);
    *picture = (Picture){0};
    if (count == 0 || !sort_layers(machine, layers)) {
        return count == 0;
    }
    StormSurface screen = screen_for(layers);
    uint32_t *pixels = arena_allocate(arena, screen.size);
    screen.bytes = (uint8_t *)pixels;
    for (Layer *layer = layers; layer < layers + count; layer++) {
        layer->canvas.surfaces[SLOT_DESTINATION] = screen;
        layer->descriptor.fields[FIELD_CLIP_RIGHT] = screen.width;
        layer->descriptor.fields[FIELD_CLIP_BOTTOM] = screen.height;
        storm_draw(&layer->canvas, &layer->descriptor);
    }
    for (size_t i = 0; i < screen.size / 4; i++) {
        pixels[i] = bytes_read_little(screen.bytes + 4 * i, 3);
    }
    *picture = (Picture){(uint32_t)screen.width, (uint32_t)screen.height, pixels};
    return true;
}
