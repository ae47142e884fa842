package batch

import (
	"bufio"
	"bytes"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// A packing is how a file was compressed, so that its output can be too.
type packing struct {
	zstd bool
	// header holds gzip's stored name and time. A comment is not carried over, since nobody checks it.
	header gzip.Header
}

// maxWindow is the most memory that a zstd frame may ask for, as with the zstd command.
const maxWindow = 128 << 20

func packingOf(head []byte) *packing {
	switch {
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		return &packing{}
	case bytes.HasPrefix(head, []byte("\x28\xb5\x2f\xfd")), len(head) >= 4 && head[0]&0xf0 == 0x50 && string(head[1:4]) == "\x2a\x4d\x18":
		return &packing{zstd: true}
	}
	return nil
}

// unpack notes f's packing and returns its content.
func unpack(f *File, r *bufio.Reader) source {
	// A short first line on a live pipe must not wait for a fourth byte.
	head, err := r.Peek(1)
	for n := 2; n <= 4 && err == nil && head[n-2] != '\n'; n++ {
		head, err = r.Peek(n)
	}
	if err != nil {
		return source{io.MultiReader(bytes.NewReader(head), failing{err}), func() {}}
	}
	switch f.packing = packingOf(head); {
	case f.packing == nil:
		return source{r, func() {}}
	case f.packing.zstd:
		z, err := zstd.NewReader(r, zstd.WithDecoderMaxWindow(maxWindow))
		if err != nil {
			return source{failing{err}, func() {}}
		}
		return source{damaged{z, "zstd"}, z.Close}
	}
	z, err := gzip.NewReader(bufio.NewReaderSize(r, 64<<10))
	if err != nil {
		return source{damaged{failing{err}, "gzip"}, func() {}}
	}
	f.packing.header = gzip.Header{Name: z.Name, ModTime: z.ModTime, OS: z.OS}
	return source{damaged{z, "gzip"}, func() {}}
}

// damaged names the compression in a reader's errors.
type damaged struct {
	io.Reader
	kind string
}

func (d damaged) Read(p []byte) (int, error) {
	n, err := d.Reader.Read(p)
	if err != nil && err != io.EOF {
		err = fmt.Errorf("its %s data is damaged or cut short (%w)", d.kind, err)
	}
	return n, err
}

// pack returns a writer that compresses into w as the input was.
func (p *packing) pack(w io.Writer) (io.WriteCloser, error) {
	if p.zstd {
		return zstd.NewWriter(w, zstd.WithWindowSize(1<<20))
	}
	z := gzip.NewWriter(w)
	z.Header = p.header
	return z, nil
}
