//go:build cgo

package onnx_test

import (
	"context"
	"fmt"
	"log"

	"github.com/piighost/piighost/locate"
	"github.com/piighost/piighost/locate/onnx"
)

func Example() {
	lane, err := onnx.Open(locate.DefaultTypes(), onnx.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = lane.Close() }()

	text := []byte("can you ask ingrid to call me back")
	spans, err := (&locate.Locator{Lanes: []locate.Lane{lane}}).Find(context.Background(), text)
	if err != nil {
		log.Fatal(err)
	}
	for _, s := range spans {
		fmt.Printf("%s %s\n", s.Type, text[s.Start:s.End])
	}
	// Output: PERSON ingrid
}
