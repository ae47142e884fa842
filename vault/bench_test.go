package vault_test

import (
	"testing"

	"github.com/piighost/piighost/vault"
	"github.com/piighost/piighost/vault/memory"
)

const million = 1_000_000

func eachStoreBench(b *testing.B, bench func(*testing.B, func() place)) {
	for name, newPlace := range stores {
		b.Run(name, func(b *testing.B) { bench(b, func() place { return newPlace(b) }) })
	}
}

func reportRate(b *testing.B) { b.ReportMetric(float64(b.N)*million/b.Elapsed().Seconds(), "values/s") }

func BenchmarkNewValues(b *testing.B) {
	entries := addresses(0, million, false)
	eachStoreBench(b, func(b *testing.B, newPlace func() place) {
		for b.Loop() {
			fill(newPlace().thread(b, ""), entries)
		}
		reportRate(b)
	})
}

func BenchmarkHeldValues(b *testing.B) {
	eachStoreBench(b, func(b *testing.B, newPlace func() place) {
		p := newPlace()
		entries := fill(p.thread(b, ""), addresses(0, million, false))
		for b.Loop() {
			thread := p.thread(b, "")
			fill(thread, entries)
			check(thread.Close())
		}
		reportRate(b)
	})
}

func BenchmarkMerge(b *testing.B) {
	shard := newShard(b)
	fill(shard.thread(b, ""), addresses(0, million, true))
	eachStoreBench(b, func(b *testing.B, newPlace func() place) {
		for b.Loop() {
			must(newPlace().vault(b).Merge(shards(b, shard)))
		}
		reportRate(b)
	})
}

func BenchmarkRepeat(b *testing.B) {
	thread := memory.New(nil)
	entries := fill(thread, addresses(0, 1000, false))
	for i := 0; i < b.N; i += len(entries) {
		check(thread.Issue(entries))
	}
}

func BenchmarkLookup(b *testing.B) {
	thread := memory.New(nil)
	fill(thread, addresses(0, 1024, false))
	for i := 0; b.Loop(); i++ {
		if _, ok, _ := thread.Lookup(vault.ID{Type: "EMAIL", N: uint64(i%1024 + 1)}); !ok {
			b.Fatal("not found")
		}
	}
}
