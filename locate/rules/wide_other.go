//go:build !amd64

package rules

var wide = false

func fillWide(*planes, *byte, int, *wideTables) { panic("rules: no vector code for this machine") }

func findWide(*marks, *byte) uint8 { panic("rules: no vector code for this machine") }
