"""Golden tests. NAME.expected holds what blitc prints, and its exit status, for the input NAME.*.

The command is `blitc check NAME.blit`, unless a comment in the input's first line says
`run: WORDS`, in which {} stands for the input and {out} for a scratch folder. In the expected
text, {n} stands for any number: a figure that the test is not about.
"""
import difflib
import os
import re
import shlex
import subprocess
import tempfile

from support import BLITC


def transcript(source):
    given = re.search(r'run: (.*)', source.read_text(errors='replace').partition('\n')[0])
    with tempfile.TemporaryDirectory(prefix='blitc-test.') as scratch:
        words = [word.replace('{}', source.name).replace('{out}', scratch)
                 for word in shlex.split(given[1] if given else 'check {}')]
        done = subprocess.run([str(BLITC), *words], cwd=source.parent, capture_output=True,
                              text=True, errors='replace', timeout=300)
        return (done.stderr + done.stdout).replace(scratch, '{out}') + f'exit {done.returncode}\n'


def compare(expected):
    """Returns the difference, which is empty when there is none."""
    sources = sorted(set(expected.parent.glob(expected.stem + '.*')) - {expected})
    if not sources:
        return 'no input lies beside it'
    actual = transcript(next((path for path in sources if path.suffix == '.blit'), sources[0]))
    if not re.search(r'exit [012]\n$', actual):
        return actual  # a crash is never what is expected
    if re.fullmatch(r'\d+'.join(map(re.escape, expected.read_text().split('{n}'))), actual):
        return ''
    if os.environ.get('BLITC_UPDATE_GOLDEN'):
        expected.write_text(actual)
    return ''.join(difflib.unified_diff(expected.read_text().splitlines(True),
                                        actual.splitlines(True), 'expected', 'actual'))
