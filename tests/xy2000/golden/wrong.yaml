extends: xy2000
xy2000:
  assumed:
    line_registers: {x0: X, y0: X, x1: Q, y1: J, color: C}
    spellings: {jump: "JMP;"}
