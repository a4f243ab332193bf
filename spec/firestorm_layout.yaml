# The bytes of FireStorm descriptors. This layout is blitc's own and provisional: none is published.
# The encoder, the decoder and the generated C header all read it; spec/fsb.md explains the fields.
# A field is [offset, bytes], little-endian. A surface is the offset of a `surface` record.
version: 1

# Bit numbers. The first eleven names are the published ones.
flags: {BLT_MASKED: 0, BLT_4BPP: 1, BLT_16BPP_DEST: 2, BLT_WRAP: 3, BLT_ANTIALIAS: 4,
        BLT_ADDITIVE: 5, BLT_BLOOM: 6, BLT_BILINEAR: 7, BLT_PERSP_CORRECT: 8, BLT_CLIPPED: 9,
        BLT_SEQUENTIAL: 10, BLT_FLIP_X: 11, BLT_FLIP_Y: 12, BLT_TRANSPOSE: 13, BLT_ALPHA: 14,
        BLT_XOR: 15, BLT_SIGNED: 16, BLT_CONVERT: 17, BLT_YCBCR: 18, BLT_BOX: 19, BLT_LANCZOS: 20,
        BLT_TINT: 21, BLT_BACKGROUND: 22, BLT_INTERRUPT: 23}

formats: {planar: 0, index1: 1, index2: 2, index4: 3, index8: 4, index16: 5, word_of_bytes: 6,
          word_of_longs: 7, index32: 8, rgb444: 9, rgb555: 10, rgb565: 11, rgba8888: 12,
          argb8888: 13, bgra8888: 14}

surface_size: 20
surface: {address: [0, 4], stride: [4, 4], plane_stride: [8, 4], width: [12, 2], height: [14, 2],
          format: [16, 1], first_bit: [17, 1], depth: [18, 1], is_mask: [19, 1]}

# The start of every header. `count` entries follow the header.
common: {opcode: [0, 2], count: [2, 2], flags: [4, 4]}

# More header fields, for each operation that `draws`.
drawing: {destination: 8, clip_left: [28, 2], clip_top: [30, 2], clip_right: [32, 2],
          clip_bottom: [34, 2]}

