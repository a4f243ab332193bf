"""FS-UAE as an independent witness: no X, no GL and no Commodore ROM.

    run = uae.run(binary=code, org=0x2000, screenshot=True)    # or exe= or adf=; bytes or a Path
    run.chip[address]                                          # chip RAM as the program left it
    uae.assert_same_picture(run.screen.window(), read_png('view.png'))

A binary is copied to `org` by a generated ROM, and called in supervisor mode with DMA and
interrupts off and the stack below it; RTS ends the run. That takes 0.2 s and is repeatable.
An executable is run by the built-in AROS ROM, and ends the run by returning. A disk is booted by
AROS. Any program can end the run with QUIT. One that never ends is watched with `until`.
Hold a picture for four frames before the end: FS-UAE does not show every frame.
"""
import functools
import os
import struct
import subprocess
import tempfile
import time
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Optional, Union

Picture = tuple[int, int, bytes]  # width, height and RGB, as support.read_png gives
Program = Union[bytes, Path, None]

QUIT = bytes.fromhex('4878000d 4eb900f0ff60 60fe')  # pea 13; jsr $f0ff60; bra *
FAST_RAM_ADDRESS = 0x200000
ROM_SIZE = 0x80000
POLL_SECONDS = 0.02

# What `target=` sets, for each PAL profile. NAME_ntsc adds NTSC.
TARGETS: dict[str, dict[str, object]] = {
    'a500': {'amiga_model': 'A500'},
    'a600': {'amiga_model': 'A600', 'chip_memory': 1024},
    'a1200': {'amiga_model': 'A1200'},
    'a1200_030': {'amiga_model': 'A1200', 'cpu': '68030', 'fast_memory': 8192},
    'a4000_040': {'amiga_model': 'A1200', 'cpu': '68040-NOMMU', 'fast_memory': 8192},
    'a1200_060': {'amiga_model': 'A1200', 'cpu': '68060-NOMMU', 'fast_memory': 8192},
}


class Screenshot:
    """752x572 pixels: two for each lores pixel, and two rows for each line."""
    WIDTH, HEIGHT = 752, 572
    FILE_SIZE = 54 + WIDTH * HEIGHT * 3
    FIRST_COLUMN = 0x81 - 37

    def __init__(self, bmp: bytes, is_ntsc: bool):
        self.pixels = bmp[54:]  # blue first, bottom row first
        self.first_line = 21 if is_ntsc else 26

    def window(self, width: int = 320, height: int = 256, column: int = 0x81, line: int = 0x2c,
               hires: bool = False, interlaced: bool = False) -> Picture:
        """Crops at a DIWSTRT position. The size is in lores pixels, or else in hires ones."""
        step = 1 if hires else 2
        left, top = 2 * (column - self.FIRST_COLUMN), 2 * (line - self.first_line)
        rows = range(top, top + height) if interlaced else range(top, top + 2 * height, 2)
        assert 0 <= left <= self.WIDTH - width * step and 0 <= top and rows[-1] < self.HEIGHT, \
            'the window reaches outside the screenshot'
        starts = (((self.HEIGHT - 1 - y) * self.WIDTH + left) * 3 for y in rows)
        cropped = b''.join(self.pixels[start:start + width * step * 3] for start in starts)
        rgb = bytearray(width * height * 3)
        for part in range(3):
            rgb[part::3] = cropped[2 - part::3 * step]
        return width, height, bytes(rgb)

    def whole(self) -> Picture:
        return self.window(self.WIDTH, self.HEIGHT, self.FIRST_COLUMN, self.first_line, True, True)


@dataclass
class Run:
    ended: bool  # by itself, and not through `until`
    chip: bytes  # empty unless it ended
    files: dict[str, bytes]  # an executable's current directory; its output is in stdout.txt
    screen: Optional[Screenshot]
    seconds: float  # CPU time of the emulation, without that of the thread that shows its frames


