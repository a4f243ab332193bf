// Picture files against netpbm: it writes what blitc reads, and reads what blitc writes.
#include "base/array.h"
#include "base/random.h"
#include "base/text.h"
#include "codegen/front/images/image.h"
#include "codegen/front/images/output.h"
#include "tests/support/test.h"

#include <stdlib.h>
#include <unistd.h>

enum { WIDTH = 37, HEIGHT = 11, COUNT = WIDTH * HEIGHT };

static Arena *arena;
static char *report;

static Bytes filter(const char *command, Bytes input) {
    char path[] = "/tmp/blitc-test.XXXXXX";
    const int file = mkstemp(path);
    assert_int_equal(write(file, input.data, input.size), input.size);
    close(file);
    FILE *pipe = popen(arena_format(arena, "f=%s; (%s) <$f 2>/dev/null", path, command), "r");
    Text output = {0};
    char block[4096];
    for (size_t size; (size = fread(block, 1, sizeof block, pipe)) > 0;) {
        text_append_bytes(&output, block, size);
    }
    const int status = pclose(pipe);
    unlink(path);
    if (status != 0) {
        fail_msg("'%s' failed", command);
    }
    return text_finish_bytes(&output, arena);
}

// Runs of so many colours, so that packing has something to do.
static uint32_t *noise(uint64_t seed, int32_t color_count) {
    Random random = {seed};
    uint32_t *colors = ARENA_ARRAY(arena, uint32_t, COUNT);
    for (int32_t i = 0; i < COUNT; i++) {
        Random pick = {i < color_count ? i : random_between(&random, 0, color_count - 1)};
        const bool repeats = i >= color_count && random_between(&random, 0, 9) < 7;
        colors[i] = repeats ? colors[i - 1] : random_next(&pick) & 0xffffff;
    }
    return colors;
}

static Bytes ppm_of(const uint32_t *colors) {
    Text text = {0};
    text_format(&text, "P6\n%d %d\n255\n", WIDTH, HEIGHT);
    for (size_t i = 0; i < COUNT; i++) {
        uint8_t pixel[3];
        bytes_write_big(pixel, 3, colors[i]);
        text_append_bytes(&text, pixel, 3);
    }
    return text_finish_bytes(&text, arena);
}

// Leaves the messages in `report`. A depth of 0 asks for no indices.
static Image *load(Bytes file, uint32_t depth) {
    Diagnostics *diagnostics = diagnostics_create(arena);
    // A copy of the exact size lets AddressSanitizer see a read past the end.
    uint8_t *copy = memcpy(malloc(file.size + !file.size), file.data, file.size);
    Image *image = image_read(arena, diagnostics, (Position){0}, "x", (Bytes){copy, file.size});
    free(copy);
    if (image && depth && !image_index(arena, diagnostics, (Position){0}, image, depth)) {
        image = NULL;
    }
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    diagnostics_flush(diagnostics, stream, DIAGNOSTICS_PLAIN);
    fclose(stream);
    report = arena_string(arena, text, size);
    free(text);
    assert_int_equal(!image, diagnostics_error_count(diagnostics) > 0);
    return image;
}

static void assert_same(Bytes a, Bytes b, const char *label) {
    if (a.size != b.size || memcmp(a.data, b.data, a.size) != 0) {
        fail_msg("%s: the pixels differ", label);
    }
}

static void assert_reported(const char *words) {
    if (!strstr(report, words)) {
        fail_msg("'%s' is not in: %s", words, report);
    }
}

static Image *load_like(const char *decoder, Bytes file, const char *label) {
    Image *image = load(file, 0);
    if (!image) {
        fail_msg("%s: %s", label, report);
    }
    const char *command = arena_format(arena, "%s | ppmtoppm | pamdepth 255", decoder);
    assert_same(ppm_of(image->colors), filter(command, file), label);
    return image;
}

static Bytes ilbm_of(const char *options, int32_t color_count) {
    return filter(arena_format(arena, "ppmtoilbm %s", options), ppm_of(noise(1, color_count)));
}

