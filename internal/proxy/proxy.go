// Package proxy stands between a client and an LLM API. It masks the texts of
// each request and restores those of the reply, and refuses what it can't inspect.
//
// It edits JSON in place, so all that it does not mask or restore keeps its bytes.
package proxy

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/piighost/piighost/internal/token"
	"github.com/piighost/piighost/locate"
	"github.com/piighost/piighost/redact"
	"github.com/piighost/piighost/restore"
	"github.com/piighost/piighost/vault"
)

// ThreadHeader names a lasting thread.
const ThreadHeader = "X-Piighost-Thread"

const (
	maxBody  = 32 << 20
	maxReply = 128 << 20
	// maxThreadName is in bytes.
	maxThreadName = 256
)

// A Config says where a Proxy sends requests and how it masks them.
type Config struct {
	Upstream *url.URL
	Locator  *locate.Locator
	Options  redact.Options
	// Fields holds the field policies for the JSON in tools' arguments and results.
	Fields map[string]string
	// Vault holds the lasting threads. It may be nil.
	Vault *vault.Vault
	// Unresolved is the policy for tools' arguments. In text, only Drop differs from Keep.
	Unresolved restore.Policy
	// KeepArguments leaves the placeholders in tools' arguments.
	KeepArguments bool
	// AllowMedia lets images, sound and files through uninspected.
	AllowMedia bool
	// Hosts are the names that clients may call the proxy by, besides localhost and its own address.
	Hosts []string
	// Timeout, if not 0, bounds the masking of one request.
	Timeout time.Duration
	// Warn, if not nil, is told why a request failed. Errors hold no values.
	Warn func(error)
}

// A Proxy is the http.Handler.
type Proxy struct {
	Config
	// key makes the hash tokens of requests that have no lasting thread.
	key       []byte
	transport *http.Transport
}

// New returns a Proxy with a random key of its own.
func New(c Config) *Proxy {
	c.Options.Drop = nil // a request has no records to leave out
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.Proxy = tunnel
	transport.MaxIdleConnsPerHost = transport.MaxIdleConns
	return &Proxy{Config: c, key: []byte(rand.Text()), transport: transport}
}

// tunnel follows HTTPS_PROXY and NO_PROXY. A tunnel sees neither the text nor the credential, as a proxy for plain HTTP would.
func tunnel(r *http.Request) (*url.URL, error) {
	if r.URL.Scheme != "https" {
		return nil, nil
	}
	return http.ProxyFromEnvironment(r)
}

// An exchange is one request and its reply.
type exchange struct {
	*Proxy
	w   http.ResponseWriter
	r   *http.Request
	api api

	thread  *vault.Thread
	lasting bool
}

func (p *Proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	x := exchange{Proxy: p, w: w, r: r, api: apiOf(r)}
	if err := x.serve(); err != nil && r.Context().Err() == nil {
		x.warn(err)
		x.api.writeError(w, err)
	}
	if x.lasting {
		x.warn(x.thread.Close())
	}
}

// serve returns an error only if nothing has been sent to the client.
func (x *exchange) serve() error {
	if err := x.admit(); err != nil {
		return err
	}
	var body []byte
	if x.api != models {
		var err error
		if body, err = x.mask(); err != nil {
			return err
		}
	}
	reply, err := x.forward(body)
	if err != nil {
		return err
	}
	defer func() { _ = reply.Body.Close() }()
	kind, _, _ := mime.ParseMediaType(reply.Header.Get("Content-Type"))
	switch {
	case reply.StatusCode >= 400 || x.api == embeddings || x.api == models:
		x.writeHeader(reply)
		if _, err := io.Copy(x.w, reply.Body); err != nil {
			panic(http.ErrAbortHandler) // or the client would take the part for the whole
		}
		return nil
	case kind == "text/event-stream":
		x.relay(reply)
		return nil
	}
	return x.restore(reply)
}

// mask reads the request's body, opens its thread, and returns the body masked.
func (x *exchange) mask() ([]byte, error) {
	if x.r.ContentLength > maxBody {
		return nil, errTooLarge
	}
	doc, err := readAll(x.r.Body, x.r.ContentLength, maxBody)
	if len(doc) > maxBody {
		return nil, errTooLarge
	} else if err != nil {
		return nil, refuse(http.StatusBadRequest, "the request's body broke off")
	}
	opts, err := x.openThread()
	if err != nil {
		return nil, err
	}
	var issuer redact.Vault = x.thread
	if !x.lasting {
		issuer = sieve{x.thread, token.Known, unlessTypedHash}
	}
	redactor, err := redact.New(x.Locator, issuer, opts)
	if err != nil {
		return nil, err
	}
	ctx, cancel := x.deadline()
	defer cancel()
	out := outbound{table: fields(), doc: doc, policies: x.Fields, holds: x.thread.Holds, lasting: x.lasting, allowMedia: x.AllowMedia}
	return out.mask(ctx, redactor)
}