def sample_super_hires(picture: Picture) -> Picture:
    """Keeps the pixels of a super-hires picture that a screenshot shows."""
    width, height, pixels = picture
    rgb = bytearray(len(pixels) // 2)
    for part in range(3):
        rgb[part::3] = pixels[part::6]
    return width // 2, height, bytes(rgb)


def picture_difference(first: Picture, second: Picture) -> str:
    """Empty if there is none."""
    if first[:2] != second[:2]:
        return f'the sizes differ: {first[:2]} and {second[:2]}'
    if first[2] == second[2]:
        return ''
    wrong = [at for at in range(0, len(first[2]), 3) if first[2][at:at + 3] != second[2][at:at + 3]]
    at = wrong[0]
    y, x = divmod(at // 3, first[0])
    return (f'{len(wrong)} pixels differ, the first at ({x}, {y}):'
            f' #{first[2][at:at + 3].hex()} and #{second[2][at:at + 3].hex()}')


def assert_same_picture(first: Picture, second: Picture) -> None:
    difference = picture_difference(first, second)
    if difference:
        raise AssertionError(difference)


def write_png(path: Path, picture: Picture) -> None:
    """For looking at a failure."""
    image = b'P6 %d %d 255\n' % picture[:2] + picture[2]
    Path(path).write_bytes(subprocess.run(['pnmtopng'], input=image, capture_output=True,
                                          check=True).stdout)


def _longs(*values: int) -> bytes:
    return struct.pack(f'>{len(values)}I', *values)


def _rom(code: bytes, org: int, has_fast_ram: bool) -> bytes:
    """After an exception, $100 holds 'TRAP' and $104 the stack frame."""
    assert org % 2 == 0 and org >= 0x800 and 0 < len(code) <= ROM_SIZE - 0x210
    rom = bytes.fromhex('11144ef9 00f80008'                   # reset: jmp $f80008
                        '13fc000300bfe201 13fc000200bfe001'   # CIA-A: overlay off
                        '33fc800000dff02a')                   # VPOSW: long frames
    if has_fast_ram:
        rom += bytes.fromhex('13fc000000e8004a 13fc002000e80048')  # autoconfig at $200000
    rom += bytes.fromhex('4ff9') + _longs(org)                # lea org,sp
    rom += bytes.fromhex('41f80008 703d 20fc00f80100 51c8fff8')  # vectors 2..63 = $f80100
    rom += bytes.fromhex('41f900f80200 224f 203c') + _longs((len(code) + 3) // 4)
    rom += bytes.fromhex('22d8 5380 66fa 4e97') + QUIT        # copy; jsr (sp); quit
    rom = rom.ljust(0x100, b'\0')
    rom += bytes.fromhex('46fc2700 41f80100 20fc') + b'TRAP' + bytes.fromhex('20df' * 4) + QUIT
    rom = (rom.ljust(0x200, b'\0') + code).ljust(ROM_SIZE - 16, b'\0')
    return rom + struct.pack('>8H', *range(24, 32))           # the 68000's autovector numbers


def _executable(code: bytes) -> bytes:
    code += bytes(-len(code) % 4)
    size = len(code) // 4
    return _longs(0x3f3, 0, 1, 0, 0, size, 0x3e9, size) + code + _longs(0x3f2)


def _chip_ram(state: bytes) -> bytes:
    at = 0
    while at + 12 <= len(state):
        name, size, flags = struct.unpack_from('>4sII', state, at)
        if name == b'CRAM':
            body = state[at + 12:]
            return zlib.decompressobj().decompress(body[4:]) if flags & 1 else body[:size - 12]
        at += size + 4 - size % 4  # pads with 1 to 4 bytes, never with none
    raise AssertionError('the state that FS-UAE saved has no chip RAM')


def _contents(program: Program) -> bytes:
    data = program.read_bytes() if isinstance(program, Path) else bytes(program or b'')
    assert data, 'an empty program would boot AROS in silence'
    return data


def _fill_drive(drive: Path, exe: Program, files: dict[str, bytes], script: str) -> None:
    (drive / 's').mkdir(parents=True)
    for name, data in {**files, 'prog': _contents(exe), 'uaequit': _executable(QUIT)}.items():
        (drive / name).write_bytes(data)
    (drive / 's/startup-sequence').write_text(f'{script}\nuaequit\n')


def _take_screenshot(folder: Path, is_ntsc: bool, unfinished: int) -> Optional[Screenshot]:
    """SDL writes each frame that is shown, at 1.3 MB; the newest may be half written."""
    frames = sorted(folder.glob('SDL_window*.bmp'))
    whole = [frame for frame in frames[:len(frames) - unfinished]
             if frame.stat().st_size == Screenshot.FILE_SIZE]
    screen = Screenshot(whole[-1].read_bytes(), is_ntsc) if whole else None
    for frame in whole:
        frame.unlink()
    return screen


# FS-UAE 3.1.66 locks up for good if its video thread waits a second for a frame, as on a busy
# machine. This library is put in front of GLib to make that wait endless.
ENDLESS_WAIT = b'''
void g_cond_wait(void *condition, void *mutex);
int g_cond_wait_until(void *condition, void *mutex, long long end) {
    g_cond_wait(condition, mutex);
    return 1;
}
'''


@functools.cache
def _endless_wait_library() -> bytes:
    with tempfile.TemporaryDirectory(prefix='blitc-uae.') as scratch:
        subprocess.run(['cc', '-shared', '-fPIC', '-xc', '-', '-o', 'wait.so'], input=ENDLESS_WAIT,
                       cwd=scratch, check=True)
        return Path(scratch, 'wait.so').read_bytes()


def _seconds_run(task: Path) -> float:
    return sum(map(int, (task / 'stat').read_text().split()[13:15])) / os.sysconf('SC_CLK_TCK')


def _let_video_finish(video: Path) -> None:
    """Waits until the thread sleeps, with the last frame written, or has had time to write it."""
    start, before = _seconds_run(video), ''
    while _seconds_run(video) < start + 0.2:
        status = (video / 'status').read_text()
        if status == before and '(sleeping)' in status:
            return
        before = status
        time.sleep(POLL_SECONDS)


def _emulate(folder: Path, wants_screen: bool, is_ntsc: bool, timeout: float,
             until: Optional[Callable[[Screenshot], bool]]) -> Run:
    environment = {'PATH': os.environ['PATH'], 'HOME': str(folder), 'SDL_VIDEODRIVER': 'dummy',
                   'SDL_AUDIODRIVER': 'dummy', 'LD_PRELOAD': './wait.so'}
    (folder / 'wait.so').write_bytes(_endless_wait_library())
    if wants_screen:
        environment['SDL_VIDEO_DUMMY_SAVE_FRAMES'] = '1'
    log, deadline = folder / 'fs-uae.log.txt', time.monotonic() + timeout
    ended, screen = False, None
    emulator = subprocess.Popen(['fs-uae', 'run.fs-uae'], cwd=folder, env=environment,
                                stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL,
                                stderr=subprocess.DEVNULL)
    process = Path(f'/proc/{emulator.pid}')
    video = process / f'task/{emulator.pid}'  # the main thread
    try:
        while not ended and time.monotonic() < deadline:
            time.sleep(POLL_SECONDS)
            ended = log.exists() and b'real_main returned' in log.read_bytes()
            assert ended or emulator.poll() is None, 'FS-UAE died'
            newer = _take_screenshot(folder, is_ntsc, 1)
            screen = newer or screen
            if until and newer and until(newer):
                return Run(False, b'', {}, screen, 0)
        seconds = _seconds_run(process) - _seconds_run(video)
        if wants_screen and ended:
            _let_video_finish(video)
    finally:
        emulator.kill()  # with this video driver the process outlives its emulation thread
        emulator.wait()
    assert ended or until, f'the program was still running in FS-UAE after {timeout} s'
    return Run(ended, b'', {}, _take_screenshot(folder, is_ntsc, 0) or screen, seconds)


def run(binary: Program = None, exe: Program = None, adf: Program = None, *, target: str = 'a500',
        org: int = 0x2000, screenshot: bool = False,
        until: Optional[Callable[[Screenshot], bool]] = None,
        files: Optional[dict[str, bytes]] = None, script: str = 'prog >stdout.txt',
        settings: Optional[dict[str, object]] = None, timeout: float = 120) -> Run:
    """Runs one program on the machine nearest to a built-in target.

    `until` is shown screenshots as they come, and ends the run by returning true. If it never
    does, the last one is returned at the timeout, for the caller to report.
    `files` lie beside an executable, which `script` runs as `prog`. `settings` are FS-UAE's.
    """
    is_ntsc = target.endswith('_ntsc')
    with tempfile.TemporaryDirectory(prefix='blitc-uae.') as scratch:
        folder = Path(scratch)
        options = {'base_dir': folder, 'logs_dir': folder, 'log_flush': 1, 'accuracy': 1,
                   'video_driver': 'sdl-software', 'audio_driver': 'dummy', 'zoom': 'full',
                   'warp_mode': 1, 'floppy_drive_speed': 0, 'floppy_drive_volume': 0,
                   'bsdsocket_library': 0, 'network_card': 0, 'ntsc_mode': int(is_ntsc),
                   'uae_boot_rom_uae': 'min', 'uae_statefile_quit': folder / 'state.uss',
                   'kickstart_file': 'internal', **TARGETS[target.removesuffix('_ntsc')],
                   **(settings or {})}
        if binary is not None:
            options['kickstart_file'] = folder / 'test.rom'
            rom = _rom(_contents(binary), org, bool(options.get('fast_memory')))
            (folder / 'test.rom').write_bytes(rom)
        elif adf is not None:
            options['floppy_drive_0'] = folder / 'test.adf'
            (folder / 'test.adf').write_bytes(_contents(adf))
        else:
            options['hard_drive_0'] = folder / 'dh0'
            _fill_drive(folder / 'dh0', exe, files or {}, script)
        lines = ''.join(f'{key} = {value}\n' for key, value in options.items())
        (folder / 'run.fs-uae').write_text('[fs-uae]\n' + lines)
        done = _emulate(folder, screenshot or bool(until), is_ntsc, timeout, until)
        done.chip = _chip_ram((folder / 'state.uss').read_bytes()) if done.ended else b''
        assert binary is None or done.chip[0x100:0x104] != b'TRAP', \
            f'CPU exception in FS-UAE, stack frame {done.chip[0x104:0x114].hex(" ", 2)}'
        done.files = {path.name: path.read_bytes() for path in folder.glob('dh0/*')
                      if path.is_file()}
        return done
