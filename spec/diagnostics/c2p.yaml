# What the c2p planner reports.
ham-channel-order:
  level: warning
  meaning: The weights of a HAM c2p's `bits` list their channels in different orders, so some bits show in the wrong channel.
ham-dim:
  level: warning
  meaning: No bit of a HAM c2p's `bits` has the mode's highest weight, so the picture is dim.
no-copper-interrupt:
  level: warning
  meaning: A CPU conversion runs in `meanwhile`, and no copper list interrupts to switch to it and back.
