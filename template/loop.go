package template

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"headwater/template/internal/syntax"
)

// loop is a running for loop, and the value of its variable `loop`.
type loop struct {
	s     *State
	frame *frame
	node  *syntax.For
	// source is read as the loop goes, for the body may append to it.
	source *List
	// kept holds the items among the first `tested` that passed the if clause.
	// As in Jinja, an item is tested only when needed, so after the earlier passes.
	kept    []Value
	tested  int
	index   int
	depth   int
	running bool
	// previous is what changed() was last given.
	previous Value
}

func (s *State) execFor(f *frame, node *syntax.For, items Value, depth int) {
	f.at = node.Span
	source, ok := items.(*List)
	if !ok {
		source = &List{s.iterate(items)}
	}
	s.spend(entryCost)
	l := &loop{s: s, frame: f, node: node, source: source, depth: depth, running: true}
	defer func() { l.running = false }()
	for ; l.has(l.index); l.index++ {
		f.at = node.Span
		s.reset(f, node.Scope)
		f.slots[node.Loop] = l
		s.assign(f, &node.Target, l.items()[l.index])
		if l.index == 0 {
			s.ran(f, node.Span)
		}
		s.exec(f, &node.Body)
		if s.flow == flowContinue {
			s.flow = flowOn
		} else if s.flow != flowOn {
			break
		}
	}
	if s.flow == flowBreak {
		s.flow = flowOn
	} else if s.flow == flowOn && l.index == 0 && node.Else != nil {
		s.execWith(f, node.Else)
	}
}

func (l *loop) items() []Value {
	if l.node.Filter != nil {
		return l.kept
	}
	return l.source.Items
}

// has reports whether the loop has an item at index.
func (l *loop) has(index int) bool {
	filter := l.node.Filter
	for filter != nil && l.running && len(l.kept) <= index && l.tested < len(l.source.Items) {
		item := l.source.Items[l.tested]
		l.tested++
		l.s.spend(filter.Cost + itemCost)
		l.s.assign(l.frame, &filter.Target, item)
		if l.passes(item) {
			l.kept = append(l.kept, item)
		}
	}
	return index < len(l.items())
}

// passes keeps the one item of an unknown list, so that the loop still runs once.
func (l *loop) passes(item Value) bool {
	return l.s.holds(l.frame, l.node.Span, l.node.Filter.Cond) || isUnknown(item) && len(l.source.Items) == 1
}

func (l *loop) length() int {
	l.has(math.MaxInt)
	return len(l.items())
}

func (l *loop) item(index int) (Value, bool) {
	if index < 0 || !l.has(index) {
		return nil, false
	}
	return l.items()[index], true
}

func (l *loop) Attr(name string) (Value, bool) {
	switch name {
	case "last":
		return !l.has(l.index + 1), true
	case "first":
		return l.index == 0, true
	case "index":
		return int64(l.index + 1), true
	case "index0":
		return int64(l.index), true
	case "length":
		return int64(l.length()), true
	case "revindex":
		return int64(l.length() - l.index), true
	case "revindex0":
		return int64(l.length() - l.index - 1), true
	case "depth":
		return int64(l.depth), true
	case "depth0":
		return int64(l.depth - 1), true
	case "previtem":
		return l.item(l.index - 1)
	case "nextitem":
		return l.item(l.index + 1)
	case "cycle":
		return Func(l.cycle), true
	case "changed":
		return Func(l.changed), true
	}
	return nil, false
}

func (l *loop) cycle(_ *State, args Args) (Value, error) {
	if len(args.Positional) == 0 {
		return nil, errors.New("loop.cycle() needs something to cycle through")
	}
	return args.Positional[l.index%len(args.Positional)], nil
}

func (l *loop) changed(s *State, args Args) (Value, error) {
	same := s.equal(l.previous, Tuple(args.Positional))
	l.previous = Tuple(slices.Clone(args.Positional))
	return s.negate(same), nil
}

// Call runs a recursive loop over other items, and gives what that prints.
func (l *loop) Call(s *State, args Args) (Value, error) {
	if !l.node.Recursive || !l.running {
		return nil, errors.New("only a running loop that is marked recursive can be called")
	}
	p, err := args.Bind("loop", "iterable")
	if err != nil {
		return nil, err
	}
	slots := l.frame.slots[l.node.Scope.First:l.node.Scope.End]
	s.reserveItems(len(slots))
	saved, start := slices.Clone(slots), len(s.out)
	s.descend()
	s.execFor(l.frame, l.node, p[0], l.depth+1)
	s.depth--
	copy(slots, saved)
	return s.cut(start), nil
}

// Discreet marks the type: a recursive loop is part of the template.
func (*loop) Discreet() {}

func (l *loop) String() string { return fmt.Sprintf("<LoopContext %d/%d>", l.index+1, l.length()) }

func (l *loop) TypeName() string { return "loop" }
