package onnx

import (
	"context"
	"sync"
	"unsafe"
)

// generation is the size in bytes at which the cache drops what has not been asked for since it last did so.
const generation = 12 << 20

// A cache keeps the model's readings, and makes callers who want the same text share one.
type cache struct {
	mu       sync.Mutex
	new, old map[string]*entry
	size     int
}

// An entry's words and ok are set before done is closed, and never change after.
type entry struct {
	done  chan struct{}
	words []word
	ok    bool
}

// get returns the readings of n texts, which text appends one at a time. It
// calls read with those that are neither known nor being read.
func (c *cache) get(ctx context.Context, n int, text func([]byte, int) []byte, read func([]string) ([][]word, error)) ([][]word, error) {
	var (
		key   []byte
		texts []string
		mine  []*entry
	)
	entries, done := make([]*entry, n), make(chan struct{})
	for i := range entries {
		key = text(key[:0], i)
		var added string
		if entries[i], added = c.claim(key, done); added != "" {
			texts, mine = append(texts, added), append(mine, entries[i])
		}
	}
	readings, err := read(texts)
	c.mu.Lock()
	for i, e := range mine {
		if e.ok = err == nil; e.ok {
			e.words = readings[i]
			c.size += e.weight()
		} else {
			delete(c.new, texts[i])
			delete(c.old, texts[i])
		}
	}
	c.mu.Unlock()
	close(done)
	if err != nil {
		return nil, err
	}

	readings = make([][]word, n)
	for i, e := range entries {
		select {
		case <-e.done:
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
		if !e.ok { // its reader gave up, for a reason of its own
			return c.get(ctx, n, text, read)
		}
		readings[i] = e.words
	}
	return readings, nil
}

// claim returns the entry for a text, which is not empty. If the entry is new,
// the caller must fill it, and gets the text as a string.
func (c *cache) claim(key []byte, done chan struct{}) (e *entry, added string) {
	const overhead = 100
	c.mu.Lock()
	defer c.mu.Unlock()
	if e = c.new[string(key)]; e != nil {
		return e, ""
	}
	text := string(key)
	if e = c.old[text]; e == nil {
		e, added = &entry{done: done}, text
	}
	if c.new == nil || c.size > generation {
		c.new, c.old, c.size = map[string]*entry{}, c.new, 0
	}
	c.new[text] = e
	c.size += len(text) + overhead + e.weight()
	return e, added
}

func (e *entry) weight() int { return cap(e.words) * int(unsafe.Sizeof(word{})) }
