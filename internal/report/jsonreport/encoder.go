package jsonreport

import (
	"encoding/binary"
	"encoding/json"
	"io"
	"runtime"
	"strconv"
	"sync"
)

// flushSize is how much is gathered before it is written.
const flushSize = 512 << 10

// encoder streams JSON. It exists because encoding/json, indenting, would take
// as long over a large report as the whole scan does, and give each edge six lines.
type encoder struct {
	out     io.Writer
	err     error
	buf     []byte
	compact bool
	// depth counts the open brackets, and inlineFrom is the depth from which all stays on one line, or 0.
	depth, inlineFrom int
	// empty says that the innermost bracket holds nothing yet.
	empty bool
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
	if len(e.buf) >= flushSize {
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

// isPlain reports whether a text is printable ASCII with no quote or backslash. Any other is left to encoding/json.
func isPlain(s string) bool {
	const ones = 0x0101010101010101
	// Eight bytes at a time: each term sets the top bit of a byte that is below a space, past a tilde, or one of the two.
	isOdd := func(x uint64) bool {
		return (x|(x-' '*ones)|(x+ones)|((x^'"'*ones)-ones)|((x^'\\'*ones)-ones))&(0x80*ones) != 0
	}
	if len(s) < 8 {
		for _, c := range []byte(s) {
			if c < ' ' || c > '~' || c == '"' || c == '\\' {
				return false
			}
		}
		return true
	}
	for at := 0; at+8 < len(s); at += 8 {
		if isOdd(binary.LittleEndian.Uint64([]byte(s[at : at+8]))) {
			return false
		}
	}
	return !isOdd(binary.LittleEndian.Uint64([]byte(s[len(s)-8:])))
}

func (e *encoder) text(key, value string) {
	e.key(key)
	e.quote(value)
}

// member is text within a line, for the members of edges and reads, which are most of a report. Lead is all that comes before the value.
func (e *encoder) member(lead *lead, value string) {
	if e.compact {
		e.buf = append(e.buf, lead.compact...)
	} else {
		e.buf = append(e.buf, lead.spaced...)
	}
	e.quote(value)
	e.empty = false
}

type lead struct{ compact, spaced string }

var (
	nodeFirst   = &lead{`"node":`, `"node": `}
	thenColumn  = &lead{`,"column":`, `, "column": `}
	thenType    = &lead{`,"type":`, `, "type": `}
	thenSubtype = &lead{`,"subtype":`, `, "subtype": `}
)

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
	turns := make([]chan struct{}, workers)
	for i := range turns {
		turns[i] = make(chan struct{}, 1)
	}
	turns[0] <- struct{}{}
	var working sync.WaitGroup
	for worker := range workers {
		out := &inTurn{to: e, turn: turns[worker]}
		part := &encoder{out: out, buf: make([]byte, 0, flushSize+flushSize/8), compact: e.compact, depth: e.depth}
		working.Go(func() {
			for first := worker * batchSize; first < len(items); first += workers * batchSize {
				part.empty = first == 0
				for i := first; i < min(first+batchSize, len(items)); i++ {
					part.next()
					write(part, &items[i])
				}
				part.flush()
				out.hasTurn = false
				turns[(worker+1)%workers] <- struct{}{}
			}
		})
	}
	working.Wait()
	e.empty = len(items) == 0
	e.close(']')
}

// inTurn is a worker's writer, which waits until the batch before its own has been written.
type inTurn struct {
	to      *encoder
	turn    chan struct{}
	hasTurn bool
}

func (w *inTurn) Write(bytes []byte) (int, error) {
	if !w.hasTurn {
		<-w.turn
		w.hasTurn = true
	}
	w.to.send(bytes)
	return len(bytes), nil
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
