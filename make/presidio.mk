# Presidio, the peer of the names lane in `make bench`.
PRESIDIO_ENV := build/presidio
export PRESIDIO ?= $(CURDIR)/$(PRESIDIO_ENV)/bin/python $(CURDIR)/internal/bench/peers/presidio.py

.PHONY: presidio
presidio: $(PRESIDIO_ENV)/installed
bench: presidio

$(PRESIDIO_ENV)/installed:
	micromamba create --yes --quiet --prefix $(CURDIR)/$(@D) --channel conda-forge python=3.11 pip
	micromamba install --yes --quiet --prefix $(CURDIR)/$(@D) --channel conda-forge --no-deps spacy-model-en_core_web_lg=3.8.0
	$(@D)/bin/python -m pip install --quiet presidio-analyzer==2.2.366 spacy==3.8.21
	touch $@
