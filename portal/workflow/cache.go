package workflow

import "sync"

// cache holds one value, until it is asked for with another key. Callers share the value, and must not change it.
type cache[K comparable, V any] struct {
	mu    sync.Mutex
	key   *K
	value V
}

// get returns the value for a key. If it has to be loaded, other callers wait for that.
func (c *cache[K, V]) get(key K, load func() (V, error)) (V, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.key != nil && *c.key == key {
		return c.value, nil
	}
	value, err := load()
	if err == nil {
		c.key, c.value = &key, value
	}
	return value, err
}
