package proxy

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/piighost/piighost/presets"
)

// benchRig returns a proxy with the default preset, and the address of its upstream.
func benchRig(b *testing.B) (r *rig, direct *rig) {
	config, err := presets.Load("", "")
	if err != nil {
		b.Fatal(err)
	}
	pipeline, err := config.Build()
	if err != nil {
		b.Fatal(err)
	}
	upstream := func(w http.ResponseWriter, r *http.Request) {
		body, _ := readAll(r.Body, r.ContentLength, maxBody)
		reply := object{"role": "assistant", "content": "I wrote to <EMAIL" + string(hashToken.Find(body[:min(len(body), 500)])) + ">."}
		_, _ = fmt.Fprint(w, marshal(object{"choices": []object{{"message": reply}}}))
	}
	return newRig(b, Config{Locator: pipeline.Locator, Options: pipeline.Redact}, upstream), &rig{tb: b, url: serve(b, http.HandlerFunc(upstream))}
}

var sentences = []string{
	"The second delivery was late again, and nobody at the depot could say when the rest would follow.",
	"Please summarise the notes below in three points, and keep the tone friendly.",
	"We agreed on Tuesday that the invoice of March 4 would be paid in two parts.",
	"If the export fails with \"connection reset\", wait a minute and try it with a smaller batch.\n\n",
	"Our Berlin office has tested version 2.4 for a week without seeing the same fault.",
	"Is there anything in the contract that lets us cancel before the end of the year?",
	"I have attached the earlier messages, so that you can see what was promised.\n",
}

// conversation returns a request of about size bytes of prose in turns of 4 KB, each with a name and an address.
func conversation(rng *rand.Rand, size int) string {
	var turns []object
	for i := range size / 4000 {
		var text strings.Builder
		fmt.Fprintf(&text, "user%d@example.com wrote to Margaret Hamilton. ", rng.Uint32())
		for text.Len() < 4000 {
			text.WriteString(sentences[rng.IntN(len(sentences))] + " ")
		}
		turns = append(turns, object{"role": []string{"user", "assistant"}[i%2], "content": text.String()})
	}
	return marshal(object{"model": "m", "messages": turns})
}

// BenchmarkLatency reports the median time that the proxy adds to a call over loopback. A token is taken as 4 bytes.
func BenchmarkLatency(b *testing.B) {
	for _, c := range []struct {
		name string
		size int
	}{{"4KB", 4000}, {"100000tokens", 400_000}} {
		b.Run(c.name, func(b *testing.B) {
			proxied, direct := benchRig(b)
			request := conversation(rand.New(rand.NewPCG(1, 2)), c.size)
			timed := func(r *rig) time.Duration {
				start := time.Now()
				if a := r.post(chatPath, request); r == proxied && !strings.Contains(a.body, "@example.com") {
					b.Fatal(a)
				}
				return time.Since(start)
			}
			var added []time.Duration
			for b.Loop() {
				added = append(added, timed(proxied)-timed(direct))
			}
			slices.Sort(added)
			b.ReportMetric(added[len(added)/2].Seconds()*1000, "added-ms")
		})
	}
}

// BenchmarkMemory reports the live heap after 10,000 and 100,000 requests, each with a new value and credential.
func BenchmarkMemory(b *testing.B) {
	r, _ := benchRig(b)
	for b.Loop() {
		for i := 1; i <= 100_000; i++ {
			address := fmt.Sprintf("user%d@example.com", i)
			if a := r.post(chatPath, ask(chatPath, address, nil), "Authorization", fmt.Sprint(i)); !strings.Contains(a.body, address) {
				b.Fatal(a)
			}
			if i == 10_000 || i == 100_000 {
				var stats runtime.MemStats
				runtime.GC()
				runtime.ReadMemStats(&stats)
				b.ReportMetric(float64(stats.HeapAlloc)/(1<<20), fmt.Sprintf("MiB-after-%d", i))
			}
		}
	}
}
