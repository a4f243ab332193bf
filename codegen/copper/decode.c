#include "codegen/copper/decode.h"

#include "base/text.h"
#include "codegen/copper/hardware.h"

static void describe_flags(Text *text, uint16_t value, const char *const names[16]) {
    for (uint32_t bit = 16; bit-- > 0;) {
        if (names[bit] && value >> bit & 1) {
            text_format(text, " %s", names[bit]);
        }
    }
}

static void describe_mode(Text *text, uint16_t value) {
    static const char *const FLAGS[16] = {
        [15] = "hires", [11] = "HAM", [10] = "dual-playfield", [6] = "super-hires", [2] = "laced"};
    const int planes = value & 0x10 ? 8 : value >> 12 & 7;
    text_format(text, ": %d plane%s", planes, text_plural(planes));
    describe_flags(text, value, FLAGS);
}

static void describe_dma(Text *text, uint16_t value) {
    static const char *const FLAGS[16] = {"audio0",    "audio1",  "audio2",  "audio3",
                                          "disk",      "sprites", "blitter", "copper",
                                          "bitplanes", "master",  "nasty"};
    text_append(text, value >> 15 ? ": set" : ": clear");
    describe_flags(text, value, FLAGS);
}

static void describe_channels(Text *text, uint16_t value) {
    static const char *const FLAGS[16] = {[11] = "A", [10] = "B", [9] = "C", [8] = "D"};
    text_format(text, ": A shift %d, minterm $%02x, channels", value >> 12, value & 0xff);
    describe_flags(text, value, FLAGS);
}

static void describe_value(Text *text, uint32_t offset, uint16_t value) {
    if (offset == REG_BPLCON0) {
        describe_mode(text, value);
    } else if (offset == REG_DMACON) {
        describe_dma(text, value);
    } else if (offset == REG_BLTCON0) {
        describe_channels(text, value);
    } else if (offset == REG_BLTSIZE) {
        text_format(text, ": %d x %d words", ((value - 1) & 63) + 1,
                    (((value >> 6) - 1) & 1023) + 1);
    } else if (offset == REG_DIWSTRT) {
        text_format(text, ": line %d, column %d", value >> 8, value & 0xff);
    } else if (offset == REG_DIWSTOP) {
        text_format(text, ": line %d, column %d", (value >> 8) + (value >> 15 ? 0 : 256),
                    (value & 0xff) + 256);
    } else if (offset == REG_BPLCON3) {
        text_format(text, ": bank %d, %s nibbles", value >> 13,
                    value & COPPER_BPLCON3_LOCT ? "low" : "high");
    } else if (copper_is_modulo(offset) || (offset >= REG_BLTCMOD && offset <= REG_BLTDMOD)) {
        text_format(text, ": %d bytes", (int16_t)value);
    }
}

static void describe_move(Text *text, const ChipRegisters *registers, const uint16_t words[2]) {
    const uint32_t offset = words[0] & 0x1fe;
    const ChipRegister *target = chip_register_at(registers, offset);
    if (offset == REG_NOOP) {
        text_append(text, "no operation");
    } else if (!target) {
        text_format(text, "$%04x to $%03x, which is no register", words[1], offset);
    } else if (target->is_strobe) {
        text_format(text, "strobe %s", target->name);
    } else {
        text_format(text, "%s = $%04x", target->name, words[1]);
        describe_value(text, offset, words[1]);
    }
}

static void describe_position(Text *text, const uint16_t words[2], uint32_t first_line) {
    const uint32_t line = words[0] >> 8;
    const uint32_t line_mask = words[1] >> 8 & 0x7f;
    const uint32_t slot_mask = words[1] & 0xfe;
    if (line_mask == 0) {
        text_format(text, "slot $%02x of a line %s 128", words[0] & 0xfe,
                    line & 0x80 ? "from" : "above");
    } else {
        text_format(text, "line %u, slot $%02x", first_line + line, words[0] & 0xfe);
    }
    if ((line_mask != 0x7f && line_mask != 0) || slot_mask != 0xfe) {
        text_format(text, ", masks $%02x and $%02x", line_mask, slot_mask);
    }
}

static void describe_wait(Text *text, const uint16_t words[2], uint32_t first_line) {
    const bool needs_blitter = !(words[1] >> 15);
    const bool needs_beam = words[0] & (words[1] | 0x8000) & 0xfffe;
    if (copper_is_end(words)) {
        text_append(text, "end of the list");
        return;
    }
    text_append(text, copper_is_skip(words) ? "skip the next MOVE, given " : "wait for ");
    if (needs_beam || !needs_blitter) {
        describe_position(text, words, first_line);
    }
    if (needs_blitter) {
        text_append(text, needs_beam ? ", and an idle blitter" : "an idle blitter");
    }
}

const char *copper_describe(Arena *arena, const ChipRegisters *registers, const uint16_t words[2],
                            uint32_t first_line) {
    Text text = {0};
    if (copper_is_move(words)) {
        describe_move(&text, registers, words);
    } else {
        describe_wait(&text, words, first_line);
    }
    return text_finish(&text, arena);
}

// Without running the list, a WAIT late on line 255 is the only sign that the line count wraps.
static bool is_crossing(const uint16_t words[2]) {
    return copper_is_wait(words) && !copper_is_end(words) && words[0] >= 0xffd9 &&
           (words[1] & 0x7f00) == 0x7f00;
}

Bytes copper_disassemble(Arena *arena, Bytes list) {
    const ChipRegisters *registers = chip_registers_load(arena);
    Text text = {0};
    uint32_t first_line = 0;
    size_t at = 0;
    for (; at + 4 <= list.size; at += 4) {
        const uint16_t words[2] = {(uint16_t)bytes_read_big(list.data + at, 2),
                                   (uint16_t)bytes_read_big(list.data + at + 2, 2)};
        text_format(&text, "\tdc.w\t$%04x,$%04x\t; %04zx: ", words[0], words[1], at);
        if (copper_is_move(words)) {
            describe_move(&text, registers, words);
        } else {
            describe_wait(&text, words, is_crossing(words) ? 0 : first_line);
        }
        text_append(&text, "\n");
        first_line = copper_is_end(words) ? 0 : is_crossing(words) ? COPPER_WRAP_LINE : first_line;
    }
    for (; at < list.size; at++) {
        text_format(&text, "\tdc.b\t$%02x\t; %04zx: part of an instruction\n", list.data[at], at);
    }
    return text_finish_bytes(&text, arena);
}
