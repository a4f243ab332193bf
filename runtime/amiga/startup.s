; Start-up: takes the machine from AmigaOS, runs the demo, and gives the machine back.
; For Kickstart 1.3 to 3.x and the 68000 to 68060, from a shell, an icon or a boot block.
MODULE_entry:
	movem.l	d2-d7/a2-a6,-(sp)
	movea.l	(4).w,a6
	moveq	#0,d7			; Workbench's message, if there is one
	suba.l	a1,a1
	jsr	-294(a6)		; FindTask
	movea.l	d0,a2
	cmpi.b	#13,8(a2)		; a boot block runs in a task, which is no process
	bne.s	.started
	tst.l	172(a2)			; pr_CLI
	bne.s	.started
	lea	92(a2),a0		; pr_MsgPort
	jsr	-384(a6)		; WaitPort
	lea	92(a2),a0
	jsr	-372(a6)		; GetMsg
	move.l	d0,d7
.started:
	moveq	#20,d6			; RETURN_FAIL
	move.w	296(a6),d0		; AttnFlags
	not.w	d0
	andi.w	#MODULE_NEEDS_CPU,d0
	bne.s	.leave
	lea	.graphics(pc),a1
	jsr	-408(a6)		; OldOpenLibrary
	tst.l	d0
	beq.s	.leave
	movea.l	d0,a4
	bsr.s	.borrow_display
	movea.l	a4,a1
	jsr	-414(a6)		; CloseLibrary
	moveq	#0,d6
.leave:
	tst.l	d7
	beq.s	.done
	jsr	-132(a6)		; Forbid, or Workbench could unload this code under it
	movea.l	d7,a1
	jsr	-378(a6)		; ReplyMsg
.done:
	move.l	d6,d0
	movem.l	(sp)+,d2-d7/a2-a6
	rts
.graphics:
	dc.b	'graphics.library',0,0

; a4 is GfxBase, and a6 SysBase before and after.
.borrow_display:
	exg	a4,a6
	move.l	34(a6),-(sp)		; gb_ActiView
	suba.l	a1,a1
	bsr.s	.load_view
	jsr	-456(a6)		; OwnBlitter
	jsr	-228(a6)		; WaitBlit
	exg	a4,a6
	jsr	-132(a6)		; Forbid
	bsr.s	.borrow_cpu
	jsr	-138(a6)		; Permit
	exg	a4,a6
	jsr	-462(a6)		; DisownBlitter
	movea.l	(sp)+,a1
	bsr.s	.load_view
	exg	a4,a6
	rts
.load_view:
	jsr	-222(a6)		; LoadView
	jsr	-270(a6)		; WaitTOF, once for each field of an interlaced display
	jmp	-270(a6)

; A 68030 caches its own writes to chip RAM, and would miss what the blitter then changes.
.borrow_cpu:
	moveq	#0,d0
	btst	#0,297(a6)		; AttnFlags: from the 68010 on, the vectors can be anywhere
	beq.s	.has_vectors
	lea	.read_vbr(pc),a5
	jsr	-30(a6)			; Supervisor
.has_vectors:
	move.l	d0,MODULE_vectors
	cmpi.w	#37,20(a6)		; the cache calls came with Kickstart 2.04
	bcs.s	.borrow_chips
	moveq	#12,d0
	and.w	296(a6),d0
	moveq	#0,d1
	subq.w	#4,d0			; a 68030, and no 68040
	bne.s	.has_cache_mask
	move.w	#$100,d1		; CACRF_EnableD
.has_cache_mask:
	move.l	d1,-(sp)
	moveq	#0,d0
	jsr	-648(a6)		; CacheControl, which also clears the caches
	move.l	d0,-(sp)
	bsr.s	.borrow_chips
	movem.l	(sp)+,d0-d1
	jmp	-648(a6)
.read_vbr:
	dc.w	$4e7a,$0801		; movec vbr,d0
	rte

; Disk DMA and pending interrupts are left alone, so that a transfer under way still ends.
.borrow_chips:
	movem.l	d7/a4/a6,-(sp)
	lea	($dff000).l,a6
	move.w	$01c(a6),-(sp)		; INTENAR
	move.w	#$7fff,$09a(a6)		; INTENA
	move.w	$002(a6),-(sp)		; DMACONR
	move.w	$010(a6),-(sp)		; ADKCONR
	movea.l	MODULE_vectors,a0
	movem.l	$64(a0),d0-d5		; the six interrupt vectors, which the user's code may take
	movem.l	d0-d5/a0/a4,-(sp)
	bsr.w	.stop_dma
	move.w	#MODULE_BEAMCON0,$1dc(a6)	; BEAMCON0
	move.w	#$8000,$02a(a6)		; VPOSW: long frames, whatever interlace left
	move.l	#MODULE_blank_list,$080(a6)	; COP1LC
	move.w	d0,$088(a6)		; COPJMP1
	move.w	#$82c0,$096(a6)		; DMACON: the copper and the blitter
.pressed:
	btst	#6,($bfe001).l		; the click that started the program must not end it
	beq.s	.pressed
	bsr.w	.await_frame
	jsr	MODULE_init
	jsr	MODULE_demo
	move.w	#$7fff,$09a(a6)		; INTENA
	bsr.s	.stop_dma
	movem.l	(sp)+,d0-d5/a0/a4
	movem.l	d0-d5,$64(a0)
	moveq	#4,d0
	and.w	206(a4),d0		; gb_DisplayFlags: PAL
	lsl.w	#3,d0
	move.w	d0,$1dc(a6)		; BEAMCON0
	move.l	38(a4),$080(a6)		; COP1LC = gb_copinit
	move.l	50(a4),$084(a6)		; COP2LC = gb_LOFlist
	move.w	d0,$088(a6)		; COPJMP1
	move.w	#$0050,$09c(a6)		; INTREQ: the blitter's and the copper's were the demo's
	move.w	#$7fff,$09e(a6)		; ADKCON
	move.w	#$8000,d1
	move.w	(sp)+,d0
	or.w	d1,d0
	move.w	d0,$09e(a6)		; ADKCON
	move.w	(sp)+,d0
	or.w	d1,d0
	move.w	d0,$096(a6)		; DMACON
	or.w	(sp)+,d1
	move.w	d1,$09a(a6)		; INTENA
	movem.l	(sp)+,d7/a4/a6
	rts

; Stops at the top of a frame, where no sprite is half shown, and resets what AGA added.
.stop_dma:
	bsr.s	.await_frame
	move.w	#$05af,$096(a6)		; DMACON: all but the disk and the blitter, which must finish
	tst.w	$002(a6)
.blitting:
	btst	#6,$002(a6)
	bne.s	.blitting
	moveq	#0,d0
	move.w	d0,$02e(a6)		; COPCON
	move.w	#$0200,$100(a6)		; BPLCON0
	move.w	#$0c00,$106(a6)		; BPLCON3
	move.w	#$0011,$10c(a6)		; BPLCON4
	move.w	d0,$1fc(a6)		; FMODE
	move.w	d0,$180(a6)		; COLOR00
	lea	$140(a6),a0
	moveq	#7,d1
.sprite:
	move.l	d0,(a0)			; SPRxPOS and SPRxCTL, which disarms it
	addq.l	#8,a0
	dbra	d1,.sprite
.await_frame:
	btst	#0,$005(a6)		; VPOSR: bit 8 of the line
	beq.s	.await_frame
.late:
	btst	#0,$005(a6)
	bne.s	.late
	rts
