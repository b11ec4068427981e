package remote

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"countersign/cmd/countersign/internal/localfs"
	"countersign/cmd/countersign/internal/remote/client"
	"countersign/cmd/countersign/internal/serve/config"
	"countersign/cmd/countersign/internal/term"
	"countersign/portal/api"
)

func newPolicyReplayCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "replay [FOLDER]",
		Short: "List every decision that a candidate policy would change",
		Long: "Have the server compare the policy in FOLDER with the one in use, on every resource and past request.\n" +
			"The server's settings and disabled rules apply, unless you give others with --config.\n" +
			"Nothing is stored or changed. Only SecOps, admins and auditors can do this.",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
	}
	failOnChange := cmd.Flags().Bool("fail-on-change", false, "exit with 1 if any decision would change")
	configFile := cmd.Flags().String("config", "",
		"take the policy's folder, settings and disabled rules from this configuration `file`")
	return remoteCommand(cmd, func(ctx context.Context, r session, args []string) error {
		candidate, err := readCandidate(args, *configFile)
		if err != nil {
			return err
		}
		all := api.ShiftList{Items: []api.Shift{}}
		for cursor := new(""); cursor != nil; {
			candidate.Cursor = *cursor
			call := client.Call{Method: http.MethodPost, Path: "/policy/replay", Body: candidate}
			page, err := client.Do[api.ShiftList](ctx, r.Client, call)
			if err != nil {
				return err
			}
			all.Items = append(all.Items, page.Value.Items...)
			all.Checked += page.Value.Checked
			cursor = page.Value.Next
		}
		document, err := json.Marshal(all)
		r.Result(document, func(out *term.Printer) { printDecisionChanges(out, all) })
		if *failOnChange && len(all.Items) > 0 {
			return errors.New("the new policy would change some decisions")
		}
		return err
	})
}

// readCandidate reads the folder in args, if there is one, and the configuration's policies, if a file is named.
func readCandidate(args []string, configFile string) (candidate api.Candidate, err error) {
	var dir string
	if len(args) > 0 {
		dir = args[0]
	}
	if configFile != "" {
		c, err := config.LoadRules(configFile)
		if err != nil {
			return candidate, err
		}
		if dir == "" && c.Policies.Git != nil {
			return candidate, errors.New("the configuration follows policies.git: also name the policy's folder in a " +
				"checkout of that branch")
		}
		dir = cmp.Or(dir, string(c.Policies.Folder))
		candidate.Policies = &api.CandidatePolicies{
			Settings: string(c.Policies.Settings), Disable: c.Policies.Disable, Shipped: c.Policies.Shipped,
		}
	} else if dir == "" {
		return candidate, errors.New("name the policy's FOLDER, or a configuration file with --config")
	}
	candidate.Files, err = readPolicyFiles(dir)
	if err == nil && dir != "" && len(candidate.Files) == 0 && configFile != "" {
		err = fmt.Errorf("%s has no .rego file", dir)
	}
	return candidate, err
}

// readPolicyFiles reads only the files that the server would load as a policy, so that nothing else in the folder is
// sent.
func readPolicyFiles(dir string) (map[string]string, error) {
	folder, err := localfs.FolderOr(dir, nil)
	if err != nil {
		return nil, err
	}
	files := map[string]string{}
	if folder == nil {
		return files, nil
	}
	err = fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		hidden := name != "." && strings.HasPrefix(path.Base(name), ".")
		switch {
		case err != nil:
			return err
		case hidden && entry.IsDir():
			return fs.SkipDir
		case hidden || !isPolicyFile(entry.Name()):
			return nil
		}
		text, err := fs.ReadFile(folder, name)
		files[name] = string(text)
		if err == nil && !utf8.Valid(text) {
			return fmt.Errorf("%s is not UTF-8 text: save it as UTF-8", name)
		}
		return err
	})
	return files, err
}

func isPolicyFile(name string) bool {
	return path.Ext(name) == ".rego" || slices.Contains([]string{"data.yaml", "data.yml", "data.json"}, name)
}

func printDecisionChanges(out *term.Printer, all api.ShiftList) {
	for _, item := range all.Items {
		out.Line("%s  %s", item.ID, item.Label)
		for _, change := range item.Changes {
			out.Line("    %s", change)
		}
	}
	out.Line("%d of %s would change.", len(all.Items), english.Plural(all.Checked, "decision", ""))
}
