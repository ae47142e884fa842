# Rampart under Python's onnxruntime, the peer of the ONNX lane in `make bench`.
#   RAMPART_MODEL=FOLDER  takes a copy that you have, in place of the hub's
# Where the hub doesn't serve it, the MiniLM that it has the shape of stands in, cut to 4 bits.
RAMPART_ENV := build/rampart
RAMPART_MODEL ?= $(RAMPART_ENV)/models
export RAMPART ?= $(CURDIR)/$(RAMPART_ENV)/bin/python $(CURDIR)/internal/bench/peers/rampart.py --model $(abspath $(RAMPART_MODEL))

.PHONY: rampart
rampart: $(RAMPART_ENV)/installed $(RAMPART_MODEL)
bench: rampart

$(RAMPART_ENV)/installed:
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet onnxruntime==1.23.2 onnx==1.19.1 onnx-ir==0.1.12 tokenizers==0.23.3
	touch $@

$(RAMPART_ENV)/models: | build
	rm -rf $@.new
	export PIIGHOST_MODELS=$@.new; bin/piighost model pull nationaldesignstudio/rampart || \
		bin/piighost model pull Xenova/all-MiniLM-L6-v2 --file onnx/model.onnx
	mv $@.new $@
