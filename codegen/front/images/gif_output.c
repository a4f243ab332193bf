// Writes an animated GIF through giflib, one frame at a time, each with a palette of its own.
#include "base/array.h"
#include "base/text.h"
#include "codegen/front/images/color_set.h"
#include "codegen/front/images/decoder.h"
#include "codegen/front/images/output.h"

#include <gif_lib.h>

enum { CENTISECONDS_A_FRAME = 2 };

struct Animation {
    Arena *arena;
    GifFileType *gif; // open from the first frame on
    Text file;
    uint32_t width, height;
    uint32_t *colors; // the frame in hand
    GifByteType *indices;
    GifByteType *channels[3];
};

static int on_write(GifFileType *gif, const GifByteType *bytes, int size) {
    Animation *animation = gif->UserData;
    text_append_bytes(&animation->file, bytes, (size_t)size);
    return size;
}

static void close_gif(Animation *animation) {
    if (animation->gif) {
        REQUIRE(EGifCloseFile(animation->gif, NULL));
        animation->gif = NULL;
    }
}

static void release(void *resource) {
    Animation *animation = resource;
    close_gif(animation);
    text_discard(&animation->file);
}

Animation *animation_create(Arena *arena) {
    Animation *animation = ARENA_NEW(arena, Animation);
    animation->arena = arena;
    arena_defer(arena, release, animation);
    return animation;
}

static void open_gif(Animation *animation, const Picture *first) {
    static const char APPLICATION[] = "NETSCAPE2.0";
    static const uint8_t LOOP_FOREVER[] = {1, 0, 0};
    const size_t count = (size_t)first->width * first->height;
    animation->width = first->width;
    animation->height = first->height;
    animation->colors = ARENA_ARRAY(animation->arena, uint32_t, count);
    animation->indices = arena_allocate(animation->arena, count);
    for (size_t i = 0; i < COUNT_OF(animation->channels); i++) {
        animation->channels[i] = arena_allocate(animation->arena, count);
    }
    GifFileType *gif = animation->gif = EGifOpen(animation, on_write, NULL);
    REQUIRE(gif);
    EGifSetGifVersion(gif, true);
    REQUIRE(EGifPutScreenDesc(gif, (int)first->width, (int)first->height, 8, 0, NULL));
    REQUIRE(EGifPutExtensionLeader(gif, APPLICATION_EXT_FUNC_CODE));
    REQUIRE(EGifPutExtensionBlock(gif, sizeof APPLICATION - 1, APPLICATION));
    REQUIRE(EGifPutExtensionBlock(gif, sizeof LOOP_FOREVER, LOOP_FOREVER));
    REQUIRE(EGifPutExtensionTrailer(gif));
}

static void scale_frame(Animation *animation, const Picture *picture) {
    uint32_t *into = animation->colors;
    for (size_t y = 0; y < animation->height; y++) {
        const uint32_t *row =
            picture->pixels + y * picture->height / animation->height * picture->width;
        for (uint32_t x = 0; x < animation->width; x++) {
            *into++ = row[x * picture->width / animation->width];
        }
    }
}

// Both return how many entries of the palette are used; this one 0 if the colours are too many.
static int index_exactly(Animation *animation, GifColorType *palette) {
    ColorSet set = {0};
    for (size_t i = 0; i < (size_t)animation->width * animation->height; i++) {
        const int32_t index = color_set_add(&set, animation->colors[i]);
        if (index < 0) {
            return 0;
        }
        animation->indices[i] = (GifByteType)index;
    }
    for (uint32_t i = 0; i < set.count; i++) {
        const uint32_t color = set.colors[i];
        palette[i] = (GifColorType){(uint8_t)(color >> 16), (uint8_t)(color >> 8), (uint8_t)color};
    }
    return (int)set.count;
}

static int index_by_quantizing(Animation *animation, GifColorType *palette) {
    GifByteType *const *channels = animation->channels;
    for (size_t i = 0; i < (size_t)animation->width * animation->height; i++) {
        for (size_t channel = 0; channel < 3; channel++) {
            channels[channel][i] = (GifByteType)(animation->colors[i] >> (16 - 8 * channel));
        }
    }
    int count = IMAGE_COLOR_LIMIT;
    REQUIRE(GifQuantizeBuffer(animation->width, animation->height, &count, channels[0], channels[1],
                              channels[2], animation->indices, palette));
    return count;
}

void animation_add_frame(void *context, const Picture *picture) {
    Animation *animation = context;
    if (!animation->gif) {
        open_gif(animation, picture);
    }
    scale_frame(animation, picture);
    GifColorType palette[IMAGE_COLOR_LIMIT] = {0};
    int count = index_exactly(animation, palette);
    count = count ? count : index_by_quantizing(animation, palette);
    const int depth = (int)image_depth_for((size_t)count);
    const ColorMapObject map = {.ColorCount = 1 << depth, .BitsPerPixel = depth, .Colors = palette};
    const GraphicsControlBlock control = {.DisposalMode = DISPOSE_DO_NOT,
                                          .DelayTime = CENTISECONDS_A_FRAME,
                                          .TransparentColor = NO_TRANSPARENT_COLOR};
    GifByteType extension[4];
    const int size = (int)EGifGCBToExtension(&control, extension);
    const int width = (int)animation->width, height = (int)animation->height;
    REQUIRE(EGifPutExtension(animation->gif, GRAPHICS_EXT_FUNC_CODE, size, extension));
    REQUIRE(EGifPutImageDesc(animation->gif, 0, 0, width, height, false, &map));
    REQUIRE(EGifPutLine(animation->gif, animation->indices, width * height));
}

Bytes animation_finish(Animation *animation) {
    REQUIRE(animation->gif);
    close_gif(animation);
    return text_finish_bytes(&animation->file, animation->arena);
}