func (x *exchange) deadline() (context.Context, context.CancelFunc) {
	if x.Timeout == 0 {
		return x.r.Context(), func() {}
	}
	return context.WithTimeout(x.r.Context(), x.Timeout)
}

// openThread sets the request's thread and returns the options that go with it.
// Either kind of thread is scoped to the caller's credential.
func (x *exchange) openThread() (opts redact.Options, err error) {
	var credential []string
	for _, header := range credentialHeaders {
		credential = append(credential, x.r.Header.Values(header)...)
	}
	caller := sha256.Sum256([]byte(strings.Join(credential, "\n")))
	names := x.r.Header.Values(ThreadHeader)
	switch {
	case names == nil:
		x.thread, opts = Passing(append(caller[:], x.key...), x.Options)
		return opts, nil
	case x.Vault == nil:
		return opts, refuse(http.StatusBadRequest, "%s needs a vault: start the proxy with --vault", ThreadHeader)
	case len(names) > 1 || names[0] == "" || len(names[0]) > maxThreadName:
		return opts, refuse(http.StatusBadRequest, "%s is one name of 1 to %d bytes", ThreadHeader, maxThreadName)
	}
	x.thread, err = x.Vault.Thread(fmt.Sprintf("%s@%x", names[0], caller[:16]))
	x.lasting = err == nil
	return x.Options, err
}

func (x *exchange) inbound() *inbound {
	in := &inbound{table: fields(), prose: &restore.Restorer{Vault: x.thread, Unresolved: max(x.Unresolved, restore.Keep), JSON: true}}
	if !x.KeepArguments {
		in.args = &restore.Restorer{Vault: x.thread, Unresolved: x.Unresolved, JSON: true}
	}
	if x.lasting {
		in.heard = new(Transcript)
	}
	return in
}

// restore sends on a reply that is one document.
func (x *exchange) restore(reply *http.Response) error {
	doc, err := readAll(reply.Body, reply.ContentLength, maxReply)
	if len(doc) > maxReply {
		return errReplyTooLarge
	} else if err != nil {
		return errBrokeOff
	}
	in := x.inbound()
	if doc, err = in.whole(doc); err != nil {
		return err
	}
	x.offer(in)
	x.w.Header().Set("Content-Length", fmt.Sprint(len(doc)))
	x.writeHeader(reply)
	_, _ = x.w.Write(doc) // a client that left needs no answer
	return nil
}

// relay sends on a reply that comes as events. If that fails, its last event is the error.
func (x *exchange) relay(reply *http.Response) {
	s := stream{inbound: x.inbound(), api: x.api}
	control := http.NewResponseController(x.w)
	x.writeHeader(reply)
	// Events that arrive together leave together.
	err := readEvents(flushFirst{reply.Body, control}, func(e event) error {
		if err := s.relay(e); err != nil {
			return err
		}
		if s.over {
			x.offer(s.inbound) // before the client, which has all it needs, leaves
		}
		_, err := x.w.Write(s.out)
		return err
	})
	if s.out = s.out[:0]; err == nil {
		s.finish("")
		x.offer(s.inbound)
		err = s.err
	}
	if err != nil && x.r.Context().Err() == nil {
		x.warn(err)
		s.out = x.api.errorEvent(err, s.next).append(s.out)
	}
	_, _ = x.w.Write(s.out)
}

// A flushFirst sends the client what is written so far before it waits for the upstream.
type flushFirst struct {
	upstream io.Reader
	client   *http.ResponseController
}

func (f flushFirst) Read(p []byte) (int, error) {
	if err := f.client.Flush(); err != nil {
		return 0, err
	}
	return f.upstream.Read(p)
}

// offer tells a lasting thread of the names that the model brought up. If that fails, they are only masked later.
func (x *exchange) offer(in *inbound) {
	if in.heard == nil {
		return
	}
	ctx, cancel := x.deadline()
	defer cancel()
	x.warn(in.heard.Offer(ctx, x.Locator, x.thread, x.Options))
}

func (x *exchange) warn(err error) {
	if err != nil && x.Warn != nil && !errors.Is(err, context.Canceled) {
		x.Warn(err)
	}
}

// readAll reads up to limit+1 bytes of r, which claims to have size.
func readAll(r io.Reader, size, limit int64) ([]byte, error) {
	buf := bytes.NewBuffer(make([]byte, 0, min(max(size, 0), 1<<20)+bytes.MinRead))
	_, err := buf.ReadFrom(io.LimitReader(r, limit+1))
	return buf.Bytes(), err
}
