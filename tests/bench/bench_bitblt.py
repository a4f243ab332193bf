"""bitblt() and generated C beside Leptonica's pixRasterop, on unaligned one-bit blits."""
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from support import BLITC, ROOT

SIZES = {'small': (16, 16), 'medium': (100, 100), 'large': (1024, 768)}
BITBLT_TARGET, GENERATED_TARGET = 1.0, 2.0


def program() -> str:
    """Sources can change and places can be anywhere, so all three must load, shift and clip."""
    text = 'target portable\nbitmap page(1152, 800, planes: 1)\n'
    for name, (width, height) in SIZES.items():
        text += f'bitmap {name}({width}, {height}, planes: 1)\n'
        for rule, sign in (('copy', '='), ('xor', '^=')):
            text += (f'blit {rule}_{name}(x in -{width}..1152, y in -{height}..800) '
                     f'{{ page[x, y] {sign} {name} }}\n')
    return text


def measure(folder: Path) -> str:
    (folder / 'timed.blit').write_text(program())
    portable = ROOT / 'runtime/portable'
    for command in ([BLITC, 'build', 'timed.blit', '-o', 'timed.c', '-o', 'timed.h', '--no-verify', '--quiet'],
                    ['gcc', '-O2', '-I.', '-I', portable, ROOT / 'tests/bench/bitblt_timing.target.c',
                     'timed.c', portable / 'bitblt.c', '-llept']):
        subprocess.run(command, cwd=folder, check=True)
    return subprocess.run([folder / 'a.out'], check=True, capture_output=True, text=True).stdout


def verdict(ratio: float, target: float) -> str:
    return f'{ratio:.2f}x (target {target:.0f}x{"" if ratio >= target else ", MISSED"})'


def main() -> None:
    with tempfile.TemporaryDirectory(prefix='blitc-bench.') as folder:
        lines = measure(Path(folder)).splitlines()
    for size, rule, *times in map(str.split, lines):
        peer, general, generated = map(float, times)
        print(f'{size:>8} {rule:<4}  pixRasterop {peer:8.0f} ns   '
              f'bitblt() {verdict(peer / general, BITBLT_TARGET)}   '
              f'generated {verdict(peer / generated, GENERATED_TARGET)}')


if __name__ == '__main__':
    main()
