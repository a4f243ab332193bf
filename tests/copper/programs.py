"""Seeded random programs that mix displays, sprites, waits, slots and the routines that patch them.

Each has a list `view` and a routine `prepare`, as the files in modes/ do. Some ask for more than
the copper has time for, and the compiler must then say so.
"""
import random

TARGETS = ('a500', 'a600', 'a1200', 'a1200', 'a500_ntsc', 'a1200_ntsc')
RESOLUTIONS = ('lores', 'hires', 'superhires')


class Program:
    def __init__(self, seed, may_use_ham=True):
        self.may_use_ham = may_use_ham
        self.chance = chance = random.Random(seed)
        self.target = chance.choice(TARGETS)
        self.is_aga = self.target.startswith('a1200')
        self.last_line = 260 if self.target.endswith('ntsc') else 310
        self.is_doubled, self.is_woven = self.odds(3), self.odds(3)
        self.data, self.head, self.effects, self.drawing, self.patches = [], [], [], [], []
        self.corners = []  # the column and the line of each display
        self.add_displays()
        for index in range(chance.choice((0, 0, 0, 1, 2, 3))):
            self.add_sprite(index)
        kinds = (self.sky, self.mid_line, self.pixels, self.bar, self.loop, self.blit, self.fade)
        line = chance.randrange(20, 90)
        while line < self.last_line - 30 and not self.odds(6):
            line = chance.choice(kinds)(line) + chance.choice((1, 2, 9, 40, 70))

    def __str__(self):
        woven = ['weave() {', *(f'effect() {{ {text} }}' for text in reversed(self.effects)), '}']
        flip = ['flip(view)'] * self.is_doubled
        return '\n'.join(['include "pictures.inc"', *self.data,
                          'blit prepare() {', *self.drawing, *self.patches, *flip, '}',
                          f'copper view(buffers: {1 + self.is_doubled}) {{', *self.head,
                          *(woven if self.is_woven else self.effects), '}\n'])

    def odds(self, one_in):
        return self.chance.randrange(one_in) == 0

    def add_patch(self, body, **ranges):
        name = f'patch{len(self.patches)}'
        parameters = ', '.join(f'{key} in {low}..={high}' for key, (low, high) in ranges.items())
        arguments = ', '.join(str(self.chance.randint(*ends)) for ends in ranges.values())
        self.data.append(f'blit {name}({parameters}) {{ {body} }}')
        self.patches.append(f'{name}({arguments})')

    def playfield(self, name, planes, size, spare, step):
        """Declares a bitmap with pixels to spare, and gives a rectangle of it."""
        width = (size[0] + spare[0] + 63) // 64 * 64 if self.is_aga else size[0] + spare[0]
        layout = self.chance.choice(('planar', 'interleaved'))
        self.data.append(f'bitmap {name}({width}, {size[1] + spare[1]}, planes: {planes}, '
                         f'layout: {layout})')
        self.drawing.append(f'{name} = tile(grain)')
        x, y = (self.chance.randint(0, room) for room in spare)
        return f'{name}[{x // step * step}, {y}, {size[0]}, {size[1]}]'

    def add_display(self, name, top, lines, is_interlaced):
        chance = self.chance
        resolution = chance.choice((0, 0, 0, 1, 1) + (2,) * self.is_aga)
        planes = chance.randint(1, 8 if self.is_aga else 6 - 2 * resolution)
        columns = chance.choice((320, 320, 320, 304, 336, 352, chance.randrange(160, 330)))
        rightmost = min(0x1c7 - columns, 0xc0)
        left = chance.randint(0x61, rightmost) if self.odds(4) or rightmost < 0x81 else 0x81
        spare = chance.choice(((0, 0), (0, 0), (70, 9)))
        shape = ((columns << resolution, lines << is_interlaced), spare,
                 1 if self.is_aga else 1 << resolution)
        back = chance.choice((planes // 2, planes - planes // 2)) * (planes > 1 and self.odds(4))
        is_ham = planes in (6, 8) and not back and self.odds(2) and self.may_use_ham
        options = [self.playfield(name, planes - back, *shape),
                   f'line: {top}, left: {left}, overscan: true, interlace: {int(is_interlaced)}',
                   f'palette: inks({1 << planes - back - 2 * is_ham})',
                   f'resolution: {RESOLUTIONS[resolution]}',
                   *[f'mode: ham{planes}'] * is_ham, *['sprites: behind'] * self.odds(5)]
        if back:
            options += ['back: ' + self.playfield(name + '_back', back, *shape),
                        f'back_palette: [ink(50 + i) for i in 0..{1 << back}]']
        self.corners.append((left, top))
        self.head.append(f'slot {name}: display({", ".join(options)})')
        if spare[0] and self.odds(2):
            layer = 'back' if back and self.odds(2) else 'front'
            self.add_patch(f'scroll(view.{name}, x, y, layer: {layer})', x=(0, 70), y=(0, 9))
        if self.odds(6):
            self.add_patch(f'fade(view.{name}, level, from: #804020)', level=(8, 16))

    def add_displays(self):
        count = self.chance.choice((1, 1, 2, 3))
        top = self.chance.choice((44, 44, self.chance.randrange(27, 100)))
        for index in range(count):
            lines = self.chance.randrange(4, (self.last_line - top) // (count - index) - 12)
            self.add_display(f'band{index}', top, lines, count == 1 and self.odds(6))
            top += lines + self.chance.choice((2, 12))

    def add_sprite(self, index):
        chance = self.chance
        width = chance.choice((5, 16, 16, 30, 60 if self.is_aga else 9))
        height, colors = chance.randint(1, 30), chance.choice((4, 4, 16))
        self.data.append(f'bitmap shape{index}({width}, {height}, planes: 4) = '
                         f'[noise(x, y) % {colors} for y in 0..{height} for x in 0..{width}]')
        self.head.append(f'slot ship{index}: sprite(shape{index}, {chance.randrange(-20, 200)}, '
                         f'{chance.randrange(120)}, palette: [ink(1 + i % 4) for i in 0..16])')
        if self.odds(2):
            self.add_patch(f'move_sprite(view.ship{index}, x, y)', x=(-70, 400), y=(-40, 300))

    def writes(self, most):
        colors = ('$123', f'ink({self.chance.randrange(99)})', f'ink({self.chance.randrange(99)})')
        return '; '.join(f'COLOR[{self.chance.randrange(4)}] = {self.chance.choice(colors)}'
                         for _ in range(self.chance.randint(1, most)))

    # Each effect starts on a line, and returns its last.

    def sky(self, line):
        end = min(line + self.chance.randrange(1, 200), self.last_line)
        self.effects.append(f'for y in {line}..={end} {{ wait(y); COLOR00 = ink(y / 2) }}')
        return end

    def mid_line(self, line):
        end = line + self.chance.randrange(25)
        self.effects.append('; '.join(f'wait({y}, {self.chance.randrange(225)}); {self.writes(3)}'
                                      for y in range(line, end + 1, 2)))
        return end + 1

    def pixels(self, line):
        x = self.chance.randrange(100)
        self.effects.append(f'for y in {line}..{line + 20} {{ wait(y); {self.writes(2)}; '
                            f'wait(x: {x} + y % 16); COLOR01 = rgb12(ink(y)) }}')
        return line + 20

    def bar(self, line):
        """It stays clear of the lines on which a display is set up, if it starts so."""
        end = min(line + 60, self.last_line,
                  *(top - 14 for _, top in self.corners[1:] if top > line + 18)) - 4
        self.effects.append(f'slot bar{line} {{ for i in 0..4 {{ wait({line} + i); '
                            f'COLOR00 = rgb12(ink(i)) }} }}')
        self.add_patch(f'move_wait(view.bar{line}, line)', line=(line, end))
        return end + 4

    def loop(self, line):
        count = min(self.chance.randrange(1, 120), self.last_line - line - 1,
                    *(top - 14 - line for _, top in self.corners[1:] if top > line + 14))
        self.effects.append(f'each_line({line}, {count}) {{ COLOR00 = $248; '
                            f'wait(hpos: {self.chance.randrange(64, 160)}); COLOR00 = $842 }}')
        return line + count

    def blit(self, line):
        self.data.append(f'table shades{line}: u16 = [i * 397 for i in 0..8]')
        self.effects.append(
            f'wait({line}); view.inks{line} = (words(shades{line}) >> 1) & $fff; '
            f'for i in 0..8 {{ wait({line + 9} + i); slot inks{line}: COLOR01 = 0 }}')
        return line + 17

    def fade(self, line):
        self.effects.append(f'for y in {line}..{line + 25} {{ wait(y); '
                            f'slot glow{line}: COLOR02 = ink(y) }}')
        self.add_patch(f'fade(view.glow{line}, level)', level=(0, 16))
        return line + 25
