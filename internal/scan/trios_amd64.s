#include "textflag.h"

// LOOKUP leaves in out the entries of the table in low and high for the pairs of a and b.
#define LOOKUP(a, b, low, high, out) \
	VPERMB   Z12, a, out \
	VPXORQ   b, out, out \
	VPERMI2B high, low, out

// func siftAVX512(marks *uint64, text *byte, words int, t *Trios, scramble *[64]byte)
TEXT ·siftAVX512(SB), NOSPLIT, $0-40
	MOVQ marks+0(FP), DI
	MOVQ text+8(FP), SI
	MOVQ words+16(FP), CX
	MOVQ t+24(FP), AX
	MOVQ scramble+32(FP), BX
	VMOVDQU64 (AX), Z6
	VMOVDQU64 64(AX), Z7
	VMOVDQU64 128(AX), Z8
	VMOVDQU64 192(AX), Z9
	VMOVDQU64 256(AX), Z10
	VMOVDQU64 320(AX), Z11
	VMOVDQU64 (BX), Z12

loop:
	VMOVDQU64 (SI), Z0
	VMOVDQU64 1(SI), Z1
	VMOVDQU64 2(SI), Z2
	LOOKUP(Z0, Z1, Z6, Z7, Z3)
	LOOKUP(Z1, Z2, Z8, Z9, Z4)
	LOOKUP(Z2, Z0, Z10, Z11, Z5)
	VPANDQ   Z3, Z4, Z4
	VPTESTMB Z4, Z5, K1
	KMOVQ    K1, AX
	ANDQ     AX, (DI)
	ADDQ     $64, SI
	ADDQ     $8, DI
	DECQ     CX
	JNZ      loop
	VZEROUPPER
	RET
