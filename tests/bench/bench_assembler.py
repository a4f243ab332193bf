"""The assembler's time and memory on 100,000 dc.w lines, beside vasm or GNU as.

Set VASM to the path of vasmm68k_mot to compare with it. The target is stated against vasm.
"""
import os
import random
import subprocess
import tempfile
from pathlib import Path

from support import BLITC

LINES, TRIES, TARGET_RATIO, GROWTH_LIMIT = 100_000, 7, 2, 15


def data_lines(count: int) -> str:
    words = random.Random(1).randbytes(4 * count).hex()
    return ''.join(f'\tdc.w\t${words[at:at + 4]},${words[at + 4:at + 8]}\n'
                   for at in range(0, 8 * count, 8))


def code_lines(count: int) -> str:
    return ''.join(f'l{i}\tmove.w\t2(a0),d0\n\tadd.l\td0,(a1)+\n\tlea\tl{i + 1}(pc),a0\n'
                   f'\tbne.s\tl{i}\n' for i in range(count // 4)) + f'l{count // 4}\n'


def measure(command: list[str], folder: str) -> tuple[float, float]:
    """The least processor time in seconds, and the peak memory in MiB."""
    times = []
    for _ in range(TRIES):
        child = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = status
        assert status == 0, command
        times.append(usage.ru_utime + usage.ru_stime)
    # A child of this script would count the script's own memory, so GNU time starts it.
    peak = subprocess.run(['time', '-f', '%M', *command], cwd=folder, capture_output=True,
                          check=True)
    return min(times), int(peak.stderr.split()[-1]) / 1024


def main() -> None:
    vasm = os.environ.get('VASM')
    name = 'vasm' if vasm else 'GNU as'
    peer = ([os.path.abspath(vasm), '-quiet', '-no-opt', '-Fbin'] if vasm
            else ['m68k-linux-gnu-as', '--mri']) + ['-o', 'peer.out', 'in.s']
    ours = [str(BLITC.resolve()), 'asm', 'in.s', '-o', 'out.bin', '--quiet']
    with tempfile.TemporaryDirectory(prefix='blitc-bench.') as folder:
        for kind, lines in (('dc.w lines', data_lines), ('instructions', code_lines)):
            Path(folder, 'in.s').write_text(lines(LINES))
            (time, memory), (peer_time, peer_memory) = measure(ours, folder), measure(peer, folder)
            has_target = vasm and lines is data_lines
            print(f'assembler, {LINES:,} {kind}: {time:.3f} s and {memory:.0f} MiB; '
                  f'{name} {peer_time:.3f} s and {peer_memory:.0f} MiB; '
                  f'{peer_time / time:.1f} times as fast'
                  + (f' (target: {TARGET_RATIO}, in less memory)' if has_target else ''))
            Path(folder, 'in.s').write_text(lines(10 * LINES))
            large_time, large_memory = measure(ours, folder)
            print(f'assembler, ten times the {kind}: {large_time / time:.1f} times the time and '
                  f'{large_memory / memory:.1f} times the memory '
                  f'(target: at most {GROWTH_LIMIT})')


if __name__ == '__main__':
    main()
