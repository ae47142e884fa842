#include "textflag.h"

// Two shuffles classify 32 bytes: the low nibble picks a row of the set, and
// the high nibble picks one bit of that row. A byte from 0x80 up picks zero.
#define CLASSIFY(offset, in, high) \
	VMOVDQU   offset(SI), Y0 \
	VPSRLW    $4, Y0, Y1     \
	VPAND     Y13, Y1, Y1    \
	VPSHUFB   Y0, Y11, Y2    \
	VPSHUFB   Y1, Y12, Y1    \
	VPAND     Y1, Y2, Y2     \
	VPCMPEQB  Y1, Y2, Y2     \
	VPMOVMSKB Y2, in         \
	VPMOVMSKB Y0, high

// func maskAVX2(dst *uint64, text *byte, words int, nibbles *[16]byte, high uint64)
TEXT ·maskAVX2(SB), NOSPLIT, $0-40
	MOVQ dst+0(FP), DI
	MOVQ text+8(FP), SI
	MOVQ words+16(FP), CX
	MOVQ nibbles+24(FP), AX
	MOVQ high+32(FP), R10
	VBROADCASTI128 (AX), Y11
	MOVQ $0x8040201008040201, AX
	VMOVQ AX, X12
	VPBROADCASTQ X12, Y12
	MOVQ $0x0f, AX
	VMOVQ AX, X13
	VPBROADCASTB X13, Y13

loop:
	CLASSIFY(0, AX, BX)
	CLASSIFY(32, R8, R9)
	SHLQ $32, R8
	SHLQ $32, R9
	ORQ  R8, AX
	ORQ  R9, BX
	ANDQ R10, BX
	ORQ  BX, AX
	MOVQ AX, (DI)
	ADDQ $64, SI
	ADDQ $8, DI
	DECQ CX
	JNZ  loop
	VZEROUPPER
	RET

// The same shuffles on 64 bytes, whose comparison gives the bitmap directly.
// func maskAVX512(dst *uint64, text *byte, words int, nibbles *[16]byte, high uint64)
TEXT ·maskAVX512(SB), NOSPLIT, $0-40
	MOVQ dst+0(FP), DI
	MOVQ text+8(FP), SI
	MOVQ words+16(FP), CX
	MOVQ nibbles+24(FP), AX
	KMOVQ high+32(FP), K3
	VBROADCASTI32X4 (AX), Z11
	MOVQ $0x8040201008040201, AX
	VPBROADCASTQ AX, Z12
	MOVQ $0x0f, AX
	VPBROADCASTB AX, Z13
	MOVQ $0x80, AX
	VPBROADCASTB AX, Z14

loop:
	VMOVDQU64 (SI), Z0
	VPSRLW    $4, Z0, Z1
	VPANDQ    Z13, Z1, Z1
	VPSHUFB   Z0, Z11, Z2
	VPSHUFB   Z1, Z12, Z1
	VPTESTMB  Z1, Z2, K1
	VPTESTMB  Z14, Z0, K3, K2
	KORQ      K1, K2, K1
	KMOVQ     K1, (DI)
	ADDQ      $64, SI
	ADDQ      $8, DI
	DECQ      CX
	JNZ       loop
	VZEROUPPER
	RET
