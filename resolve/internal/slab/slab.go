// Package slab hands out many small values from a few large blocks, which can
// be used again once all the values are done with. That spares the garbage
// collector the trees that are built and dropped for every model.
package slab

const (
	smallestBlock, largestBlock = 4, 1024
	// keptBlocks bounds what one huge text leaves behind.
	keptBlocks = 40
)

// Of holds values of one type. The zero value is ready to use.
type Of[T any] struct {
	blocks [][]T
	// inUse counts the blocks that have been started, and free is the rest of the last of them.
	inUse int
	free  []T
}

// Take gives n zero values.
func (s *Of[T]) Take(n int) []T {
	if n > largestBlock {
		return make([]T, n)
	}
	for n > len(s.free) {
		s.startBlock()
	}
	taken := s.free[:n:n]
	s.free = s.free[n:]
	return taken
}

func (s *Of[T]) startBlock() {
	if s.inUse == len(s.blocks) {
		s.blocks = append(s.blocks, make([]T, min(smallestBlock<<min(s.inUse, 16), largestBlock)))
	}
	s.free = s.blocks[s.inUse]
	s.inUse++
}

// New gives one zero value.
func (s *Of[T]) New() *T {
	if len(s.free) == 0 {
		s.startBlock()
	}
	value := &s.free[0]
	s.free = s.free[1:]
	return value
}

// Grow is slices.Grow, with the room taken from the slab.
func (s *Of[T]) Grow(list []T, n int) []T {
	if n <= cap(list)-len(list) {
		return list
	}
	grown := s.Take(max(len(list)+n, 2*cap(list), smallestBlock))
	return grown[:copy(grown, list)]
}

// Append is append, with the room taken from the slab.
func (s *Of[T]) Append(list []T, value T) []T {
	if len(list) == cap(list) {
		list = s.Grow(list, 1)
	}
	return append(list, value)
}

// Put gives a copy of one value.
func (s *Of[T]) Put(value T) *T {
	slot := s.New()
	*slot = value
	return slot
}

// List gives a copy of some values, or nil for none.
func (s *Of[T]) List(values ...T) []T {
	if len(values) == 0 {
		return nil
	}
	list := s.Take(len(values))
	// Most lists are too short for copy to pay.
	for i := range list {
		list[i] = values[i]
	}
	return list
}

// Reset takes back everything that was handed out. Nothing may use it afterwards.
func (s *Of[T]) Reset() {
	kept := min(len(s.blocks), keptBlocks)
	clear(s.blocks[kept:])
	s.blocks = s.blocks[:kept]
	for i, block := range s.blocks[:min(s.inUse, kept)] {
		if i == s.inUse-1 {
			block = block[:len(block)-len(s.free)]
		}
		clear(block)
	}
	s.inUse, s.free = 0, nil
}
