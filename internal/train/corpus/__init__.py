"""Builds the training corpus: public labelled text, model-labelled text and generated text."""
