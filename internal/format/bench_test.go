package format

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"testing"
)

func BenchmarkRead(b *testing.B) {
	const record = `{"id":%[1]s,"name":"Ada Lovelace","email":"ada%[1]s@example.com","active":true,"tags":["new","paid"],` +
		`"address":{"street":"12 Main St","city":"Leeds"},"note":"Called about the \"late\" order on Monday."}`
	for _, c := range []struct{ name, head, row, tail string }{
		{"log", "", "2024-01-02 10:11:12,345 INFO [worker-%s] org.example.storage.Block: received a block of 4096 bytes from a peer\n", ""},
		{"jsonl", "", record + "\n", ""},
		{"json", "[", record + ",", "{}]"},
		{"keys", "{", `"k%[1]s":{"n":"v%[1]s"},`, `"":0}`},
		{"csv", "id,name,email,active,street,note\n", "%[1]s,Ada Lovelace,ada%[1]s@example.com,true,12 Main St,\"Called, again\"\n", ""},
		{"words", "role,channel,city\n", "admin,web,Leeds%.0s\n", ""},
		{"line", "", "word%s ", ""},
	} {
		for _, size := range []int{1, 8 << 20} {
			in := []byte(c.head)
			for i := 1000; len(in) < len(c.head)+size; i++ {
				in = fmt.Appendf(in, c.row, strconv.Itoa(i))
			}
			in = append(in, c.tail...)
			b.Run(fmt.Sprintf("%s/%d", c.name, size), func(b *testing.B) {
				b.SetBytes(int64(len(in)))
				b.ReportAllocs()
				for b.Loop() {
					drain(b, NewReader(bytes.NewReader(in), "", Options{}))
				}
			})
		}
	}
}

// BenchmarkHostile reads inputs that make parsers quadratic, at two sizes. Their speeds should be alike.
func BenchmarkHostile(b *testing.B) {
	for i, c := range [][2]string{
		{"", "\n"}, {"", " "}, {"", "{"}, {"", "{}"}, {"", "{}\n"}, {"", "{\n}\n"}, {"a\n", "[]x\n"}, {`["`, `\`}, {`["`, `\u005c`},
		{"[", "1"}, {"[", "111,"}, {"[", " "}, {`["`, `[","`}, {"id,email\n", `"`}, {"id,email\n", ","}, {"id,email\n", " "},
		{"id,email\n", `"a,`}, {"id,email\n", "a\",\"b\n"}, {"id,email\n", "\n"}, {"id,email\n\"", "a\n"}, {"id,email\n", "a,b\n"},
	} {
		for _, size := range []int{1 << 20, 10 << 20} {
			in := c[0] + strings.Repeat(c[1], size/len(c[1]))
			b.Run(fmt.Sprintf("%d/%d", i, size), func(b *testing.B) {
				b.SetBytes(int64(len(in)))
				for b.Loop() {
					drain(b, NewReader(strings.NewReader(in), "", Options{}))
				}
			})
		}
	}
}

func drain(b *testing.B, r *Reader) {
	for last := false; !last; {
		p, err := r.Next()
		if err != nil || p.Decode() != nil {
			b.Fatal("unreadable: ", err)
		}
		last = p.Last
		p.Release()
	}
}
