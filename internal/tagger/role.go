package tagger

// A role is what a word says of itself or its neighbours that the training text does not teach.
type role uint8

const (
	noRole         role = iota
	greeting            // a name may follow
	speaker             // someone speaks of themselves
	personal            // the talk is of people
	mostlySoftware      // a name that, in a log or in technical talk, is software
	alsoSoftware        // a name that is software only before a part
	part                // what software has or is
	operation           // what is done to software, or said by it
)

func (w *Word) role() role {
	if w.size > 16 {
		return noRole
	}
	var lower [16]byte
	le.PutUint64(lower[:], w.head)
	if w.size > 8 {
		le.PutUint64(lower[w.size-8:], w.tail)
	}
	switch string(lower[:w.size]) {
	case "hi", "hello", "hey", "dear", "thanks", "hallo", "bonjour", "salut", "hola", "olá", "oi", "ciao", "hoi":
		return greeting
	case "my", "ich", "mein", "meine", "je", "soy", "meu", "minha", "chiamo", "ik", "mijn":
		return speaker
	case "i", "me", "give", "you", "your", "he", "him", "his", "she", "her", "mr", "mrs", "ms", "dr", "name",
		"user", "customer", "patient", "employee", "author", "owner", "mail", "email", "assigned", "approved",
		"ask", "asked", "tell", "told", "said", "says", "wrote", "call", "called", "meeting":
		return personal
	case "cassandra", "jenkins", "hudson", "django", "kafka", "catalina", "jasper", "jekyll", "gatsby",
		"alexa", "siri", "cortana", "darwin", "tesla", "kepler", "jaeger", "loki", "nagle", "triton":
		return mostlySoftware
	case "ada", "alfred", "apollo", "athena", "aurora", "bert", "claude", "felix", "hugo", "jackson", "jasmine", "jessie",
		"julia", "lottie", "maria", "nova", "pascal", "phoenix", "ruby", "sierra", "travis", "watson":
		return alsoSoftware
	case "agent", "animation", "api", "app", "broker", "build", "builds", "ci", "cli", "cluster", "compiler", "config",
		"container", "daemon", "database", "databind", "db", "driver", "gem", "instance", "job", "jobs", "keyspace", "library",
		"module", "node", "nodes", "package", "pipeline", "plugin", "plugins", "pod", "runtime", "schema", "sdk", "server", "version":
		return part
	case "debug", "info", "warn", "error", "fatal", "connect", "connected", "connecting", "connection", "deploy", "deployed",
		"deploying", "install", "installed", "installing", "restart", "restarted", "restarting", "shut", "shutdown",
		"starting", "stopping", "upgrade", "upgraded", "upgrading", "configure", "configured", "timeout", "port":
		return operation
	}
	return noRole
}

// IsStreet reports whether a word is a street that German or Dutch writes as one word.
func (w *Word) IsStreet() bool {
	var tail [8]byte
	le.PutUint64(tail[:], w.tail)
	for _, suffix := range &streetSuffixes {
		if n := len(suffix); int(w.size) >= n+3 && tail[7] == suffix[n-1] && string(tail[8-n:]) == suffix {
			return true
		}
	}
	return false
}

var streetSuffixes = [...]string{
	"straße", "strasse", "str", "weg", "platz", "allee", "gasse", "damm", "straat", "laan", "plein", "gracht", "kade", "singel", "dijk",
}