static void ilbm_equals_netpbm(void **state) {
    static const struct {
        const char *options;
        int32_t colors;
        uint32_t depth;
        const char *mode;
    } CASES[] = {
        {"", 2, 1},
        {"", 5, 3},
        {"-nocompress", 32, 5},
        {"-aga -hires -lace", 256, 8},
        {"-fixplanes 6", 64, 6},
        {"-fixplanes 6", 16, 6},
        {"-fixplanes 6", 32, 6},
        {"-fixplanes 4 -nocompress", 3, 4},
        {"-maxplanes 9", 300},
        {"-ham6", 300, 6, "ham6"},
        {"-ham6 -nocompress", 300, 6, "ham6"},
        {"-ham8", 300, 8, "ham8"},
        {"-hamforce -hamplanes 5", 300},
        {"-hamforce -hamplanes 7", 300},
        {"-24force", 300},
        {"-24force -nocompress", 300},
        {"-deepforce -deepplanes 12", 300},
        {"-dcforce -dcbits 5 6 5", 300},
        {"-mmethod maskplane -transparent black", 9, 4},
        {"-mmethod transparentcolor -transparent black", 9, 4},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const Bytes file = ilbm_of(CASES[i].options, CASES[i].colors);
        const Image *image = load_like("ilbmtoppm", file, CASES[i].options);
        assert_int_equal(image->depth, CASES[i].depth);
        assert_string_equal(image->mode ? image->mode : "", CASES[i].mode ? CASES[i].mode : "");
    }
}

static Bytes chunk_of(Bytes file, const char *id) {
    for (size_t at = 12;;) {
        assert_true(at < file.size);
        const size_t size = 8 + (bytes_read_big(file.data + at + 4, 4) + 1) / 2 * 2;
        if (memcmp(file.data + at, id, 4) == 0) {
            return (Bytes){file.data + at, size};
        }
        at += size;
    }
}

static Bytes form_of(const Bytes *chunks, size_t count) {
    Text text = {0};
    text_append(&text, "FORM....ILBM");
    for (size_t i = 0; i < count; i++) {
        text_append_bytes(&text, chunks[i].data, chunks[i].size);
    }
    bytes_write_big((uint8_t *)text.characters + 4, 4, text_length(&text) - 8);
    return text_finish_bytes(&text, arena);
}

#define LITERAL(string) ((Bytes){(const uint8_t *)(string), sizeof(string) - 1})

static void chunks_come_in_any_order(void **state) {
    const Bytes file = ilbm_of("", 16);
    const Bytes chunks[] = {LITERAL("ANNO\0\0\0\3odd\0"), chunk_of(file, "BODY"),
                            LITERAL("XYZW\0\0\0\0"), chunk_of(file, "CMAP"),
                            chunk_of(file, "BMHD")};
    const Image *image = load(form_of(chunks, COUNT_OF(chunks)), 4);
    assert_same(ppm_of(image->colors), ppm_of(noise(1, 16)), "shuffled");
    assert_string_equal(report, "");
}

static void half_brite_equals_netpbm(void **state) {
    const Bytes pixels = ilbm_of("-fixplanes 6", 64), palette = ilbm_of("", 32);
    const Bytes chunks[] = {chunk_of(pixels, "BMHD"), chunk_of(palette, "CMAP"),
                            LITERAL("CAMG\0\0\0\4\0\0\0\x80"), chunk_of(pixels, "BODY")};
    const Image *image = load_like("ilbmtoppm", form_of(chunks, COUNT_OF(chunks)), "half-brite");
    assert_string_equal(image->mode, "halfbrite");
    assert_int_equal(arrlen(image->palette), 32);
    const Bytes no_camg[] = {chunks[0], chunks[1], chunks[3]};
    assert_string_equal(load(form_of(no_camg, COUNT_OF(no_camg)), 6)->mode, "halfbrite");
}

static void ham8_indices_are_in_the_hardware_s_order(void **state) {
    const Image *image = load(ilbm_of("-ham8", 300), 8);
    static const int SHIFTS[] = {0, 0, 16, 8};
    for (size_t i = 0; i < COUNT; i++) {
        const uint8_t control = image->indices[i] & 3, data = image->indices[i] >> 2;
        if (control) {
            assert_int_equal((image->colors[i] >> SHIFTS[control] & 255) >> 2, data);
        } else {
            assert_int_equal(image->colors[i] & 0xffffff, image->palette[data]);
        }
    }
}

