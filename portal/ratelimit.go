package portal

import (
	"maps"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// rateLimits gives each person a budget of submissions, in each replica.
type rateLimits struct {
	perMinute int
	mu        sync.Mutex
	people    map[string]*rate.Limiter
}

func newRateLimits(perMinute int) *rateLimits {
	return &rateLimits{perMinute: perMinute, people: map[string]*rate.Limiter{}}
}

func (r *rateLimits) spend(person string, now time.Time) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	limiter := r.people[person]
	if limiter == nil {
		// A full budget is the same as a new one.
		maps.DeleteFunc(r.people, func(_ string, l *rate.Limiter) bool { return l.TokensAt(now) >= float64(r.perMinute) })
		limiter = rate.NewLimiter(rate.Limit(r.perMinute)/60, r.perMinute)
		r.people[person] = limiter
	}
	if !limiter.AllowN(now, 1) {
		return refuse(TooMany, "You are over the limit of %d submissions a minute. Wait a moment and send it again.", r.perMinute)
	}
	return nil
}
