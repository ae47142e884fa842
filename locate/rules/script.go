package rules

import (
	"bytes"
	"unicode/utf8"

	"github.com/piighost/piighost/internal/cue"
	"github.com/piighost/piighost/internal/scan"
)

// Cues in running text of the scripts that the sieve does not know.

// particles link a cue to its value, as "is" does.
var particles = [...]string{"是", "为", "為", "は", "는"}

// afterOtherScript reads the number at i if a cue in a script that the sieve does not know stands before it.
func (s *search) afterOtherScript(i int) {
	end := i - toInt(s.at(i-1) == ' ')
	if s.at(end-1) < utf8.RuneSelf {
		return
	}
	for _, particle := range particles {
		end -= len(particle) * toInt(s.follows(end, particle))
	}
	if m := cue.Ending(s.text[:end]); m.Kind.Numbered() {
		s.readValue(m.Kind, s.valueAt(value{key: s.text[m.Start:end], lead: m.Start, spoken: true}, i))
	}
}

// otherScriptSentences reads the passwords and birth dates in sentences such as "密码是x". No long number leads to them.
func (s *search) otherScriptSentences() {
	first := s.view.high.Next(0)
	if s.depth >= maxDepth || first < 0 { // the view was not built, or all is ASCII
		return
	}
	for _, word := range [...]string{"密码", "密碼", "パスワード", "비밀번호", "ароль", "出生"} {
		for at := first; ; {
			i := bytes.Index(s.text[at:], []byte(word))
			if i < 0 {
				break
			}
			at += i + len(word)
			s.otherScriptValue(extent{at - len(word), at})
		}
	}
}

func (s *search) otherScriptValue(key extent) {
	at := s.skip(key.end, spaceByte)
	for _, particle := range append(particles[:], "于", "於") {
		at += len(particle) * toInt(s.has(at, particle))
	}
	v := s.valueAt(value{key: s.of(key), lead: key.start, spoken: true, doubtful: true}, s.skip(at, linkByte))
	if s.has(key.start, "出生") {
		s.readValue(cue.BirthDate, v)
		return
	}
	if !v.closed { // the sentence may go on with no space
		v.end = s.unwrap(v.start, s.skipTo(v.start, v.end, asciiVisible), afterSecret)
	}
	text := s.of(v.extent)
	if len(text) < 4 || s.isOtherThing(v.extent) || count(text, digit) == 0 && at == s.skip(key.end, spaceByte) {
		return
	}
	v.closed, v.sure = true, count(text, digit) > 0 && all(text, alnum)
	s.readValue(cue.Password, v)
}

var (
	linkByte     = scan.NewSet(" :")
	asciiVisible = scan.NewSet(alnums + punctuation)
)
