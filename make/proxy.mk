# The official clients that the proxy's integration test drives.
PROXY_CLIENTS := build/proxy-clients/installed
TEST_ALL_NEEDS += $(PROXY_CLIENTS)

$(PROXY_CLIENTS): internal/proxy/testdata/requirements.txt
	python3 -m venv --clear $(@D)
	$(@D)/bin/pip install --quiet --requirement $<
	touch $@

.PHONY: test-proxy-race
TEST_ALL_NEEDS += test-proxy-race

test-proxy-race:
	go test -race -run Concurrent ./internal/proxy
