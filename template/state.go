package template

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"headwater/lineage/mask"
	"headwater/template/internal/syntax"
)

// State is a render in progress, as a Func sees it. A Func must not keep it, as the next render uses it again.
//
// Inside the package a failure is a panic with an *Error, which every exported
// method turns back into an error.
type State struct {
	options Options
	// top is the template that offsets and the source map refer to.
	top   *Template
	frame *frame
	depth int
	steps int
	// deepest and longest are the most that depth and the output have been.
	deepest, longest int
	// searched is the time that regular expressions have taken.
	searched time.Duration

	// flow is a jump under way, and returned the value that goes with it.
	flow     flow
	returned Value

	scratch
	// root is the frame that the render starts in, and result what it will give.
	root     frame
	result   *Result
	captures []capture
	// tracer is nil without Options.Trace.
	tracer *tracer
	// masks cover what is Private in the output.
	masks mask.List
	// named is the Private that last named a filter, a test or an argument, which an error may quote.
	named *Private

	causes     []Cause
	causeIndex map[Cause]int
	doubts     []Doubt
	doubted    map[Doubt]bool
	// doubtCount counts the doubts with their repeats, and decisions the conditions among those.
	doubtCount, decisions int
	// unknownCount counts the Unknowns asked for.
	unknownCount int
}

// scratch is the memory that one render hands on to the next.
type scratch struct {
	out   []byte
	spans []span
	// values and keywords are stacks for variables and arguments.
	values   stack[Value]
	keywords stack[Keyword]
	spare    []*frame
}

var spareStates = sync.Pool{New: func() any {
	return &State{scratch: scratch{values: make(stack[Value], 0, 1024), keywords: make(stack[Keyword], 0, 128)}}
}}

// stack lends zeroed slices, which are given back by truncating it.
type stack[T any] []T

func (s *stack[T]) take(n int) []T {
	start, end := len(*s), len(*s)+n
	if end > cap(*s) {
		return make([]T, n)
	}
	*s = (*s)[:end]
	return (*s)[start:end:end]
}

// truncate leaves nothing behind, as a value there would keep its whole project in memory.
func (s *stack[T]) truncate(height int) {
	clear((*s)[height:])
	*s = (*s)[:height]
}

// mark is the height of both stacks.
type mark struct{ values, keywords int }

func (s *scratch) mark() mark { return mark{len(s.values), len(s.keywords)} }

func (s *scratch) release(m mark) {
	s.values.truncate(m.values)
	s.keywords.truncate(m.keywords)
}

// frame is a running template, macro or call block.
type frame struct {
	file     *Template
	function *syntax.Function
	globals  Globals
	// slots hold nil for a variable that is not set, and none{} for None.
	slots []Value
	// outer is where the function was defined, and caller what called it.
	outer, caller *frame
	// at is the tag, call or filter that is being run.
	at syntax.Span
	// native is set under Eval.
	native *nativeResult
}

type none struct{}

func (f *frame) store(slot int, v Value) {
	if v == nil {
		v = none{}
	}
	f.slots[slot] = v
}

// outermost is the function of the frame that a render starts in.
var outermost = &syntax.Function{}

// run is the entry of every render.
func run(top *Template, options Options, body func(*State) Value) (*Result, error) {
	s, result := spareStates.Get().(*State), &Result{}
	s.options, s.top, s.causes, s.result = options, top, slices.Clip(options.Causes), result
	s.root, s.frame = frame{file: top, function: outermost, globals: options.Globals}, &s.root
	if options.Trace {
		s.tracer, s.options.Cache = &tracer{seen: map[MacroCall]bool{}}, nil
	}
	value, err := s.runGuarded(body)
	result.Value = value
	if options.Unwanted == nil || !options.Unwanted() {
		result.Text, result.Map = string(s.out), SourceMap{spans: slices.Clone(s.spans), size: len(s.out)}
		result.Placeholders = s.placeholders(result.Text)
		result.Masks = s.withLabelled(s.masks, result.Placeholders)
	}
	result.Causes, result.Doubts, result.Steps = s.causes, s.doubts, s.steps
	result.Decisions, result.Conditional = s.decisions, s.decisions == s.doubtCount
	if s.tracer != nil {
		result.Map.origins, result.Calls = s.tracer.printed, s.tracer.calls
	}

	s.out, s.spans = s.out[:0], s.spans[:0]
	s.release(mark{})
	*s = State{scratch: s.scratch}
	spareStates.Put(s)
	return result, err
}

// runGuarded lets no panic out, so that a fault in a Func costs one template.
func (s *State) runGuarded(body func(*State) Value) (value Value, err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case *Error:
			err = r
		case error:
			err = s.locate(fmt.Errorf("internal error: %w", r))
		default:
			err = s.locate(fmt.Errorf("internal error: %v", r))
		}
	}()
	return body(s), nil
}

