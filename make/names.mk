# `make names DATA=FOLDER` trains the names lane's model; docs/names.md has the recipe.
# The Python environment and the model-labelled text come from make/encoder.mk.
VECTORS := $(addprefix spacy-model-,en_core_web_lg de_core_news_lg $(addsuffix _core_news_md,es fr it nl pt))

$(TRAIN)/corpus.jsonl: $(wildcard internal/train/corpus/*.py internal/train/corpus/templates/*) $(TRAIN)/silver/done
	PYTHONHASHSEED=0 $(TRAIN_PYTHON) -m internal.train.corpus --data $(DATA) --silver $(TRAIN)/silver --out $(TRAIN)

$(TRAIN)/vectors/installed:
	micromamba create --yes --quiet --no-deps --prefix $(CURDIR)/$(@D) --channel conda-forge \
		python=3.11 $(addsuffix =3.8.0,$(VECTORS))
	touch $@

$(TRAIN)/lexicon.txt: internal/train/lexicon.py $(TRAIN)/corpus.jsonl $(TRAIN)/vectors/installed
	$(TRAIN_PYTHON) -m internal.train.lexicon --names $(DATA)/names --corpus $(TRAIN)/corpus.jsonl \
		--vectors $(TRAIN)/vectors/lib/python3.11/site-packages --out $@

.PHONY: names
names: $(TRAIN)/lexicon.txt
	go run ./internal/train/fit -corpus $(TRAIN)/corpus.jsonl -lexicon $< -out locate/names/model.bin
