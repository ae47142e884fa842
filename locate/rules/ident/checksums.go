package ident

import "strings"

// Each function here is given an id of one of its scheme's forms.

func argentina(v id) bool {
	return "01234567899"[complement(v.sum(0, 5, 4, 3, 2, 7, 6, 5, 4, 3, 2), 11)] == v.b[10]
}

func austria(v id) bool { return v.sum(0, 3, 7, 9, 0, 5, 8, 4, 2, 1, 6)%11 == v.digit(3) }

func australia(v id) bool { return v.sum(0, 1, 4, 3, 7, 5, 8, 6, 9, 10)%11 == 0 }

func belgium(v id) bool {
	n, check := v.number(0, 9), v.number(9, 11)
	return 97-n%97 == check || 97-(n%97+2_000_000_000%97)%97 == check // born in 2000 or later
}

func bulgaria(v id) bool {
	return isDate(v.number(2, 4)%20, v.number(4, 6)) && v.sum(0, 2, 4, 8, 5, 10, 9, 7, 3, 6)%11%10 == v.last()
}

func brazil(v id) bool {
	return v.number(0, 9) != 0 &&
		complement(v.falling(9, 10), 11)%10 == v.digit(9) && complement(v.falling(10, 11), 11)%10 == v.last()
}

func canada(v id) bool { return v.b[0] != '8' && luhn(v.b[:9]) }

func switzerland(v id) bool { return v.sum(0, 1, 3, 1, 3, 1, 3, 1, 3, 1, 3, 1, 3, 1)%10 == 0 }

func chile(v id) bool {
	sum := 0
	for i := range v.n - 1 {
		sum += (2 + i%6) * v.digit(v.n-2-i)
	}
	return "0123456789K"[complement(sum, 11)] == v.b[v.n-1]
}

func china(v id) bool {
	year := v.number(6, 10)
	return v.b[0] <= '8' && 1900 <= year && year < 2050 && v.date(10, 12) &&
		"10X98765432"[v.sum(0, 7, 9, 10, 5, 8, 4, 2, 1, 6, 3, 7, 9, 10, 5, 8, 4, 2)%11] == v.b[17]
}

// czechia covers Slovakia too.
func czechia(v id) bool {
	return isDate(v.number(2, 4)%50%20, v.number(4, 6)) && v.number(0, 9)%11%10 == v.last()
}

// mod11and10 is ISO 7064 MOD 11,10.
func mod11and10(v id) bool {
	check := 5
	for i := range v.n {
		if check == 0 {
			check = 10
		}
		check = (check*2%11 + v.digit(i)) % 10
	}
	return check == 1
}

// germany also demands that exactly one of the first ten digits repeats.
func germany(v id) bool {
	var seen [10]int
	repeated := 0
	for i := range 10 {
		if seen[v.digit(i)]++; seen[v.digit(i)] == 2 {
			repeated++
		}
	}
	return repeated == 1 && mod11and10(v)
}

func germanPension(v id) bool {
	initial := v.digit(8) - 9
	sum := 0
	for _, p := range [...]int{
		2 * v.digit(0), v.digit(1), 2 * v.digit(2), 5 * v.digit(3), 7 * v.digit(4), v.digit(5), 2 * v.digit(6), v.digit(7),
		initial / 10 * 2, initial % 10, 2 * v.digit(9), v.digit(10),
	} {
		sum += p/10 + p%10
	}
	return v.date(4, 2) && sum%10 == v.last()
}

// denmark misses the few numbers issued without a check digit since 2007.
func denmark(v id) bool { return v.date(2, 0) && v.sum(0, 4, 3, 2, 7, 6, 5, 4, 3, 2, 1)%11 == 0 }

func ecuador(v id) bool {
	province := v.number(0, 2)
	return (1 <= province && province <= 24 || province == 30 || province == 50) && v.b[2] <= '6' && luhn(v.b[:10])
}

