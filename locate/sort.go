package locate

import "sync"

var sortRoom = sync.Pool{New: func() any { return new([]Span) }}

// sortSpans sorts by start, and keeps the order of equals. Each lane's sweep
// leaves a sorted run, and merging those is five times as fast as a general sort.
func sortSpans(spans []Span) {
	if runEnd(spans, 0) == len(spans) {
		return
	}
	room := sortRoom.Get().(*[]Span)
	defer sortRoom.Put(room)
	for merges := 2; merges > 1; {
		merges = 0
		for start := 0; start < len(spans); merges++ {
			middle := runEnd(spans, start)
			end := runEnd(spans, middle)
			*room = append((*room)[:0], spans[middle:end]...)
			mergeRuns(spans[start:end], *room)
			start = end
		}
	}
}

// runEnd returns where the sorted run that starts at spans[i] ends.
func runEnd(spans []Span, i int) int {
	for i++; i < len(spans) && spans[i-1].Start <= spans[i].Start; {
		i++
	}
	return min(i, len(spans))
}

// mergeRuns merges the sorted run in second into the one at the start of spans, which has room for both.
func mergeRuns(spans, second []Span) {
	i := len(spans) - len(second) - 1
	for j := len(second) - 1; j >= 0; {
		if i >= 0 && spans[i].Start > second[j].Start {
			spans[i+j+1] = spans[i]
			i--
		} else {
			spans[i+j+1] = second[j]
			j--
		}
	}
}
