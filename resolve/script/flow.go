package script

import (
	"headwater/resolve"
	"headwater/resolve/syntax"
	"regexp"
	"slices"
	"strings"
)

// meeting is a point at which several ways through a script meet.
type meeting struct {
	// ways holds the last assigner on each, which is nil if there has been none.
	ways []*task
	// loop holds, for the top of a loop, the assigners in its body. The ways then lead back from there.
	loop []*task
}

// block plans its statements so that each sees the variables of every way that leads to it.
func (p *planner) block(s *syntax.Block) {
	if s.Loop {
		p.loop(s)
		return
	}
	bounds := append(slices.Clone(s.Branches), len(s.Body))
	p.statements(s.Body[:bounds[0]])
	before := p.next.assigner
	var ways []*task
	if !s.Exhaustive {
		ways = append(ways, before)
	}
	for i := range s.Branches {
		p.next.assigner = before
		p.statements(s.Body[bounds[i]:bounds[i+1]])
		ways = append(ways, p.next.assigner)
	}
	p.meet(ways, s.Span)
}

func (p *planner) meet(ways []*task, at syntax.Span) {
	if ways = slices.Compact(ways); len(ways) == 1 {
		p.next.assigner = ways[0]
		return
	}
	t := p.add(nil, at)
	t.meeting = &meeting{ways: ways}
	p.assigns(t)
}

func (p *planner) loop(s *syntax.Block) {
	top, outerJumps := p.top(s.Span), len(p.jumps)
	p.statements(s.Body)
	// A label can lead out of several loops, so the outer ones keep these jumps.
	top.leadBack(append(slices.Clone(p.jumps[outerJumps:]), p.next.assigner)...)
	p.meet(append([]*task{top}, top.meeting.ways...), s.Span)
}

// top adds the task that a loop starts from.
func (p *planner) top(at syntax.Span) *task {
	t := p.add(nil, at)
	t.meeting = &meeting{loop: []*task{}}
	p.assigns(t)
	return t
}

// leadBack makes all that has been planned since the top of a loop its body, with further ways back to the top.
func (t *task) leadBack(ways ...*task) {
	m, last := t.meeting, t
	if len(m.loop) > 0 {
		last = m.loop[len(m.loop)-1]
	}
	m.ways = append(m.ways, ways...)
	for _, inner := range t.series.tasks[last.number+1:] {
		if inner.sets && inner.routine == t.routine {
			m.loop = append(m.loop, inner)
		}
	}
}

// labelName is a label's in lower case, within its routine.
type labelName struct {
	routine *task
	name    string
}

func (p *planner) label(s *syntax.Label) {
	name := labelName{p.next.routine, strings.ToLower(s.Text)}
	p.meet(append(p.ahead[name], p.next.assigner), s.Span)
	delete(p.ahead, name)
	p.labels[name] = p.top(s.Span)
}

func (p *planner) jumpTo(s *syntax.Goto) {
	name := labelName{p.next.routine, strings.ToLower(s.Label.Text)}
	if top := p.labels[name]; top != nil {
		top.leadBack(p.next.assigner)
	} else {
		p.ahead[name] = append(p.ahead[name], p.next.assigner)
	}
}

var jumpWord = regexp.MustCompile(`^(?i:break|continue|exit|leave|iterate)\b`)

func (p *planner) noteJump(s *syntax.Inert) {
	if p.next.assigner != nil && jumpWord.MatchString(p.script.SQL[s.Start:max(s.Start, s.End)]) {
		p.jumps = append(p.jumps, p.next.assigner)
	}
}

// runMeeting works out the variables where ways meet. At the top of a loop that takes turns
// through its assignments until none gains an input, as each turn may carry a value back by one of them.
func (b *batch) runMeeting(t *task) {
	const maxTurns = 32
	m := t.meeting
	if m.loop == nil {
		for _, way := range m.ways {
			if way != nil {
				b.run(way)
			}
		}
		t.variables = t.met()
		return
	}
	before, inputs := t.variables, 0
	for turn := range len(m.loop) {
		if turn == maxTurns {
			t.variables = resolve.Unsettled(t.variables, before, t.at)
			return
		}
		found := 0
		for _, inner := range m.loop {
			if b.rehearse(inner); inner.meeting != nil && inner.meeting.loop != nil {
				found += b.binder.CountInputs(inner.variables, before)
			}
		}
		t.variables = t.met()
		if found += b.binder.CountInputs(t.variables, before); found == inputs {
			return
		}
		inputs = found
	}
}

// met gives the variables of all the ways to a meeting, as they stand.
func (t *task) met() *resolve.Variables {
	var ways []*resolve.Variables
	if t.meeting.loop != nil {
		ways = append(ways, t.assigner.left())
	}
	for _, way := range t.meeting.ways {
		if way == nil || way.variables != nil || t.meeting.loop == nil {
			ways = append(ways, way.left())
		}
	}
	return resolve.EitherWay(ways)
}

// left gives the variables in force after a task, which may be nil.
func (t *task) left() *resolve.Variables {
	if t == nil {
		return nil
	}
	return t.variables
}

// rehearse gives a task the variables that it would leave, and has no other effect.
func (b *batch) rehearse(t *task) {
	switch {
	case t.started:
	case t.meeting != nil:
		t.variables = t.met()
	default:
		t.variables = t.assigner.left()
		x := &execution{batch: b, task: t}
		t.variables = x.binder.Bind(x.statement(), x).Variables
	}
}
