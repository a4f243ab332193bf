; run: check {} --label list
	include	"hardware/custom.i"
list:	dc.w	$0180,0
bars:	dcb.l	2*16,0		; built at start-up
	dc.w	$ffff,$fffe
	incbin	"logo.raw"