// estonia covers Lithuania too.
func estonia(v id) bool {
	check := v.sum(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 1) % 11
	if check == 10 {
		check = v.sum(0, 3, 4, 5, 6, 7, 8, 9, 1, 2, 3) % 11 % 10
	}
	return v.b[0] <= '8' && v.date(3, 5) && check == v.last()
}

func spain(v id) bool {
	if upper.has(v.b[0]) {
		if v.b[0] < 'X' {
			return false
		}
		v.b[0] -= 'X' - '0'
	}
	return "TRWAGMYFPDXBNJZSQVHLCKE"[v.number(0, 8)%23] == v.b[8]
}

func finland(v id) bool {
	n := v.number(0, 6)*1000 + v.number(v.n-4, v.n-1)
	return v.date(2, 0) && "0123456789ABCDEFHJKLMNPRSTUVWXY"[n%31] == v.b[v.n-1]
}

func france(v id) bool {
	switch string(v.b[5:7]) { // Corsica
	case "2A":
		copy(v.b[5:], "19")
	case "2B":
		copy(v.b[5:], "18")
	}
	rest := 0
	for _, b := range v.b[:13] {
		rest = mod97(rest, b)
	}
	return digit.has(v.b[6]) && 97-rest == v.number(13, 15)
}

func britain(v id) bool {
	return strings.IndexByte("DFIQUV", v.b[0]) < 0 && strings.IndexByte("DFIOQUV", v.b[1]) < 0 &&
		!strings.Contains("BG GB KN NK NT TN ZZ", string(v.b[:2])) && v.b[8] <= 'D'
}

func greece(v id) bool { return v.date(2, 0) && luhn(v.b[:11]) }

func hongKong(v id) bool { return (36*9+v.falling(8, 8))%11 == 0 }

func ireland(v id) bool {
	sum := v.falling(7, 8)
	if v.n == 9 && v.b[8] != 'W' {
		sum += 9 * (v.digit(8) - 9)
	}
	return "WABCDEFGHIJKLMNOPQRSTUV"[sum%23] == v.b[7]
}

func israel(v id) bool { return v.number(0, 9) != 0 && luhn(v.b[:9]) }

// india checks Verhoeff's digit, a product in the dihedral group of order 10.
func india(v id) bool {
	product := 0
	for i := range v.n {
		d := v.digit(v.n - 1 - i)
		for range i % 8 {
			d = value("1576283094"[d])
		}
		if product < 5 {
			product = (product+d)%5 + d/5*5
		} else {
			product = (product-d+10)%5 + (1-d/5)*5
		}
	}
	return product == 0
}

func indianTax(v id) bool {
	return strings.IndexByte("ABCFGHJKLPT", v.b[3]) >= 0 && v.number(5, 9) != 0
}

func iceland(v id) bool {
	return v.date(2, 0) && (v.b[9] == '9' || v.b[9] == '0') && v.sum(0, 3, 2, 7, 6, 5, 4, 3, 2, 1)%11 == 0
}

func italy(v id) bool {
	sum := 0
	for i, b := range v.b[:15] {
		n := value(b)
		if upper.has(b) {
			n -= 10
		}
		if i%2 == 0 {
			n = int("BAFHJNPRTVCESULDGIMOQKWZYX"[n] - 'A')
		}
		sum += n
	}
	return strings.IndexByte("ABCDEHLMPRST", v.b[8]) >= 0 && (digit.has(v.b[6]) || digit.has(v.b[9])) &&
		byte('A'+sum%26) == v.b[15]
}

func japan(v id) bool {
	return complement(v.sum(0, 6, 5, 4, 3, 2, 7, 6, 5, 4, 3, 2), 11)%10 == v.last()
}

func korea(v id) bool {
	return v.date(2, 4) && (11-v.sum(0, 2, 3, 4, 5, 6, 7, 8, 9, 2, 3, 4, 5)%11)%10 == v.last()
}

