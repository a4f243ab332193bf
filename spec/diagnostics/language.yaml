# Named diagnostics: the files of this folder are one table. A name is what allow("...") and
# -Wno-... take. A hazard is an error unless allowed; "off" is a warning that -W turns on.
cut-value:
  level: warning
  meaning: A constant has more bits than the elements that it is stored in.
unused-define:
  level: warning
  meaning: -D sets a name that the program never uses.
wide-condition:
  level: warning
  meaning: An integer chooses between regions by its lowest bit, and may be even and not 0.
