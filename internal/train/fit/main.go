// Command fit trains the names lane's model from a labelled corpus and a
// distilled lexicon. The same inputs give the same file.
package main

import (
	"flag"
	"log"
	"math/rand/v2"
	"os"

	"github.com/piighost/piighost/internal/tagger"
)

func main() {
	corpus := flag.String("corpus", "", "labelled JSON Lines")
	words := flag.String("lexicon", "", "words and their traits, as lexicon.py writes them")
	out := flag.String("out", "", "the model file to write")
	epochs := flag.Int("epochs", 3, "passes over the corpus")
	flag.Parse()
	if err := run(*corpus, *words, *out, *epochs); err != nil {
		log.Fatal(err)
	}
}

func run(corpus, words, out string, epochs int) error {
	rows, err := readCorpus(corpus)
	if err != nil {
		return err
	}
	lexicon, err := buildLexicon(words, rows)
	if err != nil {
		return err
	}
	rng := rand.New(rand.NewPCG(1, 1))
	samples := sample(rows, lexicon, rng)
	net := newNetwork(rng)
	for epoch := range epochs {
		rng.Shuffle(len(samples), func(i, j int) { samples[i], samples[j] = samples[j], samples[i] })
		var wrong float64
		for i, s := range samples {
			progress := (float32(epoch) + float32(i)/float32(len(samples))) / float32(epochs)
			wrong += net.learn(s, min(1, 2*(1-progress)))
		}
		log.Printf("epoch %d: %.3f tags wrong in a run, of %d runs", epoch+1, wrong/float64(len(samples)), len(samples))
	}
	return os.WriteFile(out, tagger.Encode(lexicon, &net.rows, &net.output, net.bias), 0o644)
}
