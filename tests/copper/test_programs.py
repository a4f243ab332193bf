"""A random program is verified, or else refused by the compiler before the simulator finds out."""
import os
import re
from pathlib import Path

from programs import Program
from support import Case

MODES = Path(__file__).parent / 'modes'
COUNT = int(os.environ.get('BLITC_COPPER_PROGRAMS', '40'))
REFUSALS = ('too late for the (first pixel|bitplane fetch)|too far right|sprite-slots|too few are'
            '|while it loops|one line a turn')


class Programs(Case):
    def test_random_programs(self):
        verified = 0
        for seed in range(COUNT):
            program = Program(seed)
            self.write('a.blit', str(program))
            done = self.blitc('check', 'a.blit', '--target', program.target, '-I', MODES,
                              status=None)
            verified += done.returncode == 0
            with self.subTest(seed=seed):
                self.assertIn(done.returncode, (0, 1), done.stderr)
                self.assertNotRegex(done.stderr, 'fetch-race|stale-pointer')
                for error in re.findall(': error: .*', done.stderr):
                    self.assertRegex(error, REFUSALS)
        self.assertGreater(verified, COUNT * 2 // 3)
