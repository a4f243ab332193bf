"""Seeded random programs, made from templates.

In a template, {name} is one of that rule's choices, {a|b} is a or b, {?text} may be left out,
{1..9} is a constant, {~1..9} is such a number but perhaps of run time, and {real} is a real.
"""
import random
import re

SHAPES = ['planes: 1', 'planes: 3', 'planes: 4, layout: interleaved', 'format: index1',
          'format: index2', 'format: index4', 'format: index8']
DIRECT_SHAPES = ['format: rgb444', 'format: rgb565', 'format: rgba8888', 'format: bgra8888']


def expand(rng, template, rules):
    def replace(match):
        text = match[1]
        if numbers := re.fullmatch(r'(~?)(-?\d+)\.\.(-?\d+)', text):
            low, high = int(numbers[2]), int(numbers[3])
            value = rng.randint(low, high)
            varies = numbers[1] and rng.random() < 0.35
            return f'min(max(x + {value}, {low}), {high})' if varies else str(value)
        if text == 'real':
            return f'{rng.uniform(-1.5, 1.5):.3f}'
        if text.startswith('?'):
            return text[1:] if rng.random() < 0.4 else ''
        return expand(rng, rng.choice(rules.get(text) or text.split('|')), rules)

    count = 1
    while count:
        template, count = re.subn(r'\{([^{}]*)\}', replace, template)
    return template


ASSIGNMENT_RULES = {
    'shift': ['', '', 'x + ', '-y + ', '(x * y) % 7 + '],
    'region': ['tile({k0|k1[1, 2, 3, 2]|b1|k0.mask})']
    + 6 * ['{b0|b1|b2|k0|k1|k0.mask|b0.plane(0)|b2.plane(0)}[{shift}{-3..6}, {shift}{-3..6}]'],
    'operator': ['&', '|', '^'],
    'value0': ['{region}', '{region}', '{region}', 'old', '({shift}{-5..20})'],
    **{f'value{depth}': [form.replace('_', f'{{value{depth - 1}}}') for form in (
        '{value0}', '~_', '((_ ^ old) {<<|>>} {1|2|3|9})',
        '(b1.plane(0)[{shift}{-3..3}, 1] ? _ : _)', '(_ {operator} _)', '(_ {operator} _)')]
       for depth in (1, 2, 3)},
    'value': ['{value0}', '{value1}', '{value2}', '{value3}'],
    'target': ['{b0|b1|b2|b2|b0.plane(0)}'
               '[{shift}{-6..12}, {shift}{-6..8}, {shift}{1..24}, {shift}{1..14}]'],
    'through': ['', '', ' through {region}', ' through {region} ^ {region}'],
    'clip': ['', '', ' clip [{shift}{-2..6}, {shift}{-2..4}, {shift}{3..20}, 9]'],
    'assign': ['=', '=', '=', '^=', '|=', '&=', '+='],
    'statement': ['{target} = k0[y, 1] through k0.mask[y, 1]']
    + 9 * ['{target} {assign} {value}{through}{clip}'],
}


def assignments(seed, count, shapes):
    """The blits f0, f1 ... of (x, y), which each assign to one of b0, b1 and b2."""
    rng = random.Random(seed)
    rules = {**ASSIGNMENT_RULES, 'shape': shapes}
    lines = [expand(rng, f'bitmap b{i}' + '({17..35}, {9..14}, {shape})', rules) for i in range(3)]
    lines += [f'bitmap k{i}(19, 9, planes: 2) = '
              f'[(x * {i + 3} + y * y) % 7 % 4 for y in 0..9 for x in 0..19]' for i in range(2)]
    lines += [f'blit f{i}(x in -4..5, y in -2..3) {{ {expand(rng, "{statement}", rules)} }}'
              for i in range(count)]
    return '\n'.join(lines) + '\n'


