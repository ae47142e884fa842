package onnx

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"

	"golang.org/x/sync/errgroup"

	"github.com/piighost/piighost/internal/hint"
	"github.com/piighost/piighost/locate"
	"github.com/piighost/piighost/locate/onnx/hub"
	"github.com/piighost/piighost/locate/onnx/internal/tokenizer"
)

// Builtin names the model that is part of the program.
const Builtin = "builtin"

// The system reads these from the binary only when they are touched, so other presets don't pay for them.
var (
	//go:embed builtin/model.onnx
	builtinGraph []byte
	//go:embed builtin/tokenizer.json
	builtinTokenizer []byte
	//go:embed builtin/config.json
	builtinConfig []byte
)

// BuiltinSize returns the size in bytes of the built-in model.
func BuiltinSize() int64 {
	return int64(len(builtinGraph) + len(builtinTokenizer) + len(builtinConfig))
}

// maxPositions caps a window: attention costs the square of its length.
const maxPositions = 256

// A model is safe for concurrent use.
type model struct {
	graph
	session   *session
	tokenizer *tokenizer.Tokenizer
	room      int // tokens of text in one window
	tags      []tag
	kinds     []kind
}

func load(types locate.Types, opts Options) (*model, error) {
	name := cmp.Or(opts.Model, Builtin)
	files := &hub.Files{Graph: builtinGraph, Tokenizer: builtinTokenizer, Config: builtinConfig}
	var err error
	if name != Builtin {
		files, err = hub.Read(name)
	}
	m := new(model)
	if err == nil {
		err = m.configure(files.Config, types, opts)
	}
	if err == nil {
		err = m.start(files)
	}
	if _, ok := errors.AsType[runtimeError](err); ok {
		return nil, err
	} else if err != nil {
		return nil, fmt.Errorf("model %s: %w", name, err)
	}
	return m, nil
}

func (m *model) configure(data []byte, types locate.Types, opts Options) (err error) {
	config := struct {
		Labels     map[string]string `json:"id2label"`
		Positions  int               `json:"max_position_embeddings"`
		Thresholds map[string]float32
	}{Positions: maxPositions}
	if err := json.Unmarshal(data, &config); err != nil {
		return damaged("config.json", err)
	}
	if m.tags, err = mapTags(config.Labels, opts.Labels); err != nil {
		return err
	}
	m.kinds = groupTags(m.tags, func(t tag) float32 {
		if threshold, ok := opts.Thresholds[locate.Type(t.mapped)]; ok {
			return max(threshold, 2*floor)
		}
		return max(cmp.Or(opts.Threshold, config.Thresholds[t.label], 0.5), 2*floor)
	}, types)
	// RoBERTa and its kin keep two positions for themselves.
	m.room = min(config.Positions-2, maxPositions)
	return nil
}

// start parses the tokenizer while the runtime loads the graph.
func (m *model) start(files *hub.Files) (err error) {
	if m.graph, err = parseGraph(files.Graph); err != nil {
		return err
	}
	var group errgroup.Group
	group.Go(func() (err error) {
		if m.tokenizer, err = tokenizer.Parse(files.Tokenizer); err != nil {
			return fmt.Errorf("tokenizer.json cannot be read: %w", err)
		}
		if m.room -= len(m.tokenizer.Before) + len(m.tokenizer.After); m.room < 8 {
			return errors.New("config.json leaves no room for text: see its max_position_embeddings")
		}
		return nil
	})
	if m.session, err = newSession(files, m.graph); err != nil {
		return cmp.Or(group.Wait(), err)
	}
	if err := group.Wait(); err != nil {
		return errors.Join(err, m.session.close())
	}
	return nil
}

func damaged(file string, cause error) error {
	return hint.With(fmt.Errorf("%s is damaged: %w", file, cause), "pull or export the model again")
}

// A runtimeError says that ONNX Runtime cannot be used, whatever the model.
type runtimeError struct{ error }

func (e runtimeError) Unwrap() error { return e.error }
