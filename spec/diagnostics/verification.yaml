# What verification reports besides wrong results and the machines' own hazards.
unverified:
  level: warning
  meaning: No run of a routine could be made, because each broke a rule that is its caller's to keep.
slow-frame:
  level: warning
  meaning: A pass of `every frame` takes longer than a frame.
later-frame:
  level: warning
  meaning: After the frames that are simulated, the demo takes an argument or an index out of range.
org-outside-chip:
  level: warning
  meaning: From --org, a flat image has data for DMA beyond the target's chip RAM.
