package main

import (
	"bufio"
	"bytes"
	"compress/gzip"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
)

//go:embed six-patterns.txt
var sixPatterns string

var chance = rand.New(rand.NewPCG(1, 1))

// hostileUnits are inputs that make a careless scanner quadratic: an opening, and what is repeated after it.
var hostileUnits = [][2]string{
	{"", "1"}, {"", "1 "}, {"", "1."}, {"", "@"}, {"", "a@"}, {"", "<"}, {"", "<EMAIL_"}, {"", "%25"}, {"", `\`}, {"", "&amp;"},
	{"", "a:"}, {"", "Ab "}, {"", "password="}, {`password="`, "a "}, {`{"a":"`, "b"}, {"a,b\n\"", "c,\n"},
	{"-----BEGIN PRIVATE " + "KEY-----\n", "QUJDREVGR0hJSktMTU5PUFFSU1RVVldYWVo0123456789ab\n"}, {"", "-----BEGIN PRIVATE " + "KEY-----"},
}

// writeInput writes the input that a name such as logs-100.log describes: its kind, its size in MB, its format.
func writeInput(name string) error {
	path := filepath.Join(*work, name)
	if name == "tree" {
		return writeTree(path)
	}
	stem, suffix, _ := strings.Cut(name, ".")
	kind, size, _ := strings.Cut(stem, "-")
	megabytes, _ := strconv.Atoi(size)
	file, err := os.Create(path + ".part")
	if err != nil {
		return err
	}
	w := bufio.NewWriterSize(file, 1<<20)
	open, next, end := generator(kind, suffix)
	written, _ := w.WriteString(open)
	switch {
	case kind == "values":
		for i := range megabytes * 1_000_000 {
			_, _ = fmt.Fprintf(w, "login by %s.%d@example.com\n", pick(given), i)
		}
	case name == "prose-sample.txt":
		_, _ = w.Write(next()[:300_000])
	default:
		for written < megabytes*1_000_000 {
			n, _ := w.Write(next())
			written += n
		}
	}
	_, _ = w.WriteString(end)
	return errors.Join(w.Flush(), file.Close(), os.Rename(path+".part", path))
}

// generator returns how an input begins, what gives each next part, and how it ends.
func generator(kind, suffix string) (open string, next func() []byte, end string) {
	repeat := func(text []byte) func() []byte { return func() []byte { return text } }
	if index, ok := strings.CutPrefix(kind, "hostile"); ok {
		unit := hostileUnits[must(strconv.Atoi(index))]
		return unit[0], repeat(bytes.Repeat([]byte(unit[1]), 1000)), ""
	}
	switch kind {
	case "six":
		open = sixPatterns
	case "line":
		open = "Ada Lovelace called about her order. Please write to ada@example.com or ring +44 20 7946 0527.\n"
	case "terms":
		open = terms()
	case "policy":
		open = policyConfig()
	case "logs":
		next = grow(sampleLogs())
	case "oneline":
		next = grow(bytes.ReplaceAll(sampleLogs(), []byte("\n"), []byte(" ")))
	case "utf16":
		logs, encoder := grow(sampleLogs()), unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder()
		open, next = "\xff\xfe", func() []byte { return must(encoder.Bytes(logs())) }
	case "prose":
		next = repeat(sampleProse())
	case "source":
		next = repeat(readAll(filepath.Join(strings.TrimSpace(output("go env GOROOT")), "src", "*", "*", "*.go"), 20e6))
	case "access":
		next = accessLine
	case "findings":
		next = findingLine
	case "chinese":
		next = script(0x4e00, 3000, "", "。\n")
	case "russian":
		next = script('а', 32, " ", ".\n")
	case "base64":
		random, bytes := rand.NewChaCha8([32]byte{}), make([]byte, 57)
		next = func() []byte {
			_, _ = random.Read(bytes)
			return append(base64.StdEncoding.AppendEncode(nil, bytes), '\n')
		}
	case "minified":
		return "[", func() []byte { return append(metric(), ',') }, "{}]"
	case "orders":
		return orders(suffix)
	case "people":
		return people(suffix)
	}
	return open, next, ""
}

// grow returns copies of text, each with new last digits in its numbers, so that a cache of lines gains nothing.
func grow(text []byte) func() []byte {
	places := regexp.MustCompile(`\d\d\b`).FindAllIndex(text, -1)
	return func() []byte {
		for _, place := range places {
			text[place[1]-1] = '0' + byte(chance.IntN(6))
		}
		return text
	}
}

// readAll joins the files that match a pattern, up to about limit bytes.
func readAll(pattern string, limit int) (text []byte) {
	for _, path := range must(filepath.Glob(pattern)) {
		if len(text) < limit {
			text = append(append(text, bytes.TrimSpace(must(os.ReadFile(path)))...), '\n')
		}
	}
	if len(text) == 0 {
		check(fmt.Errorf("nothing matches %s", pattern))
	}
	return text
}

func sampleLogs() (text []byte) {
	if *data != "" {
		return readAll(filepath.Join(*data, "logs", "*.log"), 20e6)
	}
	for len(text) < 2e6 {
		text = append(text, logLine()...)
	}
	return text
}

// sampleProse returns English news, e-mail and novels in a mixed order or, without data, this project's manual.
func sampleProse() []byte {
	if *data == "" {
		return bytes.Repeat(readAll("docs/*.md", 20e6), 10)
	}
	var rows []string
	for _, source := range []string{"wikinews", "masc_email", "masc_other", "litbank_novels"} {
		file := must(os.Open(filepath.Join(*data, "train", "text", source+".en.jsonl.gz")))
		for decoder := json.NewDecoder(must(gzip.NewReader(file))); ; {
			var row struct{ Text string }
			err := decoder.Decode(&row)
			if err == io.EOF {
				break
			}
			check(err)
			rows = append(rows, row.Text)
		}
	}
	chance.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	return []byte(strings.Join(rows, "\n\n"))
}

func writeTree(root string) error {
	for i := range 100_000 {
		folder := filepath.Join(root, fmt.Sprintf("part-%03d", i/1000))
		content := append(append(logLine(), findingLine()...), logLine()...)
		if err := errors.Join(os.MkdirAll(folder, 0o777), os.WriteFile(filepath.Join(folder, fmt.Sprintf("%d.log", i)), content, 0o666)); err != nil {
			return err
		}
	}
	return nil
}
