package proxy

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/piighost/piighost/locate"
	"github.com/piighost/piighost/vault"
	"github.com/piighost/piighost/vault/memory"
)

// A patternLane finds the first group of a pattern.
type patternLane struct {
	*regexp.Regexp
	typ    locate.Type
	source locate.Source
}

func (l patternLane) Find(_ context.Context, text locate.Text, found []locate.Span) ([]locate.Span, error) {
	for _, m := range l.FindAllSubmatchIndex(text.Bytes, -1) {
		found = append(found, locate.Span{Start: m[2], End: m[3], Type: l.typ, Source: l.source, Score: 1})
	}
	return found, nil
}

var locator = &locate.Locator{Lanes: []locate.Lane{
	patternLane{regexp.MustCompile(`(\w+@example\.com)`), locate.Email, locate.Shape},
	patternLane{regexp.MustCompile(`(4242\d{12})`), locate.Payment, locate.Shape},
	patternLane{regexp.MustCompile(`account (\d+)`), locate.Account, locate.Cued},
	patternLane{regexp.MustCompile(`password: (\w+)`), locate.Secret, locate.Cued},
	patternLane{regexp.MustCompile(`(Ada "\\" Byron|Grace Hopper|Alan Turing)`), locate.Person, locate.Guess},
}}

// A rig is a proxy in front of an upstream, both on loopback.
type rig struct {
	*standIn
	tb  testing.TB
	url string
}

// newRig starts a proxy for upstream, or for the stand-in if that is nil.
func newRig(tb testing.TB, c Config, upstream http.HandlerFunc) *rig {
	r := &rig{standIn: new(standIn), tb: tb}
	if upstream == nil {
		upstream = r.ServeHTTP
	}
	if c.Locator == nil {
		c.Locator = locator
	}
	c.Upstream, _ = url.Parse(serve(tb, upstream))
	r.url = serve(tb, New(c))
	return r
}

func serve(tb testing.TB, handler http.Handler) string {
	server := httptest.NewServer(handler)
	tb.Cleanup(server.Close)
	return server.URL
}

func newVault(t *testing.T) *vault.Vault {
	v, err := vault.Create(new(memory.Store), vault.NewKey())
	if err != nil {
		t.Fatal(err)
	}
	return v
}

type answer struct {
	status int
	header http.Header
	body   string
}

// post sends body with headers, given as names and values in turn.
func (r *rig) post(path, body string, headers ...string) answer {
	request, _ := http.NewRequest(http.MethodPost, r.url+path, strings.NewReader(body))
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	reply, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		r.tb.Error(err)
		return answer{}
	}
	defer func() { _ = reply.Body.Close() }()
	text, err := io.ReadAll(reply.Body)
	if err != nil {
		r.tb.Error(err)
	}
	return answer{reply.StatusCode, reply.Header, string(text)}
}

// last returns what the stand-in was last sent.
func (r *rig) last() sent {
	all := r.requests()
	if len(all) == 0 {
		r.tb.Fatal("nothing reached the upstream")
	}
	return all[len(all)-1]
}

const (
	chatPath      = "/v1/chat/completions"
	responsesPath = "/v1/responses"
	messagesPath  = "/v1/messages"
)

var paths = []string{chatPath, responsesPath, messagesPath}

// ask returns a request for the stand-in to repeat text, with more members.
func ask(path, text string, more object) string {
	key := map[bool]string{false: "messages", true: "input"}[path == responsesPath]
	request := object{key: []object{{"role": "user", "content": "«" + text + "»"}}}
	for key, value := range more {
		request[key] = value
	}
	return marshal(request)
}

var hashToken = regexp.MustCompile(`_[0-9a-z]{16}\b`)
