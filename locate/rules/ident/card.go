package ident

// An issuer owns the card numbers whose first four digits lie from low to high.
type issuer struct {
	rule      string
	low, high int
	lengths   uint32 // bit n is set if numbers of n digits are issued
}

const from16to19 = 0xf << 16

// issuers leaves out the ranges that start with 1 or 20: those are clocks and dates.
var issuers = [...]issuer{
	{"visa", 4000, 4999, 1<<13 | 1<<16 | 1<<19},
	{"mastercard", 5100, 5599, 1 << 16},
	{"mastercard", 2221, 2720, 1 << 16},
	{"amex", 3400, 3499, 1 << 15},
	{"amex", 3700, 3799, 1 << 15},
	{"diners", 3000, 3059, 1<<14 | 1<<16},
	{"diners", 3095, 3095, 1<<14 | 1<<16},
	{"diners", 3600, 3699, 1<<14 | 1<<16},
	{"diners", 3800, 3999, 1<<14 | 1<<16},
	{"jcb", 3500, 3599, from16to19},
	{"jcb", 2131, 2131, 1 << 15},
	{"discover", 6011, 6011, from16to19},
	{"discover", 6440, 6599, from16to19},
	{"unionpay", 6200, 6299, from16to19},
	{"unionpay", 8100, 8171, 1 << 16},
	{"mir", 2200, 2205, from16to19},
	{"maestro", 5018, 5020, 0xff << 12},
	{"maestro", 5038, 5038, 0xff << 12},
	{"maestro", 5893, 5893, 0xff << 12},
	{"maestro", 6304, 6304, 0xff << 12},
	{"maestro", 6759, 6763, 0xff << 12},
	{"verve", 5060, 5079, 1<<16 | 1<<18 | 1<<19},
	{"maestro", 5000, 5099, 1 << 16},
	{"maestro", 5600, 5899, 1 << 16},
	{"maestro", 6300, 6399, 1 << 16},
	{"maestro", 6700, 6799, 1 << 16},
	{"rupay", 6000, 6099, 1 << 16},
	{"rupay", 8200, 8299, 1 << 16},
	{"uzcard", 8600, 8600, 1 << 16},
	{"troy", 9792, 9792, 1 << 16},
	{"humo", 9860, 9860, 1 << 16},
}

// Card reports whether digits, without separators, are a payment card's number
// by issuer, length and check digit. The rule names the issuer.
func Card(digits []byte) (rule string, ok bool) {
	if len(digits) < 12 || len(digits) > 19 || digits[0] < '2' || !digit.all(digits) || !luhn(digits) {
		return "", false
	}
	first := number(digits[:4])
	for _, is := range issuers[:] {
		if is.low <= first && first <= is.high && is.lengths>>len(digits)&1 != 0 {
			return is.rule, true
		}
	}
	return "", false
}
