"""CPU seconds to plan, assemble and prove each routine of the table in docs/c2p.md.

There is no other c2p generator to run beside it, so the target is a plain time.
"""
import resource
import subprocess
import tempfile
from pathlib import Path

from support import BLITC

TARGET_SECONDS = 2
HAM12 = 'mode: ham6, bits: "r3g3b3b3 r0g0b0b0 r2g2b2b2 r1g1b1b1"'
ROUTINES = [('a4000_040', '320, 256, planes: 8'), ('a1200_060', '320, 256, planes: 8'),
            *(('a1200_030', f'320, 256, planes: {planes}') for planes in (8, 6, 5, 4)),
            ('a1200_030', '160, 256, planes: 8, pixel: (2, 1)'),
            ('a1200_030', '320, 256, planes: 8, using: both'),
            ('a1200_030', f'320, 192, {HAM12}'), ('a500', f'320, 192, {HAM12}'),
            ('a1200_030', '320, 192, mode: ham8, format: rgb565'),
            ('a1200_030', '320, 192, mode: ham8, format: argb8888')]


def seconds_used():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


with tempfile.TemporaryDirectory(prefix='blitc-bench.') as scratch:
    source = Path(scratch) / 'c2p.blit'
    for target, arguments in ROUTINES:
        source.write_text(f'target {target}\nc2p convert({arguments})\n')
        before = seconds_used()
        subprocess.run([BLITC, 'check', source, '--quiet'], check=True)
        print(f'{seconds_used() - before:.2f} s (target {TARGET_SECONDS})  {target}: {arguments}')
