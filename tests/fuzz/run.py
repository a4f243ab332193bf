"""Runs each libFuzzer program, fuzz_NAME, from the seeds in seeds/NAME, one on each core.

What a run learns is kept under the build folder, and so is each input that it finds at fault.
"""
import argparse
import concurrent.futures
import os
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent


def fuzz(name, build, seconds):
    corpus = build / 'corpus' / name
    corpus.mkdir(parents=True, exist_ok=True)
    seeds = HERE / 'seeds' / name
    command = [build / 'tests/fuzz' / f'fuzz_{name}', f'-max_total_time={seconds}', '-timeout=120',
               '-rss_limit_mb=4096', '-max_len=8192', '-entropic_scale_per_exec_time=1',
               f'-artifact_prefix={build}/{name}-', corpus]
    done = subprocess.run(command + [seeds] * seeds.is_dir(), cwd=corpus.parent,
                          capture_output=True, text=True, errors='replace')
    lines = done.stderr.splitlines()
    print(f'{name}: ' + '\n'.join(lines[-60:] if done.returncode else lines[-1:]), flush=True)
    return done.returncode == 0


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--build', type=Path, required=True)
    parser.add_argument('--seconds', type=int, required=True)
    parser.add_argument('only', nargs='?', default='', help='run those whose name holds this')
    options = parser.parse_args()
    names = [path.stem.removeprefix('fuzz_') for path in sorted(HERE.glob('fuzz_*.c'))
             if options.only in path.stem]
    with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
        build = options.build.resolve()
        results = list(pool.map(lambda name: fuzz(name, build, options.seconds), names))
    print(f'{sum(results)} passed, {results.count(False)} failed')
    return 0 if names and all(results) else 1


if __name__ == '__main__':
    sys.exit(main())
