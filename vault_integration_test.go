//go:build integration && cgo

package main

import (
	"context"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/piighost/piighost/internal/redistest"
)

func init() { kills = 200 }

// refuses checks that a command line exits with 2, says why, and prints no placeholder and no password.
func refuses(t *testing.T, folder, line, why string) {
	t.Helper()
	got := succeed(t, folder, line+" || echo exit $?")
	if !strings.HasSuffix(got, "exit 2\n") || !strings.Contains(got, why) || strings.Count(got, "\n") != 3 || strings.Contains(got, redistest.Password) {
		t.Errorf("%s: got %q", line, got)
	}
}

func TestRedisRefusals(t *testing.T) {
	folder, server, ctx := t.TempDir(), redistest.Start(t, "--maxmemory-policy", "allkeys-lru"), context.Background()
	redact, create := "echo ada@example.com | piighost redact --vault ", "piighost vault init --vault "+server.URL
	refuses(t, folder, redact+server.URL, "vault init")
	refuses(t, folder, create, "eviction policy")
	server.Client.ConfigSet(ctx, "maxmemory-policy", "noeviction")
	server.Client.ConfigSet(ctx, "appendfsync", "everysec")
	if got := succeed(t, folder, create+"; "+redact+server.URL); !strings.HasSuffix(got, "appendfsync always\n<EMAIL_1>\n") {
		t.Errorf("got %q", got)
	}
	refuses(t, folder, create, "already")
	refuses(t, folder, redact+strings.Replace(server.URL, "@", "x@", 1), "password")
	server.Client.ConfigSet(ctx, "maxmemory", "1")
	refuses(t, folder, "echo bob@example.com | piighost redact --vault "+server.URL, "OOM")
	server.Client.ConfigSet(ctx, "maxmemory", "0")
	server.Client.FlushAll(ctx)
	refuses(t, folder, redact+server.URL, "lost it")
	server.Kill()
	refuses(t, folder, redact+server.URL, "refused")
}

func TestRedisOverTLS(t *testing.T) {
	folder, address := t.TempDir(), redistest.FreeAddress(t)
	succeed(t, folder, "openssl req -x509 -newkey ed25519 -nodes -keyout key -out cert -subj /CN=test -addext subjectAltName=IP:127.0.0.1")
	redistest.Start(t, "--tls-port", strings.TrimPrefix(address, "127.0.0.1:"), "--tls-auth-clients", "no",
		"--tls-cert-file", filepath.Join(folder, "cert"), "--tls-key-file", filepath.Join(folder, "key"))
	setup := "export PIIGHOST_VAULT=rediss://:" + redistest.Password + "@" + address + "; "
	refuses(t, folder, setup+"piighost vault init", "certificate")
	succeed(t, folder, setup+"export SSL_CERT_FILE=cert; piighost vault init; echo ada@example.com | piighost redact | piighost restore | grep ada")
}

func TestRedisIsKilledUnderEightWriters(t *testing.T) {
	folder, server := t.TempDir(), redistest.Start(t)
	vault := "--thread shared --vault " + server.URL
	succeed(t, folder, "piighost vault init --vault "+server.URL)
	type result struct {
		input, printed string
		err            error
	}
	started, results := make(chan bool), make(chan result)
	for i := range 8 {
		go func() {
			input := mails(i*1000, 200_000)
			command := shell(folder, vaultKey+"piighost redact --preset rules "+vault)
			command.Stdin = strings.NewReader(input)
			stdout, _ := command.StdoutPipe()
			_ = command.Start()
			first, _ := io.ReadAll(io.LimitReader(stdout, 1))
			started <- true
			rest, _ := io.ReadAll(stdout)
			results <- result{input, string(first) + string(rest), command.Wait()}
		}()
	}
	<-started
	server.Kill()
	for range 7 {
		<-started
	}
	server.Restart()
	var all []result
	failed := 0
	for range 8 {
		all = append(all, <-results)
		if err, ok := all[len(all)-1].err.(*exec.ExitError); ok && err.ExitCode() == 2 {
			failed++
		}
	}
	if failed == 0 {
		t.Error("no writer noticed")
	}
	eightWriters(t, folder, vault)
	for _, r := range all {
		restoresPrefix(t, folder, vault, r.printed, r.input)
	}
}

