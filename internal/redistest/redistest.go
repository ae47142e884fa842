// Package redistest runs a real redis-server for a test.
package redistest

import (
	"context"
	"net"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"
)

// Password is every Server's.
const Password = "correct-horse"

// A Server listens on a free loopback port, with the persistence that a vault needs.
type Server struct {
	URL    string
	Folder string // its files
	Client *redis.Client

	t       testing.TB
	args    []string
	process *exec.Cmd
}

// Start starts a server that ends with the test. args are added to its command line.
func Start(t testing.TB, args ...string) *Server {
	logging.Disable()
	address := FreeAddress(t)
	s := &Server{URL: "redis://:" + Password + "@" + address, Folder: t.TempDir(), t: t}
	s.Client = redis.NewClient(&redis.Options{Addr: address, Password: Password})
	s.args = append([]string{"--bind", "127.0.0.1", "--port", strings.TrimPrefix(address, "127.0.0.1:"), "--dir", s.Folder,
		"--requirepass", Password, "--appendonly", "yes", "--appendfsync", "always"}, args...)
	t.Cleanup(func() {
		s.Kill()
		_ = s.Client.Close()
	})
	s.Restart()
	return s
}

// FreeAddress returns a loopback address that nothing listens on.
func FreeAddress(t testing.TB) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = listener.Close() }()
	return listener.Addr().String()
}

// Kill ends the server as kill -9 does.
func (s *Server) Kill() {
	if s.process != nil {
		_ = s.process.Process.Kill()
		_ = s.process.Wait()
		s.process = nil
	}
}

// Restart starts a server that was killed, and waits until it has read its files.
func (s *Server) Restart() {
	process := exec.Command("redis-server", s.args...)
	if err := process.Start(); err != nil {
		s.t.Fatalf("%v ('make test-all' installs it)", err)
	}
	s.process = process
	for end := time.Now().Add(time.Minute); s.Client.DBSize(context.Background()).Err() != nil; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(end) {
			s.t.Fatal("redis-server did not start")
		}
	}
}
