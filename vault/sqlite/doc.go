// Package sqlite keeps a vault in one SQLite file. It needs cgo: without it, Open returns an error.
package sqlite
