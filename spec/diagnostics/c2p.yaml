# What the c2p planner reports.
ham-channel-order:
  level: warning
  meaning: The weights of a HAM c2p's `bits` list their channels in different orders, so some bits show in the wrong channel.