// try runs body for a Func, and undoes its effect on the render if it fails.
func (s *State) try(body func() Value) (value Value, err error) {
	frame, depth, stacks, output := s.frame, s.depth, s.mark(), len(s.out)
	defer func() {
		switch r := recover().(type) {
		case nil:
		case *Error:
			s.frame, s.depth, s.flow, err = frame, depth, flowOn, r
			s.release(stacks)
			s.discard(output)
		default:
			panic(r)
		}
	}()
	return body(), nil
}

func (s *State) fail(err error) { panic(s.locate(err)) }

func (s *State) failf(format string, args ...any) {
	for i, arg := range args {
		if s.named != nil && identical(arg, s.named.value) {
			args[i] = s.named.String()
		}
	}
	s.fail(fmt.Errorf(format, args...))
}

func (s *State) check(err error) {
	if err != nil {
		s.fail(err)
	}
}

func (s *State) locate(err error) *Error {
	if located, ok := errors.AsType[*Error](err); ok && located.raisedIn == s.result {
		return located
	}
	located := &Error{Path: s.top.path, Range: s.Range(), Err: err, raisedIn: s.result}
	for f := s.frame; f != nil; f = f.caller {
		if f.function.IsMacro {
			located.Chain = append(located.Chain, f.position())
		}
	}
	slices.Reverse(located.Chain)
	return located
}

func (f *frame) position() Position { return Position{f.file.path, rangeOf(f.at), f.function.Name} }

// Host returns Options.Host.
func (s *State) Host() any { return s.options.Host }

// Globals returns the names of the template or macro that is running.
func (s *State) Globals() Globals { return s.frame.globals }

// Path returns that of the top-level template.
func (s *State) Path() string { return s.top.path }

// Range returns where the top-level template has got to: the call being made there.
func (s *State) Range() Range {
	f := s.frame
	for f.file != s.top {
		f = f.caller
	}
	return rangeOf(f.at)
}

// Position returns where the innermost template or macro has got to.
func (s *State) Position() Position { return s.frame.position() }

// Call calls any callable value.
func (s *State) Call(callee Value, args Args) (Value, error) {
	return s.try(func() Value { return s.call(callee, args) })
}

// Render renders another template within this render, sharing its limits,
// causes and doubts. Nil globals mean the current ones.
func (s *State) Render(t *Template, globals Globals) (Value, error) {
	start := len(s.out)
	return s.try(func() Value {
		s.runTemplate(t, globals, false)
		return s.cut(start)
	})
}

// Eval is Render with the result of Template.Eval.
func (s *State) Eval(t *Template, globals Globals) (Value, error) {
	defer s.discard(len(s.out))
	return s.try(func() Value { return s.runTemplate(t, globals, true) })
}

// Attr returns v.name, which may be an Undefined.
func (s *State) Attr(v Value, name string) (Value, error) {
	return s.try(func() Value { return s.attr(v, name) })
}

// Operate applies one of the operators + - * / // % and **.
func (s *State) Operate(op string, a, b Value) (Value, error) {
	return s.try(func() Value { return s.binary(op, a, b) })
}

// enter starts a frame. Unless a closure may keep it, its memory is borrowed.
func (s *State) enter(file *Template, function *syntax.Function, globals Globals, outer *frame) *frame {
	s.descend()
	s.spend(callCost + function.Slots)
	if globals == nil {
		globals = s.frame.globals
	}
	if s.tracer != nil {
		s.tracer.enter(file)
	}
	var f *frame
	if last := len(s.spare) - 1; last >= 0 {
		f, s.spare = s.spare[last], s.spare[:last]
	} else {
		f = &frame{}
	}
	*f = frame{file: file, function: function, globals: globals, outer: outer, caller: s.frame, at: function.Span}
	if function.Encloses {
		s.spend(entryCost + function.Slots*itemCost)
		f.slots = make([]Value, function.Slots)
	} else {
		f.slots = s.values.take(function.Slots)
	}
	s.frame = f
	return f
}

func (s *State) descend() {
	if s.depth++; s.depth > MaxCallDepth {
		s.fail(errCallDepth)
	}
	s.deepest = max(s.deepest, s.depth)
}

func (s *State) leave(f *frame) {
	s.depth--
	s.frame = f.caller
	if !f.function.Encloses {
		*f = frame{}
		s.spare = append(s.spare, f)
	}
}

// runTemplate prints t and, if native, returns its value.
func (s *State) runTemplate(t *Template, globals Globals, native bool) Value {
	stacks, start := s.mark(), len(s.out)
	f := s.enter(t, t.root, globals, nil)
	if native {
		f.native = &nativeResult{printed: Omitted}
	}
	s.exec(f, &t.root.Body)
	var value Value
	if native {
		value = f.native.value(s, s.printedSince(start))
	}
	s.leave(f)
	s.release(stacks)
	return value
}
