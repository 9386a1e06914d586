//go:build linux

package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/launcher"
	"github.com/go-rod/rod/lib/proto"
)

const patience = 30 * time.Second

// viewer is a running turnfold, and one tab that stays open on it.
type viewer struct {
	page *rod.Page
	stop func()
}

func (c *check) startViewer() (*viewer, error) {
	chromium, found := launcher.LookPath()
	if !found {
		return nil, errors.New("no Chromium was found")
	}
	server := c.command(context.Background(), "turnfold", "--no-open", "--listen", "127.0.0.1:0")
	out, err := server.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := server.Start(); err != nil {
		return nil, err
	}
	address, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		return nil, fmt.Errorf("reading the server's address: %w", err)
	}

	profile := filepath.Join(c.work, "chromium")
	process := launcher.New().Bin(chromium).Leakless(false).NoSandbox(os.Geteuid() == 0).UserDataDir(profile).Env("HOME=" + profile)
	control, err := process.Set("disable-gpu").Launch()
	if err != nil {
		return nil, err
	}
	browser := rod.New().ControlURL(control)
	if err := browser.Connect(); err != nil {
		return nil, err
	}
	page, err := browser.Page(proto.TargetCreateTarget{URL: strings.TrimSpace(address)})
	return &viewer{page: page, stop: func() {
		_ = browser.Close()
		_ = server.Process.Signal(os.Interrupt)
		_ = server.Wait()
	}}, err
}

// showsUnderWay waits for a turn to show as running. For the first turn, it goes from the list to the new session's page.
func (c *check) showsUnderWay(t turn) error {
	if c.id == "" {
		link, err := c.viewer.page.Timeout(patience).Element(`#list a[href*="/sessions/"]`)
		if err != nil {
			return fmt.Errorf("the open list did not show the new session: %w", err)
		}
		if _, err := link.Eval(`() => this.click()`); err != nil {
			return err
		}
		if c.id, err = c.onlySession(); err != nil {
			return err
		}
	}
	return c.viewer.shows(t.prompt, "running", "Working…")
}

const lastTurn = `() => {
	scrollTo(0, document.documentElement.scrollHeight);
	const turn = [...document.querySelectorAll("#turns article[data-turn]")].at(-1);
	return turn ? turn.dataset.state + ": " + turn.innerText : "";
}`

// shows waits, with no reload, for the page's last turn to have a prompt, a state and a text.
func (v *viewer) shows(prompt, state, text string) error {
	var seen string
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		result, err := v.page.Timeout(patience).Eval(lastTurn)
		if err != nil {
			seen = err.Error()
			continue
		}
		seen = result.Value.Str()
		if strings.HasPrefix(seen, state+":") && strings.Contains(seen, prompt) && strings.Contains(seen, text) {
			return nil
		}
	}
	return fmt.Errorf("the open page should show the turn as %s, with %q, but shows %q", state, text, seen)
}
