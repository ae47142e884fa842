//go:build cgo

package main

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"database/sql"
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/crypto/chacha20poly1305"
)

// An opened is a vault file as someone sees it who has the key and docs/vault-format.md, but none of our code.
type opened struct {
	file    []byte
	termKey []byte
	nonces  [][]byte
	plain   []byte // heads and blocks
	terms   map[[4]byte]bool
}

func derived(key []byte, purpose string) []byte {
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte("piighost " + purpose))
	return mac.Sum(nil)
}

func database(t *testing.T, path string) *sql.DB {
	db, err := sql.Open("sqlite3", path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func openByTheManual(t *testing.T, path string) *opened {
	unseal := func(key, box, bound []byte) []byte {
		aead, _ := chacha20poly1305.NewX(key)
		plain, err := aead.Open(nil, box[:24], box[24:], bound)
		if err != nil {
			t.Fatal(err)
		}
		return plain
	}
	rows, err := database(t, path).Query("SELECT space, key, data FROM box ORDER BY space, key < 0, key")
	if err != nil {
		t.Fatal(err)
	}
	v := &opened{terms: map[[4]byte]bool{}}
	var dataKey []byte
	for rows.Next() {
		var space, box []byte
		var key int64
		if err := rows.Scan(&space, &key, &box); err != nil {
			t.Fatal(err)
		}
		if dataKey == nil {
			dataKey = unseal(derived(bytes.Repeat([]byte{1}, 32), "wrap "+string(box[10:26])), box[26:130], box[:26])[:32]
			continue
		}
		v.nonces = append(v.nonces, box[:24])
		plain := unseal(derived(dataKey, "seal"), box, binary.BigEndian.AppendUint64(space, uint64(key)))
		plain = plain[:bytes.LastIndexByte(plain, 0x80)]
		if key>>32 == 0 {
			v.plain = append(v.plain, plain...)
		}
		for ; key>>32 > 0 && len(plain) > 0; plain = plain[8:] {
			v.terms[[4]byte(plain)] = true
		}
	}
	v.termKey = derived(dataKey, "term")[:16]
	v.file, _ = os.ReadFile(path)
	return v
}

func (v *opened) indexes(class, text string) bool {
	sum := sha256.Sum256([]byte(string(v.termKey) + class + text))
	return v.terms[[4]byte(sum[:])]
}

// traces returns where the vault shows text.
func (v *opened) traces(text string) (places []string) {
	for place, found := range map[string]bool{
		"file": bytes.Contains(v.file, []byte(text)), "boxes": bytes.Contains(v.plain, []byte(text)),
		"value index": v.indexes("v", text), "word index": v.indexes("w", text),
	} {
		if found {
			places = append(places, place)
		}
	}
	return places
}

// hasReplacedBox reports whether the file still has the start of a box of an earlier state.
func (v *opened) hasReplacedBox(earlier *opened) bool {
	live := bytes.Join(v.nonces, nil)
	for _, nonce := range earlier.nonces {
		if !bytes.Contains(live, nonce) && bytes.Contains(v.file, nonce) {
			return true
		}
	}
	return false
}

func TestNoTraceOfSecretsOrForgottenValues(t *testing.T) {
	folder := t.TempDir()
	path, token := filepath.Join(folder, "v.db"), "ghp_"+strings.Repeat("aB3x", 9)
	writeFile(t, filepath.Join(folder, "in"), "user=wombat77 user=quokka88 user=numbat99\npassword=tr0ub4dor "+token+"\nuser=tr0ub4dor\n"+mails(0, 30_000))
	succeed(t, folder, "cat in | piighost redact --vault v.db --thread customer-4711")
	before := openByTheManual(t, path)
	for _, secret := range []string{"tr0ub4dor", token} {
		if places := before.traces(secret); places != nil {
			t.Errorf("a secret is in the %v", places)
		}
	}
	for _, step := range []struct{ gone, line string }{
		{"wombat77", "echo password=wombat77 | piighost redact --vault v.db --thread customer-4711"},
		{"quokka88", "echo quokka88 | piighost vault forget --vault v.db --values"},
		{"numbat99", "piighost vault forget --vault v.db --thread customer-4711"},
	} {
		if places := before.traces(step.gone); len(places) != 3 {
			t.Fatalf("%s is at first only in the %v", step.gone, places)
		}
		succeed(t, folder, step.line)
		after := openByTheManual(t, path)
		if places := after.traces(step.gone); places != nil || after.hasReplacedBox(before) {
			t.Errorf("%s leaves a trace: in the %v, or in a replaced box", step.line, places)
		}
		before = after
	}
	if len(before.terms) > 0 || before.traces("example") != nil || before.traces("Y3VzdG9tZXItNDcx") != nil { // the name, in base 64
		t.Error("a forgotten thread leaves a trace")
	}
	if files := succeed(t, folder, "ls"); files != "in\nv.db\n" {
		t.Errorf("got the files %q", files)
	}
}

func TestUnusableFilesAreLeftAlone(t *testing.T) {
	for change, want := range map[string]string{
		"PRAGMA user_version = 2":                                "written by a newer piighost",
		"PRAGMA application_id = 0":                              "not a piighost vault",
		"DELETE FROM box WHERE space > zeroblob(16)":             "damaged",
		"DROP TABLE box":                                         "damaged",
		"DELETE FROM box WHERE space = zeroblob(16)":             "damaged",
		"DELETE FROM box WHERE key = 0 AND space > zeroblob(16)": "damaged",
		"UPDATE box SET key = -key WHERE space > zeroblob(16); UPDATE box SET key = 3 + key WHERE key < 0": "damaged", // swaps two blocks
	} {
		folder := t.TempDir()
		writeFile(t, filepath.Join(folder, "in"), mails(0, 600))
		succeed(t, folder, "piighost redact --vault v.db in > masked")
		if _, err := database(t, filepath.Join(folder, "v.db")).Exec(change); err != nil {
			t.Fatal(err)
		}
		got := succeed(t, folder, `cp v.db copy; piighost redact --vault v.db in || echo exit $?; piighost restore --vault v.db masked || echo exit $?; cmp v.db copy`)
		if strings.Count(got, want) != 2 || strings.Count(got, "exit 2\n") != 2 || strings.Count(got, "\n") != 6 {
			t.Errorf("%s: got %.300q", change, got)
		}
	}
}
