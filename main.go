// Piighost takes personal data and secrets out of text, and puts the personal data back later.
package main

import (
	"os"

	"github.com/piighost/piighost/cmd"
)

func main() { os.Exit(cmd.Main()) }
