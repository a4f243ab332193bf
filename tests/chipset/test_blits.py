"""Seeded random raw blits give the same memory and zero flag in the simulator and in FS-UAE."""
import random

from witness import DATA, ROUNDS, Witnessed, pointer, words

BLTCON0, BLTCON1, BLTAFWM, BLTALWM = range(0x40, 0x48, 2)
BLTSIZE, BLTSIZV, BLTSIZH = 0x58, 0x5c, 0x5e
POINTERS = dict(C=0x48, B=0x4c, A=0x50, D=0x54)
MODULOS = dict(C=0x60, B=0x62, A=0x64, D=0x66)
BLTCDAT, BLTBDAT, BLTADAT = 0x70, 0x72, 0x74

# The script is pairs of register and value. Register 0 waits for the blitter, and puts DMACONR in
# place of its value. Register 1 ends the script.
PLAYER = """
        move.w #0x8240,0x96(%a6)
        lea DATA,%a0
next:   move.w (%a0)+,%d0
        beq.s wait
        cmp.w #1,%d0
        beq.s done
        move.w (%a0)+,(%a6,%d0.w)
        bra.s next
wait:   btst #6,2(%a6)
        bne.s wait
        move.w 2(%a6),(%a0)+
        bra.s next
done:   rts
"""
CASES, PATCHES, PATCH = 1100, 0x22000, 320


def size(rng, rows, width, is_ecs):
    if is_ecs and rng.random() < 0.5:
        return [BLTSIZV, rows, BLTSIZH, width, 0, 0]
    return [BLTSIZE, rows << 6 | width, 0, 0]


def area_blit(rng, middle, channels, is_ecs):
    """The channels overlap at random, in a patch of their own."""
    shift = lambda: rng.choice([0, rng.randrange(16), rng.randrange(16)]) << 12
    mask = lambda: rng.choice([0xffff, rng.getrandbits(16)])
    control = rng.choice([0, 0, 0, 2, 2, 0x0a, 0x12, 0x0e, 0x16, 0x08, 0x14])
    script = [BLTCON0, shift() | channels << 8 | rng.getrandbits(8), BLTCON1, shift() | control,
              BLTAFWM, mask(), BLTALWM, mask(), BLTADAT, rng.getrandbits(16),
              BLTBDAT, 0, BLTBDAT, rng.getrandbits(16), BLTCDAT, rng.getrandbits(16)]
    for channel in 'ABCD':
        script += pointer(POINTERS[channel], middle + rng.randint(-30, 30))
        script += [MODULOS[channel], rng.randint(-9, 7)]
    # With D alone, FS-UAE does not reload the fill carry for each row.
    most_rows = 1 if channels == 1 and control & 0x18 else 5
    script += size(rng, rng.randint(1, most_rows), rng.randint(1, 5), is_ecs)
    if rng.random() < 0.3:  # goes on from where the pointers stopped
        script += size(rng, rng.randint(1, min(2, most_rows)), rng.randint(1, 3), is_ecs)
    return script


def line_blit(rng, middle, is_ecs):
    long = rng.randint(0, 21)
    short = rng.randint(0, long)
    error = 4 * short - 2 * long
    control = rng.randrange(16) << 12 | rng.randrange(8) << 2 | rng.choice([1, 1, 3])
    minterm = rng.choice([0xca, 0x4a, rng.getrandbits(8)])
    return [BLTCON0, rng.randrange(16) << 12 | 0xb00 | minterm, BLTCON1, control | (error < 0) << 6,
            BLTAFWM, 0xffff, BLTALWM, 0xffff, BLTADAT, 0x8000,
            BLTBDAT, rng.choice([0xffff, rng.getrandbits(16)]), POINTERS['A'] + 2, error,
            MODULOS['A'], 4 * (short - long), MODULOS['B'], 4 * short,
            MODULOS['C'], 6, MODULOS['D'], 6, *pointer(POINTERS['C'], middle),
            *pointer(POINTERS['D'], rng.choice([middle, middle + 150])),
            *size(rng, long + 1, 2, is_ecs)]


class RandomBlits(Witnessed):
    def compare(self, target, seed):
        rng, is_ecs = random.Random(seed), target != 'a500'
        middles = [PATCHES + PATCH * case + PATCH // 2 for case in range(CASES)]
        scripts = [line_blit(rng, middle, is_ecs) if case % 5 == 4
                   else area_blit(rng, middle, rng.randint(1, 15), is_ecs)
                   for case, middle in enumerate(middles)]
        script = b''.join(words(*each) for each in scripts) + words(1)
        self.assertLessEqual(len(script), PATCHES - DATA)
        noise = rng.randbytes(PATCH * CASES)
        image = self.image(PLAYER, script.ljust(PATCHES - DATA) + noise)
        ours, theirs = self.run_both(target, image)
        at, wrong, changed = DATA, [], 0
        for case, each in enumerate(scripts):
            patch = slice(PATCHES + PATCH * case, PATCHES + PATCH * (case + 1))
            flags = slice(at, at := at + 2 * len(each))
            changed += theirs.chip[patch] != noise[PATCH * case:PATCH * (case + 1)]
            if ours.chip[patch] != theirs.chip[patch] or ours.chip[flags] != theirs.chip[flags]:
                wrong.append(('memory ' if ours.chip[patch] != theirs.chip[patch] else 'flag ')
                             + words(*each).hex(' ', 4))
        self.assertFalse(wrong[:8], f'{len(wrong)} blits differ on {target}, seed {seed}')
        self.assertGreater(changed, CASES // 2)

    def test_ocs(self):
        for seed in range(ROUNDS):
            self.compare('a500', seed)

    def test_aga(self):
        for seed in range(ROUNDS):
            self.compare('a1200', 1000 + seed)