static void masks_equal_netpbm_s(void **state) {
    static const char *const METHODS[] = {"maskplane", "transparentcolor"};
    const Bytes ppm = ppm_of(noise(1, 9));
    for (size_t i = 0; i < COUNT_OF(METHODS); i++) {
        const char *command = arena_format(
            arena, "ppmtopgm $f | pgmtopbm -threshold | ppmtoilbm -mmethod %s -maskfile - $f",
            METHODS[i]);
        const Bytes file = filter(command, ppm);
        const Image *image = load(file, 4);
        const Bytes mask = filter(
            "ilbmtoppm -maskfile $f.mask >/dev/null; pamdepth 255 $f.mask; rm $f.mask", file);
        assert_true(image->has_alpha);
        for (size_t at = 0; at < COUNT; at++) {
            assert_int_equal(image->colors[at] >> 24, 255 - mask.data[mask.size - COUNT + at]);
        }
    }
}

static void a_palette_file_has_no_pixels(void **state) {
    const Image *image = load(ilbm_of("-cmaponly", 12), 8);
    assert_int_equal(image->width, 0);
    assert_int_equal(arrlen(image->palette), 12);
}

static void png_equals_netpbm(void **state) {
    static const char *const ENCODERS[] = {
        "pnmtopng",
        "pnmtopng -interlace -gamma 0.7",
        "pnmtopng -force -interlace",
        "pamdepth 1000 | pamdepth 65535 | pnmtopng -force",
        "ppmtopgm | pnmtopng -force",
        "ppmtopgm | pamdepth 3 | pnmtopng -force",
        "ppmtopgm | pamdepth 1000 | pamdepth 65535 | pnmtopng -force -interlace",
        "ppmtopgm | pgmtopbm -threshold | pnmtopng",
    };
    for (size_t i = 0; i < COUNT_OF(ENCODERS); i++) {
        for (int32_t colors = 2; colors < COUNT; colors *= 6) {
            const Bytes file = filter(ENCODERS[i], ppm_of(noise(i, colors)));
            assert_false(load_like("pngtopnm", file, ENCODERS[i])->has_alpha);
        }
    }
}

static void alpha_is_written_and_read(void **state) {
    uint32_t *colors = noise(2, 200);
    for (uint32_t i = 0; i < COUNT; i++) {
        colors[i] |= i << 24;
    }
    const Bytes file = image_write_colors(arena, WIDTH, HEIGHT, colors);
    assert_memory_equal(load_like("pngtopnm", file, "alpha")->colors, colors, COUNT * 4);
    const Bytes alpha = filter("pngtopnm -alpha", file);
    for (size_t i = 0; i < COUNT; i++) {
        assert_int_equal(alpha.data[alpha.size - COUNT + i], i & 255);
    }
}

static void indices_keep_their_order(void **state) {
    const uint32_t *colors = noise(3, 8);
    uint32_t *palette = NULL;
    uint8_t indices[COUNT];
    for (size_t i = 0; i < 8; i++) {
        arrput(palette, colors[i % 6]); // the same colour twice stays two indices
    }
    for (size_t i = 0; i < COUNT; i++) {
        indices[i] = i * 5 % 8;
    }
    const Bytes file = image_write_indices(arena, WIDTH, HEIGHT, indices, 3, palette);
    const Image *image = load_like("pngtopnm", file, "indexed");
    assert_int_equal(image->depth, 3);
    assert_memory_equal(image->indices, indices, COUNT);
    assert_memory_equal(image->palette, palette, 8 * 4);
    assert_null(load(file, 2));
    assert_reported("uses colour 7 at (3, 0), but 2 planes can hold only 0 to 3");
    arrfree(palette);
}

static void true_color_gets_an_exact_palette(void **state) {
    const uint32_t colors[] = {0xffffffff, 0x00123456, 0xff000000, 0x7f654321, 0x80ff0000};
    const Bytes file = image_write_colors(arena, 5, 1, colors);
    const Image *image = load(file, 2);
    assert_memory_equal(image->indices, ((uint8_t[]){3, 0, 1, 0, 2}), 5);
    assert_memory_equal(image->palette, ((uint32_t[]){0, 0, 0xff0000, 0xffffff}), 16);
    assert_null(load(file, 1));
    assert_reported("has 4 colours, counting transparency, but 1 plane can hold only 2");
    assert_null(load(image_write_picture(arena, &(Picture){WIDTH, HEIGHT, noise(4, 300)}), 8));
    assert_reported("has 300 colours");
}

