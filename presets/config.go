// Package presets loads a preset or a config file and builds the pipeline that it describes.
package presets

// A Config is a preset, a config file, or the settings that go on top of one.
// Lists and tables add to those of what it extends; other keys replace theirs.
//
// The tags are the one definition of the file's keys: the decoder, its error
// messages and the JSON Schema all read them.
type Config struct {
	Schema      string `key:"$schema" doc:"Where an editor finds this schema."`
	Description string `key:"description" doc:"What the config is for."`
	Extends     string `key:"extends" doc:"A preset, the path of another config, or none. Without it, the default preset."`

	Types         []string           `key:"types" doc:"+TYPE switches a type on and -TYPE off. Bare names list the only built-in types to mask, beside SECRET."`
	Threshold     *float64           `key:"threshold" doc:"The lowest score at which a model's finding counts, for lanes with no threshold of their own."`
	Thresholds    map[string]float64 `key:"thresholds" doc:"The lowest score for some types. Only the onnx lane can be set below its own."`
	Allow         []string           `key:"allow" doc:"Values that stay readable."`
	AllowPatterns []string           `key:"allow_patterns" doc:"Regular expressions; a value that one matches whole stays readable, unless it is a secret."`
	AllowCIDRs    []string           `key:"allow_cidrs" doc:"Networks whose IP addresses stay readable."`
	Terms         []Term             `key:"term" doc:"Words and phrases that are always masked."`
	Rules         []Rule             `key:"rule" doc:"Regular expressions whose matches are masked."`
	Lanes         []Lane             `key:"lane" doc:"Detectors. A built-in kind replaces the same kind in what is extended."`
	Spread        string             `key:"spread" enum:"run file record off" doc:"How far a value that was found once is masked elsewhere."`

	Fields      map[string]string `key:"fields" doc:"JSON paths and CSV columns, each with the type of its whole value, or keep, which masks only secrets and terms."`
	Only        []string          `key:"only" doc:"Search only these JSON paths and CSV columns."`
	NullNumbers *bool             `key:"null_numbers" doc:"Write null, and not a string, for a masked JSON number."`

	Style  string            `key:"style" doc:"counter, square, double, hash, label, redact, mask, or a template such as [{type}]."`
	Styles map[string]string `key:"styles" doc:"Another style for some types."`
	Link   string            `key:"link" enum:"exact normalized fuzzy" doc:"Which spellings of a value share a placeholder."`
	Role   string            `key:"role" enum:"user assistant" doc:"Who wrote the text."`

	Drop    []string `key:"drop" doc:"Leave out the records that hold one of these types."`
	Block   []string `key:"block" doc:"Refuse an input that holds one of these types."`
	Guard   string   `key:"guard" doc:"A preset or config that searches the masked text again; an input in which it finds more is refused."`
	Timeout string   `key:"timeout" doc:"One deadline for the whole run, such as 30s."`

	// Jobs is the number of cores to use; 0 means all. No file sets it.
	Jobs int

	base *Config // what Extends names, once it is loaded
	file *file   // nil unless read from one
}

// A Term is a list of words or phrases of one type.
type Term struct {
	Type   string   `key:"type" doc:"The type in the placeholder. Without it, TERM."`
	Values []string `key:"values" doc:"The terms."`
	File   string   `key:"file" doc:"A file with one term a line, or a CSV file."`
	Column string   `key:"column" doc:"The column of a CSV file that holds the terms."`
	Secret bool     `key:"secret" doc:"Mask as SECRET, and never store."`
}

// A Rule is a regular expression for one type.
type Rule struct {
	Type    string `key:"type" doc:"The type in the placeholder."`
	Pattern string `key:"pattern" need:"" doc:"In RE2 syntax. If it has a group named value, only that is masked."`
	Name    string `key:"name" doc:"What locate reports as the rule. Without it, the type in small letters."`
	Secret  bool   `key:"secret" doc:"Mask as SECRET, and never store."`
}

// A Lane is one detector. Its kind says which other keys apply.
type Lane struct {
	Kind        string   `key:"kind" need:"" doc:"The kind of detector."`
	Threshold   *float64 `key:"threshold" doc:"The lowest score at which a finding counts."`
	Model       string   `key:"model" doc:"The model to use. For onnx: a folder, an .onnx file or the name of a pulled model; without it, the built-in one."`
	ReadAll     bool     `key:"read_all" doc:"Have the onnx model read every log line, however like another it is."`
	Command     []string `key:"command" doc:"The program and its arguments. It runs in the config file's folder."`
	URL         string   `key:"url" doc:"The service that answers POST /v1/extract."`
	TokenEnv    string   `key:"token_env" doc:"The environment variable that holds the service's bearer token."`
	Labels      []Label  `key:"labels" doc:"What the detector may report. Without it, the names of all types."`
	ChunkLength *int     `key:"chunk_length" doc:"Passed to the detector. Without it, 384."`
	Overlap     *int     `key:"overlap" doc:"Passed to the detector. Without it, 128."`
	FlatNER     bool     `key:"flat_ner" doc:"Passed to the detector."`
	Wait        string   `key:"wait" doc:"How long one reply may take. Without it, 1m."`

	from  *Config
	index int
	run   *builder
}

// A Label is a kind of entity that an outside detector reports. In a file, a
// string stands for a label with only a name.
type Label struct {
	Name   string `key:"name" need:"" doc:"The label as the detector spells it."`
	Type   string `key:"type" doc:"The type in the placeholder. Without it, the name in capitals."`
	Secret bool   `key:"secret" doc:"Mask as SECRET, and never store."`
}
