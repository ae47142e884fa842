package format

import (
	"errors"
	"fmt"
	"math/bits"

	"github.com/piighost/piighost/internal/hint"
)

// ErrBinary is in the error for an input that is not text.
var ErrBinary = errors.New("not text")

// headSize is how much of an input says whether it is text.
const headSize = 4 << 10

// signatures name the binary files that people mix into datasets. Some of
// them, such as PDF and tar, would pass for text by their bytes alone.
var signatures = [...]struct {
	at          int
	magic, name string
}{
	{0, "PAR1\x15", "a Parquet file"},
	{0, "PAR1\x00", "a Parquet file"},
	{0, "ARROW1\x00", "an Arrow file"},
	{0, "Obj\x01", "an Avro file"},
	{0, "\x93NUMPY", "a NumPy array"},
	{0, "\x89HDF", "an HDF5 file"},
	{0, "SQLite format 3\x00", "an SQLite database"},
	{0, "%PDF-", "a PDF document"},
	{0, "PK\x03\x04", "a zip archive, or an xlsx or docx document"},
	{0, "PK\x05\x06", "a zip archive"},
	{0, "\xd0\xcf\x11\xe0", "an xls or doc document"},
	{257, "ustar\x00", "a tar archive"},
	{257, "ustar  \x00", "a tar archive"},
	{0, "7z\xbc\xaf", "a 7-Zip archive"},
	{0, "Rar!\x1a", "a RAR archive"},
	{0, "\x1f\x8b\x08", "gzip data"},
	{0, "\x28\xb5\x2f\xfd", "zstd data"},
	{0, "\xfd7zXZ", "xz data"},
	{0, "\x04\x22\x4d\x18", "LZ4 data"},
	{4, "1AY&SY", "bzip2 data"},
	{0, "\x89PNG", "a PNG image"},
	{0, "\xff\xd8\xff", "a JPEG image"},
	{0, "\x7fELF", "a program"},
	{0, "\xff\xfe\x00\x00", "UTF-32"},
	{0, "\x00\x00\xfe\xff", "UTF-32"},
}

// checkText returns an error if an input that starts with head is binary.
func checkText(head []byte) error {
	reason := binaryKind(head[:min(len(head), headSize)])
	if reason == "" {
		return nil
	}
	return hint.With(fmt.Errorf("%w: it is %s", ErrBinary, reason),
		"convert it to UTF-8 text, CSV or JSON first; --format text scans the bytes as they are")
}

func binaryKind(head []byte) string {
	for _, s := range &signatures {
		if end := s.at + len(s.magic); end <= len(head) && string(head[s.at:end]) == s.magic {
			return s.name
		}
	}
	// Text has a few kinds of control bytes, such as a separator or a run of
	// NULs left by a crash. Binary data has many kinds.
	const usual = 1<<'\a' | 1<<'\b' | 1<<'\t' | 1<<'\n' | 1<<'\v' | 1<<'\f' | 1<<'\r' | 1<<0x1b
	var kinds uint32
	controls, nulRuns := 0, 0
	for i, c := range head {
		switch {
		case c >= ' ' || uint32(usual)>>c&1 != 0:
		case c != 0:
			kinds |= 1 << c
			controls++
		case i == 0 || head[i-1] != 0:
			nulRuns++
		}
	}
	switch {
	case bits.OnesCount32(kinds) >= 6 && controls+nulRuns > len(head)/50:
		return "binary data"
	case nulRuns >= 6 && nulRuns > len(head)/5:
		return "binary data, or UTF-16 without a byte-order mark"
	}
	return ""
}
