"""bitblt() and generated C beside Leptonica's pixRasterop, on unaligned one-bit blits."""
import subprocess
import tempfile
from pathlib import Path

from support import BLITC, ROOT

SIZES = {'small': (16, 16), 'medium': (100, 100), 'large': (1024, 768)}
TARGETS = {'bitblt()': 1.0, 'generated': 2.0}
# By X11's numbers. Number 5 changes nothing.
RULES = {0: '0', 1: 'old & S', 2: '~old & S', 3: 'S', 4: 'old & ~S', 6: 'old ^ S', 7: 'old | S',
         8: '~(old | S)', 9: 'old ^ ~S', 10: '~old', 11: '~old | S', 12: '~S', 13: 'old | ~S',
         14: '~(old & S)', 15: '1'}
ROWS = {'copy': [3], 'xor': [6], 'other source rules': [1, 2, 4, 7, 8, 9, 11, 12, 13, 14],
        'clear, set, invert': [0, 10, 15]}


def program() -> str:
    """Sources can change and places can be anywhere, so all three must load, shift and clip."""
    text = 'target portable\nbitmap page(1152, 800, planes: 1)\n'
    for name, (width, height) in SIZES.items():
        text += f'bitmap {name}({width}, {height}, planes: 1)\n'
        for rule, value in RULES.items():
            text += (f'blit {name}_{rule}(x in -{width}..1152, y in -{height}..800) '
                     f'{{ page[x, y, {width}, {height}] = {value.replace("S", name)} }}\n')
    return text


def measure(folder: Path) -> str:
    (folder / 'timed.blit').write_text(program())
    (folder / 'cases.inc').write_text(
        ''.join(f'CASE({name}, {rule})\n' for name in SIZES for rule in RULES))
    portable = ROOT / 'runtime/portable'
    build = [BLITC, 'build', 'timed.blit', '-o', 'timed.c', '-o', 'timed.h', '--quiet']
    compile_ = ['gcc', '-O2', '-I.', '-I', portable, ROOT / 'tests/bench/bitblt_timing.target.c',
                'timed.c', portable / 'bitblt.c', '-llept']
    for command in (build, compile_):
        subprocess.run(command, cwd=folder, check=True)
    return subprocess.run([folder / 'a.out'], check=True, capture_output=True, text=True).stdout


def verdict(ratio: float, target: float) -> str:
    return f'{ratio:.2f}x (target {target:.0f}x{"" if ratio >= target else ", MISSED"})'


def main() -> None:
    with tempfile.TemporaryDirectory(prefix='blitc-bench.') as folder:
        lines = measure(Path(folder)).splitlines()
    ratios = {(size, int(rule)): [float(peer) / float(time) for time in times]
              for size, rule, peer, *times in map(str.split, lines)}
    print('times as fast as pixRasterop; of several rules, the worst')
    for size in (f'{width}x{height}' for width, height in SIZES.values()):
        for row, rules in ROWS.items():
            worst = map(min, zip(*(ratios[size, rule] for rule in rules)))
            print(f'{size:>8} {row:<18}', *(f'  {name} {verdict(ratio, target)}' for ratio,
                                            (name, target) in zip(worst, TARGETS.items())))


if __name__ == '__main__':
    main()
