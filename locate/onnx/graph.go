package onnx

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
)

// A graph is what we need to know of an ONNX file before the runtime loads it.
// Asking the runtime would mean loading it twice.
type graph struct {
	inputs []string
	output string
	// batches says that a text's result doesn't depend on the rest of its batch.
	// It does where activations are quantized by the range of the whole batch.
	batches bool
}

// Field numbers from onnx.proto.
const (
	modelGraph                    = 7
	graphNode, graphInitializer   = 1, 5
	graphInput, graphOutput       = 11, 12
	nodeOp, valueName, tensorName = 4, 1, 8
)

func parseGraph(data []byte) (graph, error) {
	var err error
	// values returns the length-prefixed fields with this number, in each of the messages.
	values := func(want protowire.Number, messages ...[]byte) (found [][]byte) {
		for _, message := range messages {
			for len(message) > 0 && err == nil {
				number, kind, n := protowire.ConsumeField(message)
				if n < 0 {
					err = errors.New("it is cut short, or is not ONNX")
					break
				}
				if number == want && kind == protowire.BytesType {
					_, _, tagSize := protowire.ConsumeTag(message)
					value, _ := protowire.ConsumeBytes(message[tagSize:])
					found = append(found, value)
				}
				message = message[n:]
			}
		}
		return found
	}
	body := values(modelGraph, data)
	ops := values(nodeOp, values(graphNode, body...)...)
	weights := values(tensorName, values(graphInitializer, body...)...)
	inputs := values(valueName, values(graphInput, body...)...)
	outputs := values(valueName, values(graphOutput, body...)...)
	if err != nil || len(inputs) == 0 || len(outputs) == 0 {
		return graph{}, damaged("the .onnx file", cmp.Or(err, errors.New("it holds no graph")))
	}

	g := graph{output: string(outputs[0])}
	g.batches = !slices.ContainsFunc(ops, func(op []byte) bool { return bytes.HasPrefix(op, []byte("DynamicQuantize")) })
	for _, name := range inputs {
		if feeds[string(name)] != nil {
			g.inputs = append(g.inputs, string(name))
		} else if !slices.ContainsFunc(weights, func(w []byte) bool { return bytes.Equal(w, name) }) {
			return graph{}, fmt.Errorf("it takes an input %q, so it is not a token-classification model", name)
		}
	}
	if !slices.Contains(g.inputs, "input_ids") {
		return graph{}, errors.New("it takes no input_ids, so it is not a token-classification model")
	}
	return g, nil
}