func TestRedisForgetsItsFilesToo(t *testing.T) {
	folder, server, ctx := t.TempDir(), redistest.Start(t), context.Background()
	setup := "export PIIGHOST_VAULT=" + server.URL + "; "
	succeed(t, folder, setup+"piighost vault init; echo ada@example.com | piighost redact")
	server.Client.Save(ctx)
	var block string
	for _, key := range server.Client.Keys(ctx, "piighost:box:*").Val() {
		if !strings.HasSuffix(key, strings.Repeat("0", 32)) {
			block = server.Client.HGet(ctx, key, "1").Val()
		}
	}
	onDisk := func() bool {
		return strings.Contains(succeed(t, server.Folder, "find . -type f -exec cat {} +"), block[len(block)-16:])
	}
	if !onDisk() {
		t.Fatal("the block is not in the server's files")
	}
	if succeed(t, folder, setup+"piighost vault forget --all"); onDisk() {
		t.Error("the block is still in the server's files")
	}
}

func TestBuildWithoutCgo(t *testing.T) {
	folder := t.TempDir()
	if out, err := exec.Command("env", "CGO_ENABLED=0", "go", "build", "-o", filepath.Join(folder, "plain"), ".").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	refuses(t, folder, "echo ada@example.com | ./plain redact --vault v.db", "built without cgo")
	if got := succeed(t, folder, "echo ada@example.com | ./plain redact; ls -A"); got != "<EMAIL_1>\nplain\n" {
		t.Errorf("got %q", got)
	}
}

// spark returns the start of a command line that runs the Spark job, with two attempts for each task.
func spark(t *testing.T) string {
	repo, err := filepath.Abs(".")
	if err != nil {
		t.Fatal(err)
	}
	return fmt.Sprintf(`PATH=%[1]q/build/spark/bin:$PATH; export SPARK_LOCAL_IP=127.0.0.1
		submit() { spark-submit --master 'local[2,2]' --conf spark.ui.enabled=false --conf spark.driver.host=127.0.0.1 \
			--driver-java-options -XX:TieredStopAtLevel=1 "$@" > log 2>&1 || { tail -n 40 log; return 1; }; }
		job=%[1]q/examples/spark/redact.py; `, repo)
}

func TestSparkRetriesATask(t *testing.T) {
	folder := t.TempDir()
	for i := range 4 {
		writeFile(t, filepath.Join(folder, "in", fmt.Sprint(i, ".log")), mails(i*500, 1000)+"caf\xe9 user=jdoe42\r\n\nfull_name=jdoe42\n")
	}
	// The first attempt fails after it has done all its work.
	writeFile(t, filepath.Join(folder, "flaky"), fmt.Sprintf("#!/bin/sh\npiighost \"$@\" || exit\n! mkdir %q/failed 2> /dev/null\n", folder))
	succeed(t, folder, spark(t)+`chmod +x flaky; export LC_ALL=C
		submit --conf spark.sql.files.maxPartitionBytes=20000 $job --binary flaky --vault all.db in out
		test -d failed; grep -q 'exited with status 1' log; test $(ls out/part-* | wc -l) -ge 4
		test $(grep -c $PIIGHOST_KEY log) = 0
		cat in/* | piighost redact --style hash --spread record | sort | cmp - <(cat out/part-* | sort)
		cat out/part-* | piighost restore --vault all.db | sort | cmp - <(cat in/* | sort)`)
}

func TestSparkFailsWithATask(t *testing.T) {
	folder := t.TempDir()
	writeFile(t, filepath.Join(folder, "in"), mails(0, 10))
	succeed(t, folder, spark(t)+`submit $job --vault all.db in out -- --block EMAIL && exit 1
		grep -q 'exited with status 1' log; test ! -e out -a ! -e all.db; test $(grep -c -e $PIIGHOST_KEY -e user1@ log) = 0`)
}

func TestSparkParquet(t *testing.T) {
	succeed(t, t.TempDir(), spark(t)+`submit ${job%/*}/testdata/parquet.py $job`)
}
