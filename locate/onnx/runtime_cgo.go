//go:build cgo

package onnx

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	ort "github.com/yalue/onnxruntime_go"

	"github.com/piighost/piighost/internal/hint"
)

const (
	runtimeVariable = "PIIGHOST_ONNXRUNTIME"
	oldestRuntime   = "1.20" // the C API that this version of the binding asks for
	howToGetRuntime = "run `make install` in piighost's source folder, install ONNX Runtime " + oldestRuntime +
		" or newer with your package manager, or set " + runtimeVariable + " to its shared library"
)

// Runtime loads ONNX Runtime, once, and returns its version and where it was found.
func Runtime() (version, path string, err error) {
	if path, err = loadRuntime(); err != nil {
		return "", "", runtimeError{hint.With(err, howToGetRuntime)}
	}
	return ort.GetVersion(), path, nil
}

var loadRuntime = sync.OnceValues(func() (string, error) {
	if ort.IsInitialized() { // by a program that uses us as a library
		return "", nil
	}
	// Some builds of the runtime report their use over the network unless told not to.
	if err := os.Setenv("ORT_DISABLE_TELEMETRY", "1"); err != nil {
		return "", err
	}
	failure := errors.New("ONNX Runtime was not found, and the model lane needs it")
	for _, path := range runtimePaths() {
		ort.SetSharedLibraryPath(path)
		err := ort.InitializeEnvironment()
		_, missing := os.Stat(path)
		switch {
		case err == nil:
			return path, ort.DisableTelemetry()
		case strings.Contains(err.Error(), "ORT API base"):
			failure = fmt.Errorf("the ONNX Runtime at %s is older than %s", path, oldestRuntime)
		case missing == nil && filepath.IsAbs(path):
			failure = fmt.Errorf("%s cannot be loaded as ONNX Runtime: %w", path, err)
		case os.Getenv(runtimeVariable) != "":
			failure = fmt.Errorf("%s names %s, which does not exist", runtimeVariable, path)
		}
	}
	return "", failure
})

// runtimePaths lists where to look, in order. A bare name is left to the system's loader.
func runtimePaths() (paths []string) {
	names := []string{"libonnxruntime.so", "libonnxruntime.so.1"}
	switch runtime.GOOS {
	case "darwin":
		names = []string{"libonnxruntime.dylib"}
	case "windows":
		names = []string{"onnxruntime.dll"}
	}
	if path := os.Getenv(runtimeVariable); path != "" {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			path = filepath.Join(path, names[0])
		}
		path, _ = filepath.Abs(path)
		return []string{path}
	}
	if self, err := os.Executable(); err == nil {
		if self, err = filepath.EvalSymlinks(self); err == nil {
			dir := filepath.Dir(self)
			paths = append(paths, filepath.Join(dir, names[0]), filepath.Join(dir, "..", "lib", "piighost", names[0]))
		}
	}
	if runtime.GOOS == "linux" { // the others' loaders would also try the working folder
		paths = append(paths, names...)
	}
	// Debian's package has only the name with a full version.
	for _, dir := range []string{"/usr/local/lib", "/opt/homebrew/lib", "/usr/lib/*-linux-gnu"} {
		matches, _ := filepath.Glob(filepath.Join(dir, names[0]+"*"))
		paths = append(paths, matches...)
	}
	return paths
}
