"""Seeded random programs. blitc's own verification compares the simulator with the model."""
import random

from storm import ROUNDS, StormCase

SHAPES = ['planes: 1', 'planes: 3', 'planes: 4, layout: interleaved', 'format: index1', 'format: index2', 'format: index4',
          'format: index8', 'format: rgb444', 'format: rgb565', 'format: rgba8888']


class Assignments:
    def __init__(self, seed, shapes=SHAPES):
        self.random = random.Random(seed)
        self.shapes = shapes

    def number(self, low, high):
        value = self.random.randint(low, high)
        return self.random.choice([value, value, f'x + {value}', f'{value} - y', f'(x * y) % 7 + {value}'])

    def region(self):
        pick = self.random.choice
        if self.random.random() < 0.15:
            return pick(['tile(k0)', 'tile(k1[1, 2, 3, 2])', 'tile(b1)', 'tile(k0.mask)'])
        base = pick(['b0', 'b1', 'b2', 'k0', 'k1', 'k0.mask', 'b0.plane(0)', 'b2.plane(0)'])
        return f'{base}[{self.number(-3, 6)}, {self.number(-3, 6)}]'

    def expression(self, depth):
        roll = self.random.random()
        if depth == 0 or roll < 0.15:
            return self.random.choice([self.region(), self.region(), self.region(), 'old', f'({self.number(-5, 20)})'])
        a, b = self.expression(depth - 1), self.expression(depth - 1)
        if roll < 0.25:
            return f'~{a}'
        if roll < 0.45:
            return f'(({a} ^ old) {self.random.choice(["<<", ">>"])} {self.random.choice([1, 2, 3, 9])})'
        if roll < 0.6:
            return f'(b1.plane(0)[{self.number(-3, 3)}, 1] ? {a} : {b})'
        return f'({a} {self.random.choice("&|^")} {b})'

    def statement(self):
        pick = self.random.choice
        place = f'[{self.number(-6, 12)}, {self.number(-6, 8)}, {self.number(1, 24)}, {self.number(1, 14)}]'
        target = pick(['b0', 'b1', 'b2', 'b2', 'b0.plane(0)']) + place
        if self.random.random() < 0.1:
            return f'{target} = k0[y, 1] through k0.mask[y, 1]'
        through = pick(['', '', f' through {self.region()}', f' through {self.region()} ^ {self.region()}'])
        clip = pick(['', '', f' clip [{self.number(-2, 6)}, {self.number(-2, 4)}, {self.number(3, 20)}, 9]'])
        return f'{target} {pick(["=", "=", "=", "^=", "|=", "&=", "+="])} {self.expression(pick([0, 1, 2, 3]))}{through}{clip}'

    def program(self, count):
        text = ''.join(f'bitmap b{i}({self.random.randint(17, 35)}, {self.random.randint(9, 14)}, {self.random.choice(self.shapes)})\n' for i in range(3))
        text += ''.join(f'bitmap k{i}(19, 9, planes: 2) = [(x * {i + 3} + y * y) % 7 % 4 for y in 0..9 for x in 0..19]\n' for i in range(2))
        return text + ''.join(f'blit f{i}(x in -4..5, y in -2..3) {{ {self.statement()} }}\n' for i in range(count))


