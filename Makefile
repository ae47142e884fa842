# Each area keeps its own targets in make/*.mk, and adds to these lists what it needs.
TEST_NEEDS :=      # fetched or built before `make test`
TEST_ALL_NEEDS :=  # and before `make test-all`

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo unknown)
GO_BUILD = go build -trimpath -ldflags '-s -w -X github.com/piighost/piighost/cmd.version=$(VERSION)'

.DEFAULT_GOAL := build
include $(wildcard make/*.mk)

.PHONY: build test test-all fuzz clean

build:
	$(GO_BUILD) -o bin/piighost .

test: $(TEST_NEEDS)
	go test ./...

# Adds the tests that need servers and outside clients.
test-all: $(TEST_NEEDS) $(TEST_ALL_NEEDS)
	go test -tags integration ./...

clean:
	rm -rf bin build dist

FUZZTIME ?= 5m
fuzz: $(TEST_NEEDS)
	git grep -o '^func Fuzz\w*' -- '*_test.go' | while IFS=': ' read -r file _ target; do \
		go test "./$$(dirname $$file)" -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) || exit; \
	done
