elseif-operand:
  level: warning
  meaning: In assembly, "elseif" is "else", so the condition written after it is not tested.
first-column:
  level: warning
  meaning: In assembly, "rts" or the like is not indented, and so is a label.
ignored-fill:
  level: warning
  meaning: In assembly, "ds" is given a value, which it does not use.
ignored-option:
  level: warning
  meaning: An assembly source asks with "opt" for an optimisation that blitc does not make.
ignored-size:
  level: warning
  meaning: An instruction that has no size is given one.
macro-name:
  level: warning
  meaning: An assembly macro has the name of an instruction, and so is never called.
message:
  level: warning
  meaning: What an assembly source prints with "echo", "printt" or "printv".
moveq-sign:
  level: warning
  meaning: moveq is given 128 to 255, which it makes negative.
odd-data:
  level: warning
  meaning: In assembly, words or longs lie at an odd address.
odd-instruction:
  level: warning
  meaning: A byte is put in to bring an instruction to an even address.
operand-space:
  level: warning
  meaning: In assembly, a space cuts an expression short and makes the rest a comment.
pc-number:
  level: warning
  meaning: At a fixed origin, a plain number before (pc) is taken as an address.
register-name:
  level: warning
  meaning: An assembly source defines a name that instructions take for a register.
