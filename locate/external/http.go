package external

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"strings"
)

// A service answers POST /v1/extract.
type service struct {
	url    string
	header http.Header
	client *http.Client
}

// HTTP returns a lane that asks the service at address, to which /v1/extract is
// added if it is not there. The header, which may be nil, goes with each
// request. The text goes to that host alone: through no proxy, after no redirect.
func HTTP(address string, header http.Header, opts Options) (*Lane, error) {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" {
		return nil, errors.New("an http lane needs a url that starts with http:// or https://")
	}
	if !strings.HasSuffix(u.Path, "/v1/extract") {
		u = u.JoinPath("v1/extract")
	}
	s := &service{url: u.String(), header: http.Header{"Content-Type": {"application/json"}}, client: &http.Client{
		Transport:     &http.Transport{MaxIdleConnsPerHost: 16},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	maps.Copy(s.header, header)
	return &Lane{kind: "http", opts: opts, detector: s}, nil
}

func (s *service) ask(ctx context.Context, request []byte, sent func(), accept func([]byte) error) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, s.url, bytes.NewReader(request))
	if err != nil {
		return err
	}
	req.Header = s.header.Clone()
	sent()
	resp, err := s.client.Do(req)
	if err != nil {
		return withoutContent(ctx, err)
	}
	defer func() { _ = resp.Body.Close() }()
	if resp.StatusCode != http.StatusOK {
		return fmt.Errorf("the service answered with status %d", resp.StatusCode)
	}
	reply, err := io.ReadAll(io.LimitReader(resp.Body, maxReply+1))
	if err != nil {
		return withoutContent(ctx, err)
	}
	if len(reply) > maxReply {
		return errLongReply
	}
	return accept(reply)
}

// withoutContent keeps the errors that can't quote the URL, which may hold a key, or a malformed reply.
func withoutContent(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if e, ok := errors.AsType[*net.OpError](err); ok {
		return e
	}
	if e, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return e
	}
	return errors.New("the service broke off, or does not speak HTTP")
}

func (s *service) Close() error {
	s.client.CloseIdleConnections()
	return nil
}
