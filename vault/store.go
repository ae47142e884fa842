package vault

// A Store keeps sealed boxes for a vault and knows nothing of what is in them.
// It is safe for concurrent use, and other processes may share what it keeps.
type Store interface {
	// View runs f on a state that no writer changes meanwhile. If a read fails, it may run f again.
	View(f func(Tx) error) error
	// Update runs f once, as the only writer of each space that f reads, and
	// keeps all of f's writes or none. They are durable when it returns nil.
	Update(f func(Tx) error) error
	// Scrub removes what deleted and replaced boxes left behind in the store's files.
	Scrub() error
	Close() error
	// String names the store in messages. It holds no password.
	String() string
}

// A Tx reads and writes a Store. It sees its own writes.
type Tx interface {
	// Get returns the box under each key, or nil. The caller may change the boxes.
	Get(space Space, keys ...int64) ([][]byte, error)
	// Put keeps box under key, or deletes the key if box is nil. The caller must not change box afterwards.
	Put(space Space, key int64, box []byte) error
	// Spaces returns every space that holds a box, in any order.
	Spaces() ([]Space, error)
}

// A Space holds the boxes of one thread. The zero Space holds the vault's own.
type Space [16]byte
