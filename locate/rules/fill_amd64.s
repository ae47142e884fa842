#include "go_asm.h"
#include "textflag.h"

#define PLANE(n) (n*const_planeWords*8)(DI)

// CLASSES looks the 64 bytes in Z0 up in a table of classes.
#define CLASSES(offset) \
	VMOVDQU64  (offset)(BX), Z2 \
	VPERMT2B.Z (offset+64)(BX), Z0, K1, Z2

// STORE writes the top bits of the classes to a plane, and moves the next plane's up.
#define STORE(n) \
	VPMOVB2M Z2, K2       \
	KMOVQ    K2, PLANE(n) \
	VPADDB   Z2, Z2, Z2

// LETTERS keeps, in lower case, the letters that each four bytes start with. It
// leaves in others all ones for each byte that is no letter.
#define LETTERS(x, others) \
	VPCMPB   $5, Z31, x, K2      \
	VPORD    Z30, x, x           \
	VPSUBB   Z29, x, others      \
	VPCMPUB  $5, Z28, others, K2, K2 \
	VPMOVM2B K2, others          \
	VPADDD   Z27, others, Z2     \
	VPANDND  Z2, others, Z2      \
	VPANDD   Z2, x, x

// PROBE asks one table of a wideFilter, and keeps the answers in the low bits of pass.
#define PROBE(offset, hash, pass) \
	VPMULLD   Z26, hash, hash         \
	VPSRLD    $27, hash, Z2           \
	VPSRLD    $22, hash, Z3           \
	VMOVDQU32 (offset)(BX), Z4        \
	VPERMT2D  (offset+64)(BX), Z2, Z4 \
	VPRORVD   Z3, Z4, Z4              \
	VPANDD    Z4, pass, pass

#define PROBES(n) \
	PROBE(wideTables_words+n*128, Z5, Z8) \
	PROBE(wideTables_prefixes+n*128, Z7, Z9)

// PASSED turns the answers for 16 words into bits at their starts, which are in
// AX. The words of a block past the sixteenth, in R11, pass unasked.
#define PASSED(pass, out) \
	VPTESTMD pass, pass, K2 \
	KMOVW    K2, out        \
	PDEPQ    AX, out, out   \
	ORQ      R11, out

#define BROADCAST(value, z) \
	MOVL value, AX \
	VPBROADCASTD AX, z

// func fillWide(p *planes, text *byte, words int, t *wideTables)
TEXT ·fillWide(SB), NOSPLIT, $0-32
	MOVQ p+0(FP), DI
	MOVQ text+8(FP), SI
	MOVQ words+16(FP), CX
	MOVQ t+24(FP), BX
	BROADCAST($0, Z31)
	BROADCAST($0x20202020, Z30)
	BROADCAST($0x61616161, Z29) // a
	BROADCAST($0x1a1a1a1a, Z28) // 26
	BROADCAST($0xffffffff, Z27)
	BROADCAST($const_wideMultiplier, Z26)
	BROADCAST($0x03020100, Z25)
	BROADCAST($0x04040404, Z24)
	BROADCAST($0x00ffffff, Z23)
	BROADCAST($1, Z22)
	VMOVDQU64 places<>(SB), Z21
	VPSRLW    $2, Z21, Z20
	BROADCAST($0x0f0f0f0f, Z19)
	VPANDD    Z19, Z20, Z20     // 0, 0, 0, 0, 1, 1, 1, 1, ...
	XORQ      R10, R10          // whether the block before ends in a letter or a digit
	MOVQ      $0xffff, R12

block:
	VMOVDQU64 (SI), Z0
	VMOVDQU64 64(SI), Z1
	VPCMPB    $5, Z31, Z0, K1
	CLASSES(wideTables_classes)
	STORE(0)
	KMOVQ K2, AX // letters
	STORE(1)
	STORE(2)
	KMOVQ K2, DX // digits
	STORE(3)
	KMOVQ K2, R8 // spaces
	STORE(4)
	STORE(5)
	STORE(6)
	STORE(7)
	CLASSES(wideTables_classes+128)
	STORE(8)
	STORE(9)
	STORE(10)

	// The starts of words, and those that have a space in the next eight bytes.
	ORQ   AX, DX
	LEAQ  (R10)(DX*2), R9
	ANDNQ AX, R9, AX
	SHRQ  $63, DX
	MOVQ  DX, R10
	PDEPQ AX, R12, R11
	XORQ  AX, R11
	SHRQ  $1, R8
	MOVQ  R8, DX
	SHRQ  $1, DX
	ORQ   DX, R8
	MOVQ  R8, DX
	SHRQ  $2, DX
	ORQ   DX, R8
	MOVQ  R8, DX
	SHRQ  $4, DX
	ORQ   DX, R8

	// The first four bytes of each word go to Z5, and the next four to Z6.
	KMOVQ         AX, K2
	VPCOMPRESSB.Z Z21, K2, Z5
	VPERMB        Z5, Z20, Z5
	VPADDB        Z25, Z5, Z5
	VPADDB        Z24, Z5, Z6
	VPERMI2B      Z1, Z0, Z5
	VPERMI2B      Z1, Z0, Z6

	VPANDD    Z23, Z5, Z7
	VPMULLD   Z26, Z7, Z7
	LETTERS(Z5, Z3)
	VPTESTNMD Z3, Z3, K3 // the words that go on
	LETTERS(Z6, Z3)
	VPMULLD   Z26, Z5, Z5
	VPADDD    Z6, Z5, K3, Z5

	VMOVDQA64 Z22, Z8
	VMOVDQA64 Z22, Z9
	PROBES(0)
	PROBES(1)
	PROBES(2)
	PROBES(3)
	PROBES(4)
	PROBES(5)
	PASSED(Z8, DX)
	MOVQ      DX, PLANE(const_wordPlane)
	PASSED(Z9, DX)
	ANDNQ     DX, R8, DX
	MOVQ      DX, PLANE(const_prefixPlane)

	ADDQ $64, SI
	ADDQ $8, DI
	DECQ CX
	JNZ  block
	VZEROUPPER
	RET

// The bytes 0 to 63.
DATA places<>+0(SB)/8, $0x0706050403020100
DATA places<>+8(SB)/8, $0x0f0e0d0c0b0a0908
DATA places<>+16(SB)/8, $0x1716151413121110
DATA places<>+24(SB)/8, $0x1f1e1d1c1b1a1918
DATA places<>+32(SB)/8, $0x2726252423222120
DATA places<>+40(SB)/8, $0x2f2e2d2c2b2a2928
DATA places<>+48(SB)/8, $0x3736353433323130
DATA places<>+56(SB)/8, $0x3f3e3d3c3b3a3938
GLOBL places<>(SB), RODATA|NOPTR, $64
