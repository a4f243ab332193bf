// Reads IFF ILBM, and PBM, its chunky sibling from Deluxe Paint on the PC. The chunks are found
// first, since they come in any order; then BODY is unpacked and its values become colours.
#include "base/array.h"
#include "codegen/front/images/decoder.h"

enum { CHUNK_HEADER_SIZE = 8, FORM_HEADER_SIZE = 12, BMHD_SIZE = 20, LONGEST_RUN = 128 };
enum { CAMG_HALFBRITE = 0x80, CAMG_HAM = 0x800, CAMG_EXTENDED = 0x1000 };

typedef enum Masking { MASK_NONE, MASK_PLANE, MASK_COLOR, MASK_LASSO } Masking;

typedef struct Ilbm {
    const ImageDecoder *decoder;
    Bytes bmhd, cmap, cmyk, camg, dcol, body; // `data` is NULL for a chunk that is missing
    const char *line_palettes;                // the chunk that holds them
    bool is_chunky;
    uint32_t planes;
    Masking masking;
    uint32_t transparent_color;
    bool is_packed;
    uint32_t row_size;    // of one plane
    const uint8_t *lines; // BODY, unpacked
    uint32_t ham_bits;    // data bits of a HAM pixel; 0 in other modes
    bool is_halfbrite;
    uint32_t channel_bits[4]; // of a deep picture, lowest planes first: red, green, blue, alpha
    const uint32_t *palette;
} Ilbm;

static bool has_id(const uint8_t *at, const char *id) {
    return memcmp(at, id, 4) == 0;
}

static bool is_id(const uint8_t *at) {
    for (size_t i = 0; i < 4; i++) {
        if (at[i] < ' ' || at[i] > '~') {
            return false;
        }
    }
    return true;
}

static void keep_chunk(Ilbm *ilbm, const uint8_t *header, Bytes chunk) {
    static const char *const LINE_PALETTES[] = {"PCHG", "SHAM", "CTBL", "BEAM"};
    const struct {
        const char *id;
        Bytes *place;
    } known[] = {{"BMHD", &ilbm->bmhd}, {"CMAP", &ilbm->cmap}, {"CMYK", &ilbm->cmyk},
                 {"CAMG", &ilbm->camg}, {"DCOL", &ilbm->dcol}, {"BODY", &ilbm->body}};
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (has_id(header, known[i].id)) {
            *known[i].place = chunk;
        }
    }
    for (size_t i = 0; i < COUNT_OF(LINE_PALETTES); i++) {
        if (has_id(header, LINE_PALETTES[i])) {
            ilbm->line_palettes = LINE_PALETTES[i];
        }
    }
}

static bool find_chunks(Ilbm *ilbm) {
    const ImageDecoder *decoder = ilbm->decoder;
    const Bytes file = decoder->bytes;
    if (file.size < FORM_HEADER_SIZE) {
        return image_fail(decoder, "is cut short: it has only %zu bytes", file.size);
    }
    ilbm->is_chunky = has_id(file.data + 8, "PBM ");
    if (!ilbm->is_chunky && !has_id(file.data + 8, "ILBM")) {
        return image_fail(decoder, "is an IFF file of type %.4s, not ILBM",
                          is_id(file.data + 8) ? (const char *)file.data + 8 : "????");
    }
    // Some programs count the last chunk's pad byte but do not write it.
    const size_t promised = (size_t)bytes_read_big(file.data + 4, 4) + CHUNK_HEADER_SIZE;
    if (promised > file.size + file.size % 2) {
        return image_fail(decoder, "is cut short: it has %zu of its %zu bytes", file.size,
                          promised);
    }
    const size_t end = MINIMUM(promised, file.size);
    for (size_t at = FORM_HEADER_SIZE; at + CHUNK_HEADER_SIZE <= end;) {
        const uint8_t *header = file.data + at;
        const Bytes chunk = {header + CHUNK_HEADER_SIZE, bytes_read_big(header + 4, 4)};
        if (!is_id(header)) {
            return image_fail(decoder, "is damaged: no chunk starts at byte %zu", at);
        }
        if (chunk.size > file.size - at - CHUNK_HEADER_SIZE) {
            return image_fail(decoder, "is damaged: its %.4s chunk at byte %zu runs past the end",
                              (const char *)header, at);
        }
        keep_chunk(ilbm, header, chunk);
        at += CHUNK_HEADER_SIZE + chunk.size + chunk.size % 2;
    }
    return true;
}

