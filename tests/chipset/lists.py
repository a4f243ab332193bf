"""Seeded random raw copper lists. A list is a stack of bands, each with a display of its own."""
import random

from witness import DATA, pointer, words

COP2LC, COPJMP2, DIWSTRT, DIWSTOP, DDFSTRT, DDFSTOP = 0x84, 0x8a, 0x8e, 0x90, 0x92, 0x94
BPLCON0, BPLCON1, BPLCON2, BPLCON3, BPL1MOD, BPL2MOD, BPLCON4 = range(0x100, 0x10e, 2)
BPL1PT, SPR0PT, SPR0POS, COLOR00, FMODE = 0xe0, 0x120, 0x140, 0x180, 0x1fc
HAM, DUAL, INTERLACE = 0x800, 0x400, 0x004
SPRITES, NOISE, NOISE_SIZE = 0xc000, 0x14000, 0x8000
FIRST_LINE, BAND = 32, 8
FETCH_BYTES = {0: 2, 1: 4, 3: 8}  # by two bits of FMODE

SHOW = """
        move.l #DATA,0x80(%a6)
        moveq #0,%d0
        bsr frames
        move.w #0x83a0,0x96(%a6)
        moveq #5,%d0
        bra frames
"""


def wait(line, slot):
    return [(line & 0xff) << 8 | slot | 1, 0xfffe]


