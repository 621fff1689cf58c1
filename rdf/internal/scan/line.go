package scan

import "math/bits"

// LastLine returns the number of UTF-8 characters after the last CR or LF in s, or in all of s.
func LastLine(s []byte) int {
	characters, i := 0, len(s)
	for ; i >= 8; i -= 8 {
		w := word(s[i-8 : i])
		if (w-ones*' ')&^w&highs != 0 { // it has a control character
			break
		}
		characters += 8 - bits.OnesCount64(w&^(w<<1)&highs) // all but the bytes 10xxxxxx
	}
	for ; i > 0 && s[i-1] != '\n' && s[i-1] != '\r'; i-- {
		if s[i-1]&0xC0 != 0x80 {
			characters++
		}
	}
	return characters
}
