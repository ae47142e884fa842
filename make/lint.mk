# The linters. golangci-lint comes from PATH; ruff and mypy are installed here.
LINT := build/lint
PYTHON_FILES = $(shell git ls-files '*.py')

$(LINT)/installed: make/lint.mk
	python3 -m venv --clear $(LINT)
	$(LINT)/bin/pip install --quiet ruff==0.17.8 mypy==2.5.0
	touch $@

.PHONY: lint
lint: $(LINT)/installed
	go vet -tags integration ./...
	CGO_ENABLED=0 go build ./...
	golangci-lint run
	$(LINT)/bin/ruff check $(PYTHON_FILES)
	$(LINT)/bin/ruff format --check $(PYTHON_FILES)
	$(LINT)/bin/mypy $(foreach file,$(PYTHON_FILES),$(if $(findstring testdata/,$(file)),,$(file)))
	go run ./internal/release/manual build/man build/completions
	diff -r man build/man || { echo 'man/ is out of date: run make man'; exit 1; }
