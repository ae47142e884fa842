package ident

import (
	"bytes"
	"crypto/sha256"
	"strings"
)

// Wallet reports whether a whole word of letters and digits is the address of a
// cryptocurrency wallet, by its checksum where the format has one.
func Wallet(word []byte) (rule string, ok bool) {
	if len(word) < 25 || len(word) > 110 {
		return "", false
	}
	for _, chain := range [...]func([]byte) string{ethereum, segwit, bitcoinCash, base58Chain, stellar, monero} {
		if rule := chain(word); rule != "" {
			return rule, true
		}
	}
	return "", false
}

// ethereum accepts any case: an address in one case has no checksum, and one
// whose case is wrong still names the wallet.
func ethereum(word []byte) string {
	if len(word) == 42 && hasPrefix(word, "0x") && hex.all(word[2:]) && !isMask(word) {
		return "ethereum"
	}
	return ""
}

// isMask reports whether hex digits are mostly ones or zeros, as in a bit mask or a padded number.
func isMask(word []byte) bool {
	return bytes.Count(word, []byte("0"))+bytes.Count(word, []byte("f"))+bytes.Count(word, []byte("F")) > 24
}

const bech32Alphabet = "QPZRY9X8GF2TVDW0S3JN54KHCE6MUA7L"

var bech32Chains = [...]struct{ prefix, rule string }{
	{"bc1", "bitcoin"}, {"tb1", "bitcoin"}, {"ltc1", "litecoin"}, {"addr1", "cardano"}, {"stake1", "cardano"},
	{"cosmos1", "cosmos"}, {"osmo1", "cosmos"}, {"terra1", "cosmos"}, {"bnb1", "binance"}, {"avax1", "avalanche"},
	{"zs1", "zcash"}, {"erd1", "multiversx"},
}

// segwit checks bech32 (BIP 173) and bech32m (BIP 350).
func segwit(word []byte) string {
	for _, chain := range bech32Chains[:] {
		n := len(chain.prefix)
		if word[0]|' ' != chain.prefix[0] || !bytes.EqualFold(word[:n], []byte(chain.prefix)) {
			continue
		}
		sum := polymod{1, 25, [5]uint64{0x3b6a57b2, 0x26508e6d, 0x1ea119fa, 0x3d4233dd, 0x2a1462b3}}
		for i := range n - 1 {
			sum.add(chain.prefix[i] >> 5)
		}
		sum.addPrefix("\x00" + chain.prefix[:n-1])
		if sum.addData(word[n:]) && (sum.value == 1 || sum.value == 0x2bc830a3) {
			return chain.rule
		}
	}
	return ""
}

// bitcoinCash checks a CashAddr, which is often written without its prefix.
func bitcoinCash(word []byte) string {
	if first := toUpper(word[0]); len(word) != 42 || first != 'Q' && first != 'P' {
		return ""
	}
	sum := polymod{1, 35, [5]uint64{0x98f2bc8e61, 0x79b76d99e2, 0xf33e5fb3c4, 0xae2eabe2a8, 0x1e4f43e470}}
	sum.addPrefix("bitcoincash\x00")
	if sum.addData(word) && sum.value == 1 {
		return "bitcoin-cash"
	}
	return ""
}

// A polymod is a BCH checksum over groups of five bits.
type polymod struct {
	value     uint64
	shift     int
	generator [5]uint64
}

func (p *polymod) add(group byte) {
	top := p.value >> p.shift
	p.value = p.value&(1<<p.shift-1)<<5 ^ uint64(group)
	for i, g := range p.generator {
		p.value ^= g * (top >> i & 1)
	}
}

func (p *polymod) addPrefix(prefix string) {
	for i := range len(prefix) {
		p.add(prefix[i] & 31)
	}
}

func (p *polymod) addData(data []byte) bool {
	for _, b := range data {
		group := strings.IndexByte(bech32Alphabet, toUpper(b))
		if group < 0 {
			return false
		}
		p.add(byte(group))
	}
	return true
}

const (
	bitcoinAlphabet = "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz"
	rippleAlphabet  = "rpshnaf39wBUDNEGHJKLM4PQRST7VWXYZ2bcdeCg65jkm8oFqi1tuvAxyz"
)

// base58Chain checks Base58Check. The first character tells the chain, and with it the size.
func base58Chain(word []byte) string {
	rule, alphabet, size := "", bitcoinAlphabet, 25
	switch word[0] {
	case '1', '3':
		rule = "bitcoin"
	case 'L', 'M':
		rule = "litecoin"
	case 'D':
		rule = "dogecoin"
	case 'X':
		rule = "dash"
	case 'T':
		rule = "tron"
	case 'r':
		rule, alphabet = "ripple", rippleAlphabet
	case 't':
		rule, size = "zcash", 26
		if word[1] == 'z' {
			rule, size = "tezos", 27
		}
	}
	if rule == "" || len(word) > 36 || !alnum.all(word) || hex.all(word) {
		return ""
	}
	var buf [27]byte
	raw := buf[:size]
	for _, b := range word {
		carry := strings.IndexByte(alphabet, b)
		if carry < 0 {
			return ""
		}
		for i := size - 1; i >= 0; i-- {
			carry += int(raw[i]) * 58
			raw[i], carry = byte(carry), carry>>8
		}
	}
	once := sha256.Sum256(raw[:size-4])
	if twice := sha256.Sum256(once[:]); !bytes.Equal(twice[:4], raw[size-4:]) {
		return ""
	}
	return rule
}

// stellar checks an account's key: base32 that ends in a CRC-16, low byte first.
func stellar(word []byte) string {
	if len(word) != 56 || word[0] != 'G' {
		return ""
	}
	var crc uint16
	var last uint64
	for i, b := range word {
		group := strings.IndexByte("ABCDEFGHIJKLMNOPQRSTUVWXYZ234567", b)
		if group < 0 {
			return ""
		}
		last = last<<5 | uint64(group)
		for bit := 0; bit < 5 && i*5+bit < 33*8; bit++ {
			crc = crc<<1 ^ 0x1021*(crc>>15^uint16(group>>(4-bit)&1))
		}
	}
	if crc != uint16(last)<<8|uint16(last)>>8 {
		return ""
	}
	return "stellar"
}

// monero goes by shape: base58 in blocks of 11 characters, each of which must
// fit in 64 bits. Other text of this length and alphabet next to never does.
func monero(word []byte) string {
	if len(word) != 95 && len(word) != 106 || word[0] != '4' && word[0] != '8' || hex.all(word) {
		return ""
	}
	for i, b := range word {
		if strings.IndexByte(bitcoinAlphabet, b) < 0 || i%11 == 0 && b > 'j' {
			return ""
		}
	}
	return "monero"
}
