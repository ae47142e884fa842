package presets

import (
	"os"

	"github.com/piighost/piighost/locate"
	"github.com/piighost/piighost/locate/onnx"
)

func openModel(l Lane, types locate.Types) (locate.Lane, error) {
	opts := onnx.Options{
		Model:      l.Model,
		Labels:     map[string]string{},
		Thresholds: l.run.thresholds,
		ReadAll:    l.ReadAll,
		Jobs:       l.run.Locator.Jobs,
	}
	// What is not on disk beside the config is the name of a pulled model.
	if _, err := os.Stat(l.from.path(l.Model)); err == nil && l.Model != "" {
		opts.Model = l.from.path(l.Model)
	}
	if l.Threshold != nil {
		opts.Threshold = max(float32(*l.Threshold), 1e-6) // 0 would mean the model's own
	}
	for _, label := range l.Labels {
		opts.Labels[label.Name] = label.Type
	}
	return onnx.Open(types, opts)
}
