"""Builds and verifies FireStorm graphs of 100,000 primitives, and of ten times that."""
import os
import subprocess
import tempfile
from pathlib import Path

BLITC = Path(os.environ.get('BLITC_BUILD', 'build')).resolve() / 'blitc'

HEAD = '''target firestorm
bitmap a(320, 240, format: index8)
bitmap b(320, 240, format: index8)
bitmap out(320, 240, format: index8)
bitmap ship(16, 16, format: index4) = [(x ^ y) & 15 for y in 0..16 for x in 0..16]
const N = 100000
'''
GRAPHS = {
    '16x16 sprites in a graph of four jobs': '''graph g() {
        job background { a = 1 }
        job sprites after background { for i in 0..N { a[(i * 37) % 304, (i * 53) % 224] = ship through ship.mask } }
        job hud { b = 0 }
        job final after sprites, hud { out = a | b }
    }''',
    'fills, lines, particles and sprites, unordered': '''graph g() {
        job fills { for i in 0..N / 4 { a[(i * 37) % 150, (i * 53) % 230, 8, 8] = i & 255 } }
        job sprites { for i in 0..N / 4 { sprite(a, ship, 160 + (i * 37) % 144, (i * 53) % 224) } }
        job lines { for i in 0..N / 4 { line(b, i % 300, i % 200, i % 300 + 19, i % 200 + i % 37, 3, blend: add) } }
        job sparks { for i in 0..N / 4 { particle(b, i % 320, i % 239, 40, size: 2, falloff: 60) } }
    }''',
}


def measure(folder: str, count: int) -> tuple[float, float]:
    """CPU seconds and peak megabytes."""
    process = subprocess.Popen([BLITC, 'build', 'graph.blit', '-D', f'N={count}', '-o', 'graph.fsb', '--quiet'], cwd=folder)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f'the build of {count} primitives failed')
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main() -> None:
    for title, graph in GRAPHS.items():
        with tempfile.TemporaryDirectory(prefix='blitc-bench.') as folder:
            (Path(folder) / 'graph.blit').write_text(HEAD + graph)
            small, large = measure(folder, 100000), measure(folder, 1000000)
        print(f'FireStorm, {title}: 100,000 in {small[0]:.2f} s of CPU (target: under 2) and {small[1]:.0f} MB; '
              f'ten times that in {large[0] / small[0]:.1f} times the time and {large[1] / small[1]:.1f} times the memory (target: at most 15)')


if __name__ == '__main__':
    main()
