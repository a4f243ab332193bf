"""Builds and verifies FireStorm graphs of 100,000 primitives, and of ten times that.

FireStorm has no other tool to stand beside, so the ratio is that of the two sizes.
"""
import os
import subprocess
import tempfile
from pathlib import Path

from support import BLITC, EXAMPLES

PRIMITIVES, JOBS = 100_000, 1_600
HEAD = '''target firestorm
bitmap a(320, 240, format: index8)
bitmap b(320, 240, format: index8)
bitmap out(320, 240, format: index8)
bitmap ship(16, 16, format: index4) = [(x ^ y) & 15 for y in 0..16 for x in 0..16]
const N = 1
'''
FOUR_JOBS = '''graph g() {
    job background { a = 1 }
    job draw after background { for i in 0..N { %s } }
    job hud { b = 0 }
    job final after draw, hud { out = a | b }
}'''
UNORDERED = '''graph g() {
    job fills { for i in 0..N / 4 { a[(i * 37) % 150, (i * 53) % 230, 8, 8] = i & 255 } }
    job sprites { for i in 0..N / 4 { sprite(a, ship, 160 + (i * 37) % 144, (i * 53) % 224) } }
    job lines {
        for i in 0..N / 4 { line(b, i % 300, i % 200, i % 300 + 19, i % 237, 3, blend: add) }
    }
    job sparks { for i in 0..N / 4 { particle(b, i % 320, i % 239, 40, size: 2, falloff: 60) } }
}'''
GRAPHS = [
    ('sprites by assignment', PRIMITIVES,
     FOUR_JOBS % 'a[(i * 37) % 304, (i * 53) % 224] = ship through ship.mask'),
    ('calls of sprite()', PRIMITIVES,
     FOUR_JOBS % 'sprite(a, ship, (i * 37) % 304, (i * 53) % 224)'),
    ('fills, lines, particles and sprites', PRIMITIVES, UNORDERED),
    ('jobs on one bitmap', JOBS,
     'graph g() { for i in 0..N { job j { a[i % 160 * 2, i / 160 * 2, 2, 2] = i & 255 } } }'),
]


def measure(folder, *words):
    """The processor time of a build in seconds, and its peak memory in MiB."""
    child = subprocess.Popen([BLITC, 'build', *words, '-o', 'out.fsb', '--quiet'], cwd=folder)
    _, child.returncode, usage = os.wait4(child.pid, 0)
    assert child.returncode == 0, words
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main():
    print('Targets: 100,000 primitives in under 2 s; ten times any input at 15 times the cost')
    with tempfile.TemporaryDirectory(prefix='blitc-bench.') as folder:
        for title, count, graph in GRAPHS:
            (Path(folder) / 'graph.blit').write_text(HEAD + graph)
            small, large = (measure(folder, 'graph.blit', f'-DN={n}') for n in (count, 10 * count))
            print(f'{count:,} {title}: {small[0]:.2f} s, {small[1]:.0f} MiB; ten times as many: '
                  f'{large[0] / small[0]:.1f} x the time, {large[1] / small[1]:.1f} x the memory')
        for name in 'jobs', 'split_screen', 'tempest', 'doom', 'mode7':
            print(f'{name}.blit: {measure(folder, EXAMPLES / f"{name}.blit")[0]:.2f} s')


if __name__ == '__main__':
    main()
