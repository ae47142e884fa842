package ident

import "sync"

// ibanCountries gives each country's code and the length of its IBANs: those of
// the ISO 13616 registry, then the countries that use the scheme unregistered.
const ibanCountries = "AD24 AE23 AL28 AT20 AZ28 BA20 BE16 BG22 BH22 BI27 BR29 BY28 CH21 CR22 CY28 CZ24 " +
	"DE22 DJ27 DK18 DO28 EE20 EG29 ES24 FI18 FK18 FO18 FR27 GB22 GE22 GI23 GL18 GR27 GT28 HN28 HR21 " +
	"HU28 IE22 IL23 IQ23 IS26 IT27 JO30 KW30 KZ20 LB28 LC32 LI21 LT20 LU20 LV21 LY25 MC27 MD24 ME22 " +
	"MK19 MN20 MR27 MT31 MU30 NI28 NL18 NO15 OM23 PK24 PL28 PS29 PT25 QA29 RO24 RS22 RU33 SA24 SC31 " +
	"SD18 SE24 SI19 SK24 SM27 SO23 ST25 SV28 TL23 TN24 TR26 UA29 VA22 VG24 XK20 YE30 " +
	"AO25 BF28 BJ28 CF27 CG27 CI28 CM27 CV25 DZ26 GA27 GQ27 GW25 IR26 KM27 MA28 MG27 ML28 MZ25 NE28 " +
	"SN28 TD27 TG28 "

var ibanLengths = sync.OnceValue(func() *[36][36]uint8 {
	lengths := new([36][36]uint8)
	for s := ibanCountries; s != ""; s = s[5:] {
		lengths[value(s[0])][value(s[1])] = (s[2]-'0')*10 + s[3] - '0'
	}
	return lengths
})

// IBAN returns the end of the account number whose country code stands at
// text[i]. It may be in either case, and in groups set apart by spaces, dashes
// or dots. The country's length and the check digits must be right.
func IBAN(text []byte, i int) (end int, ok bool) {
	if !letter.at(text, i) || !letter.at(text, i+1) {
		return 0, false
	}
	length := int(ibanLengths()[value(text[i])][value(text[i+1])])
	if length == 0 {
		return 0, false
	}
	var buf [34]byte
	iban, digits := buf[:0], 0
	for end = i; len(iban) < length; end++ {
		for gap := 0; gap < 2 && end < len(text) && (text[end] == ' ' || (dash | dot).has(text[end])); gap++ {
			end++
		}
		if !alnum.at(text, end) || len(iban)/2 == 1 && !digit.has(text[end]) {
			return 0, false
		}
		iban = append(iban, text[end])
		digits += int(classes[text[end]] & digit)
	}
	rest := 0
	for j := range iban {
		rest = mod97(rest, iban[(j+4)%length])
	}
	// One hash in 97 has the check digits too, so hex in small letters needs more.
	hash := lower.has(iban[0]) && hex.all(iban) && digits < length-2
	return end, rest == 1 && digits*3 > length && !hash && !alnum.at(text, end)
}
