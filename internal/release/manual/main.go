// Manual writes the man pages and the shell completions from the command tree.
//
// Usage: manual MAN_FOLDER COMPLETIONS_FOLDER
package main

import (
	"errors"
	"log"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"

	"github.com/piighost/piighost/cmd"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: manual MAN_FOLDER COMPLETIONS_FOLDER")
	}
	if err := errors.Join(writeManPages(os.Args[1]), writeCompletions(os.Args[2])); err != nil {
		log.Fatal(err)
	}
}

func writeManPages(folder string) error {
	root := cmd.Root()
	escape(root)
	// A fixed date, so that the pages change only when a command does.
	date := time.Date(2027, time.January, 1, 0, 0, 0, 0, time.UTC)
	header := &doc.GenManHeader{Section: "1", Source: "piighost", Manual: "piighost manual", Date: &date}
	return errors.Join(os.MkdirAll(folder, 0o777), doc.GenManTree(root, header, folder))
}

// escape keeps a placeholder in a description from being taken for an HTML tag: the pages are made by way of Markdown.
func escape(c *cobra.Command) {
	c.Long = strings.NewReplacer("<", `\<`, ">", `\>`).Replace(c.Long)
	for _, sub := range c.Commands() {
		escape(sub)
	}
}

func writeCompletions(folder string) error {
	root := cmd.Root()
	return errors.Join(
		os.MkdirAll(folder, 0o777),
		root.GenBashCompletionFileV2(filepath.Join(folder, "piighost"), true),
		root.GenZshCompletionFile(filepath.Join(folder, "_piighost")),
		root.GenFishCompletionFile(filepath.Join(folder, "piighost.fish"), true))
}
