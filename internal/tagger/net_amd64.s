#include "textflag.h"

// func runAVX2(rows *[Rows * 48]byte, output *[2 * 48 * 8]byte, features []uint16, sums *[8]int32)
TEXT ·runAVX2(SB), NOSPLIT, $96-48
	MOVQ  rows+0(FP), SI
	MOVQ  output+8(FP), DI
	MOVQ  features_base+16(FP), BX
	MOVQ  features_len+24(FP), CX
	VPXOR Y0, Y0, Y0
	VPXOR Y1, Y1, Y1
	VPXOR Y2, Y2, Y2

	// Y0 to Y2 sum the rows, in 16 bits a unit.
row:
	MOVWQZX   -2(BX)(CX*2), AX
	IMUL3Q    $48, AX, AX
	VPMOVSXBW (SI)(AX*1), Y3
	VPMOVSXBW 16(SI)(AX*1), Y4
	VPMOVSXBW 32(SI)(AX*1), Y5
	VPADDW    Y3, Y0, Y0
	VPADDW    Y4, Y1, Y1
	VPADDW    Y5, Y2, Y2
	DECQ      CX
	JNZ       row

	VPXOR   Y6, Y6, Y6
	VPMAXSW Y6, Y0, Y0
	VPMAXSW Y6, Y1, Y1
	VPMAXSW Y6, Y2, Y2
	VMOVDQU Y0, (SP)
	VMOVDQU Y1, 32(SP)
	VMOVDQU Y2, 64(SP)

	// Y6 sums the outputs, one pair of units at a time.
pair:
	VPBROADCASTD (SP)(CX*1), Y3
	VPMADDWD     (DI)(CX*8), Y3, Y3
	VPADDD       Y3, Y6, Y6
	ADDQ         $4, CX
	CMPQ         CX, $96
	JB           pair

	MOVQ    sums+40(FP), AX
	VMOVDQU Y6, (AX)
	VZEROUPPER
	RET
