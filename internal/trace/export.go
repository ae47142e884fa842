package trace

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/piighost/piighost/internal/hint"
)

type exporter struct {
	url               string
	json              bool
	timeout           time.Duration
	headers, resource map[string]string
}

// setting reads one of the exporter's variables, in its form for traces or its general one.
func setting(name string) string {
	return cmp.Or(os.Getenv("OTEL_EXPORTER_OTLP_TRACES_"+name), os.Getenv("OTEL_EXPORTER_OTLP_"+name))
}

// exporterFromEnv returns nil if the variables switch tracing off.
func exporterFromEnv() (*exporter, error) {
	if strings.EqualFold(os.Getenv("OTEL_SDK_DISABLED"), "true") || os.Getenv("OTEL_TRACES_EXPORTER") == "none" {
		return nil, nil
	}
	base := cmp.Or(os.Getenv("OTEL_EXPORTER_OTLP_ENDPOINT"), "http://localhost:4318")
	e := &exporter{
		url:      cmp.Or(os.Getenv("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT"), strings.TrimSuffix(base, "/")+"/v1/traces"),
		json:     setting("PROTOCOL") == "http/json",
		timeout:  10 * time.Second,
		headers:  pairs(setting("HEADERS")),
		resource: pairs(os.Getenv("OTEL_RESOURCE_ATTRIBUTES")),
	}
	e.resource["service.name"] = cmp.Or(os.Getenv("OTEL_SERVICE_NAME"), e.resource["service.name"], "piighost")
	if ms, _ := strconv.Atoi(setting("TIMEOUT")); ms > 0 {
		e.timeout = time.Duration(ms) * time.Millisecond
	}
	if u, err := url.Parse(e.url); err != nil || u.Scheme != "http" && u.Scheme != "https" {
		return nil, hint.With(errors.New("the OTLP endpoint is not an http:// or https:// URL"), "check OTEL_EXPORTER_OTLP_ENDPOINT")
	}
	if setting("PROTOCOL") == "grpc" {
		return nil, hint.With(errors.New("traces go over HTTP, not gRPC"), "set OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf, and use the collector's HTTP port")
	}
	return e, nil
}

// pairs reads key=value,key=value, where values are percent-encoded.
func pairs(list string) map[string]string {
	all := map[string]string{}
	for pair := range strings.SplitSeq(list, ",") {
		key, value, ok := strings.Cut(pair, "=")
		if value, err := url.PathUnescape(strings.TrimSpace(value)); ok && err == nil {
			all[strings.TrimSpace(key)] = value
		}
	}
	return all
}

func (e *exporter) send(ctx context.Context, spans []message) error {
	var resource []message
	for _, key := range slices.Sorted(maps.Keys(e.resource)) {
		resource = append(resource, attribute(key, e.resource[key]))
	}
	request := message{{1, "resourceSpans", []message{{
		{1, "resource", message{{1, "attributes", resource}}},
		{2, "scopeSpans", []message{{{1, "scope", message{{1, "name", "piighost"}}}, {2, "spans", spans}}}},
	}}}}
	if !e.json {
		return e.post(ctx, "application/x-protobuf", request.proto())
	}
	body, err := json.Marshal(request.tree())
	if err != nil {
		return err
	}
	return e.post(ctx, "application/json", body)
}

func (e *exporter) post(ctx context.Context, contentType string, body []byte) error {
	ctx, cancel := context.WithTimeout(ctx, e.timeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, e.url, bytes.NewReader(body))
	if err != nil {
		return err
	}
	for key, value := range e.headers {
		req.Header.Set(key, value)
	}
	req.Header.Set("Content-Type", contentType)
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return errors.Unwrap(err) // without the URL, which may hold a key
	}
	if resp.StatusCode/100 != 2 {
		err = fmt.Errorf("the collector answered with status %d", resp.StatusCode)
	}
	return errors.Join(err, resp.Body.Close())
}
