// Package hub downloads models from a Hugging Face hub, and finds them on disk.
package hub

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/piighost/piighost/internal/hint"
)

const (
	configFile    = "config.json"
	tokenizerFile = "tokenizer.json"
	recordFile    = "pulled.json"
)

// A Model is the record of a download, kept in its folder.
type Model struct {
	Name     string `json:"name"`
	Revision string `json:"revision"`
	// File is the path of the .onnx file on the hub. On disk all files lie side by side.
	File string `json:"file"`
	Size int64  `json:"size"`
	// Sums has the SHA-256 of each file on disk, in hex.
	Sums map[string]string `json:"sha256"`
}

// Files are the contents of a model.
type Files struct {
	Graph, Tokenizer, Config []byte
	// Path is where Graph lies, if on disk.
	Path string
}

// Dir returns the folder of pulled models: PIIGHOST_MODELS, or one in the user's cache.
func Dir() (string, error) {
	if dir := os.Getenv("PIIGHOST_MODELS"); dir != "" {
		return dir, nil
	}
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "piighost", "models"), hint.With(err, "set PIIGHOST_MODELS to a folder for models")
}

// isName reports whether name has the hub's form, owner/model, and so is safe as a path.
func isName(name string) bool {
	owner, model, _ := strings.Cut(name, "/")
	plain := func(part string) bool {
		return part != "" && part[0] != '.' && !strings.ContainsFunc(part, func(r rune) bool {
			return !strings.ContainsRune("-_.0123456789", r) && (r|0x20 < 'a' || r|0x20 > 'z')
		})
	}
	return plain(owner) && plain(model)
}

// List returns the pulled models, by name.
func List() ([]Model, error) {
	dir, err := Dir()
	if err != nil {
		return nil, err
	}
	paths, err := fs.Glob(os.DirFS(dir), "*/*/"+recordFile)
	var models []Model
	for _, p := range paths {
		if name := path.Dir(p); isName(name) {
			// A model with a damaged record is still listed; reading it reports the damage.
			m, _ := readRecord(filepath.Join(dir, name))
			m.Name = name
			models = append(models, m)
		}
	}
	return models, err
}

func readRecord(dir string) (m Model, err error) {
	data, err := os.ReadFile(filepath.Join(dir, recordFile))
	if err == nil {
		err = json.Unmarshal(data, &m)
	}
	return m, err
}

// Read returns the model in a folder or an .onnx file, or else the pulled
// model of that name. A pulled model must still match its checksums.
func Read(name string) (*Files, error) {
	graph, err := findGraph(name)
	if err != nil {
		return nil, err
	}
	dir := filepath.Dir(graph)
	files, contents := &Files{Path: graph}, map[string][]byte{}
	for file, data := range map[string]*[]byte{filepath.Base(graph): &files.Graph, tokenizerFile: &files.Tokenizer, configFile: &files.Config} {
		if *data, err = os.ReadFile(filepath.Join(dir, file)); errors.Is(err, fs.ErrNotExist) && filepath.Base(dir) == "onnx" {
			*data, err = os.ReadFile(filepath.Join(dir, "..", file))
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil, hint.With(fmt.Errorf("it has no %s", file), howToExport)
		} else if err != nil {
			return nil, err
		}
		contents[file] = *data
	}
	return files, verify(dir, contents)
}

const howToExport = "a model is an .onnx file with tokenizer.json and config.json, as `optimum-cli export onnx` writes them"

// verify checks the files of a pulled model, some of which are already read. Other folders pass.
func verify(dir string, contents map[string][]byte) error {
	record, err := readRecord(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	const again = "pull the model again"
	if err != nil {
		return hint.With(fmt.Errorf("%s is damaged: %w", recordFile, err), again)
	}
	for file, sum := range record.Sums {
		data, ok := contents[file]
		if !ok {
			if data, err = os.ReadFile(filepath.Join(dir, file)); err != nil {
				return hint.With(err, again)
			}
		}
		if fmt.Sprintf("%x", sha256.Sum256(data)) != sum {
			return hint.With(fmt.Errorf("%s is damaged: it has changed since it was pulled", file), again)
		}
	}
	return nil
}

func findGraph(name string) (string, error) {
	info, err := os.Stat(name)
	if errors.Is(err, fs.ErrNotExist) && isName(name) {
		dir, dirErr := Dir()
		if dirErr != nil {
			return "", dirErr
		}
		if info, err = os.Stat(filepath.Join(dir, name)); errors.Is(err, fs.ErrNotExist) {
			return "", hint.With(errors.New("it is neither a folder nor a pulled model"), "to download it, run: piighost model pull "+name)
		}
		name = filepath.Join(dir, name)
	}
	if err != nil || !info.IsDir() {
		return name, err
	}
	top, _ := fs.Glob(os.DirFS(name), "*.onnx")
	below, _ := fs.Glob(os.DirFS(name), "onnx/*.onnx")
	file, err := choose(append(top, below...))
	return filepath.Join(name, file), err
}

// choose picks the .onnx file that is likely to be fastest on a processor.
func choose(paths []string) (string, error) {
	paths = slices.DeleteFunc(slices.Clone(paths), func(p string) bool { return path.Ext(p) != ".onnx" })
	if len(paths) == 0 {
		return "", hint.With(errors.New("it has no .onnx file"), howToExport)
	}
	worstFirst := []string{"model_q4.onnx", "model.onnx", "model_quantized.onnx", "model_int8.onnx"}
	return slices.MaxFunc(paths, func(a, b string) int {
		return cmp.Compare(slices.Index(worstFirst, path.Base(a)), slices.Index(worstFirst, path.Base(b)))
	}), nil
}
