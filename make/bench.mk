# `make bench` times piighost beside its peers; docs/performance.md has the method.
#   DATA=FOLDER  takes real logs and prose from FOLDER/logs and FOLDER/train/text
#   ONLY=a,b     runs only those sections
PEERS := build/peers
BENCH_NEEDS += $(PEERS)/bin/rg $(PEERS)/bin/gitleaks

$(PEERS)/bin/rg:
	micromamba create --yes --quiet --prefix $(CURDIR)/$(PEERS) --channel conda-forge ripgrep=15 jq redis-server

$(PEERS)/bin/gitleaks: | $(PEERS)/bin/rg
	GOBIN=$(CURDIR)/$(@D) go install github.com/zricethezav/gitleaks/v8@v8.30.1

.PHONY: bench
bench: build runtime $(BENCH_NEEDS)
	PATH="$(CURDIR)/bin:$(CURDIR)/$(PEERS)/bin:$$PATH" go run ./internal/bench \
		-work build/bench$(if $(DATA),-data) -data '$(DATA)' -only '$(ONLY)'
