package bytemap

const listPage = 1024

// A List is a slice that grows page by page, so that it never needs room for
// a copy of itself. It is the place for what belongs to each index of a Map.
type List[T any] struct {
	pages [][]T
	len   int
}

// Len returns the number of elements.
func (l *List[T]) Len() int { return l.len }

// At returns element i. The pointer is valid until the next Append.
func (l *List[T]) At(i int) *T { return &l.pages[uint(i)/listPage][uint(i)%listPage] }

// Append adds an element.
func (l *List[T]) Append(v T) {
	page := l.len / listPage
	if page == len(l.pages) {
		// The first page starts small, since most lists stay so.
		l.pages = append(l.pages, make([]T, 0, min(page, 1)*listPage))
	}
	l.pages[page] = append(l.pages[page], v)
	l.len++
}

// Reset empties the list, and keeps its first page.
func (l *List[T]) Reset() {
	if l.len > 0 {
		l.pages, l.len = append(l.pages[:0], l.pages[0][:0]), 0
	}
}
