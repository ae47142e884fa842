package cmd

import (
	"os"
	"strconv"
	"strings"
	"unicode"

	"charm.land/lipgloss/v2"
	"golang.org/x/term"
)

// The colours are the terminal's own, so that they suit a light background as well as a dark one.
var (
	strong  = lipgloss.NewStyle().Bold(true)
	faint   = lipgloss.NewStyle().Faint(true)
	alarm   = strong.Foreground(lipgloss.Red)
	accent  = strong.Foreground(lipgloss.Magenta)
	success = lipgloss.NewStyle().Foreground(lipgloss.Green)
)

func isTerminal(w any) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

// columns returns the width of the terminal behind f, or 80.
func columns(f *os.File) int {
	if width, _, err := term.GetSize(int(f.Fd())); err == nil && width > 0 {
		return width
	}
	return 80
}

// A palette says whether a stream shows colour.
type palette bool

func paletteOf(w any) palette {
	return palette(isTerminal(w) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb")
}

func (p palette) paint(style lipgloss.Style, text string) string {
	if !p {
		return text
	}
	return style.Render(text)
}

// printable escapes what a terminal would obey and not show: control
// characters, changes of writing direction, and bytes that are not UTF-8.
func printable(text string) string {
	var out strings.Builder
	for _, r := range strings.ToValidUTF8(text, "\uFFFD") {
		switch {
		case r == '\t':
			out.WriteByte(' ')
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}
