package dbt

import "headwater/template"

// This file says which macro calls may be shared between renders: those that read only what
// the Environment holds. All else counts as the render's own unless it is listed here.

// cacheKey is all that the shared names can tell of a render.
type cacheKey struct {
	phase   phase
	home    string
	lenient bool
}

// callCache gives the cache of the renders that are like this one. Renders of YAML have names of their own, and none.
func (r *render) callCache() *template.CallCache {
	if r.phase != discovering && r.phase != executing {
		return nil
	}
	key := cacheKey{r.phase, r.home, r.lenient}
	cache, ok := r.env.callCaches.Load(key)
	if !ok {
		cache, _ = r.env.callCaches.LoadOrStore(key, &template.CallCache{})
	}
	return cache.(*template.CallCache)
}

// isSharedName reports whether a built-in name leads, as each of functions does, to nothing that is one render's own,
// but through Lookup, renderOf or a variable that can be changed, each of which counts for itself.
func isSharedName(name string) bool {
	switch name {
	case "var", "target", "execute", "context", "builtins", "exceptions", "validation", "project_name", "dbt_version":
		return true
	}
	return false
}

// renderOf gives a function the render that calls it.
func renderOf(s *template.State) *render {
	r := s.Host().(*render)
	r.ownReads++
	return r
}

// environmentOf gives a function what all renders share.
func environmentOf(s *template.State) *Environment { return s.Host().(*render).env }

// Watch follows a macro call, for the cache.
func (r *render) Watch() func() func(host any) {
	env, ownReads, provisional := r.env, r.ownReads, r.Provisional
	inner := NewRecorder()
	inner.outer = env.uses
	r.env, r.Provisional = env.Recording(inner), false
	return func() func(any) {
		uses, askedPhase := inner.Finish(), r.Provisional
		r.env, r.Provisional = env, provisional || askedPhase
		if r.ownReads != ownReads {
			return nil
		}
		return func(host any) {
			other := host.(*render)
			other.Provisional = other.Provisional || askedPhase
			other.env.uses.Add(uses)
		}
	}
}
