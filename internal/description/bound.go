package description

import "fmt"

// maxSize is the most bytes of records that Bound lets one document have.
const maxSize = 256 << 20

// Bound refuses the records of a document from elsewhere once they are too many to hold. Call it
// after each addition. It also makes room for more, since append grows a large slice in such small
// steps that the old copies take four times its memory.
func Bound(name string, records []byte) ([]byte, error) {
	size := len(records)
	switch {
	case size > maxSize:
		return nil, fmt.Errorf("%.200s: the document is too large: the limit is %d MiB", name, maxSize>>20)
	case size < 1<<20 || cap(records)-size > size/8 || cap(records) > maxSize:
		return records, nil
	}
	return append(make([]byte, 0, min(4*size, maxSize+maxSize/8)), records...), nil
}
