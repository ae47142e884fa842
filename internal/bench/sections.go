package main

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"strings"
)

const (
	redact = "piighost redact "
	rules  = redact + "--preset rules "
	model  = redact + "--preset model "
)

func ripgrep() string { return "rg --passthru -N -r X -f " + input("six-patterns.txt") + " " }

// onOneAndTwo prints a row with the job's rate on one core and on two.
func onOneAndTwo(title string, j job, name string) {
	j.cores = 1
	one := j.run()
	j.cores = 2
	two := j.run()
	row(title, one.rate(name), two.rate(name))
}

func logs() {
	name := input("logs-100.log")
	table("100 MB of logs", "one core", "two cores")
	for _, c := range []struct {
		title string
		job
	}{
		{"ripgrep, replacing six patterns", job{line: ripgrep() + name}},
		{"gitleaks (secrets only)", job{line: "gitleaks dir --no-banner --exit-code 0 " + name, tries: 1}},
		{"`redact --preset secrets`", job{line: redact + "--preset secrets " + name}},
		{"`redact --preset rules`", job{line: rules + name}},
		{"`redact`", job{line: redact + name}},
		{"`redact`, between two pipes", job{line: "cat " + name + " | " + redact + "| cat"}},
		{"`redact --vault`, new", job{line: redact + "--vault logs.db " + name, before: "rm -f logs.db"}},
		{"`redact --vault`, holding the values", job{line: redact + "--vault logs.db " + name}},
		{"`locate`", job{line: "piighost locate " + name}},
	} {
		onOneAndTwo(c.title, c.job, name)
	}
	output(redact + "--vault logs.db --out masked.log " + name)
	onOneAndTwo("`restore`", job{line: "piighost restore --unresolved keep --vault logs.db masked.log"}, "masked.log")
}

func start() {
	line := input("line.txt")
	output("rm -f small.db large.db; " + redact + "--vault large.db " + input("values-1.txt") + " >/dev/null")
	output(redact + "--vault large.db --out masked.txt " + line)
	table("one line, from a cold start", "time")
	for _, c := range [][2]string{
		{"ripgrep, replacing six patterns", ripgrep() + line},
		{"`redact`", redact + line},
		{"`redact --vault`", redact + "--vault small.db " + line},
		{"`redact --vault`, a million values", redact + "--vault large.db " + line},
		{"`restore --vault`, a million values", "piighost restore --unresolved keep --vault large.db masked.txt"},
		{"`redact --preset model`", model + line},
	} {
		row(c[0], job{line: c[1], tries: 41}.run().millis())
	}
	output("echo 0 > n")
	fresh := `n=$(($(cat n) + 1)); echo $n > n; echo "Write to new$n@example.com" > fresh.txt`
	row("`redact --vault`, a million values and a new one", job{line: redact + "--vault large.db fresh.txt", before: fresh, tries: 41}.run().millis())
}

func vault() {
	const n = 1_000_000
	values := input("values-1.txt")
	table("a million distinct values", "values", "memory")
	show := func(title string, j job) {
		r := j.run()
		row(title, r.perSecond(n), r.memory())
	}
	show("`redact`, no vault", job{line: redact + values})
	show("`redact --vault`, new", job{line: redact + "--vault values.db " + values, before: "rm -f values.db"})
	show("`redact --vault`, holding them", job{line: redact + "--vault values.db " + values})
	output(redact + "--vault values.db --out masked.txt " + values)
	show("`restore`", job{line: "piighost restore --vault values.db masked.txt"})
	show("`redact --vault --style hash`, new", job{line: redact + "--style hash --vault hash.db " + values, before: "rm -f hash.db"})
	output("rm -f shard-*; split -n l/4 " + values + " shard-; for s in shard-a?; do " + redact + "--style hash --vault $s.db $s >/dev/null; done")
	show("`vault merge` of four shards", job{line: "piighost vault merge --vault all.db shard-aa.db shard-ab.db shard-ac.db shard-ad.db", before: "rm -f all.db"})

	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	port := fmt.Sprint(listener.Addr().(*net.TCPAddr).Port)
	check(listener.Close())
	output("rm -rf redis; mkdir redis")
	server := command("redis-server --bind 127.0.0.1 --dir redis --appendonly yes --appendfsync always --port " + port)
	check(server.Start())
	url := "--vault redis://127.0.0.1:" + port
	empty := "for i in $(seq 50); do redis-cli -p " + port + " flushall 2>/dev/null && break; sleep .1; done; piighost vault init 2>/dev/null " + url
	show("`redact --vault redis://`, new, on loopback", job{line: redact + url + " " + values, before: empty})
	check(server.Process.Kill())
	fmt.Printf("\nThe vault files take %s bytes with counter tokens and %s with hash tokens.\n",
		strings.TrimSpace(output("stat -c %s values.db")), strings.TrimSpace(output("stat -c %s hash.db")))
}

