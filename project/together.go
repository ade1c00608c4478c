package project

import (
	"context"
	"slices"
)

// ScanTogether scans several parts, such as those of Split, so that a ref in one dbt project finds the public models of another.
func ScanTogether(ctx context.Context, parts []Options) ([]*Snapshot, error) {
	return scanTogether(ctx, parts, make([]*history, len(parts)))
}

// RescanTogether is ScanTogether for snapshots that others may follow. Each part shares
// results with the earlier snapshot at its place in the list, unless that is nil.
func RescanTogether(ctx context.Context, parts []Options, earlier []*Snapshot) ([]*Snapshot, error) {
	pasts := make([]*history, len(parts))
	parts = slices.Clone(parts)
	for i := range pasts {
		if pasts[i] = (&history{earlier: earlier[i]}); earlier[i] != nil {
			parts[i] = earlier[i].alike(parts[i])
		}
	}
	return scanTogether(ctx, parts, pasts)
}

func scanTogether(ctx context.Context, parts []Options, pasts []*history) ([]*Snapshot, error) {
	switch len(parts) {
	case 0:
		return nil, nil
	case 1:
		snapshot, err := takeSnapshot(ctx, parts[0], pasts[0])
		if err != nil {
			return nil, err
		}
		return []*Snapshot{snapshot}, nil
	}
	return scanLinked(ctx, parts, pasts)
}

// member is a part that is being scanned with others.
type member struct {
	options Options
	*Footprint
	past     *history
	snapshot *Snapshot
	// unasked marks a project that is scanned only because another depends on it.
	unasked bool
	// started says that its first scan has begun, or waits for those of the projects that it depends on.
	started bool
}

// mesh is the members of a scan.
type mesh struct {
	ctx     context.Context
	members []*member
}

// mostRounds bounds the scans of projects that depend on each other. Each takes a column once more from one to the other.
const mostRounds = 12

// scanLinked scans each part after the projects that it depends on, and again for as long as what it sees of those changes.
func scanLinked(ctx context.Context, parts []Options, pasts []*history) ([]*Snapshot, error) {
	m := &mesh{ctx: ctx}
	for i, options := range parts {
		if err := m.add(&member{options: options, past: pasts[i]}); err != nil {
			return nil, err
		}
	}
	m.addUpstream()
	if err := m.sharePolicies(); err != nil {
		return nil, err
	}
	for _, each := range m.members {
		if err := m.start(each); err != nil {
			return nil, err
		}
	}
	for round, settled := 0, false; round < mostRounds && !settled; round++ {
		settled = true
		for _, each := range m.members {
			if each.snapshot == nil || m.peersOf(each).equal(each.snapshot.options.peers) {
				continue
			}
			if settled = false; each.past != nil {
				each.past = &history{earlier: each.snapshot, changed: []string{}, onlyEdits: true}
			}
			if err := m.scan(each); err != nil {
				return nil, err
			}
		}
	}
	return m.snapshots(len(parts)), nil
}

// snapshots gives those of the parts that were asked for. The first holds on to the others, for a later scan.
func (m *mesh) snapshots(asked int) (snapshots []*Snapshot) {
	for _, each := range m.members {
		if each.snapshot != nil {
			snapshots = append(snapshots, each.snapshot)
		}
	}
	snapshots = introduce(snapshots)
	snapshots[0].upstream = snapshots[asked:]
	return snapshots[:asked:asked]
}

func (m *mesh) add(next *member) (err error) {
	if past := next.past; past != nil && past.earlier != nil && past.earlier.footprint != nil && past.onlyEdits {
		next.Footprint = past.earlier.footprint
	} else {
		next.Footprint, err = Survey(m.ctx, next.options)
	}
	if err == nil {
		m.members = append(m.members, next)
	}
	return err
}

// named gives the one member that is the project of this name, or nil.
func (m *mesh) named(name string) (found *member) {
	for _, each := range m.members {
		if each.Name == name && found != nil {
			return nil
		} else if each.Name == name {
			found = each
		}
	}
	return found
}

func (m *mesh) start(each *member) error {
	if each.started {
		return nil
	}
	each.started = true
	for _, name := range each.needs() {
		if other := m.named(name); other != nil {
			if err := m.start(other); err != nil {
				return err
			}
		}
	}
	return m.scan(each)
}

// latest gives the member's snapshot, or while it has none, the one that it is to follow.
func (each *member) latest() *Snapshot {
	if each.snapshot == nil && each.past != nil && !each.unasked {
		return each.past.earlier
	}
	return each.snapshot
}

// needs names the projects that the member declares, or is known to refer to.
func (each *member) needs() []string {
	if latest := each.latest(); latest != nil && latest.results != nil {
		return slices.Concat(each.Projects, latest.results.Manifest.OtherProjects())
	}
	return each.Projects
}

func (m *mesh) peersOf(each *member) peers {
	found, needs, reader := peers{}, each.needs(), each.latest()
	for _, other := range m.members {
		known := other.latest()
		if other == each || known == nil || known.results == nil || m.named(other.Name) != other {
			continue
		}
		if slices.Contains(needs, other.Name) || reader != nil && reader.results != nil && known.exports().buildSourceOf(reader) {
			found[other.Name] = known.exports()
		}
	}
	return found
}

func (m *mesh) scan(each *member) error {
	options := each.options
	options.peers = m.peersOf(each)
	past := each.past.narrowed()
	if past != nil && past.earlier != nil && past.onlyEdits && len(past.changed) == 0 && options.peers.equal(past.earlier.options.peers) {
		kept := *past.earlier
		kept.options = options
		if each.snapshot == nil {
			kept.Analysed = nil
		}
		each.snapshot = &kept
		return nil
	}
	snapshot, err := takeSnapshot(m.ctx, options, past)
	if err != nil {
		if each.unasked && m.ctx.Err() == nil {
			return nil
		}
		return err
	}
	if each.snapshot != nil {
		snapshot.Analysed = slices.Compact(slices.Sorted(slices.Values(slices.Concat(each.snapshot.Analysed, snapshot.Analysed))))
	}
	snapshot.footprint, each.snapshot = each.Footprint, snapshot
	return nil
}
