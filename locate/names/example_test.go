package names_test

import (
	"context"
	"fmt"

	"github.com/piighost/piighost/locate"
	"github.com/piighost/piighost/locate/names"
)

func Example() {
	locator := locate.Locator{Lanes: []locate.Lane{names.New(locate.DefaultTypes())}, Ordinary: names.Ordinary}
	text := []byte("Dr. Ada Lovelace lives at 12 Oak Street, Leeds.")
	spans, err := locator.Find(context.Background(), text)
	if err != nil {
		panic(err)
	}
	for _, s := range spans {
		fmt.Printf("%s: %s\n", s.Type, text[s.Start:s.End])
	}
	// Output:
	// PERSON: Ada Lovelace
	// ADDRESS: 12 Oak Street, Leeds
}
