package cmd

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/piighost/piighost/internal/batch"
	"github.com/piighost/piighost/locate"
)

// progressFlags choose what stderr says of a run's progress and result.
type progressFlags struct {
	plain, stats bool
	started      time.Time
}

func (p *progressFlags) add(c *cobra.Command) {
	c.Flags().BoolVar(&p.plain, "progress", false, "print progress to stderr in plain lines, for CI logs")
	c.Flags().BoolVar(&p.stats, "stats", false, "print the closing counts to stderr as JSON")
}

// watch shows how much of the set has been read, until stop is called. The bar
// is for long work, and only when the terminal is not showing the output itself.
func (p *progressFlags) watch(set *batch.Set, toStdout bool) (stop func()) {
	p.started = time.Now()
	total, every := set.Size(), 5*time.Second
	show := func() { say(os.Stderr, "progress", "%s", p.progress(set.Read(), total)) }
	last := show
	if !p.plain {
		if total == 0 || !isTerminal(os.Stderr) || toStdout && isTerminal(os.Stdout) {
			return func() {}
		}
		every, last = 250*time.Millisecond, func() { drawStatus(os.Stderr, "") }
		show = func() {
			const width = 24
			done, colours := int(min(width, width*set.Read()/total)), paletteOf(os.Stderr)
			bar := colours.paint(success, strings.Repeat("━", done)) + colours.paint(faint, strings.Repeat("─", width-done))
			drawStatus(os.Stderr, bar+" "+p.progress(set.Read(), total))
		}
	}
	ticker, ended := time.NewTicker(every), make(chan struct{})
	var watcher sync.WaitGroup
	watcher.Go(func() {
		for {
			select {
			case <-ticker.C:
				show()
			case <-ended:
				last()
				return
			}
		}
	})
	return func() { close(ended); watcher.Wait() }
}

func (p *progressFlags) progress(read, total int64) string {
	rate := size(int64(float64(read)/time.Since(p.started).Seconds())) + "/s"
	if total == 0 {
		return fmt.Sprintf("%s, %s", size(read), rate)
	}
	return fmt.Sprintf("%d%%, %s of %s, %s", min(100, 100*read/total), size(read), size(total), rate)
}

// summarize prints stats as JSON if asked to, or else on a terminal a table of counts and a closing line.
func (p *progressFlags) summarize(stats any, counts map[locate.Type]int, closing string) error {
	if p.stats {
		return json.NewEncoder(os.Stderr).Encode(stats)
	}
	if !isTerminal(os.Stderr) {
		return nil
	}
	var table strings.Builder
	colours := paletteOf(os.Stderr)
	for _, t := range slices.SortedFunc(maps.Keys(counts), func(a, b locate.Type) int {
		return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b))
	}) {
		fmt.Fprintf(&table, "%10d  %s\n", counts[t], colours.paint(accent, string(t)))
	}
	_, err := fmt.Fprintf(os.Stderr, "\n%s%s\n", table.String(), closing)
	return err
}

func size(bytes int64) string {
	value, units := float64(bytes), []string{"kB", "MB", "GB", "TB"}
	if bytes < 1000 {
		return fmt.Sprintf("%d B", bytes)
	}
	for value /= 1000; value >= 1000 && len(units) > 1; value /= 1000 {
		units = units[1:]
	}
	return fmt.Sprintf("%.1f %s", value, units[0])
}

// count returns "1 file" or "2 files".
func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func sum(counts map[locate.Type]int) (total int) {
	for _, n := range counts {
		total += n
	}
	return total
}
