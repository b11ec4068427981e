package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"
)

// process is a running "countersign demo".
type process struct {
	ctx    context.Context
	cmd    *exec.Cmd
	dir    string
	url    string
	client *http.Client
}

// startPortal returns once the demo is ready.
func startPortal(ctx context.Context, binary, dir string, flags ...string) (*process, error) {
	jar, err := cookiejar.New(nil)
	if err != nil {
		return nil, err
	}
	p := &process{
		ctx: ctx, dir: dir, client: &http.Client{Jar: jar, Transport: &http.Transport{MaxIdleConnsPerHost: burstSize}},
	}
	args := append([]string{"demo", "--listen", "127.0.0.1:0", "--data", dir}, flags...)
	p.cmd = exec.CommandContext(ctx, binary, args...)
	p.cmd.Stderr = os.Stderr
	out, err := p.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := p.cmd.Start(); err != nil {
		return nil, err
	}
	greeting, err := bufio.NewReader(out).ReadString('\n')
	if err == nil {
		p.url = strings.TrimSpace(greeting[strings.LastIndex(greeting, " ")+1:])
		_, err = p.getPage("/readyz")
	}
	if err != nil {
		p.stop()
		return nil, fmt.Errorf("start the demo: %w", err)
	}
	return p, nil
}

func (p *process) stop() {
	p.client.CloseIdleConnections()
	_ = p.cmd.Process.Signal(syscall.SIGTERM) // it may have ended
	_ = p.cmd.Wait()                          // its errors went to standard error
}

// memoryUse is a process's resident memory in bytes. The mapped part is the program's own file.
type memoryUse struct{ current, peak, mapped int64 }

func (p *process) readMemory() (memoryUse, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.cmd.Process.Pid))
	if err != nil {
		return memoryUse{}, err
	}
	var use memoryUse
	for key, field := range map[string]*int64{"VmRSS:": &use.current, "VmHWM:": &use.peak, "RssFile:": &use.mapped} {
		_, value, _ := strings.Cut(string(status), key)
		var kibibytes int64
		if _, err := fmt.Sscan(value, &kibibytes); err != nil {
			return memoryUse{}, err
		}
		*field = kibibytes * 1024
	}
	return use, nil
}

func (p *process) getPage(path string) ([]byte, error) { return p.send(http.MethodGet, path, nil, nil) }

func (p *process) signIn(account string) error {
	header := http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}
	_, err := p.send(http.MethodPost, "/sign-in", header, strings.NewReader("account="+account))
	return err
}

func (p *process) send(method, path string, header http.Header, body io.Reader) ([]byte, error) {
	request, err := http.NewRequestWithContext(p.ctx, method, p.url+path, body)
	if err != nil {
		return nil, err
	}
	if header != nil {
		request.Header = header
	}
	response, err := p.client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	responseBody, err := io.ReadAll(response.Body)
	if response.StatusCode >= http.StatusBadRequest {
		return nil, fmt.Errorf("%s %s: %s: %.500s", method, path, response.Status, responseBody)
	}
	return responseBody, err
}

// waitUntil checks a condition every millisecond, so that the wait adds little to a measure.
// Its time limit only keeps a fault from hanging the run.
func waitUntil(ctx context.Context, what string, met func() (bool, error)) error {
	deadline := time.Now().Add(10 * time.Minute)
	for time.Now().Before(deadline) && ctx.Err() == nil {
		done, err := met()
		if err != nil {
			return err
		}
		if done {
			return nil
		}
		time.Sleep(time.Millisecond)
	}
	return fmt.Errorf("never saw that %s", what)
}
