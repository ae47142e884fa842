package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/piighost/piighost/internal/scan"
	"github.com/piighost/piighost/internal/tagger"
)

func TestTrainingIsSeededAndLearnsFromContext(t *testing.T) {
	var corpus strings.Builder
	for i := range 1000 {
		word := fmt.Sprintf("Z%c%co", 'a'+i%26, 'a'+i/26%26)
		fmt.Fprintf(&corpus, `{"text":"we asked %s today","spans":[{"start":9,"end":13,"label":"PERSON"}]}`+"\n", word)
		fmt.Fprintf(&corpus, `{"text":"we installed %s today","spans":[]}`+"\n", word)
	}
	folder := t.TempDir()
	in := func(name string) string { return filepath.Join(folder, name) }
	for name, content := range map[string]string{"corpus": corpus.String(), "words": "today 1 1 1 0 6 6 0 0\n"} {
		if err := os.WriteFile(in(name), []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	var models [2][]byte
	for i := range models {
		err := run(in("corpus"), in("words"), in("model"), 2)
		if err == nil {
			models[i], err = os.ReadFile(in("model"))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if !bytes.Equal(models[0], models[1]) {
		t.Error("two runs gave different models")
	}
	trained := tagger.New(tagger.Load(models[0]), [tagger.Kinds]bool{tagger.Person: true})
	found, _ := trained.Tag(nil, []byte("we asked Zorro today\x00we installed Zorro today"), make(scan.Bits, 1))
	if len(found) != 1 || found[0].Start != 9 || found[0].End != 14 || found[0].Score < 0.5 {
		t.Errorf("found %v, want only the first Zorro", found)
	}
}
