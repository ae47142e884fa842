package rules

import "bytes"

// manifest adds the data of the Kubernetes Secret whose "kind" is at w. The
// data may come before it, as kubectl prints it, or after.
func (s *search) manifest(w extent) {
	at := s.skip(w.end, keyCloser)
	kind := s.wordAfter(s.skip(at+1, keyCloser))
	if s.at(at) != ':' || string(s.of(kind)) != "Secret" || w.start < s.read.manifest {
		return
	}
	if s.at(w.start-1) == '"' {
		s.jsonManifest(w.start)
		return
	}
	depth := s.indentation(w.start)
	line := s.manifestStart(w.start-depth, depth)
	if top := s.firstWholeLine(); line <= top && s.skip(top, blank)-top > depth { // the text starts within the data
		first := s.skip(top, blank)
		s.secretData(extent{first, max(first+1, s.block(s.lineEnd(first, len(s.text)), depth).end)}, true)
	}
	for first := true; line >= 0; first = false {
		key := s.skip(line, indentByte)
		end := s.lineEnd(key, len(s.text))
		if !first && s.leavesManifest(line, depth) {
			break
		}
		if key-line == depth && (s.has(key, "data:") || s.has(key, "stringdata:")) {
			s.secretObject(s.skip(s.skip(key, letter)+1, blank))
			s.secretData(s.block(end, depth), false)
		}
		s.read.manifest = end
		line = s.nextLine(end)
	}
}

// cutManifest adds the data after the "apiVersion: v1" at w if the text ends
// before the kind is told. Only a Secret has base64 there.
func (s *search) cutManifest(w extent) {
	line := s.nextLine(w.end + len(": v1"))
	data := s.skip(max(line, 0), blank)
	if !s.has(w.start, "apiversion: v1") || line < 0 || !s.has(data, "data:") || w.start < s.read.manifest {
		return
	}
	block := s.block(s.lineEnd(data, reach), data-line)
	if s.skip(block.end, space) == len(s.text) {
		s.read.manifest = block.end
		s.secretData(block, true)
	}
}

// firstWholeLine passes the rest of a line of base64 that the text starts in.
func (s *search) firstWholeLine() int {
	return max(s.nextLine(s.skipTo(0, len(s.text), keyBodyByte)), 0)
}

// innerManifest adds the values of a text that is all "key: base64", as a window
// in the middle of a large Secret is. Hashes in hex are no such values.
func (s *search) innerManifest() {
	if len(s.text) < 64<<10 {
		return
	}
	top := s.firstWholeLine()
	for line := top; line >= 0 && line < len(s.text); {
		key := s.skip(line, spaceByte)
		colon := s.skip(key, keyByte)
		end := s.skipTo(colon+len(": "), len(s.text), keyBodyByte)
		if end < len(s.text) && (key == line || !s.has(colon, ": ") || !lineBreak.Has(s.at(end))) ||
			end-colon > 32 && all(s.text[colon+len(": "):end], hex) {
			return
		}
		line = s.nextLine(end)
	}
	s.secretData(extent{s.skip(top, spaceByte), len(s.text)}, true)
}

// leavesManifest reports whether the line at i starts another document or item than one whose keys stand at depth.
func (s *search) leavesManifest(i, depth int) bool {
	text := s.skip(i, blank)
	return s.has(i, "---") || text-i < depth && !lineBreak.Has(s.at(text)) && s.at(text) != '#'
}

// manifestStart returns the first line of the document that has a key at depth in the line at i.
func (s *search) manifestStart(i, depth int) int {
	for i > s.read.manifest+1 && s.at(i-1) == '\n' && !s.leavesManifest(i, depth) {
		i = bytes.LastIndexAny(s.text[:i-1], "\n\x00") + 1
	}
	return i
}

// secretData adds the value of each key in a block of YAML, or only those that are base64.
func (s *search) secretData(block extent, onlyBase64 bool) {
	for key := block.start; key < block.end; {
		end := s.lineEnd(key, len(s.text))
		more := s.block(end, s.indentation(key))
		if colon := s.find(key, end-key, ":"); colon > 0 && s.at(key) != '#' {
			e := s.trim(extent{colon + 1, max(end, more.end)}, space)
			if oneOf(s.at(e.start), "|>") {
				e = more
			} else if quoted := s.quoted(e.start); quoted.end > 0 {
				e = quoted
			}
			text := s.of(e)
			encoded := (len(text)%4 == 0 || e.end == len(s.text)) && all(text, keyBodyByte) && (isRandom(text) || bytes.HasSuffix(text, []byte("=")))
			if !startsWithStandIn(text) && (encoded || !onlyBase64) {
				s.add(ruleKubernetes, e.start, e.end)
			}
		}
		key = s.skipTo(max(end, more.end, key+1), block.end, space)
	}
}

// jsonManifest adds the data of the Secret whose "kind" is at i in JSON within text.
func (s *search) jsonManifest(i int) {
	for _, step := range [...]int{-1, 1} {
		for at, depth := i, 0; depth >= 0 && at >= s.read.manifest && s.at(at) != 0; at += step {
			switch s.text[at] {
			case '{':
				depth += step
				key := s.back(s.back(at, blank)-1, blank)
				if depth == max(step, 0) && (s.follows(key, `"data"`) || s.follows(key, `"stringdata"`)) {
					s.secretObject(at)
				}
			case '}':
				depth -= step
			}
			if step > 0 {
				s.read.manifest = at
			}
		}
	}
}

// secretObject adds the value of each key in the flat object that opens at i.
func (s *search) secretObject(i int) {
	for s.at(i) == '{' || s.at(i) == ',' {
		colon := s.find(i, reach, ":")
		if colon < 0 || s.at(s.skip(i+1, space)) == '}' {
			return
		}
		start := s.skip(colon+1, space)
		e := s.quoted(start)
		if i = e.end + 1; e.end == 0 {
			e = extent{start, s.skipTo(start, len(s.text), opaqueByte)}
			i = e.end
		}
		if !startsWithStandIn(s.of(e)) {
			s.add(ruleKubernetes, e.start, e.end)
		}
		i = s.skip(i, space)
	}
}
