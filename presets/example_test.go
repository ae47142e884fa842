package presets_test

import (
	"context"
	"fmt"
	"log"

	"github.com/piighost/piighost/presets"
)

func ExampleConfig_Build() {
	config := presets.Config{
		Extends: "secrets",
		Terms:   []presets.Term{{Type: "PROJECT", Values: []string{"Bluebird"}}},
		Rules:   []presets.Rule{{Type: "TICKET", Pattern: `TCK-\d{6}`}},
	}
	pipeline, err := config.Build()
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = pipeline.Close() }()

	spans, err := pipeline.Locator.Find(context.Background(), []byte("TCK-123456 blocks BLUEBIRD"))
	for _, s := range spans {
		fmt.Println(s.Type, s.Start, s.End)
	}
	fmt.Println(err)
	// Output:
	// TICKET 0 10
	// PROJECT 18 26
	// <nil>
}
