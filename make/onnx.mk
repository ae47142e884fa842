# ONNX Runtime, which the model preset loads. The program finds it beside
# itself, or in ../lib/piighost.
PYTHON ?= python3
RUNTIME := bin/libonnxruntime.$(if $(filter Darwin,$(shell uname -s)),dylib,so)
TEST_NEEDS += runtime

.PHONY: runtime
runtime: $(RUNTIME)

$(RUNTIME): make/onnxruntime.txt
	rm -rf build/onnxruntime
	$(PYTHON) -m pip download --quiet --no-deps --only-binary :all: --python-version 3.11 \
		--require-hashes --requirement $< --dest build/onnxruntime
	$(PYTHON) -m zipfile --extract build/onnxruntime/*.whl build/onnxruntime
	mkdir -p bin
	mv build/onnxruntime/onnxruntime/capi/libonnxruntime.* $@
