package jsonreport

import (
	"encoding/json"
	"io"
	"runtime"
	"strconv"
	"sync"
)

// flushSize is how much is gathered before it is written.
const flushSize = 64 << 10

// encoder streams JSON. It exists because encoding/json, indenting, would take
// as long over a large report as the whole scan does, and give each edge six lines.
type encoder struct {
	// out is nil for an encoder that only gathers.
	out     io.Writer
	err     error
	buf     []byte
	compact bool
	// depth counts the open brackets, and inlineFrom is the depth from which all stays on one line, or 0.
	depth, inlineFrom int
	// empty says that the innermost bracket holds nothing yet.
	empty bool
	// plainID is the last id of a node that needed no escape.
	plainID string
}

func (e *encoder) open(bracket byte) {
	e.buf = append(e.buf, bracket)
	e.depth++
	e.empty = true
}

// openInline opens a bracket whose contents stay on one line.
func (e *encoder) openInline(bracket byte) {
	e.open(bracket)
	if e.inlineFrom == 0 {
		e.inlineFrom = e.depth
	}
}

func (e *encoder) close(bracket byte) {
	e.depth--
	if !e.empty {
		e.newline()
	}
	if e.depth < e.inlineFrom {
		e.inlineFrom = 0
	}
	e.buf = append(e.buf, bracket)
	e.empty = false
}

// next starts an element of an array, or a member of an object.
func (e *encoder) next() {
	if len(e.buf) >= flushSize && e.out != nil {
		e.flush()
	}
	switch {
	case e.empty:
	case e.inlineFrom != 0 && !e.compact:
		e.buf = append(e.buf, ',', ' ')
	default:
		e.buf = append(e.buf, ',')
	}
	if e.empty = false; e.inlineFrom == 0 {
		e.newline()
	}
}

func (e *encoder) newline() {
	if e.compact || e.inlineFrom != 0 {
		return
	}
	const margin = "\n                "
	e.buf = append(e.buf, margin[:min(1+2*e.depth, len(margin))]...)
	for range e.depth - len(margin)/2 {
		e.buf = append(e.buf, ' ', ' ')
	}
}

func (e *encoder) key(name string) {
	e.next()
	buf := append(append(append(e.buf, '"'), name...), '"', ':')
	if !e.compact {
		buf = append(buf, ' ')
	}
	e.buf = buf
}

func (e *encoder) quote(s string) {
	if !isPlain(s) {
		quoted, _ := json.Marshal(s) // Any string has an encoding.
		e.buf = append(e.buf, quoted...)
		return
	}
	e.buf = append(append(append(e.buf, '"'), s...), '"')
}

// escaped is 1 for each byte that is left to encoding/json.
var escaped = func() (table [256]byte) {
	for c := range table {
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			table[c] = 1
		}
	}
	return table
}()

func isPlain(s string) bool {
	var found byte
	for ; len(s) >= 4; s = s[4:] {
		found |= escaped[s[0]] | escaped[s[1]] | escaped[s[2]] | escaped[s[3]]
	}
	for i := range len(s) {
		found |= escaped[s[i]]
	}
	return found == 0
}

// nodeID is text for the id of a node, which most often is the one written last.
func (e *encoder) nodeID(id string) {
	if id != e.plainID && !isPlain(id) {
		e.text("node", id)
		return
	}
	e.plainID = id
	e.key("node")
	e.buf = append(append(append(e.buf, '"'), id...), '"')
}

func (e *encoder) text(key, value string) {
	e.key(key)
	e.quote(value)
}

func (e *encoder) boolean(key string, value bool) {
	e.key(key)
	e.buf = strconv.AppendBool(e.buf, value)
}

func (e *encoder) optionalText(key, value string) {
	if value != "" {
		e.text(key, value)
	}
}

func (e *encoder) optionalNumber(key string, value int) {
	if value != 0 {
		e.key(key)
		e.buf = strconv.AppendInt(e.buf, int64(value), 10)
	}
}

func (e *encoder) optionalFlag(key string, value bool) {
	if value {
		e.boolean(key, true)
	}
}

func (e *encoder) strings(values []string) {
	e.openInline('[')
	for _, value := range values {
		e.next()
		e.quote(value)
	}
	e.close(']')
}

func list[T any](e *encoder, key string, items []T, write func(*encoder, *T)) {
	e.key(key)
	e.open('[')
	for i := range items {
		e.next()
		write(e, &items[i])
	}
	e.close(']')
}

// longList is list, with batches of the items encoded on every core and written in order.
func longList[T any](e *encoder, key string, items []T, write func(*encoder, *T)) {
	const batchSize = 8
	e.key(key)
	e.open('[')
	e.flush()
	workers := runtime.GOMAXPROCS(0)
	// Each worker writes only while it holds the turn, which it then hands to the next.
	turns := make([]chan struct{}, workers)
	for i := range turns {
		turns[i] = make(chan struct{}, 1)
	}
	turns[0] <- struct{}{}
	var working sync.WaitGroup
	for worker := range workers {
		part := &encoder{compact: e.compact, depth: e.depth, buf: make([]byte, 0, min(len(items), 1024)<<10)}
		working.Go(func() {
			for first := worker * batchSize; first < len(items); first += workers * batchSize {
				part.buf, part.empty = part.buf[:0], first == 0
				for i := first; i < min(first+batchSize, len(items)); i++ {
					part.next()
					write(part, &items[i])
				}
				<-turns[worker]
				e.send(part.buf)
				turns[(worker+1)%workers] <- struct{}{}
			}
		})
	}
	working.Wait()
	e.empty = len(items) == 0
	e.close(']')
}

func optionalList[T any](e *encoder, key string, items []T, write func(*encoder, *T)) {
	if len(items) > 0 {
		list(e, key, items, write)
	}
}

func (e *encoder) send(bytes []byte) {
	if e.err == nil {
		_, e.err = e.out.Write(bytes)
	}
}

func (e *encoder) flush() {
	e.send(e.buf)
	e.buf = e.buf[:0]
}
