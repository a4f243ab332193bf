version: 1
about: XY-2000 PPU with pixels through INT $03 (provisional)
extends: xy2000
xy2000:
  pixel_call: interrupt
