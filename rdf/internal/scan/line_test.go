package scan

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestLastLineAtEveryAlignment(t *testing.T) {
	const text = "a first line\nnaïve 東京 🌍 and some more\ttext after a tab\rthe last, in Zürich, 東京 and 🌍 too"
	for end := range text {
		line := text[strings.LastIndexAny(text[:end], "\r\n")+1 : end]
		if got, want := LastLine([]byte(text[:end])), utf8.RuneCountInString(line); got != want {
			t.Errorf("%q: got %d, want %d", text[:end], got, want)
		}
	}
}
