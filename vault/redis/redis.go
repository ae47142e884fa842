// Package redis keeps a vault in one database of a Redis server, for conversations that several machines share.
package redis

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"
	"github.com/redis/go-redis/v9/maintnotifications"

	"github.com/piighost/piighost/internal/hint"
	"github.com/piighost/piighost/vault"
)

// The server's keys. A space has a hash of boxes and, while it is written, a lock.
const (
	idKey      = "piighost:id" // random; it shows that the server still has the vault that was opened
	spacesKey  = "piighost:spaces"
	boxPrefix  = "piighost:box:"
	lockPrefix = "piighost:lock:"
)

const (
	replyTimeout = 30 * time.Second
	maxWait      = 2 * time.Minute // for a lock, or for the server to rewrite its files
)

// ctx is for every command: the client's own time limits bound them.
var ctx = context.Background()

// quiet stops the client from printing what it also returns as an error.
var quiet = sync.OnceFunc(logging.Disable)

type store struct {
	client *redis.Client
	name   string
	id     string
}

// Open connects to the server at a redis:// or rediss:// URL, and returns
// vault.ErrMissing unless Create has prepared it. No error holds the URL's password.
func Open(address string) (vault.Store, error) {
	return connect(address, func(*store) error { return nil })
}

// Create is like Open, but first prepares the server. It refuses one that may evict a vault's keys.
func Create(address string) (vault.Store, error) { return connect(address, (*store).prepare) }

func connect(address string, prepare func(*store) error) (vault.Store, error) {
	options, name, err := parse(address)
	if err != nil {
		return nil, err
	}
	quiet()
	s := &store{client: redis.NewClient(options), name: name}
	if err = prepare(s); err == nil {
		s.id, err = s.client.Get(ctx, idKey).Result()
		err = s.explain(err)
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// parse returns the client's options, and a name for the server that is fit to print.
func parse(address string) (*redis.Options, string, error) {
	u, err := url.Parse(address)
	var options *redis.Options
	if err == nil {
		options, err = redis.ParseURL(address)
	}
	// An @ past the host means that part of a password was taken for the host.
	if err != nil || options.Network != "tcp" || u.Host == "" || strings.Contains(u.Path+u.RawQuery+u.Fragment, "@") {
		return nil, "", hint.With(errors.New("the vault's URL is not valid"), // the parser's message would quote it
			"it is redis://[USER:PASSWORD@]HOST[:PORT][/DB], or rediss:// for TLS; percent-encode the password")
	}
	options.MaxRetries = -1 // a command whose reply was lost may have run
	options.Protocol, options.DisableIdentity = 2, true
	options.MaintNotificationsConfig = &maintnotifications.Config{Mode: maintnotifications.ModeDisabled}
	options.ReadTimeout = cmp.Or(options.ReadTimeout, replyTimeout)
	return options, fmt.Sprintf("%s://%s/%d", u.Scheme, options.Addr, options.DB), nil
}

func (s *store) prepare() error {
	info, err := s.client.InfoMap(ctx, "memory").Result()
	if err != nil {
		return s.explain(err)
	}
	// The volatile policies drop only keys that expire, and to lose a lock is harmless.
	if policy := info["Memory"]["maxmemory_policy"]; policy != "noeviction" && !strings.HasPrefix(policy, "volatile-") {
		return hint.With(fmt.Errorf("%s has the eviction policy %q, which may drop a vault's keys", s, policy),
			"set maxmemory-policy to noeviction")
	}
	return s.explain(s.client.SetNX(ctx, idKey, rand.Text(), 0).Err())
}

// Volatile reports whether s is a Redis store whose server says that a crash may lose its latest writes.
func Volatile(s vault.Store) bool {
	r, ok := s.(*store)
	if !ok {
		return false
	}
	config, err := r.client.ConfigGet(ctx, "append*").Result()
	return err == nil && (config["appendonly"] != "yes" || config["appendfsync"] != "always")
}

func (s *store) String() string { return s.name }

func (s *store) Close() error { return s.client.Close() }

// Scrub has the server write its append-only file and its snapshot anew. A
// server that refuses, as managed ones do, leaves its files to its operator.
func (s *store) Scrub() error {
	info, err := s.settle()
	if err == nil && info["aof_enabled"] == "1" {
		if err = s.client.BgRewriteAOF(ctx).Err(); err == nil {
			_, err = s.settle()
		}
	}
	if err == nil && s.client.ConfigGet(ctx, "save").Val()["save"] != "" {
		if err = s.client.BgSave(ctx).Err(); err == nil {
			_, err = s.settle()
		}
	}
	if _, refused := errors.AsType[redis.Error](err); refused {
		return nil
	}
	return s.explain(err)
}

// settle waits until the server is not rewriting a file, and returns its state of persistence.
func (s *store) settle() (map[string]string, error) {
	for end := time.Now().Add(maxWait); time.Now().Before(end); time.Sleep(20 * time.Millisecond) {
		all, err := s.client.InfoMap(ctx, "persistence").Result()
		info := all["Persistence"]
		if err != nil || !strings.Contains(info["aof_rewrite_in_progress"]+info["aof_rewrite_scheduled"]+info["rdb_bgsave_in_progress"], "1") {
			return info, err
		}
	}
	return nil, errors.New("the server is still rewriting its files")
}

// explain returns an error of the client's in the user's terms. Only idKey is ever read as redis.Nil.
func (s *store) explain(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, redis.Nil):
		return hint.With(vault.Missing(s.name),
			"only 'piighost vault init' makes a Redis vault; if there was one, the server has lost it: put back its data first")
	case redis.IsAuthError(err):
		return hint.With(fmt.Errorf("%s refused the user or the password", s), "give them in the URL, percent-encoded")
	}
	message := err.Error()
	if password := s.client.Options().Password; password != "" { // a server quotes the arguments of a command that it does not know
		message = strings.ReplaceAll(message, password, "***")
	}
	return hint.With(fmt.Errorf("%s: %s", s, message), "check the server and run again; it holds the value of every placeholder that was written")
}
