# Provisional. The one public note on the XY-2000's PPU gives the screen, PPIXEL's registers and its
# speed. All under `assumed` is our guess, which a profile of your own can correct.
version: 1
about: XY-2000 PPU (provisional)
family: xy2000
xy2000:
  pixels_a_frame: 7600
  pixel_call: opcode # or interrupt: LDA $0100, INT $03
  assumed:
    # Coordinates are signed, both ends are drawn, and each pixel is checked as PPIXEL's is.
    line_registers: {x0: X, y0: Y, x1: I, y1: J, color: C}
    # amiga: PLINE picks the pixels that the language asks for. unknown: it is trusted only with
    # level, upright and 45-degree lines.
    slanted_lines: amiga
    copy_registers: {from_bank: B, from: A, to_bank: I, to: J, count: C}
    # Pictures for MEMCOPY are put from this bank on. The screen starts bank 2.
    first_data_bank: 3
    spellings:
      subtract: SUB
      jump: JMP
      call: CALL
      origin: .address
      bytes: .bytes
      basic_pixel: PPIXEL
      basic_line: PLINE
      basic_copy: MEMCOPY
      basic_poke: POKE
