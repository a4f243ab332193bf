"""PPU calls for drawn 16x16 sprites, beside a call for each pixel and one for each run of a row."""
import sys
from pathlib import Path

sys.path[:0] = [str(Path(__file__).resolve().parents[1] / folder) for folder in ('', 'xy2000')]

from test_xy2000 import Xy2000, drawn_sprites, paint_data, row_runs, sprite_program


def main() -> None:
    case = Xy2000()
    case.setUp()
    rows = [(len(pixels), row_runs(pixels), paint_data(case.build(sprite_program(pixels))[2])[0])
            for pixels in drawn_sprites().values()]
    case.doCleanups()
    pixels, runs, calls = map(sum, zip(*rows))
    print(f'{len(rows)} sprites: {calls} calls for {pixels} opaque pixels in {runs} row runs')
    print(f'calls a pixel: {calls / pixels:.2f}, at worst {max(c / p for p, _, c in rows):.2f} (target 0.5)')
    print(f'calls a run: {calls / runs:.2f}, at worst {max(c / r for _, r, c in rows):.2f} (target 1)')


if __name__ == '__main__':
    main()
