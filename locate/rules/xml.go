package rules

import (
	"bytes"

	"github.com/piighost/piighost/internal/cue"
	"github.com/piighost/piighost/internal/scan"
)

var tagByte = scan.NewSet(alnums + "_-.:")

// An element is an XML or HTML element that holds only text.
type element struct {
	name, attributes, content extent
	// end is the place after its closing tag.
	end int
}

// angle looks at the < at i: an element whose name or content is a cue, SQL's <> or R's <-.
func (s *search) angle(i int) {
	if s.has(i, "<input ") {
		s.input(i)
	}
	if s.at(i+1) == '>' || s.has(i, "<- ") {
		if m := cue.Ending(s.text[:s.keyEnd(i)]); m.Kind != cue.None {
			s.announce(m.Kind, value{key: s.text[m.Start:s.keyEnd(i)], lead: m.Start, code: true}, i+2)
		}
		return
	}
	e, ok := s.element(i)
	if !ok {
		return
	}
	key := e.name
	kind := cue.OfKey(s.of(key))
	for _, attribute := range [...]string{"name=", "Name=", " key="} {
		at := s.find(e.attributes.start, e.attributes.end-e.attributes.start, attribute)
		if at > 0 && (kind == cue.None || kind == cue.Opaque) {
			key = s.quoted(at + len(attribute))
			kind = cue.OfKey(s.of(key))
		}
	}
	if is(s.of(e.name), labelTag) && s.labelElement(i, e) {
		return
	}
	if kind != cue.None {
		s.readValue(kind, value{extent: s.trim(e.content, space), key: s.of(key), lead: key.start, closed: true})
	}
}

// input reads the value of the form's field at i by its type or its name, in whatever order they stand.
func (s *search) input(i int) {
	size := max(s.find(i, 2*reach, ">")-i, 0)
	attribute := func(name string) extent {
		if at := s.find(i, size, name); at > 0 {
			return s.quoted(at + len(name))
		}
		return extent{}
	}
	for _, name := range [...]string{" type=", " name="} {
		key := attribute(name)
		if kind := cue.OfKey(s.of(key)); kind != cue.None {
			s.readValue(kind, value{extent: attribute(" value="), key: s.of(key), lead: key.start, closed: true})
		}
	}
}

// element reads the element that opens at i. Tags that only style its text are passed over.
func (s *search) element(i int) (e element, ok bool) {
	if s.at(i) != '<' || !wordByte.Has(s.at(i+1)) {
		return e, false
	}
	e.name = extent{i + 1, s.skipWord(i+1, i+64, tagByte)}
	open := e.name.end
	if s.at(open) == ' ' {
		open = s.find(open, reach, ">")
	}
	if s.at(open) != '>' || s.at(open-1) == '/' {
		return e, false
	}
	e.attributes = extent{e.name.end, open}
	start := open + 1
	if inner := s.skip(start, space); s.has(inner, "<value>") {
		start = inner + len("<value>")
	} else if s.at(start) == '<' && s.at(start+1) != '/' {
		start = s.skipMarkup(start)
	}
	end := s.find(start, 32*reach, "<")
	closing := end
	if s.has(end, "<![cdata[") {
		start = end + len("<![CDATA[")
		end = s.find(start, 4*reach, "]]>")
		closing = s.skip(end+len("]]>"), space)
	}
	if end < 0 {
		return e, false
	}
	if start > open+1 {
		closing = s.skipTo(closing, closing+toInt(!s.closes(closing, e.name))*12, closingInline)
	}
	e.content, e.end = extent{start, end}, closing+len("</>")+e.name.end-e.name.start
	return e, s.closes(closing, e.name) || start > open+1 && s.has(end, "</")
}

var closingInline = scan.NewSet("</" + scan.Lower)

// closes reports whether the closing tag of name stands at i.
func (s *search) closes(i int, name extent) bool {
	return s.has(i, "</") && bytes.HasPrefix(s.text[i+2:], s.of(name))
}

// labelElement treats the text of e, which opens at i, as a key whose value is in the next
// element or, in a row of headers, in the cells below. It reports whether it is a cue.
func (s *search) labelElement(i int, e element) bool {
	label := s.of(e.content)
	if len(label) > 64 {
		return false
	}
	kind := cue.OfKey(label)
	if kind == cue.None {
		return false
	}
	after := s.skip(e.end, space)
	next, ok := s.element(after)
	switch {
	case s.has(e.name.start, "th") && (s.has(after, "<th") || s.has(after, "</tr")):
		s.htmlColumns(i)
	case !ok, s.has(next.name.start, "key"):
		return false
	case cue.OfKey(s.of(next.content)) != cue.None && !isStrong(s.of(next.content)) && !s.has(next.name.start, "value"):
		return false // another label
	default:
		s.readValue(kind, value{extent: s.trim(next.content, space), key: label, lead: e.content.start, closed: true})
	}
	return true
}

// htmlColumns reads the table whose row of headers has a cell at i.
func (s *search) htmlColumns(i int) {
	from := max(i-4*reach, 0)
	row := bytes.LastIndex(s.text[from:i], []byte("<tr"))
	if i < s.read.table || row < 0 {
		return
	}
	var columns []column
	n := 0
	for at := from + row; at >= 0 && !s.has(at, "</table"); at = s.find(at+1, 32*reach, "<") {
		s.read.table = at
		if s.has(at, "<tr") {
			n = 0
		}
		if !s.has(at, "<td") && !s.has(at, "<th") || letter.Has(s.at(at+3)) {
			continue
		}
		e, _ := s.element(at)
		if s.has(at, "<th") && n == len(columns) {
			columns = append(columns, s.column(e.content))
		} else if n < len(columns) && s.has(at, "<td") {
			s.readCell(columns, n, e.content)
		}
		n++
	}
}
