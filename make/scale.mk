# The Redis server and the Spark that the integration tests run against. Spark needs Java 17 or newer.
SPARK := build/spark
REDIS := build/redis
TEST_ALL_NEEDS += $(SPARK)/installed redis-server
export PATH := $(PATH):$(abspath $(REDIS)/bin)

$(SPARK)/installed: make/scale.mk
	python3 -m venv --clear $(SPARK)
	$(SPARK)/bin/pip install --quiet pyspark==4.3.0
	touch $@

.PHONY: redis-server
redis-server:
	@if command -v redis-server > /dev/null; then :; \
	elif command -v micromamba > /dev/null; then micromamba create --yes --quiet --prefix $(abspath $(REDIS)) --channel conda-forge redis-server; \
	elif [ "$$(id -u)" = 0 ]; then apt-get update -qq && apt-get install -qq --yes redis-server; \
	else echo 'Install redis-server, or micromamba to fetch it.'; exit 1; fi
