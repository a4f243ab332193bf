"""Input past each stated limit is refused with a position. `make bench` times the refusals."""
from support import Case
from support.excess import EXCESSES


class Limits(Case):
    def test_each_limit(self):
        for name, (message, files) in EXCESSES.items():
            with self.subTest(name):
                for path, text in files().items():
                    self.write(path, text)
                report = self.blitc('check', 'main.blit', status=1).stderr
                self.assertRegex(report, r'^\w+\.blit:\d+:\d+: error: .*' + message)
                self.assertLess(len(report), 4000)
