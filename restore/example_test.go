package restore_test

import (
	"fmt"
	"io"
	"log"
	"os"

	"github.com/piighost/piighost/locate"
	"github.com/piighost/piighost/redact"
	"github.com/piighost/piighost/restore"
	"github.com/piighost/piighost/vault/memory"
)

func Example() {
	thread := memory.New(nil)
	spans := []locate.Span{{Start: 9, End: 24, Type: locate.Email}}
	prompt, err := redact.Spans([]byte("Write to ada@example.com."), spans, thread, redact.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n", prompt)

	w := (&restore.Restorer{Vault: thread}).NewWriter(os.Stdout)
	for _, delta := range []string{"I wrote to <ema", "il 1> and <PERSON_7>.\n"} {
		if _, err := io.WriteString(w, delta); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Println(w.Close())
	// Output:
	// Write to <EMAIL_1>.
	// I wrote to ada@example.com and <PERSON_7>.
	// 1 placeholder is unresolved: <PERSON_7>
}
