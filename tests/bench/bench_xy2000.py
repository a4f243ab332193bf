"""PPU calls for drawn 16x16 sprites, beside a call for each pixel and one for each run of a row."""
import subprocess
import tempfile
from pathlib import Path

from support import BLITC
from xy2000.drawn import drawn_sprites, paint_data, row_runs, sprite_program


def count_calls(program: str) -> int:
    with tempfile.TemporaryDirectory(prefix='blitc-bench.') as name:
        folder = Path(name)
        (folder / 'x.blit').write_text(program)
        subprocess.run([BLITC, 'build', 'x.blit', '-o', 'x.bas', '--quiet'], cwd=folder, check=True)
        return paint_data((folder / 'x.bas').read_text())[0]


def main() -> None:
    rows = [(len(pixels), row_runs(pixels), count_calls(sprite_program(pixels)))
            for pixels in drawn_sprites().values()]
    totals = [sum(column) for column in zip(*rows)]
    print(f'{len(rows)} sprites: {totals[2]} calls for {totals[0]} opaque pixels '
          f'in {totals[1]} row runs')
    for column, (unit, target) in enumerate([('pixel', 0.5), ('run', 1)]):
        worst = max(row[2] / row[column] for row in rows)
        print(f'calls a {unit}: {totals[2] / totals[column]:.2f}, at worst {worst:.2f} '
              f'(target {target})')


if __name__ == '__main__':
    main()
