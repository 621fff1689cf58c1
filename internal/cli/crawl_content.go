package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/triplify/triplify/crawler"
	"github.com/triplify/triplify/rdf"
)

// contentFlags say which documents a crawl reads, and how.
type contentFlags struct {
	skip         crawler.Skip
	rdf          crawler.RDFOptions
	markup       []string
	microdata    microdataFlag
	extractorURL string
	extractor    *crawler.Extractor
}

var markupNames = map[string]rdf.Markup{
	"rdfa": rdf.MarkupRDFa, "microdata": rdf.MarkupMicrodata, "jsonld": rdf.MarkupJSONLD, "microformats": rdf.MarkupMicroformats,
}

func (f *contentFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringSliceVar(&f.skip.Suffixes, "skip-suffix", nil, "do not ask for URLs that end in these `SUFFIXES` (default: those of media, styles, programs and archives)")
	flags.StringSliceVar(&f.skip.MediaTypes, "skip-type", nil, "do not read these media `TYPES`, such as text/html or image/*")
	flags.BoolVar(&f.rdf.AnyType, "any-type", false, "read documents by their first bytes, whatever their media type")
	flags.BoolVar(&f.rdf.Lax, "lax", false, "keep a document without the parts that can be left out by themselves, such as a bad line of N-Triples")
	flags.StringSliceVar(&f.markup, "markup", nil, "`KINDS` to read in HTML: rdfa, microdata, jsonld, microformats (default: all)")
	f.microdata.register(cmd)
	flags.StringVar(&f.extractorURL, "extractor", "", "post other documents to the Any23-style service at `URL`")
}

// apply sets the fetch filter and the handlers. Follow it with close.
func (f *contentFlags) apply(cmd *cobra.Command, o *crawler.Options, download bool) (err error) {
	if !cmd.Flags().Changed("skip-suffix") && !download {
		f.skip.Suffixes = crawler.DefaultSuffixes()
	}
	for _, name := range f.markup {
		markup, known := markupNames[strings.ToLower(name)]
		if !known {
			return usagef("--markup %q is not rdfa, microdata, jsonld or microformats", name)
		}
		f.rdf.Markup |= markup
	}
	if f.rdf.Microdata, err = f.microdata.read(); err != nil {
		return err
	}
	o.FetchFilter, o.Handlers = f.skip, []crawler.ContentHandler{crawler.NewRDFHandler(f.rdf)}
	if f.extractorURL != "" {
		if f.extractor, err = crawler.NewExtractor(f.extractorURL); err != nil {
			return usageError{err}
		}
		o.Handlers = append(o.Handlers, f.extractor)
	}
	return nil
}

func (f *contentFlags) close() {
	if f.extractor != nil {
		f.extractor.Close()
	}
}
