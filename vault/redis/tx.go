package redis

import (
	"bytes"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	random "math/rand/v2"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/piighost/piighost/internal/hint"
	"github.com/piighost/piighost/vault"
)

// Each commit gives the spaces that it writes a new random stamp. A transaction
// fails if a space's stamp changes between its first read and a later one or its
// commit, and that alone keeps it correct. Locks only make writers take turns
// instead of failing, so one that expires or is lost does no harm.
const (
	stampField = "stamp"
	lockLife   = 5 * time.Second
)

var errOvertaken = errors.New("another process wrote while this one was stalled")

// commitScript takes the id key, the set of spaces and the hash of each space
// as keys. Its arguments are the id, the new stamp, and for each space its
// name, its old stamp, a count and that many fields and boxes.
const commitScript = `
if redis.call('GET', KEYS[1]) ~= ARGV[1] then return false end
local ok, at = 1, 3
for k = 3, #KEYS do
  if (redis.call('HGET', KEYS[k], 'stamp') or '') ~= ARGV[at+1] then ok = 0 end
  at = at + 3 + 2 * ARGV[at+2]
end
at = 3
for k = 3, #KEYS do
  local n = tonumber(ARGV[at+2])
  if ok == 1 and n > 0 then
    redis.call('HSET', KEYS[k], 'stamp', ARGV[2])
    redis.call('SADD', KEYS[2], ARGV[at])
    for i = at + 3, at + 1 + 2 * n, 2 do
      if ARGV[i+1] == '' then redis.call('HDEL', KEYS[k], ARGV[i]) else redis.call('HSET', KEYS[k], ARGV[i], ARGV[i+1]) end
    end
  end
  at = at + 3 + 2 * n
end
return ok`

// locksScript sets the life of those of the locks that the caller holds. A life of 0 frees them.
const locksScript = `
for _, lock in ipairs(KEYS) do
  if redis.call('GET', lock) == ARGV[1] then redis.call('PEXPIRE', lock, ARGV[2]) end
end
return 1`

type tx struct {
	*store
	token   string // its locks' value and its stamp; "" if it takes no locks
	spaces  map[vault.Space]*visit
	locks   []string
	renewed time.Time
}

// A visit is a transaction's dealings with one space.
type visit struct {
	stamp  string
	writes map[int64][]byte
}

// View takes no lock unless a writer gets in its way.
func (s *store) View(f func(vault.Tx) error) error {
	err := f(&tx{store: s, spaces: map[vault.Space]*visit{}})
	if errors.Is(err, errOvertaken) {
		return s.Update(f)
	}
	return err
}

func (s *store) Update(f func(vault.Tx) error) error {
	t := &tx{store: s, token: rand.Text(), spaces: map[vault.Space]*visit{}, renewed: time.Now()}
	if err := f(t); err != nil {
		t.keepLocks(s.client, 0) // if this fails too, they expire
		return err
	}
	return t.commit()
}

func (t *tx) keepLocks(c redis.Cmdable, life time.Duration) {
	if len(t.locks) > 0 {
		c.Eval(ctx, locksScript, t.locks, t.token, life.Milliseconds())
	}
	t.renewed = time.Now()
}

func name(space vault.Space) string { return hex.EncodeToString(space[:]) }

func (t *tx) Get(space vault.Space, keys ...int64) ([][]byte, error) {
	boxes, fields, missing := make([][]byte, len(keys)), []string{stampField}, []int(nil)
	v := t.spaces[space]
	for i, key := range keys {
		if box, ok := v.written(key); ok {
			boxes[i] = bytes.Clone(box)
		} else {
			fields, missing = append(fields, strconv.FormatInt(key, 10)), append(missing, i)
		}
	}
	if v != nil && missing == nil && time.Since(t.renewed) < lockLife/5 {
		return boxes, nil
	}
	values, err := t.read(space, fields, v == nil && t.token != "")
	if err != nil {
		return nil, err
	}
	if stamp, _ := values[0].(string); v == nil {
		t.spaces[space] = &visit{stamp, map[int64][]byte{}}
	} else if stamp != v.stamp {
		return nil, t.overtaken()
	}
	for j, i := range missing {
		if box, ok := values[j+1].(string); ok {
			boxes[i] = []byte(box)
		}
	}
	return boxes, nil
}

func (v *visit) written(key int64) (box []byte, ok bool) {
	if v != nil {
		box, ok = v.writes[key]
	}
	return box, ok
}

// read returns fields of a space's hash. It takes one round trip, unless it has to wait for the lock.
func (t *tx) read(space vault.Space, fields []string, lock bool) ([]any, error) {
	for end := time.Now().Add(maxWait); time.Now().Before(end); time.Sleep(random.N(4 * time.Millisecond)) {
		pipe := t.client.Pipeline()
		id := pipe.Get(ctx, idKey)
		var locked *redis.BoolCmd
		if lock {
			locked = pipe.SetNX(ctx, lockPrefix+name(space), t.token, lockLife)
		}
		if time.Since(t.renewed) >= lockLife/5 {
			t.keepLocks(pipe, lockLife)
		}
		values := pipe.HMGet(ctx, boxPrefix+name(space), fields...)
		if _, err := pipe.Exec(ctx); err != nil {
			return nil, t.explain(err)
		}
		if id.Val() != t.id {
			return nil, t.explain(redis.Nil)
		}
		if lock && !locked.Val() {
			continue
		}
		if lock {
			t.locks = append(t.locks, lockPrefix+name(space))
		}
		return values.Val(), nil
	}
	return nil, hint.With(fmt.Errorf("another process has held %s for %v", t, maxWait), "try again when that is done")
}

func (t *tx) overtaken() error {
	return hint.With(fmt.Errorf("%s: %w", t, errOvertaken), "nothing is lost; run again")
}

func (t *tx) Put(space vault.Space, key int64, box []byte) error {
	if _, err := t.Get(space); err != nil {
		return err
	}
	t.spaces[space].writes[key] = box
	return nil
}

func (t *tx) Spaces() (spaces []vault.Space, err error) {
	names, err := t.client.SMembers(ctx, spacesKey).Result()
	for _, name := range names {
		space, _ := hex.DecodeString(name)
		if len(space) != len(vault.Space{}) {
			return nil, vault.Damaged(t.name, spacesKey+" has a foreign member")
		}
		spaces = append(spaces, vault.Space(space))
	}
	if err != nil {
		return nil, t.explain(err)
	}
	// The list must be of the same moment as what was read before it.
	for space, v := range t.spaces {
		values, err := t.read(space, []string{stampField}, false)
		if err != nil {
			return nil, err
		}
		if stamp, _ := values[0].(string); stamp != v.stamp {
			return nil, t.overtaken()
		}
	}
	return spaces, nil
}

func (t *tx) commit() error {
	keys, args := []string{idKey, spacesKey}, []any{t.id, t.token}
	for space, v := range t.spaces {
		keys, args = append(keys, boxPrefix+name(space)), append(args, name(space), v.stamp, len(v.writes))
		for key, box := range v.writes {
			args = append(args, key, box)
		}
	}
	pipe := t.client.Pipeline()
	done := pipe.Eval(ctx, commitScript, keys, args...)
	t.keepLocks(pipe, 0)
	if _, err := pipe.Exec(ctx); err != nil {
		return t.explain(err)
	}
	if done.Val() != int64(1) {
		return t.overtaken()
	}
	return nil
}
