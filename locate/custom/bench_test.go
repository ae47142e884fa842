package custom

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/piighost/piighost/locate"
)

// search runs a lane over the file that BENCH_TEXT names, in windows as a run does.
func search(b *testing.B, lane locate.Lane) {
	text, err := os.ReadFile(os.Getenv("BENCH_TEXT"))
	if err != nil {
		b.Skip("set BENCH_TEXT to a log file")
	}
	b.SetBytes(int64(len(text)))
	var found []locate.Span
	for b.Loop() {
		found = found[:0]
		for window := range slices.Chunk(text, 256<<10) {
			found, _ = lane.Find(b.Context(), locate.Text{Bytes: window}, found)
		}
	}
	b.ReportMetric(float64(len(found)), "spans")
}

func BenchmarkTerms(b *testing.B) { search(b, listOf(names(100_000))) }

func BenchmarkPatterns(b *testing.B) {
	list, err := os.ReadFile("testdata/patterns.txt")
	if err != nil {
		b.Fatal(err)
	}
	search(b, patterns(b, strings.Split(strings.TrimSpace(string(list)), "\n")...))
}

func BenchmarkLoadTerms(b *testing.B) {
	all := names(100_000)
	for b.Loop() {
		listOf(all)
	}
}
