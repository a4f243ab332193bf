// Puts a profile's data into page.html, whose script does the drawing.
#include "base/array.h"
#include "base/embedded.h"
#include "codegen/front/images/output.h"
#include "codegen/report/profile.h"

static const char MARKER[] = "@DATA@";

json_t *profile_string(Bytes text) {
    json_t *string = json_stringn((const char *)text.data, text.size);
    if (string) {
        return string;
    }
    Text utf8 = {0};
    for (size_t i = 0; i < text.size; i++) {
        const uint8_t byte = text.data[i];
        const uint8_t pair[] = {(uint8_t)(0xc0 | byte >> 6), (uint8_t)(byte & 0xbf)};
        text_append_bytes(&utf8, byte < 0x80 ? &byte : pair, byte < 0x80 ? 1 : 2);
    }
    string = json_stringn(utf8.characters, text_length(&utf8));
    text_discard(&utf8);
    return string;
}

void profile_keep_picture(Arena *arena, Profile *profile, const Picture *picture) {
    const size_t size = sizeof *picture->pixels * picture->width * picture->height;
    profile->picture = *picture;
    profile->picture.pixels = size ? arena_copy(arena, picture->pixels, size) : NULL;
}

static const char *data_address(Arena *arena, const Picture *picture) {
    static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const Bytes png = image_write_picture(arena, picture);
    Text text = {0};
    text_append(&text, "data:image/png;base64,");
    for (size_t at = 0; at < png.size; at += 3) {
        const size_t count = MINIMUM(png.size - at, 3);
        const uint32_t bits = bytes_read_big(png.data + at, count) << 8 * (3 - count);
        for (size_t i = 0; i < 4; i++) {
            text_append_bytes(&text, i <= count ? &DIGITS[bits >> (18 - 6 * i) & 63] : "=", 1);
        }
    }
    return text_finish(&text, arena);
}

// With no `<` in it, nothing in the JSON can end the script element that holds it.
static int append_escaped(const char *characters, size_t length, void *text) {
    for (size_t i = 0; i < length; i++) {
        if (characters[i] == '<') {
            text_append(text, "\\u003c");
        } else {
            text_append_bytes(text, &characters[i], 1);
        }
    }
    return 0;
}

Bytes profile_page(Arena *arena, const char *path, const Profile *profile, const char *text) {
    const char *title = arena_format(arena, "%s on %s", path_base_name(path), profile->target);
    json_t *data = json_pack(
        "{s:o, s:o, s:O, s:O*, s:O*, s:s*}", "title", profile_string(bytes_of_string(title)),
        "text", profile_string(bytes_of_string(text)), "figures", profile->figures, "trace",
        profile->trace, "conversions", profile->conversions, "picture",
        profile->picture.pixels ? data_address(arena, &profile->picture) : NULL);
    const char *form = embedded_source(arena, "codegen/report/page.html")->text;
    const char *marker = strstr(form, MARKER);
    Text page = {0};
    text_append_bytes(&page, form, (size_t)(marker - form));
    REQUIRE(json_dump_callback(data, append_escaped, &page, JSON_COMPACT | JSON_ENSURE_ASCII) == 0);
    text_append(&page, marker + strlen(MARKER));
    json_decref(data);
    return text_finish_bytes(&page, arena);
}
