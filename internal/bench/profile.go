package main

import (
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"runtime/pprof"

	"github.com/piighost/piighost/locate"
	"github.com/piighost/piighost/presets"
	redaction "github.com/piighost/piighost/redact"
	"github.com/piighost/piighost/restore"
	memstore "github.com/piighost/piighost/vault/memory"
)

// writeProfile profiles redacting and restoring a mix of inputs. The compiler inlines by that profile.
func writeProfile(path string) {
	names := []string{
		"logs-100.log", "access-20.log", "orders-20.jsonl", "people-20.jsonl", "people-20.csv", "findings-20.txt",
		"prose-20.txt", "source-20.go", "chinese-20.txt", "russian-20.txt",
	}
	for _, name := range names {
		input(name)
	}
	pipeline, file := must(new(presets.Config).Build()), must(os.Create(path))
	check(pprof.StartCPUProfile(file))
	for range 3 {
		for _, name := range names {
			var masked bytes.Buffer
			text, thread := must(os.ReadFile(filepath.Join(*work, name))), memstore.New(nil)
			masked.Grow(len(text))
			check(must(redaction.New(pipeline.Locator, thread, pipeline.Redact)).Copy(context.Background(), &masked, bytes.NewReader(text)))
			restorer := restore.Restorer{Vault: thread, Unresolved: restore.Keep}
			check(restorer.Copy(io.Discard, &masked, name, locate.Options{}))
		}
	}
	pprof.StopCPUProfile()
	check(file.Close())
}
