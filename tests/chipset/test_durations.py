"""Blits take the same time in the simulator and in FS-UAE, within 2% or 8 colour clocks."""
import random
import struct

import lists
from witness import DATA, ROUNDS, Witnessed, pointer, words

LINE = 227
# The channels and BLTCON1: each set of channels, fills, and a line.
KINDS = [(channels, 0) for channels in range(1, 16)]
KINDS += [(1, 0x12), (5, 0x12), (9, 0x0a), (13, 0x0a), (11, 0x12), (11, 1)]

# For each record of BPLCON0, BLTCON0, BLTCON1, BLTSIZE and DMACON: starts the blit on line 80,
# and stores the beam's position before and after it.
TIMER = """
        move.l #0x2c812cc1,0x8e(%a6)
        move.l #0x003800d0,0x92(%a6)
        moveq #0,%d0
        move.l %d0,0x60(%a6)
        move.l %d0,0x64(%a6)
        move.l %d0,0x108(%a6)
        lea DATA,%a0
next:   move.w (%a0)+,0x100(%a6)
        beq.s done
        move.l (%a0)+,0x40(%a6)
        move.w (%a0)+,%d1
        move.w #0x400,0x96(%a6)
        move.w (%a0)+,0x96(%a6)
        move.l #0x40000,%d0
        .irp offset,0x48,0x4c,0x50,0x54,0xe0,0xe4,0xe8,0xec,0xf0,0xf4
        move.l %d0,\\offset(%a6)
        .endr
        moveq #0,%d0
        bsr frames
1:      cmp.b #80,6(%a6)
        bne.s 1b
        move.l 4(%a6),%d2
        move.w %d1,0x58(%a6)
2:      btst #6,2(%a6)
        bne.s 2b
        move.l 4(%a6),%d3
        move.l %d2,(%a0)+
        move.l %d3,(%a0)+
        bra next
done:   rts
"""

# The CPU stops, and the copper's last MOVE wakes it. Its list shows the end of each blit.
SHOW = """
        move.w #2,0x2e(%a6)
        move.l #wake,0x6c
        move.l #DATA,0x80(%a6)
        moveq #0,%d0
        bsr frames
        move.w #0x83c0,0x96(%a6)
        move.w #0xc010,0x9a(%a6)
        moveq #5,%d1
1:      stop #0x2000
        dbra %d1,1b
        move.w #0x4010,0x9a(%a6)
        rts
wake = ORG + . - start
        move.w #0x10,0x9c(%a6)
        rte
"""
BAND = 12  # lines for each of the copper's blits


def size(rows, control):
    return rows << 6 | (2 if control & 1 else 10)


def polled_durations(chip, count):
    clock = lambda beam: ((beam >> 8 & 0x1ff) + (beam & 0xff < 2)) * LINE + (beam & 0xff)
    beams = (struct.unpack_from('>II', chip, DATA + 18 * case + 10) for case in range(count))
    return [clock(after) - clock(before) for before, after in beams]


def blitting_list(planes, cases):
    """Each band is black until its blit has ended, and then white."""
    copper = [0x8e, 0x2081, 0x90, 0x38c1, 0x92, 0x38, 0x94, 0xd0, 0x100, planes << 12 | 0x200]
    for register in 0x102, 0x104, 0x106, 0x1fc, 0x108, 0x10a, 0x60, 0x62, 0x64, 0x66:
        copper += [register, 0]
    for plane in range(8):
        copper += pointer(0xe0 + 4 * plane, 0x60000)
    for band, (channels, control, rows, slot) in enumerate(cases):
        copper += lists.wait(32 + band * BAND - 2, 0x10) + [0x180, 0]
        copper += [0x40, channels << 8 | 0xca, 0x42, control]
        for register in 0x48, 0x4c, 0x50, 0x54:
            copper += pointer(register, 0x40000)
        copper += lists.wait(32 + band * BAND, slot) + [0x58, size(rows, control)]
        copper += [0x0001, 0x0000, 0x180, 0xfff]
    return words(*copper, 0x9c, 0x8010, 0xffff, 0xfffe)


def shown_durations(picture, cases):
    """In colour clocks of the picture, which has none for the horizontal blank."""
    width, _, pixels = picture
    found = []
    for band, (_, _, _, slot) in enumerate(cases):
        first = (32 - 26 + band * BAND) * width
        distance = pixels.index(b'\xff\xff\xff', 3 * first) // 3 - first
        found.append(0x5c // 2 + distance // 4 - slot)
    return found


class Durations(Witnessed):
    def assert_close(self, cases, ours, theirs):
        wrong = [(case, our, their) for case, our, their in zip(cases, ours, theirs)
                 if abs(our - their) > max(8, their / 50)]
        self.assertFalse(wrong, f'{len(wrong)} of {len(cases)} differ')

    def test_while_the_cpu_polls(self):
        for seed in range(ROUNDS):
            rng = random.Random(seed + 1)
            cases = [(planes, channels, control, rng.choice([4, 16, 60, 200]), rng.random() < 0.5)
                     for planes in range(7) for channels, control in KINDS]
            cases += [(planes, 11, 1, 200, False) for planes in range(7)]  # long lines
            data = b''.join(words(planes << 12 | 0x200, channels << 8 | 0xca, control,
                                  size(rows, control), 0x8340 | is_nasty << 10) + bytes(8)
                            for planes, channels, control, rows, is_nasty in cases)
            runs = self.run_both('a500', self.image(TIMER, data + words(0)))
            with self.subTest(seed=seed):
                self.assert_close(cases, *(polled_durations(run.chip, len(cases)) for run in runs))

    def test_while_the_copper_waits(self):
        machines = [('a500', 0), ('a500', 4), ('a500', 5), ('a500', 6), ('a1200', 5)]
        for seed, (target, planes) in enumerate(machines * ROUNDS):
            rng = random.Random(seed)
            cases = [(*kind, rng.randint(1, 14), rng.randrange(0x40, 0xd0, 2))
                     for kind in rng.sample(KINDS, 18)]
            with self.subTest(target=target, planes=planes):
                image = self.image(SHOW, blitting_list(planes, cases))
                ours, theirs = self.run_both(target, image, True)
                seen = theirs.screen.window(*ours.picture[:2], 0x5c, 26, hires=True)
                self.assert_close(cases, *(shown_durations(picture, cases)
                                           for picture in (ours.picture, seen)))
