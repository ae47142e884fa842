package proxy

import (
	"errors"
	"fmt"
	"net/http"

	"github.com/piighost/piighost/internal/format"
	"github.com/piighost/piighost/redact"
	"github.com/piighost/piighost/restore"
)

// A refusal is an error with the status that it is answered by.
type refusal struct {
	status int
	why    string
}

func (r *refusal) Error() string { return r.why }

func refuse(status int, format string, args ...any) error {
	return &refusal{status, fmt.Sprintf(format, args...)}
}

var (
	errTooLarge      error = &refusal{http.StatusRequestEntityTooLarge, "the request is over 32 MiB"}
	errReplyTooLarge error = &refusal{http.StatusBadGateway, "the upstream's reply is over 128 MiB"}
	errBrokeOff      error = &refusal{http.StatusBadGateway, "the upstream's reply broke off"}
)

// A failure is an error as the APIs tell of one.
type failure struct {
	status  int
	code    string
	message []byte // a JSON string
}

func failureOf(err error) failure {
	f, where := failure{status: http.StatusInternalServerError, code: "piighost_error"}, ""
	if r, ok := errors.AsType[*refusal](err); ok {
		f.status = r.status
	} else if errors.Is(err, format.ErrNesting) {
		f.status = http.StatusBadRequest
	} else if errors.As(err, new(*redact.RefusedError)) {
		f.status, f.code = http.StatusBadRequest, "piighost_blocked"
	} else if errors.As(err, new(*restore.UnresolvedError)) {
		f.status, f.code, where = http.StatusBadGateway, "unresolved_placeholder", "in a tool's arguments, "
	}
	f.message = quote("piighost: " + where + err.Error())
	return f
}

// body returns f in the API's own form.
func (a api) body(f failure) []byte {
	typ := "invalid_request_error"
	switch {
	case a != messages && f.status >= 500:
		typ = "server_error"
	case f.status >= 500:
		typ = "api_error"
	case a == messages && f.status == http.StatusForbidden:
		typ = "permission_error"
	case a == messages && f.status == http.StatusRequestEntityTooLarge:
		typ = "request_too_large"
	}
	if a == messages {
		return fmt.Appendf(nil, `{"type":"error","error":{"type":%q,"message":%s}}`, typ, f.message)
	}
	return fmt.Appendf(nil, `{"error":{"message":%s,"type":%q,"param":null,"code":%q}}`, f.message, typ, f.code)
}

func (a api) writeError(w http.ResponseWriter, err error) {
	f := failureOf(err)
	w.Header().Set("Content-Type", "application/json")
	if f.code == "unresolved_placeholder" {
		w.Header().Set("X-Should-Retry", "false") // the official clients would pay for the call again
	}
	w.WriteHeader(f.status)
	_, _ = w.Write(a.body(f))
}

// errorEvent returns the event that ends a stream with err.
func (a api) errorEvent(err error, sequence int) event {
	f := failureOf(err)
	e := event{head: []byte("event: error\n"), data: a.body(f)}
	switch a {
	case chat:
		e.head = nil
	case responses:
		// The specification has the fields at the top; OpenAI's client raises only on an "error" member.
		e.data = fmt.Appendf(nil, `{"type":"error","code":%q,"message":%s,"param":null,"sequence_number":%d,%s`,
			f.code, f.message, sequence, e.data[1:])
	}
	return e
}
