//go:build cgo

package onnx

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	ort "github.com/yalue/onnxruntime_go"

	"github.com/piighost/piighost/locate/onnx/hub"
)

// A session is a model loaded into the runtime.
type session struct {
	mu     sync.RWMutex // held for reading during a run
	loaded *ort.DynamicAdvancedSession
}

func newSession(files *hub.Files, g graph) (*session, error) {
	if _, _, err := Runtime(); err != nil {
		return nil, err
	}
	options, err := ort.NewSessionOptions()
	if err != nil {
		return nil, err
	}
	defer func() { _ = options.Destroy() }()
	// Runs side by side use cores better than threads within a run. Memory
	// patterns would be kept for every size of batch, without bound.
	if err := cmp.Or(options.SetIntraOpNumThreads(1), options.SetMemPattern(false)); err != nil {
		return nil, err
	}
	s := new(session)
	if files.Path != "" { // weights may lie in files beside it
		s.loaded, err = ort.NewDynamicAdvancedSession(files.Path, g.inputs, []string{g.output}, options)
	} else {
		s.loaded, err = ort.NewDynamicAdvancedSessionWithONNXData(files.Graph, g.inputs, []string{g.output}, options)
	}
	if err != nil {
		return nil, fmt.Errorf("it is damaged, or needs a newer runtime: %s", oneLine(err))
	}
	return s, nil
}

func oneLine(err error) string { return strings.Join(strings.Fields(err.Error()), " ") }

// run takes rows by width values for each input, and returns rows by width by tags logits.
func (s *session) run(inputs [][]int64, rows, width, tags int) ([]float32, error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if s.loaded == nil {
		return nil, errors.New("the model lane is closed")
	}
	values := make([]ort.Value, len(inputs)+1) // the last is the output
	defer func() {
		for _, value := range values {
			if value != nil {
				_ = value.Destroy()
			}
		}
	}()
	for i, input := range inputs {
		tensor, err := ort.NewTensor(ort.NewShape(int64(rows), int64(width)), input)
		if err != nil {
			return nil, err
		}
		values[i] = tensor
	}
	if err := s.loaded.Run(values[:len(inputs)], values[len(inputs):]); err != nil {
		// The runtime's own message may quote token ids, which are the user's text.
		return nil, errors.New("the model failed to run: its graph is damaged, or its tokenizer.json is another model's")
	}
	logits, ok := values[len(inputs)].(*ort.Tensor[float32])
	if !ok || !slices.Equal(logits.GetShape(), ort.NewShape(int64(rows), int64(width), int64(tags))) {
		return nil, fmt.Errorf("the model does not give each token a float32 score for the %d labels in its config.json", tags)
	}
	return slices.Clone(logits.GetData()), nil
}

func (s *session) close() (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.loaded != nil {
		err, s.loaded = s.loaded.Destroy(), nil
	}
	return err
}
