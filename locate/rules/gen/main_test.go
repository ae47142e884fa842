package main

import (
	"os"
	"testing"
)

func TestGeneratedCodeIsCurrent(t *testing.T) {
	want, err := translate("../sweep.go")
	if err != nil {
		t.Fatal(err)
	}
	if got, err := os.ReadFile("../find_amd64.s"); err != nil || string(got) != want {
		t.Errorf("find_amd64.s is stale: run go generate ./locate/rules (%v)", err)
	}
}
