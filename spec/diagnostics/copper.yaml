# Copper lists and displays.
late-write:
  level: hazard
  meaning: A write lands after the pixel, or the bitplane fetch, that its wait promised it for.
wait-order:
  level: hazard
  meaning: A wait is for a line above one that the copper has already waited for.
wait-range:
  level: warning
  meaning: The range of a line given to move_wait() reaches past a fixed wait, or past the start of a display.
weave-conflict:
  level: hazard
  meaning: Two woven effects give one register different values at the same position.
crossing-race:
  level: hazard
  meaning: A blit ends so near line 256 that no WAIT after it is right for both a busy and an idle CPU.
sprite-slots:
  level: hazard
  meaning: The bitplane fetch starts so early that it takes the DMA slots of a sprite that is in use.
sprite-colors:
  level: warning
  meaning: A sprite's palette replaces colours that the display, or another sprite, has set otherwise.
cropped-display:
  level: warning
  meaning: A bitmap is larger than the standard window, and only its top left part is displayed.
cut-color:
  level: warning
  meaning: On AGA, a 24-bit colour stands where there is room for one word, and loses its low nibbles.
low-word:
  level: warning
  meaning: A list sets only the low word of an address, which is right only while the buffer lies in one 64 KB page.
slot-padding:
  level: warning
  meaning: Giving a slot one stride takes more than four no-ops for each of its words.
jump-during-blit:
  level: warning
  meaning: The copper jumps while a blit that it started may be running, which can derail it on some machines.
fetch-race:
  level: warning
  meaning: A bitplane pointer or modulo is written during, or within two slots of, the fetch that uses it.
stale-pointer:
  level: warning
  meaning: A list shows bitplanes or sprites without loading their pointers in time in every frame.
sprite-stripe:
  level: warning
  meaning: Sprite DMA is turned off in the middle of a sprite, which then repeats down the screen.
aga-state:
  level: warning
  meaning: A hand-written list for AGA relies on FMODE, BPLCON3 or BPLCON4 as the last program left them.
passed-wait:
  level: warning
  meaning: A hand-written list waits for a line that the beam has passed, as one below 255 does with no crossing.
partial-source:
  level: warning
  meaning: Some lines of the source that holds a hand-written list do not assemble, and are passed over.
missing-end:
  level: hazard
  meaning: A hand-written list has no end marker. Allow it for a fragment.
