package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"net/url"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// route is a way to use a feature.
type route int

const (
	byPage route = iota
	byAPI
	byCLI
)

var routeNames = [...]string{"page", "API", "CLI"}

// call uses a feature as an account, and returns the answer.
type call func(account string) ([]byte, error)

// feature is one thing that a person does. A route that does not offer it has no call.
type feature struct {
	name, account string
	calls         [len(routeNames)]call
	// shows is text that every answer must hold.
	shows string
}

// featureRun times features on one company.
type featureRun struct {
	*process
	scale  scale
	binary string
	// names lists the features in the order in which they were first timed.
	names []string
	taken map[featureRoute]samples
}

type featureRoute struct {
	name  string
	route route
}

// time uses a feature once, and checks the answer. It also logs the server's processor time, which changes little
// with other load on the machine.
func (r *featureRun) time(f feature, by route) ([]byte, error) {
	if err := r.signIn(f.account); err != nil {
		return nil, err
	}
	usedBefore, err := r.processorTime()
	if err != nil {
		return nil, err
	}
	started := time.Now()
	answer, err := f.calls[by](f.account)
	elapsed := time.Since(started)
	if err == nil && !bytes.Contains(answer, []byte(f.shows)) {
		err = fmt.Errorf("the answer lacks %q: %.2000s", f.shows, answer)
	}
	if err != nil {
		return nil, fmt.Errorf("%s, by %s: %w", f.name, routeNames[by], err)
	}
	used, err := r.processorTime()
	log.Printf("%s, by %s: %s, with %s in the server, for %d bytes", f.name, routeNames[by], milliseconds(elapsed),
		milliseconds(used-usedBefore), len(answer))
	if !slices.Contains(r.names, f.name) {
		r.names = append(r.names, f.name)
	}
	key := featureRoute{f.name, by}
	r.taken[key] = append(r.taken[key], elapsed)
	return answer, err
}

func (r *featureRun) page(path string) call {
	return func(string) ([]byte, error) { return r.getPage(path) }
}

// form posts a form, and returns the page that this leads to.
func (r *featureRun) form(path string, values url.Values) call {
	return func(string) ([]byte, error) {
		header := http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}
		return r.send(http.MethodPost, path, header, strings.NewReader(values.Encode()))
	}
}

func (r *featureRun) get(path string) call {
	return func(account string) ([]byte, error) {
		return r.send(http.MethodGet, "/api/v1"+path, http.Header{"Authorization": {"Bearer demo-" + account}}, nil)
	}
}

func postCall[Body any](r *featureRun, path string, body Body) call {
	return func(account string) ([]byte, error) { return post[json.RawMessage](r.process, account, path, body) }
}

// command runs the CLI, with a home folder that holds no sign-in.
func (r *featureRun) command(args ...string) call {
	return func(account string) ([]byte, error) {
		cmd := exec.CommandContext(r.ctx, r.binary, args...)
		cmd.Env = []string{"HOME=" + r.dir, "COUNTERSIGN_SERVER=" + r.url, "COUNTERSIGN_TOKEN=demo-" + account}
		out, err := cmd.CombinedOutput()
		if err != nil {
			return nil, fmt.Errorf("%w: %.2000s", err, out)
		}
		return out, nil
	}
}
