package proxy

import (
	"bytes"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// An api is one of the interfaces that the proxy can inspect.
type api uint8

const (
	unknown api = iota
	chat
	responses
	embeddings
	messages
	models
)

func apiOf(r *http.Request) api {
	switch r.Method + " " + strings.TrimPrefix(r.URL.Path, "/v1") {
	case "POST /chat/completions":
		return chat
	case "POST /responses", "POST /responses/input_tokens", "POST /responses/compact":
		return responses
	case "POST /embeddings":
		return embeddings
	case "POST /messages", "POST /messages/count_tokens":
		return messages
	case "GET /models":
		return models
	}
	return unknown
}

// knownQuery matches what Anthropic's beta client and Azure's add to a path.
var knownQuery = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(|beta=true|api-version=(v1|preview|\d{4}-\d\d-\d\d(-preview)?))$`)
})

// admit refuses a request by what is known before its body.
func (x *exchange) admit() error {
	origin, encoding := x.r.Header.Get("Origin"), x.r.Header.Get("Content-Encoding")
	switch {
	case !x.isOwnHost():
		return refuse(http.StatusForbidden, "the request's Host is not the proxy's: name it with --host")
	case origin != "" && origin != "http://"+x.r.Host:
		return refuse(http.StatusForbidden, "requests from other origins are refused")
	case x.api == unknown:
		return refuse(http.StatusNotFound, "this method and path can't be inspected: the proxy takes "+
			"POST /v1/chat/completions, /v1/responses, /v1/embeddings and /v1/messages")
	case !knownQuery().MatchString(x.r.URL.RawQuery):
		return refuse(http.StatusBadRequest, "the query string can't be inspected")
	case encoding != "" && encoding != "identity":
		return refuse(http.StatusUnsupportedMediaType, "a compressed body can't be inspected")
	}
	return nil
}

// isOwnHost keeps out a web page that points its own name at the proxy.
func (x *exchange) isOwnHost() bool {
	host := (&url.URL{Host: strings.ToLower(x.r.Host)}).Hostname()
	if ip, err := netip.ParseAddr(host); err == nil {
		local, _ := x.r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
		if ip.IsLoopback() || local != nil && local.AddrPort().Addr().Unmap() == ip {
			return true
		}
	}
	return host == "localhost" || slices.ContainsFunc(x.Hosts, func(own string) bool { return strings.EqualFold(own, host) })
}

var (
	credentialHeaders = []string{"Authorization", "X-Api-Key", "Api-Key"}
	// Headers are not inspected, so only the credential and these, the APIs' own, go out.
	headerPrefixes = []string{"Anthropic-", "Openai-", "X-Stainless-"}
	plainHeaders   = []string{"Accept", "User-Agent", "Idempotency-Key", "X-Client-Request-Id"}
	// ownHeaders describe the connection to the upstream, and don't come back.
	ownHeaders = []string{"Connection", "Keep-Alive", "Transfer-Encoding", "Trailer", "Upgrade", "Content-Length", "Alt-Svc", "Set-Cookie"}
)

// forward sends the masked body to the upstream, once.
func (x *exchange) forward(body []byte) (*http.Response, error) {
	target, path := *x.Upstream, x.r.URL.Path
	target.Path, target.RawPath = strings.TrimSuffix(target.Path, "/"), ""
	if strings.HasSuffix(target.Path, "/v1") {
		path = strings.TrimPrefix(path, "/v1")
	}
	target.Path, target.RawQuery = target.Path+path, x.r.URL.RawQuery
	request, err := http.NewRequestWithContext(x.r.Context(), x.r.Method, target.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	for name, values := range x.r.Header {
		prefixed := slices.ContainsFunc(headerPrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
		if prefixed || slices.Contains(credentialHeaders, name) || slices.Contains(plainHeaders, name) {
			request.Header[name] = values
		}
	}
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	reply, err := x.transport.RoundTrip(request)
	if err != nil {
		return nil, refuse(http.StatusBadGateway, "the upstream can't be reached: %v", err)
	}
	if reply.StatusCode/100 == 3 {
		// Passed on, it would make the client send its unmasked request there.
		_ = reply.Body.Close()
		return nil, refuse(http.StatusBadGateway, "the upstream answered with a redirect, which is not followed: check --upstream")
	}
	return reply, nil
}

// writeHeader passes on the reply's status and headers.
func (x *exchange) writeHeader(reply *http.Response) {
	for name, values := range reply.Header {
		if !slices.Contains(ownHeaders, name) {
			x.w.Header()[name] = values
		}
	}
	x.w.WriteHeader(reply.StatusCode)
}
