package site

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"strconv"
)

// chunkSize is the JSON in one chunk: enough to compress well, and little enough to inflate within a frame.
const chunkSize = 192 << 10

// block is one element of data in the page. Being base64, it cannot end its element early.
type block struct{ id, text string }

// chunk packs the records of items into blocks, each a JSON array, and gives the first item of each block.
func chunk[T any](name string, items []T, record func(T) any) (blocks []block, starts []int) {
	var plain, packed bytes.Buffer
	encoder := json.NewEncoder(&plain)
	encoder.SetEscapeHTML(false)
	compressor := gzip.NewWriter(&packed)
	starts = []int{}
	// Records are plain data and the writers are buffers, so nothing here can fail.
	for i, item := range items {
		if plain.Len() == 0 {
			starts = append(starts, i)
			plain.WriteByte('[')
		} else {
			plain.WriteByte(',')
		}
		_ = encoder.Encode(record(item))
		if plain.Len() < chunkSize && i < len(items)-1 {
			continue
		}
		plain.WriteByte(']')
		_, _ = plain.WriteTo(compressor)
		_ = compressor.Close()
		blocks = append(blocks, block{name + "-" + strconv.Itoa(len(blocks)), base64.StdEncoding.EncodeToString(packed.Bytes())})
		packed.Reset()
		compressor.Reset(&packed)
	}
	return blocks, starts
}

// single packs one record.
func single(name string, record any) []block {
	blocks, _ := chunk(name, []any{record}, func(record any) any { return record })
	return blocks
}