def primitives(seed):
    rng = random.Random(seed)
    is_direct = seed % 2

    def n(low=-8, high=40):
        value = rng.randint(low, high)
        return rng.choice([value, value, f'min(max(x + {value}, {low}), {high})'])

    def some(*options):
        return ''.join(f', {option}' for option in options if rng.random() < 0.4)

    def into():
        return rng.choice(['d', 'd', f'd[{n(-4, 10)}, {n(-4, 10)}, {n(0, 30)}, {n(0, 30)}]'])

    def ink():
        return rng.choice([n(0, 255), f'#{rng.getrandbits(24):06x}' if is_direct else 1])

    def blend():
        return some(f'blend: {rng.choice(["alpha", "add", "xor", "replace"])}', f'opacity: {n(0, 255)}')

    def colors():
        return ', palette: p' + some('alpha: [0, 80, 160]') if is_direct else ''

    def look():
        return some('flip_x: true', 'flip_y: true', f'masked: {rng.randint(0, 1)}', f'key: {n(0, 3)}') + blend()

    def source():
        name = rng.choice(['s', 'd'] + ['c'] * is_direct)
        return rng.choice([name, f'{name}[{n(-2, 5)}, {n(-2, 5)}, {n(0, 8)}, {n(0, 8)}]']), colors() if name == 's' else ''

    def sampled():
        return some('filter: bilinear', 'wrap: true') + look()

    def matrix():
        return rng.choice([f'[{", ".join(f"{rng.uniform(-1.5, 1.5):.3f}" for _ in range(4))}]',
                           f'[{", ".join(str(n(-20, 20)) for _ in range(4))}], fraction: 4']) + some(f'x: {n()}', f'y: {n()}')

    def corner(has_depth):
        return f'({n()}, {n()}, {n()}, {n()}{f", {n(1, 300)}" if has_depth else ""})'

    def points(count):
        return ', '.join(str(n()) for _ in range(2 * count))

    def textured(template):
        name, palette = source()
        return template.replace('SOURCE', name)[:-1] + palette + ')'

    spark = lambda: some(f'size: {n(1, 6)}', f'intensity: {n(0, 255)}', f'falloff: {n(0, 255)}') + blend()
    font = lambda: rng.choice([f', color: {ink()}', colors()]) + some(f'background: {ink()}') + blend()
    depth = rng.random() < 0.5
    statements = [
        textured(f'copy({into()}, SOURCE{some(points(1))}{some("flip_x: true", f"turns: {rng.randint(0, 3)}", *["space: ycbcr"] * is_direct)})'),
        textured(f'sprite({into()}, SOURCE, {points(1)}, turns: {rng.randint(0, 3)}{look()})'),
        *(textured(f'stretch({into()}, SOURCE, filter: {name}{look()})') for name in ('nearest', 'bilinear', 'box', 'lanczos')),
        textured(f'affine({into()}, SOURCE, {matrix()}{some(f"offset: [{n()}, 0.3]")}{sampled()})'),
        textured(f'rotate({into()}, SOURCE, {points(1)}, {n(-800, 800)}{some(f"zoom: {n(16, 900)}", "filter: nearest")}{look()})'),
        textured(f'composite({into()}, SOURCE{some("clip: spans", f"matrix: {matrix()}")}{sampled()})'),
        textured(f'textured_triangle({into()}, SOURCE, {corner(depth)}, {corner(depth)}, {corner(depth)}{sampled()})'),
        f'color_key({into()}, {source()[0]}, {n(0, 3)})',
        *(f'draw_map({into()}, m, s{mode}{some(f"scroll_x: {n()}", f"scroll_y: {n()}")}{colors()}{sampled()})'
          for mode in ('', f', matrix: {matrix()}', ', lines: lines')),
        f'line({into()}, {points(2)}, {ink()}{some("pattern: $f1a5", "mode: xor", "antialias: true")}{blend()})',
        f'bloom_line({into()}, {points(2)}, {ink()}{some(f"intensity: {n(0, 255)}", f"falloff: {n(0, 255)}", "preset: battlezone")})',
        f'particle({into()}, {points(1)}, {ink()}{spark()})',
        f'trail({into()}, {points(2)}, {ink()}, count: {rng.randint(2, 9)}{some("fade: exponential")}{spark()})',
        f'rectangle({into()}, {ink()}{some(f"radius: {n(0, 20)}")}{blend()})',
        f'circle({into()}, {points(1)}, {n(0, 20)}, {ink()}{some("outline: true")}{blend()})',
        f'ellipse({into()}, {points(1)}, {n(0, 20)}, {n(0, 20)}, {ink()}{some("outline: true")}{blend()})',
        f'arc({into()}, {points(1)}, {n(0, 20)}, {n(-400, 90)}, {n(-90, 400)}, {ink()}{some(f"thickness: {n(1, 9)}")}{blend()})',
        f'sector({into()}, {points(1)}, {n(0, 20)}, {45 * rng.randint(-4, 4)} + x, {45 * rng.randint(0, 8)}, {ink()}{blend()})',
        f'triangle({into()}, {points(3)}, {ink()}{blend()})',
        f'd &= 3; flood_fill({into()}, {n(0, 20)}, {n(0, 20)}, {ink()}, {n(0, 3)})',
        f'span_fill({into()}, spans, {ink()}{blend()})',
        f'draw_glyph({into()}, s, {points(1)}, {n(30, 40)}{font()})',
        f'draw_string({into()}, s, {points(1)}, {rng.choice(["letters", chr(34) + "!# $" + chr(92) + "n%!#z" + chr(34)])}'
        f'{some("advances: [2, 6, 3]", "kerning: [(%s!#%s, -3)]" % (chr(34), chr(34)), "bounds: box")}{font()})',
        f'for i in loop(0..42) {{ walls[i] = (x * i * {rng.randint(1, 999)} + i * i) % (i % 7 < 4 ? 1500 : 6) }}\n'
        f'bsp_order(order, walls, {n(0, 999)}, {n(0, 999)})\n'
        f'cast_rays(hits, {n(-200, 1200)}, {rng.choice([512, n(0, 1200)])}, {45 * rng.randint(0, 7)} + x, '
        f'{rng.choice(["map: m", "walls: walls, order: order", "map: m, walls: walls, order: order"])}{some(f"spread: {n(0, 900)}")})\n'
        f'textured_spans({into()}, hits, s{some(f"height: {n(1, 90)}", f"fog: {n(0, 255)}")}{colors()}{look()})',
        f'voxel_columns({into()}, s, s, {points(1)}, {n(0, 360)}, altitude: {n(0, 9)}, horizon: {n()}, distance: {n(1, 30)}, scale: {n(1, 30)}{colors()})',
    ]
    shape = rng.choice(['format: rgb444', 'format: rgb565', 'format: bgra8888'] if is_direct else SHAPES[:7])
    return f'''
        bitmap d(33, 27, {shape}{some("origin: (3, -2)")})
        bitmap s(12, 8, format: index2, cell: (4, 4){some("memory: ddr3")})
        bitmap c(9, 11, format: argb8888)
        bitmap m(5, 5, format: index4) = [{", ".join(str(rng.choice([0, 0, rng.randint(0, 7)])) for _ in range(25))}]
        palette p([#102030, #ff8040, #40ffc0])
        table spans: i16 = [{", ".join(str(rng.randint(-5, 40)) for _ in range(40))}]
        table lines: i32 = [{", ".join(str(rng.randint(-99999, 199999)) for _ in range(80))}]
        table letters: u8[9]; table box: i16[4]; table order: i16[7]; table walls: i16[42]; table hits: i16[100]
    ''' + ''.join(f'blit f{i}(x in -2..3) {{ {statement} }}\n' for i, statement in enumerate(statements))