func datasets() {
	table("100 MB, one core", "`redact --preset rules`", "`redact`", "`restore`", "`jq -c .`")
	for _, name := range []string{"orders-100.jsonl", "orders-100.csv", "people-100.jsonl", "people-100.csv", "people-100.json"} {
		rate := func(line, name string) string { return job{line: line + name, cores: 1, tries: 3}.run().rate(name) }
		output("rm -f data.db; " + redact + "--vault data.db --out masked-" + input(name) + " " + name)
		jq := ""
		if strings.HasSuffix(name, ".jsonl") {
			jq = job{line: "jq -c . " + name, cores: 1, tries: 1}.run().rate(name)
		}
		row(name, rate(rules, name), rate(redact, name), rate("piighost restore --unresolved keep --vault data.db ", "masked-"+name), jq)
	}
	tree := input("tree")
	table("100,000 small files", "time", "memory")
	for _, c := range [][2]string{
		{"`cp -r`", "cp -r " + tree + " mirror"},
		{"ripgrep, replacing six patterns", ripgrep() + tree},
		{"`locate`", "piighost locate " + tree},
		{"`redact --out`", redact + "--out mirror " + tree},
	} {
		r := job{line: c[1], before: "rm -rf mirror; sync", tries: 3}.run()
		row(c[0], r.millis(), r.memory())
	}
}

func prose() {
	large, small := input("prose-20.txt"), input("prose-sample.txt")
	logs := input("logs-10.log")
	table("prose", "one core", "two cores")
	onOneAndTwo("`redact --preset rules`", job{line: rules + large}, large)
	onOneAndTwo("`redact`", job{line: redact + large}, large)
	onOneAndTwo("`redact --preset model`", job{line: model + small, tries: 1}, small)
	onOneAndTwo("`redact --preset model`, on logs", job{line: model + logs, tries: 1}, logs)
	fmt.Printf("\nThe model preset takes %s on prose. The peers, on one core, time themselves:\n\n", job{line: model + small, tries: 1}.run().memory())
	for _, peer := range []string{"PRESIDIO", "RAMPART"} {
		if os.Getenv(peer) == "" {
			check(fmt.Errorf("$%s is to hold the peer's command", peer))
		}
		fmt.Printf("- %s", output("taskset -c 0 "+os.Getenv(peer)+" "+small+" | tail -n 1"))
	}
}

func policy() {
	name := input("logs-100.log")
	input("terms.txt")
	table("100 MB of logs", "one core", "two cores")
	onOneAndTwo("`redact`", job{line: redact + name}, name)
	onOneAndTwo("with 100,000 terms and 50 rules", job{line: redact + "--config " + input("policy.toml") + " " + name}, name)
	for _, flags := range []string{"--style hash", "--style mask", "--spread record", "--types +URL,+HOSTNAME,+DATE,+ORG,+LOCATION", "--guard rules"} {
		onOneAndTwo("`"+flags+"`", job{line: redact + flags + " " + name}, name)
	}
}

func ordinary() {
	table("`redact`, 20 MB of", "one core", "two cores")
	for _, name := range []string{
		"source-20.go", "access-20.log", "minified-20.json", "chinese-20.txt", "russian-20.txt", "base64-20.txt", "findings-20.txt", "utf16-20.txt",
	} {
		onOneAndTwo(name, job{line: redact + input(name)}, name)
	}
}

func hostile() {
	table("`redact --vault` and `restore`, of nothing but", "2 MB", "20 MB", "memory")
	for i, unit := range hostileUnits {
		var times []string
		var peak result
		for _, size := range []int{2, 20} {
			name := input(fmt.Sprintf("hostile%d-%d.txt", i, size))
			r := job{line: redact + "--vault hostile.db " + name, before: "rm -f hostile.db", tries: 1}.run()
			back := job{line: "piighost restore --unresolved keep --vault hostile.db " + name, tries: 1}.run()
			times, peak.peak = append(times, r.millis()+", "+back.millis()), max(r.peak, back.peak)
		}
		row(fmt.Sprintf("`%q`", unit[0]+unit[1]), times[0], times[1], peak.memory())
	}
}

func memory() {
	table("two cores", "speed", "memory")
	for _, c := range [][3]string{
		{"`redact --vault`, 1 GB of logs", redact + "--vault memory.db ", "logs-1000.log"},
		{"`redact`, one JSON document of 1 GB", redact, "people-1000.json"},
		{"`redact`, one line of 500 MB", redact, "oneline-500.txt"},
		{"`redact --style hash --spread record`, 20 million distinct values", redact + "--style hash --spread record ", "values-20.txt"},
	} {
		r := job{line: c[1] + input(c[2]), before: "rm -f memory.db", cores: 2, tries: 1}.run()
		row(c[0], r.rate(c[2]), r.memory())
		if strings.Contains(c[1], "--vault") {
			fmt.Fprint(os.Stderr, output("piighost vault info --vault memory.db"))
		}
		output("rm " + c[2])
	}
}

// library runs the Go benchmarks of the interfaces that no command line reaches.
func library() {
	fmt.Println("\n```")
	c := exec.Command("go", "test", "-run", "^$", "-bench", ".", "./redact", "./internal/proxy")
	c.Stdout, c.Stderr = os.Stdout, os.Stderr
	check(c.Run())
	fmt.Println("```")
}
