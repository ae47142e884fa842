// Package cue is the table of keys and phrases that announce a value, such as
// "db_password" and "born on". One table serves text, JSON and CSV.
package cue

// A Kind is what a cue announces.
type Kind uint8

// None is the Kind of a key that announces nothing.
const None Kind = 0
