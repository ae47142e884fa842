package main

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

// A job is a command line to time. It runs in the work folder, and its output is thrown away.
type job struct {
	line   string
	before string // a command line to run, untimed, before each try
	cores  int    // 0 is all
	tries  int    // 0 is five, or fewer if they take long
	exit   int    // an exit code other than 0 that is no failure
}

// A result is the median try's time, and the most memory that any took.
type result struct {
	took time.Duration
	peak int64
}

func command(line string) *exec.Cmd {
	c := exec.Command("bash", "-o", "pipefail", "-c", line)
	if words := strings.Fields(line); !strings.ContainsAny(line, `|<>'"$*;&`) {
		c = exec.Command(words[0], words[1:]...) // a shell would add to the time and hide the memory
	}
	c.Dir = *work
	return c
}

func output(line string) string {
	c := command(line)
	c.Stderr = os.Stderr
	out, err := c.Output()
	if err != nil {
		log.Fatalf("bench: %s: %v", line, err)
	}
	return string(out)
}

func (j job) run() (r result) {
	var times []time.Duration
	for began := time.Now(); len(times) < j.tries || j.tries == 0 && len(times) < 5 && time.Since(began) < 5*time.Second; {
		if j.before != "" {
			output(j.before)
		}
		c := command(j.line)
		if j.cores > 0 {
			c.Path, c.Args = must(exec.LookPath("taskset")), slices.Concat([]string{"taskset", "-c", fmt.Sprintf("0-%d", j.cores-1)}, c.Args)
		}
		var stderr bytes.Buffer
		c.Stderr = &stderr
		start := time.Now()
		if err := c.Run(); err != nil && (j.exit == 0 || c.ProcessState.ExitCode() != j.exit) {
			log.Fatalf("bench: %s: %v\n%s", j.line, err, &stderr)
		}
		times = append(times, time.Since(start))
		r.peak = max(r.peak, c.ProcessState.SysUsage().(*syscall.Rusage).Maxrss<<10)
	}
	slices.Sort(times)
	r.took = times[len(times)/2]
	return r
}

// input makes the named input if it is not there, and returns its name. Another
// process does that, since a child's peak memory counts its parent's too.
func input(name string) string {
	if _, err := os.Stat(filepath.Join(*work, name)); err != nil {
		maker := exec.Command(must(os.Executable()), "-work", *work, "-data", *data, "-make", name)
		maker.Stderr = os.Stderr
		check(maker.Run())
	}
	return name
}

// speed returns the MB/s at which the named input was read.
func (r result) speed(name string) float64 {
	return float64(must(os.Stat(filepath.Join(*work, name))).Size()) / 1e6 / r.took.Seconds()
}

func (r result) rate(name string) string {
	if speed := r.speed(name); speed < 10 {
		return fmt.Sprintf("%.2g MB/s", speed)
	}
	return fmt.Sprintf("%.0f MB/s", r.speed(name))
}

func (r result) perSecond(n int) string {
	return fmt.Sprintf("%.2f million/s", float64(n)/1e6/r.took.Seconds())
}

func (r result) millis() string { return fmt.Sprintf("%.1f ms", r.took.Seconds()*1000) }
func (r result) memory() string { return fmt.Sprintf("%d MiB", r.peak>>20) }

func table(columns ...string) {
	fmt.Println()
	row(columns...)
	fmt.Println("|" + strings.Repeat(" --- |", len(columns)))
}

func row(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }
