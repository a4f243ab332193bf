"""Runs the tests, on every core. A test is added by dropping a file in under tests/:

  test_*.c    a cmocka program
  test_*.py   unittest cases
  NAME.expected, beside NAME.blit, NAME.s or the like: what blitc prints (see support/golden.py)
"""
import argparse
import concurrent.futures
import os
import re
import subprocess
import sys
import time
from pathlib import Path

TESTS = Path(__file__).resolve().parent
TIME_LIMIT = 1800


def run_program(command):
    try:
        done = subprocess.run(command, cwd=TESTS.parent, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, timeout=TIME_LIMIT)
    except (OSError, subprocess.TimeoutExpired) as error:
        return 1, str(error)
    return done.returncode, done.stdout.decode(errors='replace')


def tally(status, output, total, failed):
    """A crash, a skip or a file with no tests is a failure too."""
    if total == 0 or status != 0:
        failed = max(failed, 1)
    return max(total - failed, 0), failed, output


def run_cmocka(path, build):
    status, output = run_program([str(build / path.relative_to(TESTS.parent).with_suffix(''))])
    total = output.count('[ RUN      ]')
    return tally(status, output, total, total - output.count('[       OK ]'))


def run_unittest(path, _build):
    status, output = run_program([sys.executable, '-m', 'unittest', 'discover', '-s',
                                  str(path.parent), '-p', path.name])
    total = sum(int(count) for count in re.findall(r'^Ran (\d+) test', output, re.M))
    failed = sum(int(count) for count in re.findall(r'(?:failures|errors|skipped)=(\d+)', output))
    return tally(status, output, total, failed)


def run_golden(path, _build):
    from support import golden
    difference = golden.compare(path)
    return (0, 1, difference) if difference else (1, 0, '')


def timed(runner, path, build):
    start = time.monotonic()
    return (*runner(path, build), time.monotonic() - start)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--build', type=Path, default=Path('build'))
    parser.add_argument('--update', action='store_true', help='rewrite the .expected files')
    parser.add_argument('only', nargs='?', default='', help='run the tests whose path holds this')
    options = parser.parse_args()
    build = options.build.resolve()
    os.environ.update(BLITC_BUILD=str(build), PYTHONPATH=str(TESTS), PYTHONDONTWRITEBYTECODE='1')
    os.environ.update(ASAN_OPTIONS='exitcode=99', UBSAN_OPTIONS='exitcode=99:print_stacktrace=1')
    if options.update:
        os.environ['BLITC_UPDATE_GOLDEN'] = '1'
    kinds = {'test_*.py': run_unittest, 'test_*.c': run_cmocka, '*.expected': run_golden}
    jobs = [(runner, path) for pattern, runner in kinds.items()
            for path in sorted(TESTS.rglob(pattern))
            if options.only in str(path.relative_to(TESTS.parent))]
    passed = failed = 0
    # One more than the cores, since a test that waits for FS-UAE leaves its core idle.
    with concurrent.futures.ThreadPoolExecutor(os.cpu_count() + 1) as pool:
        results = pool.map(lambda job: timed(*job, build), jobs)
        for (runner, path), (good, bad, output, seconds) in zip(jobs, results):
            passed, failed = passed + good, failed + bad
            name = path.relative_to(TESTS.parent)
            if bad:
                print(f'FAIL {name}\n{output}', flush=True)
            elif runner is not run_golden:
                print(f'ok   {name} ({good} in {seconds:.1f} s)', flush=True)
    print(f'{passed} passed, {failed} failed')
    return 1 if failed or not passed else 0


if __name__ == '__main__':
    sys.exit(main())
