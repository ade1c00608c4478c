package template

import (
	"math"
	"math/big"
	"strconv"
	"sync"
)

// CallCache spares renders the costly macro calls that another has made. It is safe for concurrent use.
//
// A hit cannot be told from the call. A call is kept only if all of these hold:
//   - The macro is a Block, so it sees no variable of its caller, and its arguments are scalars,
//     so it can reach nothing older than itself but through the host.
//   - The host says that it answered as it would in every render that shares the cache.
//   - The call made no Unknown, decided nothing on one, and did not fail.
//   - Its result is plain data, of which each hit gets a copy.
//
// A hit is charged the call's steps, and is passed over where the call would reach a limit.
type CallCache struct {
	mu    sync.Mutex
	calls map[callKey]*cachedCall
	// misses counts the calls of each macro that could not be kept.
	misses map[*Block]int
}

// Witness is a Host that can vouch for its answers. Only its renders use a CallCache.
type Witness interface {
	// Watch starts to follow a call. Its result ends that, and gives what repeats
	// the call's effects on another host, or nil if the call rested on this render.
	Watch() (finish func() (replay func(host any)))
}

const (
	// costlyCall is the steps from which a macro's calls are worth keeping.
	costlyCall = 5000
	// mostCalls and mostMisses bound the memory and the time that a cache can waste.
	mostCalls, mostMisses = 4096, 4
	// stepsPerCopy is the least that a hit must save for each value that it copies.
	stepsPerCopy = 32
)

type callKey struct {
	block     *Block
	arguments string
	// A render that has Unknowns spends more steps.
	hasUnknowns bool
}

type cachedCall struct {
	result Value
	replay func(host any)
	// steps, depth and output are what the call needed of the limits.
	steps, depth, output int
}

// find gives the call that was kept, and otherwise says whether one is worth trying to keep.
func (c *CallCache) find(key callKey) (call *cachedCall, wanted bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	call = c.calls[key]
	return call, call == nil && len(c.calls) < mostCalls && c.misses[key.block] < mostMisses
}

func (c *CallCache) keep(key callKey, call *cachedCall) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.calls == nil {
		c.calls, c.misses = map[callKey]*cachedCall{}, map[*Block]int{}
	}
	if call == nil {
		c.misses[key.block]++
	} else {
		c.calls[key] = call
	}
}

func (s *State) callMacro(m *Macro, args Args, printed bool) Value {
	if s.options.Cache == nil || m.block == nil || m.globals != nil {
		return s.runCall(m, args, printed)
	}
	if m.block.costly.Load() && identical(s.frame.globals, s.options.Globals) {
		if arguments, ok := spellScalars(args); ok {
			return s.callCached(m, args, callKey{m.block, arguments, s.hasUnknowns()}, printed)
		}
	}
	before := s.steps
	result := s.runCall(m, args, printed)
	if s.steps-before >= costlyCall {
		m.block.costly.Store(true)
	}
	return result
}

func (s *State) callCached(m *Macro, args Args, key callKey, printed bool) Value {
	call, wanted := s.options.Cache.find(key)
	witness, canVouch := s.options.Host.(Witness)
	switch {
	case wanted && canVouch:
		result, call := s.watchCall(m, args, witness)
		s.options.Cache.keep(key, call)
		return result
	case call == nil || s.steps+call.steps > MaxSteps || s.depth+call.depth > MaxCallDepth || len(s.out)+call.output > MaxOutputSize:
		return s.runCall(m, args, printed)
	}
	s.steps += call.steps
	s.deepest, s.longest = max(s.deepest, s.depth+call.depth), max(s.longest, len(s.out)+call.output)
	call.replay(s.options.Host)
	return DeepCopy(call.result)
}

// watchCall makes a call, and gives what a cache needs to repeat it if it can.
func (s *State) watchCall(m *Macro, args Args, witness Witness) (result Value, call *cachedCall) {
	steps, deepest, longest := s.steps, s.deepest, s.longest
	unknowns, doubts, searched := s.unknownCount, s.doubtCount, s.searched
	s.deepest, s.longest = s.depth, len(s.out)
	finish, returned := witness.Watch(), false
	defer func() {
		replay := finish()
		budget := (s.steps - steps) / stepsPerCopy
		if returned && replay != nil && unknowns == s.unknownCount && doubts == s.doubtCount && searched == s.searched && isPlain(result, 0, &budget) {
			call = &cachedCall{DeepCopy(result), replay, s.steps - steps, s.deepest - s.depth, s.longest - len(s.out)}
		}
		s.deepest, s.longest = max(s.deepest, deepest), max(s.longest, longest)
	}()
	result = s.runCall(m, args, false)
	returned = true
	return result, nil
}

// isPlain reports whether DeepCopy gives a value that shares nothing changeable with v, within a budget of values.
func isPlain(v Value, depth int, budget *int) bool {
	if *budget--; *budget < 0 || depth >= MaxValueDepth {
		return false
	}
	switch Reveal(v).(type) {
	case nil, bool, int64, *big.Int, float64, string, Undefined:
		return true
	case *List, Tuple, *Dict, *namespace:
		for _, item := range contents(v) {
			if !isPlain(item, depth+1, budget) {
				return false
			}
		}
		return true
	}
	return false
}

// longestArguments bounds the key of a call.
const longestArguments = 1024

// spellScalars gives a text that only the same arguments have, if they are all scalars.
func spellScalars(args Args) (string, bool) {
	var key []byte
	add := func(name string, v Value) bool {
		key = append(append(key, name...), '=')
		switch v := v.(type) {
		case nil, bool, int64:
			key = append(key, scalarRepr(v)...)
		case float64:
			key = strconv.AppendUint(append(key, 'f'), math.Float64bits(v), 16)
		case string:
			if len(v) > longestArguments {
				return false
			}
			key = strconv.AppendQuote(key, v)
		default:
			return false
		}
		key = append(key, ',')
		return len(key) <= longestArguments
	}
	for _, v := range args.Positional {
		if !add("", v) {
			return "", false
		}
	}
	for _, keyword := range args.Keywords {
		if keyword.private != nil || !add(strconv.Quote(keyword.Name), keyword.Value) {
			return "", false
		}
	}
	return string(key), true
}