operations:
  job:
    code: 1
    header_size: 12
    header: {job: [8, 2]}
    entry_size: 4
    entry: {after: [0, 2]}
  end:
    code: 2
    header_size: 8
    entry_size: 0
  layer:
    code: 3
    header_size: 52
    header: {source: 8, palette: 28, key: [48, 4]}
    entry_size: 16
    entry: {x: [0, 2], y: [2, 2], source_x: [4, 2], source_y: [6, 2], source_width: [8, 2],
            source_height: [10, 2], priority: [12, 1], opacity: [13, 1]}
  copy_linear:
    code: 16
    draws: true
    header_size: 76
    header: {source: 36, palette: 56}
    entry_size: 0
  copy:
    code: 17
    draws: true
    header_size: 76
    header: {source: 36, palette: 56}
    entry_size: 12
    entry: {x: [0, 2], y: [2, 2], source_x: [4, 2], source_y: [6, 2], source_width: [8, 2],
            source_height: [10, 2]}
  minterm:
    code: 18
    draws: true
    header_size: 96
    header: {source: 36, second: 56, third: 76}
    entry_size: 56
    entry: {first_constant: [0, 4], second_constant: [4, 4], third_constant: [8, 4], x: [12, 2],
            y: [14, 2], width: [16, 2], height: [18, 2], phase_x: [20, 2], phase_y: [22, 2],
            first_x: [24, 2], first_y: [26, 2], first_tile_width: [28, 2],
            first_tile_height: [30, 2], second_x: [32, 2], second_y: [34, 2],
            second_tile_width: [36, 2], second_tile_height: [38, 2], third_x: [40, 2],
            third_y: [42, 2], third_tile_width: [44, 2], third_tile_height: [46, 2],
            minterm: [48, 1], first_shift: [49, 1], first_spread: [50, 1], second_shift: [51, 1],
            second_spread: [52, 1], third_shift: [53, 1], third_spread: [54, 1]}
  prefetch:
    code: 19
    header_size: 28
    header: {source: 8}
    entry_size: 8
    entry: {source_x: [0, 2], source_y: [2, 2], source_width: [4, 2], source_height: [6, 2]}
  color_key:
    code: 20
    draws: true
    header_size: 60
    header: {source: 36, key: [56, 4]}
    entry_size: 12
    entry: {x: [0, 2], y: [2, 2], source_x: [4, 2], source_y: [6, 2], source_width: [8, 2],
            source_height: [10, 2]}
  fill:
    code: 32
    draws: true
    header_size: 36
    entry_size: 16
    entry: {color: [0, 4], x: [4, 2], y: [6, 2], width: [8, 2], height: [10, 2], opacity: [12, 1]}
  pattern:
    code: 33
    draws: true
    header_size: 56
    header: {source: 36}
    entry_size: 16
    entry: {x: [0, 2], y: [2, 2], width: [4, 2], height: [6, 2], source_x: [8, 2],
            source_y: [10, 2], source_width: [12, 2], source_height: [14, 2]}
  sprite:
    code: 34
    draws: true
    header_size: 80
    header: {source: 36, palette: 56, key: [76, 4]}
    entry_size: 16
    entry: {x: [0, 2], y: [2, 2], source_x: [4, 2], source_y: [6, 2], source_width: [8, 2],
            source_height: [10, 2], opacity: [12, 1]}
  scale:
    code: 35
    draws: true
    header_size: 80
    header: {source: 36, palette: 56, key: [76, 4]}
    entry_size: 20
    entry: {x: [0, 2], y: [2, 2], width: [4, 2], height: [6, 2], source_x: [8, 2],
            source_y: [10, 2], source_width: [12, 2], source_height: [14, 2], opacity: [16, 1]}
  affine:
    code: 36
    draws: true
    header_size: 80
    header: {source: 36, palette: 56, key: [76, 4]}
    entry_size: 40
    entry: {a: [0, 4], b: [4, 4], c: [8, 4], d: [12, 4], tx: [16, 4], ty: [20, 4], x: [24, 2],
            y: [26, 2], source_x: [28, 2], source_y: [30, 2], source_width: [32, 2],
            source_height: [34, 2], opacity: [36, 1]}
  tilemap:
    code: 37
    draws: true
    header_size: 104
    header: {source: 36, palette: 56, second: 76, key: [96, 4], cell_width: [100, 2],
             cell_height: [102, 2]}
    entry_size: 12
    entry: {x: [0, 2], y: [2, 2], scroll_x: [4, 2], scroll_y: [6, 2], opacity: [8, 1]}
  tilemap_affine:
    code: 38
    draws: true
    header_size: 104
    header: {source: 36, palette: 56, second: 76, key: [96, 4], cell_width: [100, 2],
             cell_height: [102, 2]}
    entry_size: 36
    entry: {a: [0, 4], b: [4, 4], c: [8, 4], d: [12, 4], tx: [16, 4], ty: [20, 4], x: [24, 2],
            y: [26, 2], scroll_x: [28, 2], scroll_y: [30, 2], opacity: [32, 1]}
  tilemap_perspective:
    code: 39
    draws: true
    header_size: 124
    header: {source: 36, palette: 56, second: 76, table: 96, key: [116, 4], cell_width: [120, 2],
             cell_height: [122, 2]}
    entry_size: 12
    entry: {x: [0, 2], y: [2, 2], scroll_x: [4, 2], scroll_y: [6, 2], opacity: [8, 1]}
  rounded_rectangle:
    code: 40
    draws: true
    header_size: 36
    entry_size: 16
    entry: {color: [0, 4], x: [4, 2], y: [6, 2], width: [8, 2], height: [10, 2], radius: [12, 2],
            opacity: [14, 1]}
  ellipse:
    code: 41
    draws: true
    header_size: 36
    entry_size: 16
    entry: {color: [0, 4], x: [4, 2], y: [6, 2], radius: [8, 2], radius_y: [10, 2],
            opacity: [12, 1]}
  arc:
    code: 42
    draws: true
    header_size: 36
    entry_size: 20
    entry: {color: [0, 4], x: [4, 2], y: [6, 2], radius: [8, 2], thickness: [10, 2],
            angle: [12, 2], end_angle: [14, 2], opacity: [16, 1]}
  triangle:
    code: 43
    draws: true
    header_size: 36
    entry_size: 20
    entry: {color: [0, 4], x: [4, 2], y: [6, 2], x1: [8, 2], y1: [10, 2], x2: [12, 2],
            y2: [14, 2], opacity: [16, 1]}
  triangle_textured:
    code: 44
    draws: true
    header_size: 88
    header: {source: 36, palette: 56, key: [76, 4], source_x: [80, 2], source_y: [82, 2],
             source_width: [84, 2], source_height: [86, 2]}
    entry_size: 32
    entry: {x: [0, 2], y: [2, 2], x1: [4, 2], y1: [6, 2], x2: [8, 2], y2: [10, 2], u0: [12, 2],
            v0: [14, 2], w0: [16, 2], u1: [18, 2], v1: [20, 2], w1: [22, 2], u2: [24, 2],
            v2: [26, 2], w2: [28, 2], opacity: [30, 1]}
  flood_fill:
    code: 45
    draws: true
    header_size: 36
    entry_size: 12
    entry: {color: [0, 4], boundary: [4, 4], x: [8, 2], y: [10, 2]}
  span_fill:
    code: 46
    draws: true
    header_size: 56
    header: {table: 36}
    entry_size: 8
    entry: {color: [0, 4], opacity: [4, 1]}
  glyph:
    code: 47
    draws: true
    header_size: 88
    header: {source: 36, palette: 56, key: [76, 4], cell_width: [80, 2], cell_height: [82, 2],
             first: [84, 2]}
    entry_size: 16
    entry: {color: [0, 4], background: [4, 4], x: [8, 2], y: [10, 2], character: [12, 2],
            opacity: [14, 1]}
  string:
    code: 48
    draws: true
    header_size: 168
    header: {source: 36, palette: 56, table: 76, second: 96, third: 116, result: 136,
             key: [156, 4], cell_width: [160, 2], cell_height: [162, 2], first: [164, 2]}
    entry_size: 16
    entry: {color: [0, 4], background: [4, 4], x: [8, 2], y: [10, 2], opacity: [12, 1]}
  textured_spans:
    code: 49
    draws: true
    header_size: 104
    header: {source: 36, palette: 56, table: 76, key: [96, 4], cell_width: [100, 2],
             cell_height: [102, 2]}
    entry_size: 12
    entry: {x: [0, 2], y: [2, 2], width: [4, 2], height: [6, 2], scale: [8, 2], fog: [10, 1],
            opacity: [11, 1]}
  line:
    code: 64
    draws: true
    header_size: 36
    entry_size: 16
    entry: {color: [0, 4], x: [4, 2], y: [6, 2], x1: [8, 2], y1: [10, 2], pattern: [12, 2],
            opacity: [14, 1]}
  line_bloom:
    code: 65
    draws: true
    header_size: 36
    entry_size: 16
    entry: {color: [0, 4], x: [4, 2], y: [6, 2], x1: [8, 2], y1: [10, 2], intensity: [12, 1],
            falloff: [13, 1]}
  particle:
    code: 66
    draws: true
    header_size: 36
    entry_size: 12
    entry: {color: [0, 4], x: [4, 2], y: [6, 2], radius: [8, 1], intensity: [9, 1],
            falloff: [10, 1], opacity: [11, 1]}
  composite:
    code: 80
    draws: true
    header_size: 100
    header: {source: 36, palette: 56, table: 76, key: [96, 4]}
    entry_size: 40
    entry: {a: [0, 4], b: [4, 4], c: [8, 4], d: [12, 4], tx: [16, 4], ty: [20, 4], x: [24, 2],
            y: [26, 2], source_x: [28, 2], source_y: [30, 2], source_width: [32, 2],
            source_height: [34, 2], opacity: [36, 1]}
  bsp:
    code: 96
    header_size: 48
    header: {table: 8, result: 28}
    entry_size: 4
    entry: {x: [0, 2], y: [2, 2]}
  rays:
    code: 97
    header_size: 88
    header: {source: 8, table: 28, second: 48, result: 68}
    entry_size: 8
    entry: {x: [0, 2], y: [2, 2], angle: [4, 2], spread: [6, 2]}
  voxel_columns:
    code: 98
    draws: true
    header_size: 96
    header: {source: 36, palette: 56, second: 76}
    entry_size: 24
    entry: {x: [0, 2], y: [2, 2], width: [4, 2], height: [6, 2], scroll_x: [8, 2],
            scroll_y: [10, 2], angle: [12, 2], spread: [14, 2], altitude: [16, 2],
            horizon: [18, 2], distance: [20, 2], scale: [22, 2]}
