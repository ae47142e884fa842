// Bench times piighost beside its peers, and prints Markdown tables. Run it with `make bench`.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

var (
	work = flag.String("work", "build/bench", "the folder for inputs and vaults")
	data = flag.String("data", "", "a folder with logs/*.log and train/text/*.jsonl.gz; without it, logs and prose are generated")
	only = flag.String("only", "", "the sections to run, separated by commas")
	name = flag.String("make", "", "write this input, and do nothing else")
)

var sections = []struct {
	name string
	run  func()
}{
	{"logs", logs}, {"start", start}, {"vault", vault}, {"datasets", datasets}, {"prose", prose}, {"policy", policy},
	{"inputs", ordinary}, {"hostile", hostile}, {"memory", memory}, {"go", library},
}

func main() {
	log.SetFlags(0)
	flag.Parse()
	if *name != "" {
		check(writeInput(*name))
		return
	}
	check(os.MkdirAll(*work, 0o777))
	*work = must(filepath.Abs(*work))
	check(os.Setenv("PIIGHOST_KEY", strings.TrimSpace(output("piighost vault keygen"))))
	fmt.Printf("%s, on %s", strings.TrimSpace(output("piighost --version")), output(`echo "$(nproc) cores of$(grep -m1 'model name' /proc/cpuinfo | cut -d: -f2)"`))
	for _, s := range sections {
		if *only == "" || slices.Contains(strings.Split(*only, ","), s.name) {
			fmt.Printf("\n## %s\n", s.name)
			s.run()
		}
	}
}

func check(err error) {
	if err != nil {
		log.Fatal("bench: ", err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}
