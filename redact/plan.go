package redact

import (
	"github.com/piighost/piighost/internal/token"
	"github.com/piighost/piighost/locate"
)

// A mark is one change that a chunk may get.
type mark struct {
	start, end int
	typ        locate.Type
	entry      int // an index into the Redactor's entries, or one of the constants below
}

const (
	asSecret = -1 - iota
	asLabel
	asDropped
	endOfChunk
)

// mask plans a batch of chunks, commits its values and only then writes it.
// If the batch was cut short, its last input is left unfinished.
func (r *Redactor) mask(chunks []*locate.Chunk, cutShort bool, write func(Output) error) error {
	start := r.run.Observe.Start()
	r.marks, r.entries, r.erase = r.marks[:0], r.entries[:0], r.erase[:0]
	n := 0
	for _, c := range chunks {
		n += len(c.Spans) + len(c.Tokens)
	}
	if n > cap(r.entries) {
		r.marks, r.entries = make([]mark, 0, n+n/2+len(chunks)), make([]token.Entry, 0, n+n/2)
	}
	for _, c := range chunks {
		if c.Err == nil {
			r.noteSecrets(c)
			r.plan(c)
		}
		r.marks = append(r.marks, mark{entry: endOfChunk})
	}
	if err := r.commit(); err != nil {
		return err
	}
	r.run.Observe.Done("vault", start, 0, len(r.entries))

	marks := r.marks
	for i, c := range chunks {
		var out Output
		if out, marks = r.render(c, marks); cutShort && i == len(chunks)-1 {
			out.Last = false
		}
		start := r.run.Observe.Start()
		if err := write(out); err != nil {
			return err
		}
		r.run.Observe.Done("write", start, len(out.Bytes), 0)
	}
	return nil
}

// maxSecrets bounds the memory of noteSecrets. Past it, spreading and erasing still apply.
const maxSecrets = 1 << 18

// noteSecrets keeps the chunk's secrets out of the vault, even those too plain to spread.
func (r *Redactor) noteSecrets(c *locate.Chunk) {
	if r.vault == nil {
		return
	}
	if r.secrets.Len() > maxSecrets {
		r.secrets.Reset()
	}
	for i := range c.Spans {
		if s := &c.Spans[i]; s.Type == locate.Secret {
			if _, added := r.secrets.Add(c.Value(*s)); added {
				r.erase = append(r.erase, c.Value(*s))
				r.secretLengths |= 1 << ((s.End - s.Start) & 63)
			}
		}
	}
}

// plan adds the marks of a chunk, in order, and an entry for each that needs the vault.
func (r *Redactor) plan(c *locate.Chunk) {
	spans, tokens := c.Spans, c.Tokens
	for _, dropped := range r.droppedRecords(c) {
		spans, tokens = r.planUpTo(c, spans, tokens, dropped.recordStart)
		r.marks = append(r.marks, mark{dropped.Start, dropped.End, dropped.Type, asDropped})
		for len(spans) > 0 && spans[0].Start < dropped.recordEnd {
			spans = spans[1:]
		}
		for len(tokens) > 0 && tokens[0].Start < dropped.recordEnd {
			tokens = tokens[1:]
		}
	}
	r.planUpTo(c, spans, tokens, c.Piece.To)
}

// A drop is a record to leave out, with the span that is the cause.
type drop struct {
	locate.Span
	recordStart, recordEnd int
}

func (r *Redactor) droppedRecords(c *locate.Chunk) (drops []drop) {
	if len(r.opts.Drop) == 0 || c.Input.FileNames {
		return nil
	}
	seen := 0
	for _, s := range c.Spans {
		if r.opts.Drop[s.Type] && s.Start >= seen {
			start, end, ok := c.Piece.Record(s.Start, min(s.End, c.Piece.To))
			if seen = end; ok { // or else it is masked
				drops = append(drops, drop{s, start, end})
			}
		}
	}
	return drops
}

// planUpTo plans the spans and tokens that start before end, and returns the others.
func (r *Redactor) planUpTo(c *locate.Chunk, spans []locate.Span, tokens []token.Match, end int) ([]locate.Span, []token.Match) {
	for {
		switch {
		case len(tokens) > 0 && tokens[0].Start < end && (len(spans) == 0 || tokens[0].Start < spans[0].Start):
			r.planToken(c, tokens[0])
			tokens = tokens[1:]
		case len(spans) > 0 && spans[0].Start < end:
			r.planSpan(c, &spans[0])
			spans = spans[1:]
		default:
			return spans, tokens
		}
	}
}

func (r *Redactor) planSpan(c *locate.Chunk, s *locate.Span) {
	value, style := c.Piece.Text[s.Start:s.End], r.styleOf(s.Type)
	switch {
	case s.Type == locate.Secret || r.isSecret(value):
		r.marks = append(r.marks, mark{s.Start, s.End, locate.Secret, asSecret})
	case c.Input.Spare != nil && c.Input.Spare(value):
	case !style.Reversible():
		r.marks = append(r.marks, mark{s.Start, s.End, s.Type, asLabel})
	default:
		r.marks = append(r.marks, mark{s.Start, s.End, s.Type, len(r.entries)})
		// An Entry is large, so it is filled in where it lies.
		r.entries = append(r.entries, token.Entry{})
		e := &r.entries[len(r.entries)-1]
		e.Type, e.Value, e.Number, e.Spread, e.Hashed = string(s.Type), value, isNumber(c, s), s.Spreads, style.Hashed()
		e.Firm = !isName(s.Type) || s.Source == locate.Term
		e.Offered = !e.Firm && (r.opts.Assistant || c.Input.Assistant)
		if r.opts.Link != Exact {
			e.Link = r.opts.Link.key(s.Type, value)
		}
	}
}

func (r *Redactor) isSecret(value []byte) bool {
	if r.secretLengths>>(len(value)&63)&1 == 0 {
		return false
	}
	_, found := r.secrets.Find(value)
	return found
}

func isNumber(c *locate.Chunk, s *locate.Span) bool {
	if len(c.Piece.Fields) == 0 {
		return false
	}
	f := c.Field(s.Start)
	return f != nil && f.Number
}

// planToken asks the vault about a placeholder that stood in the input, since restore would replace it.
func (r *Redactor) planToken(c *locate.Chunk, t token.Match) {
	if t.Kind != token.Numbered || r.vault == nil {
		return
	}
	typ := locate.Type(t.ID.Type)
	r.marks = append(r.marks, mark{t.Start, t.End, typ, len(r.entries)})
	r.entries = append(r.entries, token.Entry{
		Type: t.ID.Type, Value: c.Piece.Text[t.Start:t.End], Typed: t.ID,
		Hashed: r.styleOf(typ).Hashed(), Firm: true,
	})
}

// commit gets every entry its answer.
func (r *Redactor) commit() error {
	if len(r.entries) > 0 {
		if err := r.vault.Issue(r.entries); err != nil {
			return err
		}
	}
	if len(r.erase) > 0 {
		return r.vault.Erase(r.erase)
	}
	return nil
}
