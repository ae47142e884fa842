package vault

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"strings"
)

const (
	keySize   = 32
	keyPrefix = "PIIGHOST-KEY-"
)

// A Key is what a user opens a vault with: 256 random bits, or a passphrase.
type Key struct {
	secret     []byte
	passphrase bool
}

// NewKey returns a random key.
func NewKey() Key { return Key{secret: random(keySize)} }

// Passphrase returns the key that a passphrase stands for.
func Passphrase(text string) Key { return Key{[]byte(text), true} }

// ParseKey reads what Text wrote. It ignores letter case, and space around the key.
func ParseKey(text string) (Key, error) {
	digits := strings.TrimPrefix(strings.ToUpper(strings.Trim(text, " \t\r\n\ufeff")), keyPrefix)
	secret, err := hex.DecodeString(digits)
	if err != nil || len(secret) != keySize {
		return Key{}, KeyError("make one with 'piighost vault keygen'", "a key is %s and 64 hexadecimal digits", keyPrefix)
	}
	return Key{secret: secret}, nil
}

// Text returns a random key in the form that users keep.
func (k Key) Text() string { return keyPrefix + hex.EncodeToString(k.secret) }

// String hides the key from anything that prints it by accident.
func (k Key) String() string { return "(key)" }

// TokenKey returns the key of the hash tokens that k gives on every machine.
// A passphrase has none, since each token would let anyone test guesses at it.
func (k Key) TokenKey() []byte {
	if k.passphrase {
		return nil
	}
	return derive(k.secret, "token")
}

// derive returns the key that secret has for one purpose.
func derive(secret []byte, purpose string) []byte {
	mac := hmac.New(sha256.New, secret)
	mac.Write([]byte("piighost " + purpose))
	return mac.Sum(nil)
}

func random(n int) []byte {
	b := make([]byte, n)
	_, _ = rand.Read(b) // never fails
	return b
}
