package main

import (
	"io/fs"
	"net/url"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
	"go.yaml.in/yaml/v3"

	. "countersign/portal/portaltest"
)

// markdownPage holds the links of one Markdown file, and the anchors that GitHub gives its headings.
type markdownPage struct{ links, anchors []string }

func TestEveryRelativeLinkInTheMarkdownFilesResolves(t *testing.T) {
	t.Parallel()
	root := os.DirFS("../..")
	pages := readMarkdownPages(t, root)
	if len(pages["README.md"].links) == 0 {
		t.Fatal("found no links in README.md")
	}
	archive := readArchivePatterns(t, root)
	for name, page := range pages {
		for _, link := range page.links {
			address, err := url.Parse(link)
			if err != nil {
				t.Errorf("%s: %v", name, err)
				continue
			}
			if address.IsAbs() {
				continue
			}
			linked := name
			if address.Path != "" {
				linked = path.Join(path.Dir(name), address.Path)
			}
			if _, err := fs.Stat(root, linked); err != nil {
				t.Errorf("%s links to %s: %v", name, link, err)
			} else if address.Fragment != "" && !slices.Contains(pages[linked].anchors, address.Fragment) {
				t.Errorf("%s links to %s, but %s has no such heading", name, link, linked)
			} else if archive.holds(name) && !archive.holds(linked) {
				t.Errorf("%s links to %s, which .goreleaser.yaml leaves out of the release archive", name, linked)
			}
		}
	}
}

func TestEveryReasonCodeIsDocumented(t *testing.T) {
	t.Parallel()
	source, err := os.ReadFile("../../portal/workflow/reasons.go")
	if err != nil {
		t.Fatal(err)
	}
	page, err := os.ReadFile("../../docs/reference/api.md")
	if err != nil {
		t.Fatal(err)
	}
	constants := regexp.MustCompile(`Reason = "(\w+)"`).FindAllStringSubmatch(string(source), -1)
	if len(constants) == 0 {
		t.Fatal("found no reason codes")
	}
	for _, constant := range constants {
		if !strings.Contains(string(page), "`"+constant[1]+"`") {
			t.Errorf("docs/reference/api.md does not list the reason %s", constant[1])
		}
	}
}

// archivePatterns choose the files of the release archive. One that matches a folder takes all that is in it.
type archivePatterns []string

func readArchivePatterns(t *testing.T, root fs.FS) (patterns archivePatterns) {
	t.Helper()
	source, err := fs.ReadFile(root, ".goreleaser.yaml")
	Must(t, err)
	var release struct{ Archives []struct{ Files []yaml.Node } }
	Must(t, yaml.Unmarshal(source, &release))
	for _, file := range release.Archives[0].Files {
		patterns = append(patterns, file.Value)
	}
	if !patterns.holds("docs/guides/install.md") || patterns.holds("cmd/countersign/main.go") {
		t.Fatalf("misread the archive's files as %q", patterns)
	}
	return patterns
}

// holds reports whether the archive has a file, or some of a folder.
func (patterns archivePatterns) holds(name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		wanted, given := strings.Split(pattern, "/"), strings.Split(name, "/")
		depth := min(len(wanted), len(given))
		matches, _ := path.Match(path.Join(wanted[:depth]...), path.Join(given[:depth]...))
		return matches
	})
}

// readMarkdownPages parses every Markdown file, except those in hidden folders, test data and release builds.
func readMarkdownPages(t *testing.T, root fs.FS) map[string]markdownPage {
	t.Helper()
	pages := map[string]markdownPage{}
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		hidden := name != "." && strings.HasPrefix(entry.Name(), ".")
		if entry.IsDir() && (hidden || entry.Name() == "testdata" || name == "dist") {
			return fs.SkipDir
		}
		if path.Ext(name) != ".md" {
			return nil
		}
		source, err := fs.ReadFile(root, name)
		if err != nil {
			return err
		}
		pages[name], err = parseMarkdownPage(source)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return pages
}

// notInAnchors matches the characters of a heading that GitHub leaves out of its anchor.
var notInAnchors = regexp.MustCompile(`[^\pL\pN_ -]`)

func parseMarkdownPage(source []byte) (markdownPage, error) {
	var page markdownPage
	document := goldmark.New(goldmark.WithExtensions(extension.GFM)).Parser().Parse(text.NewReader(source))
	err := ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Link:
			page.links = append(page.links, string(node.Destination))
		case *ast.Image:
			page.links = append(page.links, string(node.Destination))
		case *ast.Heading:
			title := strings.ToLower(string(node.Lines().Value(source)))
			page.anchors = append(page.anchors, strings.ReplaceAll(notInAnchors.ReplaceAllString(title, ""), " ", "-"))
		}
		return ast.WalkContinue, nil
	})
	return page, err
}