static bool read_header(Ilbm *ilbm) {
    if (ilbm->bmhd.size < BMHD_SIZE) {
        return image_fail(ilbm->decoder, "is damaged: its BMHD chunk is %s",
                          ilbm->bmhd.data ? "too short" : "missing");
    }
    const uint8_t *bmhd = ilbm->bmhd.data;
    const uint32_t width = bytes_read_big(bmhd, 2);
    ilbm->planes = bmhd[8];
    ilbm->masking = bmhd[9];
    ilbm->is_packed = bmhd[10] == 1;
    ilbm->transparent_color = bytes_read_big(bmhd + 12, 2);
    ilbm->row_size = ilbm->is_chunky ? (width + 1) / 2 * 2 : (width + 15) / 16 * 2;
    if (bmhd[10] > 1) {
        return image_fail(ilbm->decoder,
                          "uses compression %u; only 0 (none) and 1 (ByteRun1) can be read",
                          bmhd[10]);
    }
    if (ilbm->masking > MASK_LASSO || (ilbm->is_chunky && ilbm->masking == MASK_PLANE)) {
        return image_fail(ilbm->decoder, "is damaged: it has the unknown masking %u", bmhd[9]);
    }
    if (ilbm->cmyk.data && !ilbm->cmap.data) {
        return image_fail(ilbm->decoder, "has a CMYK palette; save it with an RGB one");
    }
    if (!ilbm->body.data) {
        return image_fail(ilbm->decoder, "is damaged: its BODY chunk is missing");
    }
    return image_set_size(ilbm->decoder, width, bytes_read_big(bmhd + 2, 2));
}

static size_t line_size(const Ilbm *ilbm) {
    const uint32_t rows = ilbm->is_chunky ? 1 : ilbm->planes + (ilbm->masking == MASK_PLANE);
    return (size_t)ilbm->row_size * rows;
}

static bool is_plane_used(const Ilbm *ilbm, uint32_t plane) {
    for (size_t y = 0; y < ilbm->decoder->image->height; y++) {
        const uint8_t *row = ilbm->lines + y * line_size(ilbm) + plane * ilbm->row_size;
        for (size_t i = 0; i < ilbm->decoder->image->width / 8; i++) {
            if (row[i]) {
                return true;
            }
        }
    }
    return false;
}

// Six planes that reach past their palette, with no CAMG chunk, were HAM or half-brite on the
// machines that wrote such files. The size of the palette tells which.
static uint32_t view_mode(const Ilbm *ilbm) {
    if (ilbm->camg.size >= 4) {
        const uint32_t mode = bytes_read_big(ilbm->camg.data, 4);
        // Early programs saved junk there, which shows in the high word.
        if (mode >> 16 == 0 || mode & CAMG_EXTENDED) {
            return mode;
        }
    }
    const size_t count = ilbm->planes == 6 && is_plane_used(ilbm, 5) ? ilbm->cmap.size / 3 : 0;
    return count == 16 ? CAMG_HAM : count == 32 ? CAMG_HALFBRITE : 0;
}

static bool choose_deep_channels(Ilbm *ilbm) {
    uint32_t sum = 0;
    for (size_t i = 0; i < 3; i++) {
        const uint32_t even_share = ilbm->planes == 32 ? 8 : ilbm->planes / 3;
        ilbm->channel_bits[i] = ilbm->dcol.size >= 3 ? ilbm->dcol.data[i] : even_share;
        sum += ilbm->channel_bits[i];
        if (ilbm->channel_bits[i] < 1 || ilbm->channel_bits[i] > 16) {
            return false;
        }
    }
    ilbm->channel_bits[3] = ilbm->planes == 32 && !ilbm->dcol.data ? 8 : 0;
    return sum + ilbm->channel_bits[3] == ilbm->planes;
}

static bool choose_mode(Ilbm *ilbm) {
    const uint32_t planes = ilbm->planes;
    const bool is_deep = ilbm->dcol.data || planes > 16 || (planes > 8 && !ilbm->cmap.data);
    if (planes == 0 || (ilbm->is_chunky && (is_deep || planes > 8)) ||
        (is_deep && !choose_deep_channels(ilbm))) {
        return image_fail(ilbm->decoder,
                          "has %u planes, which fit no kind of ILBM that can be read", planes);
    }
    const uint32_t mode = is_deep || ilbm->is_chunky ? 0 : view_mode(ilbm);
    if (mode & CAMG_HAM && planes >= 3 && planes <= 10) {
        // With five or seven planes the hardware takes the missing control plane as zeros, while
        // converters narrow the data instead. The palette has a colour for each data value.
        const bool lacks_control = planes % 2 && ilbm->cmap.size / 3 > 1U << (planes - 2);
        ilbm->ham_bits = planes - (lacks_control ? 1 : 2);
    }
    ilbm->is_halfbrite = !ilbm->ham_bits && mode & CAMG_HALFBRITE && planes == 6;
    Image *image = ilbm->decoder->image;
    image->mode = ilbm->ham_bits == 4   ? "ham6"
                  : ilbm->ham_bits == 6 ? "ham8"
                  : ilbm->is_halfbrite  ? "halfbrite"
                                        : NULL;
    image->is_true_color = is_deep || planes > 8 || (ilbm->ham_bits && !image->mode);
    return true;
}

