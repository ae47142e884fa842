//go:build !cgo

package onnx

import (
	"errors"

	"github.com/piighost/piighost/internal/hint"
	"github.com/piighost/piighost/locate/onnx/hub"
)

// Runtime reports that this build cannot load ONNX Runtime.
func Runtime() (version, path string, err error) { return "", "", errNoCgo() }

func errNoCgo() error {
	return runtimeError{hint.With(errors.New("this build has no model lane: it was made without cgo"),
		"build with CGO_ENABLED=1 and a C compiler, or use --preset standard")}
}

type session struct{}

func newSession(*hub.Files, graph) (*session, error) { return nil, errNoCgo() }

func (*session) run([][]int64, int, int, int) ([]float32, error) { return nil, errNoCgo() }

func (*session) close() error { return nil }
