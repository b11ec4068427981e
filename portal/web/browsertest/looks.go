package browsertest

import (
	"os"
	"path/filepath"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

// unnamed lists the controls that a screen reader could not name, and the ids that repeat.
const unnamed = `[
	...[...document.querySelectorAll("input:not([type=hidden]), select, textarea, button, a")]
		.filter(e => !e.labels?.length && !e.ariaLabel && !e.textContent.trim()).map(e => e.outerHTML),
	...[...document.querySelectorAll("[id]")].filter(e => document.getElementById(e.id) !== e).map(e => "#" + e.id),
]`

// Inspect checks that the page has a dark theme, fits a phone and labels its controls, and takes its pictures.
func (tab *Tab) Inspect(name string) {
	tab.t.Helper()
	if faults := Eval[[]string](tab, unnamed); len(faults) > 0 {
		tab.t.Errorf("%s has unlabelled controls or repeated ids: %q", name, faults)
	}
	const background = "getComputedStyle(document.body).backgroundColor"
	tab.Prefer("dark")
	dark := Eval[string](tab, background)
	tab.Screenshot(name + "-dark")
	tab.Prefer("light")
	if Eval[string](tab, background) == dark {
		tab.t.Errorf("%s has the background %s in both themes", name, dark)
	}
	tab.Screenshot(name)
	tab.Resize(390, 844)
	if over := Eval[int](tab, "document.documentElement.scrollWidth - document.documentElement.clientWidth"); over > 0 {
		tab.t.Errorf("%s is %d px too wide for a phone", name, over)
	}
	tab.Screenshot(name + "-phone")
	tab.Resize(1360, 900)
}

// Resize sets the size of the window.
func (tab *Tab) Resize(width, height int64) {
	tab.t.Helper()
	run(tab, "resizing", chromedp.EmulateViewport(width, height))
}

// Prefer sets the colour scheme: "light" or "dark".
func (tab *Tab) Prefer(scheme string) {
	tab.t.Helper()
	_, err := chromedp.Call(tab.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}, {Name: "prefers-reduced-motion", Value: "reduce"}},
	})
	tab.check("setting the colour scheme", err)
}

// Screenshot saves the whole page as NAME.png, if COUNTERSIGN_SCREENSHOTS names a folder.
func (tab *Tab) Screenshot(name string) {
	tab.t.Helper()
	folder := os.Getenv("COUNTERSIGN_SCREENSHOTS")
	if folder == "" {
		return
	}
	// A window as tall as the page puts its sticky parts where they belong.
	size := Eval[[]int64](tab, "scrollTo(0, 0), [innerWidth, innerHeight, document.documentElement.scrollHeight]")
	tab.Resize(size[0], size[2])
	image := run(tab, "taking a screenshot", chromedp.CaptureScreenshot())
	tab.Resize(size[0], size[1])
	tab.check("making the folder", os.MkdirAll(folder, 0o755))
	tab.check("saving the screenshot", os.WriteFile(filepath.Join(folder, name+".png"), image, 0o644))
}
