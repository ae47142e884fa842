package cmd

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"github.com/piighost/piighost/internal/trace"
)

// traceFlag is --trace.
type traceFlag struct {
	trace *trace.Trace // nil unless the flag is given
}

// add registers the flag, which wraps c's RunE in a trace.
func (f *traceFlag) add(c *cobra.Command) {
	on := c.Flags().Bool("trace", false, "send a span for each stage over OTLP/HTTP, as the OTEL_* variables say")
	c.PreRunE = func(c *cobra.Command, _ []string) (err error) {
		if !*on {
			return nil
		}
		f.trace, err = trace.Start(c.Name())
		run := c.RunE
		c.RunE = func(c *cobra.Command, args []string) error {
			err := run(c, args)
			if lost := f.trace.Send(context.WithoutCancel(c.Context()), err != nil); lost != nil {
				say(os.Stderr, "warning", "the trace was not sent: %v", lost)
			}
			return err
		}
		return err
	}
}
