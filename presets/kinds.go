package presets

import (
	"cmp"
	"errors"
	"net/http"
	"os"
	"time"

	"github.com/piighost/piighost/locate"
	"github.com/piighost/piighost/locate/external"
	"github.com/piighost/piighost/locate/names"
	"github.com/piighost/piighost/locate/rules"
)

// A kind is a row of the table of lanes.
type kind struct {
	name string
	keys string // those of a Lane that apply, separated by spaces
	// outside says that the text leaves the program. A config may have several
	// such lanes, and they run last, once all secrets are known.
	outside bool
	// open makes the lane. The Lane's Threshold is nil unless the user set one.
	// What it returns is closed with the Pipeline, if it is an io.Closer.
	open func(l Lane, types locate.Types) (locate.Lane, error)
}

const askKeys = "threshold model labels chunk_length overlap flat_ner wait"

// kinds lists the lanes in the order in which they run.
var kinds = []kind{
	{"rules", "", false, openRules},
	{"names", "", false, openNames},
	{"onnx", "model labels threshold read_all", false, openModel},
	{"exec", "command " + askKeys, true, openExec},
	{"http", "url token_env " + askKeys, true, openHTTP},
}

func kindNames() (names []string) {
	for _, k := range kinds {
		names = append(names, k.name)
	}
	return names
}

func openRules(_ Lane, types locate.Types) (locate.Lane, error) { return rules.New(types), nil }

func openNames(_ Lane, types locate.Types) (locate.Lane, error) { return names.New(types), nil }

func openExec(l Lane, _ locate.Types) (locate.Lane, error) {
	opts, err := l.options()
	if err != nil {
		return nil, err
	}
	return external.Exec(l.Command, l.from.path("."), opts)
}

func openHTTP(l Lane, _ locate.Types) (locate.Lane, error) {
	opts, err := l.options()
	if err != nil {
		return nil, err
	}
	header := http.Header{}
	if l.TokenEnv != "" {
		token := os.Getenv(l.TokenEnv)
		if token == "" {
			return nil, l.at(errors.New("the variable that token_env names is not set"), "token_env")
		}
		header.Set("Authorization", "Bearer "+token)
	}
	return external.HTTP(l.URL, header, opts)
}

func (l Lane) options() (external.Options, error) {
	opts := external.Options{
		Model:       l.Model,
		Threshold:   *cmp.Or(l.Threshold, new(0.5)),
		ChunkLength: *cmp.Or(l.ChunkLength, new(384)),
		Overlap:     *cmp.Or(l.Overlap, new(128)),
		FlatNER:     l.FlatNER,
		Wait:        time.Minute,
	}
	for _, label := range l.Labels {
		opts.Labels = append(opts.Labels, external.Label{Name: label.Name, Type: locate.Type(label.Type)})
	}
	return opts, l.at(parse(&opts.Wait, l.Wait, parseDuration), "wait")
}
