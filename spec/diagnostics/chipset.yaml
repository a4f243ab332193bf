# What the simulated Amiga reports as it runs.
blitter-busy:
  level: hazard
  meaning: A blitter register is written while a blit is running.
blit-race:
  level: hazard
  meaning: The CPU or the copper uses a word that a running blit has yet to write, or changes one that it has yet to read.
forbidden-move:
  level: hazard
  meaning: The copper writes a register that it may not write, which halts it for the frame.
dma-outside-chip:
  level: hazard
  meaning: The blitter, the copper, a bitplane or a sprite is pointed outside chip RAM.
endless-wait:
  level: hazard
  meaning: A copper WAIT that is not the list's end does not come true within the frame.
frame-overrun:
  level: hazard
  meaning: A copper list, or a blit that it started, is still at work when the frame ends.
undefined-register:
  level: hazard
  meaning: The chipset uses a register that nothing has set.
stray-write:
  level: hazard
  meaning: The CPU or the blitter writes memory that the program has no reason to change.
bad-access:
  level: hazard
  meaning: The CPU uses an address that has no memory, reads a write-only register or writes a read-only one.
cpu-exception:
  level: hazard
  meaning: The CPU takes an exception other than an interrupt. Allowing it does not let the run go on.
unmodelled:
  level: hazard
  meaning: The program uses a feature of the hardware that the simulator does not model.
unaligned-dma:
  level: hazard
  meaning: A bitplane or sprite pointer is not a multiple of the fetch width that FMODE sets.
undefined-color:
  level: warning
  meaning: The picture shows a colour that nothing has set. The simulator draws it black.
