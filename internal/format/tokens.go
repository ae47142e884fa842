package format

import "github.com/piighost/piighost/internal/cue"

// key reads the key whose quote is at i. Records mostly repeat their keys in order, so it tries that first.
func (j *parser) key(src []byte, i int) (next int, _ status) {
	f := &j.stack[len(j.stack)-1]
	guess := &f.node.first
	if f.last != nil {
		guess = &f.last.next
	}
	n, end, escaped := *guess, 0, false
	if n != nil && n.literal != "" && len(src)-i >= len(n.literal) && string(src[i:i+len(n.literal)]) == n.literal {
		next = i + len(n.literal)
		end, j.expect = next-len(`":`), wantValue
	} else {
		var s status
		if end, escaped, s = scanString(src, i+1); s != complete {
			return i, s
		}
		name := src[i+1 : end]
		if escaped {
			j.name = unescape(j.name[:0], name, place{depth: 1})
			name = j.name
		}
		n = j.child(f.node, name)
		*guess, next, j.expect = n, end+1, wantColon
	}
	switch p, once := j.p, n.word && !j.p.everyKey && !escaped && j.in == (place{}); {
	case n.skip:
	case once && n.epoch == j.epoch:
		p.echoes = append(p.echoes, echo{n.field, int32(i + 1)})
	default:
		if once {
			n.epoch, n.field = j.epoch, int32(len(p.Fields))
		}
		j.addString(src, i+1, end, escaped)
	}
	j.enter(f, n)
	j.at = n
	return next, complete
}

// addString makes a field of the string content src[from:to].
func (j *parser) addString(src []byte, from, to int, escaped bool) *Field {
	f := j.p.addValue(src, from, to, escaped, place{depth: 1})
	f.place, f.Record = place{j.in.depth + 1, j.in.cell}, j.record
	return f
}

// string reads the string value whose content starts at i.
func (j *parser) string(src []byte, i int) (next int, _ status) {
	end, escaped, s := scanString(src, i)
	if s != complete {
		return i, s
	}
	at := j.at
	kind := j.hear(at, src[i:end])
	if i == end || mayNest(src[i:end], kind, &at.Key) && j.nest(src[:end], i, at, place{depth: 1}) || at.skip {
		return end + 1, complete
	}
	f := j.addString(src, i, end, escaped)
	f.Cue, f.Key = kind, &at.Key
	return end + 1, complete
}

// literal reads the number or the word at i. Python writes NaN and Infinity.
func (j *parser) literal(src []byte, i int) (next int, _ status) {
	end, number := scanNumber(src, i)
	if !number {
		for end < len(src) && (src[end]|0x20)-'a' < 26 && end-i < len("-Infinity") {
			end++
		}
	}
	if end == len(src) && j.more {
		return i, short
	}
	if !number {
		switch string(src[i:end]) {
		case "true", "false", "null", "NaN", "Infinity", "-Infinity":
			return end, complete
		}
		return i, malformed
	}
	p, at := j.p, j.at
	if kind := j.hear(at, src[i:end]); !at.skip && !trivial(src[i:end], kind, &at.Key) {
		f := p.addBytes(src, i, end)
		f.Cue, f.Key, f.Number, f.place, f.Record = kind, &at.Key, true, j.in, j.record
	}
	return end, complete
}

// scanNumber returns how far src reads as a JSON number from i on, and whether that is a whole one.
func scanNumber(src []byte, i int) (end int, ok bool) {
	digits := func() bool {
		start := i
		for i < len(src) && src[i]-'0' < 10 {
			i++
		}
		return i > start
	}
	one := func(a, b byte) bool {
		if i == len(src) || src[i] != a && src[i] != b {
			return false
		}
		i++
		return true
	}
	one('-', '-')
	ok = (one('0', '0') || digits()) && (!one('.', '.') || digits())
	if ok && one('e', 'E') {
		one('+', '-')
		ok = digits()
	}
	return i, ok
}

// isNumber reports whether text is a JSON number.
func isNumber(text []byte) bool {
	end, ok := scanNumber(text, 0)
	return ok && end == len(text)
}

// trivial reports whether a value is a number too short to say anything. Leaving
// those out keeps a table of flags from taking twenty times its size.
func trivial(value []byte, kind cue.Kind, key *Key) bool {
	return len(value) <= 2 && value[0]-'0' < 10 && value[len(value)-1]-'0' < 10 && kind == cue.None && key.Mask == ""
}

// mayNest reports whether the raw content of a string or a cell may be JSON,
// and is not to be masked whole whatever it is.
func mayNest(raw []byte, kind cue.Kind, key *Key) bool {
	return opens(raw[0]) && len(raw) > len("[]") && kind != cue.Password && kind != cue.Token && key.Mask == ""
}

// nest decodes raw[i:], the content of one string or cell, as JSON, and reports whether it is that.
func (j *parser) nest(raw []byte, i int, at *node, layer place) bool {
	in := place{j.in.depth + layer.depth, j.in.cell | layer.cell}
	if in.depth >= maxStrings {
		return false
	}
	value := raw[i:]
	if layer.cell != bare {
		value = unescape(j.inner[in.depth][:0], value, layer)
		j.inner[in.depth] = value
	}
	first := len(j.p.Fields)
	if j.whole(value, 0, at, in) != complete {
		return false
	}
	w := walker{raw: raw, in: layer, i: i}
	for n := first; n < len(j.p.Fields); n++ {
		f := &j.p.Fields[n]
		f.from = int32(w.seek(int(f.from), false))
		f.to = int32(w.seek(int(f.to), false))
	}
	return true
}