static void every_cut_is_an_error(void **state) {
    const Bytes files[] = {ilbm_of("", 4), ilbm_of("-nocompress", 4),
                           filter("pnmtopng", ppm_of(noise(5, 4)))};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        for (size_t size = 4; size < files[i].size - 1; size++) {
            assert_null(load((Bytes){files[i].data, size}, 0));
            assert_reported("is cut short");
        }
    }
}

static void damage_is_reported(void **state) {
    const Bytes png = filter("pnmtopng -transparent black", ppm_of(noise(5, 4)));
    for (size_t at = 0; at < png.size; at++) {
        uint8_t *copy = arena_copy(arena, png.data, png.size);
        copy[at] ^= 0x10;
        assert_null(load((Bytes){copy, png.size}, 0));
    }
    static const struct {
        size_t at;
        uint8_t value;
        const char *words;
    } CASES[] = {
        {8, 'A', "of type ALBM"},      {12, 'X', "BMHD chunk is missing"},
        {12, 0, "no chunk starts"},    {17, 1, "runs past the end"},
        {20, 0x80, "the limits are"},  {21, 0, "its size is 0x11"},
        {22, 0x70, "is too short"},    {23, 12, "does not unpack"},
        {28, 0, "has 0 planes"},       {29, 9, "unknown masking"},
        {30, 2, "uses compression 2"},
    };
    const Bytes ilbm = ilbm_of("", 4);
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        uint8_t *copy = arena_copy(arena, ilbm.data, ilbm.size);
        copy[CASES[i].at] = CASES[i].value;
        assert_null(load((Bytes){copy, ilbm.size}, 0));
        assert_reported(CASES[i].words);
    }
    assert_null(load(form_of((Bytes[]){chunk_of(ilbm, "BMHD")}, 1), 0));
    assert_reported("is damaged: its BODY chunk is missing");
    const uint8_t indices[] = {0, 3};
    assert_null(load(image_write_indices(arena, 2, 1, indices, 1, NULL), 0));
    assert_reported("is a damaged PNG: it uses colour 3, but its palette has 2");
    const Bytes inks[] = {chunk_of(ilbm, "BMHD"), LITERAL("CMYK\0\0\0\4cmyk"),
                          chunk_of(ilbm, "BODY")};
    assert_null(load(form_of(inks, COUNT_OF(inks)), 0));
    assert_reported("has a CMYK palette");
    assert_null(load(LITERAL("GIF89a"), 0));
    assert_reported("is a GIF");
}

static void gif_frames_equal_netpbm_s(void **state) {
    const uint32_t *frames[] = {noise(6, 1), noise(7, 256), noise(8, 3), noise(9, 400)};
    Animation *animation = animation_create(arena);
    for (size_t i = 0; i < COUNT_OF(frames); i++) {
        animation_add_frame(animation, &(Picture){WIDTH, HEIGHT, frames[i]});
    }
    const Bytes file = animation_finish(animation);
    for (size_t i = 0; i < 3; i++) {
        const char *command = arena_format(arena, "giftopnm -image %zu | ppmtoppm", i + 1);
        assert_same(filter(command, file), ppm_of(frames[i]), command);
    }
    const Bytes quantized = filter("giftopnm -image 4", file), wanted = ppm_of(frames[3]);
    assert_int_equal(quantized.size, wanted.size);
    int error = 0;
    for (size_t i = 0; i < wanted.size; i++) {
        error += abs(quantized.data[i] - wanted.data[i]);
    }
    assert_in_range(error / (COUNT * 3), 0, 12);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ilbm_equals_netpbm),
        cmocka_unit_test(chunks_come_in_any_order),
        cmocka_unit_test(half_brite_equals_netpbm),
        cmocka_unit_test(ham8_indices_are_in_the_hardware_s_order),
        cmocka_unit_test(masks_equal_netpbm_s),
        cmocka_unit_test(a_palette_file_has_no_pixels),
        cmocka_unit_test(png_equals_netpbm),
        cmocka_unit_test(alpha_is_written_and_read),
        cmocka_unit_test(indices_keep_their_order),
        cmocka_unit_test(true_color_gets_an_exact_palette),
        cmocka_unit_test(every_cut_is_an_error),
        cmocka_unit_test(damage_is_reported),
        cmocka_unit_test(gif_frames_equal_netpbm_s),
    };
    arena = arena_create();
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    arena_destroy(arena);
    return failures;
}
