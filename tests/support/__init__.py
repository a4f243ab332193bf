"""What the Python tests share: running blitc in a scratch folder, and reading its pictures."""
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get('BLITC_BUILD', ROOT / 'build'))
BLITC = BUILD / 'blitc'
EXAMPLES = ROOT / 'examples'


def read_png(path):
    """Returns (width, height, RGB bytes), decoded by netpbm and not by the code under test."""
    image = subprocess.run(['pngtopnm', str(path)], capture_output=True, check=True).stdout
    for command in (['ppmtoppm'], ['pamdepth', '255']):
        image = subprocess.run(command, input=image, capture_output=True, check=True).stdout
    header = re.match(rb'P6\s(\d+)\s(\d+)\s255\s', image)
    return int(header[1]), int(header[2]), image[header.end():]


class Case(unittest.TestCase):
    """A test with a scratch folder, self.folder, in which its commands run."""

    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix='blitc-test.')
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name, contents):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return path

    def read(self, name):
        return (self.folder / name).read_bytes()

    def command(self, *words, status=0, **options):
        """Runs a program and asserts its exit status, unless that is None."""
        done = subprocess.run([str(word) for word in words], cwd=self.folder, capture_output=True,
                              text=True, errors='replace', **options)
        if status is not None:
            self.assertEqual(done.returncode, status, f'{words}\n{done.stdout}{done.stderr}')
        return done

    def blitc(self, *words, **options):
        return self.command(BLITC, *words, **options)
