package cmd

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"net/url"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/piighost/piighost/internal/hint"
	"github.com/piighost/piighost/internal/proxy"
	"github.com/piighost/piighost/restore"
)

type proxyFlags struct {
	modelFlags
	listen, upstream, toolArgs string
	config                     proxy.Config
}

func proxyCommand() *cobra.Command {
	f := new(proxyFlags)
	c := &cobra.Command{
		Use:   "proxy --upstream URL",
		Short: "Mask what goes to an LLM API, and restore what comes back",
		Long: `Proxy serves OpenAI's Chat Completions, Responses and Embeddings and Anthropic's
Messages. The model sees placeholders; the client and its tools see real values.

What it can't inspect is refused. Each request has a vault of its own in memory;
with --vault, the header ` + proxy.ThreadHeader + ` names a lasting thread.`,
		Example: `  piighost proxy --upstream https://api.openai.com &
  OPENAI_BASE_URL=http://127.0.0.1:8787/v1 python3 app.py`,
		Args: cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error { return f.run(c.Context()) },
	}
	f.add(c, "in tools' arguments")
	flags := c.Flags()
	flags.StringVar(&f.upstream, "upstream", "", "the API's base `URL`, such as https://api.openai.com")
	flags.StringVar(&f.listen, "listen", "127.0.0.1:8787", "the `address` to listen on")
	flags.StringSliceVar(&f.config.Hosts, "host", nil, "the `names` that clients may use, besides localhost and the proxy's address")
	flags.StringVar(&f.toolArgs, "tool-args", "restore", "restore the placeholders in tools' arguments, or keep them")
	flags.BoolVar(&f.config.AllowMedia, "allow-media", false, "let images, sound and files through uninspected")
	flags.Lookup("timeout").Usage = "refuse a request whose masking takes longer than this, such as 5s"
	flags.Lookup("thread").Hidden = true
	offer(c, "tool-args", "restore", "keep")
	_ = c.MarkFlagRequired("upstream")
	return c
}

func (f *proxyFlags) check() error {
	upstream, err := url.Parse(f.upstream)
	switch {
	case err != nil || upstream.Host == "" || upstream.Scheme != "http" && upstream.Scheme != "https" || upstream.User != nil || upstream.RawQuery != "":
		return hint.With(errors.New("--upstream is an http or https URL without a user or a query"), "for example https://api.openai.com")
	case f.toolArgs != "restore" && f.toolArgs != "keep":
		return fmt.Errorf("--tool-args is restore or keep, not %q", f.toolArgs)
	case f.vault.name != "":
		return hint.With(errors.New("the proxy has no one thread for all its callers"),
			"leave out --thread and PIIGHOST_THREAD, and send the header "+proxy.ThreadHeader)
	}
	f.config.Upstream, f.config.KeepArguments = upstream, f.toolArgs == "keep"
	f.config.Unresolved, err = restore.ParsePolicy(f.unresolved)
	return err
}

func (f *proxyFlags) run(ctx context.Context) (err error) {
	if err := f.check(); err != nil {
		return err
	}
	pipeline, err := f.open()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, pipeline.Close()) }()
	c := f.config
	c.Locator, c.Options, c.Fields, c.Timeout = pipeline.Locator, pipeline.Redact, pipeline.Input.Fields, pipeline.Timeout
	c.Warn = func(err error) { say(os.Stderr, "warning", "%v", err) }
	if f.vault.path != "" {
		// Entering a thread now finds a wrong key or kind of vault before the first request does.
		f.vault.name = "proxy"
		first, failure := f.vault.thread(masking{hashed: c.Options.Hashes()})
		if failure != nil {
			return failure
		}
		defer func() { err = errors.Join(err, first.Close()) }()
		c.Vault = first.vault
	}
	listener, err := net.Listen("tcp", f.listen)
	if err != nil {
		return hint.With(err, "give --listen a free address, such as 127.0.0.1:8788")
	}
	if host, _, _ := net.SplitHostPort(f.listen); host != "" {
		c.Hosts = append(c.Hosts, host)
	}
	return serve(interruptible(ctx), listener, proxy.New(c))
}

// serve answers requests until ctx ends, and then lets those under way finish.
func serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{
		Handler: handler, ReadHeaderTimeout: time.Minute, IdleTimeout: 10 * time.Minute,
		ErrorLog: log.New(os.Stderr, "piighost: warning: ", 0),
	}
	say(os.Stderr, "note", "listening on http://%s", listener.Addr())
	if !listener.Addr().(*net.TCPAddr).IP.IsLoopback() {
		say(os.Stderr, "warning", "other machines can reach the proxy, and their values travel to it unencrypted")
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		return server.Shutdown(context.WithoutCancel(ctx))
	}
}