// Programs save more colours than the planes can reach, and with no CMAP a picture is grey.
static const uint32_t *read_palette(const Ilbm *ilbm, uint32_t depth) {
    const size_t reachable = (size_t)1 << depth;
    const size_t count = ilbm->cmap.data ? MINIMUM(ilbm->cmap.size / 3, reachable) : reachable;
    uint32_t *palette = NULL;
    for (uint32_t i = 0; i < count; i++) {
        arrput(palette,
               ilbm->cmap.data ? bytes_read_big(ilbm->cmap.data + 3 * i, 3) : image_grey(i, depth));
    }
    return ARENA_FREEZE(ilbm->decoder->arena, palette);
}

// ByteRun1. A run should end with its row, but some programs let it go on into the next.
static bool unpack(Bytes packed, uint8_t *into, size_t size) {
    size_t at = 0;
    for (size_t done = 0; done < size;) {
        if (at + 2 > packed.size) {
            return false;
        }
        const uint8_t code = packed.data[at++];
        const size_t count = code < 128 ? code + 1U : code > 128 ? 257U - code : 0;
        if (count > size - done || (code < 128 && count > packed.size - at)) {
            return false;
        }
        if (code < 128) {
            memcpy(into + done, packed.data + at, count);
            at += count;
        } else if (code > 128) {
            memset(into + done, packed.data[at++], count);
        }
        done += count;
    }
    return true;
}

static const uint8_t *read_body(const Ilbm *ilbm, Arena *scratch) {
    const size_t size = line_size(ilbm) * ilbm->decoder->image->height;
    if (size > ilbm->body.size * (ilbm->is_packed ? LONGEST_RUN / 2 : 1)) {
        image_fail(ilbm->decoder, "is damaged: a BODY of %zu bytes is too short for its pixels",
                   ilbm->body.size);
        return NULL;
    }
    if (!ilbm->is_packed) {
        return ilbm->body.data;
    }
    uint8_t *lines = arena_allocate(scratch, size);
    if (!unpack(ilbm->body, lines, size)) {
        image_fail(ilbm->decoder, "is damaged: its BODY does not unpack to %zu bytes", size);
        return NULL;
    }
    return lines;
}

static uint32_t read_planes(const Ilbm *ilbm, const uint8_t *line, uint32_t x, uint32_t first,
                            uint32_t count) {
    uint32_t value = 0;
    for (uint32_t i = 0; i < count; i++) {
        value |= ((uint32_t)line[(first + i) * ilbm->row_size + x / 8] >> (7 - x % 8) & 1) << i;
    }
    return value;
}

// Narrower channels are first brought to the widest one's scale, as netpbm does.
static uint32_t deep_color(const Ilbm *ilbm, const uint8_t *line, uint32_t x) {
    static const uint8_t SHIFTS[] = {16, 8, 0, 24};
    const uint32_t *bits = ilbm->channel_bits;
    const uint32_t widest = MAXIMUM(bits[0], MAXIMUM(bits[1], bits[2]));
    uint32_t color = bits[3] ? 0 : IMAGE_OPAQUE;
    for (uint32_t i = 0, plane = 0; plane < ilbm->planes; plane += bits[i++]) {
        const uint32_t value = read_planes(ilbm, line, x, plane, bits[i]);
        const uint32_t top = (1U << bits[i]) - 1;
        const uint32_t level = (value * ((1U << widest) - 1) + top / 2) / top;
        color |= (image_grey(level, widest) & 255) << SHIFTS[i];
    }
    return color;
}

// A register that the file does not load is taken as black.
static uint32_t palette_color(const Ilbm *ilbm, uint32_t index) {
    return index < arrlenu(ilbm->palette) ? ilbm->palette[index] : 0;
}