class RandomList:
    """`features` is a set of the words that the methods below test for."""

    def __init__(self, target, seed, features):
        self.rng = random.Random(seed)
        self.features = features
        self.is_aga = target.startswith('a1200')
        self.is_ecs = not target.startswith('a500')
        self.last_line = 250 if target.endswith('ntsc') else 296
        # NTSC's long and short lines swap places in each frame, so keep off their ends.
        self.slots = 0x80 if target.endswith('ntsc') or features & {'jumps', 'mid-scroll'} else 0xe2
        has_wide_sprites = self.is_aga and 'sprites' in features
        self.sprite_mode = self.rng.choice([0, 1, 3]) if has_wide_sprites else 0
        self.border_bit = int(bool(features & {'border', 'border-sprites'}))
        self.depths = set()  # the numbers of planes under which the list writes in mid-line
        self.notes = {}  # for failures: the words of each band, by its first line
        self.words = []
        self.write_list()

    def chance(self, feature, share=1.0):
        return feature in self.features and self.rng.random() < share

    def color_write(self):
        number = self.rng.choice([0, 0, 1, self.rng.randrange(32)])
        return [COLOR00 + 2 * number, self.rng.getrandbits(12)]

    def priorities(self):
        return self.rng.randrange(5) | self.rng.randrange(5) << 3 | self.rng.getrandbits(1) << 6

    def write_list(self):
        for bank in reversed(range(8 if self.is_aga else 1)):
            for low in [0, 0x200][:1 + self.is_aga]:
                self.words += [BPLCON3, bank << 13 | low | 0xc00]
                for number in range(32):
                    self.words += [COLOR00 + 2 * number, self.rng.getrandbits(12)]
        self.words += [BPLCON0, 0x200 | self.border_bit, BPLCON2, 0, BPLCON3, 0xc00, BPLCON4, 0x11,
                       FMODE, self.sprite_mode << 2, DIWSTRT, 0x2081, DIWSTOP, 0x34c1]
        for number in range(8):
            self.words += pointer(SPR0PT + 4 * number, SPRITES + 0x1000 * number)
        for line in range(FIRST_LINE, self.last_line, BAND):
            self.write_band(line)
        self.words += [0xffff, 0xfffe]

    def mode(self):
        """Returns BPLCON0, FMODE's bitplane bits and the slots between two fetches of a plane."""
        rng = self.rng
        fetch = rng.choice([0, 1, 3]) if self.is_aga and self.chance('fetch') else 0
        resolution = rng.randrange(2) if self.chance('hires') else 0
        resolution = 2 if self.is_ecs and self.chance('super-hires') else resolution
        repeat = 4 * FETCH_BYTES[fetch] >> resolution
        most = min(repeat, 8 if self.is_aga else 6)
        most = min(most, 4) if 'jumps' in self.features else most
        planes, extra = rng.randint(0, most), 0
        if 'each-depth' in self.features:
            planes = len(self.notes) % (most + 1)
        elif most >= 6 and self.chance('ham', 0.3):
            planes, extra = rng.choice([6, most]), HAM
        elif self.chance('dual', 0.3):
            extra = DUAL
        if not extra & HAM:
            self.depths.add(planes)
        extra |= 0x200 | self.border_bit | (INTERLACE if 'interlace' in self.features else 0)
        depth = (planes & 7) << 12 | (planes & 8) << 1
        return [0, 0x8000, 0x40][resolution] | depth | extra, fetch, repeat

    def write_band(self, line):
        rng = self.rng
        bplcon0, fetch, repeat = self.mode()
        unit = max(repeat, 8)
        start, stop, left, right = 0x38, 0x38 + 160 - unit, 0x81, 0xc1 if repeat > 2 else 0xb1
        if self.chance('overscan'):
            # A sprite that loses its slots reads junk, which on AGA moves it by quarter pixels.
            earliest = 0x38 if self.is_aga and 'sprites' in self.features else 0x28
            start, stop = rng.randrange(earliest, 0x60, 4), rng.randrange(0x90, 0xdc - unit, 4)
            left, right = rng.randint(0x60, 0xb0), rng.randint(0x50, 0xc7)
        scroll = rng.getrandbits(16) & 0xccff if self.chance('scroll') else 0
        scroll |= 0x2200 if self.chance('fine-scroll', 0.5) else 0
        bplcon2, bplcon3, bplcon4 = self.priorities(), 0xc00, 0x11
        if self.is_aga and self.chance('banks'):
            bplcon2 |= rng.getrandbits(1) << 9
            bplcon3 = rng.getrandbits(16) & 0xfe00 | rng.randrange(3) << 6
            may_flip = not bplcon0 & HAM and 'overscan' not in self.features
            bplcon4 = rng.getrandbits(16 if may_flip and rng.random() < 0.5 else 8)
        bplcon3 |= 0x20 * self.chance('border', 0.5) | 2 * self.chance('border-sprites')
        setup = [FMODE, self.sprite_mode << 2 | fetch, DIWSTRT, 0x2000 | left,
                 DIWSTOP, 0x3400 | right, DDFSTRT, start, DDFSTOP, stop, BPLCON1, scroll,
                 BPLCON2, bplcon2, BPLCON3, bplcon3, BPLCON4, bplcon4,
                 BPL1MOD, 8 * rng.randint(-8, 8), BPL2MOD, 8 * rng.randint(-8, 8)]
        self.notes[line] = words(BPLCON0, bplcon0, *setup).hex(' ', 4)
        for plane in range(8):
            offset = rng.randrange(0x400, NOISE_SIZE - 0x1000, 8)
            setup += pointer(BPL1PT + 4 * plane, NOISE + offset)
        self.words += wait(line, 0x10) + setup + wait(line + 1, 0x10) + [BPLCON0, bplcon0]
        for each in range(line + 1, line + BAND - 2, 2) if not bplcon0 & HAM else []:
            self.write_effects(each, bplcon0, stop)
        self.words += wait(line + BAND - 1, 0x10) + [BPLCON0, bplcon0 & (INTERLACE | 1) | 0x200]
        if line + BAND == 256:
            self.words += wait(255, 0xde)

    def write_effects(self, line, bplcon0, fetch_stop):
        """Short enough to end within two lines, whatever the planes leave free."""
        rng = self.rng
        slot = rng.randrange(0, self.slots, 2)
        effects = wait(line, slot)
        most_colors = 12 if 'each-depth' in self.features else 3
        for _ in range(rng.randint(1, most_colors) if 'colors' in self.features else 0):
            if self.chance('skips', 0.3):
                effects += [wait(line, rng.randrange(0, 0xe2, 2))[0], 0xffff]
            elif self.chance('masks', 0.3):
                effects += [(line & 0x80) << 8 | rng.randrange(0, 32, 2) | 1, 0x801e]
            elif self.chance('jumps', 0.3):
                target = DATA + 2 * (len(self.words) + len(effects)) + 16
                effects += pointer(COP2LC, target) + [COPJMP2, 0, COLOR00, 0xfff]
            effects += self.color_write()
        if self.chance('mid-scroll', 0.5):
            effects += [BPLCON1, rng.randrange(16) * 0x11]
        if self.chance('mid-modulo', 0.5) and not fetch_stop - 40 < slot < fetch_stop + 8:
            effects += [rng.choice([BPL1MOD, BPL2MOD]), 8 * rng.randint(-8, 8)]
        if self.chance('mid-pointer', 0.5):
            address = NOISE + rng.randrange(0x400, 0x4000, 8)
            effects += [BPL1PT + 4 * rng.randrange(4) + 2, address & 0xffff]
        if self.chance('mid-priority', 0.5):
            effects += [BPLCON2, self.priorities()]
        if self.chance('mid-dual', 0.5) and 0x48 <= slot < 0xd0 and bplcon0 >> 12 < 6:
            effects += [BPLCON0, bplcon0 | DUAL * rng.getrandbits(1)]
        if self.chance('mid-flip', 0.5):
            effects += [BPLCON4, rng.getrandbits(8) << 8 | 0x11]
        if self.chance('mid-window', 0.5):
            effects += rng.choice([[DIWSTRT, 0x2000 | rng.randint(0x60, 0xff)],
                                   [DIWSTOP, 0x3400 | rng.randint(0, 0xc7)]])
        if self.chance('mid-sprite', 0.7):
            position = rng.choice([*range(0x30, slot), *range(slot + 16, 0xf0)])
            effects += [SPR0POS + 8 * rng.randrange(8), position]
        self.notes[max(self.notes)] += f'\n  {line}: {words(*effects).hex(" ", 4)}'
        self.words += effects

    def sprite_chain(self):
        rng, width = self.rng, FETCH_BYTES[self.sprite_mode]
        chain, line = b'', 30
        while 'sprites' in self.features and line < self.last_line - 40:
            start = line + rng.randint(1, 6)
            line = start + rng.randint(1, 30)
            column = rng.choice([rng.randint(0x60, 0x1c0), rng.randint(0x100, 0x130)])
            control = (line & 0xff) << 8 | start >> 8 << 2 | line >> 8 << 1 | column & 1
            control |= rng.getrandbits(1) << 7 | 0x10 * self.chance('fine-sprites', 0.5)
            for word in start << 8 | column >> 1, control:
                chain += words(word).ljust(width, b'\0')
            chain += rng.randbytes(2 * width * (line - start))
            if len(chain) > 0xd00:
                break
        return chain.ljust(0x1000, b'\0')

    def data(self):
        copper = words(*self.words).ljust(SPRITES - DATA, b'\0')
        sprites = b''.join(self.sprite_chain() for _ in range(8))
        return copper + sprites + self.rng.randbytes(NOISE_SIZE)
