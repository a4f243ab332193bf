"""Headless Chromium, driven through chromedriver's WebDriver protocol."""
import base64
import json
import os
import re
import shutil
import subprocess
import tempfile
import urllib.request

FLAGS = ['--headless', '--disable-gpu', '--disable-quic', '--no-first-run', '--disable-sync',
         '--disable-background-networking', '--disable-component-update',
         '--window-size=1500,1500']


class Browser:
    def __init__(self):
        chromium = shutil.which('chromium')
        assert chromium, 'chromium is not installed'
        self.folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.driver = subprocess.Popen(['chromedriver', '--port=0'], stdout=subprocess.PIPE,
                                       text=True)
        self.opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        flags = FLAGS + [f'--user-data-dir={self.folder.name}']
        flags += ['--no-sandbox'] if os.geteuid() == 0 else []
        wanted = {'goog:chromeOptions': {'binary': chromium, 'args': flags},
                  'goog:loggingPrefs': {'browser': 'ALL'}}
        try:
            ports = (re.search(r'successfully on port (\d+)', line) for line in self.driver.stdout)
            self.address = f'http://127.0.0.1:{next(filter(None, ports))[1]}/session'
            session = self.ask('', {'capabilities': {'alwaysMatch': wanted}})
            self.address += '/' + session['sessionId']
            self.ask('/timeouts', {'implicit': 30000})
        except BaseException:
            self.stop_driver()
            raise

    def stop_driver(self):
        self.driver.terminate()
        self.driver.communicate()
        self.folder.cleanup()

    def close(self):
        try:
            self.ask('', method='DELETE')
        finally:
            self.stop_driver()

    def ask(self, path, body=None, method=None):
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(self.address + path, data, method=method)
        with self.opener.open(request) as reply:
            return json.load(reply)['value']

    def open(self, path):
        self.ask('/url', {'url': path.as_uri()})

    def evaluate(self, expression):
        return self.ask('/execute/sync', {'script': f'return {expression}', 'args': []})

    def text(self, selector):
        return self.evaluate(f'document.querySelector({json.dumps(selector)}).innerText')

    def count(self, selector):
        return self.evaluate(f'document.querySelectorAll({json.dumps(selector)}).length')

    def wait_for(self, selector):
        self.ask('/element', {'using': 'css selector', 'value': selector})

    def point(self, selector, x, y, click=False):
        """Moves the mouse to an offset from the element's top left corner."""
        element = f'document.querySelector({json.dumps(selector)})'
        box = self.evaluate(f'{element}.getBoundingClientRect()')
        actions = [{'type': 'pointerMove', 'x': round(box['x'] + x), 'y': round(box['y'] + y)}]
        actions += [{'type': kind, 'button': 0} for kind in ('pointerDown', 'pointerUp') if click]
        self.ask('/actions', {'actions': [{'type': 'pointer', 'id': 'mouse', 'actions': actions}]})

    def press(self, key):
        actions = [{'type': 'keyDown', 'value': key}, {'type': 'keyUp', 'value': key}]
        self.ask('/actions', {'actions': [{'type': 'key', 'id': 'keys', 'actions': actions}]})

    def errors(self):
        return [entry['message'] for entry in self.ask('/se/log', {'type': 'browser'})
                if entry['level'] == 'SEVERE']

    def screenshot(self):
        return base64.b64decode(self.ask('/screenshot'))
