version: 1
about: FireStorm blitter of the Ant64; provisional
family: firestorm
# Published: the clock, the sizes and bandwidths of the memories, the cache's shape, and the sprite
# rate. Every other figure is blitc's own estimate. spec/firestorm.md gives the reasons.
firestorm:
  layout: provisional # or the path of a .yaml file like spec/firestorm_layout.yaml
  clock_mhz: 380
  frames_per_second: 60
  units: {pixel: 2, line: 1, memory: 1, composite: 1, ray: 1}
  arbitration: longest_wait # or first_job, last_job, random
  dispatch_cycles: 0 # from one job's dispatch to the next
  header_cycles: 16
  counters: per_frame # or cumulative
  watch_percent: 20
  cache: {size_kb: 128, line_bytes: 128, ways: 2} # taken out of BSRAM
  memories:
    bsram: {address: 0x10000000, size_kb: 765, bits_per_cycle: 128, latency: 0}
    sram: {address: 0x20000000, size_kb: 4608, bits_per_cycle: 19, latency: 2}
    ddr3: {address: 0x40000000, size_kb: 524288, bits_per_cycle: 67, latency: 40}
  # An entry takes entry_cycles, and then `cycles` for every `steps` pixels, texels or ray steps.
  operations:
    copy_linear: {unit: memory, entry_cycles: 0, steps: 16, cycles: 1}
    copy: {unit: memory, entry_cycles: 2, steps: 8, cycles: 1}
    minterm: {unit: memory, entry_cycles: 4, steps: 8, cycles: 1}
    prefetch: {unit: memory, entry_cycles: 0, steps: 1, cycles: 1}
    color_key: {unit: memory, entry_cycles: 2, steps: 8, cycles: 1}
    fill: {unit: pixel, entry_cycles: 2, steps: 16, cycles: 1}
    pattern: {unit: pixel, entry_cycles: 2, steps: 8, cycles: 1}
    sprite: {unit: pixel, entry_cycles: 2, steps: 8, cycles: 1}
    scale: {unit: pixel, entry_cycles: 8, steps: 4, cycles: 1}
    affine: {unit: pixel, entry_cycles: 8, steps: 4, cycles: 1}
    tilemap: {unit: pixel, entry_cycles: 8, steps: 8, cycles: 1}
    tilemap_affine: {unit: pixel, entry_cycles: 8, steps: 2, cycles: 1}
    tilemap_perspective: {unit: pixel, entry_cycles: 8, steps: 2, cycles: 1}
    rounded_rectangle: {unit: pixel, entry_cycles: 8, steps: 8, cycles: 1}
    ellipse: {unit: pixel, entry_cycles: 8, steps: 4, cycles: 1}
    arc: {unit: pixel, entry_cycles: 16, steps: 2, cycles: 1}
    triangle: {unit: pixel, entry_cycles: 16, steps: 8, cycles: 1}
    triangle_textured: {unit: pixel, entry_cycles: 32, steps: 2, cycles: 1}
    flood_fill: {unit: pixel, entry_cycles: 16, steps: 2, cycles: 1}
    span_fill: {unit: pixel, entry_cycles: 4, steps: 16, cycles: 1}
    glyph: {unit: pixel, entry_cycles: 4, steps: 8, cycles: 1}
    string: {unit: pixel, entry_cycles: 8, steps: 8, cycles: 1}
    textured_spans: {unit: pixel, entry_cycles: 8, steps: 2, cycles: 1}
    line: {unit: line, entry_cycles: 4, steps: 1, cycles: 1}
    line_bloom: {unit: line, entry_cycles: 8, steps: 2, cycles: 1}
    particle: {unit: line, entry_cycles: 2, steps: 8, cycles: 1}
    composite: {unit: composite, entry_cycles: 8, steps: 8, cycles: 1}
    bsp: {unit: ray, entry_cycles: 8, steps: 1, cycles: 8}
    rays: {unit: ray, entry_cycles: 8, steps: 1, cycles: 4}
    voxel_columns: {unit: ray, entry_cycles: 8, steps: 1, cycles: 1}
