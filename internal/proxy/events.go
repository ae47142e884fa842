package proxy

import (
	"bufio"
	"bytes"
	"errors"
	"io"
)

// An event is one server-sent event.
type event struct {
	// head is its lines but the data, each with a newline.
	head []byte
	// data is its data lines, joined by newlines. It is nil if there are none.
	data []byte
}

// readEvents calls yield for each event of src, as soon as it is complete.
func readEvents(src io.Reader, yield func(event) error) error {
	lines := bufio.NewScanner(src)
	lines.Buffer(nil, maxReply)
	var e event
	for lines.Scan() {
		line := lines.Bytes()
		switch data, isData := bytes.CutPrefix(line, []byte("data:")); {
		case len(e.head)+len(e.data) > maxReply:
			return errReplyTooLarge
		case isData && e.data == nil:
			e.data = append([]byte{}, bytes.TrimPrefix(data, []byte(" "))...)
		case isData:
			e.data = append(append(e.data, '\n'), bytes.TrimPrefix(data, []byte(" "))...)
		case len(line) > 0:
			e.head = append(append(e.head, line...), '\n')
		default:
			if err := yield(e); err != nil {
				return err
			}
			e = event{}
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return errReplyTooLarge
	} else if lines.Err() != nil {
		return errBrokeOff
	}
	if e.head == nil && e.data == nil {
		return nil
	}
	return yield(e)
}

// append appends the event as it is sent.
func (e event) append(dst []byte) []byte {
	dst = append(dst, e.head...)
	if e.data != nil {
		for line := range bytes.SplitSeq(e.data, []byte("\n")) {
			dst = append(append(append(dst, "data: "...), line...), '\n')
		}
	}
	return append(dst, '\n')
}
