package trace

import (
	"encoding/hex"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	otlp "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
)

const traceID, parentID = "3fa8c1d97be24c6a9d15e7b2c48f6a31", "b7ad6b7169c4e2f1"

// export traces a small run, and returns what a collector gets.
func export(t *testing.T, status int) (req *http.Request, body []byte, err error) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		req = r
		body, _ = io.ReadAll(r.Body)
		w.WriteHeader(status)
	}))
	defer server.Close()
	t.Setenv("OTEL_EXPORTER_OTLP_ENDPOINT", server.URL+"/")
	t.Setenv("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", "")
	t.Setenv("OTEL_EXPORTER_OTLP_HEADERS", "x-team=a%20b, broken")
	t.Setenv("OTEL_SERVICE_NAME", "scrubber")
	t.Setenv("TRACEPARENT", "00-"+traceID+"-"+parentID+"-01")
	trace, err := Start("redact")
	if err != nil {
		return nil, nil, err
	}
	trace.Observe("lanes", time.Millisecond, 100, 1)
	trace.Observe("write", time.Millisecond, 90, 0)
	trace.Observe("lanes", time.Millisecond, 200, 2)
	err = trace.Send(t.Context(), true)
	return req, body, err
}

func TestBothEncodingsAreOTLP(t *testing.T) {
	for protocol, unmarshal := range map[string]func([]byte, proto.Message) error{"": proto.Unmarshal, "http/json": protojson.Unmarshal} {
		t.Setenv("OTEL_EXPORTER_OTLP_PROTOCOL", protocol)
		req, body, err := export(t, http.StatusOK)
		if err != nil || req.URL.Path != "/v1/traces" || req.Header.Get("X-Team") != "a b" {
			t.Fatalf("%v, request %v", err, req)
		}
		var data otlp.TracesData
		if err := unmarshal(body, &data); err != nil {
			t.Fatal(err)
		}
		resource, spans := data.ResourceSpans[0].Resource, data.ResourceSpans[0].ScopeSpans[0].Spans
		if len(spans) != 3 || resource.Attributes[0].Value.GetStringValue() != "scrubber" {
			t.Fatalf("got %v", &data)
		}
		root, lanes := spans[0], spans[1]
		if root.Name != "redact" || root.Status.Code != otlp.Status_STATUS_CODE_ERROR || lanes.Name != "lanes" ||
			string(lanes.ParentSpanId) != string(root.SpanId) || lanes.EndTimeUnixNano <= lanes.StartTimeUnixNano ||
			lanes.Attributes[2].Value.GetIntValue() != 300 {
			t.Errorf("got %v", spans)
		}
		// OTLP's JSON has ids in hex, where protojson expects base64.
		if hex.EncodeToString(root.ParentSpanId) != parentID && !strings.Contains(string(body), `"traceId":"`+traceID) {
			t.Errorf("the trace is not the caller's: %v", root)
		}
	}
}

func TestSettingsAndFailures(t *testing.T) {
	if _, _, err := export(t, http.StatusForbidden); err == nil {
		t.Error("a refused export is no error")
	}
	t.Setenv("OTEL_EXPORTER_OTLP_PROTOCOL", "grpc")
	if _, _, err := export(t, http.StatusOK); err == nil {
		t.Error("gRPC is accepted")
	}
	t.Setenv("OTEL_SDK_DISABLED", "true")
	if req, _, err := export(t, http.StatusOK); req != nil || err != nil {
		t.Errorf("disabled, and yet: %v, %v", req, err)
	}
}
