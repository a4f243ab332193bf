"""Runs each bench_*.py in turn, alone on the machine. Each prints figures and targets."""
import argparse
import os
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--build', type=Path, default=Path('build'))
    parser.add_argument('only', nargs='?', default='', help='run those whose name holds this')
    options = parser.parse_args()
    environment = dict(os.environ, BLITC_BUILD=str(options.build.resolve()),
                       PYTHONPATH=str(HERE.parent), PYTHONDONTWRITEBYTECODE='1')
    broken = 0
    for script in sorted(HERE.glob('bench_*.py')):
        if options.only in script.name:
            print(f'== {script.stem}', flush=True)
            broken += subprocess.run([sys.executable, script], env=environment).returncode != 0
    return 1 if broken else 0


if __name__ == '__main__':
    sys.exit(main())