PRIMITIVE_RULES = {
    'n': ['{~-8..40}'],
    'point': ['{n}, {n}'],
    'byte': ['{~0..255}'],
    'into': ['d', 'd', 'd[{~-4..10}, {~-4..10}, {~0..30}, {~0..30}]'],
    'window': ['', '[{~-2..5}, {~-2..5}, {~0..8}, {~0..8}]'],
    'blend': ['{?, blend: {alpha|add|xor|replace}}{?, opacity: {byte}}'],
    'look': ['{?, flip_x: true}{?, flip_y: true}{?, masked: {0..1}}{?, key: {~0..3}}{blend}'],
    'sampled': ['{?, filter: bilinear}{?, wrap: true}{look}'],
    'pivot': ['{?, x: {n}}{?, y: {n}}'],
    'term': ['{~-20..20}'],
    'matrix': ['[{real}, {real}, {real}, {real}]{pivot}',
               '[{term}, {term}, {term}, {term}], fraction: 4{pivot}'],
    'scroll': ['{?, scroll_x: {n}}{?, scroll_y: {n}}{colors}{sampled}'],
    'corner': ['({point}, {n}, {n})'],
    'deep_corner': ['({point}, {n}, {n}, {~1..300})'],
    'spark': ['{?, size: {~1..6}}{?, intensity: {byte}}{?, falloff: {byte}}{blend}'],
    'font': ['{, color: {ink}|{colors}}{?, background: {ink}}{blend}'],
}
INDEXED_RULES = {'shape': SHAPES, 'ink': ['{byte}', '1'], 'colors': [''], 'space': ['']}
DIRECT_RULES = {
    'shape': DIRECT_SHAPES,
    'ink': ['{byte}', 'rgb({0..255}, {0..255}, {0..255})'],
    'colors': [', palette: p{?, alpha: [0, 80, 160]}'],
    'space': ['{?, space: ycbcr}'],
}
# SOURCE is a bitmap, and COLORS is what it takes to draw that one.
PRIMITIVES = [
    'copy({into}, SOURCE{window}{?, {point}}{?, flip_x: true}{?, turns: {0..3}}{space}COLORS)',
    'sprite({into}, SOURCE{window}, {point}, turns: {0..3}{look}COLORS)',
    'sprite({into}, SOURCE{window}, {point}{?, key: {~0..3}}COLORS)',
    *(f'stretch({{into}}, SOURCE{{window}}, filter: {name}{{look}}COLORS)'
      for name in ('nearest', 'bilinear', 'box', 'lanczos')),
    'affine({into}, SOURCE{window}, {matrix}{?, offset: [{n}, 0.3]}{sampled}COLORS)',
    'rotate({into}, SOURCE{window}, {point}, {~-800..800}{?, zoom: {~16..900}}'
    '{?, filter: nearest}{look}COLORS)',
    'composite({into}, SOURCE{window}{?, clip: spans}{?, matrix: {matrix}}{sampled}COLORS)',
    'textured_triangle({into}, SOURCE{window}, {corner}, {corner}, {corner}{sampled}COLORS)',
    'textured_triangle({into}, SOURCE, {deep_corner}, {deep_corner}, {deep_corner}{sampled}COLORS)',
    'prefetch(SOURCE{window}); color_key({into}, SOURCE{window}, {~0..3})',
    'draw_map({into}, m, s{scroll})',
    'draw_map({into}, m, s, matrix: {matrix}{scroll})',
    'draw_map({into}, m, s, lines: lines{scroll})',
    'line({into}, {point}, {point}, {ink}{?, pattern: $f1a5}{?, mode: xor}{?, antialias: true}'
    '{blend})',
    'bloom_line({into}, {point}, {point}, {ink}{?, intensity: {byte}}{?, falloff: {byte}}'
    '{?, preset: battlezone})',
    'particle({into}, {point}, {ink}{spark})',
    'trail({into}, {point}, {point}, {ink}, count: {2..9}{?, fade: exponential}{spark})',
    'rectangle({into}, {ink}{?, radius: {~0..20}}{blend})',
    'circle({into}, {point}, {~0..20}, {ink}{?, outline: true}{blend})',
    'ellipse({into}, {point}, {~0..20}, {~0..20}, {ink}{?, outline: true}{blend})',
    'arc({into}, {point}, {~0..20}, {~-400..90}, {~-90..400}, {ink}{?, thickness: {~1..9}}{blend})',
    'sector({into}, {point}, {~0..20}, 45 * {-4..4} + x, 45 * {0..8}, {ink}{blend})',
    'triangle({into}, {point}, {point}, {point}, {ink}{blend})',
    'd &= 3; flood_fill({into}, {~0..20}, {~0..20}, {ink}, {~0..3})',
    'span_fill({into}, spans, {ink}{blend})',
    'draw_glyph({into}, s, {point}, {~30..40}{font})',
    'draw_string({into}, s, {point}, {letters|"!# $\\n%!#z"}{?, advances: [2, 6, 3]}'
    '{?, kerning: [("!#", -3)]}{?, bounds: box}{font})',
    'build_walls(x, {1..999}); bsp_order(order, walls, {~0..999}, {~0..999})\n'
    'cast_rays(hits, {~-200..1200}, {512|{~0..1200}}, 45 * {0..7} + x, '
    '{map: m|walls: walls, order: order|map: m, walls: walls, order: order}'
    '{?, spread: {~0..900}})\n'
    'textured_spans({into}, hits, s{?, height: {~1..90}}{?, fog: {byte}}{colors}{look})',
    'voxel_columns({into}, s, s, {point}, {~0..360}, altitude: {~0..9}, horizon: {n}, '
    'distance: {~1..30}, scale: {~1..30}{colors})',
]
DECLARATIONS = '''
bitmap d(33, 27, {shape}{?, origin: (3, -2)})
bitmap s(12, 8, format: index2, cell: (4, 4){?, memory: ddr3})
bitmap c(9, 11, format: argb8888)
bitmap m(5, 5, format: index4) = [max(noise(i, 20, seed: {0..999}) - 12, 0) for i in 0..25]
palette p([#102030, #ff8040, #40ffc0])
table spans: i16 = [noise(i, 45, seed: {0..999}) - 5 for i in 0..40]
table lines: i32 = [noise(i, 300000, seed: {0..999}) - 100000 for i in 0..80]
table letters: u8[9]; table box: i16[4]
table order: i16[7]; table walls: i16[42]; table hits: i16[100]
'''
WALLS = '''macro build_walls(x, step) {
    for i in loop(0..42) { walls[i] = (x * i * step + i * i) % (i % 7 < 4 ? 1500 : 6) }
}
'''


def primitives(seed, is_far=False):
    """A blit of (x) for each built-in. Far points lie anywhere that 16 bits can say."""
    rng = random.Random(seed)
    is_direct = seed % 2
    rules = {**PRIMITIVE_RULES, **(DIRECT_RULES if is_direct else INDEXED_RULES)}
    if is_far:
        rules['n'] = ['{~-8..40}', '{~-32700..32700}']
    text = expand(rng, DECLARATIONS, rules) + WALLS
    for i, template in enumerate(PRIMITIVES):
        source = rng.choice('sdc' if is_direct else 'sd')
        colors = '{colors}' if source == 's' else ''
        template = template.replace('SOURCE', source).replace('COLORS', colors)
        text += f'blit f{i}(x in -2..3) {{ {expand(rng, template, rules)} }}\n'
    return text