class RandomPrograms(StormCase):
    def test_assignments_on_every_format(self):
        for seed in range(25 * ROUNDS):
            with self.subTest(seed=seed):
                self.blitc('check', '-Wno-cut-value', self.source(Assignments(seed).program(10)))

    def test_assignments_give_the_amigas_pixels(self):
        for seed in range(4 * ROUNDS):
            self.write('case.blit', Assignments(seed, SHAPES[:3]).program(6))
            calls = [word for i in range(6) for word in ('--call', f'f{i}({i - 3}, {i % 4 - 1})')]
            dumps = {}
            for target in 'a500', 'firestorm':
                self.blitc('run', 'case.blit', '--target', target, '--no-verify', *calls,
                           *(word for i in range(3) for word in ('--dump', f'b{i}=b{i}.bin')))
                dumps[target] = b''.join(self.read(f'b{i}.bin') for i in range(3))
            swapped = bytes(dumps['a500'][at ^ 1] for at in range(len(dumps['a500'])))
            self.assertEqual(dumps['firestorm'], swapped, seed)

    def test_primitives(self):
        for seed in range(20 * ROUNDS):
            with self.subTest(seed=seed):
                self.blitc('check', '-Wno-cut-value', self.source(primitives(seed)))

    def test_columns_parameters_and_control_flow(self):
        self.blitc('check', self.source('''
            table t: u32[16]
            table bytes: u8[17]
            table steps: i8 = [3, -2, 7, 0]
            table state: i16[4]
            bitmap a(24, 9, format: index8, buffers: 3)
            bitmap b(24, 9, format: index8)
            blit columns(n in 0..4) {
                words(t, offset: 0, stride: 4) = (words(t, offset: 2, stride: 4) >> 4) | (old & $f0)
                words(t, offset: 2, stride: 4) += n - 2
                words(bytes) += words(t, offset: 6, count: 8) ^ words(b, stride: 6, count: 8) ^ words(a, count: 8)
                words(b, offset: 2, count: 4) = words(state) >> 3
            }
            blit move(from like b, to like b, x in -3..4) { to[x, 0, 20, 9] = from[0, 0] ^ 5; sprite(to, from, x, 1) }

            blit walk(n in 0..4) {
                for i in 0..n { state[i] = state[i] + steps[i]; b[state[i] & 15, i, 2, 2] = words(bytes)[i] ^ words(t)[i] }
                words(bytes)[n] = state[0]
                words(t)[n] = state[1]
                words(state) ^= 5
                state[n] = 7
            }
            blit half(x in -9..9) { result(x / 2) }
            blit sheets(x in 0..9) { text(b, a, " ", x, 0); tilemap(b, a, steps, 1, 3, 0, 1, 1) }
            blit calls(x in -3..4) { move(a, b, x); flip(a); move(b, a, -x); move(b, b, 1) }
            graph flow(n in -2..6, k in 1..4) {
                let twice = n * 20000

                job first {
                    for i in 0..n {
                        if i % k == 0 && (n > 3 || !i) { a[i, steps[i & 3], 3, 2] = i } else { move(b, a, max(-3, -i)) }
                        words(t, count: 3) ^= abs(twice / k) >> k
                    }
                }
                job second after first { b[0, 0, n > 2 ? 9 : k, 3] |= state[k] ^ ~n }
                flip(a)
            }'''))
