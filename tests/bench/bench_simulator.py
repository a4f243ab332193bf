"""Frames a second of the simulator, beside FS-UAE in cycle-exact warp mode.

Both run one program: five planes, a copper colour on each line, and a blit, while the CPU polls.
The simulator draws and checks every frame.
Each figure is the difference between a long and a short run, so start-up does not count. It is by
CPU time, which a busy machine disturbs least, and FS-UAE is not charged for its video thread.
"""
import resource
import sys
from pathlib import Path

sys.path[:0] = [str(Path(__file__).resolve().parents[1] / folder) for folder in ('', 'chipset')]

from support import uae
from witness import DATA, Witnessed, pointer, words

TARGET_RATIO, SHORT, LONG, TRIES = 3, 50, 1050, 3
LOADS = {'320x256 bits copied in each frame': 0, 'all five planes copied without a pause': 1}
SOURCE, SCREEN, PLANE = 0x10000, 0x30000, 40 * 256

PROGRAM = f"""
        move.l #DATA,0x80(%a6)
        move.w #0x83c0,0x96(%a6)
        move.l #0x09f00000,0x40(%a6)
        move.l #-1,0x44(%a6)
        move.l #0,0x64(%a6)
        move.w #FRAMES,%d7
copy:   move.l #{SOURCE},0x50(%a6)
        move.l #{SCREEN},0x54(%a6)
        move.w #((128+512*BUSY)<<6)+40,0x58(%a6)
poll:   btst #5,0x1f(%a6)
        beq.s 1f
        move.w #0x20,0x9c(%a6)
        subq.w #1,%d7
        .ifeq BUSY
        bne.s copy
        .endif
        bne.s 1f
        rts
1:      .if BUSY
        btst #6,2(%a6)
        beq.s copy
        .endif
        bra.s poll
"""


def data():
    copper = [0x8e, 0x2c81, 0x90, 0x2cc1, 0x92, 0x38, 0x94, 0xd0,
              0x100, 0x5200, 0x102, 0, 0x108, 0, 0x10a, 0]
    for plane in range(5):
        copper += pointer(0xe0 + 4 * plane, SCREEN + PLANE * plane)
    for number in range(32):
        copper += [0x180 + 2 * number, number * 0x123 & 0xfff]
    for line in range(44, 300):
        copper += [0xffdf, 0xfffe] * (line == 256) + [line << 8 | 0x11, 0xfffe, 0x180, line * 7]
    pattern = bytes(at * at >> 3 & 0xff for at in range(5 * PLANE))
    return words(*copper, 0xffff, 0xfffe).ljust(SOURCE - DATA, b'\0') + pattern


def our_seconds(case, image):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    assert not case.simulate('a500', image).hazards
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def frame_rates(case, images):
    """Ours and theirs, taken in turn, from the best of several tries."""
    tries = [[(our_seconds(case, image), uae.run(image).seconds) for _ in range(TRIES)]
             for image in images]
    short, long = ([min(side) for side in zip(*pairs)] for pairs in tries)
    return [(LONG - SHORT) / (end - start) for start, end in zip(short, long)]


def main():
    case = Witnessed()
    case.setUp()
    for load, is_busy in LOADS.items():
        images = [case.image(f'FRAMES = {frames}\nBUSY = {is_busy}\n{PROGRAM}', data())
                  for frames in (SHORT, LONG)]
        ours, theirs = frame_rates(case, images)
        print(f'simulator, {load}: {ours:.0f} frames a second, FS-UAE {theirs:.0f}: '
              f'{ours / theirs:.2f} times (target {TARGET_RATIO})')
    case.doCleanups()


if __name__ == '__main__':
    main()
