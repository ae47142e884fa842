package vault

import "encoding/binary"

type flags uint8

const (
	number   flags = 1 << iota // the value was a JSON number
	hashed                     // the placeholder is a hash token
	offered                    // the model brought the value up: it has no placeholder
	reserved                   // the placeholder stood in the input: it has no value
	spread                     // later runs recall the value
	linked                     // a link follows the value

	// variant is what makes another record of an equal value.
	variant = number | hashed | offered | reserved
)

// A serial is a placeholder's hash, or its number in the first eight bytes.
type serial [10]byte

func numbered(n uint64) (s serial) {
	binary.LittleEndian.PutUint64(s[:], n)
	return s
}

func (s *serial) n() uint64 { return binary.LittleEndian.Uint64(s[:]) }

// A mark is all of a record but its value and link.
type mark struct {
	serial serial
	flags  flags
	typ    uint32 // an index of head.Types
	used   uint32 // in seconds since 1970
}

// masks reports whether the record has both a placeholder and a value.
func (m *mark) masks() bool { return m.flags&(offered|reserved) == 0 }

func (m *mark) id(typ string) ID {
	if m.flags&hashed != 0 {
		return ID{Type: typ, Hash: m.serial}
	}
	return ID{Type: typ, N: m.serial.n()}
}

// An identity tells a thread's placeholders and reservations apart.
type identity struct {
	serial serial
	flags  flags
	typ    uint32
}

// identity leaves out the type of a hash token, which stands for its value under any type.
func (m *mark) identity() identity {
	id := identity{serial: m.serial, flags: m.flags & (hashed | offered | reserved)}
	if m.flags&hashed == 0 {
		id.typ = m.typ
	}
	return id
}

// A record is one thing that a thread remembers.
type record struct {
	mark
	value, link []byte
}

func (r *record) append(dst []byte) []byte {
	dst = binary.AppendUvarint(append(dst, byte(r.flags)), uint64(r.typ))
	dst = binary.AppendUvarint(dst, uint64(r.used))
	if r.flags&hashed != 0 {
		dst = append(dst, r.serial[:]...)
	} else {
		dst = binary.AppendUvarint(dst, r.serial.n())
	}
	dst = append(binary.AppendUvarint(dst, uint64(len(r.value))), r.value...)
	if r.flags&linked != 0 {
		dst = append(binary.AppendUvarint(dst, uint64(len(r.link))), r.link...)
	}
	return dst
}

// parse sets r to the first record in data, which is not empty, and returns the rest.
func (r *record) parse(data []byte) (rest []byte, ok bool) {
	d := decoder{data: data[1:]}
	*r = record{mark: mark{flags: flags(data[0])}}
	r.typ = uint32(d.uvarint())
	r.used = uint32(d.uvarint())
	if r.flags&hashed != 0 {
		copy(r.serial[:], d.bytes(uint64(len(r.serial))))
	} else {
		r.serial = numbered(d.uvarint())
	}
	r.value = d.bytes(d.uvarint())
	if r.flags&linked != 0 {
		r.link = d.bytes(d.uvarint())
	}
	return d.data, !d.short && r.flags < linked<<1
}

// A decoder takes fields off data. Once it has run short, what it returns means nothing.
type decoder struct {
	data  []byte
	short bool
}

func (d *decoder) uvarint() uint64 {
	n, size := binary.Uvarint(d.data)
	if size <= 0 {
		d.short = true
		return 0
	}
	d.data = d.data[size:]
	return n
}

func (d *decoder) bytes(n uint64) []byte {
	if n > uint64(len(d.data)) {
		d.short = true
		return nil
	}
	b := d.data[:n:n]
	d.data = d.data[n:]
	return b
}
