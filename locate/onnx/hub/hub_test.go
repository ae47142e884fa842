package hub

import (
	"crypto/sha1" //nolint:gosec // git's hash
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const commit = "0123456789abcdef0123456789abcdef01234567"

// A fakeHub serves one repository, under any name. Like the real one, it sends large files from another host.
type fakeHub struct {
	Client
	commit string
	files  map[string]string
	sent   map[string]string // what is sent in place of a file
}

func serve(t *testing.T) *fakeHub {
	t.Setenv("PIIGHOST_MODELS", t.TempDir())
	h := &fakeHub{commit: commit, sent: map[string]string{}, files: map[string]string{
		"config.json": "config", "tokenizer.json": "outer", "onnx/tokenizer.json": "tokenizer",
		"onnx/model.onnx": "large", "onnx/model.onnx_data": "weights", "onnx/model_quantized.onnx": "small", "onnx/model_q4.onnx": "tiny",
	}}
	storage := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			t.Error("the token went to another host")
		}
		content, changed := h.sent[r.URL.Path[1:]]
		if !changed {
			content = h.files[r.URL.Path[1:]]
		}
		_, _ = fmt.Fprint(w, content)
	}))
	mux := http.NewServeMux()
	mux.HandleFunc("/api/models/{owner}/{model}/revision/{revision}", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer letmein" {
			w.WriteHeader(http.StatusUnauthorized)
		}
		_, _ = fmt.Fprintf(w, `{"sha":%q}`, h.commit)
	})
	mux.HandleFunc("/api/models/{owner}/{model}/tree/{revision}", func(w http.ResponseWriter, _ *http.Request) {
		var tree []map[string]any
		for path, content := range h.files {
			entry := map[string]any{"path": path, "size": len(content), "oid": fmt.Sprintf("%x", sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(content), content)))}
			if strings.Contains(path, ".onnx") {
				entry["oid"], entry["lfs"] = "pointer", map[string]any{"oid": fmt.Sprintf("%x", sha256.Sum256([]byte(content)))}
			}
			tree = append(tree, entry)
		}
		_ = json.NewEncoder(w).Encode(tree)
	})
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		if _, path, ok := strings.Cut(r.URL.Path, "/resolve/"+h.commit); ok {
			http.Redirect(w, r, storage.URL+path, http.StatusFound)
		}
	})
	server := httptest.NewServer(mux)
	t.Cleanup(func() { server.Close(); storage.Close() })
	h.Client = Client{Endpoint: server.URL + "/", Token: "letmein"}
	return h
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func wantModel(t *testing.T, graph string) {
	t.Helper()
	files, err := Read("acme/ner")
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprintf("%s %s %s", files.Graph, files.Tokenizer, files.Config); got != graph+" tokenizer config" {
		t.Errorf("read %q", got)
	}
	if left, _ := filepath.Glob(os.Getenv("PIIGHOST_MODELS") + "/acme/*"); len(left) != 1 {
		t.Errorf("on disk: %q", left)
	}
}

func TestPull(t *testing.T) {
	h := serve(t)
	var done, total int64
	h.Progress = func(d, t int64) { done, total = d, t }
	if _, err := h.Pull(t.Context(), "acme/ner", ""); err != nil || done != 20 || total != 20 {
		t.Fatalf("%v after %d of %d bytes", err, done, total)
	}
	wantModel(t, "small")

	if _, err := h.Pull(t.Context(), "acme/ner@v2", "onnx/model.onnx"); err != nil {
		t.Fatal(err)
	}
	wantModel(t, "large")
	if models, err := List(); err != nil || len(models) != 1 || models[0].Revision != commit || models[0].Name != "acme/ner" {
		t.Errorf("listed %v, %v", models, err)
	}

	if err := os.WriteFile(os.Getenv("PIIGHOST_MODELS")+"/acme/ner/model.onnx_data", []byte("weigh7s"), 0o600); err != nil {
		t.Fatal(err)
	}
	_, err := Read("acme/ner")
	wantError(t, err, "model.onnx_data is damaged")
}

func TestAFailedPullKeepsTheOldModel(t *testing.T) {
	h := serve(t)
	if _, err := h.Pull(t.Context(), "acme/ner", ""); err != nil {
		t.Fatal(err)
	}
	for file, sent := range map[string]string{"onnx/model.onnx": "lar", "config.json": "confiG", "onnx/model.onnx_data": "weights and more"} {
		h.sent = map[string]string{file: sent}
		_, err := h.Pull(t.Context(), "acme/ner", "onnx/model.onnx")
		wantError(t, err, file+" does not match its checksum")
		wantModel(t, "small")
	}
}

func TestPullRefuses(t *testing.T) {
	h := serve(t)
	refuses := func(name, file, want string) {
		t.Helper()
		_, err := h.Pull(t.Context(), name, file)
		wantError(t, err, want)
	}
	for _, name := range []string{"ner", "../ner", "acme/..", "acme/a/b", "acme/n?r", ""} {
		refuses(name, "", "not a model's name")
	}
	refuses("acme/ner", "../model.onnx", "not the path")
	refuses("acme/ner", "onnx/other.onnx", "has no file")
	refuses(pins[0].name, "", "did not name the commit")
	h.commit = pins[0].revision
	refuses(pins[0].name, "", "not the file that this version of piighost knows")
	delete(h.files, "config.json")
	refuses("acme/ner", "", "has no config.json")
	clear(h.files)
	refuses("acme/ner", "", "has no .onnx file")
	h.Token = ""
	refuses("acme/ner", "", "401 Unauthorized")
	if models, err := List(); err != nil || len(models) > 0 {
		t.Errorf("listed %v, %v", models, err)
	}
}
