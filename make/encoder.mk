# `make encoder DATA=FOLDER` trains the built-in ONNX model; docs/model.md has the recipe.
# Labelling and training carry on where they were stopped. make/names.mk builds the corpus.
TRAIN := build/train
TRAIN_PYTHON := TOKENIZERS_PARALLELISM=false $(TRAIN)/venv/bin/python
LABEL = $(TRAIN_PYTHON) -m internal.train.teacher.label --texts $(DATA)/text --out $(TRAIN)/silver
ENCODER = --work $(TRAIN)/encoder $(TRAIN)/corpus.jsonl

$(TRAIN)/venv/installed: internal/train/requirements.txt
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet --requirement $<
	touch $@

$(TRAIN)/teacher/config.json: | $(TRAIN)/venv/installed
	$(TRAIN_PYTHON) -m internal.train.teacher.tune --labelled $(DATA)/labelled --out $(@D) germeval2014=2400 \
		crossner=500 wikigold=500 lener_br=500 europeana_fr=250 europeana_nl=150 litbank=300 btc=400

$(TRAIN)/silver/done: $(TRAIN)/teacher/config.json
	$(LABEL) --model dslim/bert-base-NER masc_email.en=1 wikinews.en=2 gum_wikinews.en=1 masc_other.en=1.6 irc.en=0.6 \
		star.en=0.5 taskmaster.en=0.15 aci_bench_notes.en=0.2 state_of_the_union.en=0.15 litbank_novels.en=0.2
	$(LABEL) --model $(TRAIN)/teacher porttinari.pt=1 common_voice.de=1 common_voice.nl=1 common_voice.it=1 \
		common_voice.fr=0.6 eltec.es=0.4 eltec.it=0.3 openboek.nl=0.3 eltec.de=0.2 eltec.pt=0.2
	touch $@

$(TRAIN)/encoder/start.pt: | $(TRAIN)/corpus.jsonl
	$(TRAIN_PYTHON) -m internal.train.encoder.start $(ENCODER)

.PHONY: encoder
encoder: $(TRAIN)/encoder/start.pt
	$(TRAIN_PYTHON) -m internal.train.encoder.fit --steps 13750 $(ENCODER)
	$(TRAIN_PYTHON) -m internal.train.encoder.export --out locate/onnx/builtin $(ENCODER)
