package presets

import (
	"bytes"
	"cmp"
	"errors"

	"github.com/piighost/piighost/locate"
	"github.com/piighost/piighost/locate/custom"
)

const maxTermFile = 256 << 20

// A termList is the terms of one [[term]] table.
type termList struct {
	from   *Config
	index  int
	typ    locate.Type
	listed [][]byte // in its file
}

// addTerms reads all lists first, so that the lane is made at its final size.
func (b *builder) addTerms(layers []*Config) error {
	var lists []termList
	total := 0
	for _, c := range layers {
		for i, t := range c.Terms {
			typ, err := b.declare(cmp.Or(t.Type, "TERM"), t.Secret)
			if err != nil {
				return c.at(err, "term", i, "type")
			}
			list := termList{from: c, index: i, typ: typ}
			if t.File != "" {
				list.listed, err = readTerms(c.path(t.File), t.Column)
			} else if t.Values == nil {
				err = errors.New("a term table needs values or a file")
			}
			if err != nil {
				return c.at(err, "term", i, "file")
			}
			lists, total = append(lists, list), total+len(t.Values)+len(list.listed)
		}
	}
	if total == 0 {
		return nil
	}
	b.terms = custom.NewTerms(total)
	for _, list := range lists {
		for i, value := range list.from.Terms[list.index].Values {
			if err := b.terms.Add(list.typ, []byte(value)); err != nil {
				return list.from.at(err, "term", list.index, "values", i)
			}
		}
		for _, term := range list.listed {
			// A line with no word is a ruler or an empty row.
			if err := b.terms.Add(list.typ, term); err != nil && !errors.Is(err, custom.ErrNoWord) {
				return list.from.at(err, "term", list.index, "file")
			}
		}
	}
	return nil
}

// readTerms returns the lines of a file, without the quotes and the empty cells that a spreadsheet adds.
func readTerms(path, _ string) ([][]byte, error) {
	data, err := readText(path, maxTermFile)
	if err != nil {
		return nil, err
	}
	terms := make([][]byte, 0, bytes.Count(data, []byte("\n"))+1)
	for line := range bytes.Lines(bytes.ReplaceAll(data, []byte("\r"), []byte("\n"))) {
		if line = bytes.Trim(line, " \t\n,;\""); len(line) > 0 && !bytes.HasPrefix(line, []byte("# ")) {
			terms = append(terms, line)
		}
	}
	return terms, nil
}
