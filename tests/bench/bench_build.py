"""How long builds take: the examples, --verify full, ten times the input, and refusals."""
import os
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from support import BLITC, EXAMPLES
from support.excess import EXCESSES

SCREEN = '''bitmap s(320, 256, planes: 4, layout: interleaved)
bitmap b(32, 32, planes: 4, layout: interleaved) = [x * y % 16 for y in 0..32 for x in 0..32]
'''
BOB = 'blit draw(x in -31..320, y in -31..256) { s[x, y] = b through b.mask }\n'


def lines(count, line):
    return ''.join(line(i) + '\n' for i in range(count))


# Each kind of input: its usual size, and its text at any size.
KINDS = {
    'constants': (2000, lambda n: lines(n, lambda i: f'const c{i} = {i} * 3')),
    'comment lines': (100000, lambda n: lines(n, lambda i: f'// line {i}')),
    'table elements, computed': (
        10000, lambda n: f'table t: i16 = [round(99 * sin(i)) for i in 0..{n}]'),
    'table elements, written out': (
        10000, lambda n: 'table t: u8 = [' + lines(n, lambda i: f'{i % 256},') + ']'),
    'bitmap rows': (256, lambda n: f'bitmap p(320, {n}, planes: 4) = '
                                   f'[(x ^ y) & 15 for y in 0..{n} for x in 0..320]'),
    'tables': (200, lambda n: lines(n, lambda i: f'table t{i}: u16 = [{i}, 1]')),
    'routines': (20, lambda n: SCREEN + lines(
        n, lambda i: f'blit r{i}(x in 0..288) {{ s[x, {i % 200}] = b through b.mask }}')),
    'constant blits in a routine': (200, lambda n: SCREEN + 'blit f() {' + lines(
        n, lambda i: f's[{i * 7 % 288}, {i % 224}] = b through b.mask') + '}'),
    'run-time blits in a routine': (20, lambda n: SCREEN + 'blit f(x in 0..64) {' + lines(
        n, lambda i: f's[x + {i * 7 % 224}, {i % 224}] = b through b.mask') + '}'),
    'calls in a routine': (100, lambda n: SCREEN + BOB + 'blit f(x in 0..64) {' + lines(
        n, lambda i: f'draw(x + {i * 7 % 224}, {i % 224})') + '}'),
    'copper writes': (1000, lambda n: 'copper c {' + lines(
        n, lambda i: f'COLOR[{i % 32}] = {i % 4093}') + '}'),
    'copper lists': (10, lambda n: lines(
        n, lambda i: f'copper c{i} {{ wait({50 + i}); COLOR00 = {i} }}')),
    'tests': (20, lambda n: SCREEN + BOB + lines(
        n, lambda i: f'test "{i}" {{ draw({i}, 0); expect s.pixel({i + 1}, 1) == 1 }}')),
    'errors': (1000, lambda n: lines(n, lambda i: f'const c{i} = unknown{i}')),
}


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    mebibytes: float


def measure(folder, *words, status=0, repeats=3):
    """The least of each figure. GNU time forks from a small process, which keeps the peak true."""
    costs = []
    for _ in range(repeats):
        start = time.perf_counter()
        process = subprocess.Popen(['time', '-q', '-f', '%M', '-o', 'peak', *words], cwd=folder,
                                   stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, ending, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(ending)
        if process.returncode != status:
            raise SystemExit(f'{words} ended with {process.returncode}')
        costs.append(Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime,
                          int((folder / 'peak').read_text()) / 1024))
    return Cost(*map(min, zip(*costs)))


def time_examples(folder):
    print('Building and verifying (target: typically under 100 ms, each under 1 s), beside the'
          ' time that m68k gcc -O2 takes over the C output:')
    for path in sorted(EXAMPLES.glob('*.blit')):
        ours = measure(folder, BLITC, 'check', path).seconds
        has_c = not subprocess.run([BLITC, 'build', path, '-o', 'a.c', '-o', 'a.h'], cwd=folder,
                                   capture_output=True).returncode
        peer = has_c and measure(folder, 'm68k-linux-gnu-gcc', '-O2', '-c', 'a.c').seconds
        print(f'  {path.name:28} {ours * 1000:5.0f} ms' + (f' {ours / peer:5.1f}x' if peer else ''))


def time_full_verification(folder):
    (folder / 'bob.blit').write_text(SCREEN + BOB)
    cost = measure(folder, BLITC, 'check', 'bob.blit', '--verify', 'full', repeats=1)
    print(f'--verify full on a clipped 32x32x4 bob, {351 * 287:,} positions: {cost.seconds:.1f} s'
          f' (target: under 5), on {cost.cpu_seconds / cost.seconds:.1f} of {os.cpu_count()} cores')


def time_scaling(folder):
    print('Ten times the input (target: at most 15 times the time and the memory):')
    for name, (usual, text) in KINDS.items():
        costs = []
        for count in (usual, 10 * usual):
            (folder / 'a.blit').write_text(text(count))
            costs.append(measure(folder, BLITC, 'check', 'a.blit', status=int(name == 'errors')))
        small, large = costs
        print(f'  {usual:7,} {name:30} {small.cpu_seconds * 1000:5.0f} ms:'
              f' time {large.cpu_seconds / small.cpu_seconds:4.1f}x,'
              f' memory {large.mebibytes / small.mebibytes:4.1f}x')


def time_refusals(folder):
    print('Refusals (target: within 2 s and 1024 MiB):')
    for name, (_, files) in EXCESSES.items():
        for path, text in files().items():
            (folder / path).write_text(text)
        cost = measure(folder, BLITC, 'check', 'main.blit', status=1, repeats=1)
        print(f'  {name:28} {cost.cpu_seconds:5.2f} s {cost.mebibytes:5.0f} MiB')


if __name__ == '__main__':
    with tempfile.TemporaryDirectory(prefix='blitc-bench.') as scratch:
        for part in (time_examples, time_full_verification, time_scaling, time_refusals):
            part(Path(scratch))
