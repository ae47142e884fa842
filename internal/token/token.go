// Package token is the placeholder grammar, for both directions: how a
// placeholder is written, and what is taken for one when read.
package token
