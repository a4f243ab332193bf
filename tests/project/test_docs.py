"""Every snippet of the docs compiles, every command shown runs, and every link leads on.

A ```blit block is a whole program. If it starts with `// NAME.blit` it is saved under that name,
for the ```console blocks after it, in which each `$ blitc` line is run and must print what follows.
"""
import re
import shlex
import shutil

from support import EXAMPLES, ROOT, Case

PAGES = sorted(path for path in ROOT.rglob('*.md') if path.relative_to(ROOT).parts[0] != 'build')


def anchors(page):
    headings = re.findall(r'^#+ (.*)', page.read_text(), re.M)
    return {re.sub(r'[^\w\- ]', '', text).lower().replace(' ', '-') for text in headings}


class Docs(Case):
    def run_commands(self, text):
        for command, shown in re.findall(r'^\$ blitc (.*)\n((?:[^$].*\n)*)', text, re.M):
            done = self.blitc(*shlex.split(command), status=None)
            self.assertEqual(done.returncode, int(': error: ' in shown), done.stderr)
            pattern = '.*'.join(re.escape(part.strip()) for part in shown.split('...'))
            if shown:
                self.assertRegex((done.stderr + done.stdout).strip(), f'(?s)^{pattern}$')

    def test_snippets(self):
        shutil.copytree(EXAMPLES, self.folder, dirs_exist_ok=True)
        count = 0
        for page in PAGES:
            for kind, text in re.findall(r'^```(\w*)\n(.*?)^```', page.read_text(), re.M | re.S):
                with self.subTest(page=page.name, start=text[:80]):
                    name = re.match(r'// (\w+\.blit)', text)
                    if kind == 'blit':
                        self.blitc('check', self.write(name[1] if name else 'snippet.blit', text))
                        count += 1
                    elif kind == 'console':
                        self.run_commands(text)
        self.assertGreater(count, 20)

    def test_links(self):
        for page in PAGES:
            prose = re.sub(r'^```.*?^```|`[^`\n]*`', '', page.read_text(), flags=re.M | re.S)
            for path, anchor in re.findall(r'\]\((?!http)([^)#]*)#?([^)]*)\)', prose):
                with self.subTest(page=page.name, link=f'{path}#{anchor}'):
                    goal = page.parent / path if path else page
                    self.assertTrue(goal.exists())
                    self.assertTrue(not anchor or anchor in anchors(goal))
