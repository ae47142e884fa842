package redact_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"
	"testing"

	"github.com/piighost/piighost/locate"
	"github.com/piighost/piighost/presets"
	"github.com/piighost/piighost/redact"
	"github.com/piighost/piighost/vault/memory"
)

func ExampleRedactor_Copy() {
	pipeline, err := new(presets.Config).Build()
	if err != nil {
		log.Fatal(err)
	}
	r, err := redact.New(pipeline.Locator, memory.New(nil), pipeline.Redact)
	if err != nil {
		log.Fatal(err)
	}
	if err := r.Copy(context.Background(), os.Stdout, strings.NewReader(`{"to":"ada@example.com","pin":"4711"}`)); err != nil {
		log.Fatal(err)
	}
	// Output: {"to":"<EMAIL_1>","pin":"<SECRET>"}
}

func ExampleSpans() {
	text := []byte("Bluebird ships in May")
	project := locate.Span{Start: 0, End: 8, Type: "PROJECT"}
	masked, err := redact.Spans(text, []locate.Span{project}, memory.New(nil), redact.Options{})
	fmt.Println(string(masked), err)

	_, err = redact.Spans(text, []locate.Span{project, {Start: 4, End: 14, Type: locate.Org}}, memory.New(nil), redact.Options{})
	fmt.Println(err)
	// Output:
	// <PROJECT_1> ships in May <nil>
	// spans 0-8 and 4-14 overlap
}

// BenchmarkOneLine is what a program pays that redacts each message on its own.
func BenchmarkOneLine(b *testing.B) {
	pipeline, err := new(presets.Config).Build()
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		r, err := redact.New(pipeline.Locator, memory.New(nil), pipeline.Redact)
		if err == nil {
			_, err = r.Bytes(b.Context(), []byte("Ada Lovelace called. Please write to ada@example.com."))
		}
		if err != nil {
			b.Fatal(err)
		}
	}
}