static uint32_t indexed_color(const Ilbm *ilbm, uint32_t value, uint32_t previous) {
    static const uint8_t HAM_SHIFTS[] = {0, 0, 16, 8}; // set, blue, red, green
    if (ilbm->is_halfbrite && value >= 32) {
        return palette_color(ilbm, value - 32) >> 1 & 0x7f7f7f;
    }
    const uint32_t control = ilbm->ham_bits ? value >> ilbm->ham_bits : 0;
    if (control == 0) {
        return palette_color(ilbm, value);
    }
    const uint32_t data_mask = (1U << ilbm->ham_bits) - 1;
    const uint32_t shift = HAM_SHIFTS[control] + 8 - ilbm->ham_bits;
    return (previous & ~(data_mask << shift)) | (value & data_mask) << shift;
}

static void decode_line(const Ilbm *ilbm, const uint8_t *line, uint32_t *colors, uint8_t *indices) {
    uint32_t held = palette_color(ilbm, 0);
    for (uint32_t x = 0; x < ilbm->decoder->image->width; x++) {
        bool is_shown = ilbm->masking != MASK_PLANE || read_planes(ilbm, line, x, ilbm->planes, 1);
        if (ilbm->channel_bits[0]) {
            colors[x] = deep_color(ilbm, line, x);
        } else {
            const uint32_t value = ilbm->is_chunky ? line[x] & ((1U << ilbm->planes) - 1)
                                                   : read_planes(ilbm, line, x, 0, ilbm->planes);
            held = indexed_color(ilbm, value, held);
            colors[x] = IMAGE_OPAQUE | held;
            // The file has HAM8's control bits on top, and the hardware takes them at the bottom.
            indices[x] = (uint8_t)(ilbm->ham_bits == 6 ? value << 2 | value >> 6 : value);
            is_shown &= ilbm->masking != MASK_COLOR || value != ilbm->transparent_color;
        }
        colors[x] &= is_shown ? ~0U : ~IMAGE_OPAQUE;
    }
}

static void decode_lines(Ilbm *ilbm) {
    Image *image = ilbm->decoder->image;
    const size_t count = (size_t)image->width * image->height;
    uint32_t *colors = ARENA_ARRAY(ilbm->decoder->arena, uint32_t, count);
    uint8_t *indices = arena_allocate(ilbm->decoder->arena, count);
    if (!ilbm->channel_bits[0]) {
        const uint32_t plain_depth = ilbm->is_halfbrite ? 5 : ilbm->planes;
        ilbm->palette = read_palette(ilbm, ilbm->ham_bits ? ilbm->ham_bits : plain_depth);
    }
    for (size_t y = 0; y < image->height; y++) {
        decode_line(ilbm, ilbm->lines + y * line_size(ilbm), colors + y * image->width,
                    indices + y * image->width);
    }
    image->colors = colors;
    if (!image->is_true_color) {
        image->indices = indices;
        image->palette = ilbm->palette;
        image->depth = ilbm->ham_bits ? ilbm->ham_bits + 2 : ilbm->planes;
    }
}

// A palette file is an ILBM whose header, if it has one, promises no pixels.
static bool is_palette_alone(const Ilbm *ilbm) {
    const uint8_t *bmhd = ilbm->bmhd.data;
    return ilbm->cmap.size >= 3 && ilbm->body.size == 0 &&
           (ilbm->bmhd.size < BMHD_SIZE || bytes_read_big(bmhd, 4) == 0 || bmhd[8] == 0);
}

bool image_decode_ilbm(const ImageDecoder *decoder) {
    Ilbm ilbm = {.decoder = decoder};
    if (!find_chunks(&ilbm)) {
        return false;
    }
    if (is_palette_alone(&ilbm)) {
        decoder->image->palette = read_palette(&ilbm, 8);
        decoder->image->depth = image_depth_for(arrlenu(decoder->image->palette));
        return true;
    }
    if (!read_header(&ilbm)) {
        return false;
    }
    Arena *scratch = arena_create();
    ilbm.lines = read_body(&ilbm, scratch);
    const bool is_readable = ilbm.lines && choose_mode(&ilbm);
    if (is_readable) {
        decode_lines(&ilbm);
    }
    arena_destroy(scratch);
    return is_readable &&
           !(ilbm.line_palettes &&
             diagnostics_named(decoder->diagnostics, decoder->position, "line-palettes",
                               "'%s' changes its palette from line to line (%s), and only "
                               "its CMAP is read",
                               decoder->image->path, ilbm.line_palettes));
}
