//go:build !unix

package cmd

import "os"

var forwarded = []os.Signal{os.Interrupt}

// fromTerminal is true, since a console interrupts all of its processes.
func fromTerminal(os.Signal) bool { return true }

func dieOfCtrlC(error) {}
