package presets

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"

	"github.com/piighost/piighost/internal/format"
	"github.com/piighost/piighost/internal/hint"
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

// readTerms returns the cells of a file's column or, if none is named, its lines.
func readTerms(path, column string) ([][]byte, error) {
	data, err := readText(path, maxTermFile)
	if err != nil {
		return nil, err
	}
	data = bytes.ReplaceAll(data, []byte("\r"), []byte("\n")) // empty lines do no harm
	if column != "" {
		return readColumn(data, path, column)
	}
	terms, rows := make([][]byte, 0, bytes.Count(data, []byte("\n"))+1), 0
	for line := range bytes.Lines(data) {
		// A spreadsheet adds quotes and empty cells.
		line = bytes.Trim(line, " \t\n,;")
		if len(line) == 0 || bytes.HasPrefix(line, []byte("# ")) {
			continue
		}
		if hasCells(line) {
			rows++
		}
		terms = append(terms, bytes.Trim(line, `"`))
	}
	if len(terms) == 0 { // as a failed export leaves it
		return nil, fmt.Errorf("%s holds no terms", path)
	}
	if rows*2 > len(terms) { // whole rows would match nothing
		return nil, hint.With(fmt.Errorf("%s has several columns", path), `say which holds the terms, as in column = "name"`)
	}
	return terms, nil
}

// hasCells reports whether a line has a separator outside quotes. The comma in "Lovelace, Ada" is none.
func hasCells(line []byte) bool {
	quoted := false
	for i, c := range line[:len(line)-1] {
		if quoted = quoted != (c == '"'); !quoted && (c == '\t' || c == ';' || c == '|' || c == ',' && line[i+1] != ' ') {
			return true
		}
	}
	return false
}

func readColumn(data []byte, path, column string) (terms [][]byte, err error) {
	reader := format.NewReader(bytes.NewReader(data), path, format.Options{Format: format.CSV, Only: []string{column}})
	for last := false; !last; {
		piece, err := reader.Next()
		if err == nil {
			err = piece.Decode()
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		for _, f := range piece.Fields {
			if f.Key != nil && f.Start >= piece.From && f.Start < piece.To {
				terms = append(terms, bytes.Clone(piece.Text[f.Start:f.End]))
			}
		}
		last = piece.Last
		piece.Release()
	}
	if len(terms) == 0 {
		return nil, fmt.Errorf("%s has no column %q, or nothing in it", path, column)
	}
	return terms, nil
}