func mexico(v id) bool {
	sum := v.falling(17, 18)
	for i, b := range v.b[:17] {
		if b > 'N' { // Ñ has its place in the alphabet
			sum += 18 - i
		}
	}
	return v.date(6, 8) && complement(sum, 10) == v.last()
}

func malaysia(v id) bool { return v.date(2, 4) && v.number(6, 8) != 0 }

func netherlands(v id) bool { return v.number(0, 9) != 0 && v.falling(8, 9)%11 == v.last() }

func norway(v id) bool {
	return isDate(v.number(2, 4)%40, v.number(0, 2)%40) &&
		v.sum(0, 3, 7, 6, 1, 8, 9, 4, 5, 2, 1)%11 == 0 && v.sum(0, 5, 4, 3, 2, 7, 6, 5, 4, 3, 2, 1)%11 == 0
}

func pakistan(v id) bool { return v.b[0] <= '7' }

func poland(v id) bool {
	return isDate(v.number(2, 4)%20, v.number(4, 6)) && v.sum(0, 1, 3, 7, 9, 1, 3, 7, 9, 1, 3, 1)%10 == 0
}

func portugal(v id) bool { return complement(v.falling(8, 9), 11)%10 == v.last() }

func romania(v id) bool {
	return v.date(3, 5) && "01234567891"[v.sum(0, 2, 7, 9, 1, 4, 6, 3, 5, 8, 2, 7, 9)%11] == v.b[12]
}

// serbia covers the other countries of former Yugoslavia too.
func serbia(v id) bool {
	return v.date(2, 0) && complement(v.sum(0, 7, 6, 5, 4, 3, 2, 7, 6, 5, 4, 3, 2), 11)%10 == v.last()
}

func russia(v id) bool { return v.number(0, 9) != 0 && v.falling(9, 9)%101%100 == v.number(9, 11) }

func sweden(v id) bool {
	from := v.n - 10 // after the century, if it is written
	return isDate(v.number(from+2, from+4), v.number(from+4, from+6)%60) && luhn(v.b[from:v.n])
}

func singapore(v id) bool {
	sum := v.sum(1, 2, 7, 6, 5, 4, 3, 2)
	switch v.b[0] {
	case 'S':
		return "JZIHGFEDCBA"[sum%11] == v.b[8]
	case 'T':
		return "JZIHGFEDCBA"[(sum+4)%11] == v.b[8]
	case 'F':
		return "XWUTRQPNMLK"[sum%11] == v.b[8]
	case 'G':
		return "XWUTRQPNMLK"[(sum+4)%11] == v.b[8]
	case 'M':
		return "XWUTRQPNJLK"[(sum+3)%11] == v.b[8]
	}
	return false
}

func thailand(v id) bool { return v.b[0] != '9' && (11-v.falling(12, 13)%11)%10 == v.last() }

func turkey(v id) bool {
	return v.sum(0, 7, 9, 7, 9, 7, 9, 7, 9, 7)%10 == v.digit(9) && v.sum(0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1)%10 == v.last()
}

func taiwan(v id) bool {
	place := 10 + strings.IndexByte("ABCDEFGHJKLMNPQRSTUVXYWZIO", v.b[0])
	return (place/10+place%10*9+v.sum(1, 8, 7, 6, 5, 4, 3, 2, 1, 1))%10 == 0
}

func unitedStates(v id) bool {
	area := v.number(0, 3)
	return area != 0 && area != 666 && area < 900 && v.number(3, 5) != 0 && v.number(5, 9) != 0
}

func usTaxpayer(v id) bool {
	group := v.number(3, 5)
	return 50 <= group && group <= 65 || group >= 70 && group != 89 && group != 93
}

func southAfrica(v id) bool { return v.date(2, 4) && v.b[10] <= '2' && luhn(v.b[:13]) }
