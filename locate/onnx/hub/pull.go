package hub

import (
	"cmp"
	"context"
	"crypto/sha1" //nolint:gosec // the hub names small files by their git hash
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/piighost/piighost/internal/hint"
)

// A Client downloads from a hub.
type Client struct {
	// Endpoint is the hub's address; "" means https://huggingface.co.
	Endpoint string
	// Token is sent to the hub only, never to a host that it redirects to. It may be empty.
	Token string
	// Progress, if not nil, is told how many bytes have arrived.
	Progress func(done, total int64)
}

// patience is how long the hub may stay silent.
const patience = time.Minute

// A pin is a revision and file that we have measured, pulled unless the user names another.
type pin struct{ name, revision, file, sha256 string }

var pins = []pin{{
	"nationaldesignstudio/rampart", "b1993e4e68b082835b80ffc65acc03325ea2e501",
	"onnx/model_q4.onnx", "9f27d24949b0581701071ea5ef522d77ccd3f50c525cc91eac4d265b0fc2afe5",
}}

// A remote is a file in the hub's listing. Large files have an LFS entry.
type remote struct {
	Path, OID string
	Size      int64
	LFS       *struct{ OID string }
}

// Pull downloads "owner/model" or "owner/model@revision" into Dir. The
// revision is first resolved to a commit, and every file is checked against
// that commit's hashes. A model of the same name is replaced only once all has
// arrived. file picks the .onnx file, and may be empty.
func (c *Client) Pull(ctx context.Context, name, file string) (*Model, error) {
	name, revision, _ := strings.Cut(name, "@")
	if !isName(name) {
		return nil, fmt.Errorf("%q is not a model's name, such as owner/model or owner/model@revision", name)
	}
	var pinned pin
	if i := slices.IndexFunc(pins, func(p pin) bool { return p.name == name }); i >= 0 && revision == "" && file == "" {
		pinned = pins[i]
	}
	m := &Model{Name: name, Revision: cmp.Or(revision, pinned.revision, "main"), File: cmp.Or(file, pinned.file), Sums: map[string]string{}}
	wanted, err := c.resolve(ctx, m)
	if err == nil {
		err = install(name, func(dir string) error {
			if err := c.downloadAll(ctx, m, wanted, dir); err != nil {
				return err
			}
			if pinned.sha256 != "" && m.Sums[path.Base(m.File)] != pinned.sha256 {
				return fmt.Errorf("%s is not the file that this version of piighost knows", m.File)
			}
			return nil
		})
	}
	if err != nil {
		return nil, fmt.Errorf("cannot pull %s: %w", name, err)
	}
	return m, nil
}

// resolve sets m's commit, file and size, and returns what to download.
func (c *Client) resolve(ctx context.Context, m *Model) (wanted []remote, err error) {
	var info struct{ SHA string }
	if err := c.getJSON(ctx, "/api/models/"+m.Name+"/revision/"+url.PathEscape(m.Revision), &info); err != nil {
		return nil, err
	}
	if len(info.SHA) != 40 || strings.Trim(info.SHA, "0123456789abcdef") != "" || len(m.Revision) == 40 && info.SHA != m.Revision {
		return nil, errors.New("the hub did not name the commit that was asked for")
	}
	m.Revision = info.SHA
	var tree []remote
	if err := c.getJSON(ctx, "/api/models/"+m.Name+"/tree/"+m.Revision+"?recursive=true", &tree); err != nil {
		return nil, err
	}
	var paths []string
	for _, r := range tree {
		paths = append(paths, r.Path)
	}
	if m.File == "" {
		if m.File, err = choose(paths); err != nil {
			return nil, err
		}
	}
	if _, err := filepath.Localize(m.File); err != nil || path.Ext(m.File) != ".onnx" {
		return nil, fmt.Errorf("%q is not the path of an .onnx file", m.File)
	}
	add := func(choices ...string) bool {
		for _, choice := range choices {
			if i := slices.Index(paths, choice); i >= 0 {
				wanted, m.Size = append(wanted, tree[i]), m.Size+tree[i].Size
				return true
			}
		}
		return false
	}
	for _, file := range []string{configFile, tokenizerFile} {
		if !add(path.Join(path.Dir(m.File), file), file) {
			return nil, hint.With(fmt.Errorf("it has no %s", file), howToExport)
		}
	}
	if !add(m.File) {
		return nil, fmt.Errorf("it has no file %q", m.File)
	}
	add(m.File+"_data", m.File+".data") // the weights, where they are kept apart
	return wanted, nil
}

