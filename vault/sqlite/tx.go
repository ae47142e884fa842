//go:build cgo

package sqlite

import (
	"context"
	"database/sql"
	"errors"

	"github.com/piighost/piighost/vault"
)

type tx struct {
	*store
	hasSchema bool
}

func (t *tx) Get(space vault.Space, keys ...int64) ([][]byte, error) {
	boxes := make([][]byte, len(keys))
	if !t.hasSchema {
		return boxes, nil
	}
	for i, key := range keys {
		row := t.conn.QueryRowContext(context.Background(), "SELECT data FROM box WHERE space = ? AND key = ?", space[:], key)
		if err := row.Scan(&boxes[i]); err != nil && !errors.Is(err, sql.ErrNoRows) {
			return nil, t.explain(err)
		}
	}
	return boxes, nil
}

func (t *tx) Put(space vault.Space, key int64, box []byte) error {
	if !t.hasSchema {
		if err := t.exec(schema); err != nil {
			return err
		}
		t.hasSchema = true
	}
	if box == nil {
		return t.exec("DELETE FROM box WHERE space = ? AND key = ?", space[:], key)
	}
	return t.exec("INSERT INTO box VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET data = excluded.data", space[:], key, box)
}

func (t *tx) Spaces() (spaces []vault.Space, err error) {
	if !t.hasSchema {
		return nil, nil
	}
	rows, err := t.conn.QueryContext(context.Background(), "SELECT DISTINCT space FROM box")
	if err != nil {
		return nil, t.explain(err)
	}
	defer func() { err = errors.Join(err, rows.Close()) }()
	for rows.Next() {
		var space []byte
		if rows.Scan(&space) != nil || len(space) != len(vault.Space{}) {
			return nil, vault.Damaged(t.path, "a row is not one of a vault's")
		}
		spaces = append(spaces, vault.Space(space))
	}
	return spaces, t.explain(rows.Err())
}
