package cmd

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// paceCollector lets the heap grow by 8 MB or a tenth between collections,
// whichever is more, where Go would let it double. A short run then never
// collects, and a long one, whose values are free of pointers and so cost the
// collector next to nothing, stays close to the memory that it needs.
func paceCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	const headroom, minHeap = 8 << 20, 4 << 20
	var pace func(live uint64)
	pace = func(live uint64) {
		debug.SetGCPercent(int(max(10, 100*headroom/max(live, minHeap))))
		runtime.AddCleanup(new([4]uint64), func(struct{}) {
			sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
			metrics.Read(sample)
			pace(sample[0].Value.Uint64())
		}, struct{}{})
	}
	pace(0)
}
