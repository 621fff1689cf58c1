package compression

import (
	"bytes"
	"encoding/hex"
	"errors"
	"io"
	"strings"
	"testing"
)

func read(data []byte) (string, error) {
	r, err := NewReader(bytes.NewReader(data))
	if err != nil {
		return "", err
	}
	defer r.Close()
	text, err := io.ReadAll(r)
	return string(text), err
}

func member(t *testing.T, f Format, text string) []byte {
	if f == Bzip2 { // from the bzip2 program
		data, _ := hex.DecodeString("425a6839314159265359fb2ce7c20000029180400002028c402000310c01064f4723c44945dc914e14243ecb39f080")
		return data
	}
	var out bytes.Buffer
	w, err := f.NewWriter(&out)
	if err != nil {
		t.Fatal(err)
	}
	_, err = io.WriteString(w, text)
	if err := errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestMembersFollowOneAnotherAndACutOneIsAnError(t *testing.T) {
	for _, f := range []Format{Gzip, Bzip2, Zstd} {
		one := member(t, f, "some text")
		if got, err := read(bytes.Repeat(one, 2)); err != nil || got != "some textsome text" {
			t.Errorf("%s: got %q, %v", f, got, err)
		}
		for length := 10; length < len(one); length++ {
			if got, err := read(one[:length]); err == nil {
				t.Errorf("%s cut to %d bytes: got %q", f, length, got)
			}
		}
	}
}

func TestEmptyContentIsStillAValidStream(t *testing.T) {
	for _, f := range []Format{Gzip, Zstd} {
		data := member(t, f, "")
		if got, err := read(data); detect(data) != f || got != "" || err != nil {
			t.Errorf("%s: %x gives %q, %v", f, data, got, err)
		}
	}
}

func TestAWindowPastTheLimitIsRefused(t *testing.T) {
	const oneGB = "\x28\xb5\x2f\xfd\x00\xa0\x01\x00\x00"
	if _, err := read([]byte(oneGB)); err == nil || !strings.Contains(err.Error(), "the limit is 128 MB") {
		t.Errorf("got %v", err)
	}
}

func TestPlainTextPassesThrough(t *testing.T) {
	for _, text := range []string{"", "<", "BZh9:name a BZh9:Class .", "(1) <p> <o> . # and some more"} {
		if got, err := read([]byte(text)); got != text || err != nil {
			t.Errorf("%q gives %q, %v", text, got, err)
		}
	}
}
