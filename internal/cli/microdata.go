package cli

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/triplify/triplify/rdf"
	"github.com/triplify/triplify/rdf/html"
)

// microdataFlag is --microdata-registry, which the commands that read pages have.
type microdataFlag struct{ file string }

func (f *microdataFlag) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.file, "microdata-registry", "", "read more microdata vocabularies from `FILE`, a registry in the W3C's JSON form")
	_ = cmd.MarkFlagFilename("microdata-registry", "json")
}

func (f *microdataFlag) read() ([]rdf.MicrodataVocabulary, error) {
	if f.file == "" {
		return nil, nil
	}
	file, err := os.Open(f.file)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	vocabularies, err := html.ReadRegistry(file)
	if err != nil {
		return nil, input{name: f.file}.describe(err)
	}
	return vocabularies, nil
}
