// The registers and figures that the copper's compiler names.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    REG_COPCON = 0x02e,
    REG_BLTCON0 = 0x040,
    REG_BLTCON1 = 0x042,
    REG_BLTALWM = 0x046,
    REG_BLTAPTL = 0x052,
    REG_BLTSIZE = 0x058,
    REG_BLTSIZV = 0x05c,
    REG_BLTSIZH = 0x05e,
    REG_BLTCMOD = 0x060,
    REG_BLTDMOD = 0x066,
    REG_BLTCDAT = 0x070,
    REG_BLTADAT = 0x074,
    REG_COP1LC = 0x080,
    REG_COP2LC = 0x084,
    REG_COPJMP1 = 0x088,
    REG_COPJMP2 = 0x08a,
    REG_DIWSTRT = 0x08e,
    REG_DIWSTOP = 0x090,
    REG_DDFSTRT = 0x092,
    REG_DDFSTOP = 0x094,
    REG_DMACON = 0x096,
    REG_INTREQ = 0x09c,
    REG_BPL1PT = 0x0e0,
    REG_BPLCON0 = 0x100,
    REG_BPLCON1 = 0x102,
    REG_BPLCON2 = 0x104,
    REG_BPLCON3 = 0x106,
    REG_BPL1MOD = 0x108,
    REG_BPL2MOD = 0x10a,
    REG_BPLCON4 = 0x10c,
    REG_SPR0PT = 0x120,
    REG_SPR0POS = 0x140,
    REG_COLOR00 = 0x180,
    REG_DIWHIGH = 0x1e4,
    REG_FMODE = 0x1fc,
    REG_NOOP = 0x1fe,
};

enum {
    COPPER_DMA_SET = 0x8000,
    COPPER_DMA_PRIORITY = 0x400,
    COPPER_DMA_MASTER = 0x200,
    COPPER_DMA_PLANES = 0x100,
    COPPER_DMA_COPPER = 0x080,
    COPPER_DMA_BLITTER = 0x040,
    COPPER_DMA_SPRITES = 0x020,

    COPPER_BPLCON3_RESET = 0x0c00,
    COPPER_BPLCON3_BANK = 0xe000,
    COPPER_BPLCON3_LOCT = 0x0200,

    COPPER_LINE_SLOTS = 227,
    COPPER_LAST_HPOS = 0xe0, // the largest that a WAIT can match
    COPPER_WRAP_LINE = 256,
    COPPER_CROSSING = 0xffdf, // the first word of the WAIT that lets line 255 end
    COPPER_COMPARE_ALL = 0xfffe,

    COPPER_FIRST_OCS_STOP = 256, // the leftmost column in which OCS can close the window
    COPPER_LAST_COLUMN = 0x1c7,  // a window that ends past it never closes
    COPPER_STANDARD_LEFT = 0x81,
    COPPER_STANDARD_TOP = 0x2c,
    COPPER_STANDARD_COLUMNS = 320,
    COPPER_SPRITE_CHANNELS = 8,
    COPPER_COLOR_COUNT = 256,
};

#define COPPER_END 0xfffffffeU // both words of the WAIT that ends a list

static inline int32_t copper_standard_lines(bool is_ntsc) {
    return is_ntsc ? 200 : 256;
}

static inline int32_t copper_first_visible_line(bool is_ntsc) {
    return is_ntsc ? 21 : 26;
}

static inline bool copper_is_color(uint32_t offset) {
    return offset >= REG_COLOR00 && offset < REG_COLOR00 + 64;
}

static inline bool copper_is_plane_pointer(uint32_t offset) {
    return offset >= REG_BPL1PT && offset < REG_BPLCON0;
}

static inline bool copper_is_sprite_pointer(uint32_t offset) {
    return offset >= REG_SPR0PT && offset < REG_SPR0POS;
}

static inline bool copper_is_modulo(uint32_t offset) {
    return offset == REG_BPL1MOD || offset == REG_BPL2MOD;
}

static inline bool copper_is_blitter(uint32_t offset) {
    return offset >= REG_BLTCON0 && offset <= REG_BLTADAT;
}

static inline bool copper_is_move(const uint16_t words[2]) {
    return !(words[0] & 1);
}

static inline bool copper_is_wait(const uint16_t words[2]) {
    return (words[0] & 1) && !(words[1] & 1);
}

static inline bool copper_is_skip(const uint16_t words[2]) {
    return (words[0] & 1) && (words[1] & 1);
}

// Any WAIT for a position past the end of line 255, such as $ffff,$fffe.
static inline bool copper_is_end(const uint16_t words[2]) {
    return copper_is_wait(words) && (words[0] & words[1] & 0x7ffe) > 0x7fe2 && words[0] >> 15;
}
