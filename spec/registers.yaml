# The Amiga's chip registers, by Commodore's names. Offsets count from $dff000.
#   access   read, write, or strobe: any write acts, whatever its value. Default: write
#   since    the first chipset that has it. Default: ocs
#   pointer  NAME is a pair, NAMEH at the offset and NAMEL after it
#   numbers  [first, last, step in bytes]: each run of % in the name stands for the number
BLTDDAT: {offset: $000, access: read, about: blitter destination data}
DMACONR: {offset: $002, access: read, about: DMA control and blitter status}
VPOSR: {offset: $004, access: read, about: "frame kind, chip identity and high bits of the line"}
VHPOSR: {offset: $006, access: read, about: beam position}
DSKDATR: {offset: $008, access: read, about: disk data}
JOY%DAT: {offset: $00a, numbers: [0, 1, 2], access: read, about: mouse or joystick position}
CLXDAT: {offset: $00e, access: read, about: collisions}
ADKCONR: {offset: $010, access: read, about: audio and disk control}
POT%DAT: {offset: $012, numbers: [0, 1, 2], access: read, about: paddle position}
POTGOR: {offset: $016, access: read, about: game port pins}
SERDATR: {offset: $018, access: read, about: serial data and status}
DSKBYTR: {offset: $01a, access: read, about: disk byte and status}
INTENAR: {offset: $01c, access: read, about: interrupts enabled}
INTREQR: {offset: $01e, access: read, about: interrupts requested}
DSKPT: {offset: $020, pointer: true, about: disk pointer}
DSKLEN: {offset: $024, about: disk transfer length}
DSKDAT: {offset: $026, about: disk data}
REFPTR: {offset: $028, about: refresh pointer}
VPOSW: {offset: $02a, about: frame kind and high bits of the line}
VHPOSW: {offset: $02c, about: beam position}
COPCON: {offset: $02e, about: copper control}
SERDAT: {offset: $030, about: serial data}
SERPER: {offset: $032, about: serial period}
POTGO: {offset: $034, about: game port pins}
JOYTEST: {offset: $036, about: mouse counters}
STREQU: {offset: $038, access: strobe, about: line start during equalisation}
STRVBL: {offset: $03a, access: strobe, about: line start during vertical blanking}
STRHOR: {offset: $03c, access: strobe, about: line start}
STRLONG: {offset: $03e, access: strobe, about: long line}
BLTCON0: {offset: $040, about: "A shift, channels and minterm"}
BLTCON1: {offset: $042, about: "B shift, direction, fill and line mode"}
BLTAFWM: {offset: $044, about: first word mask of A}
BLTALWM: {offset: $046, about: last word mask of A}
BLTCPT: {offset: $048, pointer: true, about: blitter C pointer}
BLTBPT: {offset: $04c, pointer: true, about: blitter B pointer}
BLTAPT: {offset: $050, pointer: true, about: blitter A pointer}
BLTDPT: {offset: $054, pointer: true, about: blitter D pointer}
BLTSIZE: {offset: $058, about: rows and words; starts the blit}
BLTCON0L: {offset: $05a, since: ecs, about: minterm alone}
BLTSIZV: {offset: $05c, since: ecs, about: rows of a big blit}
BLTSIZH: {offset: $05e, since: ecs, about: words of a big blit; starts it}
BLTCMOD: {offset: $060, about: blitter C modulo}
BLTBMOD: {offset: $062, about: blitter B modulo}
BLTAMOD: {offset: $064, about: blitter A modulo}
BLTDMOD: {offset: $066, about: blitter D modulo}
BLTCDAT: {offset: $070, about: blitter C data}
BLTBDAT: {offset: $072, about: blitter B data}
BLTADAT: {offset: $074, about: blitter A data}
SPRHDAT: {offset: $078, since: ecs, about: ultra-hires sprite data}
BPLHDAT: {offset: $07a, since: ecs, about: ultra-hires bitplane data}
DENISEID: {offset: $07c, since: ecs, access: read, about: identity of Denise or Lisa}
DSKSYNC: {offset: $07e, about: disk sync word}
COP%LC: {offset: $080, numbers: [1, 2, 4], pointer: true, about: copper list address}
COPJMP%: {offset: $088, numbers: [1, 2, 2], access: strobe, about: copper jump}
COPINS: {offset: $08c, about: copper instruction}
DIWSTRT: {offset: $08e, about: top left of the display window}
DIWSTOP: {offset: $090, about: bottom right of the display window}
DDFSTRT: {offset: $092, about: first slot of the bitplane fetch}
DDFSTOP: {offset: $094, about: last unit of the bitplane fetch}
DMACON: {offset: $096, about: DMA control}
CLXCON: {offset: $098, about: collision control}
INTENA: {offset: $09a, about: interrupt enable}
INTREQ: {offset: $09c, about: interrupt request}
ADKCON: {offset: $09e, about: audio and disk control}
AUD%LC: {offset: $0a0, numbers: [0, 3, 16], pointer: true, about: audio sample address}
AUD%LEN: {offset: $0a4, numbers: [0, 3, 16], about: audio sample length}
AUD%PER: {offset: $0a6, numbers: [0, 3, 16], about: audio period}
AUD%VOL: {offset: $0a8, numbers: [0, 3, 16], about: audio volume}
AUD%DAT: {offset: $0aa, numbers: [0, 3, 16], about: audio data}
BPL%PT: {offset: $0e0, numbers: [1, 6, 4], pointer: true, about: bitplane pointer}
BPL7PT: {offset: $0f8, since: aga, pointer: true, about: bitplane pointer}
BPL8PT: {offset: $0fc, since: aga, pointer: true, about: bitplane pointer}
BPLCON0: {offset: $100, about: display mode and plane count}
BPLCON1: {offset: $102, about: playfield scroll}
BPLCON2: {offset: $104, about: playfield and sprite priority}
BPLCON3: {offset: $106, since: ecs, about: "palette bank, border and sprite resolution"}
BPL1MOD: {offset: $108, about: modulo of the odd planes}
BPL2MOD: {offset: $10a, about: modulo of the even planes}
BPLCON4: {offset: $10c, since: aga, about: playfield colour XOR and sprite colour banks}
CLXCON2: {offset: $10e, since: aga, about: collision control of planes 7 and 8}
BPL%DAT: {offset: $110, numbers: [1, 6, 2], about: bitplane data}
BPL7DAT: {offset: $11c, since: aga, about: bitplane data}
BPL8DAT: {offset: $11e, since: aga, about: bitplane data}
SPR%PT: {offset: $120, numbers: [0, 7, 4], pointer: true, about: sprite pointer}
SPR%POS: {offset: $140, numbers: [0, 7, 8], about: sprite position}
SPR%CTL: {offset: $142, numbers: [0, 7, 8], about: sprite stop line and control}
SPR%DATA: {offset: $144, numbers: [0, 7, 8], about: low plane of a sprite line; arms the sprite}
SPR%DATB: {offset: $146, numbers: [0, 7, 8], about: high plane of a sprite line}
COLOR%%: {offset: $180, numbers: [0, 31, 2], about: colour}
HTOTAL: {offset: $1c0, since: ecs, about: last slot of a line}
HSSTOP: {offset: $1c2, since: ecs, about: end of horizontal sync}
HBSTRT: {offset: $1c4, since: ecs, about: start of horizontal blanking}
HBSTOP: {offset: $1c6, since: ecs, about: end of horizontal blanking}
VTOTAL: {offset: $1c8, since: ecs, about: last line of a frame}
VSSTOP: {offset: $1ca, since: ecs, about: end of vertical sync}
VBSTRT: {offset: $1cc, since: ecs, about: start of vertical blanking}
VBSTOP: {offset: $1ce, since: ecs, about: end of vertical blanking}
SPRHSTRT: {offset: $1d0, since: ecs, about: first line of the ultra-hires sprite}
SPRHSTOP: {offset: $1d2, since: ecs, about: last line of the ultra-hires sprite}
BPLHSTRT: {offset: $1d4, since: ecs, about: first line of the ultra-hires bitplane}
BPLHSTOP: {offset: $1d6, since: ecs, about: last line of the ultra-hires bitplane}
HHPOSW: {offset: $1d8, since: ecs, about: ultra-hires beam position}
HHPOSR: {offset: $1da, since: ecs, access: read, about: ultra-hires beam position}
BEAMCON0: {offset: $1dc, since: ecs, about: beam counter control}
HSSTRT: {offset: $1de, since: ecs, about: start of horizontal sync}
VSSTRT: {offset: $1e0, since: ecs, about: start of vertical sync}
HCENTER: {offset: $1e2, since: ecs, about: place of vertical sync in interlace}
DIWHIGH: {offset: $1e4, since: ecs, about: high bits of the display window}
BPLHMOD: {offset: $1e6, since: ecs, about: ultra-hires bitplane modulo}
SPRHPT: {offset: $1e8, since: ecs, pointer: true, about: ultra-hires sprite pointer}
BPLHPT: {offset: $1ec, since: ecs, pointer: true, about: ultra-hires bitplane pointer}
FMODE: {offset: $1fc, since: aga, about: width of bitplane and sprite fetches}
NOOP: {offset: $1fe, access: strobe, about: no operation}
