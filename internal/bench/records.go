package main

import (
	"fmt"
	"strings"
	"time"
	"unicode/utf8"
)

var (
	given  = strings.Fields("ada amir bea carlos dmitri elif farid grace hana ivan jun kofi lena mateo noor olga priya quinn ravi sofia")
	family = strings.Fields("okafor lindqvist tanaka moreau silva kowalski haddad novak rossi nguyen jansen petrov garcia schmidt singh")
	topics = []string{
		"asked for a copy of the last invoice", "the parcel arrived late and damaged", "wants to move to the yearly plan",
		"could not log in after the update", "no further action is needed", "refund approved by the second line",
	}
	clock = time.Date(2026, time.March, 14, 9, 0, 0, 0, time.UTC)
)

func pick(list []string) string { return list[chance.IntN(len(list))] }
func title(word string) string  { return strings.ToUpper(word[:1]) + word[1:] }
func address() string           { return fmt.Sprintf("198.51.%d.%d", chance.IntN(100), chance.IntN(255)) }

func now(layout string) string {
	clock = clock.Add(time.Duration(chance.IntN(900)) * time.Millisecond)
	return clock.Format(layout)
}

func logLine() []byte {
	line := fmt.Appendf(nil, "%s INFO [worker-%d] ", now("2006-01-02 15:04:05.000"), chance.IntN(16))
	switch n := chance.IntN(1e6); n % 4 {
	case 0:
		return fmt.Appendf(line, "storage.BlockManager: stored block %d (%d bytes) on %s:50010\n", n, chance.IntN(1e8), address())
	case 1:
		return fmt.Appendf(line, "sshd[%d]: Accepted publickey for %s from %s port %d ssh2\n", n%30000, pick(family), address(), n%60000)
	case 2:
		return fmt.Appendf(line, "scheduler.TaskSetManager: Finished task %d.0 in stage 9.0 after %d ms\n", n%900, chance.IntN(5000))
	default:
		return fmt.Appendf(line, "http.Server: method=GET path=/v2/orders/%d status=200 trace_id=%016x\n", n, chance.Uint64())
	}
}

func accessLine() []byte {
	return fmt.Appendf(nil, `%s - - [%s] "GET /shop/item?id=%d&ref=%%2Fhome%%3Fq%%3D%x HTTP/1.1" 200 %d "https://www.example.com/" `+
		`"Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/131.0.0.0 Safari/537.36"`+"\n",
		address(), now("02/Jan/2006:15:04:05 -0700"), chance.IntN(1e6), chance.Uint32(), chance.IntN(1e5))
}

func findingLine() []byte {
	n := chance.IntN(2000)
	return fmt.Appendf(nil, "user=%s%d email=%s.%d@example.com from %s password=pw%x\n", given[n%20], n, family[n%15], n, address(), chance.Uint32())
}

func metric() []byte {
	return fmt.Appendf(nil, `{"id":%d,"name":"queue.depth","at":%q,"tags":["eu","blue"],"range":{"low":%.4f,"high":%.4f},"ok":true}`,
		chance.IntN(1e9), now(time.RFC3339), chance.Float64(), 100*chance.Float64())
}

// orders returns an export in which four records in five have a finding, as CSV or JSON Lines.
func orders(suffix string) (open string, next func() []byte, end string) {
	layout := `{"id":%d,"created":"%s","email":"%s","sku":"A-%d","quantity":%d,"amount":%.2f,"status":"shipped","note":"%s"}` + "\n"
	if suffix == "csv" {
		open, layout = "id,created,email,sku,quantity,amount,status,note\n", "%d,%s,%s,A-%d,%d,%.2f,shipped,%s\n"
	}
	return open, func() []byte {
		email := ""
		if n := chance.IntN(62_500); n < 50_000 {
			email = fmt.Sprintf("%s.%d@example.com", given[n%20], n)
		}
		return fmt.Appendf(nil, layout, chance.IntN(1e7), now(time.RFC3339), email, chance.IntN(1e4), 1+chance.IntN(9), 500*chance.Float64(), pick(topics))
	}, ""
}

// people returns an export of support tickets from 50,000 customers, with three
// findings in every record, as CSV, JSON Lines or one JSON document.
func people(suffix string) (open string, next func() []byte, end string) {
	layout := `{"id":%d,"created":"%s","customer":{"full_name":"%s %s","email":"%s.%d@example.com","phone":"+1 415 555 %04d"},"plan":"team","amount":%.2f,"note":"%s"}`
	switch suffix {
	case "csv":
		open, layout = "id,created,full_name,email,phone,plan,amount,note\n", "%d,%s,%s %s,%s.%d@example.com,+1 415 555 %04d,team,%.2f,%s\n"
	case "json":
		open, layout, end = `{"tickets":[`, layout+",", "{}]}"
	default:
		layout += "\n"
	}
	return open, func() []byte {
		n := chance.IntN(50_000)
		return fmt.Appendf(nil, layout, chance.IntN(1e7), now(time.RFC3339), title(given[n%20]), title(family[n/20%15]),
			given[n%20], n, n%10_000, 500*chance.Float64(), pick(topics))
	}, end
}

// script returns sentences of random words in the letters from first on.
func script(first rune, letters int, space, stop string) func() []byte {
	return func() (line []byte) {
		for word := range 5 + chance.IntN(15) {
			if word > 0 {
				line = append(line, space...)
			}
			for i := range 2 + chance.IntN(7) {
				letter := first + rune(chance.IntN(letters))
				if word == 0 && i == 0 && space != "" {
					letter -= 'a' - 'A'
				}
				line = utf8.AppendRune(line, letter)
			}
		}
		return append(line, stop...)
	}
}

func terms() string {
	var list strings.Builder
	for range 100_000 {
		fmt.Fprintf(&list, "%s%s %s%s\n", title(pick(given)), pick(family)[:chance.IntN(4)], title(pick(family)), pick(given)[:chance.IntN(4)]+pick(given))
	}
	return list.String()
}

// policyConfig returns a config with the terms and 50 rules, five of which have no literal to look for.
func policyConfig() string {
	config := "[[term]]\ntype = 'CUSTOMER'\nfile = 'terms.txt'\n"
	patterns := []string{`\b[A-Z]{3}\d{7}\b`, `\b\d{3}/\d{4}/[A-Z]{2}\b`, `\b[A-Z]\d[A-Z] \d[A-Z]\d\b`, `\b[A-HJ-NPR-Z0-9]{17}\b`, `\b[a-z]{2}\d{4}-[a-z]{3}\b`}
	for _, word := range family {
		patterns = append(patterns, strings.ToUpper(word[:3])+`-\d{6}`, `(?i)`+word[:4]+`_ref[:=]\s*\w+`, word[:4]+`_[a-f0-9]{12,}`)
	}
	for i, pattern := range patterns {
		config += fmt.Sprintf("[[rule]]\ntype = 'REFERENCE%d'\npattern = '%s'\n", i, pattern)
	}
	return config
}
