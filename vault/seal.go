package vault

import (
	"bytes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/binary"
	"hash/crc32"

	"golang.org/x/crypto/argon2"
	"golang.org/x/crypto/chacha20poly1305"
)

// Format is the version of the vault format that this build writes.
const Format = 1

// A sealer closes and opens boxes: a random nonce, then XChaCha20-Poly1305's output.
type sealer struct{ aead cipher.AEAD }

const nonceSize = chacha20poly1305.NonceSizeX

func newSealer(key []byte) sealer {
	aead, err := chacha20poly1305.NewX(key)
	if err != nil {
		panic(err) // every key is derived with the right size
	}
	return sealer{aead}
}

func (s sealer) seal(plain, place []byte) []byte {
	nonce := make([]byte, nonceSize, nonceSize+len(plain)+s.aead.Overhead())
	_, _ = rand.Read(nonce) // never fails
	return s.aead.Seal(nonce, nonce, plain, place)
}

// open overwrites box with its content, which it returns.
func (s sealer) open(box, place []byte) (plain []byte, ok bool) {
	if len(box) < nonceSize {
		return nil, false
	}
	nonce, sealed := box[:nonceSize], box[nonceSize:]
	plain, err := s.aead.Open(sealed[:0], nonce, sealed, place)
	return plain, err == nil
}

// place returns what a box is bound to, so that it opens nowhere else.
func place(space Space, key int64) []byte {
	return binary.BigEndian.AppendUint64(space[:], uint64(key))
}

// A header is the one box that the user's key opens. It holds the data key and the token key.
type header []byte

// The header's fields, by offset. The checksum tells damage from a wrong key.
const (
	magic      = "piighost"
	versionAt  = len(magic)
	stretchAt  = versionAt + 1 // 1 if the key is a passphrase
	saltAt     = stretchAt + 1
	secretsAt  = saltAt + 16
	checksumAt = secretsAt + nonceSize + 2*keySize + chacha20poly1305.Overhead
	headerSize = checksumAt + 4
)

func newHeader(key Key, secrets []byte) header {
	h := append(header(magic), Format, 0)
	if key.passphrase {
		h[stretchAt] = 1
	}
	h = append(h, random(secretsAt-saltAt)...)
	h = append(h, h.sealer(key).seal(secrets, h)...)
	return binary.BigEndian.AppendUint32(h, crc32.ChecksumIEEE(h))
}

// check returns what is wrong with the header of the named store, as far as that can be told without a key.
func (h header) check(name string) error {
	end := len(h) - 4
	switch {
	case h == nil:
		return Missing(name)
	case end <= versionAt || binary.BigEndian.Uint32(h[end:]) != crc32.ChecksumIEEE(h[:end]):
		return Damaged(name, "its header fails its checksum")
	case h[versionAt] > Format:
		return Newer(name, int(h[versionAt]))
	case len(h) != headerSize || !bytes.HasPrefix(h, []byte(magic)):
		return Foreign(name)
	}
	return nil
}

func (h header) passphrase() bool { return h[stretchAt] == 1 }

func (h header) sealer(key Key) sealer {
	salt := h[saltAt:secretsAt]
	if key.passphrase {
		// The second recommended setting of RFC 9106.
		return newSealer(argon2.IDKey(key.secret, salt, 3, 64<<10, 4, keySize))
	}
	return newSealer(derive(key.secret, "wrap "+string(salt)))
}

// open returns the secrets in the header of the named store.
func (h header) open(name string, key Key) ([]byte, error) {
	if key.passphrase == h.passphrase() {
		if secrets, ok := h.sealer(key).open(bytes.Clone(h[secretsAt:checksumAt]), h[:secretsAt]); ok {
			return secrets, nil
		}
	}
	which := "another"
	if key.passphrase != h.passphrase() {
		which = "a"
	}
	if h.passphrase() {
		return nil, KeyError("give that passphrase with --passphrase or PIIGHOST_PASSPHRASE", "%s was sealed with %s passphrase", name, which)
	}
	return nil, KeyError("pass that key with --key-file or PIIGHOST_KEY", "%s was sealed with %s key", name, which)
}