// install has fill write a hidden folder, which then takes the model's place.
func install(name string, fill func(dir string) error) error {
	root, err := Dir()
	if err != nil {
		return err
	}
	target := filepath.Join(root, name)
	if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
		return err
	}
	work, err := os.MkdirTemp(filepath.Dir(target), ".pull-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(work) }()
	fresh, old := filepath.Join(work, "new"), filepath.Join(work, "old")
	if err := os.Mkdir(fresh, 0o755); err != nil {
		return err
	}
	if err := fill(fresh); err != nil {
		return err
	}
	if _, err := os.Stat(filepath.Join(target, recordFile)); err == nil {
		if err := os.Rename(target, old); err != nil {
			return err
		}
	}
	if err := os.Rename(fresh, target); errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s is in the way, and is not a pulled model", target)
	} else if err != nil {
		_ = os.Rename(old, target)
		return err
	}
	return nil
}

func (c *Client) downloadAll(ctx context.Context, m *Model, wanted []remote, dir string) error {
	var done int64
	for _, r := range wanted {
		file, err := os.Create(filepath.Join(dir, path.Base(r.Path)))
		if err != nil {
			return err
		}
		sum, gitSum := sha256.New(), sha1.New() //nolint:gosec // see the import
		_, _ = fmt.Fprintf(gitSum, "blob %d\x00", r.Size)
		from := (&url.URL{Path: "/" + m.Name + "/resolve/" + m.Revision + "/" + r.Path}).EscapedPath()
		err = c.get(ctx, from, r.Size+1, io.MultiWriter(file, sum, gitSum, counter(func(n int) {
			if done += int64(n); c.Progress != nil {
				c.Progress(done, m.Size)
			}
		})))
		if err := cmp.Or(err, file.Sync(), file.Close()); err != nil {
			return err
		}
		got := fmt.Sprintf("%x", sum.Sum(nil))
		if r.LFS != nil && r.LFS.OID != got || r.LFS == nil && r.OID != fmt.Sprintf("%x", gitSum.Sum(nil)) {
			return hint.With(fmt.Errorf("%s does not match its checksum", r.Path), "nothing was kept; try again")
		}
		m.Sums[path.Base(r.Path)] = got
	}
	record, err := json.MarshalIndent(m, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, recordFile), append(record, '\n'), 0o644)
}

// A counter is a writer that only hears how much is written.
type counter func(n int)

func (c counter) Write(p []byte) (int, error) {
	c(len(p))
	return len(p), nil
}

func (c *Client) getJSON(ctx context.Context, from string, into any) error {
	var body strings.Builder
	if err := c.get(ctx, from, 16<<20, &body); err != nil {
		return err
	}
	if json.Unmarshal([]byte(body.String()), into) != nil {
		return hint.With(errors.New("the answer is not a hub's"), "check HF_ENDPOINT")
	}
	return nil
}

// get copies up to limit bytes from a path on the hub.
func (c *Client) get(ctx context.Context, from string, limit int64, w io.Writer) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := time.AfterFunc(patience, func() { cancel(errors.New("the hub stopped answering")) })
	defer silence.Stop()

	endpoint := strings.TrimRight(cmp.Or(c.Endpoint, "https://huggingface.co"), "/")
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, endpoint+from, nil)
	if err != nil {
		return err
	}
	if c.Token != "" {
		request.Header.Set("Authorization", "Bearer "+c.Token)
	}
	client := http.Client{CheckRedirect: func(next *http.Request, via []*http.Request) error {
		if next.URL.Host != request.URL.Host || next.URL.Scheme != request.URL.Scheme {
			next.Header.Del("Authorization")
		}
		if len(via) >= 10 {
			return errors.New("too many redirects")
		}
		return nil
	}}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		err := fmt.Errorf("the hub answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
		if response.StatusCode >= http.StatusTooManyRequests {
			return hint.With(err, "try again later")
		}
		return hint.With(err, "check the name and revision; a private or gated model needs HF_TOKEN")
	}
	_, err = io.Copy(io.MultiWriter(w, counter(func(int) { silence.Reset(patience) })), io.LimitReader(response.Body, limit))
	return err
}
